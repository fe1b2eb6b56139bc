"""Words as a graph."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.tour_scores import link_bars
from bli_app.figures.tour_words import two_graphs
from bli_app.sections.learn.chapter import Lesson, compared, tall_chart
from bli_app.server.memo import memoised
from bli_app.ui.widgets import linked, plain
from bli_core.analysis.tour.shapes import SWAPS, WordGraphs, word_graphs

CLAIM = "Words form a graph, and a good pairing keeps its links"
LINK = "Watch whole graphs being matched", "trajectories", {"view": "Player"}
LINKS = range(6, 31, 3)


def finding(graphs: WordGraphs, swaps: int, links: int) -> str:
    right, shared = graphs.shared(links), graphs.swapped(swaps).shared(links)
    if swaps:
        change = compared(shared, right, "down from", "no change from", "by luck up from")
        pairing = f"With {2 * swaps} words paired wrongly"
        against = f", {change} {right} with the right pairing"
    else:
        pairing, against = "With every word on its translation", ""
    return (
        f"{pairing}, the graphs share **{shared} of their {links} links**{against}. "
        f"A random pairing shares {graphs.shared_by_chance(links):.1f} on average."
    )


def draw(lesson: Lesson, text: DeltaGenerator) -> None:
    graphs = memoised(word_graphs)(lesson.tour, lesson.word)
    with text:
        st.markdown(
            "Forget the coordinates, and link words that are similar **within** a language. "
            "Turning a space changes no cosine, so this graph needs no rotation.\n\n"
            "To translate is now to pair the nodes so that the links agree. SGM and GOAT search "
            "for that pairing, with every link weighted by its cosine."
        )
        swaps = st.slider("Swap translations", 0, len(SWAPS), **linked("tour_swaps", 0))
        links = st.slider(
            "Links a language", LINKS[0], LINKS[-1], 18, LINKS.step, **linked("tour_links", 18)
        )

    left, right = st.columns([2, 1])
    with left:
        tall_chart(
            two_graphs(graphs.swapped(swaps), links, lesson.languages, lesson.colours),
            "tour-graphs",
            f"{len(graphs.source)} words on three topics, one around "
            f"“{plain(graphs.source_words[0])}”",
            "A node is a word and its match; links are the highest cosines.",
        )
    with right:
        drawn = link_bars(graphs, swaps, links)
        tall_chart(drawn, "tour-links", "Shared links", f"Of {links}, by pairing.")
    st.markdown(finding(graphs, swaps, links))
