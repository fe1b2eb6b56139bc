"""Downloading fastText's vectors and MUSE's dictionaries."""

from functools import partial

import streamlit as st

from bli_app.sections.data.drafts import KEPT
from bli_app.server.downloading import best_match, submit_download
from bli_app.server.jobs import Job
from bli_app.ui import session
from bli_app.ui.exploring import explore_dictionary
from bli_app.ui.notices import draw_notices
from bli_app.ui.waiting import watch
from bli_app.ui.widgets import heading, plain
from bli_core.errors import InputError
from bli_core.inputs import downloads
from bli_core.inputs.languages import LANGUAGES
from bli_core.inputs.limits import DEFAULT_WORDS, format_size


def draw_papers_data() -> None:
    if session.is_shared():
        st.info("Downloads are off on a shared server. You can upload these files as your own.")
        return
    draw_notices()
    for draw, column in zip((_draw_vectors, _draw_pairs), st.columns(2, border=True), strict=True):
        with column:
            try:
                draw()
            except InputError as error:
                st.error(plain(str(error)))


def _draw_vectors() -> None:
    heading("fastText vectors", "Only the most frequent words are transferred.")
    codes = sorted(LANGUAGES, key=_language)
    code = st.selectbox(
        "Language",
        codes,
        codes.index("en"),
        _language,
        key="fasttext-code",
        help="For a language that is not listed, type its Wikipedia code.",
        accept_new_options=True,
        **KEPT,
    )
    left, right = st.columns([3, 2], gap="xsmall")
    corpora = downloads.CORPORA
    corpus = left.selectbox(
        "Corpus", corpora, 0, lambda name: corpora[name].title, key="fasttext-corpus", **KEPT
    )
    words = right.number_input("Words", 2, DEFAULT_WORDS, 50_000, 10_000, key="fasttext-n", **KEPT)
    if name := _draw_download("fasttext", downloads.vectors_offer(code, corpus, words)):
        next_step = "It can be explored once a dictionary joins it to another."
        st.success(plain(f"Added {name}. {next_step}"))


def _draw_pairs() -> None:
    heading("MUSE dictionaries", "A dictionary joins two languages that are already here.")
    workspace, pairs, splits = session.workspace(), downloads.DICTIONARY_PAIRS, downloads.SPLITS
    left, right = st.columns(2, gap="xsmall")
    codes = left.selectbox(
        "Pair",
        pairs,
        pairs.index(("en", "de")),
        lambda pair: " → ".join(map(_language, pair)),
        key="muse-pair",
        **KEPT,
    )
    split = right.selectbox(
        "Part", splits, 0, lambda name: splits[name].title, key="muse-split", **KEPT
    )
    names = workspace.languages()

    languages = []
    for code, area in zip(codes, st.columns(2, gap="xsmall"), strict=True):
        match = best_match(workspace, code)
        chosen = area.selectbox(
            f"{_language(code)} vectors",
            names,
            None if match is None else list(names).index(match),
            names.__getitem__,
            # A new key when a better match arrives, so that it is chosen.
            key=f"muse-vectors-{code}-{match}",
            placeholder="Download them first",
            **KEPT,
        )
        languages.append(chosen)
    offer = downloads.dictionary_offer(codes[0], codes[1], split)
    name = _draw_download("muse", offer, *filter(None, languages))
    if name in workspace.added_dictionaries():
        st.success(plain(f"Added {name}."))
        st.button(
            "Explore",
            key="muse-explore",
            type="primary",
            icon=":material/play_arrow:",
            on_click=explore_dictionary,
            args=(name,),
        )


def _draw_download(kind: str, offer: downloads.Offer, *languages: str) -> str | None:
    """The terms, then the button or the progress. Returns the name of what was last added."""
    st.markdown(
        f":gray[Licence:] {plain(offer.licence)}  \n"
        f":gray[Size:] about {format_size(offer.download_bytes)} to download  \n"
        f":gray[From:] {plain(offer.url)}"
    )
    state, key = st.session_state, f"{kind}-job"
    ready = bool(offer.words) or len(set(languages)) == 2
    area = st.empty()
    job: Job | None = state.get(key)
    if job is None or job.finished.is_set():
        button = partial(area.button, "Download and add", icon=":material/download:")
        if button(key=f"{kind}-start", disabled=not ready) and ready:
            job = state[key] = submit_download(session.workspace(), offer, *languages)
    if job is None:
        return None
    if not job.finished.is_set():
        with area.container():
            watch([job], kind, partial(state.pop, key, None))
        return None
    if job.error:
        st.error(plain(job.error))
    name: str | None = job.result
    return name


def _language(code: str) -> str:
    return LANGUAGES.get(code, code)
