"""The tempered method from start to end."""

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.assignment import assign
from bli_core.kernels.scores import Scores, multiply
from bli_core.mapping import unit
from bli_core.methods.goat_paper.both_ways import best_both_ways
from bli_core.methods.goat_paper.nodes import Nodes
from bli_core.methods.problem import Alignment, Problem, Round
from bli_core.methods.retrieval_paper.final_map import sound_map
from bli_core.methods.retrieval_paper.induction import with_seeds
from bli_core.methods.retrieval_paper.spaces import linear_alignment
from bli_core.methods.tempered.verdict import judge
from bli_core.progress import Progress
from bli_core.retrieval.space import SharedSpace


def tempered(problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
    nodes = Nodes.of(problem)
    source, target = (unit(_powered(side, 0.4)) for side in (nodes.source, nodes.target))
    seeded, rounds = nodes.seeded, []
    anchor = 10 * source[:seeded].T @ target[:seeded]
    state = anchor + 1e-3 * rng.standard_normal(anchor.shape, np.float32)
    for step, sharpness in enumerate(np.geomspace(2, 10, 30).tolist()):
        progress(step / 40, "Annealing")
        scores = multiply(source @ _powered(state, 0.5), target.T)
        plan = np.exp((scores - scores.max(axis=1, keepdims=True)) * (sharpness / scores.std()))
        scaling = np.ones(len(plan), np.float32)
        for _ in range(4):
            scaling = 1 / ((1 / (plan @ scaling)) @ plan + 1e-20)
        images = multiply(plan, scaling[:, None] * target) / (plan @ scaling)[:, None]
        state = anchor + source.T @ images
        pairs = nodes.in_rows(_mutual(plan.argmax(axis=1), plan.argmax(axis=0)))
        predictions = np.full(len(problem.source), -1, np.int32)
        predictions[nodes.rows] = nodes.columns[plan.argmax(axis=1)]
        rounds.append(Round("Annealing", pairs.astype(np.int32), predictions))
    partners = None
    if problem.closed:
        partners = np.empty(len(nodes), np.int64)
        partners[nodes.rows[:seeded]] = nodes.columns[:seeded]
        if len(nodes) > seeded:
            columns = assign(Scores.of(scores[seeded:, seeded:])).columns
            partners[nodes.rows[seeded:]] = nodes.columns[seeded:][columns]
    source, target = problem.normalised
    for words in () if problem.closed else (8000, 12000):
        progress(0.8, "Refining")
        (left, right), _ = sound_map(source, target, with_seeds(problem.seeds, pairs), rng)
        pairs = _mutual(*best_both_ways(unit(source[:words] @ left), unit(target[:words] @ right)))
    (left, right), _ = sound_map(source, target, with_seeds(problem.seeds, pairs), rng)
    sound = judge(SharedSpace.of(source @ left, target @ right)).sound
    notes = () if sound else ("The alignment collapsed. More seeds would help.",)
    maps = linear_alignment(problem.normalisers, (left, right), notes)
    return Alignment(maps.source_map, maps.target_map, partners, None, tuple(rounds), sound, notes)


def _powered(matrix: Floats, power: float) -> Floats:
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    powered: Floats = (left * values**power) @ right
    return powered


def _mutual(targets: Indices, sources: Indices) -> Indices:
    rows = np.flatnonzero(sources[targets] == np.arange(len(targets)))
    return np.column_stack([rows, targets[rows]])
