"""Saying which runs a page shows, and choosing among them."""

from collections.abc import Mapping

import streamlit as st

from bli_app.ui.session import View
from bli_app.ui.widgets import choice, counted, linked, plain
from bli_core.evaluation.report import COLLAPSE_MEANING, COLLAPSED
from bli_core.evaluation.run import Run

# Longer lists of names are offered in a menu.
MOST_SEGMENT_LETTERS = 36


def page_title(title: str, view: View) -> None:
    """The page's name, and beside it the task that it is about. Collapsed runs are named below."""
    task, (source, target) = view.task, view.languages
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(title, anchor=False, width="content")
        st.markdown(
            f"**{plain(source)} → {plain(target)}** :gray[· {task.recipe.protocol} protocol · "
            f"{counted(len(task.seeds), 'seed')} · {counted(len(task.test_rows), 'test word')} · "
            f"{len(task.target):,} candidates]"
        )
    if labels := [label for label, run in view.runs.items() if run.collapsed]:
        notice = st.container(key="collapsed")
        notice.caption(f":red-badge[{plain(', '.join(labels))}: {COLLAPSED}] {COLLAPSE_MEANING}")


def pick_run(runs: Mapping[str, Run], key: str = "method") -> tuple[str, Run]:
    """One of the runs and its label, the most accurate at first. The choice follows the visitor."""
    labels = list(runs)
    best = max(labels, key=lambda label: runs[label].accuracy.right)
    if sum(len(label) + 3 for label in labels) <= MOST_SEGMENT_LETTERS:
        label = choice("Method", labels, key, best)
    else:
        label = st.selectbox("Method", labels, labels.index(best), width=220, **linked(key, best))
    return label, runs[label]
