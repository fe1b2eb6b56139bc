"""What the chapters share: the reader's languages and word, and ways to draw and to compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import streamlit as st

from bli_app.figures.colours import language_colours
from bli_app.server.tasks import EXAMPLE
from bli_app.ui import session
from bli_app.ui.widgets import chart, linked
from bli_core.analysis.tour.words import TourWords, tour_words
from bli_core.inputs.bundled import bundled_targets

T = TypeVar("T")


@dataclass(frozen=True)
class Lesson:
    """The languages of the tour, and the selected word, which may be none of theirs."""

    tour: TourWords
    word: str
    stands_in: bool

    @classmethod
    def on_view(cls) -> "Lesson":
        """The shown runs' languages, or the sidebar's before any run has finished."""
        if session.shown():
            view = session.view()
            pair, word = (view.task.source.name, view.task.target.name), view.word
        else:
            pair = (st.session_state.get("source", ""), st.session_state.get("target", ""))
            word = st.query_params.get("word", "")
        bundled = pair[1] in bundled_targets(pair[0])
        source, target = pair if bundled else (EXAMPLE.source, EXAMPLE.target)
        return cls(tour_words(source, target), word, stands_in=not bundled)

    @property
    def languages(self) -> tuple[str, str]:
        codes = self.tour.source_code, self.tour.target_code
        return session.language_name(codes[0]), session.language_name(codes[1])

    @property
    def colours(self) -> tuple[str, str]:
        return language_colours(self.tour.small_task)


tall_chart = partial(chart, tall=True)


def slider_of(stops: Sequence[T], label: str, key: str, default: T) -> T:
    """A slider that moves from stop to stop, kept in the URL."""
    return st.select_slider(label, stops, default, **linked(key, default))


def compared(
    value: float, other: float, below: str, level: str, above: str, places: int = 0
) -> str:
    """The words that are true of two numbers as the text rounds them."""
    equal = round(value, places) == round(other, places)
    return level if equal else below if value < other else above
