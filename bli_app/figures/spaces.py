"""The two languages in one picture, whole and around one word."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.colours import ACCENT, NEUTRAL, OUTCOME_COLOURS, RIGHT, WRONG, language_colours
from bli_app.figures.labels import bold, label_sides, literal, literals
from bli_app.figures.parts import GRIDLESS, Style, broken_line, figure, highlight
from bli_core import Task
from bli_core.analysis.projection import Positions, WordPairs
from bli_core.analysis.word_surroundings import Surroundings
from bli_core.arrays import Floats, Indices

HEIGHT = 400
# WebGL is faster for many points, but it covers the labels.
MOST_SVG_PAIRS = 800
LABELLED_WORDS = 16
_PIXELS = np.array([520, HEIGHT - 50])
_SYMBOLS = ("circle", "diamond")
_BARE = GRIDLESS | {"showticklabels": False}


class Canvas(NamedTuple):
    """What stays put while the map changes: the words, the languages' names, the axes' ends."""

    task: Task
    languages: tuple[str, str]
    bounds: Floats


def bounds_of(*points: Floats) -> Floats:
    """A (2, dimensions) box around the points, with room for labels."""
    low, high = np.min([p.min(0) for p in points], 0), np.max([p.max(0) for p in points], 0)
    margin = 0.06 * (high - low) + 1e-6
    return np.array([low - margin, high + margin])


def word_map(
    canvas: Canvas, picture: Positions, pairs: WordPairs, shown: Indices, row: int, found: Indices
) -> go.Figure:
    """The pairs at the places `shown`, with source `row` and the source rows `found` ringed.

    A point's custom data is the source row of its pair.
    """
    task, bounds, flat = canvas.task, canvas.bounds, picture.source.shape[1] == 2
    rows, columns = pairs.rows[shown], pairs.columns[shown]
    starts, ends = picture.source[rows], picture.target[columns]
    dense = len(shown) > MOST_SVG_PAIRS
    draw = partial(_trace, go.Scatter3d if not flat else go.Scattergl if dense else go.Scatter)
    traces = []
    for outcome in ("wrong", "right", "seed"):
        members = pairs.outcomes[shown] == outcome
        line = {"color": OUTCOME_COLOURS[outcome], "width": 1.2 if flat else 2}
        opacity = 0.9 if outcome == "seed" else 0.25 if dense else 0.7
        links = broken_line(starts[members], ends[members])
        traces.append(draw(links, "lines", outcome, line=line, opacity=opacity, legendrank=2000))
    size = (4 if dense else 5.5) if flat else 2.5
    for side, (points, indices) in enumerate([(starts, rows), (ends, columns)]):
        traces.append(draw(points, **_words(canvas, side, indices, size), customdata=rows.tolist()))

    own = pairs.columns[pairs.rows == row]
    ringed = np.concatenate([picture.source[[row]], picture.target[own], picture.source[found]])
    traces.append(draw(ringed, "markers", marker=highlight(15 if flat else 7, 3)))
    if len(own):
        traces.append(draw(ringed[:2], "lines", line={"color": ACCENT, "width": 3}))
    words = [task.source.words[row], *(task.target.words[column] for column in own)]
    words += [task.source.words[each] for each in found[:LABELLED_WORDS]]
    if not flat:
        traces.append(draw(ringed[: len(words)], "text", text=list(map(bold, literals(words)))))
        bare = {"title": "", "showticklabels": False, "showspikes": False}
        x, y, z = (bare | {"range": limits} for limits in bounds.T.tolist())
        scene = {"xaxis": x, "yaxis": y, "zaxis": z, "aspectmode": "cube"}
        return _framed(traces, scene=scene, scene_camera_eye={"x": 1.1, "y": 1.1, "z": 0.7})

    # Common words of the fixed language name the regions, so the names stay put.
    common = np.argsort(columns)[: max(len(columns) // 4, 2 * LABELLED_WORDS)]
    spread = ends[common] / np.ptp(bounds, axis=0)
    landmarks = common[_far_apart(spread, 0 if len(found) else LABELLED_WORDS)]
    points = np.concatenate([ringed[: len(words)], ends[landmarks]])
    names = words + [task.target.words[column] for column in columns[landmarks]]
    traces.append(_labels(bounds, points, names, len(words), drop_covered=True))
    return _flat(traces, bounds).update_layout(dragmode="pan")


def word_zoom(
    canvas: Canvas, around: Surroundings, points: Floats, gold: Indices, answer: int | None
) -> go.Figure:
    """A word and its neighbours, with lines to its right translations and to any other answer."""
    task, split = canvas.task, len(around.rows)
    words = [task.source.words[row] for row in around.rows]
    words += [task.target.words[column] for column in around.columns]
    traces = []
    wrong = [] if answer is None or answer in gold else [answer]
    for name, columns, colour, dash in (
        ("gold", gold, RIGHT, "solid"),
        ("wrong answer", wrong, WRONG, "dot") if len(gold) else ("answer", wrong, NEUTRAL, "dot"),
    ):
        ends = points[split:][np.isin(around.columns, columns)]
        if len(ends):
            line = {"color": colour, "width": 2.5, "dash": dash}
            links = broken_line(points[[0] * len(ends)], ends)
            traces.append(_trace(go.Scatter, links, "lines", name, line=line, legendrank=2000))
    sources = _words(canvas, 0, around.rows, [17] + [10] * (split - 1))
    targets = _words(canvas, 1, around.columns, [10] * len(around.columns))
    traces += [
        _trace(go.Scatter, points[:split], **sources, customdata=around.rows.tolist()),
        _trace(go.Scatter, points[split:], **targets),
        _labels(canvas.bounds, points, words, 1, drop_covered=False),
    ]
    return _flat(traces, canvas.bounds)


def _trace(kind: Any, points: Floats, mode: str, name: str | None = None, **style: Any) -> Any:
    """In 2D or 3D. It is in the legend if it has a name, and has tooltips if it has a template."""
    style |= zip("xyz", points.T.astype(np.float32), strict=False)
    style |= {"name": name} if name else {"showlegend": False}
    return kind(mode=mode, hoverinfo=None if "hovertemplate" in style else "skip", **style)


def _words(canvas: Canvas, side: int, rows: Indices, size: float | list[int]) -> Style:
    """The keywords of `_trace` for some words of the source (0) or the target (1)."""
    vectors = (canvas.task.source, canvas.task.target)[side]
    marker = {"color": language_colours(canvas.task)[side], "symbol": _SYMBOLS[side], "size": size}
    return {
        "mode": "markers",
        "name": literal(canvas.languages[side]),
        "marker": marker | {"opacity": 0.9, "line_width": 0},
        "text": literals(vectors.words[row] for row in rows),
        "hovertemplate": "%{text}",
    }


def _far_apart(points: Floats, count: int) -> list[int]:
    chosen: list[int] = []
    distances = np.full(len(points), np.inf)
    while len(chosen) < min(count, len(points)):
        chosen.append(int(distances.argmax()))
        distances = np.minimum(distances, np.linalg.norm(points - points[chosen[-1]], axis=1))
    return chosen


def _labels(
    bounds: Floats, points: Floats, words: list[str], stressed: int, *, drop_covered: bool
) -> go.Scatter:
    """The words beside their points. The first `stressed` are bold."""
    sides = label_sides(points / np.ptp(bounds, axis=0) * _PIXELS, words)
    texts = [
        bold(word, place < stressed) if sides[place] or not drop_covered else ""
        for place, word in enumerate(literals(words))
    ]
    labels = _trace(go.Scatter, points, "markers+text", text=texts, cliponaxis=False)
    # Unseen markers hold each word clear of its point.
    sizes = [16 if place < stressed else 8 for place in range(len(words))]
    labels.marker = {"opacity": 0, "size": sizes, "line_width": 0}
    return labels.update(textposition=[side or "top center" for side in sides])


def _flat(traces: list[Any], bounds: Floats) -> go.Figure:
    x, y = bounds.T.tolist()
    return _framed(traces, xaxis={"range": x, **_BARE}, yaxis={"range": y, **_BARE})


def _framed(traces: list[Any], **layout: Any) -> go.Figure:
    """With the legend below, where the toolbar cannot cover it."""
    legend = {"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "itemsizing": "constant"}
    return figure(traces, HEIGHT, zoomable=True, legend=legend, margin_t=8, margin_b=30, **layout)
