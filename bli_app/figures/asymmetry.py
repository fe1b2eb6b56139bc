"""Back ranks, hubs, shared neighbours and the λ curve, over all test words."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from bli_app.figures import parts
from bli_app.figures.colours import ACCENT, FAINT, NEUTRAL, RIGHT, WRONG, language_colours
from bli_app.figures.labels import bold, clipped, literals
from bli_app.figures.parts import UNDIMMED, Style, bare_axis, figure, hover, scatter
from bli_core import Reranking, Task
from bli_core.analysis.hubs import Hubness
from bli_core.analysis.overlap import Overlap
from bli_core.arrays import Floats, Indices, Mask
from bli_core.retrieval.round_trips import WEIGHTS
from bli_core.retrieval.settings import LABELS

_RULE_MARKS = {
    "brtr": ("dash", "square"),
    "brtr-similarity": ("solid", "circle"),
    "brsr": ("dot", "diamond"),
}


def outcome_histogram(
    bins: Indices, right: Mask, labels: Sequence[str], title: str, chosen: int
) -> go.Figure:
    """Words by bin, right under wrong. A column carries its bin in `customdata`."""
    places = np.arange(len(labels))
    rights, totals = (np.bincount(some, minlength=len(labels)) for some in (bins[right], bins))
    top, counts = 1.1 * totals.max(), list(zip(labels, rights, totals, strict=True))
    tips = [f"{title} {label}: {good:,} of {total:,} right" for label, good, total in counts]
    shares = [f"{good / total:.0%}" if total else "" for _, good, total in counts]
    # A faint column of full height makes the shortest bar as easy to click as the tallest.
    columns = go.Bar(x=places, y=[top] * len(labels), width=1, **hover(tips, places))
    columns.marker = {"color": FAINT, "opacity": np.where(places == chosen, 0.7, 0)}
    bar = {"x": places, "width": 0.75, "hoverinfo": "skip", **UNDIMMED}
    hatched = {"color": WRONG, "pattern_shape": "/"}
    traces = [
        columns.update(showlegend=False),
        go.Bar(y=rights, name="Right", marker_color=RIGHT, **bar),
        go.Bar(y=totals - rights, base=rights, name="Wrong", marker=hatched, **bar),
        parts.text_at(places, totals, shares, "top center", textfont_size=parts.TEXT_SIZE - 1),
    ]
    x = parts.ticks(labels) | {"title": title, "tickangle": 0, "range": [-0.5, len(labels) - 0.5]}
    y = {"title": "Test words", "range": [0, top]}
    return figure(traces, barmode="overlay", xaxis=x, yaxis=y)


def hub_bars(
    task: Task, found: Mapping[str, Hubness], similarity: str, hubs: Indices, chosen: int
) -> go.Figure:
    """How many words choose each hub, by each similarity. `customdata` is the hub's row."""
    words = [task.target.words[column] for column in hubs]
    own, other = {"color": language_colours(task)[1]}, {"color": NEUTRAL, "pattern_shape": "/"}
    template = "%{hovertext}: the nearest of %{x:,} words"
    tips = hover(literals(words), hubs) | {"hovertemplate": template}
    bars = []
    for name, each in found.items():
        marker = own if name == similarity else other
        bars.append(parts.row_bars(each.counts[hubs], LABELS[name], marker=marker, **tips))
    named = zip(map(clipped, words), hubs, strict=True)
    rows = parts.rows_axis([bold(f"▸ {name}") if hub == chosen else name for name, hub in named])
    return figure(bars, xaxis_title="Test words whose nearest target it is", yaxis=rows)


def neighbour_links(task: Task, overlap: Overlap, place: int) -> go.Figure:
    """Two lists of neighbours, joined where they translate. A source's `customdata` is its row."""
    links, colours = overlap.links[place], language_colours(task)
    ends = np.array([[(0, i), (1, j)] for i, j in np.argwhere(links)], float).reshape(-1, 2, 2)
    traces = [parts.segments(ends, color=RIGHT, width=2)]
    sides = (
        (task.source, overlap.sources[place], links.any(axis=1), "circle", "middle left"),
        (task.target, overlap.targets[place], links.any(axis=0), "diamond", "middle right"),
    )
    for side, (vectors, rows, shared, symbol, position) in enumerate(sides):
        words = [vectors.words[row] for row in rows]
        texts = [f" {text} " for text in map(bold, map(clipped, words), shared)]
        symbols = np.where(shared, symbol, f"{symbol}-open")
        tips = hover(literals(words)) if side else hover(literals(words), rows)
        dots = scatter([side] * len(rows), np.arange(len(rows)), "markers+text", **tips, **UNDIMMED)
        dots.marker = {"color": colours[side], "size": 11, "symbol": symbols}
        traces.append(dots.update(text=texts, textposition=position, cliponaxis=False))
    return figure(traces, xaxis=bare_axis(-1.5, 2.5), yaxis=bare_axis(max(links.shape) - 0.5, -0.5))


def weight_curves(curves: Mapping[str, Floats], chosen: Reranking) -> go.Figure:
    """P@1 against λ for each rule, ringed at `chosen`. `customdata` is a point's rule."""
    traces = []
    for rule, percents in curves.items():
        (dash, symbol), own = _RULE_MARKS[rule], rule == chosen.rule
        style: Style = {
            "line": {"color": ACCENT if own else NEUTRAL, "dash": dash, "width": 3 if own else 1.5},
            "marker": {"symbol": symbol, "size": 7 if own else 5},
            "customdata": [[rule]] * len(WEIGHTS),
            "hovertemplate": "λ %{x:.2f}: %{y:.2f}%",
        }
        traces.append(scatter(WEIGHTS, percents, "lines+markers", LABELS[rule], **style | UNDIMMED))
    percent = np.interp(chosen.weight, WEIGHTS, curves[chosen.rule])
    ring = parts.decoration([chosen.weight], [percent], "markers", marker=parts.highlight(18, 2.5))
    x = {"title": "λ", "range": [-0.04, 1.04], "zeroline": False}
    return figure([*traces, ring], 290, xaxis=x, yaxis_title="P@1 (%)")
