"""A pair's vectors and dictionaries in memory: all that a worker needs for its cells."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bli_core.arrays import Indices
from bli_core.evaluation.protocols import one_to_one_rows
from bli_core.evaluation.task import Protocol, Task
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.file_names import expanded
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.vectors import Vectors
from bli_core.loading import load_data, load_task, load_vectors
from bli_core.progress import Progress
from bli_core.sweeps.grid import Pair


@dataclass(frozen=True)
class Seeding:
    """Which task to make of a pair. `draw` seeds a random choice of seeds; None takes the first."""

    protocol: Protocol | None
    vocabulary: int | None
    seeds: int | None
    draw: int | None = None


@dataclass(frozen=True, eq=False)
class Material:
    source: Vectors
    target: Vectors
    dictionary: Dictionary
    test: Dictionary | None = None

    def task(self, seeding: Seeding) -> Task:
        task = load_task(
            self.source,
            self.target,
            seeds=seeding.seeds,
            dictionary=self.dictionary,
            test=self.test,
            protocol=seeding.protocol,
            vocabulary=seeding.vocabulary,
        )
        return task if seeding.draw is None else redrawn(task, self.seed_pool(task), seeding.draw)

    def trimmed(self, closed: bool, vocabulary: int | None) -> "Material":
        """Without the words that no task of this kind can use, so that less travels to workers."""
        if not closed:
            return replace(
                self, source=self.source.head(vocabulary), target=self.target.head(vocabulary)
            )
        sources, targets = zip(*self.dictionary.pairs, strict=True)
        return replace(self, source=_only(self.source, sources), target=_only(self.target, targets))

    def seed_pool(self, task: Task) -> Indices:
        """The pairs from which a later repeat draws its seeds in place of `task`'s."""
        if task.closed:
            return np.concatenate([task.seeds, task.gold])
        pool = one_to_one_rows(self.dictionary, task.source, task.target)
        return pool[~np.isin(pool[:, 0], task.test_rows)]


def redrawn(task: Task, pool: Indices, draw: int) -> Task:
    """One shuffle serves every seed count, so a repeat's larger sets hold its smaller ones."""
    seeds, rest = np.split(np.random.default_rng(draw).permutation(pool), [len(task.seeds)])
    return replace(task, seeds=seeds, gold=rest if task.closed else task.gold)


def _only(vectors: Vectors, words: Iterable[str]) -> Vectors:
    rows = {row for word in words if (row := vectors.find(word)) is not None}
    return vectors.take(np.array(sorted(rows), np.int64))


class Loader:
    """Reads each language once, however many of `pairs` have it."""

    def __init__(self, pairs: Iterable[Pair], progress: Progress) -> None:
        self._progress = progress
        self._languages: dict[object, Vectors] = {}
        files = {
            _file(reference, pair)
            for pair in pairs
            for reference in (pair.source, pair.target, pair.dictionary, pair.test)
        }
        self._uses_of_name = Counter(path.name for path in files if path)

    def load(self, pair: Pair, words: int = DEFAULT_WORDS) -> Material:
        source, target = (self._vectors(side, pair, words) for side in (pair.source, pair.target))
        data = load_data(
            source,
            target,
            dictionary=pair.dictionary,
            test=pair.test,
            columns=pair.columns,
            encoding=pair.encoding,
            test_columns=pair.test_columns,
            test_encoding=pair.test_encoding,
            workspace=pair.workspace,
        )
        training = replace(data.dictionary, name=self._name(data.dictionary, pair.dictionary, pair))
        test = data.test
        if test is not None:
            test = replace(test, name=self._name(test, pair.test, pair))
        return Material(source, target, training, test)

    def _vectors(self, reference: Vectors | Path | str, pair: Pair, words: int) -> Vectors:
        key = (reference, pair.workspace if isinstance(reference, str) else None, words)
        if key not in self._languages:
            if pair.workspace and isinstance(reference, str):
                loaded = pair.workspace.vectors(reference).most_frequent(words)
            else:
                loaded = load_vectors(reference, max_words=words, progress=self._progress)
            self._languages[key] = loaded.named(self._name(loaded, reference, pair))
        return self._languages[key]

    def _name(self, loaded: Vectors | Dictionary, reference: object, pair: Pair) -> str:
        """Two files of one name go by their folders too."""
        if (file := _file(reference, pair)) is None or self._uses_of_name[file.name] == 1:
            return loaded.name
        return "/".join(file.parts[-2:])


def _file(reference: object, pair: Pair) -> Path | None:
    if isinstance(reference, Path) or (isinstance(reference, str) and pair.workspace is None):
        path = expanded(reference).absolute()
        return path if path.is_file() else None
    return None
