"""Why Procrustes fails on few seeds."""

from collections.abc import Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.tour_scores import seed_curves
from bli_app.sections.learn.chapter import Lesson, slider_of, tall_chart
from bli_app.server.runs import computed
from bli_core.analysis.tour.rotation import SEED_COUNTS, SeedFit, seed_fits
from bli_core.analysis.tour.words import PAIRS

CLAIM = "A few seeds cannot pin down a rotation"
LINK = "Compare methods on few seeds", "compare", None


def _other_count(seeds: int) -> int:
    return SEED_COUNTS[0] if seeds == SEED_COUNTS[-1] else SEED_COUNTS[-1]


def finding(fits: Mapping[int, SeedFit], seeds: int, dimension: int) -> str:
    fit, other = fits[seeds], fits[_other_count(seeds)]
    if seeds < dimension:
        pinned = (
            f"pin down {seeds} of the {dimension} directions, which hold {fit.spanned:.0f}% of "
            "a test word's squared length"
        )
    else:
        pinned = f"pin down all {dimension} directions, and further seeds only average out noise"
    return (
        f"{seeds:,} seeds {pinned}. The rotation gets {fit.on_seeds.percent:.0f}% of the seeds "
        f"right, and **{fit.on_test.percent:.0f}% of the test words**. With {other.seeds:,} "
        f"seeds it gets {other.on_test.percent:.0f}% of them."
    )


def draw(lesson: Lesson, text: DeltaGenerator) -> None:
    dimension = lesson.tour.source.dimension
    with text:
        st.markdown(
            "To find the turn we need some known translations, called **seeds**. "
            "**Orthogonal Procrustes** picks the rotation that brings each seed closest to its "
            "translation.\n\n"
            f"On a flat page one seed would settle it. These vectors have {dimension} "
            "dimensions, and each seed pins down only one direction. In all the others the "
            "rotation is a guess: it fits the seeds and scatters the rest."
        )
        seeds = slider_of(SEED_COUNTS, "Seeds", "tour_seeds", 25)

    fits = computed(seed_fits, lesson.tour)
    tall_chart(
        seed_curves(fits, seeds, _other_count(seeds)),
        "tour-seeds",
        f"Procrustes in {dimension} directions, as the seeds grow",
        f"P@1 by CSLS among {PAIRS:,} candidates, for the seeds and for the same "
        f"{fits[seeds].on_test.total} test words.",
    )
    st.markdown(finding(fits, seeds, dimension))
