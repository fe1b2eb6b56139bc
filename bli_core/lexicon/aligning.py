"""An alignment that has not collapsed and that fits the seeds, or an error with advice."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.held_out import HeldOut
from bli_core.lexicon.seeds import dissenting_seeds, identical_spellings
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.tempered import Tempered
from bli_core.progress import Progress, part
from bli_core.retrieval.criterion import FEWEST_WORDS
from bli_core.retrieval.pairs import with_seeds

# The maps are learnt on this many frequent words and the seeds, and then serve every word.
ALIGNED_WORDS = 20_000
ADVISED_SEEDS = 25
RECOMMENDED_METHOD = Tempered


class AlignmentFailed(RuntimeError):
    """`induce` could not align the two spaces, or not as the known pairs say that it should."""


@dataclass(frozen=True, eq=False)
class SoundAlignment:
    """`outranked` is `held_out.outranked` of the seeds."""

    alignment: Alignment
    held_out: HeldOut
    outranked: Floats


def training_words(
    source: Vectors, target: Vectors, seeds: Indices
) -> tuple[Vectors, Vectors, Indices]:
    """The frequent words and those of the seeds, and the seeds' rows among them."""
    rows, columns = (
        np.union1d(np.arange(min(len(side), ALIGNED_WORDS)), seeded)
        for side, seeded in zip((source, target), seeds.T, strict=True)
    )
    seeds = np.column_stack([rows.searchsorted(seeds[:, 0]), columns.searchsorted(seeds[:, 1])])
    return source.take(rows), target.take(columns), seeds


def sound_alignment(
    source: Vectors,
    target: Vectors,
    seeds: Indices,
    method: Method,
    spellings: bool,
    progress: Progress,
) -> SoundAlignment:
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
    if not extra or len(seeds) >= method.fewest_seeds:
        attempts.append((seeds, "", ()))
    if extra:
        note = f"The seeds alone were not enough, so {extra:,} identical spellings joined them."
        attempts.append((helped, "With identical spellings", (note,)))
    for given, title, notes in attempts:
        X, Y, rows = training_words(source, target, given)
        alignment = method.fit(X, Y, rows, closed=False, progress=part(progress, 0, 1, title))
        if alignment.has_collapsed(X, Y):
            continue
        held_out = HeldOut.of(source.matrix, target.matrix, alignment)
        outranked = held_out.outranked(seeds)
        if not (dissenting := dissenting_seeds(outranked)):
            return SoundAlignment(alignment.with_notes(*notes), held_out, outranked)
    if dissenting:
        raise AlignmentFailed(_disagreement(source, target, len(seeds), dissenting))
    raise AlignmentFailed(_advice(source, target, len(seeds), method))


def _disagreement(source: Vectors, target: Vectors, seeds: int, dissenting: int) -> str:
    return (
        f"The alignment and the known pairs disagree: {source.name} and {target.name} can be "
        f"aligned, but {dissenting:,} of the {seeds:,} known pairs then lie far apart. One of the "
        "two is wrong, so there is no dictionary. What would help: check that each word in the "
        "vector files stands beside its own vector, that these are the right languages, and that "
        "the two columns of the known pairs are in step."
    )


def _advice(source: Vectors, target: Vectors, seeds: int, method: Method) -> str:
    remedies = [
        f"give {ADVISED_SEEDS} or more known pairs of common nouns and verbs"
        if seeds < ADVISED_SEEDS
        else "check the known pairs and give more of them",
        "use vectors that were trained alike, on similar text, and list frequent words first",
    ]
    if not isinstance(method, RECOMMENDED_METHOD):
        remedies.insert(
            0, f"use the {RECOMMENDED_METHOD.name} method, which needs the fewest seeds"
        )
    return (
        f"{method.label} could not align {source.name} with {target.name} from "
        f"{seeds:,} seed{'s' * (seeds != 1)}: the translations would be noise, so there is no "
        f"dictionary. What would help: {'; '.join(remedies)}."
    )
