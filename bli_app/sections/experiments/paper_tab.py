"""A paper's tab: one of its tables or figures, ours beside the published values."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.sections.experiments import results, steering
from bli_app.sections.experiments.paper_figures import draw_figure
from bli_app.sections.experiments.preset_settings import draw_missing, draw_preset_settings
from bli_app.server.sweeping import paper_files
from bli_app.ui import session
from bli_app.ui.widgets import choice, heading, notes, table
from bli_core.storage.saved_sweeps import SavedSweep
from bli_core.sweeps import comparison, shipped
from bli_core.sweeps.comparison import COMPARABLE, DOUBTED, YES
from bli_core.sweeps.presets import PAPERS, PRESETS, SweepPreset
from bli_core.sweeps.summaries import ALIGNMENT, meanings

_SOURCES = ["Yours", "Precomputed"]


def draw_paper(paper: str, bar: DeltaGenerator) -> None:
    presets = {each.part: each for each in PRESETS.values() if each.paper == paper}
    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    with controls:
        preset = presets[choice(PAPERS[paper], list(presets), f"{paper}_preset")]
    found = paper_files(session.workspace()).for_preset(preset)
    with st.sidebar, st.container(gap="xsmall"):
        draw_preset_settings(preset, found)
    saved = SavedSweep(session.workspace(), preset.name)
    own = saved.rows()
    steering.draw_resume(saved, own)
    precomputed = not own or _SOURCES[1] == controls.segmented_control(
        "Results", _SOURCES, default=_SOURCES[0], required=True, key="sweep_results"
    )
    rows = comparison.rows_of(preset, shipped.shipped_rows()) if precomputed else own
    results.draw_bar(bar, rows, preset.name, None if precomputed else saved)

    values = comparison.compare(preset, rows)
    guide = f"{preset.guide} {_comparability(values)}"
    if preset.figure and values["ours"].notna().any():
        draw_figure(preset, values, guide)
        printed = " A column marked (paper) is as printed." * bool(preset.tables)
        heading("The values", f"P@1 is in percent.{printed}")
    else:
        heading(preset.title, guide)
    _draw_table(preset, values, precomputed)
    words = max((row["vocabulary"] or 0 for row in rows), default=0)
    cut = f", on up to {words:,} words a side" * bool(words)
    maker = f"Precomputed by `{shipped.COMMAND}`" if precomputed else "From your runs"
    st.caption(f"{maker}{cut}.")
    results.draw_problems(rows)
    draw_missing(found)


def _comparability(values: pd.DataFrame) -> str:
    answers = set(values[COMPARABLE]) - {""}
    if not answers or values["paper"].isna().all():
        return ""
    if answers == {YES}:
        return "**Ours used the paper's own vectors, dictionaries and settings.**"
    if YES in answers:
        return "**Only the rows marked yes are comparable with the paper's values.**"
    reason = "they are in doubt" if answers == {DOUBTED} else "ours used other data or settings"
    return f"**Not comparable with the paper's values:** {reason}."


def _draw_table(preset: SweepPreset, values: pd.DataFrame, precomputed: bool) -> None:
    area = st.container()
    whole = bool(preset.tables) and st.toggle("Also the paper's other rows", key="sweep_whole")
    frame = comparison.side_by_side(values, whole)
    if precomputed and not whole:
        # Cells that were run for another table can fill a row of this one in part.
        frame = frame.dropna(subset=values["column"].unique())
        frame = comparison.without_empty_remarks(frame)
    places = 1 if preset.protocol == "closed" and not preset.measures_isomorphism else 2
    with area:
        table(frame, preset.name, columns=results.formats(frame, places))
        notes([*meanings(frame.get(ALIGNMENT, ())), *comparison.doubts_in(frame)])
