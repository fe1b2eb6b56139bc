"""Why closed-vocabulary scores flatter."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.tour_scores import list_curves
from bli_app.sections.learn.chapter import Lesson, slider_of, tall_chart
from bli_app.server.runs import computed
from bli_app.ui.widgets import plain
from bli_core.analysis.tour.rotation import LIST_SIZES, TEST_WORDS, ListScore, score_lists
from bli_core.analysis.tour.words import SEEDS
from bli_core.evaluation.scoring import Score

CLAIM = "A closed vocabulary flatters the score"
LINK = "Score methods both ways", "compare", None


def finding(scores: dict[int, ListScore], matched: Score, size: int) -> str:
    closed, now = scores[TEST_WORDS], scores[size]
    text = (
        f"Among the right answers alone, the nearest word scores **{closed.strict.percent:.0f}%** "
        f"and a one-to-one matching {matched.percent:.0f}%."
    )
    if size == TEST_WORDS:
        return f"{text} Now add candidates."
    text += (
        f" Among {size:,} candidates the nearest word scores **{now.strict.percent:.0f}%**, or "
        f"{now.lenient.percent:.0f}% if any listed translation counts."
    )
    if now.lost is None:
        return text
    word, answer, rival = map(plain, now.lost)
    return f"{text} For “{word}”, “{rival}” now beats the dictionary's “{answer}”."


def draw(lesson: Lesson, text: DeltaGenerator) -> None:
    with text:
        st.markdown(
            "A **closed** test offers only dictionary words as answers, one for each test word. "
            "That is a multiple-choice exam, and a method that uses each answer once can also "
            "work by elimination.\n\n"
            "A real user has no such list: every synonym and inflected form competes. So compare "
            "two scores only if they had the same candidates. The **open** protocol, under More "
            "settings, offers every frequent word."
        )
        size = slider_of(LIST_SIZES, "Candidates", "tour_candidates", LIST_SIZES[3])

    scores, matched = computed(score_lists, lesson.tour)
    tall_chart(
        list_curves(scores, matched, size),
        "tour-candidates",
        f"The same rotation and the same {TEST_WORDS} test words",
        f"P@1 by cosine after Procrustes on {SEEDS:,} seeds, as frequent words join the "
        "right answers.",
    )
    st.markdown(finding(scores, matched, size))
