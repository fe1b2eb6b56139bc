"""Pairs that a person types or pastes. Each line is read on its own, and none is a header."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress

from bli_core.errors import InputError
from bli_core.inputs.dictionary import Dictionary, Pair
from bli_core.inputs.dictionary_files import translations
from bli_core.inputs.notes import Notes
from bli_core.inputs.vectors import Vectors

# The first of these that a line holds divides it.
_DIVIDERS = (r"[ \t]=[ \t]", r"\t", r" (?:->|[-–—→]) ", "=>?|＝", ": ", ";", r"\|", "[,，]", ":")
_SEPARATORS = tuple(map(re.compile, (*_DIVIDERS, "  ", " ", "[\u3000\xa0]")))
_COMMENT = re.compile(r"\s*# [^=]*")
_QUOTED = re.compile(r'"(?! )(?:[^"\\]|\\.)+"')
_UNREAD = "Lines that are not one word and its translation"


def parse_typed_pairs(
    text: str, name: str = "typed pairs", *, target: Vectors | None = None
) -> Dictionary:
    """The distinct pairs of a text. Lines that give no pair raise an `InputError` that names them.

    `target` tells whether `Hund, Köter` is one translation or two.

    >>> parse_typed_pairs("ice cream = Eis\\nmujer woman\\nhermano, brother").pairs
    (('ice cream', 'Eis'), ('mujer', 'woman'), ('hermano', 'brother'))
    """
    dictionary, unread = parse_readable_lines(text, name, target)
    if unread:
        raise InputError(unread)
    return dictionary


def parse_readable_lines(text: str, name: str, target: Vectors | None) -> tuple[Dictionary, str]:
    """The pairs that can be read, and a message that names the other lines, if there are any."""
    notes, unread = Notes(), Notes()
    pairs: dict[Pair, None] = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip(" \t"):
            continue
        if _COMMENT.fullmatch(line):
            notes.count("Comments skipped", number, line)
        elif (pair := _pair(line)) is None:
            unread.count(_UNREAD, number, line)
        else:
            if pair in pairs:
                notes.count("Repeated pairs skipped", number, line)
            pairs |= {(pair[0], word): None for word in translations(pair[1], target)}
    message = "".join(f"{each} Write each as “word = translation”." for each in unread.sentences())
    return Dictionary(name, tuple(pairs), notes.sentences()), message


def format_typed_pairs(pairs: Iterable[Pair]) -> str:
    """`word = translation` lines, in quotes where `parse_typed_pairs` needs them."""
    return "\n".join(map(_line, pairs))


def _line(pair: Pair) -> str:
    line = " = ".join(pair)
    if _pair(line) == pair and not re.search("[\r\n]", line):
        return line
    return " = ".join(
        re.sub('^" ', r'"\\u0020', json.dumps(word, ensure_ascii=False)) for word in pair
    )


def _pair(line: str) -> Pair | None:
    line = line.strip(" \t")
    outside_quotes = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), line)
    for separator in _SEPARATORS:
        if cuts := [edge for cut in separator.finditer(outside_quotes) for edge in cut.span()]:
            edges = [0, *cuts, len(line)]
            parts = (line[a:b].strip(" \t") for a, b in zip(edges[::2], edges[1::2], strict=True))
            words = [_unquoted(part) for part in parts if part]
            return (words[0], words[1]) if len(words) == 2 else None
    return None


def _unquoted(part: str) -> str:
    if _QUOTED.fullmatch(part):
        with suppress(ValueError):  # A backslash that escapes nothing.
            return str(json.loads(part))
    return part
