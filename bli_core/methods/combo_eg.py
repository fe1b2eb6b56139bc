"""The combination system that ends in graph matching."""

from bli_core.methods.common.combination import Combination


class CombinationEG(Combination):
    """Iterative Procrustes and graph matching seed each other, ending with the graph matching."""

    name, label = "combo-eg", "Combination EG"
    fewest_seeds = 1
    ends_in_graph = True
