"""How many rounds the iterative systems take. No numerics, so that the registry can read it."""

CYCLES = 10
PROCRUSTES_ROUNDS = 5

# Stochastic-add stops once seeds and hypotheses could number this many: about a MUSE dictionary.
PAPER_PAIRS = 4800
PAPER_INCREMENT = 100
FAST_INCREMENTS = {"sgm": 800, "goat": 400}


def increment(graph: str, preset: object) -> int:
    """How many more hypotheses each round of `iter-sgm` or `iter-goat` takes than the last."""
    return PAPER_INCREMENT if preset == "paper" else FAST_INCREMENTS[graph]


def round_count(step: int, seeds: int, free_nodes: int, closed: bool) -> int:
    """In an open problem the seeds use up none of the words that can be hypothesised."""
    return max(PAPER_PAIRS - seeds if closed else free_nodes, 0) // step + 1
