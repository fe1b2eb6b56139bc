"""The sidebar of Your own grid: from its widgets to a request, and back."""

from typing import Any

import streamlit as st

from bli_app.sections.experiments import steering
from bli_app.sections.experiments.results import RETRIEVAL_LABELS, method_label
from bli_app.ui.controls import OPEN_VOCABULARY, PROTOCOLS, pick_vocabulary
from bli_app.ui.widgets import choice, counted, linked, plain
from bli_core.methods.registry import METHODS
from bli_core.storage.workspace import BUNDLED, Workspace
from bli_core.sweeps.choices import OWN
from bli_core.sweeps.own_grids import usual_test
from bli_core.sweeps.rows import ALL_SEEDS
from bli_core.sweeps.saved import OWN_GRID, Request

CLOSED_VOCABULARY = 2000
MOST_REPEATS = 20
_SEED_COUNTS = ["0", "10", "25", "50", "100", "200", "500", "1000", "2000", ALL_SEEDS]
_HELD_OUT = "Held out of the dictionary"


def draw_settings(workspace: Workspace) -> Request | None:
    """With the Run button. Returns what that would run, if the settings make a grid."""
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
    with button_area:
        if wrong := [text for text in seeds if text != ALL_SEEDS and not _is_count(text)]:
            st.warning(plain(f"A seed count is a number from 0, or all, not {wrong[0]}."))
            return None
        request = Request(
            OWN_GRID,
            tuple(pairs),
            tuple(None if text == ALL_SEEDS else int(text) for text in seeds),
            tuple(methods),
            vocabulary if methods else None,
            tuple(retrievals),
            repeats,
            "closed" if closed else "open",
            isomorphism,
        )
        steering.draw_run_button(request)
    return request


def are_untouched() -> bool:
    """Whether neither this visit nor its link has given any of the settings a value."""
    return not any(str(key).startswith("grid_") for key in (*st.session_state, *st.query_params))


def widget_values(workspace: Workspace, request: Request) -> dict[str, Any]:
    """What sets the sidebar to a request, by key."""
    closed, languages, offered = (
        request.protocol == "closed",
        workspace.languages(),
        _offered(workspace),
    )
    tests = {_label(languages, *pair[:3]): pair[3:] for pair in request.pairs}
    values: dict[str, Any] = {
        "grid_protocol": request.protocol.capitalize(),
        "grid_retrievals": list(request.retrievals),
        "grid_isomorphism": request.isomorphism,
        "grid_pairs": [label for label in tests if label in offered],
        "grid_seeds": _seed_counts(request),
        "grid_methods": list(request.methods),
        "grid_repeats": request.repeats,
    }
    if request.vocabulary:
        values[_vocabulary_key(closed)] = request.vocabulary
    if not closed:
        values |= {_test_key(label): next(iter(test), _HELD_OUT) for label, test in tests.items()}
    return values


def describe(workspace: Workspace, request: Request | None) -> str:
    """Every setting of a grid in a line of Markdown."""
    if request is None:
        return "Its settings cannot be read"
    languages, closed = workspace.languages(), request.protocol == "closed"
    pairs = (
        _label(languages, *pair[:3])
        + ("" if closed else f" tested on {pair[3] if pair[3:] else 'held-out words'}")
        for pair in request.pairs
    )
    parts = [", ".join(pairs)]
    if request.methods:
        retrievals = (RETRIEVAL_LABELS.get(each, each) for each in request.retrievals)
        parts += [
            ", ".join(_seed_counts(request)) + " seeds",
            ", ".join(map(method_label, request.methods)),
            ", ".join(retrievals) * (request.retrievals != (OWN,)),
            counted(request.repeats, "repeat") * (request.repeats > 1),
            f"{request.protocol} protocol",
            f"up to {request.vocabulary:,} words" if request.vocabulary else "",
        ]
    return plain(" · ".join(filter(None, [*parts, "isomorphism" * request.isomorphism])))


def _seed_counts(request: Request) -> list[str]:
    return [ALL_SEEDS if count is None else str(count) for count in request.seeds]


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
        vocabulary = pick_vocabulary(_vocabulary_key(closed), usual)
    return repeats, vocabulary


def _vocabulary_key(closed: bool) -> str:
    return "grid_vocabulary" if closed else "grid_candidates"


def _test_key(label: str) -> str:
    return f"grid_test.{label}"


def _pairs(workspace: Workspace, closed: bool) -> list[tuple[str, ...]]:
    """In the open protocol, a pair with several dictionaries is asked for its test words."""
    offered = _offered(workspace)
    first = list(offered)[:1]
    labels = st.multiselect(
        "Pairs", offered, first, select_all=False, wrap=True, **linked("grid_pairs", first)
    )
    return [
        offered[each] + (() if closed else _test(workspace, each, *offered[each]))
        for each in labels
    ]


def _test(
    workspace: Workspace, label: str, source: str, target: str, training: str
) -> tuple[str, ...]:
    others = [name for name in workspace.dictionaries(source, target) if name != training]
    if not others:
        return ()
    options, usual = (
        [_HELD_OUT, *others],
        usual_test(workspace, source, target, training) or _HELD_OUT,
    )
    shared = linked(_test_key(label), usual)
    test = st.selectbox(plain(f"Test words of {label}"), options, options.index(usual), **shared)
    return () if test == _HELD_OUT else (test,)


def _offered(workspace: Workspace) -> dict[str, tuple[str, str, str]]:
    """Every direction with each of its dictionaries, by label."""
    languages = workspace.languages()
    return {
        _label(languages, source, target, name): (source, target, name)
        for source in languages
        for target in workspace.partners(source)
        for name in workspace.dictionaries(source, target)
    }


def _label(languages: dict[str, str], source: str, target: str, dictionary: str) -> str:
    direction = f"{languages.get(source, source)} → {languages.get(target, target)}"
    return direction + f" ({dictionary})" * (dictionary != BUNDLED)
