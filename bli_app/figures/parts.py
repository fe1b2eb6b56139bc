"""The layout, axes and traces that figures are made of."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.colours import ACCENT, NEUTRAL, RIGHT
from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.scoring import Score

# Plotly's keywords for a trace, a marker or an axis.
Style = dict[str, Any]

TEXT_SIZE = 14
GRIDLESS: Style = {"showgrid": False, "zeroline": False}
# Plotly otherwise dims the rest of a figure after a click on one point.
UNDIMMED: Style = {"unselected_marker_opacity": 1}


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


def bare_axis(start: float, end: float, **more: Any) -> Style:
    # Axes of one scale otherwise widen their ranges at each resize, and the drawing shrinks.
    held = {"fixedrange": True, "constrain": "domain"}
    return {"visible": False, "range": [start, end], **held, **more}


def ticks(names: Sequence[str], places: Any = None) -> Style:
    """Names at `places`, or else at 0, 1, 2... A category axis would read 007 as a number."""
    return {"tickvals": np.arange(len(names)) if places is None else places, "ticktext": names}


def rows_axis(names: Sequence[str]) -> Style:
    """A name for each row, the first on top."""
    return ticks([f"{name} " for name in names]) | GRIDLESS | {"range": [len(names) - 0.5, -0.5]}


def hover(texts: Any, *data: Indices, tail: str = "") -> Style:
    """A tooltip of each point's text. A click on a point reports its entry in each of `data`."""
    template = f"%{{hovertext}}{tail}<extra></extra>"
    reported = np.column_stack(data).tolist() if data else None
    return {"hovertext": texts, "hovertemplate": template, "customdata": reported}


def whiskers(scores: Iterable[Score], **style: Any) -> Style:
    """Error bars for the scores' 95% intervals."""
    below, above = np.array([np.subtract(each.interval, each.percent) for each in scores]).T
    return {"array": above, "arrayminus": -below, **style}


def highlight(size: float, width: float, shape: str = "circle") -> Style:
    """A marker that outlines what is chosen."""
    return {"symbol": f"{shape}-open", "size": size, "color": ACCENT, "line_width": width}


def row_bars(values: Any, name: str | None = None, **style: Any) -> go.Bar:
    """A horizontal bar for each row of a `rows_axis`."""
    levels = np.arange(len(values))
    return go.Bar(x=values, y=levels, name=name, orientation="h", **UNDIMMED, **style)


def scatter(x: Any, y: Any, mode: str, name: str | None = None, **style: Any) -> go.Scatter:
    """A trace with tooltips. It is in the legend if it has a name."""
    listed = {"name": name} if name else {"showlegend": False}
    return go.Scatter(x=x, y=y, mode=mode, **listed | style)


def decoration(x: Any, y: Any, mode: str, name: str | None = None, **style: Any) -> go.Scatter:
    """A `scatter` that is only to be seen, without tooltips."""
    return scatter(x, y, mode, name, hoverinfo="skip", **style)


def text_at(x: Any, y: Any, texts: Any, position: Any = None, **style: Any) -> go.Scatter:
    """Texts beside points, which are drawn too if there is a `marker`."""
    mode = "markers+text" if "marker" in style else "text"
    return decoration(x, y, mode, text=texts, textposition=position, **style)


def heatmap(shares: Floats, colours: list[Any], gap: int, **style: Any) -> go.Heatmap:
    """Of values from 0 to 1, with `gap` pixels between the cells."""
    scale = {"zmin": 0, "zmax": 1, "colorscale": colours, "showscale": False}
    return go.Heatmap(z=shares, xgap=gap, ygap=gap, **scale, **style)


def broken_line(starts: Floats, ends: Floats) -> Floats:
    """The points of separate segments, with the gaps that Plotly needs between them."""
    gaps = np.full(starts.shape, np.nan)
    return np.stack([starts, ends, gaps], axis=1).reshape(-1, starts.shape[1])


def segments(ends: Floats, name: str | None = None, **line: Any) -> go.Scatter:
    """One trace for (count, 2, 2) pairs of points."""
    x, y = broken_line(ends[:, 0], ends[:, 1]).T
    return decoration(x, y, "lines", name, line=line)


def ring(count: int) -> Floats:
    """Points on the unit circle, clockwise from just past the top."""
    angles = 2 * np.pi * (np.arange(count) + 0.5) / count
    return np.column_stack([np.sin(angles), np.cos(angles)])


def overlaid_edges(
    points: Floats,
    graphs: tuple[Mask, Mask],
    names: tuple[str, str],
    colours: tuple[str, str] = (NEUTRAL, NEUTRAL),
    width: float = 2,
) -> list[go.Scatter]:
    """Two undirected graphs on one set of points: the edges of each alone, then those of both."""
    first, second = graphs
    kinds: list[tuple[str, Mask, Style]] = [
        (f"{names[0]} only", first & ~second, {"color": colours[0], "dash": "dash"}),
        (f"{names[1]} only", second & ~first, {"color": colours[1], "dash": "dot"}),
        ("Both", first & second, {"color": RIGHT, "width": 1.5 * width}),
    ]
    return [
        segments(points[np.argwhere(np.triu(edges))], name, **{"width": width} | line)
        for name, edges, line in kinds
    ]
