"""The two languages in one picture, whole and around one word."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.labels import label_sides
from bli_app.figures.strokes import broken_line
from bli_app.figures.style import (
    ACCENT,
    NEUTRAL,
    OUTCOME_COLOURS,
    RIGHT,
    WRONG,
    figure,
    language_colours,
    literal,
    literals,
)
from bli_core.analysis.projection import Positions, WordPairs
from bli_core.analysis.word_surroundings import Surroundings
from bli_core.arrays import Floats, Indices
from bli_core.evaluation.task import Task

HEIGHT = 400
# WebGL is faster for many points, but it covers the labels.
MOST_SVG_PAIRS = 800
LABELLED_WORDS = 16
_PIXELS = np.array([520, HEIGHT - 50])
_SYMBOLS = ("circle", "diamond")
_BARE = {"showticklabels": False, "showgrid": False, "zeroline": False}


@dataclass(frozen=True)
class Canvas:
    """What stays put while a picture changes: the words, the languages' names, the axes' ends."""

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
    task, flat = canvas.task, picture.source.shape[1] == 2
    rows, columns = pairs.rows[shown], pairs.columns[shown]
    starts, ends = picture.source[rows], picture.target[columns]
    dense = len(shown) > MOST_SVG_PAIRS
    draw = partial(_points, go.Scatter3d if not flat else go.Scattergl if dense else go.Scatter)
    traces = []
    for outcome in ("wrong", "right", "seed"):
        members = pairs.outcomes[shown] == outcome
        line = {"color": OUTCOME_COLOURS[outcome], "width": 1.2 if flat else 2}
        opacity = 0.9 if outcome == "seed" else 0.25 if dense else 0.7
        segments = broken_line(starts[members], ends[members])
        traces.append(
            draw(segments, mode="lines", name=outcome, line=line, opacity=opacity, legendrank=2000)
        )
    sides = ((starts, task.source, rows), (ends, task.target, columns))
    for side, (points, vectors, indices) in enumerate(sides):
        traces.append(
            draw(
                points,
                mode="markers",
                name=literal(canvas.languages[side]),
                marker=_marker(task, side, (4 if dense else 5.5) if flat else 2.5),
                text=literals(vectors.words[index] for index in indices),
                customdata=rows.tolist(),
                hovertemplate="%{text}",
            )
        )

    own = pairs.columns[pairs.rows == row]
    ringed = np.concatenate([picture.source[[row]], picture.target[own], picture.source[found]])
    ring = {"symbol": "circle-open", "size": 15 if flat else 7, "color": ACCENT, "line_width": 3}
    traces.append(draw(ringed, mode="markers", marker=ring, showlegend=False))
    if len(own):
        link = {"color": ACCENT, "width": 3}
        traces.append(draw(ringed[:2], mode="lines", line=link, showlegend=False))
    words = [task.source.words[row], *(task.target.words[column] for column in own)]
    words += [task.source.words[each] for each in found[:LABELLED_WORDS]]
    if not flat:
        bold = [f"<b>{word}</b>" for word in literals(words)]
        labels = go.Scatter3d(
            **_xyz(ringed[: len(words)]), mode="text", text=bold, hoverinfo="skip"
        )
        axes = {
            f"{name}axis": {
                "range": ends,
                "title": "",
                "showticklabels": False,
                "showspikes": False,
            }
            for name, ends in zip("xyz", canvas.bounds.T.tolist(), strict=True)
        }
        scene = axes | {"aspectmode": "cube", "camera": {"eye": {"x": 1.1, "y": 1.1, "z": 0.7}}}
        return _framed([*traces, labels.update(showlegend=False)], scene=scene)

    # Common words of the fixed language name the regions, so the names stay put.
    common = np.argsort(columns)[: max(len(columns) // 4, 2 * LABELLED_WORDS)]
    spread = ends[common] / np.ptp(canvas.bounds, axis=0)
    landmarks = common[_far_apart(spread, 0 if len(found) else LABELLED_WORDS)]
    points = np.concatenate([ringed[: len(words)], ends[landmarks]])
    names = words + [task.target.words[column] for column in columns[landmarks]]
    traces.append(_labels(canvas.bounds, points, names, len(words), drop_covered=True))
    return _flat(traces, canvas.bounds).update_layout(dragmode="pan")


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
            segments = _xyz(broken_line(points[[0] * len(ends)], ends))
            traces.append(
                go.Scatter(
                    **segments,
                    mode="lines",
                    name=name,
                    line=line,
                    hoverinfo="skip",
                    legendrank=2000,
                )
            )
    for side, part in enumerate((slice(split), slice(split, None))):
        traces.append(
            go.Scatter(
                **_xyz(points[part]),
                mode="markers",
                name=literal(canvas.languages[side]),
                marker=_marker(
                    task, side, [10] * len(words[part]) if side else [17] + [10] * (split - 1)
                ),
                text=literals(words[part]),
                customdata=None if side else around.rows.tolist(),
                hovertemplate="%{text}",
            )
        )
    bounds = bounds_of(points)
    traces.append(_labels(bounds, points, words, 1, drop_covered=False))
    return _flat(traces, bounds)


def _points(kind: Any, points: Floats, **style: Any) -> Any:
    return kind(**_xyz(points), hoverinfo=None if "hovertemplate" in style else "skip", **style)


def _xyz(points: Floats) -> dict[str, Floats]:
    return dict(zip("xyz", points.T.astype(np.float32), strict=False))


def _marker(task: Task, side: int, size: float | list[int]) -> dict[str, Any]:
    colour = language_colours(task)[side]
    return {
        "color": colour,
        "symbol": _SYMBOLS[side],
        "size": size,
        "opacity": 0.9,
        "line_width": 0,
    }


def _far_apart(points: Floats, count: int) -> list[int]:
    chosen: list[int] = []
    distances = np.full(len(points), np.inf)
    while len(chosen) < min(count, len(points)):
        chosen.append(int(distances.argmax()))
        distances = np.minimum(distances, np.linalg.norm(points - points[chosen[-1]], axis=1))
    return chosen


def _labels(
    bounds: Floats, points: Floats, words: list[str], bold: int, *, drop_covered: bool
) -> go.Scatter:
    sides = label_sides(points / np.ptp(bounds, axis=0) * _PIXELS, words)
    texts = [f"<b>{word}</b>" if n < bold else word for n, word in enumerate(literals(words))]
    return go.Scatter(
        **_xyz(points),
        mode="markers+text",
        # Unseen markers hold each word clear of its point.
        marker={
            "opacity": 0,
            "size": [16 if n < bold else 8 for n in range(len(words))],
            "line_width": 0,
        },
        text=[
            text if side or not drop_covered else ""
            for text, side in zip(texts, sides, strict=True)
        ],
        textposition=[side or "top center" for side in sides],
        cliponaxis=False,
        hoverinfo="skip",
        showlegend=False,
    )


def _flat(traces: list[Any], bounds: Floats) -> go.Figure:
    x, y = bounds.T.tolist()
    return _framed(traces, xaxis={"range": x, **_BARE}, yaxis={"range": y, **_BARE})


def _framed(traces: list[Any], **layout: Any) -> go.Figure:
    """With the legend below, where the toolbar cannot cover it."""
    legend = {"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "itemsizing": "constant"}
    margin = {"l": 8, "r": 8, "t": 8, "b": 30}
    return figure(traces, HEIGHT, zoomable=True, legend=legend, margin=margin, **layout)
