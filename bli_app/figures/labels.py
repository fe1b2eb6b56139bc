"""Words in figures: shown as they are, and placed so that they do not cover each other."""

import html
from collections.abc import Iterable, Sequence

import numpy as np

from bli_core.analysis.spelling import letter_count
from bli_core.arrays import Floats

# A label's centre, in half-widths and half-heights of its box from the point.
_SIDES = {
    "top center": (0, 1.3),
    "bottom center": (0, -1.3),
    "middle right": (1.15, 0),
    "middle left": (-1.15, 0),
    "top right": (1, 1.2),
    "bottom left": (-1, -1.2),
    "top left": (-1, 1.2),
    "bottom right": (1, -1.2),
}
_LETTER_PIXELS, _LINE_PIXELS, _MARKER_PIXELS = 7.5, 17, 5


def literal(word: str) -> str:
    """A word that Plotly shows as it is, and does not read as a tag or a template."""
    return html.escape(word, quote=False).replace("%{", "%&#123;")


def literals(words: Iterable[str]) -> list[str]:
    return [literal(word) for word in words]


def clipped(word: str, letters: int = 16) -> str:
    """`literal`, cut to about the width of so many Latin letters."""
    if letter_count(word) <= letters:
        return literal(word)
    word = word[:letters]
    while letter_count(word) >= letters:
        word = word[:-1]
    return literal(word) + "…"


def bold(text: str, when: object = True) -> str:
    return f"<b>{text}</b>" if when else text


def label_sides(pixels: Floats, words: Sequence[str]) -> list[str | None]:
    """A Plotly text position for each word, the first ones first, or None where none is free."""
    centres, halves = list(pixels), [np.full(2, _MARKER_PIXELS / 2)] * len(pixels)
    sides: list[str | None] = []
    for point, word in zip(pixels, words, strict=True):
        half = np.array([_LETTER_PIXELS * letter_count(word) + 4, _LINE_PIXELS]) / 2
        tries = point + half * np.array(list(_SIDES.values()))
        gaps = np.abs(tries[:, None] - np.array(centres)) - half - np.array(halves)
        free = np.flatnonzero((gaps.max(axis=2) >= -0.5).all(axis=1))
        sides.append(list(_SIDES)[free[0]] if len(free) else None)
        if len(free):
            centres.append(tries[free[0]])
            halves.append(half)
    return sides
