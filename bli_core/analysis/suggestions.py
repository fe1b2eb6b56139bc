"""Words worth inspecting."""

from collections.abc import Callable, Mapping
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from bli_core.analysis.coarse_words import CoarseWords
from bli_core.analysis.word_answer import translations
from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.run import Run
from bli_core.kernels.mapping import UNIT
from bli_core.kernels.scores import Scores
from bli_core.kernels.topk import top_k

# A word's pages name its first candidates and their neighbours, so those must not be coarse either.
SHOWN_CANDIDATES = 10
NEIGHBOURS = 20
FREQUENT_WORDS = 20_000
TRIES = 40


class Suggestion(NamedTuple):
    word: str
    reason: str


def suggest_words(runs: Mapping[str, Run]) -> list[Suggestion]:
    """The most frequent test word of each instructive kind, if it is fit for a classroom.

    There is always at least one.
    """
    label, best = max(runs.items(), key=lambda item: item[1].accuracy.right)
    task = best.task
    right = np.array([run.hits[:, 0] for run in runs.values()])
    anyone: Mask = right.max(axis=0)
    best_right, near = best.hits[:, 0], best.hits[:, :3].max(axis=1)
    kinds: dict[str, Mask] = {}
    if len(runs) > 1:
        kinds[f"only {label} is right"] = best_right & (right.sum(axis=0) == 1)
        kinds[f"right, but not by {label}"] = ~best_right & anyone
    kinds["almost right"] = ~anyone & near
    kinds["far off"] = ~anyone & ~best.hits.max(axis=1)
    kinds["right every time"] = right.min(axis=0)

    words = [task.source.words[row] for row in task.test_rows]
    # The commonest words are grammar, whose translations teach little.
    telling = (task.test_rows >= len(task.source) // 20) & ~task.copied
    coarse = CoarseWords.in_task(task)
    decent = ~coarse.source[task.test_rows]
    for run in runs.values():
        decent &= ~coarse.target[run.result.candidates[:, :SHOWN_CANDIDATES]].any(axis=1)
    among_coarse = _neighbour_check(best, coarse)
    suggestions = []
    for reason, members in kinds.items():
        places = np.flatnonzero(members & decent)
        tried = places[np.argsort(~telling[places], kind="stable")][:TRIES].tolist()
        if (place := next(filterfalse(among_coarse, tried), None)) is not None:
            suggestions.append(Suggestion(words[place], reason))
    return suggestions[:4] or [Suggestion(words[decent.argmax()], "a frequent test word")]


def _neighbour_check(run: Run, coarse: CoarseWords) -> Callable[[int], bool]:
    """Whether a coarse word lies near a test word, its gold or its candidates, by its place."""
    task, alignment = run.task, run.result.alignment

    def mapped(rows: Indices | slice, columns: Indices | slice) -> tuple[Floats, Floats]:
        source, target = task.source.matrix[rows], task.target.matrix[columns]
        return UNIT(alignment.source_map(source)), UNIT(alignment.target_map(target))

    sides = mapped(slice(FREQUENT_WORDS), slice(FREQUENT_WORDS))

    def among_coarse(place: int) -> bool:
        rows, candidates = task.test_rows[[place]], run.result.candidates[place, :SHOWN_CANDIDATES]
        shown = np.concatenate(mapped(rows, np.append(candidates, translations(task, rows[0]))))
        return any(
            listed[top_k(Scores.product(shown, side), NEIGHBOURS)[0]].any()
            for side, listed in zip(sides, (coarse.source, coarse.target), strict=True)
        )

    return among_coarse
