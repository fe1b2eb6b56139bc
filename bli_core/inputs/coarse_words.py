"""Words that could embarrass a teacher, which the app never picks to show by itself.

No score, search or export leaves them out.
"""

from functools import lru_cache

from bli_core.inputs.bundled import DATA, bundled_languages
from bli_core.inputs.spelling import caseless


@lru_cache(maxsize=32)
def _listed(language: str) -> frozenset[str]:
    # English words stray into every language's text.
    codes = {language, "en"} if language in bundled_languages() else set(bundled_languages())
    files = (DATA / "coarse_words" / f"{code}.txt" for code in codes)
    return frozenset(word for file in files for word in file.read_text(encoding="utf-8").split())


def is_coarse(word: str, language: str) -> bool:
    """`language` is the name of the word's vectors. One that is not bundled gets every list."""
    return caseless(word) in _listed(language)
