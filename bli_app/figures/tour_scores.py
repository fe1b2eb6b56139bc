"""The tour's curves and bars."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.style import ACCENT, FAINT, NEUTRAL, SEED, figure, literals, method_colour
from bli_core.analysis.tour.candidates import TEST_WORDS, Flattery
from bli_core.analysis.tour.few_seeds import SeedFit
from bli_core.analysis.tour.first_step import FirstStep
from bli_core.analysis.tour.hubs import Choices
from bli_core.arrays import Floats, Indices

Series = dict[str, tuple[Floats | Indices, dict[str, Any]]]

_HATCHED = {"shape": "/", "fillmode": "overlay"}
_PROCRUSTES = method_colour("procrustes")


def seed_curves(fits: Mapping[int, SeedFit], seeds: int) -> go.Figure:
    counts, each = list(fits), fits.values()
    curves = [
        _curve("Seeds right", counts, [f.on_seeds.percent for f in each], SEED, "diamond", "dash"),
        _curve("Test words right", counts, [f.on_test.percent for f in each], _PROCRUSTES),
        _curve("Part pinned down", counts, [f.spanned for f in each], NEUTRAL, "square", "dot"),
    ]
    return _along(curves, seeds, "Seeds", "Percent")


def list_curves(flattery: Flattery, size: int) -> go.Figure:
    sizes, each = list(flattery.by_size), flattery.by_size.values()
    strict, lenient = [s.strict.percent for s in each], [s.lenient.percent for s in each]
    matched = _curve("One-to-one", [TEST_WORDS], [flattery.matched.percent], ACCENT, "star")
    curves = [
        _curve("Nearest word", sizes, strict, _PROCRUSTES),
        _curve("Any listed translation", sizes, lenient, NEUTRAL, "square", "dot"),
        matched.update(mode="markers", marker_size=17),
    ]
    return _along(curves, size, "Candidates", "P@1 (%)")


def step_shares(step: FirstStep) -> go.Figure:
    names = [f"✓ {word}" if word == step.answer else word for word in step.candidates]
    series: Series = {
        "Hard": (100 * step.hard, {"color": method_colour("sgm"), "pattern": _HATCHED}),
        "Soft": (100 * step.soft, {"color": method_colour("goat")}),
    }
    return _word_bars(names, series, "Share of the word (%)")


def hub_bars(
    words: list[str], by_cosine: Indices, penalised: Indices | None, colour: str
) -> go.Figure:
    series: Series = {"Cosine": (by_cosine, {"color": colour})}
    if penalised is not None:
        series["Penalised"] = (penalised, {"color": NEUTRAL, "pattern": _HATCHED})
    return _word_bars(words, series, "Times chosen")


def trip_bars(choices: Choices) -> go.Figure:
    scores = [choices.accuracy(returning=returning) for returning in (True, False)]
    bars = go.Bar(
        x=[
            f"{name}<br>{score.total:,} words"
            for name, score in zip(("Comes back", "Does not"), scores, strict=True)
        ],
        y=[score.percent for score in scores],
        marker_color=[ACCENT, NEUTRAL],
        texttemplate="%{y:.0f}%",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return figure(
        [bars],
        xaxis={"tickangle": 0, "fixedrange": True},
        yaxis={"title": "P@1 (%)", "range": [0, 104], "fixedrange": True},
    )


def _curve(
    name: str,
    x: list[int],
    y: list[float],
    colour: str,
    symbol: str = "circle",
    dash: str = "solid",
) -> go.Scatter:
    return go.Scatter(
        x=x,
        y=y,
        name=name,
        mode="lines+markers",
        line={"color": colour, "dash": dash, "width": 4 if dash == "solid" else 2},
        marker={"symbol": symbol, "size": 10 if dash == "solid" else 7},
        hovertemplate="%{y:.1f}%",
        cliponaxis=False,
    )


def _along(curves: list[go.Scatter], chosen: int, x_title: str, y_title: str) -> go.Figure:
    """Curves over a logarithmic axis, with a band at the slider's value."""
    band = go.Scatter(
        x=[chosen] * 2,
        y=[0, 104],
        mode="lines",
        line={"color": FAINT, "width": 22},
        showlegend=False,
        hoverinfo="skip",
    )
    ticks = {"tickvals": curves[0].x, "tickformat": ",", "tickangle": 0}
    return figure(
        [band, *curves],
        hovermode="x unified",
        xaxis={"title": f"{x_title} (log scale)", "type": "log", "fixedrange": True, **ticks},
        yaxis={"title": y_title, "range": [0, 104], "fixedrange": True},
    )


def _word_bars(words: Sequence[str], series: Series, title: str) -> go.Figure:
    most = max(float(values.max()) for values, _ in series.values())
    bars = [
        go.Bar(
            y=literals(words),
            x=values,
            name=name,
            orientation="h",
            marker=marker,
            text=[f"{value:.0f}" if value > 0.5 else "" for value in values],
            textposition="outside",
            constraintext="none",
            hovertemplate="%{y}: %{x:.3~g}",
        )
        for name, (values, marker) in series.items()
    ]
    drawn = figure(
        bars,
        xaxis={"title": title, "range": [0, 1.22 * most], "fixedrange": True},
        yaxis={"type": "category", "autorange": "reversed", "fixedrange": True, "ticksuffix": " "},
    )
    # Over the words too, since long ones leave the plot too narrow for the legend.
    return drawn.update_layout(showlegend=True, legend_x=-0.25)


def share_curves(shares: dict[str, Floats], colours: list[str]) -> go.Figure:
    """Cumulative percentages against the number of directions, on a logarithmic axis."""
    lines = [
        go.Scatter(
            x=np.arange(1, len(values) + 1),
            y=values,
            name=name,
            mode="lines",
            line={"color": colour, "width": 3, "dash": dash},
        )
        for (name, values), colour, dash in zip(
            shares.items(), colours, ("solid", "dash"), strict=False
        )
    ]
    ticks = [1, 3, 10, 30, 100, 300]
    return figure(
        lines,
        xaxis={
            "title": "Strongest directions",
            "type": "log",
            "tickvals": ticks,
            "fixedrange": True,
        },
        yaxis={"title": "Share of the objective (%)", "range": [0, 102], "fixedrange": True},
    )
