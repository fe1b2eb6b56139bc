"""The pieces that pages are made of."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, get_args

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.ui.screening import coarse_rows
from bli_app.ui.session import select_word
from bli_core.inputs.exports import TableFormat, frame_bytes

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and arrows in text even after escaping. A word joiner parts them.
_REWRITTEN = re.compile(r"(?i)(?<=:)(?=[^\s])|(?<=www)(?=\.)|(?<=@)|(?<=[-<>~])(?=[-=>])")
_ROW_HEIGHT = 33


def linked(key: str, default: object) -> dict[str, Any]:
    """Keyword arguments that keep a widget's value in the URL, and from page to page.

    `default` is the widget's own, as it is now. Streamlit leaves that out of the URL, and does not
    look again when it changes or a button sets the widget unseen. Assigning the value anew makes it
    look, but also overrides what the browser holds, so it is done only where the URL lacks a value.
    """
    if st.session_state.get(key, default) != default and key not in st.query_params:
        st.session_state[key] = st.session_state[key]
    return {"key": key, "bind": "query-params", "persist_state": "session"}


def follow(key: str, default: object) -> None:
    """Call it before a widget whose default can change. Until it is moved, it keeps to that."""
    last = st.session_state.get(f"{key}-default", default)
    if last != default and st.session_state.get(key) == last:
        st.session_state[key] = default
    st.session_state[f"{key}-default"] = default


def plain(text: str) -> str:
    """Markdown that shows `text` as it is. Use it for every word, name or message in a label."""
    return _PUNCTUATION.sub(r"\\\g<0>", _REWRITTEN.sub("\u2060", " ".join(text.splitlines())))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.0f} h"


def heading(title: str, guide: str) -> None:
    """A figure's or table's title, and the sentence that says how to read it. Both are Markdown."""
    with st.container(gap="xxsmall"):
        st.markdown(f"**{title}**")
        st.caption(guide)


def notes(texts: Iterable[str]) -> None:
    if listed := "\n".join(f"- {plain(text)}" for text in texts):
        st.caption(listed)


def sections(names: Sequence[str], key: str) -> str:
    """A row of tabs. Returns the open one, so that a page computes nothing for the others."""
    with st.container(key=f"sections-{key}"):
        tabs = st.tabs(names, key=key, on_change="rerun", bind="query-params")
    return next((name for name, tab in zip(names, tabs, strict=True) if tab.open), names[0])


def choice(label: str, options: Sequence[str], key: str, default: str | None = None) -> str:
    """One of a few options, kept in the URL."""
    default = default or options[0]
    chosen: str = st.segmented_control(
        label, options, default=default, required=True, **linked(key, default)
    )
    return chosen


def tall_area(key: str) -> DeltaGenerator:
    """Room for a page's main figure, down to the foot of the window."""
    return st.container(key=f"tall-{key}", height=400, border=False)


def chart(
    figure: go.Figure,
    key: str,
    title: str,
    guide: str,
    on_select: Callable[[list[dict[str, Any]]], None] | None = None,
    *,
    area: DeltaGenerator | None = None,
    tall: bool = False,
) -> None:
    """A figure under its heading, with a download button. `on_select` gets the chosen points.

    A `tall` figure grows with the window. So does one that is drawn into a `tall_area` elsewhere.
    """
    heading(title, guide)
    area = tall_area(key) if tall else area
    kinds = {trace.type for trace in figure.data}
    buttons = ["toImage"]
    if "scatter3d" in kinds:
        buttons += ["resetCameraDefault3d"]
    elif not figure.layout.xaxis.fixedrange:
        buttons += ["zoom2d", "pan2d", "resetScale2d"]
        buttons += ["lasso2d"] if on_select and figure.layout.dragmode == "pan" else []
    image_format = "png" if kinds & {"scatter3d", "scattergl"} else "svg"

    clicks: dict[str, int] = st.session_state.setdefault("chart_clicks", {})

    def selected() -> None:
        points = list(st.session_state[key]["selection"]["points"])
        clicks[key] = clicks.get(key, 0) + (len(points) == 1)
        if on_select is not None:
            on_select(points)

    # Each click makes a new figure. In the old one, the next click on that point would unselect it.
    figure.update_layout(selectionrevision=clicks.get(key, 0))
    (area or st).plotly_chart(
        figure,
        height="stretch" if area else "content",
        key=key,
        alt=title,
        on_select=selected if on_select else "ignore",
        config={
            "displayModeBar": True,
            "displaylogo": False,
            "modeBarButtons": [buttons],
            "toImageButtonOptions": {"format": image_format, "filename": key, "scale": 2},
        },
    )


def row_clicks(
    key: str, words: Sequence[str], selected: str | None, select: Callable[[str], None]
) -> dict[str, Any]:
    """Keyword arguments for an `st.dataframe` in which a click on a row selects its word.

    The grid reports a click only on a cell other than the marked one. So the mark is taken off a
    cell as soon as its row no longer holds the `selected` word.
    """

    def marked() -> list[str | None]:
        cells = st.session_state[key]["selection"]["cells"] if key in st.session_state else []
        return [words[row] if row < len(words) else None for row, _ in cells]

    def clicked() -> None:
        for word in filter(None, marked()):
            select(word)

    if any(word is None or word != selected for word in marked()):
        st.session_state[key] = {"selection": {"cells": []}}
    return {"key": key, "on_select": clicked, "selection_mode": "single-cell"}


def table(
    frame: pd.DataFrame,
    key: str,
    *,
    word_column: str | None = None,
    columns: dict[str, Any] | None = None,
    rows: int = 10,
    searched: bool = False,
) -> None:
    """A table with its downloads. With a `word_column`, a click on a row selects that word.

    Rows with coarse words then come last, and wait for a switch where they would still be in view,
    unless the user `searched` for them.
    """
    coarse = coarse_rows(frame) if word_column and not searched else np.zeros(len(frame), bool)
    with st.container(gap="xxsmall"):
        grid = st.container()
        with st.container(horizontal=True, horizontal_alignment="right", gap="small"):
            shown = frame.iloc[np.argsort(coarse, kind="stable")]
            if coarse.any() and (~coarse).sum() < rows:
                label = f"Show {counted(coarse.sum(), 'row')} that may offend"
                shown = shown if st.toggle(label, key=f"{key}-coarse") else frame[~coarse]
            for kind in get_args(TableFormat):
                st.download_button(
                    kind.upper(),
                    partial(frame_bytes, frame, kind),
                    f"{key}.{kind}",
                    key=f"{key}-{kind}",
                    on_click="ignore",
                    type="tertiary",
                    icon=":material/download:",
                )
    clicks: dict[str, Any] = {"key": key}
    if word_column:
        selected = st.session_state.get("word")
        clicks = row_clicks(key, shown[word_column].tolist(), selected, select_word)
    grid.dataframe(
        shown,
        hide_index=True,
        column_config=columns,
        placeholder="",
        height="content" if len(shown) <= rows else _ROW_HEIGHT * (rows + 1) + 3,
        **clicks,
    )
