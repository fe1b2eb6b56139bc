"""Words that could embarrass a teacher, which the app never picks to show by itself.

No score, search or export leaves them out.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bli_core.arrays import Indices, Mask
from bli_core.evaluation.task import Task
from bli_core.inputs.bundled import DATA, bundled_languages
from bli_core.inputs.spelling import caseless
from bli_core.inputs.vectors import Vectors


@lru_cache(maxsize=32)
def _listed(language: str) -> frozenset[str]:
    # English words stray into every language's text.
    codes = {language, "en"} if language in bundled_languages() else set(bundled_languages())
    files = (DATA / "coarse_words" / f"{code}.txt" for code in codes)
    return frozenset(word for file in files for word in file.read_text(encoding="utf-8").split())


def is_coarse(word: str, language: str) -> bool:
    """`language` is the name of the word's vectors. One that is not bundled gets every list."""
    return caseless(word) in _listed(language)


@dataclass(frozen=True, eq=False)
class CoarseWords:
    """Which rows of each side are listed as coarse, or are known to translate a listed word."""

    source: Mask
    target: Mask

    @classmethod
    def of(cls, source: Vectors, target: Vectors, pairs: Indices) -> "CoarseWords":
        sides = [
            np.array([is_coarse(word, side.name) for word in side.words], bool)
            for side in (source, target)
        ]
        rows, columns = pairs[sides[0][pairs[:, 0]] | sides[1][pairs[:, 1]]].T
        sides[0][rows] = sides[1][columns] = True
        return cls(*sides)

    @classmethod
    def in_task(cls, task: Task) -> "CoarseWords":
        return cls.of(task.source, task.target, np.concatenate([task.seeds, task.gold]))
