"""Any source word's translations, its candidates under a run, and the seeds behind those."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.evaluation.run import Run
from bli_core.evaluation.scoring import retrieve
from bli_core.evaluation.task import Task
from bli_core.kernels.mapping import Mapping
from bli_core.progress import Progress, silent


def translations(task: Task, row: int) -> Indices:
    """A word's gold answers; failing those its seed targets; failing those whatever is listed."""
    for pairs in (task.gold, task.seeds, task.listed):
        columns: Indices = pairs[pairs[:, 0] == row, 1]
        if len(columns):
            break
    return columns


def place_in_test(task: Task, row: int) -> int | None:
    places = np.flatnonzero(task.test_rows == row)
    return int(places[0]) if len(places) else None


def word_candidates(run: Run, row: int, progress: Progress = silent) -> tuple[Indices, Floats]:
    """Targets and scores by rank, so the answer first: as stored, or else as a test word's are."""
    if (place := place_in_test(run.task, row)) is not None:
        return run.result.candidates[place], run.result.scores[place]
    progress(0.0, "Translating")
    columns, scores = retrieve(run.space, np.array([row]), run.retrieval)
    if (answer := known_answer(run, row)) is None:
        return columns[0], scores[0]
    others = columns[0] != answer
    score = run.space.similarities(np.array([row]), np.array([answer]))
    return np.append(answer, columns[0, others]), np.append(score, scores[0, others])


def known_answer(run: Run, row: int) -> int | None:
    """A word's answer where that takes no search: a test word's, or any word's in a matching."""
    if (place := place_in_test(run.task, row)) is not None:
        return int(run.result.candidates[place, 0])
    permutation = run.result.alignment.permutation
    return int(permutation[row]) if run.result.matched and permutation is not None else None


def holder_of(run: Run, column: int) -> int | None:
    """The source row to which a matching gave this target."""
    permutation = run.result.alignment.permutation
    if not run.result.matched or permutation is None:
        return None
    return int(np.flatnonzero(permutation == column)[0])


@dataclass(frozen=True, eq=False)
class Pulls:
    """Some seed pairs, their cosines to a word, and their (targets, seeds) cosines to targets."""

    seeds: Indices
    to_word: Floats
    to_targets: Floats

    @property
    def strengths(self) -> Floats:
        """Each seed's term in the sum that Procrustes and graph matching both start from."""
        return self.to_word * self.to_targets


def seed_pulls(
    task: Task, normalisers: tuple[Mapping, Mapping], row: int, columns: Indices, most: int
) -> Pulls:
    """The seeds that pull the word hardest towards any of `columns`, the hardest first.

    Cosines are taken within each language, after the `normalisers` of `task.problem()`.
    """
    source, target = normalisers
    seed_rows, seed_columns = task.seeds.T
    to_word = source(task.source.matrix[seed_rows]) @ source(task.source.matrix[[row]])[0]
    to_targets = target(task.target.matrix[columns]) @ target(task.target.matrix[seed_columns]).T
    kept = np.argsort(-(to_word * to_targets).max(axis=0), kind="stable")[:most]
    return Pulls(task.seeds[kept], to_word[kept], to_targets[:, kept])
