"""The papers' three figures, from a preset's values."""

import pandas as pd
import streamlit as st

from bli_app.figures.colours import ACCENT, NEUTRAL, method_colour
from bli_app.figures.sweeps import isomorphism_scatter, lambda_curves, seed_curves
from bli_app.sections.experiments.results import formats, in_chosen_panels
from bli_app.ui.widgets import chart, choice, heading, table
from bli_core.sweeps.comparison import DIRECTIONS, by_language, correlations, paper_column
from bli_core.sweeps.presets import SweepPreset
from bli_core.sweeps.summaries import ALIGNMENT

_MEASURES = {"EVS": "Eigenvector similarity", "GH": "Gromov-Hausdorff distance"}


def draw_figure(preset: SweepPreset, values: pd.DataFrame, guide: str) -> None:
    scores = (entry for entry in preset.entries if entry.column not in _MEASURES)
    colours = {entry.column: method_colour(entry.methods[0]) for entry in scores}
    if preset.figure == "seeds":
        curves = _curves(values, "Seeds", colours, "seed_panels")
        chart(seed_curves(curves), "preset-seeds", preset.title, guide)
    elif preset.figure == "lambda":
        colours = dict(zip(colours, (NEUTRAL, ACCENT), strict=True))
        curves = _curves(values, "λ", colours, "lambda_panels")
        chart(lambda_curves(curves), "preset-lambda", preset.title, guide)
    else:
        _draw_isomorphism(values, colours, preset.title, guide)


def _curves(values: pd.DataFrame, x: str, colours: dict[str, str], key: str) -> pd.DataFrame:
    """Ours, and dashed, the paper's, for the pairs of which we have the most."""
    names = values["column"]
    both = values.assign(panel=values["Pair"], x=values[x], colour=names.map(colours))
    ours = both.assign(name=names, y=values["ours"], variant=0, remark=values[ALIGNMENT])
    paper = both.assign(name=names.map(paper_column), y=values["paper"], variant=1, remark="")
    counts = ours.groupby("panel", sort=False)["y"].count()
    return in_chosen_panels(pd.concat([ours, paper]).dropna(subset="y"), counts[counts > 0], key)


def _draw_isomorphism(
    values: pd.DataFrame, colours: dict[str, str], title: str, guide: str
) -> None:
    area = st.container()
    with st.container(horizontal=True, gap="medium"):
        direction = choice("Direction", list(DIRECTIONS), "figure_direction")
        side = choice("Points", ["Ours", "Paper"], "figure_points")
    points = by_language(values, direction, side.lower())
    remarked = values if side == "Ours" else values.assign(**{ALIGNMENT: ""})
    with area:
        remarks = by_language(remarked, direction, ALIGNMENT)
        drawn = isomorphism_scatter(points, remarks, _MEASURES, colours)
        title += f": {direction[0].lower()}{direction[1:]}"
        chart(drawn, "preset-isomorphism", title + ", as published" * (side == "Paper"), guide)
    heading(
        "Correlations",
        "Pearson's r between a measure and P@1. Below 0, the spaces that are more alike score "
        "higher. The paper's r is computed from its printed tables.",
    )
    frame = correlations(values)
    table(frame, "correlations", columns=formats(frame, 2))
