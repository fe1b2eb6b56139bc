"""Words worth inspecting."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bli_core.arrays import Mask
from bli_core.run import Run


class Suggestion(NamedTuple):
    word: str
    reason: str


def suggest_words(runs: Mapping[str, Run]) -> list[Suggestion]:
    """The most frequent test word of each instructive kind. There is always at least one."""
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
    suggestions = []
    for reason, members in kinds.items():
        if members.any():
            place = (members & telling if (members & telling).any() else members).argmax()
            suggestions.append(Suggestion(words[place], reason))
    return suggestions[:4] or [Suggestion(words[0], "the first test word")]
