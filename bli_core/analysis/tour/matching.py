"""Experiments with graph matching on a small task: its first step, and whitening."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.coarse_words import CoarseWords
from bli_core.analysis.replay import replay
from bli_core.analysis.tour.words import TourWords
from bli_core.analysis.trajectory import trace_of
from bli_core.arrays import Floats
from bli_core.evaluation.run import Run, run_method
from bli_core.evaluation.scoring import Score
from bli_core.kernels.whitening import PrincipalAxes
from bli_core.methods.base import Method

REGULARISATIONS = (10, 20, 50, 100, 200, 500, 2000)
CANDIDATES = 6
POWERS = (1.0, 0.85, 0.7, 0.55, 0.4)


def small_run(tour: TourWords, method: Method) -> Run:
    return run_method(tour.small_task, method).with_verdict()


@dataclass(frozen=True, eq=False)
class FirstStep:
    """The share of `word` that each step gives to `candidates`, of which `answer` is right.

    They are the hard step's choice, the answer, and the soft step's heaviest, by soft share.
    """

    word: str
    answer: str
    candidates: list[str]
    hard: Floats
    soft: Floats


def first_step(hard_run: Run, soft_run: Run, word: str) -> FirstStep:
    """For `word` if it is a test word, else for one a little way down the frequency list.

    A word is also passed over if its hard step would bring up a coarse one.
    """
    task, trace, coarse = hard_run.task, trace_of(hard_run), CoarseWords.in_task(hard_run.task)
    chosen = trace.target_nodes[trace.steps[1].assignment]
    decent = np.sort(trace.source_nodes[~coarse.target[chosen]])
    row = task.source.find(word)
    if row is None or row not in task.test_rows or not (row in decent or coarse.source[row]):
        decent = decent[~coarse.source[decent]]
        row = int(decent[len(decent) // 4])
    spaces, shares = task.problem().normalised, np.zeros((2, len(task.target)))
    for run, share in zip((hard_run, soft_run), shares, strict=True):
        replayed = replay(run, spaces, np.array([row]))
        share[replayed.columns] = replayed.direction[0, 0]
    hard, soft = shares
    answer = task.gold[task.gold[:, 0] == row][0, 1]
    heaviest = np.lexsort((-soft, coarse.target))[:CANDIDATES]
    wanted = dict.fromkeys([hard.argmax(), answer, *heaviest])
    shown = sorted(list(wanted)[:CANDIDATES], key=lambda column: -soft[column])
    words = task.target.words
    return FirstStep(
        task.source.words[row], words[answer], [words[c] for c in shown], hard[shown], soft[shown]
    )


@dataclass(frozen=True, eq=False)
class WhitenedFit:
    """`shares` is the percentage of the last step's objective ‖M‖² in M's strongest 1, 2, 3, ...
    directions. It is empty for a method that records no steps."""

    accuracy: Score
    collapsed: bool
    shares: Floats


def whitened_fit(tour: TourWords, method: Method, power: float = 1) -> WhitenedFit:
    """On the small task, with each space's singular values raised to `power`. 1 changes nothing."""
    task = tour.small_task
    X, Y, rows = task.source.matrix, task.target.matrix, task.test_rows
    if power != 1:
        sides = map(PrincipalAxes.of, task.problem().normalised)
        X, Y = (side.whitened(slice(None), side.rank, power) for side in sides)
    alignment = method.fit(X, Y, task.seeds, closed=True)
    if alignment.permutation is None:
        answers = alignment.space(X, Y).nearest(rows, 1)[0][:, 0]
    else:
        answers = alignment.permutation[rows]
    squares = np.empty(0)
    if alignment.trace and alignment.trace.steps:
        state = alignment.trace.steps[-1].state.astype(np.float64)
        squares = np.linalg.svd(state, compute_uv=False) ** 2
    return WhitenedFit(
        Score.of(task.is_gold(rows, answers)),
        alignment.has_collapsed(X, Y),
        100 * np.cumsum(squares) / squares.sum(),
    )
