"""The tour's pictures of words: two shapes to turn, and two graphs to compare."""

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.colours import FAINT, NEUTRAL
from bli_app.figures.labels import label_sides, literal, literals
from bli_app.figures.parts import bare_axis, figure, overlaid_edges, ring, segments, text_at
from bli_core.analysis.tour.shapes import Pictures, WordGraphs, turned
from bli_core.analysis.tour.words import TOPIC_WORDS

Pair = tuple[str, str]

# The plot's height in the smallest window. Labels that fit there fit in any.
_PLOT_PIXELS = 300
_NAMED_A_TOPIC = 2


def two_shapes(pictures: Pictures, degrees: int, names: Pair, colours: Pair) -> go.Figure:
    sides = np.array([turned(pictures.source, degrees), pictures.target])
    words = [pictures.source_words, pictures.target_words]
    reach = 1.06 * np.linalg.norm(sides, axis=2).max()
    traces = [segments(sides.swapaxes(0, 1), color=FAINT, width=1)]
    named = np.flatnonzero(np.arange(len(pictures.source)) % TOPIC_WORDS < _NAMED_A_TOPIC)
    # Pair by pair, so that a word and its translation get the first pick of the free places.
    positions = label_sides(
        sides[:, named].swapaxes(0, 1).reshape(-1, 2) * _PLOT_PIXELS / (2 * reach),
        [side[place] for place in named for side in words],
    )
    for side, symbol in enumerate(("circle", "diamond")):
        placed = dict(zip(named.tolist(), positions[side::2], strict=True))
        where = [placed.get(place) for place in range(len(words[side]))]
        shown = literals(words[side])
        traces.append(
            go.Scatter(
                x=sides[side, :, 0],
                y=sides[side, :, 1],
                name=names[side],
                mode="markers+text",
                marker={
                    "color": colours[side],
                    "symbol": symbol,
                    "size": [11 if at else 6 for at in where],
                    "opacity": [1 if at else 0.45 for at in where],
                    "line_width": 0,
                },
                text=[word if at else "" for word, at in zip(shown, where, strict=True)],
                textposition=[at or "top center" for at in where],
                textfont_color=colours[side],
                hovertext=shown,
                hoverinfo="text",
                cliponaxis=False,
            )
        )
    axis = bare_axis(-reach, reach)
    return figure(traces, xaxis=axis, yaxis=axis | {"scaleanchor": "x"})


def two_graphs(graphs: WordGraphs, links: int, names: Pair, colours: Pair) -> go.Figure:
    """Each node is named outside the ring, by its source word and then its target word."""
    points = ring(len(graphs.source))
    labels = [
        f'<span style="color:{colours[0]}">{literal(word)}</span><br>'
        f'<span style="color:{colours[1]}">{literal(target)}</span>'
        for word, target in zip(graphs.source_words, graphs.target_words, strict=True)
    ]
    x, y = points.T
    upright = np.where(y > 0.9, "top", np.where(y < -0.9, "bottom", "middle"))
    positions = [
        f"{level} {'right' if across > 0 else 'left'}"
        for level, across in zip(upright, x, strict=True)
    ]
    # The spans inherit this colour's opacity, and the theme's is translucent.
    font = {"color": NEUTRAL, "size": 15}
    dots = {"color": NEUTRAL, "size": 11}
    nodes = text_at(x, y, labels, positions, marker=dots, textfont=font, cliponaxis=False)
    return figure(
        [*overlaid_edges(points, graphs.links(links), names, colours), nodes],
        showlegend=True,
        xaxis=bare_axis(-1.3, 1.3),
        yaxis=bare_axis(-1.3, 1.42, scaleanchor="x"),
    )
