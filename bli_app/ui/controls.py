"""The settings in the sidebar. Each lives in the URL."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.server.tasks import EXAMPLE, EXAMPLE_METHODS, TaskChoice
from bli_app.ui.widgets import choice, linked
from bli_core.evaluation.run import Settings
from bli_core.evaluation.task import Protocol, Recipe
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.methods.base import Method
from bli_core.methods.options import Value
from bli_core.methods.registry import METHODS
from bli_core.retrieval.settings import LABELS, Retrieval
from bli_core.storage.workspace import Workspace

PROTOCOLS = {
    "closed": "Closed protocol: only dictionary words take part, and each has exactly one "
    "right answer among the candidates.",
    "open": "Open protocol: any frequent word can be the answer, and any listed translation "
    "is right.",
}
OPEN_VOCABULARY = 20_000
_OWN_RETRIEVAL = "As in its paper"
_SPLIT = "Held out of the dictionary"


@dataclass(frozen=True)
class Choice:
    task: TaskChoice
    settings: tuple[Settings, ...]


def draw_controls(workspace: Workspace, main: DeltaGenerator) -> Choice:
    """Draw the everyday settings in `main`, and the rest in an expander here."""
    more = st.expander("More settings")
    with more:
        closed = choice("Protocol", ["Closed", "Open"], "protocol") == "Closed"
        st.caption(PROTOCOLS["closed" if closed else "open"] + " Their scores cannot be compared.")
    with main:
        source, target = _languages(workspace)
        names = workspace.dictionaries(source, target)
        dictionary = names[0]
        if len(names) > 1:
            dictionary = st.selectbox("Dictionary", names, **linked("dictionary", dictionary))
    test, every_pair = _SPLIT, False
    if not closed:
        others = [_SPLIT, *(name for name in names if name != dictionary)]
        test = more.selectbox("Test words", others, **linked("test", test))
        every_pair = more.toggle("Use every training pair as a seed", **linked("all_seeds", False))
    with main:
        seeds, vocabulary = _sizes(closed, every_pair)
        methods = _methods()
    with more:
        rules = {_OWN_RETRIEVAL: None} | {LABELS[rule]: Retrieval.named(rule) for rule in LABELS}
        hint = "In the papers, graph methods answer with their matching and all others by CSLS."
        retrieval = rules[
            st.selectbox("Retrieval", rules, help=hint, **linked("retrieval", _OWN_RETRIEVAL))
        ]
        random_seed = st.number_input("Random seed", 0, **linked("random_seed", 0))
        settings = tuple(
            Settings(method.name, _options(method), retrieval, random_seed).settled()
            for method in methods
        )
    protocol: Protocol = "closed" if closed else "open"
    recipe = Recipe(protocol, dictionary, None if test == _SPLIT else test, seeds, vocabulary)
    return Choice(TaskChoice(source, target, recipe), settings)


def pick_language(label: str, key: str, names: dict[str, str], usual: str) -> str:
    """The code of one of `names`: at first `usual`, if that is among them."""
    codes = list(names)
    usual = usual if usual in names else codes[0]
    index = codes.index(usual)
    return str(st.selectbox(label, codes, index, names.__getitem__, **linked(key, usual)))


def pick_vocabulary(
    key: str,
    usual: int | None,
    hint: str = "The most words a side: dictionary pairs if closed, frequent words if open.",
) -> int | None:
    """Where `usual` is None, the field may be left empty, for all words."""
    words: int | None = st.number_input(
        "Vocabulary",
        2,
        DEFAULT_WORDS,
        usual,
        step=500,
        placeholder="All words" if usual is None else None,
        help=hint,
        **linked(key, usual),
    )
    return words


def _languages(workspace: Workspace) -> tuple[str, str]:
    names = workspace.languages()
    paired = {code: workspace.paired_languages(code) for code in names}
    sources = {code: name for code, name in names.items() if paired[code]}

    def swap() -> None:
        state = st.session_state
        state["source"], state["target"] = state["target"], state["source"]

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        source = pick_language("From", "source", sources, EXAMPLE.source)
        st.button(
            ":material/swap_horiz:",
            help="Swap the direction",
            on_click=swap,
            type="tertiary",
            key="swap",
        )
        targets = {code: names[code] for code in paired[source]}
        return source, pick_language("To", "target", targets, EXAMPLE.target)


def _sizes(closed: bool, every_pair: bool) -> tuple[int | None, int | None]:
    left, right = st.columns(2, gap="xsmall")
    seeds = left.number_input(
        "Seeds",
        0,
        value=EXAMPLE.recipe.seeds,
        step=25,
        disabled=every_pair,
        help="Known translations: the dictionary's first one-to-one pairs.",
        **linked("seeds", EXAMPLE.recipe.seeds),
    )
    usual = EXAMPLE.recipe.vocabulary if closed else OPEN_VOCABULARY
    with right:
        vocabulary = pick_vocabulary("vocabulary" if closed else "candidates", usual)
    return None if every_pair else seeds, vocabulary


def _methods() -> list[type[Method]]:
    names = st.multiselect(
        "Methods",
        METHODS,
        EXAMPLE_METHODS,
        lambda name: METHODS[name].label,
        help="\n".join(f"- **{each.label}**: {each.description}" for each in METHODS.values()),
        select_all=False,
        wrap=True,
        **linked("methods", list(EXAMPLE_METHODS)),
    )
    return [METHODS[name] for name in names]


def _options(method: type[Method]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for option in method.options:
        label = f"{method.label}: {option.name.replace('_', ' ')}"
        shared = {"help": option.help, **linked(f"{method.name}.{option.name}", option.default)}
        if isinstance(option.default, str):
            index = option.choices.index(option.default)
            values[option.name] = st.selectbox(label, option.choices, index, **shared)
        else:
            low, high = map(type(option.default), option.bounds)
            values[option.name] = st.number_input(label, low, high, option.default, **shared)
    return values
