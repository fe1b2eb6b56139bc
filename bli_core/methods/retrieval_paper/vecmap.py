"""VecMap: supervised, self-learning and unsupervised (Artetxe et al., 2018)."""

import numpy as np

from bli_core.errors import InputError
from bli_core.methods.problem import Alignment, Problem
from bli_core.methods.retrieval_paper.final_map import distinct_words, final_map, sound_map
from bli_core.methods.retrieval_paper.presets import VECMAP, SelfLearning, vecmap_mode
from bli_core.methods.retrieval_paper.reporting import clamp_notes
from bli_core.methods.retrieval_paper.self_learning import self_learn, similarity_start
from bli_core.methods.retrieval_paper.spaces import linear_alignment
from bli_core.progress import Progress


def vecmap(
    problem: Problem, rng: np.random.Generator, progress: Progress, *, mode: str, preset: str
) -> Alignment:
    source, target = problem.normalised
    seeds, dimension = problem.seeds, source.shape[1]
    words = distinct_words(seeds)
    fitting = vecmap_mode(words, dimension)
    if mode in ("supervised", "self-learning") and not words:
        raise InputError(f"VecMap's {mode} mode needs seeds. Give some, or choose unsupervised.")
    if mode == "supervised" or (mode == "auto" and fitting == "supervised"):
        progress(0.0, "Fitting the final map")
        if matrices := final_map(source[seeds[:, 0]], target[seeds[:, 1]]):
            weak = f"{words:,} seed words whiten {dimension} dimensions poorly: try self-learning."
            notes = ("Ran in supervised mode.", *([weak] if fitting != "supervised" else []))
            return linear_alignment(problem.normalisers, matrices, notes)
        if mode == "supervised":
            raise InputError(
                f"VecMap's supervised mode needs seeds that span all {dimension} dimensions, and "
                f"these {words:,} words do not. Give more seeds, or choose self-learning."
            )
    seeded = words > 0 and mode != "unsupervised"
    return self_learning_alignment(problem, seeded, VECMAP[preset], rng, progress)


def self_learning_alignment(
    problem: Problem,
    seeded: bool,
    settings: SelfLearning,
    rng: np.random.Generator,
    progress: Progress,
) -> Alignment:
    """Self-learning from the seeds or, unless `seeded`, from the unsupervised start."""
    source, target = problem.normalised
    progress(0.0, "Finding a start")
    start = problem.seeds if seeded else similarity_start(source, target, settings.start_words, rng)
    pairs, converged = self_learn(source, target, start, settings, rng, progress)
    matrices, map_notes = sound_map(source, target, pairs, rng)
    notes = [
        f"Ran in {'self-learning' if seeded else 'unsupervised'} mode.",
        *clamp_notes(problem, settings.words, "for self-learning"),
        *map_notes,
    ]
    if not seeded and len(problem.seeds):
        notes.append("The unsupervised mode does not use the seeds.")
    if not converged:
        notes.append(f"A stage was cut off after {settings.longest_stage:,} iterations.")
    return linear_alignment(problem.normalisers, matrices, tuple(notes), converged)
