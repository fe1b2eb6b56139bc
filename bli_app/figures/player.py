"""A few words' share of one step's matrices, and one word's candidates over all steps."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from bli_app.figures.colours import NEUTRAL, run_colour
from bli_app.figures.labels import bold, literals
from bli_app.figures.parts import GRIDLESS, TEXT_SIZE, Style, figure, heatmap, ticks
from bli_core import Run
from bli_core.analysis.replay import Replay
from bli_core.arrays import Floats

PANELS = ("plan so far", "gradient", "direction")
_CLEAR = "rgba(138, 138, 138, 0.07)"


def step_matrices(runs: Mapping[str, Run], replays: Mapping[str, Replay], step: int) -> go.Figure:
    """A row of three heatmaps for each run. One that has stopped stays at its last step."""
    traces, titles = [], []
    layout: Style = {}
    height = 90 + 175 * len(runs)
    for line, (label, run) in enumerate(runs.items()):
        replayed, task = replays[label], run.task
        shown = min(step, len(replayed.direction))
        sources = literals(task.source.words[row] for row in replayed.rows)
        targets = [*literals(task.target.words[column] for column in replayed.columns), "(others)"]
        top = 1 - line / len(runs)
        for column, values in enumerate(_panels(replayed, shown - 1)):
            axis = str(number) if (number := 3 * line + column + 1) > 1 else ""
            cells = [[f"{s} → {t}" for t in targets[: values.shape[1]]] for s in sources]
            traces.append(_heatmap(run, values, cells, xaxis=f"x{axis}", yaxis=f"y{axis}"))
            left = column * 0.34
            layout[f"xaxis{axis}"] = _word_axis(targets, line == len(runs) - 1, 12) | {
                "domain": [left, left + 0.32],
                "anchor": f"y{axis}",
                "tickangle": -50,
            }
            layout[f"yaxis{axis}"] = _word_axis(sources, column == 0, 12) | {
                "domain": [top - 1 / len(runs), top - 24 / (height - 90)],
                "anchor": f"x{axis}",
                "autorange": "reversed",
            }
            ended = f", ended at step {shown}" if shown < step and column == 2 else ""
            titles.append(
                {"text": f"<b>{label}</b> {PANELS[column]}{ended}", "x": 0, "y": 1}
                | {"xref": f"x{axis} domain", "yref": f"y{axis} domain", "showarrow": False}
                | {"xanchor": "left", "yanchor": "bottom"}
            )
    return figure(traces, height, annotations=titles, margin_t=4, **layout)


def candidate_mass(run: Run, replayed: Replay, step: int, answer: int | None) -> go.Figure:
    """The first row's plan: its candidates down, the steps across."""
    task, mass = run.task, replayed.plan[1:, 0]
    right = task.is_gold(replayed.rows[:1], replayed.columns[None, :])[0]
    words = literals(task.target.words[column] for column in replayed.columns)
    names = [bold(f"{word} ✓") if gold else word for word, gold in zip(words, right, strict=True)]
    for place in np.flatnonzero(replayed.columns == answer):
        names[place] += " (answer)"
    names.append("(others)")
    values = _with_others(mass).T
    cells = [[f"{name}, step {n + 1}" for n in range(len(mass))] for name in names]
    shown = min(step, len(mass))
    frame = {"type": "rect", "x0": shown - 0.5, "x1": shown + 0.5, "y0": 0, "y1": 1}
    return figure(
        [_heatmap(run, values, cells, x0=1)],
        290,
        xaxis={"title": "Step", "showgrid": False},
        yaxis=_word_axis(names, True, TEXT_SIZE) | {"autorange": "reversed"},
        shapes=[frame | {"yref": "paper", "line": {"color": NEUTRAL, "width": 2}}],
    )


def _panels(replayed: Replay, index: int) -> list[Floats]:
    # A constant added to a row or a column changes no direction, so only the rest is drawn.
    gradient = replayed.gradient[index] - replayed.gradient[index].mean(axis=0)
    gradient -= gradient.mean(axis=1, keepdims=True)
    plan, direction = _with_others(replayed.plan[index]), _with_others(replayed.direction[index])
    return [plan, (gradient - gradient.min()) / (np.ptp(gradient) or 1), direction]


def _with_others(mass: Floats) -> Floats:
    """With one more column, for the mass on the targets that are not shown."""
    return np.column_stack([mass, np.maximum(1 - mass.sum(axis=1), 0)])


def _heatmap(run: Run, values: Floats, cells: list[list[str]], **place: Any) -> go.Heatmap:
    colours = [[0, _CLEAR], [1, run_colour(run)]]
    drawn = heatmap(values, colours, gap=1, text=cells, **place)
    return drawn.update(hovertemplate="%{text}: %{z:.2f}<extra></extra>")


def _word_axis(words: list[str], labelled: bool, size: int) -> Style:
    labels = {"showticklabels": labelled, "tickfont_size": size, "ticks": "", "automargin": True}
    return ticks(words) | GRIDLESS | labels
