"""The 3 x 3 doubly stochastic matrices as a hexagon, and a few of them in full."""

from itertools import combinations

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from bli_app.figures.strokes import BARE_AXIS, decoration, segments
from bli_app.figures.style import FAINT, NEUTRAL, figure, method_colour
from bli_core.analysis.polytope import (
    CORNERS,
    PERMUTATION_MATRICES,
    PERMUTATIONS,
    REGULARISATIONS,
    DirectionChoice,
    project,
)

HARD, SOFT = method_colour("sgm"), method_colour("goat")


def corner_names(choice: DirectionChoice) -> dict[int, str]:
    """Q₁, Q₂ and so on for the best permutations."""
    return {corner: f"Q{digit}" for corner, digit in zip(choice.best, "₁₂₃₄₅₆", strict=False)}


def hexagon(choice: DirectionChoice, place: int) -> go.Figure:
    """The corners, and the soft step's path with a star at `REGULARISATIONS[place]`."""
    names, path, best = corner_names(choice), project(choice.soft_plans), list(choice.best)
    labels = [
        f"<b>{names.get(corner, '')}</b> {''.join(str(column + 1) for column in columns)}"
        f"<br>score {choice.scores[corner]:.4g}"
        for corner, columns in enumerate(PERMUTATIONS)
    ]
    # In this polytope every two corners share an edge.
    edges = CORNERS[np.array(list(combinations(range(len(CORNERS)), 2)))]
    outline = np.vstack([CORNERS, CORNERS[:1]])
    traces = [
        segments(edges, line={"color": FAINT, "width": 1}, showlegend=False),
        decoration(outline[:, 0], outline[:, 1], "lines+markers", line_color=NEUTRAL),
        segments(
            np.stack([0 * CORNERS[best], CORNERS[best]], axis=1),
            line={"color": HARD, "dash": "dash"},
            showlegend=False,
        ),
        decoration(
            CORNERS[:, 0] * 1.1 + [0, 0, 0.23, 0, 0, -0.23],
            CORNERS[:, 1] * 1.27,
            text=labels,
            cliponaxis=False,
        ),
        go.Scatter(
            x=CORNERS[best, 0],
            y=CORNERS[best, 1],
            name="Hard step",
            mode="markers",
            marker={"color": HARD, "size": 15, "symbol": "square"},
            hoverinfo="skip",
        ),
        go.Scatter(
            x=path[:, 0],
            y=path[:, 1],
            name="Path",
            mode="lines+markers",
            line={"color": SOFT, "width": 3},
            customdata=REGULARISATIONS,
            hovertemplate="Regularisation %{customdata}<extra></extra>",
            showlegend=False,
        ),
        go.Scatter(
            x=path[[place], 0],
            y=path[[place], 1],
            name="Soft step",
            mode="markers",
            marker={"color": SOFT, "size": 22, "symbol": "star"},
            hoverinfo="skip",
        ),
    ]
    return figure(
        traces,
        xaxis=BARE_AXIS | {"range": [-1.65, 1.65]},
        yaxis=BARE_AXIS | {"range": [-1.35, 1.35], "scaleanchor": "x"},
    )


def step_matrices(choice: DirectionChoice, place: int) -> go.Figure:
    """The soft step above the best permutations, which stand two to a row."""
    names = corner_names(choice)
    panels = [("Soft step", choice.soft_plans[place], SOFT, -0.2, 0.0, 2.4)] + [
        (name, PERMUTATION_MATRICES[corner], HARD, 3.8 * (at % 2), 9 + 4.8 * (at // 2), 1.0)
        for at, (corner, name) in enumerate(names.items())
    ]
    traces: list[go.Heatmap | go.Scatter] = []
    for name, matrix, colour, left, top, cell in panels:
        centres = cell * (np.arange(3) + 0.5)
        traces += [
            go.Heatmap(
                x=left + centres,
                y=top + centres,
                z=matrix,
                name=name,
                zmin=0,
                zmax=1,
                colorscale=[f"rgba{(*hex_to_rgb(colour), alpha)}" for alpha in (0.08, 0.7)],
                xgap=2,
                ygap=2,
                showscale=False,
                hoverinfo="skip",
            ),
            # Text of its own takes the theme's colour, which a heat map's labels do not.
            decoration(
                [*np.tile(left + centres, 3), left + centres[1]],
                [*np.repeat(top + centres, 3), top - 0.6],
                text=[*(f"{round(value, 2):g}" for value in matrix.flat), f"<b>{name}</b>"],
            ),
        ]
    depth = panels[-1][4] + 3
    return figure(
        traces,
        int(66 + 23 * depth),
        showlegend=False,
        xaxis=BARE_AXIS | {"range": [-0.3, 7.1]},
        yaxis=BARE_AXIS | {"range": [depth + 0.1, -1.2]},
    )
