"""Scores, times and translations of the chosen methods."""

import streamlit as st

from bli_app import tables
from bli_app.figures.scores import accuracy_bars, time_bars
from bli_app.sections.run_downloads import draw_run_downloads
from bli_app.ui import session
from bli_app.ui.controls import PROTOCOLS
from bli_app.ui.run_facts import page_title, pick_run
from bli_app.ui.widgets import chart, heading, linked, notes, table
from bli_core import summarise

view = session.view()
task, runs = view.task, view.runs
page_title("Compare", view)

left, right = st.columns([3, 2], gap="medium")
with left:
    guide = "Test words whose first answer is right. Whiskers are 95% intervals."
    chart(accuracy_bars(runs), "accuracy", "Accuracy", guide)
with right:
    chart(time_bars(runs), "time", "Time", "One run, from vectors to translations.")

table(tables.score_table(runs), "scores", rows=20)
remarks = [PROTOCOLS[task.recipe.protocol]]
if task.uncovered:
    coverage = summarise(next(iter(runs.values())))["coverage"]
    remarks.append(f"Coverage {coverage:.1f}%: {task.uncovered:,} test words have no vectors.")
if any(run.result.matched for run in runs.values()):
    remarks.append("A matching gives each word one answer, so it has no P@5 or P@10.")
remarks += task.notes
remarks += [
    f"{label}: {note}" for label, run in runs.items() for note in run.result.alignment.notes
]
notes(remarks)

translations = tables.answer_table(runs, with_verdicts=True)
with st.container(horizontal=True, vertical_alignment="bottom"):
    about = st.container()
    text = st.text_input(
        "Search",
        placeholder="A word in either language",
        type="search",
        width=280,
        **linked("search", ""),
    )
found = tables.search(translations, text, list(translations.select_dtypes(exclude=bool)))
with about:
    guide = f"{len(found):,} of {len(translations):,} test words. Click one to select it."
    heading("Translations", guide)
ticks = {f"{label} right": st.column_config.CheckboxColumn("✓", width=40) for label in runs}
table(found, "translations", word_column="Source", columns=ticks, rows=12, searched=bool(text))

seeds = st.expander(f"The {len(task.seeds):,} seeds", key="seed_list", on_change="rerun")
if seeds.open:
    with seeds:
        table(tables.seed_table(task, task.seeds), "seed-pairs", word_column="Source")

files = st.expander(
    "Download a run, its aligned vectors or its mapping", key="run_files", on_change="rerun"
)
if files.open:
    with files:
        draw_run_downloads(pick_run(runs)[1])
