"""Back ranks, hubs, shared neighbours and the λ curve, over all test words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.strokes import BARE_AXIS, decoration, segments
from bli_app.figures.style import (
    ACCENT,
    FAINT,
    NEUTRAL,
    RIGHT,
    TEXT_SIZE,
    WRONG,
    clipped,
    figure,
    hover,
    language_colours,
    literals,
    rows_axis,
)
from bli_core.analysis.hubs import Attraction
from bli_core.analysis.overlap import Overlap
from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.task import Task
from bli_core.retrieval.round_trips import WEIGHTS
from bli_core.retrieval.settings import LABELS, Reranking

_RULE_MARKS = {
    "brtr": ("dash", "square"),
    "brtr-similarity": ("solid", "circle"),
    "brsr": ("dot", "diamond"),
}


def outcome_histogram(
    bins: Indices, right: Mask, labels: Sequence[str], title: str, chosen: int
) -> go.Figure:
    """Words by bin, right under wrong. A column carries its bin in `customdata`."""
    places = np.arange(len(labels))
    rights, totals = (np.bincount(some, minlength=len(labels)) for some in (bins[right], bins))
    top = 1.1 * totals.max()
    # A faint column of full height makes the shortest bar as easy to click as the tallest.
    columns = go.Bar(
        x=places,
        y=np.full(len(labels), top),
        marker={"color": FAINT, "opacity": np.where(places == chosen, 0.7, 0)},
        width=1,
        customdata=places[:, None].tolist(),
        hovertext=[
            f"{title} {label}: {good:,} of {total:,} right"
            for label, good, total in zip(labels, rights, totals, strict=True)
        ],
        hovertemplate="%{hovertext}<extra></extra>",
        showlegend=False,
    )
    shared = {"x": places, "width": 0.75, "hoverinfo": "skip", "unselected_marker_opacity": 1}
    shares = decoration(
        places,
        totals,
        text=[f"{g / total:.0%}" if total else "" for g, total in zip(rights, totals, strict=True)],
        textposition="top center",
        textfont_size=TEXT_SIZE - 1,
    )
    return figure(
        [
            columns,
            go.Bar(y=rights, name="Right", marker_color=RIGHT, **shared),
            go.Bar(
                y=totals - rights,
                base=rights,
                name="Wrong",
                marker={"color": WRONG, "pattern_shape": "/"},
                **shared,
            ),
            shares,
        ],
        barmode="overlay",
        xaxis={
            "title": title,
            "tickvals": places,
            "ticktext": list(labels),
            "tickangle": 0,
            "range": [-0.5, len(labels) - 0.5],
        },
        yaxis={"title": "Test words", "range": [0, top]},
    )


def hub_bars(
    task: Task, found: Mapping[str, Attraction], similarity: str, hubs: Indices, chosen: int
) -> go.Figure:
    """How many words choose each hub, by each similarity. `customdata` is the hub's row."""
    words, levels = [task.target.words[column] for column in hubs], np.arange(len(hubs))
    names = [clipped(word) for word in words]
    bars = [
        go.Bar(
            x=each.counts[hubs],
            y=levels,
            name=LABELS[name],
            orientation="h",
            marker={"color": language_colours(task)[1]}
            if name == similarity
            else {"color": NEUTRAL, "pattern_shape": "/"},
            customdata=hubs[:, None].tolist(),
            hovertext=literals(words),
            hovertemplate="%{hovertext}: the nearest of %{x:,} words",
            unselected_marker_opacity=1,
        )
        for name, each in found.items()
    ]
    names = [f"<b>▸ {n}</b>" if hub == chosen else n for n, hub in zip(names, hubs, strict=True)]
    return figure(bars, xaxis_title="Test words whose nearest target it is", yaxis=rows_axis(names))


def neighbour_links(task: Task, overlap: Overlap, place: int) -> go.Figure:
    """Two lists of neighbours, joined where they translate. A source's `customdata` is its row."""
    links, colours = overlap.links[place], language_colours(task)
    ends = np.array([[(0, i), (1, j)] for i, j in np.argwhere(links)], float).reshape(-1, 2, 2)
    traces = [segments(ends, line={"color": RIGHT, "width": 2})]
    sides = (
        (task.source, overlap.sources[place], links.any(axis=1), "circle", "middle left"),
        (task.target, overlap.targets[place], links.any(axis=0), "diamond", "middle right"),
    )
    for side, (vectors, rows, shared, symbol, position) in enumerate(sides):
        words = [vectors.words[row] for row in rows]
        traces.append(
            go.Scatter(
                x=np.full(len(rows), side),
                y=np.arange(len(rows)),
                text=[
                    (" <b>{}</b> " if bold else " {} ").format(clipped(word))
                    for word, bold in zip(words, shared, strict=True)
                ],
                mode="markers+text",
                textposition=position,
                marker={
                    "color": colours[side],
                    "size": 11,
                    "symbol": np.where(shared, symbol, f"{symbol}-open"),
                },
                customdata=None if side else rows[:, None].tolist(),
                cliponaxis=False,
                **hover(literals(words)),
            )
        )
    return figure(
        traces,
        showlegend=False,
        xaxis=BARE_AXIS | {"range": [-1.5, 2.5]},
        yaxis=BARE_AXIS | {"range": [max(links.shape) - 0.5, -0.5]},
    )


def weight_curves(curves: Mapping[str, Floats], chosen: Reranking) -> go.Figure:
    """P@1 against λ for each rule, ringed at `chosen`. `customdata` is a point's rule."""
    traces = []
    for rule, percents in curves.items():
        dash, symbol = _RULE_MARKS[rule]
        own = rule == chosen.rule
        colour = ACCENT if own else NEUTRAL
        traces.append(
            go.Scatter(
                x=WEIGHTS,
                y=percents,
                name=LABELS[rule],
                mode="lines+markers",
                line={"color": colour, "dash": dash, "width": 3 if own else 1.5},
                marker={"symbol": symbol, "size": 7 if own else 5},
                customdata=[[rule]] * len(WEIGHTS),
                hovertemplate="λ %{x:.2f}: %{y:.2f}%",
                unselected_marker_opacity=1,
            )
        )
    ring: dict[str, Any] = {"symbol": "circle-open", "size": 18, "color": ACCENT, "line_width": 2.5}
    traces.append(
        decoration(
            [chosen.weight],
            [np.interp(chosen.weight, WEIGHTS, curves[chosen.rule])],
            "markers",
            marker=ring,
        )
    )
    return figure(
        traces,
        290,
        xaxis={"title": "λ", "range": [-0.04, 1.04], "zeroline": False},
        yaxis_title="P@1 (%)",
    )
