"""Fit or check a lexicon's confidence: `python -m benchmarks.confidence STUDY FOLDER`.

FOLDER holds MUSE's dictionaries, such as en-de.0-5000.txt and en-de.5000-6500.txt.

fit     the weights, on MUSE's training lists
unseen  each direction of the fit, by weights that were fitted without its language
check   the shipped weights, on the bundled dictionaries of languages that the fit has not seen
"""

import argparse
import pickle
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.special import expit, softmax

from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.protocols import one_to_one_rows
from bli_core.evaluation.task import among
from bli_core.inputs.bundled import bundled_dictionary, bundled_targets
from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.inputs.vectors import Vectors
from bli_core.kernels.whitening import PrincipalAxes
from bli_core.lexicon.aligning import AlignmentFailed, sound_alignment
from bli_core.lexicon.confidence import CONFIDENT, HIGHEST, WEIGHTS, Weights, ranked
from bli_core.lexicon.features import features, find_candidates
from bli_core.lexicon.held_out import HeldOut
from bli_core.loading import load_vectors
from bli_core.methods.registry import METHODS
from bli_core.progress import silent

# MUSE's en-zh is left out: it lists traditional characters, and the vectors hold simplified ones.
PAIRS = {
    "de": ("en-de", "de-en"),
    "es": ("en-es", "es-en"),
    "ru": ("en-ru", "ru-en"),
    "ja": ("en-ja", "ja-en"),
    "zh": ("zh-en",),
    "it": ("it-fr", "fr-it"),
}
FITTED = tuple(chain.from_iterable(PAIRS.values()))
CHECKED = ("en-pt", "es-pt", "pt-de", "en-mk")
# Source words, target words, dimensions, method and seeds.
SETTINGS = (
    *(f"{words},{words},300,tempered,25" for words in (100, 200, 400, 1000, 2000, 5000, 16000)),
    "1500,8000,300,tempered,25",
    "8000,1500,300,tempered,25",
    "4000,4000,100,tempered,25",
    "5000,5000,300,procrustes,1000",
)
BANDS = (0, 0.3, 0.5, 0.7, CONFIDENT, 1)
# Each run lends the fit this many words, or fewer that count for more.
SAMPLED_WORDS, MOST_WORD_WEIGHT = 2000, 5
# First translations matter most. Whether a translation is present only guides its own model.
LATER_CANDIDATE_WEIGHT, PRESENCE_WEIGHT = 0.15, 0.15
FEWEST_IN_BAND = 50


@dataclass(frozen=True)
class Labelled:
    """The features of the words that a dictionary lists, and what that dictionary says of them."""

    direction: str
    setting: str
    dictionary: str
    features: dict[str, Floats]
    present: Mask
    right: Mask


def labelled(direction: str, setting: str, chosen: argparse.Namespace) -> Iterator[Labelled]:
    """One for each dictionary of the direction, and none if the alignment is refused."""
    *sizes, dimension, method, count = setting.split(",")
    source, target = (
        _cut(load_vectors(chosen.vectors.format(code)).head(int(words)), int(dimension))
        for code, words in zip(direction.split("-"), sizes, strict=True)
    )
    lists = _dictionaries(direction, chosen.folder, training_only=chosen.study != "check")
    seeds = one_to_one_rows(next(iter(lists.values())), source, target)[: int(count)]
    kept = chosen.cache / f"{direction},{setting}.pickle"
    if not kept.exists():
        try:
            maps = sound_alignment(source, target, seeds, METHODS[method](), True, silent).alignment
        except AlignmentFailed:
            kept.write_bytes(pickle.dumps(None))
        else:
            kept.write_bytes(
                pickle.dumps((maps, find_candidates(maps.space(source, target), silent)))
            )
    if (aligned := pickle.loads(kept.read_bytes())) is None:
        print(f"{direction} {setting}: refused", flush=True)
        return
    maps, candidates = aligned
    found = features(candidates, HeldOut.of(source.matrix, target.matrix, maps), source, target)
    for name, dictionary in lists.items():
        gold = coverage(dictionary, source, target).rows
        listed = {source.find(word) for word in dict(dictionary.pairs)}
        rows = np.setdiff1d([row for row in listed if row is not None], seeds[:, 0])
        yield Labelled(
            direction,
            setting,
            name,
            {feature: values[rows] for feature, values in found.items()},
            np.isin(rows, gold[:, 0]),
            among(gold, rows, candidates.columns[rows]),
        )


def _cut(vectors: Vectors, dimension: int) -> Vectors:
    if dimension >= vectors.dimension:
        return vectors
    principal = PrincipalAxes.of(vectors.matrix).coordinates[:, :dimension]
    return Vectors(vectors.name, vectors.words, principal)


def _dictionaries(direction: str, folder: Path, training_only: bool) -> dict[str, Dictionary]:
    source, target = direction.split("-")
    parts = ("0-5000",) if training_only else ("0-5000", "5000-6500")
    paths = [folder / f"{direction}.{part}.txt" for part in parts]
    lists = {}
    if paths[0].exists():
        pairs = tuple(pair for path in paths for pair in read_dictionary(path).pairs)
        lists["MUSE"] = Dictionary("MUSE", pairs)
    if not training_only and target in bundled_targets(source):
        lists["bundled"] = bundled_dictionary(source, target)
    return lists


def fit(runs: list[Labelled]) -> Weights:
    """Gauss-Newton steps on the log loss of the product, with a unit ridge."""
    rng = np.random.default_rng(0)
    samples = [(run, rng.permutation(len(run.right))[:SAMPLED_WORDS]) for run in runs]
    by_word, by_candidate, for_order = (
        np.concatenate([_table(run, list(names), rows) for run, rows in samples])
        for names in (WEIGHTS.present, WEIGHTS.right, WEIGHTS.order)
    )
    by_word, split = by_word[:, 0], len(WEIGHTS.present)
    present = np.concatenate([run.present[rows] for run, rows in samples])
    right = np.concatenate([run.right[rows] for run, rows in samples])
    counts = np.concatenate([np.full(len(rows), len(rows)) for _, rows in samples])
    word_weights = np.minimum(SAMPLED_WORDS / counts, MOST_WORD_WEIGHT)
    places = np.where(np.arange(right.shape[1]) == 0, 1, LATER_CANDIDATE_WEIGHT)
    weights, guiding = np.outer(word_weights, places), PRESENCE_WEIGHT * word_weights
    found = np.zeros(split + len(WEIGHTS.right))
    for _ in range(20):
        held, given = expit(by_word @ found[:split]), expit(by_candidate @ found[split:])
        chances = HIGHEST * held[:, None] * given
        of_word = np.repeat((by_word * (1 - held)[:, None])[:, None], right.shape[1], axis=1)
        slopes = np.dstack([of_word, by_candidate * (1 - given)[..., None]]).reshape(-1, len(found))
        gradient = slopes.T @ (weights * (chances - right) / (1 - chances)).ravel() + found
        curvature = (slopes.T * (weights * chances / (1 - chances)).ravel()) @ slopes
        gradient[:split] += by_word.T @ (guiding * (held - present))
        curvature[:split, :split] += (by_word.T * (guiding * held * (1 - held))) @ by_word
        found -= 0.7 * np.linalg.solve(curvature + np.eye(len(found)), gradient)
    rounded = found.round(2).tolist()
    return Weights(
        dict(zip(WEIGHTS.present, rounded[:split], strict=True)),
        dict(zip(WEIGHTS.right, rounded[split:], strict=True)),
        dict(zip(WEIGHTS.order, _fit_order(for_order, right).round(2).tolist(), strict=True)),
    )


def _fit_order(table: Floats, right: Mask) -> Floats:
    """A softmax over each word's candidates that puts its mass on the right ones."""
    table, right = table[right.any(axis=1)], right[right.any(axis=1)]
    found = np.zeros(table.shape[2])
    for _ in range(25):
        shares = softmax(table @ found, axis=1)
        wanted = shares * right / (shares * right).sum(axis=1, keepdims=True)
        centred = (table - np.einsum("nk,nkd->nd", shares, table)[:, None]).reshape(-1, len(found))
        curvature = (centred.T * shares.ravel()) @ centred + np.eye(len(found))
        found -= np.linalg.solve(curvature, centred.T @ (shares - wanted).ravel() + found)
    return found


def _table(run: Labelled, names: list[str], rows: Indices) -> Floats:
    return np.stack([run.features[name][rows] for name in names], axis=-1, dtype=np.float64)


def print_bands(runs: list[Labelled], weights: Weights) -> None:
    """The first translations of each run, then of each direction."""
    groups: defaultdict[tuple[str, ...], list[tuple[Floats, Mask]]] = defaultdict(list)
    for run in runs:
        order, chances = ranked(run.features, weights)
        firsts = chances[:, 0], np.take_along_axis(run.right, order, 1)[:, 0]
        for setting in (run.setting, "all"):
            groups[run.direction, run.dictionary, setting].append(firsts)
    print(f"{'Share, mean confidence and accuracy':48}", *(f"from {b:<9}" for b in BANDS[:-1]))
    for name in sorted(groups):
        claimed, right = map(np.concatenate, zip(*groups[name], strict=True))
        bands = np.digitize(claimed, BANDS[1:-1]) == np.arange(len(BANDS) - 1)[:, None]
        cells = [
            f"{band.mean():3.0%} {claimed[band].mean():4.0%} {right[band].mean():4.0%}"
            if band.sum() >= FEWEST_IN_BAND
            else " " * 13
            for band in bands
        ]
        print(f"{' '.join(name):47}", *cells, sep=" |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("study", choices=["fit", "unseen", "check"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--directions", nargs="+", help="in place of the study's own")
    parser.add_argument("--settings", nargs="+", default=SETTINGS, help=f"such as {SETTINGS[0]}")
    parser.add_argument("--vectors", default="{}", help="files in place of the bundled: dir/{}.vec")
    parser.add_argument("--cache", type=Path, help="a folder that keeps runs between studies")
    chosen = parser.parse_args()
    directions = chosen.directions or (CHECKED if chosen.study == "check" else FITTED)
    with TemporaryDirectory() as scratch:
        chosen.cache = chosen.cache or Path(scratch)
        chosen.cache.mkdir(parents=True, exist_ok=True)
        runs = [
            run
            for setting in chosen.settings
            for direction in directions
            for run in labelled(direction, setting, chosen)
        ]
    if chosen.study == "unseen":
        for pair in PAIRS.values():
            others = [run for run in runs if run.direction not in pair]
            print_bands([run for run in runs if run.direction in pair], fit(others))
        return
    weights = fit(runs) if chosen.study == "fit" else WEIGHTS
    print_bands(runs, weights)
    print(weights)


if __name__ == "__main__":
    main()
