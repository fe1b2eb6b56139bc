"""Graph matching step by step, and iterative systems round by round."""

import math
from collections.abc import Mapping
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.strokes import decoration
from bli_app.figures.style import FAINT, NEUTRAL, RIGHT, WRONG, figure, method_colour, method_symbol
from bli_core.analysis.trajectory import Landscape, RoundCurves, StepCurves
from bli_core.arrays import Floats
from bli_core.evaluation.report import marked
from bli_core.evaluation.run import Run


def _line(label: str, run: Run, x: Floats, y: Floats, **more: object) -> go.Scatter:
    method = run.settings.method
    return go.Scatter(
        x=x,
        y=y,
        name=marked(label, run.collapsed),
        mode="lines+markers",
        cliponaxis=False,
        line={"color": method_colour(method), "dash": "dot" if "(" in label else "solid"},
        marker={"symbol": method_symbol(method), "size": 7},
        **more,
    )


def by_step(
    runs: Mapping[str, Run],
    curves: Mapping[str, StepCurves],
    measure: str,
    unit: str,
    reference: float | None = None,
) -> go.Figure:
    """One field of the curves, with the right matching's value as a dashed line if given."""
    series = {label: getattr(curves[label], measure) for label in runs}
    lines = [_line(label, runs[label], np.arange(len(y)) * 1.0, y) for label, y in series.items()]
    if reference is not None:
        last = max(map(len, series.values())) - 1
        style = {"color": NEUTRAL, "dash": "dash"}
        lines.append(
            go.Scatter(x=[0, last], y=[reference] * 2, name="Gold", mode="lines", line=style)
        )
    drawn = figure(
        lines,
        290,
        showlegend=True,
        hovermode="x unified",
        xaxis_title="Step",
        yaxis={"title": unit, "rangemode": "tozero"},
    )
    return _with_scores(drawn, runs, lines) if measure == "p_at_1" else drawn


def _with_scores(drawn: go.Figure, runs: Mapping[str, Run], lines: list[go.Scatter]) -> go.Figure:
    """Lead each curve on to the P@1 of its run's answers, which its last point need not be."""
    first, last = int(lines[0].x[0]), int(max(line.x[-1] for line in lines))
    spacing = 1 if last <= 6 else 5 * math.ceil(last / 30)
    end = last + max(1, last / 5)
    scores = [run.accuracy.percent for run in runs.values()]
    for run, line, score in zip(runs.values(), lines, scores, strict=True):
        colour = method_colour(run.settings.method)
        drawn.add_scatter(
            x=[line.x[-1], end],
            y=[line.y[-1], score],
            text=["", f"{score:.1f}%"],
            textposition="top center" if score == max(scores) else "bottom center",
            mode="lines+markers+text",
            line={"color": colour, "dash": "dot", "width": 1},
            marker={"symbol": "star", "size": [0, 14], "color": colour, "opacity": 1},
            cliponaxis=False,
            hoverinfo="skip",
            showlegend=False,
        )
    ticks = [tick for tick in range(0, last + 1, spacing) if tick >= first]
    drawn.update_yaxes(autorangeoptions_include=1.12 * max(scores))  # Room for the top label.
    return drawn.update_xaxes(
        tickvals=[*ticks, end],
        ticktext=[*map(str, ticks), "Answers"],
        tickangle=0,
        range=[first - 0.03 * end, 1.12 * end],
    )


def paths_over_contours(
    runs: Mapping[str, Run], curves: Mapping[str, StepCurves], land: Landscape
) -> go.Figure:
    points = np.concatenate(land.paths)
    margin = 0.1 * np.ptp(points, axis=0) + 0.01 * np.ptp(points) + 1e-6
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    x, y = np.linspace(low, high, 60).T
    traces = [
        go.Contour(
            x=x,
            y=y,
            z=land.objective(x[None, :], y[:, None]).astype(np.float32),
            colorscale=[[0, NEUTRAL], [1, NEUTRAL]],
            contours={"coloring": "lines", "showlabels": True, "labelformat": ".4~s"},
            line_width=1,
            showscale=False,
            hoverinfo="skip",
        )
    ]
    for place, ((label, run), path) in enumerate(zip(runs.items(), land.paths, strict=True)):
        # Numbered only while the steps are long enough for their numbers to be apart.
        apart = np.linalg.norm(np.diff(path, axis=0) / (high - low), axis=1) > 0.035
        numbers = land.first_step + np.arange(len(path))
        texts = [
            str(n or "start") if a else "" for n, a in zip(numbers, [True, *apart], strict=True)
        ]
        line = _line(
            label,
            run,
            *path.T,
            text=texts,
            textposition="bottom right" if place % 2 else "top left",
            customdata=np.column_stack([numbers, curves[label].objective[numbers]]),
            hovertemplate="Step %{customdata[0]}, objective %{customdata[1]:,.0f}",
        )
        traces.append(line.update(mode="lines+markers+text", marker_size=9, line_width=3))
    bare = {"showgrid": False, "zeroline": False}
    return figure(
        traces,
        440,
        zoomable=True,
        showlegend=True,
        xaxis={
            "title": "First principal direction of the steps",
            "range": [low[0], high[0]],
            **bare,
        },
        yaxis={"title": "Second direction", "range": [low[1], high[1]], **bare},
    )


def pairs_by_round(curves: RoundCurves) -> go.Figure:
    rounds = np.arange(1, len(curves.stages) + 1)
    parts = {
        "Right": (curves.right, RIGHT),
        "Wrong": (curves.listed - curves.right, WRONG),
        "Not in the dictionary": (curves.passed - curves.listed, FAINT),
    }
    bars = [
        go.Bar(x=rounds, y=counts, name=name, marker_color=colour, hovertext=curves.stages)
        for name, (counts, colour) in parts.items()
        if counts.any()
    ]
    return _by_round(bars, "Pairs").update_layout(barmode="stack", legend_traceorder="normal")


def accuracy_by_round(run: Run, curves: RoundCurves) -> go.Figure:
    rounds, stages = np.arange(1, len(curves.stages) + 1), np.array(curves.stages)
    colour = method_colour(run.settings.method)
    line = {"color": colour}
    traces = [decoration(rounds, curves.p_at_1, "lines", line=line)]
    symbols = cycle(("circle", "diamond-open", "square", "triangle-up-open"))
    for stage, symbol in zip(dict.fromkeys(curves.stages), symbols, strict=False):
        marker = {"color": colour, "size": 9, "symbol": symbol}
        x, y = rounds[stages == stage], curves.p_at_1[stages == stage]
        traces.append(go.Scatter(x=x, y=y, name=f"{stage} stage", mode="markers", marker=marker))
    return _with_scores(_by_round(traces, "P@1 (%)"), {run.label: run}, traces[:1])


def _by_round(traces: list[go.Bar] | list[go.Scatter], unit: str) -> go.Figure:
    return figure(
        traces,
        360,
        showlegend=True,
        xaxis_title="Round",
        yaxis={"title": unit, "rangemode": "tozero"},
    )
