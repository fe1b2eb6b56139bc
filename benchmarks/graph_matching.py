"""GOAT against the dense version, and SGM against SciPy: `python -m benchmarks.graph_matching`.

Each contestant runs once in a process of its own, after a small warm-up. The peers are given the
normalised vectors; our times also include normalising, the shared space and the runners-up.
"""

import argparse
import multiprocessing
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.inputs.bundled import bundled_dictionary, bundled_vectors
from bli_core.protocols import closed_task
from bli_core.run import run_method
from bli_core.task import Task

Contestant = Callable[[Task], float]


class Measurement(NamedTuple):
    seconds: float
    peak: float
    p_at_1: float


def ours(method: str, task: Task) -> float:
    return run_method(task, method).accuracy.percent


def peer(match: Callable[[Floats, Floats, int], Indices], task: Task) -> float:
    source, target = (side.astype(np.float64) for side in task.problem().normalised)
    shuffle = np.random.default_rng(0).permutation(len(task.gold))
    source = source[np.concatenate([task.seeds[:, 0], task.gold[:, 0]])]
    target = target[np.concatenate([task.seeds[:, 1], task.gold[shuffle, 1]])]
    partners = match(source @ source.T, target @ target.T, len(task.seeds))
    return 100 * float(np.mean(shuffle[partners] == np.arange(len(shuffle))))


def dense_goat(a: Floats, b: Floats, seeds: int) -> Indices:
    from benchmarks.dense_reference import dense_match, lightspeed

    return dense_match(a, b, seeds, lightspeed)


def scipy_faq(a: Floats, b: Floats, seeds: int) -> Indices:
    from scipy.optimize import quadratic_assignment

    options = {"maximize": True, "partial_match": np.repeat(np.arange(seeds), 2).reshape(-1, 2)}
    partners: Indices = quadratic_assignment(a, b, options=options).col_ind[seeds:] - seeds
    return partners


def measure(contestant: Contestant, pair: str, words: int, seeds: int) -> Measurement:
    source, target = pair.split("-")
    data = bundled_vectors(source), bundled_vectors(target), bundled_dictionary(source, target)
    contestant(closed_task(*data, 25, 400))
    task = closed_task(*data, seeds, words)
    started = time.perf_counter()
    p_at_1 = contestant(task)
    seconds = time.perf_counter() - started
    return Measurement(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, p_at_1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", default="en-de")
    parser.add_argument("--words", type=int, default=4900)
    parser.add_argument("--seeds", type=int, default=25)
    chosen = parser.parse_args()

    def alone(name: str, contestant: Contestant) -> Measurement:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            found = pool.submit(
                measure, contestant, chosen.pair, chosen.words, chosen.seeds
            ).result()
        print(f"{name:<12} {found.seconds:7.2f} s {found.peak:5.2f} GB  P@1 {found.p_at_1:.2f}")
        return found

    for method, name, match in (
        ("goat", "dense GOAT", dense_goat),
        ("sgm", "SciPy FAQ", scipy_faq),
    ):
        mine, theirs = alone(method, partial(ours, method)), alone(name, partial(peer, match))
        print(
            f"  {theirs.seconds / mine.seconds:.0f}x as fast, {mine.peak / theirs.peak:.2f} of the "
            f"peak memory, P@1 {mine.p_at_1 - theirs.p_at_1:+.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
