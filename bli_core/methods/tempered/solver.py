"""The tempered method from start to end: anneal, check, try again if need be, refine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bli_core.arrays import Indices
from bli_core.kernels.assignment import assign
from bli_core.kernels.scores import Scores
from bli_core.methods.alignment import Alignment, Round
from bli_core.methods.common.nodes import Nodes
from bli_core.methods.problem import Problem
from bli_core.methods.seeds import NO_PAIRS
from bli_core.methods.tempered.annealing import Annealer, AnnealingStep
from bli_core.methods.tempered.refinement import Maps
from bli_core.methods.tempered.schedule import CLOSED_WORDS, OPEN_WORDS, Schedule, refinement_words
from bli_core.progress import Progress, part
from bli_core.retrieval.criterion import CRITERION_WORDS, Verdict, unsupervised_criterion
from bli_core.retrieval.pairs import forward_pairs, mutual_pairs

ROUNDS_PER_PHASE = 6


@dataclass(frozen=True, eq=False)
class Attempt:
    """Where one schedule led. `last_step` is None if the seeds left nothing to match."""

    maps: Maps
    verdict: Verdict
    rounds: tuple[Round, ...]
    last_step: AnnealingStep | None


def solve(
    problem: Problem, schedules: Sequence[Schedule], rng: np.random.Generator, progress: Progress
) -> Alignment:
    """Follow `schedules` in turn until one gives a sound alignment; else answer with the best."""
    progress(0.0, "Finding the principal axes")
    nodes = Nodes.of(problem, CLOSED_WORDS if problem.closed else OPEN_WORDS)
    annealer = Annealer(nodes)
    refinements = refinement_words(problem.size.words, len(nodes), bool(problem.closed))
    annealed = 0.5 if refinements else 0.95
    annealing = part(progress, 0, annealed)
    best, tried = _attempt(problem, annealer, schedules[0], rng, part(annealing, 0, 0.7)), 1
    while not best.verdict.sound and best.last_step and tried < len(schedules):
        report = part(annealing, 1 - 0.3 / tried, 1 - 0.3 / (tried + 1), f"Attempt {tried + 1}")
        again, tried = _attempt(problem, annealer, schedules[tried], rng, report), tried + 1
        if again.verdict.sound or again.verdict.evidence > best.verdict.evidence:
            best = again
    if refinements:
        best = _refined(best, annealer, refinements, rng, part(progress, annealed, 0.95))
    progress(0.95, "Finishing")
    notes = _notes(best.verdict, tried, len(problem.seeds))
    return Alignment.linear(
        problem.normalisers,
        best.maps.matrices,
        notes=notes,
        converged=best.verdict.sound,
        permutation=_permutation(problem, nodes, best) if problem.wants_permutation else None,
        rounds=best.rounds,
        collapsed=best.verdict.collapsed,
    )


def _attempt(
    problem: Problem,
    annealer: Annealer,
    schedule: Schedule,
    rng: np.random.Generator,
    progress: Progress,
) -> Attempt:
    nodes = annealer.nodes
    steps = sum(phase.steps for phase in schedule.phases_for(annealer.free_words))
    rounds, step = [], None
    for done, step in enumerate(annealer.run(schedule), 1):
        progress(done / steps, f"{step.phase.name}, step {step.number + 1}")
        remaining = step.phase.steps - 1 - step.number
        if remaining % max(step.phase.steps // ROUNDS_PER_PHASE, 2) == 0:
            targets, heaviest = step.plan.heaviest()
            passed = nodes.in_rows(heaviest + nodes.seeded)
            answers = nodes.in_rows(forward_pairs(targets) + nodes.seeded)
            rounds.append(Round.of(step.phase.name, passed, answers, len(problem.source)))
    maps = Maps.fitted(problem, annealer.axes, rounds[-1].passed if rounds else NO_PAIRS, rng)
    return Attempt(maps, _verdict(maps), tuple(rounds), step)


def _refined(
    attempt: Attempt,
    annealer: Annealer,
    vocabularies: Sequence[int],
    rng: np.random.Generator,
    progress: Progress,
) -> Attempt:
    """Refit the maps to the mutual best pairs of ever larger vocabularies."""
    maps, rounds, problem = attempt.maps, list(attempt.rounds), attempt.maps.problem
    for done, words in enumerate(vocabularies):
        progress(done / len(vocabularies), f"Refining on {words:,} words")
        space = maps.space(words)
        targets, sources = space.best_both_ways()
        mutual = mutual_pairs(targets, sources)
        rounds.append(Round.of("Refinement", mutual, forward_pairs(targets), len(problem.source)))
        cosines = space.similarities(mutual[:, 0], mutual[:, 1], "cosine")
        surest_first = mutual[np.argsort(-cosines, kind="stable")]
        maps = Maps.fitted(problem, annealer.axes, surest_first, rng, ranked=True)
    return replace(attempt, maps=maps, verdict=_verdict(maps), rounds=tuple(rounds))


def _verdict(maps: Maps) -> Verdict:
    return unsupervised_criterion(*maps.problem.normalised, maps.space(CRITERION_WORDS))


def _permutation(problem: Problem, nodes: Nodes, attempt: Attempt) -> Indices:
    """The seeds, and the best one-to-one matching of all other words."""
    permutation = np.full(len(problem.source), -1, np.int32)
    permutation[nodes.rows[: nodes.seeded]] = nodes.columns[: nodes.seeded]
    if attempt.last_step is None:
        return permutation
    rows = np.flatnonzero(permutation < 0)
    columns = np.setdiff1d(np.arange(len(problem.target)), permutation)
    if len(nodes) == len(problem.source):
        scores = Scores.of(np.concatenate(attempt.last_step.log_odds.map(lambda _, block: block)))
    else:
        space = attempt.maps.space()
        scores = Scores.product(space.source[rows], space.target[columns])
    permutation[rows] = columns[assign(scores).columns]
    return permutation


def _notes(verdict: Verdict, attempts: int, seeds: int) -> tuple[str, ...]:
    if verdict.sound:
        return (f"Found a sound alignment at attempt {attempts}.",) if attempts > 1 else ()
    if not verdict.collapsed:
        return (f"{verdict.words} words are too few to check the alignment without test pairs.",)
    return (
        f"The alignment failed: after {attempts} attempt{'s' * (attempts > 1)} from {seeds:,} "
        f"seed{'s' * (seeds != 1)}, the words agree little better than in unrelated spaces, so the "
        "translations cannot be trusted. More correct seeds would help, as would vectors of a few "
        "thousand words or more, most frequent first, trained on similar text in both languages.",
    )
