"""Hubs and round trips."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.tour_scores import hub_bars, trip_bars
from bli_app.sections.learn.chapter import Lesson, compared, tall_chart
from bli_app.server.runs import computed
from bli_app.ui.widgets import linked, plain
from bli_core.analysis.hubs import largest_hubs
from bli_core.analysis.tour.rotation import FREQUENT_WORDS, Choices, first_choices
from bli_core.analysis.tour.words import SEEDS, TourWords
from bli_core.arrays import Indices

CLAIM = "Many words choose the same hub, and only one can make the round trip"
LINK = "Follow any word's round trip", "asymmetry", None
PENALTIES = (0.0, 0.25, 0.5, 0.75, 1.0)
HUBS = 7


def shown_hubs(tour: TourWords, by_cosine: Choices) -> Indices:
    return largest_hubs(by_cosine.times_chosen, HUBS, tour.coarse.target)[0]


def finding(tour: TourWords, by_cosine: Choices, now: Choices, word: str) -> str:
    sources, targets = tour.source.words, tour.target.words
    hub = shown_hubs(tour, by_cosine)[0]
    before, after = by_cosine.times_chosen[hub], now.times_chosen[hub]
    text = f"By cosine, **{before} words choose “{plain(targets[hub])}”**"
    if now is not by_cosine:
        old, new = by_cosine.accuracy().percent, now.accuracy().percent
        change = compared(
            new, old, f"falls from {old:.0f}% to", "stays at", f"rises from {old:.0f}% to"
        )
        text += f". The penalty leaves it {after}, and P@1 {change} {new:.0f}%"
    back, lost = (now.accuracy(returning=returning).percent for returning in (True, False))
    often = compared(back, lost, "less often than", "as often as", "more often than")
    text += f". Choices that come back are right {often} the rest: {back:.0f}% to {lost:.0f}%."
    if (row := tour.source.find(word)) is None or row >= FREQUENT_WORDS:
        return text
    there = now.forward[row]
    coarse = tour.coarse
    if (coarse.target[there] or coarse.source[now.backward[there]]) and not coarse.source[row]:
        return text
    trip = (sources[row], targets[there], sources[now.backward[there]])
    ending = "comes back" if now.backward[there] == row else "ends elsewhere"
    return f"{text} The trip {' → '.join(f'“{plain(stop)}”' for stop in trip)} {ending}."


def draw(lesson: Lesson, text: DeltaGenerator) -> None:
    tour = lesson.tour
    with text:
        st.markdown(
            "Once the spaces are aligned, each word chooses its nearest. But a word in a "
            "dense region, a **hub**, is nearest to many.\n\n"
            "A hub can choose only one of them back, so a **round trip** casts doubt on the rest; "
            "BRTR and BRSR build on that. CSLS instead subtracts a **penalty**: each candidate's "
            "mean cosine to its nearest words of the other language."
        )
        label = "CSLS penalty (0 is plain cosine)"
        penalty = st.slider(
            label, PENALTIES[0], PENALTIES[-1], 0.0, PENALTIES[1], **linked("tour_penalty", 0.0)
        )

    by_cosine = computed(first_choices, tour, 0.0)
    now = computed(first_choices, tour, penalty) if penalty else by_cosine
    hubs = shown_hubs(tour, by_cosine)
    left, right = st.columns([5, 4])
    with left:
        words = [tour.target.words[hub] for hub in hubs]
        penalised = now.times_chosen[hubs] if penalty else None
        tall_chart(
            hub_bars(words, by_cosine.times_chosen[hubs], penalised, lesson.colours[1]),
            "tour-hubs",
            f"Big {lesson.languages[1]} hubs",
            f"First choices among the top {FREQUENT_WORDS:,} words, rotated on {SEEDS:,} seeds.",
        )
    with right:
        guide = f"P@1 of the {now.accuracy().total:,} of them with a listed answer, seeds aside."
        drawn = trip_bars(now, by_cosine if penalty else None)
        tall_chart(drawn, "tour-trips", "Round trips", guide)
    st.markdown(finding(tour, by_cosine, now, lesson.word))
