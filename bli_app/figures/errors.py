"""Error kinds, accuracy by frequency, agreement between methods, and one word's evidence."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from bli_app.figures import parts
from bli_app.figures.colours import ACCENT, FAINT, INTENSITY, NEUTRAL, RIGHT, WRONG, run_colour
from bli_app.figures.labels import bold, clipped, literal, literals
from bli_app.figures.parts import UNDIMMED, Style, figure, hover, row_bars, rows_axis, scatter
from bli_core import Run, Task
from bli_core.analysis.agreement import Agreement
from bli_core.analysis.frequency_bands import Bands
from bli_core.analysis.word_answer import Pulls
from bli_core.arrays import Floats, Indices

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down")
_KIND_WIDTH = 0.94


def kind_bars(
    runs: Mapping[str, Run], counts: Indices, names: Sequence[str], chosen: tuple[str, int | None]
) -> go.Figure:
    """A bar in each cell of methods by kinds. A cell's `customdata` is its row and column."""
    levels, kinds = np.indices(counts.shape).reshape(2, -1)
    labels, shares = list(runs), counts.ravel() / counts[0].sum()
    tips = [
        f"{labels[level]}, {names[kind].lower()}: {number:,} words"
        for (level, kind), number in np.ndenumerate(counts)
    ]
    marked = (levels == labels.index(chosen[0])) & (kinds == chosen[1])
    outline = {"color": ACCENT, "width": 3 * marked}
    cell = {"color": FAINT, "opacity": np.where(marked, 1, 0.45), "line": outline}
    fill = {"color": [run_colour(runs[labels[level]]) for level in levels], "opacity": 0.6}
    bar = {"y": levels, "base": kinds, "orientation": "h", "width": 0.82}
    values = [f"{share:.1%} " if share else "– " for share in shares]
    traces = [
        go.Bar(x=[_KIND_WIDTH] * len(kinds), marker=cell, **hover(tips, levels, kinds), **bar),
        go.Bar(x=_KIND_WIDTH * shares, marker=fill, hoverinfo="skip", **bar),
        parts.text_at(kinds + _KIND_WIDTH, levels, values, "middle left"),
    ]
    x = parts.ticks([_two_lines(name) for name in names], np.arange(len(names)) + _KIND_WIDTH / 2)
    return figure(
        traces,
        56 + 30 * len(runs),
        barmode="overlay",
        showlegend=False,
        margin={"l": 8, "r": 30, "t": 52, "b": 4},
        xaxis=x | {"side": "top", "tickangle": 0, "range": [-0.03, len(names)]},
        yaxis=rows_axis([bold(label, label == chosen[0]) for label in labels]),
    )


def frequency_lines(runs: Mapping[str, Run], bands: Bands, chosen: str) -> go.Figure:
    """P@1 by band, with intervals for one run. `customdata` is a point's run and band."""
    traces = []
    for place, ((label, run), symbol) in enumerate(zip(runs.items(), cycle(_SYMBOLS))):
        scores = bands.scores(run.hits[:, 0])
        style: Style = {
            "line": {"color": run_colour(run), "width": 3.5 if label == chosen else 1.5},
            "marker": {"symbol": symbol, "size": 10},
            "error_y": parts.whiskers(scores, visible=label == chosen),
            "customdata": [[place, band, s.right, s.total] for band, s in enumerate(scores)],
            "hovertemplate": "%{y:.1f}%: %{customdata[2]:,} of %{customdata[3]:,}",
        }
        places, percents = np.arange(len(scores)), [score.percent for score in scores]
        traces.append(scatter(places, percents, "lines+markers", label, **style | UNDIMMED))
    title = "Frequency rank in this vocabulary, from common to rare"
    x, y = parts.ticks(bands.labels) | {"title": title}, {"title": "P@1 (%)", "rangemode": "tozero"}
    return figure(traces, 290 + 10 * len(runs), xaxis=x, yaxis=y)


def agreement_grid(
    labels: Sequence[str], agreement: Agreement, chosen: tuple[int, int]
) -> go.Figure:
    """Words that the row gets right and the column wrong. `customdata` is a cell's two runs."""
    count, longest = len(labels), max(map(len, labels))
    # A cell's pixels: large while the grid fits half a small screen, and never past a whole one.
    side = min(max(270 // count, 46), 660 // count, 84)
    rows, columns = np.nonzero(~np.eye(count, dtype=bool))
    wins, better = agreement.wins[rows, columns], agreement.better[rows, columns]
    tips = [
        f"{labels[row]} right, {labels[column]} wrong: {number:,} words"
        for row, column, number in zip(rows.tolist(), columns.tolist(), wins, strict=True)
    ]
    texts = [bold(f"{n:,}*") if star else f"{n:,}" for n, star in zip(wins, better, strict=True)]
    cells = scatter(columns, rows, "markers+text", text=texts, **hover(tips, rows, columns))
    cells.update(UNDIMMED, textfont_size=min(parts.TEXT_SIZE, 0.28 * side))
    cells.marker = {"symbol": "square", "size": side - 4, "line": {"color": FAINT, "width": 1}}
    # Short of the full colour, on which the numbers would be hard to read.
    cells.marker.update(color=wins, colorscale=INTENSITY, cmin=0, cmax=1.8 * max(wins.max(), 1))
    square = parts.highlight(side - 4, 3, "square")
    outline = parts.decoration([chosen[1]], [chosen[0]], "markers", marker=square)
    upright = 8 * longest > side
    top = 50 + (7 * longest if upright else 16)
    # Markers are sized in pixels, so the margins are fixed and the cells are held square.
    y = rows_axis(labels) | {"title": "Right", "constrain": "domain"}
    x = y | {"title": "Wrong", "side": "top", "range": [-0.5, count - 0.5]}
    x |= {"tickangle": -90 if upright else 0, "scaleanchor": "y", "constraintoward": "left"}
    height = top + side * count + 4
    return figure([cells, outline], height, margin_t=top, margin_b=4, xaxis=x, yaxis=y)


def candidate_bars(
    task: Task, columns: Indices, scores: Floats, gold: Indices, title: str
) -> go.Figure:
    """A word's candidates, its answer first."""
    words, is_gold = [task.target.words[column] for column in columns], np.isin(columns, gold)
    roles = ["answer, gold" if is_gold[0] else "answer", *np.where(is_gold[1:], "gold", "")]
    colours = [_answer_colour(columns[0], gold), *np.where(is_gold[1:], RIGHT, FAINT)]
    bars = row_bars(scores, marker_color=colours, **hover(literals(words), tail=": %{x:.3f}"))
    named = zip(map(clipped, words), roles, strict=True)
    names = [f"{bold(word)} ({role})" if role else word for word, role in named]
    return figure([bars], 330, xaxis_title=title, yaxis=rows_axis(names))


def pull_bars(task: Task, pulls: Pulls, columns: Indices, gold: Indices) -> go.Figure:
    """Each seed's pull towards the answer, which is first in `columns`, and towards the gold.

    `customdata` is the seed's source row.
    """
    seeds = [(task.source.words[row], task.target.words[column]) for row, column in pulls.seeds]
    bars = []
    for column, strengths, cosines in zip(columns, pulls.strengths, pulls.to_targets, strict=True):
        products = [
            f"{literal(source)} {one:.2f} × {literal(target)} {other:.2f}"
            for (source, target), one, other in zip(seeds, pulls.to_word, cosines, strict=True)
        ]
        tips = hover(products, pulls.seeds[:, 0], tail=" = %{x:.3f}")
        bar = row_bars(strengths, f"To {clipped(task.target.words[column])}", **tips)
        colour, pattern = _answer_colour(column, gold), "" if column in gold else "/"
        bars.append(bar.update(marker_color=colour, marker_pattern_shape=pattern))
    names = [f"{clipped(source, 12)} → {clipped(target, 12)}" for source, target in seeds]
    drawn = figure(bars, 330, showlegend=True, xaxis_title="Pull", yaxis=rows_axis(names))
    # The legend grows leftwards over the long names, clear of the toolbar.
    return drawn.update_legends(x=0.8, xanchor="right")


def _answer_colour(column: int, gold: Indices) -> str:
    return RIGHT if column in gold else WRONG if len(gold) else NEUTRAL


def _two_lines(name: str) -> str:
    words = name.split()
    half = (len(words) + 1) // 2
    return name if len(name) < 12 else f"{' '.join(words[:half])}<br>{' '.join(words[half:])}"
