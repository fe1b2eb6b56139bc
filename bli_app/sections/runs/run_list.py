"""The list of saved runs, and opening, deleting and importing them."""

import hashlib
from functools import partial

import streamlit as st

from bli_app.figures.saved_runs import listing_table
from bli_app.server.incoming import Upload
from bli_app.server.runs import delete_saved
from bli_app.ui import session
from bli_app.ui.confirming import confirm
from bli_app.ui.exploring import open_on_compare
from bli_app.ui.notices import errors_as_notices, notify
from bli_app.ui.uploads import upload_field
from bli_app.ui.widgets import counted, plain
from bli_core.storage.saved_runs import Listing, SavedRuns

_VISIBLE_ROWS = 6
_ROW_HEIGHT = 33
_COLUMNS = {
    "Seeds": st.column_config.NumberColumn(format="localized"),
    "Candidates": st.column_config.NumberColumn(format="localized"),
    "P@1 (%)": st.column_config.NumberColumn(format="%.1f"),
}


def draw_run_list(listings: list[Listing]) -> list[Listing]:
    """Returns the ticked runs: at first those that the other pages show, or else the newest."""
    state, ids = st.session_state, [each.id for each in listings]
    shown = [run.id for run in session.shown().values() if run.id in ids]
    ticked = state.get("ticked_runs", shown or ids[:1])
    # Ticks are row numbers, so a list that has changed must be a new widget.
    key = f"saved-runs-{hashlib.sha256(repr(ids).encode()).hexdigest()[:12]}"

    def remember() -> None:
        state["ticked_runs"] = [ids[row] for row in state[key]["selection"]["rows"]]

    with st.container(key="saved-runs"):
        rows = st.dataframe(
            listing_table(listings),
            key=key,
            hide_index=True,
            column_config=_COLUMNS,
            height="content" if len(ids) <= _VISIBLE_ROWS else _ROW_HEIGHT * (_VISIBLE_ROWS + 2),
            on_select=remember,
            selection_mode="multi-row",
            selection_default={
                "selection": {"rows": [n for n, i in enumerate(ids) if i in ticked]}
            },
        )["selection"]["rows"]
    return [listings[row] for row in sorted(rows)]


def draw_actions(ticked: list[Listing]) -> None:
    ids, tasks = [each.id for each in ticked], len({each.task for each in ticked})
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Open",
            key="open-runs",
            type="primary",
            icon=":material/open_in_new:",
            disabled=tasks != 1,
            on_click=open_on_compare,
            args=(ids,),
        )
        if st.button("Delete", key="delete-runs", icon=":material/delete:", disabled=not ids):
            question = f"Delete {counted(len(ids), 'run')}? This cannot be undone."
            confirm(question, "Delete", partial(_delete, ids))
        if tasks > 1:
            st.caption(f"{len(ids)} ticked. Only runs on the same words and seeds open together.")
        else:
            st.caption(f"{len(ids)} ticked." if ids else "Tick runs to open, compare or export.")


def draw_unreadable(listings: list[Listing]) -> None:
    if not listings:
        return
    ids = [each.id for each in listings]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.warning("  \n".join(plain(each.problem or "") for each in listings))
        if st.button("Discard", key="discard-runs"):
            question = f"Discard {counted(len(ids), 'run')} that cannot be read?"
            confirm(question, "Discard", partial(_delete, ids))


def draw_import() -> None:
    with st.popover("Import", icon=":material/upload:", key="import-run"):
        st.caption("A run file (.bli) that you or somebody else exported.")
        upload_field("Run file", "run-file", _import)


def _import(upload: Upload) -> None:
    with errors_as_notices(), upload.on_disk() as path:
        st.session_state["ticked_runs"] = [SavedRuns(session.workspace()).add_file(path).id]
        notify("success", f"Imported {upload.name}.")


def _delete(ids: list[str]) -> None:
    for run_id in ids:
        delete_saved(session.workspace(), run_id)
    st.session_state["ticked_runs"] = []
    if set(ids) & set(opened := session.opened_runs()):
        session.open_runs(run_id for run_id in opened if run_id not in ids)
    notify("success", f"Deleted {counted(len(ids), 'run')}.")
