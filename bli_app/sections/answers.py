"""How every page speaks of a run's answer, and of the space that stands in for a matching."""

import streamlit as st

from bli_app.ui.widgets import plain
from bli_core import Run
from bli_core.evaluation.report import marked
from bli_core.retrieval.settings import LABELS


def answer_text(label: str, run: Run, row: int, answer: int) -> str:
    words = plain(run.task.source.words[row]), plain(run.task.target.words[answer])
    return f"{marked(label, run.collapsed)}: *{words[0]}* → *{words[1]}*"


def similarity_text(run: Run, similarity: str) -> str:
    """For a sentence. A matching has no space of its own to search."""
    name = "cosine" if similarity == "cosine" else LABELS[similarity]
    return name + " in the fitted space" * run.result.matched


def explain_fitted_space(label: str, run: Run) -> None:
    if run.result.matched:
        st.caption(
            f"{label} answers with a one-to-one matching, which has no space of its own. The "
            "**fitted space** is a rotation fitted to that matching afterwards. A word's nearest "
            "target there need not be its answer."
        )
