"""How alike two spaces are in shape, by the three measures of Vulić et al. (2020)."""

import math
from dataclasses import dataclass

import numpy as np

from bli_core.analysis.neighbour_spectrum import eigenvector_similarity, neighbour_spectrum
from bli_core.analysis.persistence import bottleneck_distance, merge_lengths
from bli_core.arrays import Floats
from bli_core.errors import InputError
from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.vectors import Vectors
from bli_core.kernels.mapping import Mapping, unit, unit_centre_unit
from bli_core.progress import Progress, silent

# Raise this when a measure changes, so that a resumed sweep computes it again.
ISOMORPHISM_VERSION = 2
SPECTRUM_WORDS = 10_000
PERSISTENCE_WORDS = 5_000
RELATION_PAIRS = 1_000
# Each field of `Isomorphism`: its name, and which way it goes for spaces that are more alike.
MEASURES = {
    "eigenvector_similarity": ("Eigenvector similarity", "lower"),
    "gromov_hausdorff": ("Gromov-Hausdorff distance", "lower"),
    "relational_similarity": ("Relational similarity", "higher"),
}


@dataclass(frozen=True)
class Isomorphism:
    """The first two are 0 for spaces of one shape, and `relational_similarity` is then 1.

    It is NaN, with a note, where the dictionary gives nothing to correlate.
    """

    eigenvector_similarity: float
    gromov_hausdorff: float
    relational_similarity: float
    notes: tuple[str, ...] = ()


def measure_isomorphism(
    source: Vectors, target: Vectors, dictionary: Dictionary, progress: Progress = silent
) -> Isomorphism:
    """Compare two spaces, aligned or not. Only relational similarity uses the dictionary."""
    sides = source, target
    words = min(map(len, sides))
    if words < 2:
        raise InputError("A space needs at least 2 words to have a shape.")
    progress(0.0, "Relational similarity")
    normalisers = unit_centre_unit(source.matrix), unit_centre_unit(target.matrix)
    relational, notes = _relational_similarity(sides, normalisers, dictionary)

    spectra, lengths = [], []
    for done, (side, normalise) in enumerate(zip(sides, normalisers, strict=True)):
        frequent = normalise(side.matrix[: min(words, SPECTRUM_WORDS)])
        progress(0.05 + 0.45 * done, f"Neighbour graph of {side.name}")
        spectra.append(neighbour_spectrum(frequent))
        progress(0.2 + 0.45 * done, f"Spanning tree of {side.name}")
        lengths.append(merge_lengths(frequent[:PERSISTENCE_WORDS]))
    notes += [
        f"{measure} uses {words:,} words a side, not {usual:,}, so it cannot be compared with "
        "values for other sizes."
        for measure, usual in (
            ("Eigenvector similarity", SPECTRUM_WORDS),
            ("Gromov-Hausdorff distance", PERSISTENCE_WORDS),
        )
        if words < usual
    ]
    return Isomorphism(
        eigenvector_similarity(*spectra), bottleneck_distance(*lengths), relational, tuple(notes)
    )


def _relational_similarity(
    sides: tuple[Vectors, Vectors], normalisers: tuple[Mapping, Mapping], dictionary: Dictionary
) -> tuple[float, list[str]]:
    """Pearson's r between the two sides' cosines among the first dictionary pairs.

    A word with two translations has cosine 1 with itself, which says nothing of its space's shape.
    Such entries are left out of both sides.
    """
    pairs = dictionary.pairs[:RELATION_PAIRS]
    found = coverage(Dictionary(dictionary.name, pairs), *sides)
    if found.looks_swapped:
        raise InputError(found.notes[0])
    if found.covered_pairs < 3:
        return math.nan, ["Relational similarity needs at least 3 dictionary pairs with vectors."]
    notes, cosines = [], []
    compared = np.triu(np.ones((len(pairs), len(pairs)), bool))
    if len(pairs) < RELATION_PAIRS:
        notes.append(f"Relational similarity uses {len(pairs):,} pairs, not {RELATION_PAIRS:,}.")
    rng = np.random.default_rng(0)
    for side, normalise, words in zip(sides, normalisers, zip(*pairs, strict=True), strict=True):
        vectors, missing = _vectors_of(words, side, normalise, rng)
        cosines.append(vectors @ vectors.T)
        _, numbers = np.unique(words, return_inverse=True)
        compared &= numbers[:, None] != numbers
        if missing:
            notes.append(
                f"Words that {side.name} lacks were given random vectors, which lowers relational "
                f"similarity: {missing:,}."
            )
    cosines = [square[compared] for square in cosines]
    if not compared.any() or min(map(np.ptp, cosines)) < 1e-6:
        return math.nan, ["Relational similarity is undefined: one side's cosines are all equal."]
    return float(np.corrcoef(cosines[0], cosines[1])[0, 1]), notes


def _vectors_of(
    words: tuple[str, ...], side: Vectors, normalise: Mapping, rng: np.random.Generator
) -> tuple[Floats, int]:
    """A unit vector for each word, and how many distinct words had to be given a random one."""
    rows = {word: side.find(word) for word in words}
    known = {word: row for word, row in rows.items() if row is not None}
    vectors = dict(zip(known, normalise(side.matrix[list(known.values())]), strict=True))
    missing = [word for word in rows if word not in known]
    vectors |= zip(missing, unit(rng.standard_normal((len(missing), side.dimension))), strict=True)
    return np.array([vectors[word] for word in words], np.float64), len(missing)
