"""A sweep's scores against seeds, isomorphism and λ.

Curves are given as a table with a row for each point: its `panel`, its curve's `name`, `colour` and
`variant`, which tells curves of one colour apart, `x`, `y`, a `remark` that says whether it
collapsed or was not checked, and optionally `spread`, a standard deviation.
"""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from bli_app.figures.colours import FAINT, NEUTRAL, WRONG
from bli_app.figures.labels import label_sides, literal, literals
from bli_app.figures.parts import TEXT_SIZE, decoration, figure, scatter, segments, text_at
from bli_core.arrays import Floats
from bli_core.evaluation.report import COLLAPSED
from bli_core.sweeps.summaries import NOT_CHECKED

PANELS_ACROSS = 3
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
_PANEL_PIXELS = (330, 220)
_MARKS = {
    COLLAPSED: {"symbol": "x-thin", "size": 9, "line": {"width": 2, "color": WRONG}},
    NOT_CHECKED: {"symbol": "square-open", "size": 11, "color": NEUTRAL},
}


def seed_curves(curves: pd.DataFrame) -> go.Figure:
    """On a logarithmic axis, unless there is a count that it cannot hold: 0, or all."""
    counts = set(curves["x"])
    numbers = sorted(count for count in counts if not isinstance(count, str))
    axis: dict[str, Any] = {"type": "category", "categoryarray": [*numbers, *counts - {*numbers}]}
    if len(numbers) == len(counts) > 1 and numbers[0] > 0:
        ticks = _spaced(numbers, curves["panel"].nunique())
        axis = {"type": "log", "tickvals": ticks, "tickformat": "d", "tickangle": 0}
    drawn = _panels(curves, "Seeds", "P@1 (%)", "lines+markers").update_xaxes(axis)
    return drawn.update_yaxes(range=[-3, 103], tickvals=[0, 50, 100])


def lambda_curves(curves: pd.DataFrame) -> go.Figure:
    """As changes from the first point, which are too small to see on one scale of P@1."""
    firsts = curves.groupby(["panel", "name"])["y"].transform("first")
    drawn = _panels(curves.assign(y=curves["y"] - firsts), "λ", "P@1 gain (points)", "lines")
    return drawn.update_xaxes(tickvals=[0, 0.5, 1]).update_yaxes(nticks=5)


def isomorphism_scatter(
    points: pd.DataFrame,
    remarks: pd.DataFrame,
    measures: Mapping[str, str],
    colours: Mapping[str, str],
) -> go.Figure:
    """`points` and `remarks` have a row for each language. `measures` titles the columns."""
    drawn = figure([], 360).set_subplots(1, len(measures), horizontal_spacing=0.07)
    for column, (measure, title) in enumerate(measures.items(), 1):
        known = points.dropna(subset=measure)
        # A language's points stand on one stalk, so that one label serves them all.
        ends = known[list(colours)].agg(["min", "max"], axis=1).dropna()
        x = known.loc[ends.index, measure].to_numpy()
        stalks = np.stack([np.column_stack([x, x]), ends], axis=2)
        traces = [segments(stalks, color=FAINT)]
        for method, colour in colours.items():
            scored = known[[measure, method]].dropna()
            traces += _fitted(scored, colour)
            traces += _marks(scored[measure], scored[method], remarks.loc[scored.index, method])
        drawn.add_traces([*traces, _names(x, ends)] if len(x) else [], 1, column)
        drawn.update_xaxes(title=title, row=1, col=column)
    top = np.nanmax(points[list(colours)].to_numpy(float), initial=1)
    drawn.update_yaxes(range=[-0.04 * top, 1.15 * top]).update_yaxes(title="P@1 (%)", row=1, col=1)
    return _fixed(drawn)


def _names(x: Floats, ends: pd.DataFrame) -> go.Scatter:
    """Each language's code, beside the upper end of its stalk and clear of the lower ones."""
    names, y = list(ends.index), ends["max"].to_numpy()
    points = np.column_stack([np.tile(x, 2), np.concatenate([y, ends["min"]])])
    pixels = points / [np.ptp(x) or 1, y.max() or 1] * _PANEL_PIXELS
    sides = label_sides(pixels, names + [""] * len(names))[: len(names)]
    texts = [literal(name) if side else "" for name, side in zip(names, sides, strict=True)]
    positions = [side or "top center" for side in sides]
    return text_at(x, y, texts, positions, marker={"size": 9, "opacity": 0}, cliponaxis=False)


def _fitted(points: pd.DataFrame, colour: str) -> list[go.Scatter]:
    """The points, and their least-squares line."""
    x, y = (points[name].to_numpy(float) for name in points.columns)
    name = points.columns[1]
    marker = {"color": colour, "size": 9}
    tooltip = {"text": literals(points.index), "hovertemplate": "%{text}: %{y:.1f}% at %{x:.2f}"}
    traces = [scatter(x, y, "markers", name, marker=marker, legendgroup=name, **tooltip)]
    if len(set(x)) > 2:
        ends = np.array([x.min(), x.max()])
        line = {"color": colour, "width": 1.5, "dash": "dash"}
        fit = np.polyval(np.polyfit(x, y, 1), ends)
        traces += [
            decoration(ends, fit, "lines", name, line=line, legendgroup=name, showlegend=False)
        ]
    return traces


def _panels(curves: pd.DataFrame, x_title: str, y_title: str, mode: str) -> go.Figure:
    panels = list(curves["panel"].unique())
    across = min(len(panels), PANELS_ACROSS)
    down = math.ceil(len(panels) / across)
    height = 110 + (150 * down if down > 1 else 210)
    drawn = figure([], height, margin={"l": 8, "r": 8, "t": 62, "b": 8})
    drawn.set_subplots(
        down,
        across,
        subplot_titles=literals(panels),
        horizontal_spacing=0.06,
        vertical_spacing=42 / (height - 110),
    )
    drawn.update_annotations(font_size=TEXT_SIZE).update_layout(legend_y=1 + 26 / (height - 110))
    for (panel, name), curve in curves.groupby(["panel", "name"], sort=False):
        row, column = divmod(panels.index(panel), across)
        drawn.add_traces(_curve(curve, literal(name), x_title, mode), row + 1, column + 1)
    drawn.update_xaxes(matches="x", showticklabels=False)
    for place in range(len(panels) - across, len(panels)):
        row, column = divmod(place, across)
        title = {"text": x_title, "standoff": 4}
        drawn.update_xaxes(title=title, showticklabels=True, row=row + 1, col=column + 1)
    drawn.update_yaxes(matches="y", showticklabels=False)
    return _fixed(drawn.update_yaxes(title=y_title, showticklabels=True, col=1))


def _curve(points: pd.DataFrame, name: str, x_title: str, mode: str) -> list[go.Scatter]:
    # "all" is no number, so it comes last.
    points = points.sort_values("x", key=partial(pd.to_numeric, errors="coerce"))
    colour, variant = points[["colour", "variant"]].iloc[0]
    trace = go.Scatter(
        x=list(points["x"]),
        y=list(points["y"]),
        name=name,
        legendgroup=name,
        mode=mode,
        line={"color": colour, "dash": _DASHES[variant % len(_DASHES)], "width": 2},
        marker={"size": 6, "symbol": "circle-open" if variant else "circle"},
        hovertemplate=f"%{{y:.1f}} at {x_title} %{{x}}",
    )
    if "spread" in points:
        trace.error_y = {"array": list(points["spread"]), "thickness": 1, "width": 3}
    return [trace, *_marks(points["x"], points["y"], points["remark"])]


def _marks(x: Iterable[Any], y: Iterable[float], remarks: Iterable[str]) -> list[go.Scatter]:
    """Signs to lay over the points that collapsed or were not checked."""
    points = pd.DataFrame(zip(x, y, remarks, strict=True), columns=["x", "y", "remark"])
    return [
        go.Scatter(
            x=list(marked["x"]),
            y=list(marked["y"]),
            text=list(marked["remark"]),
            mode="markers",
            marker=marker,
            name=kind.capitalize(),
            legendgroup=kind,
            legendrank=2000,
            hovertemplate="%{y:.1f}, %{text}<extra></extra>",
        )
        for kind, marker in _MARKS.items()
        if len(marked := points[points["remark"].astype(str).str.startswith(kind)])
    ]


def _fixed(drawn: go.Figure) -> go.Figure:
    """Without zooming, and with each name in the legend once."""
    named: set[str] = set()
    for trace in drawn.data:
        if trace.showlegend is not False:
            trace.showlegend = trace.name not in named
            named.add(trace.name)
    style = {"fixedrange": True, "tickfont_size": TEXT_SIZE}
    return drawn.update_xaxes(**style).update_yaxes(**style)


def _spaced(numbers: list[int], panels: int) -> list[int]:
    """Ticks that leave room for each other when the panels share a narrow window."""
    step = (numbers[-1] / numbers[0]) ** (0.14 * min(panels, PANELS_ACROSS))
    kept = numbers[:1]
    for number in numbers:
        if number >= kept[-1] * step:
            kept.append(number)
    return kept
