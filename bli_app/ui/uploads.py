"""An upload field that hands its file over, and keeps no copy."""

from collections.abc import Callable

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bli_app.server.incoming import Upload


def upload_field(label: str, key: str, on_upload: Callable[[Upload], object]) -> None:
    state = st.session_state
    # Only a new key empties the field.
    number = state.setdefault(f"{key}-uploads", 0)
    field = f"{key}-field-{number}"

    def received() -> None:
        if (file := state[field]) is None:
            return
        state[f"{key}-uploads"] = number + 1
        # Streamlit would hold the bytes until the browser leaves.
        context = get_script_run_ctx()
        assert context is not None
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        on_upload(Upload(file.file_id, file.name, file.getvalue()))

    with st.container(key=key):
        st.file_uploader(label, key=field, on_change=received, label_visibility="collapsed")
