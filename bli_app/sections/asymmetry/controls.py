"""The rule, λ, n and m that the Asymmetry page explores. Untouched, they are the run's own."""

import streamlit as st

from bli_app.ui.widgets import choice, follow, linked
from bli_core import Reranking, Run
from bli_core.retrieval.settings import DEFAULT_WEIGHTS, DEPTH, LABELS, RERANKINGS, SIMILARITIES

# Of the three rules, this one lets both the similarity and the back rank be seen at work.
USUAL_RULE = "brtr-similarity"


def pick_similarity(run: Run) -> str:
    names = {LABELS[similarity]: similarity for similarity in SIMILARITIES}
    own = LABELS[run.retrieval.similarity]
    follow("similarity", own)
    return names[choice("Similarity", list(names), "similarity", own)]


def pick_reranking(run: Run) -> Reranking:
    own = run.retrieval.reranking or Reranking(USUAL_RULE, DEFAULT_WEIGHTS[USUAL_RULE])
    for key, value in (("rule", own.rule), ("n", own.n), ("m", own.m)):
        follow(key, value)
    index, label = RERANKINGS.index(own.rule), LABELS.__getitem__
    rule = st.selectbox("Rule", RERANKINGS, index, label, width=170, **linked("rule", own.rule))
    hints = {
        "lambda": "The share of the score that comes from the target's side.",
        "n": "How many of a word's nearest targets are reranked.",
        "m": "How many of its nearest sources each target looks back at.",
    }
    start = own.weight if rule == own.rule else DEFAULT_WEIGHTS[rule]
    _start_weight(rule, start)
    weight = st.slider("λ", 0.0, 1.0, start, 0.05, help=hints["lambda"], **linked("lambda", start))
    n = st.slider("n", 1, DEPTH, own.n, width=90, help=hints["n"], **linked("n", own.n))
    m = st.slider("m", 1, DEPTH, own.m, width=90, help=hints["m"], **linked("m", own.m))
    st.session_state["last_rule"] = rule, weight
    return Reranking(rule, round(weight, 10), n, m)


def _start_weight(rule: str, start: float) -> None:
    """The rules weigh scores of different sizes, so one rule's λ means little to the next."""
    state = st.session_state
    last_rule, last_weight = state.get("last_rule", (rule, None))
    if last_rule != rule and state.get("lambda") == last_weight:
        state["lambda"] = start
    follow("lambda", start)


def set_reranking(reranking: Reranking) -> None:
    """Move the controls. Call it from a widget's callback."""
    st.session_state.update(rule=reranking.rule, n=reranking.n, m=reranking.m)
    st.session_state["lambda"] = reranking.weight
    # This λ was chosen for this rule, even where it is the one that the last rule had.
    for key in ("last_rule", "lambda-default"):
        st.session_state.pop(key, None)
