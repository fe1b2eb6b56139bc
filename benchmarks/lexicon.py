"""Measure a built dictionary: `python -m benchmarks.lexicon STUDY FOLDER`.

FOLDER holds MUSE's dictionaries, such as en-de.0-5000.txt and en-de.5000-6500.txt. Every run is on
the bundled vectors, from 25 seeds and no identical spellings.

fit      the weights of the confidence model, on the fitting directions' training lists
check    the shipped weights, on language pairs that the fit has not seen
confirm  suggested words against random ones
flags    how many wrong seeds are flagged, and how many right ones
size     time and memory on made-up languages of 200,000 words (needs no FOLDER)
"""

import argparse
import hashlib
import pickle
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measuring import peak_gigabytes
from bli_core.arrays import Floats, Indices, Mask
from bli_core.inputs.bundled import bundled_vectors
from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.aligning import AlignmentFailed
from bli_core.lexicon.confidence import CONFIDENT, by_confidence, confidence, features
from bli_core.lexicon.decisions import Decision
from bli_core.lexicon.entries import Lexicon
from bli_core.lexicon.induction import induce
from bli_core.lexicon.ranking import Ranking, rank_translations
from bli_core.lexicon.review import words_to_confirm
from bli_core.lexicon.seeds import seed_rows, word_pairs
from bli_core.run import Settings
from bli_core.task import among

FITTED = ("en-de", "de-en", "en-ru", "ru-en", "en-zh", "zh-en")
CHECKED = ("en-es", "es-en", "en-ja", "ja-en", "it-fr", "fr-it")
REVIEWED = ("en-es", "en-ja", "it-fr")
SEEDS, WRONG_SEEDS, CONFIRMED = 25, 5, 50
BANDS = (0, 0.1, 0.3, 0.5, 0.7, CONFIDENT, 1)


@dataclass
class Direction:
    """Two bundled languages and MUSE's lists for them."""

    name: str
    folder: Path
    cache: Path
    training_only: bool = False

    def __post_init__(self) -> None:
        self.source, self.target = map(bundled_vectors, self.name.split("-"))
        self.training, self.test = (
            read_dictionary(self.folder / f"{self.name}.{part}.txt")
            for part in ("0-5000", "5000-6500")
        )
        self.pairs = self.training.pairs + (() if self.training_only else self.test.pairs)
        self.seeds = seed_rows(self.training, self.source, self.target, SEEDS)[0]

    @cached_property
    def gold(self) -> Indices:
        return coverage(Dictionary("listed", self.pairs), self.source, self.target).rows

    @cached_property
    def listed(self) -> Indices:
        """Listed words but the seeds. One whose translations have no vector counts, as wrong."""
        rows = {self.source.find(word) for word, _ in self.pairs}
        return np.setdiff1d([row for row in rows if row is not None], self.seeds[:, 0])

    def right(self, rows: Indices, columns: Indices) -> Mask:
        return among(self.gold, rows, columns[rows])

    def ranked(self, seeds: Indices) -> Ranking:
        key = hashlib.sha256(seeds.tobytes()).hexdigest()[:12]
        path = self.cache / f"{self.name}-{key}.pickle"
        if path.exists():
            kept: Ranking = pickle.loads(path.read_bytes())
            return kept
        found = rank_translations(self.source, self.target, seeds, Settings("tempered"), False)
        path.write_bytes(pickle.dumps(found))
        return found

    def lexicon(self, seeds: Indices) -> Lexicon:
        ranking = self.ranked(seeds)
        # A kept run may be older than the weights.
        columns, chances = by_confidence(ranking.candidates, self.source, self.target)
        ranking = replace(ranking, columns=columns, confidence=chances)
        known = Decision("seeds", word_pairs(seeds, self.source, self.target))
        return Lexicon(self.source, self.target, ranking, (known,))

    def accuracy(self, lexicon: Lexicon) -> float:
        """P@1 on the test list's words that have a translation with a vector."""
        rows = np.unique(coverage(self.test, self.source, self.target).rows[:, 0])
        return 100 * float(self.right(rows, lexicon.ranking.columns)[:, 0].mean())


def aligned(directions: list[Direction]) -> Iterator[Direction]:
    """Those for which a user would get a dictionary."""
    for each in directions:
        try:
            each.ranked(each.seeds)
        except AlignmentFailed:
            print(f"{each.name}: the alignment failed, so there is no dictionary", flush=True)
        else:
            yield each


def fit(directions: list[Direction]) -> None:
    tables, labels = [], []
    for each in aligned(directions):
        candidates = each.ranked(each.seeds).candidates
        found = features(candidates, each.source, each.target)
        tables.append(np.column_stack([values[each.listed].ravel() for values in found.values()]))
        labels.append(each.right(each.listed, candidates.columns).ravel())
    if not tables:
        raise SystemExit("No direction could be aligned.")
    table, right = np.concatenate(tables).astype(np.float64), np.concatenate(labels)
    weights = np.zeros(len(found))
    for _ in range(12):  # Newton's method on the log loss, with a unit ridge.
        chances = 1 / (1 + np.exp(-table @ weights))
        curvature = (table.T * (chances * (1 - chances))) @ table + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, table.T @ (chances - right) + weights)
    fitted = dict(zip(found, weights.round(3).tolist(), strict=True))
    print(f"WEIGHTS = {fitted}")
    _print_bands(confidence(dict(zip(found, table.T, strict=True)), fitted), right)


def check(directions: list[Direction]) -> None:
    chances, labels = [], []
    print("direction  seconds  P@1  listed  at 0.9  right  of all words at 0.9")
    for each in aligned(directions):
        lexicon = each.lexicon(each.seeds)
        chances.append(lexicon.ranking.confidence[each.listed])
        labels.append(each.right(each.listed, lexicon.ranking.columns))
        sure = chances[-1] >= CONFIDENT
        print(
            f"{each.name:<9} {lexicon.ranking.seconds:6.1f} {each.accuracy(lexicon):6.1f} "
            f"{len(each.listed):7,} {sure[:, 0].mean():7.1%} {labels[-1][sure].mean():6.1%} "
            f"{lexicon.confident_share:7.1%}",
            flush=True,
        )
    _print_bands(np.concatenate(chances), np.concatenate(labels))


def confirm(directions: list[Direction]) -> None:
    """The training list stands in for the person, so both choose among its words."""
    for each in aligned(directions):
        first = each.lexicon(each.seeds)
        listed = coverage(each.training, each.source, each.target).rows
        answers = dict(listed[::-1].tolist())
        words = words_to_confirm(first, len(each.source))
        found = map(each.source.find, words)
        suggested = [row for row in found if row is not None and row in answers]
        others = np.setdiff1d(list(answers), each.seeds[:, 0])
        shuffled: list[int] = np.random.default_rng(0).permutation(others).tolist()
        choices = {"suggested": suggested, "random": shuffled}
        print(f"{each.name}: P@1 {each.accuracy(first):.1f} before")
        for name, chosen in choices.items():
            rows = np.array(chosen[:CONFIRMED])
            right = each.right(rows, first.ranking.columns)[:, 0]
            columns = np.where(right, first.ranking.columns[rows, 0], [answers[r] for r in rows])
            again = each.lexicon(np.concatenate([each.seeds, np.column_stack([rows, columns])]))
            mended = f"{(~right).sum()} of {len(rows)} entries mended"
            print(f"  {name:<10} {mended}, P@1 {each.accuracy(again):.1f} after", flush=True)


def flags(directions: list[Direction]) -> None:
    for each in aligned(directions):
        rng, seeds = np.random.default_rng(0), each.seeds.copy()
        wrong = rng.permutation(SEEDS) < WRONG_SEEDS
        seeds[wrong, 1] = rng.choice(each.gold[:, 1], WRONG_SEEDS)
        doubtful = each.ranked(seeds).doubtful
        print(
            f"{each.name}: flagged {doubtful[wrong].sum()} of {WRONG_SEEDS} wrong seeds and "
            f"{doubtful[~wrong].sum()} of {SEEDS - WRONG_SEEDS} others",
            flush=True,
        )


def size(words: int, dimension: int) -> None:
    rng = np.random.default_rng(0)
    matrix = rng.standard_normal((words, dimension), np.float32)
    rotation = np.linalg.qr(rng.standard_normal((dimension, dimension)))[0].astype(np.float32)
    image = matrix @ rotation + 0.5 * rng.standard_normal(matrix.shape, np.float32)
    source, target = (
        Vectors(name, tuple(f"{name}{row}" for row in range(words)), side)
        for name, side in (("s", matrix), ("t", image))
    )
    lexicon = induce(source, target, zip(source.words[:200], target.words[:200], strict=True))
    started = time.perf_counter()
    with TemporaryDirectory() as folder:
        lexicon.write(Path(folder, "lexicon.tsv"))
    print(
        f"{words:,} words of {dimension} dimensions: {lexicon.ranking.seconds:.0f} s to build, "
        f"{time.perf_counter() - started:.0f} s to write, "
        f"{peak_gigabytes():.1f} GB at most, "
        f"{np.mean(lexicon.ranking.columns[:, 0] == np.arange(words)):.1%} right"
    )


def _print_bands(chances: Floats, right: Mask) -> None:
    bands = np.digitize(chances, BANDS[1:-1])
    for band in np.unique(bands).tolist():
        inside = bands == band
        print(
            f"confidence {BANDS[band]:.1f} to {BANDS[band + 1]:.1f}: {inside.sum():7,} entries, "
            f"mean {chances[inside].mean():5.1%}, right {right[inside].mean():5.1%}"
        )


STUDIES: dict[str, tuple[Callable[[list[Direction]], None], tuple[str, ...]]] = {
    "fit": (fit, FITTED),
    "check": (check, CHECKED),
    "confirm": (confirm, REVIEWED),
    "flags": (flags, REVIEWED),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("study", choices=[*STUDIES, "size"])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--directions", nargs="+", help="in place of the study's own")
    parser.add_argument("--cache", type=Path, help="a folder that keeps runs between studies")
    parser.add_argument("--words", type=int, default=200_000)
    parser.add_argument("--dimension", type=int, default=300)
    chosen = parser.parse_args()
    if chosen.study == "size":
        size(chosen.words, chosen.dimension)
        return
    if chosen.folder is None:
        parser.error("give the folder of MUSE's dictionaries")
    study, names = STUDIES[chosen.study]
    with TemporaryDirectory() as scratch:
        cache = chosen.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        names = chosen.directions or names
        study([Direction(name, chosen.folder, cache, study is fit) for name in names])


if __name__ == "__main__":
    main()
