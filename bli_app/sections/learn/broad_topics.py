"""Why GOAT stalls, and what the tempered method does about it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.colours import ACCENT, method_colour
from bli_app.figures.scores import score_bars
from bli_app.figures.tour_scores import share_curves
from bli_app.sections.learn.chapter import Lesson, compared, slider_of, tall_chart
from bli_app.server.runs import computed
from bli_core.analysis.tour.matching import POWERS, whitened_fit
from bli_core.evaluation.report import marked
from bli_core.methods.goat import GOAT
from bli_core.methods.tempered import Tempered

CLAIM = "A few broad topics rule what GOAT climbs"
LINK = "Follow methods round by round", "trajectories", {"view": "By round"}
STRONGEST = 10


def draw(lesson: Lesson, text: DeltaGenerator) -> None:
    with text:
        st.markdown(
            "A few directions of a space stand for broad topics, and they make up much of what "
            "GOAT climbs. Once the topics match, telling two words of one topic apart gains it "
            "little, and it stalls.\n\n"
            "Partial **whitening** turns the strong directions down. The **tempered** method, "
            "which is this project's own, whitens too, and lowers its temperature slowly."
        )
        power = slider_of(POWERS, "Power of the singular values", "tour_power", 0.7)

    usual, whitened = (computed(whitened_fit, lesson.tour, GOAT(), p) for p in (1, power))
    before, after = usual.shares, whitened.shares
    tempered = computed(whitened_fit, lesson.tour, Tempered())
    fits = {"GOAT": usual, "Whitened": whitened, "Tempered": tempered}
    scores = {label: fit.accuracy for label, fit in fits.items()}
    collapsed = [label for label, fit in fits.items() if fit.collapsed]
    colours = [method_colour("goat"), ACCENT, method_colour("tempered")]
    left, right = st.columns(2)
    with left:
        drawn = share_curves({"GOAT": before, "Whitened": after}, colours, STRONGEST)
        guide = f"At the last step, whitened by a power of {power:g}."
        tall_chart(drawn, "tour-spectrum", "Where the objective lies", guide)
    with right:
        title, guide = f"All {usual.accuracy.total} test words", "P@1, with 95% intervals."
        drawn = score_bars(scores, colours, "P@1 (%)", collapsed=collapsed)
        tall_chart(drawn, "tour-whitened", title, guide)
    said = {
        label: marked(f"{fit.accuracy.percent:.1f}%", fit.collapsed) for label, fit in fits.items()
    }
    new, old = whitened.accuracy.percent, usual.accuracy.percent
    verdict = compared(new, old, "below", "level with", "above", places=1)
    st.markdown(
        f"{STRONGEST} of {len(before)} directions hold **{before[STRONGEST - 1]:.0f}%** of "
        f"GOAT's objective. At a power of {power:g} they hold {after[STRONGEST - 1]:.0f}%, and "
        f"it scores {said['Whitened']}, {verdict} its usual {said['GOAT']}. "
        f"**The tempered method scores {said['Tempered']}.**"
    )
