"""The sidebar of Your own grid: from its widgets to a grid, and back."""

from dataclasses import replace
from typing import Any

import streamlit as st

from bli_app.sections.experiments import steering
from bli_app.sections.experiments.results import RETRIEVAL_LABELS
from bli_app.ui.controls import OPEN_VOCABULARY, PROTOCOLS, pick_vocabulary
from bli_app.ui.widgets import choice, counted, linked, plain
from bli_core.errors import InputError
from bli_core.methods.registry import METHODS, method_label
from bli_core.storage.saved_sweeps import Request
from bli_core.storage.workspace import BUNDLED, Workspace
from bli_core.sweeps.choices import OWN
from bli_core.sweeps.grid import Grid, Pair
from bli_core.sweeps.rows import ALL_SEEDS

CLOSED_VOCABULARY = 2000
MOST_REPEATS = 20
_SEED_COUNTS = ["0", "10", "25", "50", "100", "200", "500", "1000", "2000", ALL_SEEDS]
_HELD_OUT = "Held out of the dictionary"


def draw_settings(workspace: Workspace) -> Request | None:
    """With the Run button. Returns what that would run, if the settings make a grid."""
    main, button_area = st.container(gap="xsmall"), st.container()
    with st.expander("More settings"):
        closed = choice("Protocol", ["Closed", "Open"], "grid_protocol") == "Closed"
        st.caption(PROTOCOLS["closed" if closed else "open"])
        retrievals = _several(
            "Retrievals",
            RETRIEVAL_LABELS,
            [OWN],
            "One alignment serves them all. Tuning holds out seeds, never test words. "
            "Type settings as in `brtr:lambda=0.4,n=5`.",
        )
        isomorphism = st.toggle("Measure isomorphism", **linked("grid_isomorphism", False))
    with main:
        pairs = _pairs(workspace, closed)
        counts = {count: count for count in _SEED_COUNTS}
        seeds = _several("Seeds", counts, ["25", "100", "500"], "Choose counts, or type others.")
        methods = _several(
            "Methods",
            {name: method.label for name, method in METHODS.items()},
            ["procrustes", "sgm", "goat"],
            "Type one with options as in `goat:regularisation=300`.",
        )
        repeats, vocabulary = _sizes(closed)

    def grid() -> Grid:
        return Grid(
            tuple(pairs),
            tuple(map(_seed_count, seeds)),
            tuple(methods),
            tuple(retrievals),
            repeats,
            "closed" if closed else "open",
            vocabulary if methods else None,
            isomorphism=isomorphism,
        )

    with button_area:
        return steering.draw_run_button(grid)


def are_untouched() -> bool:
    """Whether neither this visit nor its link has given any of the settings a value."""
    return not any(str(key).startswith("grid_") for key in (*st.session_state, *st.query_params))


def widget_values(workspace: Workspace, grid: Grid) -> dict[str, Any]:
    """What sets the sidebar to a grid, by key."""
    closed, languages = grid.protocol == "closed", workspace.languages()
    offered = _offered(workspace)
    tests = {_label(languages, pair): pair.test or _HELD_OUT for pair in grid.directions}
    values: dict[str, Any] = {
        "grid_protocol": "Closed" if closed else "Open",
        "grid_retrievals": list(grid.retrievals),
        "grid_isomorphism": grid.isomorphism,
        "grid_pairs": [label for label in tests if label in offered],
        "grid_seeds": _seed_texts(grid),
        "grid_methods": list(grid.methods),
        "grid_repeats": grid.repeats,
    }
    if grid.vocabulary:
        values[_vocabulary_key(closed)] = grid.vocabulary
    if not closed:
        values |= {_test_key(label): test for label, test in tests.items()}
    return values


def describe(workspace: Workspace, grid: Grid | None) -> str:
    """Every setting of a grid in a line of Markdown."""
    if grid is None:
        return "Its settings cannot be read"
    languages, closed = workspace.languages(), grid.protocol == "closed"
    pairs = (
        _label(languages, pair) + ("" if closed else f" tested on {pair.test or 'held-out words'}")
        for pair in grid.directions
    )
    parts = [", ".join(pairs)]
    if grid.methods:
        retrievals = (RETRIEVAL_LABELS.get(each, each) for each in grid.retrievals)
        parts += [
            ", ".join(_seed_texts(grid)) + " seeds",
            ", ".join(method_label(str(each)) for each in grid.methods),
            ", ".join(retrievals) * (grid.retrievals != (OWN,)),
            counted(grid.repeats, "repeat") * (grid.repeats > 1),
            f"{grid.protocol} protocol",
            f"up to {grid.vocabulary:,} words" if grid.vocabulary else "",
        ]
    return plain(" · ".join(filter(None, [*parts, "isomorphism" * grid.isomorphism])))


def _seed_texts(grid: Grid) -> list[str]:
    return [ALL_SEEDS if count is None else str(count) for count in grid.seeds]


def _seed_count(text: str) -> int | None:
    if text != ALL_SEEDS and not (text.isdecimal() and len(text) < 10):
        raise InputError(f"A seed count is a number from 0, or all, not {text}.")
    return None if text == ALL_SEEDS else int(text)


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
        return repeats, pick_vocabulary(_vocabulary_key(closed), usual)


def _vocabulary_key(closed: bool) -> str:
    return "grid_vocabulary" if closed else "grid_candidates"


def _test_key(label: str) -> str:
    return f"grid_test.{label}"


def _pairs(workspace: Workspace, closed: bool) -> list[Pair]:
    offered = _offered(workspace)
    first = list(offered)[:1]
    labels = st.multiselect(
        "Pairs", offered, first, select_all=False, wrap=True, **linked("grid_pairs", first)
    )
    return [offered[x] if closed else _with_test(workspace, x, offered[x]) for x in labels]


def _with_test(workspace: Workspace, label: str, pair: Pair) -> Pair:
    """A pair with several dictionaries is asked for its test words."""
    names = workspace.dictionaries(str(pair.source), str(pair.target))
    options = [_HELD_OUT, *(name for name in names if name != pair.dictionary)]
    if len(options) == 1:
        return pair
    usual = usual_test(workspace, pair) or _HELD_OUT
    shared = linked(_test_key(label), usual)
    test = st.selectbox(plain(f"Test words of {label}"), options, options.index(usual), **shared)
    return pair if test == _HELD_OUT else replace(pair, test=test)


def usual_test(workspace: Workspace, pair: Pair) -> str | None:
    """The dictionary that was added as the test words of a pair of names, if one was.

    Where the workspace did not record what an added dictionary is for, it counts as the test of
    another added one. Of several, it is the one that has least in common with the pair's own.
    """
    source, target, training = str(pair.source), str(pair.target), str(pair.dictionary)
    added = workspace.added_dictionaries()
    names = workspace.dictionaries(source, target)
    if training not in names:
        return None
    others = [added[name] for name in names if name not in (training, BUNDLED)]
    tests = [each.name for each in others if each.for_testing] or [
        each.name for each in others if each.for_testing is None and training != BUNDLED
    ]

    def words(name: str) -> set[str]:
        return {word for word, _ in workspace.dictionary(name, source, target).pairs}

    def overlap(name: str) -> float:
        return len(words(name) & words(training)) / len(words(name))

    return min(tests, key=overlap, default=None)


def _offered(workspace: Workspace) -> dict[str, Pair]:
    """Every direction with each of its dictionaries, by label."""
    languages = workspace.languages()
    pairs = (
        Pair(source, target, name)
        for source in languages
        for target in workspace.paired_languages(source)
        for name in workspace.dictionaries(source, target)
    )
    return {_label(languages, pair): pair for pair in pairs}


def _label(languages: dict[str, str], pair: Pair) -> str:
    names = (languages.get(side, side) for side in (str(pair.source), str(pair.target)))
    return " → ".join(names) + f" ({pair.dictionary})" * (pair.dictionary != BUNDLED)
