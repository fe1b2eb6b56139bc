"""Pruned CSLS against the usual full pass on faiss's flat index.

    python -m benchmarks.csls SOURCE_VECTORS TARGET_VECTORS DICTIONARY

The spaces are aligned by Procrustes, and the queries are the dictionary's rarest words. Both
contestants start from unit rows and return each query's ten best targets with their CSLS.
"""

import argparse
import time

import faiss
import numpy as np

from bli_core import load_task
from bli_core.arrays import Floats, Indices
from bli_core.evaluation.run import align
from bli_core.retrieval.csls_penalty import NEIGHBOURS
from bli_core.retrieval.space import SharedSpace

QUERIES, BEST = 1500, 10


def full_pass(source: Floats, target: Floats, rows: Indices) -> tuple[Indices, Floats]:
    def search(index_rows: Floats, queries: Floats, k: int) -> tuple[Floats, Indices]:
        index = faiss.IndexFlatIP(index_rows.shape[1])
        index.add(index_rows)
        values, found = index.search(queries, k)
        return values, found

    of_targets = search(source, target, NEIGHBOURS)[0].mean(axis=1)
    of_queries = search(target, source[rows], NEIGHBOURS)[0].mean(axis=1)
    # With one more coordinate, the penalty is part of the inner product.
    queries = np.column_stack([2 * source[rows], np.full(len(rows), -1, np.float32)])
    values, found = search(np.column_stack([target, of_targets]), queries, BEST)
    return found, values - of_queries[:, None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=3)
    parser.add_argument("--words", type=int, default=200_000)
    chosen = parser.parse_args()
    source, target, dictionary = chosen.files
    task = load_task(
        source, target, seeds=None, dictionary=dictionary, protocol="open", vocabulary=chosen.words
    )
    space = align(task, "procrustes").space(task.source, task.target)
    rows = np.unique(task.listed[:, 0])[-QUERIES:]
    SharedSpace.of(space.source[:300], space.target[:300]).nearest(np.arange(2), BEST)

    started = time.perf_counter()
    ours, our_values = space.nearest(rows, BEST)
    our_seconds = time.perf_counter() - started
    exact = np.mean(~np.isnan(space.target_penalty.known))
    print(f"{len(rows):,} queries over {len(space.source):,} x {len(space.target):,}")
    print(f"pruned {our_seconds:.1f} s; {exact:.1%} of the targets needed their r", flush=True)

    started = time.perf_counter()
    theirs, their_values = full_pass(space.source, space.target, rows)
    seconds = time.perf_counter() - started
    print(f"faiss {seconds:.1f} s: {seconds / our_seconds:.1f}x")
    print(
        f"{np.sum(ours == theirs):,} of {ours.size:,} places hold the same word; "
        f"the scores differ by at most {np.abs(our_values - their_values).max():.1e}"
    )


if __name__ == "__main__":
    main()
