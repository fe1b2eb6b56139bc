"""The dictionary's lists of words, beside the word that is being decided on."""

import pandas as pd
import streamlit as st

from bli_app.sections.build.deciding import draw_word
from bli_app.ui.build_address import WORD
from bli_app.ui.widgets import linked, plain, row_clicks, sections, tall_area
from bli_core.lexicon.decisions import Decision
from bli_core.lexicon.entries import MODEL, Entry, Lexicon
from bli_core.lexicon.review import (
    decided_entries,
    doubtful_pairs,
    matching_words,
    words_to_confirm,
)
from bli_core.storage.saved_projects import SavedProject

# More rows than this are slow to send with every click. The rest are found by looking them up.
LISTED_WORDS = 2000
SUGGESTED_WORDS = 50
FITTING_ROWS = 10


def draw_lists(lexicon: Lexicon, saved: SavedProject) -> None:
    lists = {
        "Look up": _looked_up,
        "Confirm next": _suggested,
        "Doubtful seeds": _doubtful,
        "Your decisions": _decided,
    }
    left, right = st.columns([3, 2], gap="medium")
    with left:
        name = sections(list(lists), "build_list")
        if entries := lists[name](lexicon):
            draw_entries(entries)
        if name == "Look up" and len(entries) == LISTED_WORDS < len(lexicon.source):
            st.caption(f"{LISTED_WORDS:,} words are listed. Typing finds the others.")

    def hold_if_rejected(decision: Decision) -> None:
        st.session_state["build_held"] = None
        if decision.kind == "reject":
            st.session_state["build_held"] = (saved, name, word)
            _select(word)

    # A settled word gives way to the next. After a rejection it stays, so that it can be corrected.
    words, word = [each.source for each in entries], st.query_params.get(WORD, "")
    if word not in words and st.session_state.get("build_held") != (saved, name, word):
        word = words[0] if words else ""
    if word:
        with right, st.container(border=True, gap="xsmall"):
            draw_word(lexicon, saved, word, hold_if_rejected)


def draw_entries(entries: list[Entry]) -> None:
    """Not the shared table, whose downloads would pass these rows off as the dictionary."""
    words = [each.source for each in entries]
    # Other words make another table, which starts at its top.
    clicks = row_clicks(
        f"build_rows_{hash(tuple(words))}", words, st.query_params.get(WORD), _select
    )
    frame = pd.DataFrame(entries, columns=["Word", "Translation", "Rank", "Confidence", "Status"])
    guessed = frame["Status"] == MODEL
    frame["Confidence"] = frame["Confidence"].where(guessed)
    frame["Status"] = frame["Status"].mask(guessed)
    bar = st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.3f", color="blue")
    with tall_area("build"):
        st.dataframe(
            frame.drop(columns="Rank").dropna(axis=1, how="all"),
            hide_index=True,
            column_config={"Confidence": bar},
            placeholder="",
            height="stretch" if len(frame) > FITTING_ROWS else "content",
            **clicks,
        )


def _select(word: str) -> None:
    st.query_params[WORD] = word


def _forget_word() -> None:
    st.query_params.pop(WORD, None)


def _firsts(lexicon: Lexicon, words: list[str]) -> list[Entry]:
    """A word whose translations are all rejected keeps an empty row, by which to reach it."""
    return [next(iter(lexicon.translations(word)), Entry(word, "", 1, 0, MODEL)) for word in words]


def _looked_up(lexicon: Lexicon) -> list[Entry]:
    text = st.text_input(
        "Look up",
        placeholder="Type any word of either language, or click a row",
        type="search",
        label_visibility="collapsed",
        on_change=_forget_word,
        **linked("build_search", ""),
    )
    if not (words := matching_words(lexicon, text, LISTED_WORDS)):
        st.info(plain(f"No word, and no best translation, starts with “{text.strip()}”."))
    return _firsts(lexicon, words)


def _suggested(lexicon: Lexicon) -> list[Entry]:
    words = words_to_confirm(lexicon, SUGGESTED_WORDS)
    st.caption(
        "Frequent words whose first translation is more likely wrong than right."
        if words
        else "No undecided word is more likely wrong than right."
    )
    return _firsts(lexicon, words)


def _doubtful(lexicon: Lexicon) -> list[Entry]:
    st.caption(
        "Known pairs whose words lie far apart. Reject a mistake, and accept a rare sense."
        if lexicon.doubtful
        else "No undecided pair of the last build looks wrong."
    )
    return [
        entry
        for word, target in doubtful_pairs(lexicon)
        for entry in lexicon.translations(word)
        if entry.target == target
    ]


def _decided(lexicon: Lexicon) -> list[Entry]:
    entries = decided_entries(lexicon.rulings)
    st.caption(
        "Saved, and newest first. The next build learns from accepted and corrected pairs."
        if entries
        else "What you accept, reject or correct is saved at once, and listed here."
    )
    return entries
