"""The ways in which two files spell one word, and finding a word's row by any of them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

WORD_START = "▁"  # SentencePiece's mark.
BY_HEADWORD = "by their headword"
# Articles and the marks of infinitives and reflexives, with which word lists cite a headword.
# Those that as often begin a set phrase (de nada, en fait, at least) are not among them.
_PARTICLE = (
    "(?:the|an?|to|der|die|das|eine?|sich|el|la|los|las|una?|les?|une|se|il|lo|gli|uno|os?|uma?"
    "|het|een|ett|att|å)"
)
_CITED = re.compile(rf"(?:{_PARTICLE} |[ls]['’])(.+)|(.+), {_PARTICLE}", re.IGNORECASE)
_ANNOTATION = re.compile(r"\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\]|（[^（）]*）")
# Unicode's combining classes of Hebrew and Arabic vowel points, and of accents above and below.
_MARK_CLASSES = frozenset((*range(10, 37), 220, 230))
_PREFIX = re.compile(rf"/c/[a-z]{{2,3}}/|[a-z]{{2,3}}[_:]|{WORD_START}")  # /c/de/haus, de_haus
_SUFFIX = re.compile(r"[_|][A-Z]+$")  # haus_NOUN
_SAMPLE_WORDS = 1000
_TAGGED_SHARE = 0.3
_DOTLESS_SHARE = 0.02


def composed(word: str) -> str:
    """One spelling for composed and decomposed accents."""
    return unicodedata.normalize("NFC", word)


def caseless(word: str) -> str:
    """One spelling for every case and accent encoding of a word."""
    return composed(word.casefold())


def unmarked(word: str) -> str:
    """Without stress and vowel marks. An accent that makes another letter, as in ö or й, stays.

    >>> unmarked("вода́"), unmarked("schön")
    ('вода', 'schön')
    """
    return "".join(c for c in composed(word) if unicodedata.combining(c) not in _MARK_CLASSES)


def headword(entry: str) -> str:
    """A word list's entry without its brackets and article.

    >>> [headword(entry) for entry in ("to drink", "die Katze (f)", "Haus, das", "ice cream")]
    ['drink', 'Katze', 'Haus', 'ice cream']
    """
    bare = re.sub(" +", " ", _ANNOTATION.sub(" ", entry)).strip(" ")
    if (cited := _CITED.fullmatch(bare)) is None:
        return bare
    word = cited[1] or cited[2]
    return bare if re.fullmatch(_PARTICLE, word, re.IGNORECASE) else word


class Match(NamedTuple):
    """`how` ends the phrase "matched …", and is empty for the word itself."""

    row: int
    how: str


class WordIndex:
    """Each table is built when it is first needed. The most frequent form wins in each."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._sample = words[:: max(1, len(words) // _SAMPLE_WORDS)]

    def match(self, entry: str) -> Match | None:
        """The closest spelling that is here. A looser one is tried only if all closer ones fail."""
        found = self._match_word(entry)
        if found or entry.isalpha():
            return found
        plain = unmarked(entry)
        for word, how in (
            (plain, "without stress or vowel marks"),
            (headword(entry), BY_HEADWORD),
            (headword(plain), BY_HEADWORD),
        ):
            if word and word != entry and (found := self._match_word(word)):
                return Match(found.row, how)
        return None

    @cached_property
    def tag(self) -> re.Pattern[str] | None:
        """What a large share of the words carry beside the word itself, if anything."""
        enough = max(2, _TAGGED_SHARE * len(self._sample))
        if sum(bool(_SUFFIX.search(word)) for word in self._sample) >= enough:
            return _SUFFIX
        # One language's prefix only, so that no word is found in another language.
        prefixes = Counter(found[0] for word in self._sample if (found := _PREFIX.match(word)))
        for prefix, count in prefixes.most_common(1):
            if count >= enough:
                return re.compile(f"^{re.escape(prefix)}")
        return None

    def _match_word(self, word: str) -> Match | None:
        if (row := self._exact.get(composed(word))) is not None:
            return Match(row, "")
        if self.tag and (row := self._untagged.get(composed(word))) is not None:
            return Match(row, "apart from the vectors' tags")
        # Case folding comes last, since it also joins distinct words: Maße and Masse.
        if (row := self._lowered.get(self._lower(word))) is None:
            row = self._folded.get(caseless(word))
        how = "apart from case and the vectors' tags" if self.tag else "in another case"
        return None if row is None else Match(row, how)

    def _lower(self, word: str) -> str:
        word = composed(word).replace("İ", "i")
        return (word.replace("I", "ı") if self._has_dotless_i else word).lower()

    @cached_property
    def _has_dotless_i(self) -> bool:
        return sum("ı" in word for word in self._sample) > _DOTLESS_SHARE * len(self._sample)

    @cached_property
    def _bare_words(self) -> Sequence[str]:
        return [self.tag.sub("", word) for word in self._words] if self.tag else self._words

    @cached_property
    def _exact(self) -> dict[str, int]:
        return _first_rows(self._words, composed)

    @cached_property
    def _untagged(self) -> dict[str, int]:
        return _first_rows(self._bare_words, composed)

    @cached_property
    def _lowered(self) -> dict[str, int]:
        return _first_rows(self._bare_words, self._lower)

    @cached_property
    def _folded(self) -> dict[str, int]:
        return _first_rows(self._bare_words, caseless)


def _first_rows(words: Sequence[str], key: Callable[[str], str]) -> dict[str, int]:
    return dict(zip(map(key, reversed(words)), reversed(range(len(words))), strict=True))
