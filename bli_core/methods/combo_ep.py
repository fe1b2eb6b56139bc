"""The combination system that ends in Procrustes."""

from bli_core.methods.common.combination import Combination


class CombinationEP(Combination):
    """Graph matching and iterative Procrustes seed each other, ending with Procrustes."""

    name, label = "combo-ep", "Combination EP"
    ends_in_graph = False
