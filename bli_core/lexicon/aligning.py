"""An alignment that passes the judge and fits the known pairs, or an error with advice."""

from dataclasses import replace

import numpy as np

from bli_core.arrays import Indices
from bli_core.evaluation.run import Settings, align, check_runnable
from bli_core.evaluation.task import Recipe, Task
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.held_out import HeldOut
from bli_core.lexicon.seeds import dissenting_seeds, identical_spellings
from bli_core.methods.problem import Alignment
from bli_core.methods.registry import method_named
from bli_core.methods.retrieval_paper.induction import with_seeds
from bli_core.methods.tempered.entries import TEMPERED
from bli_core.methods.tempered.verdict import FEWEST_WORDS, has_collapsed
from bli_core.progress import Progress, part

# The maps are learnt on this many frequent words and the seeds, and then serve every word.
ALIGNED_WORDS = 20_000
ADVISED_SEEDS = 25


class AlignmentFailed(RuntimeError):
    """The two spaces could not be aligned, or not as the known pairs say that they should be."""


def alignment_task(source: Vectors, target: Vectors, seeds: Indices) -> Task:
    """An open task with nothing to test, on the frequent words and those of the seeds."""
    rows, columns = (
        np.union1d(np.arange(min(len(side), ALIGNED_WORDS)), seeded)
        for side, seeded in zip((source, target), seeds.T, strict=True)
    )
    seeds = np.column_stack([rows.searchsorted(seeds[:, 0]), columns.searchsorted(seeds[:, 1])])
    recipe = Recipe("open", "", None, None, ALIGNED_WORDS)
    return Task(source.take(rows), target.take(columns), seeds, seeds[:0], seeds, recipe)


def sound_alignment(
    source: Vectors,
    target: Vectors,
    seeds: Indices,
    settings: Settings,
    spellings: bool,
    progress: Progress,
) -> tuple[Alignment, HeldOut]:
    """With `spellings`, words that both sides spell alike join the seeds if those alone fail."""
    if (words := min(len(source), len(target))) < FEWEST_WORDS:
        raise AlignmentFailed(
            f"On {words} words, a true alignment cannot be told from a lucky one, so there is no "
            f"dictionary. What would help: vectors of at least {FEWEST_WORDS} words, and better "
            "of some thousands."
        )
    helped = with_seeds(seeds, identical_spellings(source, target)) if spellings else seeds
    extra, dissenting = len(helped) - len(seeds), 0
    attempts: list[tuple[Indices, str, tuple[str, ...]]] = []
    if not extra or len(seeds) >= method_named(settings.method).fewest_seeds:
        attempts.append((seeds, "", ()))
    if extra:
        note = f"The seeds alone were not enough, so {extra:,} identical spellings joined them."
        attempts.append((helped, "With identical spellings", (note,)))
    for given, title, notes in attempts:
        task = alignment_task(source, target, given)
        check_runnable(task, settings)
        alignment = align(task, settings, part(progress, 0, 1, title))
        if has_collapsed(task.problem(), alignment):
            continue
        held_out = HeldOut.of(source.matrix, target.matrix, alignment)
        if not (dissenting := dissenting_seeds(held_out.outranked(seeds))):
            return replace(alignment, notes=(*alignment.notes, *notes)), held_out
    if dissenting:
        raise AlignmentFailed(_disagreement(source, target, len(seeds), dissenting))
    raise AlignmentFailed(_advice(source, target, len(seeds), settings.method))


def _disagreement(source: Vectors, target: Vectors, seeds: int, dissenting: int) -> str:
    return (
        f"The alignment and the known pairs disagree: {source.name} and {target.name} can be "
        f"aligned, but {dissenting:,} of the {seeds:,} known pairs then lie far apart. One of the "
        "two is wrong, so there is no dictionary. What would help: check that each word in the "
        "vector files stands beside its own vector, that these are the right languages, and that "
        "the two columns of the known pairs are in step."
    )


def _advice(source: Vectors, target: Vectors, seeds: int, method: str) -> str:
    remedies = [
        f"give {ADVISED_SEEDS} or more known pairs of common nouns and verbs"
        if seeds < ADVISED_SEEDS
        else "check the known pairs and give more of them",
        "use vectors that were trained alike, on similar text, and list frequent words first",
    ]
    if method != TEMPERED.name:
        remedies.insert(0, f"use the {TEMPERED.name} method, which needs the fewest seeds")
    return (
        f"{method_named(method).label} could not align {source.name} with {target.name} from "
        f"{seeds:,} seed{'s' * (seeds != 1)}: the translations would be noise, so there is no "
        f"dictionary. What would help: {'; '.join(remedies)}."
    )
