"""Rows of any step's gradient, direction and plan, rebuilt from the trace."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.coarse_words import CoarseWords
from bli_core.analysis.trajectory import trace_of
from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.run import Run
from bli_core.matching.trace import Step


@dataclass(frozen=True, eq=False)
class Replay:
    """Arrays of (steps, rows, columns) for source `rows` and target `columns`.

    `plan` begins with the start, and so has one entry more: step n leads from `plan[n - 1]`, by
    `gradient[n - 1]` and `direction[n - 1]`, to `plan[n]`.
    """

    rows: Indices
    columns: Indices
    gradient: Floats
    direction: Floats
    plan: Floats

    def narrowed(self, columns: Indices) -> "Replay":
        """Only these targets, in this order."""
        order = np.argsort(self.columns)
        places = order[np.searchsorted(self.columns, columns, sorter=order)]
        parts = (part[:, :, places] for part in (self.gradient, self.direction, self.plan))
        return Replay(self.rows, columns, *parts)


def replay(run: Run, spaces: tuple[Floats, Floats], rows: Indices) -> Replay:
    """`spaces` are the task's normalised vectors, and `rows` must be among the trace's nodes.

    A random start is drawn as the barycentre, from which it differs by less than 1 / nodes.
    """
    trace = trace_of(run)
    order = np.argsort(trace.source_nodes)
    nodes = order[np.searchsorted(trace.source_nodes, rows, sorter=order)]
    source, target = spaces[0][rows], spaces[1][trace.target_nodes]
    pulls = np.concatenate([2 * source @ step.state for step in trace.steps[:-1]])
    gradient = (pulls @ target.T).reshape(-1, len(rows), len(target))
    direction = np.empty_like(gradient)
    plan = np.full((len(trace.steps), *gradient.shape[1:]), 1 / len(target), np.float32)
    for number, step in enumerate(trace.steps[1:]):
        direction[number] = _direction(step, gradient[number], nodes)
        plan[number + 1] = (1 - step.step_size) * plan[number] + step.step_size * direction[number]
    return Replay(rows, trace.target_nodes, gradient, direction, plan)


def _direction(step: Step, gradient: Floats, nodes: Indices) -> Floats:
    if step.assignment is not None:
        return np.asarray(np.arange(gradient.shape[1]) == step.assignment[nodes, None], np.float32)
    assert step.inverse_temperature is not None and step.potentials is not None
    logits = step.inverse_temperature * gradient + step.potentials
    weights: Floats = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -60))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def watched_pairs(
    run: Run, spaces: tuple[Floats, Floats], row: int, count: int, coarse: CoarseWords
) -> Indices:
    """(source, target) pairs to watch: the word, or else its nearest node, and its neighbours.

    They are words that compete for the same targets. Each comes with a listed translation, so that
    right answers lie on a diagonal; one that has none among the nodes comes with its match.
    """
    trace, task = trace_of(run), run.task
    nodes, matches = trace.source_nodes, trace.target_nodes[trace.steps[-1].heaviest_columns]
    answers = np.concatenate([task.gold, task.listed])
    answers = answers[np.isin(answers[:, 0], nodes) & np.isin(answers[:, 1], trace.target_nodes)]
    known = np.isin(nodes, answers[:, 0]) | (nodes == row)
    closeness = spaces[0][nodes] @ spaces[0][row] + 2 * known + (nodes == row)
    pairs: dict[int, int] = {}
    for node in np.argsort(-closeness)[: 3 * count]:
        listed = answers[answers[:, 0] == nodes[node], 1]
        column = listed[0] if len(listed) else matches[node]
        if not pairs or not (coarse.source[nodes[node]] or coarse.target[column]):
            pairs.setdefault(int(column), int(nodes[node]))
    return np.array([(source, target) for target, source in pairs.items()][:count])


def leading_candidates(replayed: Replay, named: list[int], count: int, hidden: Mask) -> Indices:
    """The `named` targets, and then those that held the most of the first row's mass."""
    mass = replayed.plan[1:, 0]
    prominence = np.where(hidden[replayed.columns], 0, mass.max(axis=0) + mass[-1])
    for weight, column in enumerate(reversed(named), 1):
        prominence[replayed.columns == column] = 3 * weight
    best = np.argsort(-prominence, kind="stable")[:count]
    leading: Indices = replayed.columns[best[prominence[best] >= 0.01]]
    return leading
