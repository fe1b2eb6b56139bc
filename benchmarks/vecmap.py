"""Self-learning VecMap against a dense NumPy version: `python -m benchmarks.vecmap`.

All three contestants have the same cut-off. The dense version and `same schedule` follow the
published stopping rule; `fast preset` is the default, which leaves each stage sooner.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from bli_core.arrays import Floats
from bli_core.evaluation.task import Task
from bli_core.kernels.threads import single_threaded_blas
from bli_core.loading import load_task
from bli_core.methods.problem import Problem
from bli_core.methods.vecmap import PRESETS, self_learning_alignment
from bli_core.methods.vecmap.self_learning import SelfLearning
from bli_core.retrieval.space import SharedSpace

# Both sides in the shared space, and the number of iterations that it took.
Outcome = tuple[Floats, Floats, int]


def ours(settings: SelfLearning, problem: Problem, rng: np.random.Generator) -> Outcome:
    reports: list[str] = []
    with single_threaded_blas():
        found = self_learning_alignment(
            problem, True, settings, rng, lambda _, message: reports.append(message)
        )
    iterations = sum(message.startswith("Iteration") for message in reports)
    return found.source_map(problem.source), found.target_map(problem.target), iterations


def dense(words: int, problem: Problem, rng: np.random.Generator) -> Outcome:
    """The published loop in float32, on whole matrices, with BLAS on all cores."""
    source, target = problem.normalised
    x, y = source[:words], target[:words]
    a, b = source[problem.seeds[:, 0]], target[problem.seeds[:, 1]]
    keep, best, stalled, iterations = 0.1, -np.inf, 0, 0
    while stalled < 50 or keep < 1:
        if stalled == 50:
            keep, stalled = min(2 * keep, 1), 0
        u, _, vt = np.linalg.svd(a.T @ b)
        cosines = x @ (u @ vt) @ y.T
        matches = []
        for scores in (cosines, cosines.T):
            penalty = np.partition(scores, -10, axis=0)[-10:].mean(axis=0)
            scores = scores - penalty / 2
            if keep < 1:
                scores *= rng.random(scores.shape, np.float32) < keep
            matches.append(scores.argmax(axis=1))
        a, b = np.vstack([x, x[matches[1]]]), np.vstack([y[matches[0]], y])
        objective = (cosines.max(axis=1).mean() + cosines.max(axis=0).mean()) / 2
        iterations, stalled = iterations + 1, stalled + 1
        if objective - best >= 1e-6:
            best, stalled = objective, 0
    u, s, vt = np.linalg.svd(_power(a, -0.5) @ a.T @ b @ _power(b, -0.5))
    w_x = _power(a, -0.5) @ (u * s**0.5) @ u.T @ _power(a, 0.5) @ u
    w_y = _power(b, -0.5) @ (vt.T * s**0.5) @ vt @ _power(b, 0.5) @ vt.T
    return source @ w_x, target @ w_y, iterations


def _power(rows: Floats, exponent: float) -> Floats:
    values, axes = np.linalg.eigh(rows.T @ rows)
    power: Floats = (axes * values**exponent) @ axes.T
    return power


def measure(
    name: str, contestant: Callable[[Problem, np.random.Generator], Outcome], task: Task
) -> tuple[float, float]:
    """Seconds and P@1 by CSLS."""
    started = time.perf_counter()
    source, target, iterations = contestant(task.problem(), np.random.default_rng(0))
    seconds = time.perf_counter() - started
    answers = SharedSpace.of(source, target).nearest(task.test_rows, 1)[0]
    p_at_1 = 100 * float(task.is_gold(task.test_rows, answers).mean())
    print(f"{name:<14} {seconds:7.2f} s {iterations:5} iterations  P@1 {p_at_1:.2f}", flush=True)
    return seconds, p_at_1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", default="en-de")
    parser.add_argument("--words", type=int, default=3000, help="the cut-off")
    parser.add_argument("--seeds", type=int, default=25)
    chosen = parser.parse_args()
    source, target = chosen.pair.split("-")
    task = load_task(source, target, seeds=chosen.seeds, protocol="open")
    ours(replace(PRESETS["fast"], words=400), task.problem(), np.random.default_rng(0))  # Compiles.
    found = {
        name: measure(name, partial(ours, replace(PRESETS[preset], words=chosen.words)), task)
        for name, preset in (("fast preset", "fast"), ("same schedule", "paper"))
    }
    dense_seconds, dense_p_at_1 = measure("dense", partial(dense, chosen.words), task)
    for name, (seconds, p_at_1) in found.items():
        print(f"  {name}: {dense_seconds / seconds:.1f}x as fast, P@1 {p_at_1 - dense_p_at_1:+.2f}")


if __name__ == "__main__":
    main()
