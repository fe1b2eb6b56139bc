"""What the pages of analyses share: searching a run's space, and reading clicks."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from bli_app.server.memo import memoised
from bli_app.ui.session import select_word
from bli_app.ui.waiting import on_request
from bli_core.evaluation.run import Run
from bli_core.evaluation.task import Task

T = TypeVar("T")

Points = list[dict[str, Any]]


def searched(
    work: Callable[..., T], subject: Run | Task, *more: Any, small: bool, what: str
) -> T | None:
    """`work(subject, *more)` at once in a `small` space; in a large one, after a click."""
    if small:
        with st.spinner(f"Finding {what}"):
            return memoised(work)(subject, *more)
    hint = st.empty()
    found = on_request(work, subject, *more, label=what.capitalize(), button=f"Find {what}")
    if found is None:
        hint.caption("This searches a large vocabulary, which can take minutes.")
    return found


def point_data(points: Points) -> list[list[Any]]:
    """The `customdata` of those of a chart's chosen points that have some, each as a list."""
    found = (point.get("customdata") for point in points)
    return [np.ravel(data).tolist() for data in found if data is not None]


def on_click(act: Callable[..., None]) -> Callable[[Points], None]:
    """A chart's `on_select`, which calls `act` with the clicked point's `customdata`."""

    def clicked(points: Points) -> None:
        for data in point_data(points)[:1]:
            act(*data)

    return clicked


def selects_word(task: Task) -> Callable[[Points], None]:
    """For a chart whose points carry source rows."""
    return on_click(lambda row: select_word(task.source.words[row]))


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
