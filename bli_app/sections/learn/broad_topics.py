"""Why GOAT stalls, and what the tempered method does about it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.scores import score_bars
from bli_app.figures.style import ACCENT, method_colour
from bli_app.figures.tour_scores import share_curves
from bli_app.sections.learn.chapter import Chapter, Lesson, compared, tall_chart
from bli_app.server.memo import memoised
from bli_app.ui.widgets import linked
from bli_core.analysis.tour.first_step import small_task
from bli_core.analysis.tour.flattening import POWERS, flattened_task, objective_shares
from bli_core.analysis.trajectory import trace_of
from bli_core.arrays import Floats
from bli_core.evaluation.report import marked
from bli_core.evaluation.run import Run, run_method
from bli_core.evaluation.task import Task

STRONGEST = 10


@memoised
def flattened_goat(task: Task, power: float) -> tuple[Run, Floats]:
    run = run_method(flattened_task(task, power), "goat")
    return run, objective_shares(trace_of(run).steps[-1].state)


def draw(lesson: Lesson, text: DeltaGenerator, stage: DeltaGenerator) -> None:
    task = memoised(small_task)(lesson.lexicon)
    with text:
        st.markdown(
            "A few directions of a space stand for broad topics, and they make up much of what "
            "GOAT climbs. Once the topics match, telling two words of one topic apart gains it "
            "little, and it stalls.\n\n"
            "**Flattening** turns the strong directions down. The **tempered** method, which is "
            "this project's own, flattens too, and sharpens its steps slowly."
        )
        power = st.select_slider(
            "Power of the singular values", POWERS, 0.7, **linked("tour_power", 0.7)
        )
    with stage:
        (usual, before), (flat, after) = flattened_goat(task, 1.0), flattened_goat(task, power)
        runs = {
            "GOAT": usual,
            "Flattened": flat,
            "Tempered": memoised(run_method)(task, "tempered"),
        }
        scores = {label: run.accuracy for label, run in runs.items()}
        collapsed = [label for label, run in runs.items() if run.collapsed]
        colours = [method_colour("goat"), ACCENT, method_colour("tempered")]
        left, right = st.columns(2)
        with left:
            drawn = share_curves({"GOAT": before, "Flattened": after}, colours, STRONGEST)
            guide = f"At the last step, flattened by a power of {power:g}."
            tall_chart(drawn, "tour-spectrum", "Where the objective lies", guide)
        with right:
            title, guide = f"All {len(task.test_rows)} test words", "P@1, with 95% intervals."
            drawn = score_bars(scores, colours, "P@1 (%)", collapsed=collapsed)
            tall_chart(drawn, "tour-flattened", title, guide)
        said = {
            label: marked(f"{run.accuracy.percent:.1f}%", run.collapsed)
            for label, run in runs.items()
        }
        verdict = compared(
            flat.accuracy.percent, usual.accuracy.percent, "below", "level with", "above", places=1
        )
        st.markdown(
            f"{STRONGEST} of {len(before)} directions hold **{before[STRONGEST - 1]:.0f}%** of "
            f"GOAT's objective. At a power of {power:g} they hold {after[STRONGEST - 1]:.0f}%, and "
            f"it scores {said['Flattened']}, {verdict} its usual {said['GOAT']}. "
            f"**The tempered method scores {said['Tempered']}.**"
        )


CHAPTER = Chapter(
    "A few broad topics rule what GOAT climbs",
    draw,
    "Follow methods round by round",
    "trajectories",
    {"view": "By round"},
)
