"""Small planted languages as objects and as files, and ways to look at a sweep."""

import time

from planted import planted_languages

from bli_core import Grid, Pair
from bli_core.inputs.exports import write_word2vec
from bli_core.sweeps.cells import in_this_process

SOURCE, TARGET, DICTIONARY = planted_languages(words=120, dimension=12, noise=0.6)
PLANTED = Pair(SOURCE, TARGET, DICTIONARY)


def grid(**changes):
    usual = {"pairs": [PLANTED], "seeds": [10, 30], "methods": ["procrustes", "goat"]}
    return Grid(**usual | changes)


def write_vectors(path, vectors):
    with path.open("wb") as file:
        write_word2vec(vectors.words, vectors.matrix, file)
    return path


def write_pairs(path, pairs):
    path.write_text("".join(f"{left} {right}\n" for left, right in pairs))
    return path


def write_files(folder):
    return [
        write_vectors(folder / "s.vec", SOURCE),
        write_vectors(folder / "t.vec", TARGET),
        write_pairs(folder / "pairs.txt", DICTIONARY.pairs),
    ]


def untimed(rows):
    return [
        {name: value for name, value in row.items() if name != "seconds" and value is not None}
        for row in rows
    ]


def calls_of(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: calls.append(a) or real(*a, **k))
    return calls


class Counting:
    """A runner that notes the rows that it is asked for."""

    def __init__(self):
        self.rows = []

    def __call__(self, work, progress):
        work = list(work)
        self.rows += [row for _, cell in work for row in cell.rows]
        return in_this_process(work, progress)


def until(condition):
    """The suite's own time limit ends a wait that would never end."""
    while not (value := condition()):
        time.sleep(0.01)
    return value
