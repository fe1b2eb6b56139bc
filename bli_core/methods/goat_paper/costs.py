"""About how many seconds the iterative systems take. The factors are fitted to bundled pairs."""

from bli_core.methods.description import Size, Value
from bli_core.methods.goat_paper import schedules

# In passes over the free nodes' cosines. A round averages few, as ever fewer nodes are free.
PASSES_A_ROUND = {"sgm": 14, "goat": 9}
COMBINATION_GRAPH_PASSES = 70


def iterative_procrustes(size: Size) -> float:
    return 2 * _rounds(schedules.PAPER_INCREMENT, size) * _procrustes_round(size)


def iterative_graph(graph: str, size: Size, preset: Value) -> float:
    rounds = _rounds(schedules.increment(graph, preset), size)
    return rounds * PASSES_A_ROUND[graph] * size.product_seconds(size.nodes, size.nodes)


def combination(size: Size) -> float:
    procrustes = schedules.CYCLES * schedules.PROCRUSTES_ROUNDS * _procrustes_round(size)
    return procrustes + COMBINATION_GRAPH_PASSES * size.product_seconds(size.nodes, size.nodes)


def _procrustes_round(size: Size) -> float:
    words = min(size.nodes + size.seeds, size.words)
    return size.product_seconds(words, words) + size.dimension**3 / 1.5e9


def _rounds(step: int, size: Size) -> int:
    closed = size.nodes + size.seeds == size.words
    return schedules.round_count(step, size.seeds, size.nodes, closed)
