"""Colours and layout that every figure shares.

The colours come from the colour-blind-safe sets of Okabe and Ito and of Paul Tol, at a lightness
that reads on light and on dark. Text and grids are left to Streamlit's theme.
"""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from bli_core.analysis.spelling import letter_count
from bli_core.evaluation.task import Task

RIGHT, WRONG, SEED = "#009E73", "#D55E00", "#CC79A7"
OUTCOME_COLOURS = {"right": RIGHT, "wrong": WRONG, "seed": SEED}
TEXT_SIZE = 14
NEUTRAL = "#8A8A8A"
FAINT = "rgba(138, 138, 138, 0.25)"
ACCENT = "#7B68D9"
# From transparent, so that "nothing" is the page's own colour in either theme.
INTENSITY = [[0.0, "rgba(123, 104, 217, 0.04)"], [1.0, "rgba(123, 104, 217, 1)"]]

_LANGUAGE_COLOURS = ("#3A97D4", "#E69F00")
_METHOD_COLOURS = {
    "procrustes": "#999933",
    "sgm": "#AA4499",
    "goat": "#44AA99",
    "iter-procrustes": "#C9B458",
    "iter-sgm": "#CC6677",
    "iter-goat": "#228833",
    "combo-ep": "#6F63C9",
    "combo-eg": "#66B5DD",
    "gromov": "#9C7A5B",
    "muse": "#0099BB",
    "vecmap": "#4477AA",
    "rcsls": "#EE3377",
    "lnmap": "#8FAE3D",
    "l1": "#B39DDB",
    "clbli": "#CC3311",
    "tempered": "#EE7733",
}
_METHOD_SYMBOLS = {"sgm": "square", "goat": "circle"}


def method_symbol(method: str) -> str:
    return _METHOD_SYMBOLS.get(method, "diamond")


def method_colour(method: str) -> str:
    return _METHOD_COLOURS.get(method, NEUTRAL)


def language_colours(task: Task) -> tuple[str, str]:
    """The source's and the target's. English is always blue, and a swap changes neither."""
    source, target = ((name != "en", name) for name in (task.source.name, task.target.name))
    first, second = _LANGUAGE_COLOURS
    return (first, second) if source <= target else (second, first)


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


def hover(texts: Sequence[str], tail: str = "") -> dict[str, Any]:
    """A trace's keywords for a tooltip of each point's text, and no dimming after a click."""
    template = f"%{{hovertext}}{tail}<extra></extra>"
    return {"hovertext": texts, "hovertemplate": template, "unselected_marker_opacity": 1}


def rows_axis(names: Sequence[str]) -> dict[str, Any]:
    """Names at whole numbers, the first on top. A category axis would read 007 as a number."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [f"{name} " for name in names],
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
    }


def figure(
    traces: Iterable[Any], height: int = 340, *, zoomable: bool = False, **layout: Any
) -> go.Figure:
    """A figure with the shared margins, and its legend above, clear of the toolbar."""
    shared = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 34, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": None},
        "hoverlabel": {"namelength": -1},
    }
    drawn = go.Figure(list(traces), shared | layout)
    # Large enough for a projector. Streamlit's theme would shrink these, though not the base font.
    for axis in (drawn.layout.xaxis, drawn.layout.yaxis):
        axis.tickfont.size = axis.tickfont.size or TEXT_SIZE
        axis.fixedrange = not zoomable
    drawn.layout.legend.font.size = drawn.layout.font.size = TEXT_SIZE
    return drawn
