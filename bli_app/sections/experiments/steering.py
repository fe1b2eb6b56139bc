"""Starting, watching, resuming and deleting a person's sweeps."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from bli_app.server import sweeping
from bli_app.ui import session
from bli_app.ui.confirming import confirm
from bli_app.ui.notices import draw_notices, errors_as_notices
from bli_app.ui.running import SHARED_SECONDS
from bli_app.ui.waiting import watch
from bli_app.ui.widgets import counted, plain
from bli_core.errors import InputError
from bli_core.storage.saved_sweeps import Request, SavedSweep
from bli_core.sweeps.rows import FAILED, Row

# The key of the widget that holds the number of the open grid.
OPEN_GRID = "grid"


def draw_status() -> None:
    """The sweep under way, whichever tab it was started on, or what ended it."""
    workspace = session.workspace()
    with st.container():
        if current := sweeping.under_way(workspace):
            watch([current], "sweep")
        elif error := sweeping.take_error(workspace):
            st.error(plain(error))
    draw_notices()


def draw_run_button(make_request: Callable[[], Request]) -> Request | None:
    """With the size of what it would run, or what is wrong with that."""
    request, rows = None, 0
    try:
        request = make_request()
        grids = sweeping.paper_files(session.workspace()).grids(request)
        rows = sum(grid.row_count for grid in grids)
    except InputError as error:
        st.warning(plain(str(error)))
    st.button(
        f"Run ({counted(rows, 'row')})" if rows else "Run",
        key="sweep_run",
        type="primary",
        width="stretch",
        icon=":material/play_arrow:",
        disabled=not rows or busy(),
        on_click=start,
        args=(request,),
    )
    return request


def draw_resume(saved: SavedSweep, rows: list[Row]) -> None:
    if busy() or (request := saved.request()) is None:
        return
    missing = saved.rows_to_come()
    failed = sum(row["status"] == FAILED for row in rows)
    if missing > 0 or failed:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(
                f"Your sweep stopped with {counted(missing, 'row')} to go. Finished ones are kept."
                if missing > 0
                else f"{counted(failed, 'row')} failed. Resume tries again."
            )
            icon = ":material/resume:"
            st.button("Resume", "sweep_resume", on_click=start, args=(request,), icon=icon)


def draw_delete(saved: SavedSweep, shown: int) -> None:
    """`shown` is how many of its rows the page has."""
    icon, label = ":material/delete:", f"Delete {saved.label}" if saved.number else "Delete"
    if st.button(label, f"sweep_delete-{saved.name}", icon=icon, type="tertiary", disabled=busy()):
        stored = saved.stored_rows()
        question = f"Delete your {counted(stored, 'row')} of {saved.label}?"
        if stored > shown:
            question += f" That includes {stored - shown:,} that the page does not show."
        kept = "grids" if saved.number else "tables and grids"
        confirm(f"{question} Other {kept} stay.", "Delete", partial(_delete, saved, stored))


def _delete(saved: SavedSweep, stored: int) -> None:
    # Another tab may have run more while the question stood.
    if busy() or saved.stored_rows() not in (0, stored):
        raise InputError(f"{saved.label} has changed since you were asked, so it was kept.")
    saved.delete()


def busy() -> bool:
    return sweeping.under_way(session.workspace()) is not None


def start(request: Request) -> None:
    """Call it from a widget's callback."""
    with errors_as_notices():
        saved = sweeping.start(session.workspace(), request, SHARED_SECONDS)
        st.session_state.pop("sweep_results", None)
        if saved.number:
            st.session_state[OPEN_GRID] = saved.number
