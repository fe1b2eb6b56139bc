"""The Gromov-Hausdorff proxy of Patra et al. (2019): a distance between persistence diagrams.

A 0-dimensional Rips diagram has a point (0, length) for each edge of a minimum spanning tree.
"""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import multiply


def merge_lengths(vectors: Floats) -> Floats:
    """The edge lengths of a minimum spanning tree over the rows of unit vectors' distance matrix.

    The rows are taken as points, as in the script behind the published values.
    """
    points = multiply(vectors, -2 * vectors.T)
    points += 2
    np.sqrt(np.clip(points, 0, 4, out=points), out=points)
    np.fill_diagonal(points, 0)
    # Centring moves no point against another, and spares float32 a large cancellation.
    points -= points.mean(axis=0, dtype=np.float64).astype(points.dtype)
    edges = _spanning_tree(points @ points.T)
    return np.array([np.linalg.norm(points[one] - points[other]) for one, other in edges], float)


def bottleneck_distance(source: Floats, target: Floats) -> float:
    """Exact, between two diagrams whose points are (0, length).

    Some best matching pairs the k longest of each side in order, and sends the rest to the
    diagonal, at half their length.
    """
    lengths = np.zeros((2, max(len(source), len(target)) + 1))
    for row, side in zip(lengths, (source, target), strict=True):
        row[: len(side)] = np.sort(side)[::-1]
    paired = np.maximum.accumulate(np.abs(lengths[0] - lengths[1]))
    return float(np.maximum(np.append(0, paired[:-1]), lengths.max(axis=0) / 2).min())


def _spanning_tree(products: Floats) -> Indices:
    """The (n - 1, 2) edges by Prim's algorithm, from the points' dot products."""
    count = len(products)
    # A point in the tree is given an infinite norm, so that it is never reached again.
    squared_norms = products.diagonal().copy()
    gaps, links = np.full(count, np.inf, products.dtype), np.zeros(count, np.int64)
    newest = 0
    for _ in range(count - 1):
        squared_norms[newest] = gaps[newest] = np.inf
        squared = squared_norms + products[newest, newest] - 2 * products[newest]
        links[squared < gaps] = newest
        newest = int(np.minimum(gaps, squared, out=gaps).argmin())
    return np.column_stack([np.arange(1, count), links[1:]])
