"""Asking before something is deleted."""

from collections.abc import Callable

import streamlit as st

from bli_app.ui.notices import errors_as_notices
from bli_app.ui.widgets import plain


@st.dialog("Are you sure?")
def confirm(question: str, verb: str, act: Callable[[], object]) -> None:
    st.markdown(plain(question))
    with st.container(horizontal=True, horizontal_alignment="right"):
        kept = st.button("Keep", key="confirm-no")
        agreed = st.button(verb, key="confirm-yes", type="primary")
    if agreed:
        with errors_as_notices():
            act()
    if kept or agreed:
        st.rerun()
