"""Two noisy graphs, and what matching them gives under shuffled node order."""

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.colours import NEUTRAL, SEED, method_colour, method_symbol
from bli_app.figures.parts import bare_axis, decoration, figure, overlaid_edges, ring, scatter
from bli_core.analysis.noisy_graphs import SHUFFLES, ShuffleTrial
from bli_core.arrays import Floats

LABELS = {"sgm": "FAQ", "goat": "GOAT"}
_HEIGHT = 290


def graph_pair(trial: ShuffleTrial, seeds: int) -> go.Figure:
    points = ring(len(trial.source))
    edges = overlaid_edges(points, (trial.source > 0, trial.target > 0), ("A", "B"), width=1)
    x, y = points.T
    diamond = {"color": SEED, "size": 14, "symbol": "diamond"}
    nodes = [
        decoration(x[seeds:], y[seeds:], "markers", "Node", marker={"color": NEUTRAL, "size": 8}),
        decoration(x[:seeds], y[:seeds], "markers", "Seed", marker=diamond),
    ]
    axis = bare_axis(-1.08, 1.08)
    return figure([*edges, *nodes], 400, xaxis=axis, yaxis=axis | {"scaleanchor": "x"})


def accuracy_by_shuffle(trial: ShuffleTrial) -> go.Figure:
    dots = [_dots(method, runs.percent_right) for method, runs in trial.reruns.items()]
    x = {"title": "Node order", "tick0": 1, "dtick": 2, "range": [0.3, SHUFFLES + 0.7]}
    return figure(dots, _HEIGHT, xaxis=x, yaxis={"title": "Nodes right (%)", "range": [-6, 106]})


def first_step_sizes(trial: ShuffleTrial) -> go.Figure:
    lines = [
        _dots(method, runs.step_sizes[0]).update(mode="lines+markers", line_width=1)
        for method, runs in trial.reruns.items()
    ]
    x = {"title": "Step", "dtick": 1 if max(len(line.x) for line in lines) <= 12 else 5}
    return figure(lines, _HEIGHT, xaxis=x, yaxis={"title": "Step size", "range": [-0.06, 1.06]})


def _dots(method: str, values: Floats) -> go.Scatter:
    numbers, symbol = np.arange(1, len(values) + 1), method_symbol(method)
    # The squares are larger, so that a circle on the same spot does not hide one.
    marker = {"symbol": symbol, "size": 14 if symbol == "square" else 10}
    dots = scatter(numbers, values, "markers", LABELS[method], marker=marker)
    return dots.update(line_color=method_colour(method), hovertemplate="%{y:.3~g}")
