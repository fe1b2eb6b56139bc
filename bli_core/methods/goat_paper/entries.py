"""Registry entries for the GOAT paper's systems."""

from dataclasses import replace

from bli_core.methods.description import Method, Option
from bli_core.methods.goat_paper import costs

GOAT_PAPER = "Marchisio et al., EMNLP 2022"

START = Option(
    "start", "barycentre", "The plan that matching starts from", ("barycentre", "random")
)
MAX_STEPS = Option("max_steps", 30, "The most Frank-Wolfe steps", bounds=(1, 200))
REGULARISATION = Option(
    "regularisation", 500.0, "GOAT's sharpness: greater is nearer a permutation", bounds=(1, 1e5)
)
PRESET = Option(
    "preset",
    "fast",
    "paper adds 100 pairs a round; fast adds more, in fewer rounds",
    ("fast", "paper"),
)
GRAPH = Option("graph", "goat", "The method of the graph stage", ("goat", "sgm"))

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
    Method(
        "iter-procrustes",
        "Iterative Procrustes",
        "Refits the rotation on ever more of the pairs that both directions agree on.",
        GOAT_PAPER,
        "bli_core.methods.goat_paper.iterative:iterative_procrustes",
        lambda size, _: costs.iterative_procrustes(size),
        fewest_seeds=1,
        needs_equal_dimensions=True,
    ),
    Method(
        "iter-sgm",
        "Iterative SGM",
        "Repeats SGM, seeded with ever more of the pairs that both directions agree on.",
        GOAT_PAPER,
        "bli_core.methods.goat_paper.iterative:iterative_sgm",
        lambda size, options: costs.iterative_graph("sgm", size, options["preset"]),
        (PRESET, replace(START, default="random")),
    ),
    Method(
        "iter-goat",
        "Iterative GOAT",
        "Repeats GOAT, seeded with ever more of the pairs that both directions agree on.",
        GOAT_PAPER,
        "bli_core.methods.goat_paper.iterative:iterative_goat",
        lambda size, options: costs.iterative_graph("goat", size, options["preset"]),
        (PRESET, START),
    ),
    Method(
        "combo-ep",
        "Combination EP",
        "Graph matching and iterative Procrustes seed each other in turn; Procrustes answers.",
        GOAT_PAPER,
        "bli_core.methods.goat_paper.combination:ending_in_procrustes",
        lambda size, _: costs.combination(size),
        (GRAPH,),
        needs_equal_dimensions=True,
    ),
    Method(
        "combo-eg",
        "Combination EG",
        "Iterative Procrustes and graph matching seed each other in turn; the matching answers.",
        GOAT_PAPER,
        "bli_core.methods.goat_paper.combination:ending_in_graph",
        lambda size, _: costs.combination(size),
        (GRAPH,),
        fewest_seeds=1,
        needs_equal_dimensions=True,
    ),
)
