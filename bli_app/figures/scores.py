"""Accuracy and time, method by method."""

from collections.abc import Collection, Mapping

import plotly.graph_objects as go

from bli_app.figures.colours import NEUTRAL, run_colour
from bli_app.figures.parts import figure, text_at, whiskers
from bli_core import Run
from bli_core.evaluation.report import marked
from bli_core.evaluation.scoring import Score

COPYING = "Copying the word"


def score_bars(
    scores: Mapping[str, Score], colours: list[str], title: str, collapsed: Collection[str] = ()
) -> go.Figure:
    """One bar a label, with its 95% interval and its value, which is marked if it `collapsed`."""
    each = scores.values()
    bars = go.Bar(
        x=[score.percent for score in each],
        y=list(scores),
        marker_color=colours,
        error_x=whiskers(each, color=NEUTRAL),
        customdata=[[score.right, score.total] for score in each],
        hovertemplate="%{y}: %{customdata[0]:,} of %{customdata[1]:,}<extra></extra>",
    )
    texts = [marked(f"{one.percent:.1f}%", label in collapsed) for label, one in scores.items()]
    return _labelled(bars, [score.interval[1] for score in each], texts, title, len(scores))


def accuracy_bars(runs: Mapping[str, Run]) -> go.Figure:
    task = next(iter(runs.values())).task
    scores = {label: run.accuracy for label, run in runs.items()} | {COPYING: Score.of(task.copied)}
    colours = [run_colour(run) for run in runs.values()]
    collapsed = [label for label, run in runs.items() if run.collapsed]
    return score_bars(scores, [*colours, NEUTRAL], "P@1 (%)", collapsed)


def time_bars(runs: Mapping[str, Run]) -> go.Figure:
    seconds = [run.result.seconds for run in runs.values()]
    colours = [run_colour(run) for run in runs.values()]
    bars = go.Bar(x=seconds, y=list(runs), marker_color=colours, hoverinfo="skip")
    texts = [f"{max(value, 0.01):.2f} s" for value in seconds]
    # A row's room at the foot keeps each bar level with its accuracy bar.
    return _labelled(bars, seconds, texts, "Seconds", len(runs) + 1)


def _labelled(
    bars: go.Bar, ends: list[float], texts: list[str], title: str, rows: int
) -> go.Figure:
    spaced = [f"\u2002{text}" for text in texts]
    values = text_at(ends, bars.y, spaced, "middle right", cliponaxis=False)
    # A letter takes up to about a thirtieth of the axis.
    reach = max(end / (1 - len(text) / 32) for end, text in zip(ends, spaced, strict=True))
    x, y = {"title": title, "range": [0, reach]}, {"range": [rows - 0.5, -0.5], "ticksuffix": " "}
    traces = [bars.update(orientation="h"), values]
    return figure(traces, 90 + 36 * rows, showlegend=False, xaxis=x, yaxis=y)
