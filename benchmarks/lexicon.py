"""Measure a built dictionary: `python -m benchmarks.lexicon STUDY FOLDER`.

FOLDER holds MUSE's dictionaries, such as en-de.0-5000.txt and en-de.5000-6500.txt. Every run is on
the bundled vectors, from 25 seeds and no identical spellings.

confirm  suggested words against random ones
flags    how many wrong seeds are flagged, and how many right ones
size     time and memory on made-up languages of 200,000 words (needs no FOLDER)
"""

import argparse
import hashlib
import pickle
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measuring import alone, peak_gigabytes
from bli_core.arrays import Indices, Mask
from bli_core.evaluation.task import among
from bli_core.inducing import induce
from bli_core.inputs.bundled import bundled_vectors
from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.lexicon.aligning import AlignmentFailed
from bli_core.lexicon.decisions import Decision
from bli_core.lexicon.entries import Lexicon
from bli_core.lexicon.ranking import Ranking, rank_translations
from bli_core.lexicon.review import words_to_confirm
from bli_core.lexicon.seeds import seed_rows, word_pairs
from bli_core.methods.tempered import Tempered
from tests.planted import planted_languages

REVIEWED = ("en-es", "en-ja", "it-fr")
SEEDS, WRONG_SEEDS, CONFIRMED = 25, 5, 50


@dataclass
class Direction:
    """Two bundled languages and MUSE's lists for them."""

    name: str
    folder: Path
    cache: Path

    def __post_init__(self) -> None:
        self.source, self.target = map(bundled_vectors, self.name.split("-"))
        self.training, self.test = (
            read_dictionary(self.folder / f"{self.name}.{part}.txt")
            for part in ("0-5000", "5000-6500")
        )
        self.pairs = self.training.pairs + self.test.pairs
        self.seeds = seed_rows(self.training, self.source, self.target, SEEDS)[0]

    @cached_property
    def gold(self) -> Indices:
        return coverage(Dictionary("listed", self.pairs), self.source, self.target).rows

    def right(self, rows: Indices, columns: Indices) -> Mask:
        return among(self.gold, rows, columns[rows])

    def ranked(self, seeds: Indices) -> Ranking:
        key = hashlib.sha256(seeds.tobytes()).hexdigest()[:12]
        path = self.cache / f"{self.name}-{key}.pickle"
        if path.exists():
            kept: Ranking = pickle.loads(path.read_bytes())
            return kept
        found = rank_translations(self.source, self.target, seeds, Tempered(), False)
        path.write_bytes(pickle.dumps(found))
        return found

    def lexicon(self, seeds: Indices) -> Lexicon:
        known = Decision("seeds", word_pairs(seeds, self.source, self.target))
        return Lexicon(self.source, self.target, self.ranked(seeds), (known,))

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
    # In another process, so that making them does not count towards the peak memory.
    languages, _ = alone(partial(planted_languages, words, dimension, noise=0.5, disorder=0))
    source, target, dictionary = languages
    lexicon = induce(source, target, dictionary.pairs[:200])
    started = time.perf_counter()
    with TemporaryDirectory() as folder:
        lexicon.write(Path(folder, "lexicon.tsv"))
    print(
        f"{words:,} words of {dimension} dimensions: {lexicon.ranking.seconds:.0f} s to build, "
        f"{time.perf_counter() - started:.0f} s to write, "
        f"{peak_gigabytes():.1f} GB at most, "
        f"{np.mean(lexicon.ranking.columns[:, 0] == np.arange(words)):.1%} right"
    )


STUDIES = {"confirm": confirm, "flags": flags}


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
    with TemporaryDirectory() as scratch:
        cache = chosen.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        names = chosen.directions or REVIEWED
        STUDIES[chosen.study]([Direction(name, chosen.folder, cache) for name in names])


if __name__ == "__main__":
    main()
