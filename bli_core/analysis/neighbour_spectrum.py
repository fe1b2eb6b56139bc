"""Eigenvector similarity (Søgaard et al., 2018): Laplacian spectra of nearest-neighbour graphs."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores
from bli_core.kernels.threads import single_threaded_blas
from bli_core.kernels.topk import top_k

SPECTRUM_SHARE = 0.9


def eigenvector_similarity(source: Floats, target: Floats) -> float:
    """The squared distance of two ascending spectra, up to where either holds 90% of its sum."""
    count = min(_prefix_length(source), _prefix_length(target))
    return float(((source[:count] - target[:count]) ** 2).sum())


def neighbour_spectrum(vectors: Floats) -> Floats:
    """The Laplacian eigenvalues, ascending, of the nearest-neighbour graph of unit rows."""
    return laplacian_spectrum(neighbour_graph(vectors))


def neighbour_graph(vectors: Floats) -> csr_array:
    """The undirected, unweighted graph that links each unit row to its nearest other."""
    rows = np.arange(len(vectors))
    nearest = nearest_others(vectors, rows, 1)[:, 0]
    links = csr_array((np.ones(len(rows)), (rows, nearest)), (len(rows), len(rows)))
    return links.maximum(links.T)


def nearest_others(vectors: Floats, rows: Indices, k: int) -> Indices:
    """The k nearest neighbours of some `rows` among unit vectors, each without itself."""
    nearest = top_k(Scores.product(vectors[rows], vectors), k + 1)[0]
    # A word need not come first in its own list: another may have the same vector.
    others = np.argsort(nearest == rows[:, None], axis=1, kind="stable")[:, :-1]
    return np.take_along_axis(nearest, others, 1)


def laplacian_spectrum(graph: csr_array) -> Floats:
    """Ascending, and found a connected component at a time: a neighbour graph has many."""
    labels = connected_components(graph, directed=False)[1]
    sizes = np.bincount(labels)[labels]
    order = np.lexsort((labels, sizes))
    graph, sizes = graph[order][:, order], sizes[order]
    values = []
    with single_threaded_blas():
        # Components of one size are now adjacent diagonal blocks, and are solved as one stack.
        for size in np.unique(sizes):
            start, stop = sizes.searchsorted([size, size + 1])
            rows, columns = graph[start:stop, start:stop].nonzero()
            laplacians = np.zeros(((stop - start) // size, size, size))
            laplacians[rows // size, rows % size, columns % size] = -1
            laplacians[:, range(size), range(size)] = -laplacians.sum(axis=2)
            values.append(np.linalg.eigvalsh(laplacians).ravel())
    return np.sort(np.concatenate(values))


def _prefix_length(spectrum: Floats) -> int:
    sums = np.cumsum(spectrum)
    return int(np.argmax(sums >= SPECTRUM_SHARE * sums[-1])) + 1
