"""The tab for a grid of one's own."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.sections.experiments import results, steering
from bli_app.ui import session
from bli_app.ui.controls import OPEN_VOCABULARY, PROTOCOLS, pick_vocabulary
from bli_app.ui.widgets import choice, linked, plain
from bli_core.methods.registry import METHODS
from bli_core.storage.shelf import BUNDLED, Shelf
from bli_core.sweeps.choices import OWN
from bli_core.sweeps.papers import matching_test
from bli_core.sweeps.rows import ALL_SEEDS
from bli_core.sweeps.saved import OWN_GRID, Request, SavedSweep

CLOSED_VOCABULARY = 2000
MOST_REPEATS = 20
_SEED_COUNTS = ["0", "10", "25", "50", "100", "200", "500", "1000", "2000", ALL_SEEDS]


def draw_own_grid(bar: DeltaGenerator) -> None:
    shelf = session.shelf()
    with st.sidebar, st.container(gap="xsmall"):
        _draw_settings(shelf)
    saved = SavedSweep(shelf, OWN_GRID)
    rows = steering.saved_rows(saved)
    steering.draw_resume(saved, rows)
    if not rows:
        st.info(
            "The results appear here when the sweep ends or is cancelled. You may leave meanwhile."
            if steering.busy()
            else "Choose pairs, seed counts and methods in the sidebar, and press **Run**. Every "
            "combination is kept: widen the grid later, and only the new ones are run."
        )
        return
    with bar:
        results.draw_badge(precomputed=False)
        steering.draw_delete(saved)
        results.draw_csv(rows, "sweep")
    protocol = next(filter(None, (row["protocol"] for row in rows)), "closed")
    results.draw_seed_figure(
        rows, f"The grid that you ran last, in the {protocol} protocol.", "grid"
    )
    results.draw_summaries(rows)


def _draw_settings(shelf: Shelf) -> None:
    main, button_area, more = (
        st.container(gap="xsmall"),
        st.container(),
        st.expander("More settings"),
    )
    with more:
        closed = choice("Protocol", ["Closed", "Open"], "grid_protocol") == "Closed"
        st.caption(PROTOCOLS["closed" if closed else "open"])
        retrievals = _several(
            "Retrievals",
            results.RETRIEVAL_LABELS,
            [OWN],
            "One alignment serves them all. Tuning holds out seeds, never test words. "
            "Type settings as in `brtr:lambda=0.4,n=5`.",
        )
        isomorphism = st.toggle("Measure isomorphism", **linked("grid_isomorphism", False))
    with main:
        offered = _pairs(shelf, closed)
        first = list(offered)[:1]
        pairs = st.multiselect(
            "Pairs", offered, first, select_all=False, wrap=True, **linked("grid_pairs", first)
        )
        counts = {count: count for count in _SEED_COUNTS}
        seeds = _several("Seeds", counts, ["25", "100", "500"], "Choose counts, or type others.")
        methods = _several(
            "Methods",
            {name: method.label for name, method in METHODS.items()},
            ["procrustes", "sgm", "goat"],
            "Type one with options as in `goat:regularisation=300`.",
        )
        repeats, vocabulary = _sizes(closed)
    with button_area:
        if wrong := [text for text in seeds if text != ALL_SEEDS and not _is_count(text)]:
            st.warning(plain(f"A seed count is a number from 0, or all, not {wrong[0]}."))
            return
        steering.draw_run_button(
            Request(
                OWN_GRID,
                tuple(offered[label] for label in pairs),
                tuple(None if text == ALL_SEEDS else int(text) for text in seeds),
                tuple(methods),
                vocabulary,
                tuple(retrievals),
                repeats,
                "closed" if closed else "open",
                isomorphism,
            )
        )


def _is_count(text: str) -> bool:
    return text.isdecimal() and len(text) < 10


def _several(label: str, labels: dict[str, str], usual: list[str], hint: str) -> list[str]:
    return st.multiselect(
        label,
        labels,
        usual,
        lambda value: labels.get(value, value),
        help=hint,
        accept_new_options=True,
        select_all=False,
        wrap=True,
        **linked(f"grid_{label.lower()}", usual),
    )


def _sizes(closed: bool) -> tuple[int, int | None]:
    left, right = st.columns(2, gap="xsmall")
    repeats = left.number_input(
        "Repeats",
        1,
        MOST_REPEATS,
        help="The first takes the dictionary's first pairs as seeds. The others draw theirs at "
        "random, and change the random seed.",
        **linked("grid_repeats", 1),
    )
    usual = CLOSED_VOCABULARY if closed else OPEN_VOCABULARY
    with right:
        vocabulary = pick_vocabulary("grid_vocabulary" if closed else "grid_candidates", usual)
    return repeats, vocabulary


def _pairs(shelf: Shelf, closed: bool) -> dict[str, tuple[str, ...]]:
    """Every direction with each of its dictionaries, by label."""
    languages = shelf.languages()
    pairs: dict[str, tuple[str, ...]] = {}
    for source in languages:
        for target in shelf.partners(source):
            names = shelf.dictionaries(source, target)
            for name in names:
                label = f"{languages[source]} → {languages[target]}"
                test = None if closed else matching_test(name)
                pairs[label + f" ({name})" * (name != BUNDLED)] = (
                    (source, target, name, test)
                    if test and test in names
                    else (source, target, name)
                )
    return pairs
