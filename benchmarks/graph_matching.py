"""GOAT against the dense version, and SGM against SciPy: `python -m benchmarks.graph_matching`.

Each contestant runs once in a process of its own, after a small warm-up. The peers are given the
normalised vectors; our times also include normalising, the shared space and the runners-up.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from timeit import repeat
from typing import NamedTuple

import numpy as np

from benchmarks.measuring import alone
from bli_core.analysis.trajectory import trace_of
from bli_core.arrays import Floats, Indices
from bli_core.evaluation.protocols import closed_task
from bli_core.evaluation.run import run_method
from bli_core.evaluation.task import Task
from bli_core.inputs.bundled import bundled_dictionary, bundled_vectors
from bli_core.loading import load_task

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
    permutation = match(source @ source.T, target @ target.T, len(task.seeds))
    return 100 * float(np.mean(shuffle[permutation] == np.arange(len(shuffle))))


def dense_goat(a: Floats, b: Floats, seeds: int) -> Indices:
    from benchmarks.dense_reference import dense_match, lightspeed

    return dense_match(a, b, seeds, lightspeed)


def scipy_faq(a: Floats, b: Floats, seeds: int) -> Indices:
    from scipy.optimize import quadratic_assignment

    options = {"maximize": True, "partial_match": np.repeat(np.arange(seeds), 2).reshape(-1, 2)}
    permutation: Indices = quadratic_assignment(a, b, options=options).col_ind[seeds:] - seeds
    return permutation


def measure(contestant: Contestant, pair: str, words: int, seeds: int) -> tuple[float, float]:
    source, target = pair.split("-")
    data = bundled_vectors(source), bundled_vectors(target), bundled_dictionary(source, target)
    contestant(closed_task(*data, 25, 400))
    task = closed_task(*data, seeds, words)
    started = time.perf_counter()
    p_at_1 = contestant(task)
    return time.perf_counter() - started, p_at_1


def gradient_seconds(words: int, dimension: int) -> float:
    """The floor for a step that forms its whole gradient: the product alone, at its fastest."""
    left, right = np.random.default_rng(0).standard_normal((2, words, dimension), np.float32)
    gradient = np.empty((words, words), np.float32)
    return min(repeat(lambda: np.matmul(left, right.T, out=gradient), number=1, repeat=10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", default="en-de")
    parser.add_argument("--words", type=int, default=4900)
    parser.add_argument("--seeds", type=int, default=25)
    chosen = parser.parse_args()
    setting = chosen.pair, chosen.words, chosen.seeds
    source, target = chosen.pair.split("-")
    task = load_task(source, target, seeds=chosen.seeds, vocabulary=chosen.words)
    steps = len(trace_of(run_method(task, "goat")).steps) - 1
    floor = steps * gradient_seconds(len(task.gold), task.source.dimension)
    print(f"GOAT's {steps} gradients as bare products: {floor:.2f} s")

    def reported(name: str, contestant: Contestant) -> Measurement:
        (seconds, p_at_1), peak = alone(measure, contestant, *setting)
        found = Measurement(seconds, peak, p_at_1)
        print(f"{name:<12} {found.seconds:7.2f} s {found.peak:5.2f} GB  P@1 {found.p_at_1:.2f}")
        return found

    for method, name, match in (
        ("goat", "dense GOAT", dense_goat),
        ("sgm", "SciPy FAQ", scipy_faq),
    ):
        mine, theirs = reported(method, partial(ours, method)), reported(name, partial(peer, match))
        print(
            f"  {theirs.seconds / mine.seconds:.0f}x as fast, {mine.peak / theirs.peak:.2f} of the "
            f"peak memory, P@1 {mine.p_at_1 - theirs.p_at_1:+.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
