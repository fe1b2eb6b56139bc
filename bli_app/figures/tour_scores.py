"""The tour's curves and bars. Each prints the numbers that its chapter's sentence gives."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.colours import ACCENT, FAINT, NEUTRAL, RIGHT, SEED, method_colour
from bli_app.figures.labels import literals
from bli_app.figures.parts import Style, decoration, figure, scatter
from bli_core.analysis.tour.matching import FirstStep
from bli_core.analysis.tour.rotation import TEST_WORDS, Choices, ListScore, SeedFit
from bli_core.analysis.tour.shapes import ANGLES, CosineLikeness, Pictures, WordGraphs
from bli_core.arrays import Floats, Indices
from bli_core.evaluation.scoring import Score

Series = dict[str, tuple[Floats | Indices, Style]]

_HATCHED = {"shape": "/", "fillmode": "overlay"}
_PROCRUSTES = method_colour("procrustes")
_small_figure = partial(figure, height=140, margin={"l": 8, "r": 8, "t": 8, "b": 8})


def gap_curve(pictures: Pictures, degrees: int) -> go.Figure:
    def mark(name: str, angle: int, **marker: Any) -> go.Scatter:
        gap = pictures.gap(angle)
        return scatter([angle], [gap], "markers", f"{name}: {gap:.2f}", marker=marker)

    gaps, chance = list(map(pictures.gap, ANGLES)), pictures.chance_gap
    dotted = {"color": NEUTRAL, "dash": "dot"}
    traces = [
        go.Scatter(x=list(ANGLES), y=gaps, line_color=NEUTRAL, showlegend=False),
        scatter([0, 360], [chance] * 2, "lines", f"Random: {chance:.2f}", line=dotted),
        mark("Best", pictures.best_angle, color=RIGHT, symbol="star", size=13),
        mark(f"At {degrees}°", degrees, color=ACCENT, size=11),
    ]
    return _small_figure(
        traces,
        hovermode=False,
        legend={"x": 1, "y": 0, "traceorder": "reversed"},
        xaxis={"tickvals": [0, 360], "ticksuffix": "°", "tickangle": 0},
        yaxis={"rangemode": "tozero"},
    ).update_traces(cliponaxis=False)


def cosine_cloud(likeness: CosineLikeness, names: tuple[str, str]) -> go.Figure:
    x, y = likeness.sample
    dots = {"color": ACCENT, "size": 3, "opacity": 0.5}
    return _small_figure(
        [decoration(x, y, "markers", f"r = {likeness.correlation:.2f}", marker=dots)],
        showlegend=True,
        legend={"x": 1, "y": 0},
        xaxis={"title": {"text": names[0], "standoff": 2}, "tickangle": 0},
        yaxis={"title": {"text": names[1], "standoff": 2}},
    )


def seed_curves(fits: Mapping[int, SeedFit], seeds: int, other: int) -> go.Figure:
    """The test words' curve is also labelled at `other` seeds."""
    counts, each = list(fits), fits.values()
    curves = [
        _curve("Seeds", counts, [f.on_seeds.percent for f in each], SEED, "diamond", "dash"),
        _curve("Test words", counts, [f.on_test.percent for f in each], _PROCRUSTES),
        _curve("Pinned down", counts, [f.spanned for f in each], NEUTRAL, "square", "dot"),
    ]
    _label(curves[1], other, "top center" if other < seeds else "bottom center")
    return _along(curves, seeds, "Seeds", "Percent")


def list_curves(scores: Mapping[int, ListScore], assignment: Score, size: int) -> go.Figure:
    sizes, each = list(scores), scores.values()
    strict, lenient = [s.strict.percent for s in each], [s.lenient.percent for s in each]
    matched = _curve("One-to-one", [TEST_WORDS], [assignment.percent], ACCENT, "star")
    curves = [
        _curve("Nearest word", sizes, strict, _PROCRUSTES),
        _curve("Any listed", sizes, lenient, NEUTRAL, "square", "dot"),
        matched.update(marker_size=17, line_width=0),
    ]
    _label(curves[0], TEST_WORDS, "bottom center")
    return _along(curves, size, "Candidates", "P@1 (%)")


def link_bars(graphs: WordGraphs, swaps: int, links: int) -> go.Figure:
    right, chance = graphs.shared(links), graphs.shared_by_chance(links)
    bars = {"Right": (right, str(right), NEUTRAL if swaps else ACCENT)}
    if swaps:
        shared = graphs.swapped(swaps).shared(links)
        bars[f"{2 * swaps}<br>wrong"] = (shared, str(shared), ACCENT)
    return _columns(bars | {"Random": (chance, f"{chance:.1f}", NEUTRAL)}, None, links)


def share_text(percent: float) -> str:
    return f"{percent:.0f}" if percent > 0.5 else "<1"


def step_shares(step: FirstStep) -> go.Figure:
    names = [f"✓ {word}" if word == step.answer else word for word in step.candidates]
    series: Series = {
        "Hard": (100 * step.hard, {"color": method_colour("sgm"), "pattern": _HATCHED}),
        "Soft": (100 * step.soft, {"color": method_colour("goat")}),
    }
    drawn = _word_bars(names, series, "Share of the word (%)")
    drawn.data[0].text = [f"{100 * share:.0f}" if share else "" for share in step.hard]
    drawn.data[1].text = literals(map(share_text, 100 * step.soft))
    return drawn


def share_curves(shares: dict[str, Floats], colours: list[str], labelled: int) -> go.Figure:
    """Cumulative percentages against the number of directions, with those of so many `labelled`."""
    styles = [(colours[0], "solid", "top left"), (colours[1], "dash", "bottom right")]
    curves = []
    for (name, values), (colour, dash, position) in zip(shares.items(), styles, strict=True):
        counts = np.arange(1, len(values) + 1)
        line = {"color": colour, "width": 3, "dash": dash}
        marker = {"size": np.where(counts == labelled, 10, 0), "opacity": 1, "line_width": 0}
        curves.append(scatter(counts, values, "lines+markers", name, line=line, marker=marker))
        _label(curves[-1], labelled, position)
    ticks = [1, 3, 10, 30, 100, 300]
    return figure(
        curves,
        xaxis={"title": "Strongest directions", "type": "log", "tickvals": ticks},
        yaxis={"title": "Share of the objective (%)", "range": [0, 102]},
    )


def hub_bars(
    words: list[str], by_cosine: Indices, penalised: Indices | None, colour: str
) -> go.Figure:
    series: Series = {"Cosine": (by_cosine, {"color": colour})}
    if penalised is not None:
        series["Penalised"] = (penalised, {"color": NEUTRAL, "pattern": _HATCHED})
    return _word_bars(words, series, "Times chosen")


def trip_bars(choices: Choices, by_cosine: Choices | None) -> go.Figure:
    """With the choices `by_cosine`, all words' P@1 is shown without the penalty and with it."""
    scores = {
        "Comes<br>back": (choices.accuracy(returning=True), ACCENT),
        "Does<br>not": (choices.accuracy(returning=False), NEUTRAL),
        "All": (choices.accuracy(), FAINT),
    }
    if by_cosine is not None:
        scores["All, by<br>cosine"] = (by_cosine.accuracy(), FAINT)
    bars = {
        f"{name}<br>({score.total:,})": (score.percent, f"{score.percent:.0f}%", colour)
        for name, (score, colour) in scores.items()
    }
    return _columns(bars, "P@1 (%)", 100)


def _columns(bars: dict[str, tuple[float, str, str]], title: str | None, top: int) -> go.Figure:
    """Each name's height, label and colour."""
    heights, texts, colours = zip(*bars.values(), strict=True)
    columns = go.Bar(
        x=list(bars),
        y=heights,
        text=texts,
        marker_color=colours,
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return figure(
        [columns], xaxis={"tickangle": 0}, yaxis={"title": title, "range": [0, 1.04 * top]}
    )


def _label(curve: go.Scatter, at: int, position: str) -> None:
    texts = [f"{y:.0f}%" if x == at else "" for x, y in zip(curve.x, curve.y, strict=True)]
    curve.update(mode=f"{curve.mode}+text", text=texts, textposition=position)


def _curve(
    name: str,
    x: list[int],
    y: list[float],
    colour: str,
    symbol: str = "circle",
    dash: str = "solid",
) -> go.Scatter:
    line = {"color": colour, "dash": dash, "width": 4 if dash == "solid" else 2}
    marker = {"symbol": symbol, "size": 10 if dash == "solid" else 7}
    return scatter(x, y, "lines+markers", name, line=line, marker=marker, cliponaxis=False)


def _along(curves: list[go.Scatter], chosen: int, x_title: str, y_title: str) -> go.Figure:
    """Curves over a logarithmic axis, with a band at the slider's value.

    The legend gives the values there, which may lie too close to be written on the curves.
    """
    for curve in curves:
        curve.hovertemplate = f"{curve.name}: %{{y:.1f}}%<extra></extra>"
        value = curve.y[curve.x.index(chosen) if len(curve.x) > 1 else 0]
        curve.name += f": <b>{value:.0f}%</b>"
    band = decoration([chosen] * 2, [0, 104], "lines", line={"color": FAINT, "width": 22})
    ticks = {"tickvals": curves[0].x, "tickformat": ",", "tickangle": 0}
    return figure(
        [band, *curves],
        hovermode="x unified",
        xaxis={"title": f"{x_title} (log scale)", "type": "log", **ticks},
        yaxis={"title": y_title, "range": [0, 104]},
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
            text=[f"{value:.0f}" for value in values],
            textposition="outside",
            constraintext="none",
            hovertemplate="%{y}: %{x:.3~g}",
        )
        for name, (values, marker) in series.items()
    ]
    drawn = figure(
        bars,
        xaxis={"title": title, "range": [0, 1.22 * most]},
        yaxis={"type": "category", "autorange": "reversed", "ticksuffix": " "},
    )
    # Over the words too, since long ones leave the plot too narrow for the legend.
    return drawn.update_layout(showlegend=True, legend_x=-0.25)
