"""Why two spaces can be aligned."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.tour_scores import cosine_cloud, gap_curve
from bli_app.figures.tour_words import two_shapes
from bli_app.sections.learn.chapter import Lesson, tall_chart
from bli_app.server.memo import memoised
from bli_app.ui.widgets import chart, linked, plain
from bli_core.analysis.tour.shapes import ANGLES, Pictures, cosine_likeness, draw_apart
from bli_core.analysis.tour.words import PAIRS

CLAIM = "Two languages arrange their words in much the same shape"
LINK = "See whole spaces align", "spaces", None


def finding(pictures: Pictures, degrees: int, correlation: float) -> str:
    gap = f"a word lies **{pictures.gap(degrees):.2f}** from its translation on average"
    least = pictures.gap(pictures.best_angle)
    if degrees == pictures.best_angle:
        turn = f"That is the best turn: {gap}"
    else:
        turn = f"At {degrees}°, {gap}. The best turn makes it {least:.2f}"
    return (
        f"{turn}, against {pictures.chance_gap:.2f} from a random word. "
        f"Across {PAIRS:,} words, the cosine of two words and that of their translations "
        f"correlate at **r = {correlation:.2f}**."
    )


def draw(lesson: Lesson, text: DeltaGenerator) -> None:
    source, target = lesson.languages
    pictures = memoised(draw_apart)(lesson.tour, lesson.word)
    with text:
        st.markdown(
            f"The {source} and {target} vectors were trained apart, so their coordinates have "
            "nothing to do with each other. But people write about the same world: words that "
            "keep company in one language tend to in the other.\n\n"
            "The two clouds of words therefore have much the same shape. Turn one onto the "
            "other, and a word's translation is **a word that lies close by**."
        )
        label = f"Turn the {source} words"
        degrees = st.slider(
            label, ANGLES[0], ANGLES[-1], 0, ANGLES.step, "%d°", **linked("tour_turn", 0)
        )
        best = {"tour_turn": pictures.best_angle}
        st.button("Find the best turn", on_click=lambda: st.session_state.update(best))

    likeness = memoised(cosine_likeness)(lesson.tour)
    left, right = st.columns([3, 2])
    with left:
        tall_chart(
            two_shapes(pictures, degrees, lesson.languages, lesson.colours),
            "tour-shapes",
            f"{len(pictures.source)} words on three topics, one around "
            f"“{plain(pictures.source_words[0])}”",
            "Lines join translations; each side has its own PCA.",
        )
    with right:
        guide = "The mean, in radii of a picture."
        chart(gap_curve(pictures, degrees), "tour-gap", "Distance to the translation", guide)
        drawn = cosine_cloud(likeness, lesson.languages)
        chart(drawn, "tour-cosines", f"Cosines among {PAIRS:,} words", "A sample of pairs.")
    st.markdown(finding(pictures, degrees, likeness.correlation))
