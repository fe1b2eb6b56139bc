"""The tab that the page opens on: the sweep that ships with the app."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.sections.experiments.results import draw_bar, draw_seed_figure, draw_summaries
from bli_app.ui.widgets import heading
from bli_core.sweeps import shipped

LEADING_METHODS = ("procrustes", "sgm", "goat", "tempered")


def draw_overview(bar: DeltaGenerator) -> None:
    rows = shipped.shipped_rows()
    draw_bar(bar, rows, "bundled_sweep", None)
    with st.sidebar:
        heading(
            "The precomputed sweep",
            f"{len(rows):,} results on the bundled vectors and dictionaries. The two papers' tabs "
            "set them beside the published values, and can run any table whole.",
        )
    draw_seed_figure(
        [row for row in rows if row["protocol"] == "closed" and row["method"] in LEADING_METHODS],
        f"The closed protocol, on up to {shipped.CLOSED_PAIRS:,} dictionary pairs.",
        "overview",
    )
    st.caption(f"Precomputed by `{shipped.COMMAND}`")
    draw_summaries(rows)
