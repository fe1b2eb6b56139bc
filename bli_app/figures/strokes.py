"""The parts of diagrams that have no scale: labels, straight lines, rings and hidden axes."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.style import NEUTRAL, RIGHT
from bli_core.arrays import Floats, Mask

# Axes of one scale otherwise widen their ranges at each resize, and the drawing shrinks for good.
BARE_AXIS: dict[str, Any] = {"visible": False, "fixedrange": True, "constrain": "domain"}


def broken_line(starts: Floats, ends: Floats) -> Floats:
    """The points of separate segments, with the gaps that Plotly needs between them."""
    gaps = np.full(starts.shape, np.nan)
    return np.stack([starts, ends, gaps], axis=1).reshape(-1, starts.shape[1])


def decoration(x: Any, y: Any, mode: str = "text", **style: Any) -> go.Scatter:
    """A trace that is only to be seen: it has no tooltip and no place in the legend."""
    return go.Scatter(x=x, y=y, mode=mode, hoverinfo="skip", showlegend=False, **style)


def segments(ends: Floats, **style: Any) -> go.Scatter:
    """One trace for (count, 2, 2) pairs of points."""
    x, y = broken_line(ends[:, 0], ends[:, 1]).T
    return go.Scatter(x=x, y=y, mode="lines", hoverinfo="skip", **style)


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
    kinds: list[tuple[str, Mask, dict[str, Any]]] = [
        (f"{names[0]} only", first & ~second, {"color": colours[0], "dash": "dash"}),
        (f"{names[1]} only", second & ~first, {"color": colours[1], "dash": "dot"}),
        ("Both", first & second, {"color": RIGHT, "width": 1.5 * width}),
    ]
    return [
        segments(points[np.argwhere(np.triu(edges))], name=name, line={"width": width} | line)
        for name, edges, line in kinds
    ]
