"""Two languages and their word lists: what was understood of each, then Add, Explore or Build."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from bli_app.sections.data import drafts
from bli_app.sections.data.drafts import LISTS, PATH, PRESENT, SIDES, TYPE, UPLOAD, key, value
from bli_app.sections.data.reading_choices import draw_reading_choices
from bli_app.server.incoming import most_words
from bli_app.ui import session
from bli_app.ui.exploring import explore, first_settings, open_on_build
from bli_app.ui.notices import draw_notices, errors_as_notices, notify
from bli_app.ui.uploads import upload_field
from bli_app.ui.widgets import heading, notes, plain
from bli_core.errors import InputError
from bli_core.inputs.dictionary import OpenQuestion
from bli_core.inputs.limits import format_size
from bli_core.inputs.summary import FileSummary, summarise_vectors
from bli_core.inputs.vectors import Vectors

T = TypeVar("T")
Problems = dict[str, InputError]  # By slot.

_UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed", **drafts.KEPT}
_HEADINGS = {
    "from": ("1 · Source language", "fastText, word2vec or GloVe vectors; plain, gzip or zip."),
    "to": ("2 · Target language", "The same, for the language to translate into."),
    "pairs": ("3 · Dictionary", "A word and its translation on each row: text, CSV or xlsx."),
    "tests": ("4 · Test dictionary :gray[(optional)]", "Without one, the dictionary is split."),
}


def draw_new_data() -> None:
    problems: Problems = {}
    languages, lists = [], []
    for side, column in zip(SIDES, st.columns(2, border=True), strict=True):
        with column:
            languages.append(_draw_language(side, problems))
    source, target = languages
    for slot, column in zip(LISTS, st.columns(2, border=True), strict=True):
        with column:
            lists.append(_draw_dictionary(slot, source, target, problems))

    draw_notices()
    both, has_pairs = all(languages), lists[0] is not None
    addable = both if any(lists) else bool(_new_among(languages))
    suggested = "build" if both and not has_pairs else "explore"
    actions = (
        ("explore", "Add and explore", ":material/play_arrow:", both and has_pairs),
        ("build", "Add and build a dictionary", ":material/menu_book:", both),
        ("add", "Only add", None, addable),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for action, label, icon, possible in actions:
            st.button(
                label,
                key=f"new-{action}",
                type="primary" if action == suggested else "secondary",
                icon=icon,
                disabled=not possible or bool(problems),
                on_click=partial(_add, action),
            )
        if any(not isinstance(problem, OpenQuestion) for problem in problems.values()):
            st.caption("Mend or remove what could not be read.")
        elif problems:
            st.caption("Say how to read the dictionary.")
        elif not (both and has_pairs):
            st.caption(f"Exploring needs {'' if both else 'two languages and '}a dictionary.")


def _draw_language(side: str, problems: Problems) -> Vectors | None:
    workspace = session.workspace()
    if _draw_origin(side, [UPLOAD, PATH, PRESENT]) == PRESENT:
        names = workspace.languages()
        _draw_present(side, "language", list(names), names.__getitem__)
    fields, bar = st.container(), st.empty()
    given = {UPLOAD: value(side, "upload"), PATH: True}.get(value(side, "how"))
    if given:
        name_area, words_area = fields.columns([3, 2], gap="xsmall")
        most = most_words(workspace)
        words_area.number_input(
            "Words to read", 2, most, most, 10_000, key=key(side, "words"), **drafts.KEPT
        )

    def progress(share: float, message: str) -> None:
        bar.progress(share, plain(message))

    draft = _attempt(side, lambda: drafts.language(side, progress), problems)
    bar.empty()
    if given:
        usual = draft.name if draft else "As the file"
        name_area.text_input("Name", key=key(side, "name"), placeholder=usual, **drafts.KEPT)
    if draft:
        _draw_summary(summarise_vectors(draft))
    return draft


def _draw_dictionary(
    slot: str, source: Vectors | None, target: Vectors | None, problems: Problems
) -> drafts.DictionaryDraft | None:
    how = _draw_origin(slot, [UPLOAD, PATH, TYPE, PRESENT])
    if how == TYPE:
        example = "cat Katze\nice cream = Eis"
        st.text_area("Pairs", key=key(slot, "text"), placeholder=example, height=120, **_UNLABELLED)
    elif how == PRESENT:
        _draw_present(slot, "dictionary", drafts.present_dictionaries(session.workspace()), str)
    with st.container():  # What follows keeps its place, with or without an error.
        draft = _attempt(slot, lambda: drafts.dictionary(slot, source, target), problems)
    with st.container():
        draw_reading_choices(slot, problems.get(slot))
    if draft or value(slot, "swap"):
        st.toggle("Swap the columns", key=key(slot, "swap"), **drafts.KEPT)
    if draft:
        _draw_summary(draft.summary)
    return draft


def _draw_origin(slot: str, origins: list[str]) -> str:
    """The heading, where the data comes from, and the field for a file."""
    heading(*_HEADINGS[slot])
    if session.is_shared():
        origins.remove(PATH)
    how: str = st.segmented_control(
        "From", origins, default=UPLOAD, required=True, key=key(slot, "how"), **_UNLABELLED
    )
    if how == PATH:
        hint = "A file on this machine, of any size"
        st.text_input("Path", key=key(slot, "path"), placeholder=hint, **_UNLABELLED)
    elif how == UPLOAD and (upload := value(slot, "upload")):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            size = format_size(len(upload.content))
            st.markdown(f":material/draft: {plain(upload.name)} :gray[{size}]", width="stretch")
            st.button(
                "Remove",
                key=key(slot, "remove"),
                type="tertiary",
                icon=":material/close:",
                on_click=drafts.hold,
                args=(slot, None),
            )
    elif how == UPLOAD:
        upload_field(_HEADINGS[slot][0], key(slot, "file"), partial(drafts.hold, slot))
    return how


def _draw_present(slot: str, kind: str, names: list[str], label: Callable[[str], str]) -> None:
    hint = f"A bundled or added {kind}"
    st.selectbox(hint, names, None, label, key(slot, "present"), placeholder=hint, **_UNLABELLED)


def _draw_summary(summary: FileSummary) -> None:
    if summary.warning:
        st.warning(plain(summary.warning))
    facts = (f":gray[{label}:] {plain(text)}" for label, text in summary.facts.items())
    st.markdown("  \n".join(facts))
    notes([note for note in summary.notes if note != summary.warning])


def _attempt(slot: str, read: Callable[[], T], problems: Problems) -> T | None:
    try:
        return read()
    except InputError as error:
        problems[slot] = error
        if not isinstance(error, OpenQuestion):
            st.error(plain(str(error)))
        return None


def _new_among(languages: list[Vectors | None]) -> list[Vectors]:
    sides = zip(SIDES, languages, strict=True)
    return [vectors for side, vectors in sides if vectors and drafts.is_new(side)]


def _add(action: str) -> None:
    """The fields are emptied only once all has gone well. A second try adds nothing twice."""
    workspace = session.workspace()
    with errors_as_notices():
        source, target = languages = [drafts.language(side) for side in SIDES]
        read = (drafts.dictionary(slot, source, target) for slot in LISTS)
        pairs, tests = (each.dictionary if each else None for each in read)
        if source and target and source.name == target.name:
            raise InputError("The two languages must differ, and so must their names.")
        settings = {}
        if action == "explore" and source and target and pairs:
            settings = first_settings(source, target, pairs, tests)

        added = {each.name: each for each in _new_among(languages)}
        for name, vectors in added.items():
            workspace.add_language(name, vectors)
        kept = {
            widget: workspace.keep_dictionary(
                source.name, target.name, dictionary, for_testing=widget == "test"
            )
            for widget, dictionary in (("dictionary", pairs), ("test", tests))
            if source and target and dictionary
        }
        for slot in (*SIDES, *LISTS):
            drafts.clear(slot)
        if settings:
            explore(settings | kept)
        elif action == "build" and source and target:
            open_on_build(source.name, target.name, kept.get("dictionary"))
        else:
            notify("success", f"Added {', '.join([*added, *kept.values()])}.")
