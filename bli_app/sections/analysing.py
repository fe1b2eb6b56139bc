"""What the Asymmetry and Errors pages share: searching a run's space, and reading clicks."""

from collections.abc import Callable
from typing import Any, TypeVar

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


def on_click(act: Callable[..., None]) -> Callable[[Points], None]:
    """A chart's `on_select`, which calls `act` with the clicked point's `customdata`."""

    def clicked(points: Points) -> None:
        for point in points:
            if (data := point.get("customdata")) is not None:
                act(*data)
                return

    return clicked


def selects_word(task: Task) -> Callable[[Points], None]:
    """For a chart whose points carry source rows."""
    return on_click(lambda row: select_word(task.source.words[row]))


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
