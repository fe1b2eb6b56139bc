"""The rule, λ, n and m that the Asymmetry page explores. They start as the run's own."""

import streamlit as st

from bli_app.ui.widgets import choice, linked
from bli_core.retrieval.settings import (
    DEFAULT_WEIGHTS,
    DEPTH,
    LABELS,
    RERANKINGS,
    SIMILARITIES,
    Reranking,
)
from bli_core.run import Run

# Of the three rules, this one lets both the similarity and the back rank be seen at work.
USUAL_RULE = "brtr-similarity"


def pick_similarity(run: Run) -> str:
    names = {LABELS[similarity]: similarity for similarity in SIMILARITIES}
    return names[choice("Similarity", list(names), "similarity", LABELS[run.retrieval.similarity])]


def similarity_text(run: Run, similarity: str) -> str:
    """For a reading guide. A matching has no space of its own to search."""
    name = "cosine" if similarity == "cosine" else LABELS[similarity]
    return name + " in the matching's fitted rotation" * run.result.matched


def pick_reranking(run: Run) -> Reranking:
    own = run.retrieval.reranking or Reranking(USUAL_RULE, DEFAULT_WEIGHTS[USUAL_RULE])
    rule = st.selectbox(
        "Rule",
        RERANKINGS,
        RERANKINGS.index(own.rule),
        LABELS.__getitem__,
        width=170,
        **linked("rule", own.rule),
    )
    hints = {
        "lambda": "The share of the score that comes from the target's side.",
        "n": "How many of a word's nearest targets are reranked.",
        "m": "How many of its nearest sources each target looks back at.",
    }
    weight = st.slider(
        "λ", 0.0, 1.0, own.weight, 0.05, help=hints["lambda"], **linked("lambda", own.weight)
    )
    n = st.slider("n", 1, DEPTH, own.n, width=90, help=hints["n"], **linked("n", own.n))
    m = st.slider("m", 1, DEPTH, own.m, width=90, help=hints["m"], **linked("m", own.m))
    return Reranking(rule, round(weight, 2), n, m)


def set_reranking(reranking: Reranking) -> None:
    """Move the controls. Call it from a widget's callback."""
    values = {
        "rule": reranking.rule,
        "lambda": reranking.weight,
        "n": reranking.n,
        "m": reranking.m,
    }
    st.session_state.update(values)
