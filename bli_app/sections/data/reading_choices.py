"""The encoding and the two columns of a dictionary's file, chosen beside a preview of it."""

import streamlit as st

from bli_app.sections.data import drafts
from bli_app.ui.widgets import plain
from bli_core.errors import InputError
from bli_core.inputs.dictionary import OpenQuestion
from bli_core.inputs.notes import excerpt

ENCODINGS = {
    "cp1252": "Western European",
    "mac_roman": "Western European, Mac",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "utf-16-le": "Unicode without a byte-order mark",
}


def draw_reading_choices(slot: str, problem: InputError | None) -> None:
    """Only what the file leaves open: nothing for two columns of UTF-8."""
    try:
        file = drafts.chosen_file(slot)
    except (InputError, OSError):  # Reading the slot has said why.
        return
    if file is None:
        return
    *column_keys, encoding_key = (drafts.key(slot, f"{name}-{file.id}") for name in drafts.CHOICES)
    asked = problem if isinstance(problem, OpenQuestion) else None
    if asked:
        st.info(plain(asked.question), icon=":material/help:")
    encoding = st.session_state.get(encoding_key)
    if encoding or (asked and asked.setting == "encoding"):
        st.selectbox(
            "Encoding",
            ENCODINGS,
            None,
            lambda name: f"{ENCODINGS[name]} ({name})",
            encoding_key,
            placeholder="Choose the one that spells the words right",
            **drafts.KEPT,
        )
    columns = drafts.preview(slot, file, encoding)
    choosable = len(columns) > 2 or (columns and asked)
    if choosable or (columns and encoding):
        st.dataframe(columns, hide_index=True, row_height=28, key=drafts.key(slot, "preview"))
    if choosable:
        labels = [
            f"{title} · {excerpt(next(filter(None, cells), ''))}"
            for title, cells in columns.items()
        ]
        for area, side, key in zip(
            st.columns(2, gap="xsmall"), ("Words", "Translations"), column_keys, strict=True
        ):
            area.selectbox(
                side,
                range(1, len(labels) + 1),
                None,
                lambda number: labels[number - 1],
                key,
                placeholder="Choose a column" if asked else "Choose another column",
                **drafts.KEPT,
            )
