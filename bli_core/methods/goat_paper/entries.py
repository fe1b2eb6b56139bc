"""Registry entries for the GOAT paper's systems."""

from bli_core.methods.description import Method, Option

GOAT_PAPER = "Marchisio et al., EMNLP 2022"

START = Option(
    "start", "barycentre", "The plan that matching starts from", ("barycentre", "random")
)
MAX_STEPS = Option("max_steps", 30, "The most Frank-Wolfe steps", bounds=(1, 200))
REGULARISATION = Option(
    "regularisation", 500.0, "GOAT's sharpness: greater is nearer a permutation", bounds=(1, 1e5)
)

METHODS = (
    Method(
        "procrustes",
        "Procrustes",
        "Rotates one space onto the other so that the seeds lie closest.",
        "Schönemann, 1966",
        "bli_core.methods.goat_paper.procrustes:procrustes",
        lambda size, _: 0.1,
        fewest_seeds=1,
        needs_equal_dimensions=True,
    ),
    Method(
        "sgm",
        "SGM",
        "Seeded FAQ: matches the two similarity graphs, stepping towards permutations.",
        GOAT_PAPER,
        "bli_core.methods.goat_paper.graph_matching:sgm",
        lambda size, _: 35 * size.product_seconds(size.nodes, size.nodes),
        (START, MAX_STEPS),
    ),
    Method(
        "goat",
        "GOAT",
        "Matches the two similarity graphs, stepping towards soft transport plans.",
        GOAT_PAPER,
        "bli_core.methods.goat_paper.graph_matching:goat",
        lambda size, _: 25 * size.product_seconds(size.nodes, size.nodes),
        (START, MAX_STEPS, REGULARISATION),
    ),
)
