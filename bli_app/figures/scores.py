"""Accuracy and time, method by method."""

from collections.abc import Collection, Mapping

import plotly.graph_objects as go

from bli_app.figures.strokes import decoration
from bli_app.figures.style import NEUTRAL, figure, method_colour
from bli_core.evaluation.report import marked
from bli_core.evaluation.run import Run
from bli_core.evaluation.scoring import Score

COPYING = "Copying the word"


def score_bars(
    scores: Mapping[str, Score], colours: list[str], title: str, collapsed: Collection[str] = ()
) -> go.Figure:
    """One bar a label, with its 95% interval and its value, which is marked if it `collapsed`."""
    labels, values = list(scores), [score.percent for score in scores.values()]
    lows, highs = zip(*(score.interval for score in scores.values()), strict=True)
    bars = go.Bar(
        y=labels,
        x=values,
        orientation="h",
        marker_color=colours,
        error_x={
            "array": [high - value for high, value in zip(highs, values, strict=True)],
            "arrayminus": [value - low for low, value in zip(lows, values, strict=True)],
            "color": NEUTRAL,
        },
        customdata=[[score.right, score.total] for score in scores.values()],
        hovertemplate="%{y}: %{customdata[0]:,} of %{customdata[1]:,}<extra></extra>",
    )
    texts = [marked(f"{each.percent:.1f}%", label in collapsed) for label, each in scores.items()]
    return _labelled(bars, highs, texts, title)


def accuracy_bars(runs: Mapping[str, Run]) -> go.Figure:
    task = next(iter(runs.values())).task
    scores = {label: run.accuracy for label, run in runs.items()} | {COPYING: Score.of(task.copied)}
    colours = [method_colour(run.settings.method) for run in runs.values()]
    collapsed = [label for label, run in runs.items() if run.collapsed]
    return score_bars(scores, [*colours, NEUTRAL], "P@1 (%)", collapsed)


def time_bars(runs: Mapping[str, Run]) -> go.Figure:
    seconds = tuple(run.result.seconds for run in runs.values())
    bars = go.Bar(
        y=list(runs),
        x=seconds,
        orientation="h",
        marker_color=[method_colour(run.settings.method) for run in runs.values()],
        hoverinfo="skip",
    )
    drawn = _labelled(bars, seconds, [f"{max(value, 0.01):.2f} s" for value in seconds], "Seconds")
    # A row's room at the foot keeps each bar level with its accuracy bar.
    return drawn.update_layout(height=_height(len(runs) + 1), yaxis_range=[len(runs) + 0.5, -0.5])


def _labelled(bars: go.Bar, ends: tuple[float, ...], texts: list[str], title: str) -> go.Figure:
    values = decoration(
        ends,
        bars.y,
        text=[f"\u2002{text}" for text in texts],
        textposition="middle right",
        cliponaxis=False,
    )
    # A letter takes up to about a thirtieth of the axis.
    reach = max(end / (1 - (len(text) + 1) / 32) for end, text in zip(ends, texts, strict=True))
    return figure(
        [bars, values],
        _height(len(ends)),
        showlegend=False,
        xaxis={"title": title, "range": [0, reach]},
        yaxis={"range": [len(ends) - 0.5, -0.5], "ticksuffix": " "},
    )


def _height(bars: int) -> int:
    return 90 + 36 * bars
