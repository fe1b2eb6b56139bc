"""One word's round trip: out to its nearest targets, and back along each one's nearest sources."""

import numpy as np
import plotly.graph_objects as go

from bli_app.figures import parts
from bli_app.figures.colours import FAINT, NEUTRAL, RIGHT, WRONG, language_colours
from bli_app.figures.labels import bold, clipped, literal, literals
from bli_app.figures.parts import UNDIMMED, Style, bare_axis, hover, scatter, segments, text_at
from bli_core import Task
from bli_core.analysis.asymmetry import WordTrip
from bli_core.arrays import Floats, Indices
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
    sides = np.array([trip.forward, trip.backward])
    low, high = np.minimum(sides, 0).sum(axis=0).min(), np.maximum(sides, 0).sum(axis=0).max()
    traces = [
        *_paths(task, trip, places),
        _sources(task, trip, places, named),
        *_targets(task, trip, gold, similarity_name),
        *_score_parts(task, trip, rule, high),
    ]
    # Too many dots leave room for only some of their numbers.
    numbered = [rank for rank in range(1, m + 1) if m <= 10 or rank <= named or rank % 5 == 0]
    heads = parts.ticks(
        ["Target, by rank", *map(str, numbered), "Back rank"],
        [_TARGET + 6, *places[np.array(numbered) - 1], _VERDICT + 4],
    )
    axis = {"side": "top", "tickangle": 0, "domain": [0, 0.82], "range": [-2, 101]}
    return parts.figure(
        traces,
        barmode="relative",
        bargap=0.4,
        margin={"l": 0, "r": 0, "t": 52, "b": 8},
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 0, "yanchor": "top"},
        xaxis=axis | heads | parts.GRIDLESS,
        xaxis2=bare_axis(low, high + 1.1 * (high - low) + 1e-6, domain=[0.84, 1]),
        yaxis=bare_axis(n - 0.5, -0.5),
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


def _title(text: str, axis: str, x: float, lift: int) -> Style:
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
    verdicts = [
        f"{'✓' if back else '✗'} {back_rank_text(rank)}"
        for back, rank in zip(returns, trip.back_ranks, strict=True)
    ]
    colours = np.where(returns, RIGHT, WRONG)
    word = bold(clipped(task.source.words[trip.row], _SOURCE_LETTERS))
    dot = {"color": language_colours(task)[0], "size": 14}
    return [
        segments(fan, color=FAINT, width=2),
        segments(walks[returns], "Returns", color=RIGHT, width=2),
        segments(walks[~returns], "Fails", color=WRONG, width=1, dash="dot"),
        text_at([_VERDICT] * n, levels, verdicts, "middle right", textfont_color=colours),
        text_at([_WORD], [middle], [f"{word} "], "top center", marker=dot, cliponaxis=False),
    ]


def _sources(task: Task, trip: WordTrip, places: Floats, named: int) -> go.Scatter:
    levels, ranks = np.indices(trip.sources.shape).reshape(2, -1)
    rows, colour = trip.sources.ravel(), language_colours(task)[0]
    words = [task.source.words[row] for row in rows]
    own, has_name = rows == trip.row, ranks < named
    marked = bold(f'<span style="color:{colour}">{{}}</span>')
    texts = [
        (marked if is_own else "{}").format(clipped(word, _SOURCE_LETTERS)) if shown else ""
        for word, is_own, shown in zip(words, own, has_name, strict=True)
    ]
    tips = [f"{rank + 1}. {word}" for rank, word in zip(ranks, literals(words), strict=True)]
    dots = scatter(places[ranks], levels, "markers+text", text=texts, **hover(tips, rows))
    # A name's marker is unseen, and is there to be clicked.
    sizes = np.where(has_name, 24, np.where(own, 14, 6))
    colours = np.where(has_name, "rgba(0,0,0,0)", np.where(own, colour, NEUTRAL))
    dots.marker = {"size": sizes, "color": colours, "opacity": 1, "line_width": 0}
    return dots.update(UNDIMMED, hoverlabel_bgcolor=colour)


def _targets(task: Task, trip: WordTrip, gold: Indices, similarity_name: str) -> list[go.Scatter]:
    words = [task.target.words[column] for column in trip.targets]
    texts = [
        bold(f"\u2002{clipped(word, _TARGET_LETTERS)}", n == 0) for n, word in enumerate(words)
    ]
    tips = [
        f"{literal(word)}: {similarity_name} {value:.3f}"
        for word, value in zip(words, trip.similarities, strict=True)
    ]
    ring = parts.highlight(21, 2.5)
    traces = [text_at([_FAN_END], [0], [bold("Answer")], "middle left", marker=ring)]
    diamond = {"symbol": "diamond", "size": 9, "color": language_colours(task)[1]}
    star, is_gold = {"symbol": "star", "size": 14, "color": RIGHT}, np.isin(trip.targets, gold)
    for kept, name, marker in ((~is_gold, None, diamond), (is_gold, "Gold", star)):
        levels = np.flatnonzero(kept)
        dots = scatter([_FAN_END] * len(levels), levels, "markers+text", name, marker=marker)
        dots.update(text=np.take(texts, levels), textposition="middle right")
        traces.append(dots.update(hover(np.take(tips, levels)) | UNDIMMED))
    return traces


def _score_parts(task: Task, trip: WordTrip, rule: str, right_end: float) -> list[go.Bar]:
    """The two parts as stacked bars, and their total at the `right_end` of the longest."""
    sides, bars = (trip.forward, trip.backward), []
    for side, name, colour, pattern in zip(
        sides, _PARTS[rule], language_colours(task), ("", "/"), strict=True
    ):
        marker = {"color": colour, "pattern_shape": pattern}
        bars.append(parts.row_bars(side, name, xaxis="x2", marker=marker, hovertemplate="%{x:.3f}"))
    texts = list(map(_total_text, trip.scores, trip.new_places))
    totals = text_at([right_end] * len(texts), bars[0].y, texts, "middle right", xaxis="x2")
    return [*bars, totals.update(cliponaxis=False)]


def _total_text(score: float, place: int) -> str:
    text = f"{score:.2f}  #{place}".replace("-", "−") if place else "too far"
    return f" {bold(text, place == 1)}"
