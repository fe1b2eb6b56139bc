"""Two noisy graphs, and what matching them gives under shuffled node order."""

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.strokes import BARE_AXIS, overlaid_edges, ring
from bli_app.figures.style import NEUTRAL, SEED, figure, method_colour, method_symbol
from bli_core.analysis.noisy_graphs import SHUFFLES, ShuffleTrial
from bli_core.arrays import Floats

LABELS = {"sgm": "FAQ", "goat": "GOAT"}
_HEIGHT = 290


def graph_pair(trial: ShuffleTrial, seeds: int) -> go.Figure:
    points = ring(len(trial.source))
    edges = overlaid_edges(points, (trial.source > 0, trial.target > 0), ("A", "B"), width=1)
    nodes = [
        go.Scatter(x=x, y=y, name=name, mode="markers", marker=marker, hoverinfo="skip")
        for name, (x, y), marker in (
            ("Node", points[seeds:].T, {"color": NEUTRAL, "size": 8}),
            ("Seed", points[:seeds].T, {"color": SEED, "size": 14, "symbol": "diamond"}),
        )
    ]
    axis = BARE_AXIS | {"range": [-1.08, 1.08]}
    return figure([*edges, *nodes], 400, xaxis=axis, yaxis=axis | {"scaleanchor": "x"})


def accuracy_by_shuffle(trial: ShuffleTrial) -> go.Figure:
    dots = [_dots(method, runs.percent_right) for method, runs in trial.reruns.items()]
    return figure(
        dots,
        _HEIGHT,
        xaxis={"title": "Node order", "tick0": 1, "dtick": 2, "range": [0.3, SHUFFLES + 0.7]},
        yaxis={"title": "Nodes right (%)", "range": [-6, 106]},
    )


def first_step_sizes(trial: ShuffleTrial) -> go.Figure:
    lines = [
        _dots(method, runs.step_sizes[0]).update(mode="lines+markers", line_width=1)
        for method, runs in trial.reruns.items()
    ]
    longest = max(len(line.x) for line in lines)
    return figure(
        lines,
        _HEIGHT,
        xaxis={"title": "Step", "dtick": 1 if longest <= 12 else 5},
        yaxis={"title": "Step size", "range": [-0.06, 1.06]},
    )


def _dots(method: str, values: Floats) -> go.Scatter:
    # The squares are larger, so that a circle on the same spot does not hide one.
    size = 14 if method_symbol(method) == "square" else 10
    return go.Scatter(
        x=np.arange(1, len(values) + 1),
        y=values,
        name=LABELS[method],
        mode="markers",
        line_color=method_colour(method),
        marker={"symbol": method_symbol(method), "size": size},
        hovertemplate="%{y:.3~g}",
    )
