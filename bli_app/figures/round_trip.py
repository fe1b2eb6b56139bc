"""One word's round trip: out to its nearest targets, and back along each one's nearest sources."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.strokes import BARE_AXIS, decoration, segments
from bli_app.figures.style import (
    ACCENT,
    FAINT,
    NEUTRAL,
    RIGHT,
    WRONG,
    clipped,
    figure,
    hover,
    language_colours,
    literal,
    literals,
)
from bli_core.analysis.asymmetry import WordTrip
from bli_core.arrays import Floats, Indices
from bli_core.evaluation.task import Task
from bli_core.retrieval.round_trips import MISS
from bli_core.retrieval.settings import DEPTH

# Places across the diagram, from 0 to 100.
_WORD, _FAN_END, _TARGET, _LIST_START, _LIST_END, _VERDICT = 5.0, 14.0, 15.0, 33.0, 89.0, 91.0
_NAMED_WIDTH = 13.0
_SOURCE_LETTERS, _TARGET_LETTERS = 12, 15
_PARTS = {
    "brtr": ("(1 − λ) / place", "λ / back rank"),
    "brtr-similarity": ("(1 − λ) × similarity", "λ / back rank"),
    "brsr": ("(1 − λ) × similarity", "λ × back similarity"),
}


def back_rank_text(rank: int) -> str:
    return f"over {DEPTH}" if rank == MISS else str(rank)


def round_trip(
    task: Task, trip: WordTrip, gold: Indices, rule: str, similarity_name: str
) -> go.Figure:
    """A row for each target, the answer on top. A source's `customdata` is its row."""
    n, m = trip.sources.shape
    places, named = _list_places(m)
    traces = [
        *_paths(task, trip, places),
        *_sources(task, trip, places, named),
        *_targets(task, trip, gold, similarity_name),
        *_score_parts(task, trip, rule),
    ]
    parts = np.array([trip.forward, trip.backward])
    low, high = np.minimum(parts, 0).sum(axis=0).min(), np.maximum(parts, 0).sum(axis=0).max()
    # Too many dots leave room for only some of their numbers.
    numbered = [rank for rank in range(1, m + 1) if m <= 10 or rank <= named or rank % 5 == 0]
    axis = {"side": "top", "showgrid": False, "zeroline": False, "tickangle": 0}
    return figure(
        traces,
        barmode="relative",
        bargap=0.4,
        margin={"l": 0, "r": 0, "t": 52, "b": 8},
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 0, "yanchor": "top"},
        xaxis=axis
        | {
            "domain": [0, 0.82],
            "range": [-2, 101],
            "tickvals": [_TARGET + 6, *places[np.array(numbered) - 1], _VERDICT + 4],
            "ticktext": ["Target, by rank", *map(str, numbered), "Back rank"],
        },
        xaxis2=BARE_AXIS | {"domain": [0.84, 1], "range": [low, high + 1.1 * (high - low) + 1e-6]},
        yaxis=BARE_AXIS | {"range": [n - 0.5, -0.5]},
        annotations=[
            _title(f"Its {m} nearest sources", "x", float(places.mean()), 22),
            _title("Score, new place", "x2 domain", 0.5, 0),
        ],
    )


def _list_places(m: int) -> tuple[Floats, int]:
    """Where each of the m sources stands, and how many have room for their names."""
    room = _LIST_END - _LIST_START
    named = m if m * _NAMED_WIDTH <= room else 3 if 2 * m <= DEPTH else 2
    dots = m - named
    width = _NAMED_WIDTH if dots else room / m
    widths = np.repeat([width, (room - named * width) / max(dots, 1)], [named, dots])
    return _LIST_START + widths.cumsum() - widths / 2, named


def _title(text: str, axis: str, x: float, lift: int) -> dict[str, Any]:
    place = {"xref": axis, "x": x, "yref": "paper", "y": 1, "yanchor": "bottom", "yshift": lift}
    return place | {"text": text, "showarrow": False}


def _paths(task: Task, trip: WordTrip, places: Floats) -> list[go.Scatter]:
    """The fan out to the targets, and under each row the walk back as far as the word."""
    n, returns = len(trip.targets), trip.returns
    levels, middle = np.arange(n), (n - 1) / 2
    fan = np.array([[(_WORD, middle), (_FAN_END, level)] for level in levels])
    ends = np.where(returns, places[np.minimum(trip.back_ranks, len(places)) - 1], _LIST_END)
    drop = min(0.03 * n, 0.45)
    walks = np.array(
        [[(_FAN_END, y + drop), (end, y + drop)] for y, end in zip(levels, ends, strict=True)]
    )
    return [
        segments(fan, line={"color": FAINT, "width": 2}, showlegend=False),
        segments(walks[returns], name="Returns", line={"color": RIGHT, "width": 2}),
        segments(walks[~returns], name="Fails", line={"color": WRONG, "width": 1, "dash": "dot"}),
        decoration(
            np.full(n, _VERDICT),
            levels,
            text=[
                f"{'✓' if back else '✗'} {back_rank_text(rank)}"
                for back, rank in zip(returns, trip.back_ranks, strict=True)
            ],
            textfont_color=np.where(returns, RIGHT, WRONG),
            textposition="middle right",
        ),
        decoration(
            [_WORD],
            [middle],
            "markers+text",
            text=[f"<b>{clipped(task.source.words[trip.row], _SOURCE_LETTERS)}</b> "],
            marker={"color": language_colours(task)[0], "size": 14},
            textposition="top center",
            cliponaxis=False,
        ),
    ]


def _sources(task: Task, trip: WordTrip, places: Floats, named: int) -> list[go.Scatter]:
    levels, ranks = np.indices(trip.sources.shape).reshape(2, -1)
    rows, colour = trip.sources.ravel(), language_colours(task)[0]
    words = [task.source.words[row] for row in rows]
    own, has_name = rows == trip.row, ranks < named
    marked = f'<b><span style="color:{colour}">{{}}</span></b>'
    texts = [
        (marked if bold else "{}").format(clipped(word, _SOURCE_LETTERS)) if shown else ""
        for word, bold, shown in zip(words, own, has_name, strict=True)
    ]
    return [
        go.Scatter(
            x=places[ranks],
            y=levels,
            text=texts,
            mode="markers+text",
            # A name's marker is unseen, and is there to be clicked.
            marker={
                "size": np.where(has_name, 24, np.where(own, 14, 6)),
                "color": np.where(has_name, "rgba(0,0,0,0)", np.where(own, colour, NEUTRAL)),
                "opacity": 1,
                "line_width": 0,
            },
            customdata=rows[:, None].tolist(),
            hovertext=[f"{r + 1}. {word}" for r, word in zip(ranks, literals(words), strict=True)],
            hovertemplate="%{hovertext}<extra></extra>",
            hoverlabel={"bgcolor": colour},
            unselected_marker_opacity=1,
            showlegend=False,
        )
    ]


def _targets(task: Task, trip: WordTrip, gold: Indices, similarity_name: str) -> list[go.Scatter]:
    words = [task.target.words[column] for column in trip.targets]
    levels, is_gold = np.arange(len(words)), np.isin(trip.targets, gold)
    texts = np.array([f"\u2002{clipped(word, _TARGET_LETTERS)}" for word in words], object)
    texts[0] = f"<b>{texts[0]}</b>"
    marks: list[tuple[Any, str, dict[str, Any]]] = [
        (~is_gold, "Target", {"symbol": "diamond", "size": 9, "color": language_colours(task)[1]}),
        (is_gold, "Gold", {"symbol": "star", "size": 14, "color": RIGHT}),
    ]
    ring = {"symbol": "circle-open", "size": 21, "color": ACCENT, "line_width": 2.5}
    answer = decoration(
        [_FAN_END],
        [0],
        "markers+text",
        text=["<b>Answer</b>"],
        textposition="middle left",
        marker=ring,
    )
    return [answer] + [
        go.Scatter(
            x=np.full(kept.sum(), _FAN_END),
            y=levels[kept],
            text=texts[kept],
            name=name,
            mode="markers+text",
            marker=marker,
            textposition="middle right",
            showlegend=name == "Gold",
            **hover(
                [
                    f"{literal(words[level])}: {similarity_name} {trip.similarities[level]:.3f}"
                    for level in levels[kept]
                ]
            ),
        )
        for kept, name, marker in marks
    ]


def _score_parts(task: Task, trip: WordTrip, rule: str) -> list[go.Bar | go.Scatter]:
    levels, parts = np.arange(len(trip.targets)), (trip.forward, trip.backward)
    bars = [
        go.Bar(
            x=part,
            y=levels,
            name=name,
            orientation="h",
            xaxis="x2",
            marker={"color": colour, "pattern_shape": pattern},
            hovertemplate="%{x:.3f}",
            unselected_marker_opacity=1,
        )
        for part, name, colour, pattern in zip(
            parts, _PARTS[rule], language_colours(task), ("", "/"), strict=True
        )
    ]
    totals = decoration(
        np.full(len(levels), np.maximum(parts, 0).sum(axis=0).max()),
        levels,
        text=[
            _total_text(score, place)
            for score, place in zip(trip.scores, trip.new_places, strict=True)
        ],
        textposition="middle right",
        xaxis="x2",
        cliponaxis=False,
    )
    return [*bars, totals]


def _total_text(score: float, place: int) -> str:
    text = f"{score:.2f}  #{place}".replace("-", "−") if place else "too far"
    return f" <b>{text}</b>" if place == 1 else f" {text}"
