"""Eigenvector similarity against a dense eigensolver: `python -m benchmarks.isomorphism`.

Both are given the same nearest-neighbour graphs. The search for the neighbours is timed apart,
and counted on both sides of the second ratio.
"""

import argparse
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import laplacian

from bli_core.analysis.isomorphism import SPECTRUM_WORDS
from bli_core.analysis.neighbour_spectrum import (
    eigenvector_similarity,
    laplacian_spectrum,
    neighbour_graph,
    neighbour_spectrum,
)
from bli_core.arrays import Floats
from bli_core.inputs.bundled import bundled_vectors
from bli_core.kernels.mapping import unit_centre_unit

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def dense_spectrum(graph: csr_array) -> Floats:
    return np.linalg.eigvalsh(laplacian(graph).toarray())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", default="en-de")
    parser.add_argument("--words", type=int, default=SPECTRUM_WORDS)
    chosen = parser.parse_args()
    matrices = [bundled_vectors(code).matrix for code in chosen.pair.split("-")]
    sides = [unit_centre_unit(matrix)(matrix[: chosen.words]) for matrix in matrices]
    neighbour_spectrum(sides[0][:400])

    graphs, search = timed(lambda: [neighbour_graph(side) for side in sides])
    print(f"{'neighbours':<14} {search:7.2f} s", flush=True)

    def contest(name: str, spectrum: Callable[[csr_array], Floats]) -> float:
        value, seconds = timed(lambda: eigenvector_similarity(*map(spectrum, graphs)))
        print(f"{name:<14} {seconds:7.2f} s  EVS {value:.6f}", flush=True)
        return seconds

    ours, dense = contest("by component", laplacian_spectrum), contest("dense", dense_spectrum)
    print(
        f"  {dense / ours:.0f}x as fast, {(dense + search) / (ours + search):.0f}x with the search"
    )


if __name__ == "__main__":
    main()
