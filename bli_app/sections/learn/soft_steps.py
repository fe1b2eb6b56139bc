"""Hard against soft steps."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.tour_scores import share_text, step_shares
from bli_app.figures.trajectories import by_step
from bli_app.sections.learn.chapter import Lesson, compared, slider_of, tall_chart
from bli_app.server.memo import memoised
from bli_app.server.runs import computed
from bli_app.ui.widgets import plain
from bli_core.analysis.tour.matching import REGULARISATIONS, FirstStep, first_step, small_run
from bli_core.analysis.trajectory import step_curves
from bli_core.evaluation.report import marked
from bli_core.evaluation.run import Run
from bli_core.methods.goat import GOAT
from bli_core.methods.sgm import SGM

CLAIM = "A hard step must commit, and a soft step can hedge"
LINK = "Try both steps in the playground", "trajectories", {"view": "Playground"}


def finding(step: FirstStep, hard: Run, soft: Run) -> str:
    chosen, answer = step.candidates[step.hard.argmax()], plain(step.answer)
    share = 100 * step.soft[step.candidates.index(step.answer)]
    given = share_text(share).replace("<", "under ") + "%"
    verdict = "rightly" if chosen == step.answer else "wrongly"
    sgm, goat = hard.accuracy.percent, soft.accuracy.percent
    place = compared(goat, sgm, "behind", "level with", "ahead of", places=1)
    return (
        f"The hard step puts all of “{plain(step.word)}” on “{plain(chosen)}”, {verdict}. The soft "
        f"step puts {given} on the right word, “{answer}”. With each target given out only once, "
        f"**{marked('GOAT', soft.collapsed)} scores {goat:.1f}%, {place} {sgm:.1f}% for "
        f"{marked('SGM', hard.collapsed)}**."
    )


def draw(lesson: Lesson, text: DeltaGenerator) -> None:
    task = lesson.tour.small_task
    with text:
        st.markdown(
            "There are too many pairings to try, so both methods improve a guess in steps. At "
            f"first they have little to go on: here, {len(task.seeds)} seeds.\n\n"
            "SGM takes **hard** steps, which give each word one match, however close the "
            "runner-up. GOAT takes **soft** steps, which share a word among its likely matches. "
            "At a low **inverse temperature** that is a blur, and at a high one a hard step again."
        )
        label = "Inverse temperature (regularisation)"
        regularisation = slider_of(REGULARISATIONS, label, "tour_sharpness", 100)

    hard = computed(small_run, lesson.tour, SGM())
    soft = computed(small_run, lesson.tour, GOAT(regularisation=regularisation))
    step = memoised(first_step)(hard, soft, lesson.word)
    left, right = st.columns(2)
    with left:
        title = f"The first step for “{plain(step.word)}”"
        guide = f"{len(step.candidates)} of {len(task.test_rows)} candidates shown; ✓ is right."
        tall_chart(step_shares(step), "tour-first-step", title, guide)
    with right:
        runs = {"SGM": hard, "GOAT": soft}
        curves = {label: memoised(step_curves)(run) for label, run in runs.items()}
        drawn = by_step(runs, curves, "p_at_1", "P@1 (%)").update_layout(legend_x=-0.25)
        guide = "By likeliest match, then ★ one to one."
        tall_chart(drawn, "tour-steps", f"All {len(task.test_rows)} test words", guide)
    st.markdown(finding(step, hard, soft))
