"""The 3 x 3 doubly stochastic matrices as a hexagon, and a few of them in full."""

from itertools import combinations

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from bli_app.figures import parts
from bli_app.figures.colours import FAINT, NEUTRAL, method_colour
from bli_app.figures.parts import bare_axis, decoration, figure, segments, text_at
from bli_core.analysis import polytope
from bli_core.analysis.polytope import CORNERS, PERMUTATIONS, REGULARISATIONS, DirectionChoice

HARD, SOFT = method_colour("sgm"), method_colour("goat")


def corner_names(choice: DirectionChoice) -> dict[int, str]:
    """Q₁, Q₂ and so on for the best permutations."""
    return {corner: f"Q{digit}" for corner, digit in zip(choice.best, "₁₂₃₄₅₆", strict=False)}


def hexagon(choice: DirectionChoice, place: int) -> go.Figure:
    """The corners, and the soft step's path with a star at `REGULARISATIONS[place]`."""
    names, best = corner_names(choice), CORNERS[list(choice.best)]
    labels = [
        f"<b>{names.get(corner, '')}</b> {''.join(str(column + 1) for column in columns)}"
        f"<br>score {choice.scores[corner]:.4g}"
        for corner, columns in enumerate(PERMUTATIONS)
    ]
    # In this polytope every two corners share an edge.
    edges = CORNERS[np.array(list(combinations(range(len(CORNERS)), 2)))]
    outline, (x, y) = np.vstack([CORNERS, CORNERS[:1]]), polytope.project(choice.soft_plans).T
    beside = CORNERS[:, 0] * 1.1 + [0, 0, 0.23, 0, 0, -0.23]
    square = {"color": HARD, "size": 15, "symbol": "square"}
    star = {"color": SOFT, "size": 22, "symbol": "star"}
    path = parts.scatter(x, y, "lines+markers", line={"color": SOFT, "width": 3})
    template = "Regularisation %{customdata}<extra></extra>"
    traces = [
        segments(edges, color=FAINT, width=1),
        decoration(outline[:, 0], outline[:, 1], "lines+markers", line_color=NEUTRAL),
        segments(np.stack([0 * best, best], axis=1), color=HARD, dash="dash"),
        text_at(beside, CORNERS[:, 1] * 1.27, labels, cliponaxis=False),
        decoration(best[:, 0], best[:, 1], "markers", "Hard step", marker=square),
        path.update(customdata=REGULARISATIONS, hovertemplate=template),
        decoration(x[[place]], y[[place]], "markers", "Soft step", marker=star),
    ]
    across, up = bare_axis(-1.65, 1.65), bare_axis(-1.35, 1.35, scaleanchor="x")
    return figure(traces, xaxis=across, yaxis=up)


def step_matrices(choice: DirectionChoice, place: int) -> go.Figure:
    """The soft step above the best permutations, which stand two to a row."""
    panels = [("Soft step", choice.soft_plans[place], SOFT, -0.2, 0.0, 2.4)]
    for at, (corner, name) in enumerate(corner_names(choice).items()):
        matrix = polytope.PERMUTATION_MATRICES[corner]
        panels.append((name, matrix, HARD, 3.8 * (at % 2), 9 + 4.8 * (at // 2), 1.0))
    traces = []
    for name, matrix, colour, left, top, cell in panels:
        x, y = (start + cell * (np.arange(3) + 0.5) for start in (left, top))
        colours = [f"rgba{(*hex_to_rgb(colour), alpha)}" for alpha in (0.08, 0.7)]
        traces.append(parts.heatmap(matrix, colours, gap=2, x=x, y=y, hoverinfo="skip"))
        # Text of its own takes the theme's colour, which a heat map's labels do not.
        texts = [*(f"{round(value, 2):g}" for value in matrix.flat), f"<b>{name}</b>"]
        traces.append(text_at([*np.tile(x, 3), x[1]], [*np.repeat(y, 3), top - 0.6], texts))
    depth = panels[-1][4] + 3
    across, down = bare_axis(-0.3, 7.1), bare_axis(depth + 0.1, -1.2)
    return figure(traces, int(66 + 23 * depth), xaxis=across, yaxis=down)
