"""Graph matching step by step, and iterative systems round by round."""

import math
from collections.abc import Mapping
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.colours import FAINT, NEUTRAL, RIGHT, WRONG, method_symbol, run_colour
from bli_app.figures.parts import GRIDLESS, decoration, figure, scatter
from bli_core import Run
from bli_core.analysis.trajectory import Landscape, RoundCurves, StepCurves
from bli_core.arrays import Floats
from bli_core.evaluation.report import marked


def _line(label: str, run: Run, x: Floats, y: Floats) -> go.Scatter:
    line = {"color": run_colour(run), "dash": "dot" if "(" in label else "solid"}
    marker = {"symbol": method_symbol(run.settings.method), "size": 7}
    name = marked(label, run.collapsed)
    return scatter(x, y, "lines+markers", name, line=line, marker=marker, cliponaxis=False)


def _from_zero(traces: list[go.Scatter], height: int, x_title: str, y_title: str) -> go.Figure:
    y = {"title": y_title, "rangemode": "tozero"}
    return figure(traces, height, showlegend=True, xaxis_title=x_title, yaxis=y)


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
        lines.append(scatter([0, last], [reference] * 2, "lines", "Gold", line=style))
    drawn = _from_zero(lines, 290, "Step", unit).update_layout(hovermode="x unified")
    return _with_scores(drawn, runs, lines) if measure == "p_at_1" else drawn


def _with_scores(drawn: go.Figure, runs: Mapping[str, Run], lines: list[go.Scatter]) -> go.Figure:
    """Lead each curve on to the P@1 of its run's answers, which its last point need not be."""
    first, last = int(lines[0].x[0]), int(max(line.x[-1] for line in lines))
    spacing = 1 if last <= 6 else 5 * math.ceil(last / 30)
    end = last + max(1, last / 5)
    scores = [run.accuracy.percent for run in runs.values()]
    for run, line, score in zip(runs.values(), lines, scores, strict=True):
        x, y, colour = [line.x[-1], end], [line.y[-1], score], run_colour(run)
        lead = decoration(x, y, "lines+markers+text", text=["", f"{score:.1f}%"], cliponaxis=False)
        lead.textposition = "top center" if score == max(scores) else "bottom center"
        lead.line = {"color": colour, "dash": "dot", "width": 1}
        lead.marker = {"symbol": "star", "size": [0, 14], "color": colour, "opacity": 1}
        drawn.add_trace(lead)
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
    heights = land.objective(x[None, :], y[:, None]).astype(np.float32)
    contours = go.Contour(x=x, y=y, z=heights, line_width=1, showscale=False, hoverinfo="skip")
    contours.contours = {"coloring": "lines", "showlabels": True, "labelformat": ".4~s"}
    traces = [contours.update(colorscale=[[0, NEUTRAL], [1, NEUTRAL]])]
    for place, ((label, run), path) in enumerate(zip(runs.items(), land.paths, strict=True)):
        # Numbered only while the steps are long enough for their numbers to be apart.
        apart = np.linalg.norm(np.diff(path, axis=0) / (high - low), axis=1) > 0.035
        numbers = land.first_step + np.arange(len(path))
        texts = [
            str(n or "start") if a else "" for n, a in zip(numbers, [True, *apart], strict=True)
        ]
        line = _line(label, run, *path.T).update(
            text=texts,
            textposition="bottom right" if place % 2 else "top left",
            customdata=np.column_stack([numbers, curves[label].objective[numbers]]),
            hovertemplate="Step %{customdata[0]}, objective %{customdata[1]:,.0f}",
        )
        traces.append(line.update(mode="lines+markers+text", marker_size=9, line_width=3))
    across = {"title": "First principal direction of the steps", "range": [low[0], high[0]]}
    up = {"title": "Second direction", "range": [low[1], high[1]]}
    axes = {"xaxis": across | GRIDLESS, "yaxis": up | GRIDLESS}
    return figure(traces, 440, zoomable=True, showlegend=True, **axes)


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
    drawn = _from_zero(bars, 360, "Round", "Pairs")
    return drawn.update_layout(barmode="stack", legend_traceorder="normal")


def accuracy_by_round(run: Run, curves: RoundCurves) -> go.Figure:
    rounds, stages = np.arange(1, len(curves.stages) + 1), np.array(curves.stages)
    traces = [decoration(rounds, curves.p_at_1, "lines", line_color=run_colour(run))]
    symbols = cycle(("circle", "diamond-open", "square", "triangle-up-open"))
    for stage, symbol in zip(dict.fromkeys(curves.stages), symbols, strict=False):
        marker = {"color": run_colour(run), "size": 9, "symbol": symbol}
        x, y = rounds[stages == stage], curves.p_at_1[stages == stage]
        traces.append(scatter(x, y, "markers", f"{stage} stage", marker=marker))
    return _with_scores(_from_zero(traces, 360, "Round", "P@1 (%)"), {run.label: run}, traces[:1])
