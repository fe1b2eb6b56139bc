"""The Asymmetry page's tab for the λ curve, the words that reranking changes, and tuning."""

from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.asymmetry import weight_curves
from bli_app.sections.analysing import Points, p_text
from bli_app.sections.answers import similarity_text
from bli_app.sections.asymmetry.controls import pick_reranking, pick_similarity, set_reranking
from bli_app.sections.asymmetry.round_trip import surveyed
from bli_app.tables import answers_of, gold_table, spelled
from bli_app.ui.session import View
from bli_app.ui.waiting import on_request
from bli_app.ui.widgets import chart, counted, heading, table
from bli_core import Reranking, Retrieval, Run
from bli_core.analysis.agreement import mcnemar
from bli_core.analysis.asymmetry import Effect, Survey, tune
from bli_core.evaluation.report import marked
from bli_core.evaluation.scoring import Score
from bli_core.evaluation.tuning import HELD_OUT_EVERY

# With fewer, one word moves the held-out score by more than the gains that reranking brings.
FEW_HELD_OUT = 100


def draw_reranking(view: View, label: str, run: Run, controls: DeltaGenerator) -> None:
    with controls:
        similarity, reranking = pick_similarity(run), pick_reranking(run)
    if (found := surveyed(run, similarity)) is None:
        return
    effect = found.effect(reranking)
    fixed, broken = int(effect.fixed.sum()), int(effect.broken.sum())

    def picked(points: Points) -> None:
        for point in points[:1]:
            set_reranking(replace(reranking, rule=point["customdata"][0], weight=float(point["x"])))

    nearness = similarity_text(run, similarity)
    heading(
        f"{marked(label, run.collapsed)} scores {run.accuracy.percent:.1f}%",
        f"It answers by {'its own matching' if run.result.matched else run.retrieval.label}. "
        f"Below, the nearest targets by {nearness} are reranked; the run stays as it is.",
    )
    curves = found.weight_curves(reranking.n, reranking.m)
    before, after = (Score.of(right).percent for right in (effect.before, effect.after))
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            weight_curves(curves, reranking),
            "lambda-curve",
            f"{'Fitted space' if run.result.matched else 'Test words'}: {before:.1f}% → "
            f"{after:.1f}%, {fixed:,} fixed and {broken:,} broken",
            "P@1 of the test words against λ, for description only: a λ chosen here has seen the "
            "answers.",
            picked,
        )
    with right:
        _draw_tuning(run, similarity, reranking)
    if reranking.rule == "brtr" and reranking.weight < 1 / 3:
        st.caption("Below λ = 1/3, BRTR cannot change any first target.")
    _draw_changes(run, found, effect)
    if fixed or broken:
        p = p_text(mcnemar(fixed, broken))
        st.caption(f"Fixed against broken, by the exact McNemar test: {p}.")


def _draw_tuning(run: Run, similarity: str, reranking: Reranking) -> None:
    count = len(np.unique(run.task.seeds[:, 0])) // HELD_OUT_EVERY
    if not count:
        heading("Held-out words", f"Tuning needs at least {HELD_OUT_EVERY} seed words.")
        return
    top = st.container()
    tunings = on_request(tune, run, label="Tuning", button="Tune on held-out seeds")
    if tunings is None:
        with top:
            heading(
                "Held-out words",
                f"Tuning fits the method again without every fifth seed word ({count:,} here), "
                "and picks the λ, n and m that translate those best. No test word takes part.",
            )
    else:
        held_out, best = tunings[similarity].held_out, tunings[similarity].best[reranking.rule]
        effect = held_out.effect(best)
        before, after = Score.of(effect.before), Score.of(effect.after)
        with top:
            chart(
                weight_curves(held_out.weight_curves(best.n, best.m), best),
                "held-out-curve",
                f"{counted(before.total, 'held-out word')}: "
                f"{before.percent:.1f}% → {after.percent:.1f}%",
                f"P@1 against λ, over {similarity_text(run, similarity)}, for seed words left out "
                f"of a second fit, at the best n = {best.n} and m = {best.m}; the ring is the "
                "choice.",
            )
        label, unchanged = f"Apply {Retrieval(similarity, best).label}", best == reranking
        st.button(label, "apply-tuning", on_click=set_reranking, args=(best,), disabled=unchanged)
    if count < FEW_HELD_OUT:
        st.caption(
            f"A choice that rests on {counted(count, 'word')} is mostly chance. "
            f"{FEW_HELD_OUT * HELD_OUT_EVERY} seeds or more give a steadier one."
        )


def _draw_changes(run: Run, found: Survey, effect: Effect) -> None:
    task = run.task
    left, right = st.columns(2, gap="medium")
    for column, name, kept, guide in (
        (left, "Fixed", effect.fixed, "The nearest is wrong, and the reranked right."),
        (right, "Broken", effect.broken, "The nearest is right, and the reranked wrong."),
    ):
        words = gold_table(task).loc[kept, ["Source"]]
        words["Answer"] = answers_of(run, kept)
        words["Nearest"] = spelled(task.target, found.trips.candidates[kept, 0])
        words["Reranked"] = spelled(task.target, effect.targets[kept])
        with column:
            heading(f"{name}: {counted(kept.sum(), 'word')}", f"{guide} Click one to select it.")
            table(words, f"{name.lower()}-words", word_column="Source", rows=8)
