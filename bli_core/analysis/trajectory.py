"""What a graph matching did at each step, and an iterative system in each round."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.evaluation.run import Run
from bli_core.evaluation.scoring import Score
from bli_core.evaluation.task import Task, among
from bli_core.matching.trace import Trace


def trace_of(run: Run) -> Trace:
    trace = run.result.alignment.trace
    if trace is None or not trace.steps:
        raise ValueError(f"{run.label} recorded no steps.")
    return trace


def has_steps(run: Run) -> bool:
    """Whether the run is one graph matching, and not a system that chains several."""
    alignment = run.result.alignment
    return bool(alignment.trace and alignment.trace.steps and not alignment.rounds)


@dataclass(frozen=True)
class StepCurves:
    """One value a step, from step 0, the start. NaN stands where a measure has no meaning yet.

    `p_at_1` scores each row's argmax in the plan, over the `tested` test words that are nodes.
    """

    objective: Floats
    p_at_1: Floats
    entropy: Floats
    step_size: Floats
    changed: Floats
    tested: int


def step_curves(run: Run) -> StepCurves:
    trace, task = trace_of(run), run.task
    heaviest_columns = np.array([step.heaviest_columns for step in trace.steps])
    decided = heaviest_columns.min(axis=1) >= 0
    tested = np.isin(trace.source_nodes, task.test_rows)
    right = task.is_gold(trace.source_nodes[tested], trace.target_nodes[heaviest_columns.T[tested]])
    changed = (heaviest_columns[1:] != heaviest_columns[:-1]).sum(axis=1)
    return StepCurves(
        objective=np.array([_agreement(step.state) for step in trace.steps]),
        p_at_1=np.where(decided, [Score.of(column).percent for column in right.T], np.nan),
        entropy=np.array([step.entropy for step in trace.steps]),
        step_size=np.array([np.nan, *(step.step_size for step in trace.steps[1:])]),
        changed=np.array([np.nan, *np.where(decided[:-1], changed, np.nan)]),
        tested=int(tested.sum()),
    )


def gold_objective(task: Task) -> float | None:
    """The edge agreement of the dictionary's own matching, which only a closed task has."""
    if not task.closed:
        return None
    source, target = task.problem().normalised
    rows, columns = np.concatenate([task.seeds, task.gold]).T
    return _agreement(source[rows].T @ target[columns])


def _agreement(state: Floats) -> float:
    return float(np.square(state, dtype=np.float64).sum())


@dataclass(frozen=True)
class Landscape:
    """Each run's steps in the plane of their two principal directions.

    At the point p of the plane, the objective is exactly `floor + |p - bottom|²`. `kept` is the
    share of the steps' variance that lies in the plane.
    """

    first_step: int
    paths: tuple[Floats, ...]
    bottom: Floats
    floor: float
    kept: float

    def objective(self, x: Floats, y: Floats) -> Floats:
        heights: Floats = self.floor + (x - self.bottom[0]) ** 2 + (y - self.bottom[1]) ** 2
        return heights


def landscape(runs: Sequence[Run], first_step: int = 0) -> Landscape:
    """Leaving out the long early steps turns the plane towards where the paths part."""
    steps = [trace_of(run).steps[first_step:] for run in runs]
    states = np.array([step.state.ravel() for path in steps for step in path], np.float64)
    centre = states.mean(axis=0)
    states -= centre
    variances, mixtures = np.linalg.eigh(states @ states.T)
    axes = mixtures[:, :-3:-1].T @ states
    lengths = np.linalg.norm(axes, axis=1, keepdims=True)
    # Two steps span a line only, and rounding error must not pass for a second direction.
    axes /= np.where(lengths > 1e-6 * lengths[0], lengths, np.inf)
    points = states @ axes.T
    # From the start, every path then leads right, and the first one up.
    signs = np.where(points[len(steps[0]) - 1] >= points[0], 1.0, -1.0)
    bottom = -(axes @ centre)
    return Landscape(
        first_step,
        paths=tuple(np.split((points - points[0]) * signs, np.cumsum([*map(len, steps)])[:-1])),
        bottom=(bottom - points[0]) * signs,
        floor=float(centre @ centre - bottom @ bottom),
        kept=float(variances[-2:].sum() / variances.sum()) if variances.sum() > 0 else 1.0,
    )


@dataclass(frozen=True)
class RoundCurves:
    """One value a stage. Of the pairs `passed` on, `listed` have their source in the dictionary.

    `p_at_1` is over the `tested` words that the rounds answer: if open, only the frequent ones.
    """

    stages: tuple[str, ...]
    passed: Indices
    listed: Indices
    right: Indices
    p_at_1: Floats
    tested: int


def round_curves(run: Run) -> RoundCurves:
    task, rounds = run.task, run.result.alignment.rounds
    answers = np.concatenate([task.seeds, task.gold]) if task.closed else task.listed
    rows = task.test_rows[rounds[-1].predictions[task.test_rows] >= 0]
    return RoundCurves(
        stages=tuple(each.stage for each in rounds),
        passed=np.array([len(each.passed) for each in rounds]),
        listed=np.array([np.isin(each.passed[:, 0], answers[:, 0]).sum() for each in rounds]),
        right=np.array([among(answers, *each.passed.T).sum() for each in rounds]),
        p_at_1=np.array(
            [Score.of(task.is_gold(rows, each.predictions[rows])).percent for each in rounds]
        ),
        tested=len(rows),
    )
