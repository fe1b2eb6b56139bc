"""Error kinds, accuracy by frequency, agreement between methods, and one word's evidence."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.strokes import decoration
from bli_app.figures.style import (
    ACCENT,
    FAINT,
    INTENSITY,
    NEUTRAL,
    RIGHT,
    TEXT_SIZE,
    WRONG,
    clipped,
    figure,
    hover,
    literal,
    literals,
    method_colour,
    rows_axis,
)
from bli_core.analysis.agreement import Agreement
from bli_core.analysis.frequency_bands import Bands
from bli_core.analysis.word_answer import Pulls
from bli_core.arrays import Floats, Indices
from bli_core.evaluation.run import Run
from bli_core.evaluation.task import Task

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down")
_KIND_WIDTH = 0.94


def kind_bars(
    runs: Mapping[str, Run], counts: Indices, names: Sequence[str], chosen: tuple[str, int | None]
) -> go.Figure:
    """A bar in each cell of methods by kinds. A cell's `customdata` is its row and column."""
    levels, kinds = np.indices(counts.shape).reshape(2, -1)
    labels, numbers = list(runs), counts.ravel()
    shares = numbers / counts[0].sum()
    marked = (levels == labels.index(chosen[0])) & (kinds == chosen[1])
    shared = {"y": levels, "base": kinds, "orientation": "h", "width": 0.82}
    cells = go.Bar(
        x=np.full(len(kinds), _KIND_WIDTH),
        marker={
            "color": FAINT,
            "opacity": np.where(marked, 1, 0.45),
            "line": {"color": ACCENT, "width": 3 * marked},
        },
        customdata=np.column_stack([levels, kinds]).tolist(),
        hovertext=[
            f"{labels[level]}, {names[kind].lower()}: {number:,} words"
            for level, kind, number in zip(levels, kinds, numbers, strict=True)
        ],
        hovertemplate="%{hovertext}<extra></extra>",
        **shared,
    )
    bars = go.Bar(
        x=_KIND_WIDTH * shares,
        marker={
            "color": [method_colour(runs[labels[level]].settings.method) for level in levels],
            "opacity": 0.6,
        },
        hoverinfo="skip",
        **shared,
    )
    values = decoration(
        kinds + _KIND_WIDTH,
        levels,
        text=[f"{share:.1%} " if share else "– " for share in shares],
        textposition="middle left",
    )
    return figure(
        [cells, bars, values],
        56 + 30 * len(runs),
        barmode="overlay",
        showlegend=False,
        margin={"l": 8, "r": 30, "t": 52, "b": 4},
        xaxis={
            "side": "top",
            "tickvals": np.arange(len(names)) + _KIND_WIDTH / 2,
            "ticktext": [_two_lines(name) for name in names],
            "tickangle": 0,
            "range": [-0.03, len(names)],
        },
        yaxis=rows_axis(_bolded(labels, chosen[0])),
    )


def frequency_lines(runs: Mapping[str, Run], bands: Bands, chosen: str) -> go.Figure:
    """P@1 by band, with intervals for one run. `customdata` is a point's run and band."""
    traces = []
    for place, ((label, run), symbol) in enumerate(zip(runs.items(), cycle(_SYMBOLS))):
        scores = bands.scores(run.hits[:, 0])
        percents = np.array([score.percent for score in scores])
        lows, highs = np.array([score.interval for score in scores]).T
        traces.append(
            go.Scatter(
                x=np.arange(len(scores)),
                y=percents,
                name=label,
                mode="lines+markers",
                line={
                    "color": method_colour(run.settings.method),
                    "width": 3.5 if label == chosen else 1.5,
                },
                marker={"symbol": symbol, "size": 10},
                error_y={
                    "array": highs - percents,
                    "arrayminus": percents - lows,
                    "visible": label == chosen,
                },
                customdata=[[place, band, s.right, s.total] for band, s in enumerate(scores)],
                hovertemplate="%{y:.1f}%: %{customdata[2]:,} of %{customdata[3]:,}",
                unselected_marker_opacity=1,
            )
        )
    return figure(
        traces,
        290 + 10 * len(runs),
        xaxis={
            "title": "Frequency rank in this vocabulary, from common to rare",
            "tickvals": np.arange(len(bands.limits)),
            "ticktext": bands.labels,
        },
        yaxis={"title": "P@1 (%)", "rangemode": "tozero"},
    )


def agreement_grid(
    labels: Sequence[str], agreement: Agreement, chosen: tuple[int, int]
) -> go.Figure:
    """Words that the row gets right and the column wrong. `customdata` is a cell's two runs."""
    count = len(labels)
    # A cell's pixels: large while the grid fits half a small screen, and never past a whole one.
    side = min(max(270 // count, 46), 660 // count, 84)
    rows, columns = np.nonzero(~np.eye(count, dtype=bool))
    wins, better = agreement.wins[rows, columns], agreement.better[rows, columns]
    cells = go.Scatter(
        x=columns,
        y=rows,
        text=[f"<b>{n:,}*</b>" if star else f"{n:,}" for n, star in zip(wins, better, strict=True)],
        mode="markers+text",
        textfont_size=min(TEXT_SIZE, 0.28 * side),
        marker={
            "symbol": "square",
            "size": side - 4,
            "color": wins,
            "colorscale": INTENSITY,
            "cmin": 0,
            # Short of the full colour, on which the numbers would be hard to read.
            "cmax": 1.8 * max(wins.max(), 1),
            "line": {"color": FAINT, "width": 1},
        },
        customdata=np.column_stack([rows, columns]).tolist(),
        hovertext=[
            f"{labels[row]} right, {labels[column]} wrong: {number:,} words"
            for row, column, number in zip(rows.tolist(), columns.tolist(), wins, strict=True)
        ],
        hovertemplate="%{hovertext}<extra></extra>",
        unselected_marker_opacity=1,
    )
    outline = decoration(
        [chosen[1]],
        [chosen[0]],
        "markers",
        marker={"symbol": "square-open", "size": side - 4, "color": ACCENT, "line_width": 3},
    )
    upright = 8 * max(map(len, labels)) > side
    top = 50 + (7 * max(map(len, labels)) if upright else 16)
    # Markers are sized in pixels, so the margins are fixed and the cells are held square.
    held = {"constrain": "domain", "zeroline": False}
    return figure(
        [cells, outline],
        top + side * count + 4,
        showlegend=False,
        margin={"l": 8, "r": 8, "t": top, "b": 4},
        xaxis=rows_axis(labels)
        | held
        | {
            "title": "Wrong",
            "side": "top",
            "range": [-0.5, count - 0.5],
            "tickangle": -90 if upright else 0,
            "scaleanchor": "y",
            "constraintoward": "left",
        },
        yaxis=rows_axis(labels) | held | {"title": "Right"},
    )


def candidate_bars(
    task: Task, columns: Indices, scores: Floats, gold: Indices, title: str
) -> go.Figure:
    """A word's candidates, its answer first."""
    words, is_gold = [task.target.words[column] for column in columns], np.isin(columns, gold)
    roles = np.where(is_gold, "gold", "").astype(object)
    roles[0] = "answer, gold" if is_gold[0] else "answer"
    colours = np.where(is_gold, RIGHT, FAINT).astype(object)
    colours[0] = _answer_colour(columns[0], gold)
    bars = go.Bar(
        x=scores,
        y=np.arange(len(columns)),
        orientation="h",
        marker_color=colours,
        hovertext=literals(words),
        hovertemplate="%{hovertext}: %{x:.3f}<extra></extra>",
    )
    names = [
        f"<b>{clipped(word)}</b> ({role})" if role else clipped(word)
        for word, role in zip(words, roles, strict=True)
    ]
    return figure([bars], 330, xaxis_title=title, yaxis=rows_axis(names))


def pull_bars(task: Task, pulls: Pulls, columns: Indices, gold: Indices) -> go.Figure:
    """Each seed's pull towards the answer, which is first in `columns`, and towards the gold.

    `customdata` is the seed's source row.
    """
    bars = [
        go.Bar(
            x=strengths,
            y=np.arange(len(pulls.seeds)),
            name=f"To {clipped(task.target.words[column])}",
            orientation="h",
            marker={
                "color": _answer_colour(column, gold),
                "pattern_shape": "" if column in gold else "/",
            },
            customdata=pulls.seeds[:, :1].tolist(),
            **hover(
                [
                    f"{literal(task.source.words[row])} {near_word:.2f} × "
                    f"{literal(task.target.words[seed_target])} {near_target:.2f}"
                    for (row, seed_target), near_word, near_target in zip(
                        pulls.seeds, pulls.to_word, to_target, strict=True
                    )
                ],
                " = %{x:.3f}",
            ),
        )
        for column, strengths, to_target in zip(
            columns, pulls.strengths, pulls.to_targets, strict=True
        )
    ]
    names = [
        f"{clipped(task.source.words[row], 12)} → {clipped(task.target.words[column], 12)}"
        for row, column in pulls.seeds
    ]
    return figure(
        bars,
        330,
        showlegend=True,
        # Grows leftwards over the long names, clear of the toolbar.
        legend={"orientation": "h", "x": 0.8, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        xaxis_title="Pull",
        yaxis=rows_axis(names),
    )


def _answer_colour(column: int, gold: Indices) -> str:
    return RIGHT if column in gold else WRONG if len(gold) else NEUTRAL


def _bolded(labels: Sequence[str], chosen: str) -> list[str]:
    return [f"<b>{label}</b>" if label == chosen else label for label in labels]


def _two_lines(name: str) -> str:
    words = name.split()
    half = (len(words) + 1) // 2
    return name if len(name) < 12 else f"{' '.join(words[:half])}<br>{' '.join(words[half:])}"
