"""The tab for grids of one's own: their list, and the open one's results."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.sections.experiments import grid_settings, results, steering
from bli_app.sections.experiments.steering import OPEN_GRID
from bli_app.ui import notices, session
from bli_app.ui.widgets import counted, linked, plain
from bli_core.sweeps.own_grids import own_grids, with_ignored_tests
from bli_core.sweeps.saved import Request, SavedSweep

LISTED_WITHOUT_SCROLLING = 3


def draw_own_grid(bar: DeltaGenerator) -> None:
    workspace = session.workspace()
    try:
        grids = own_grids(workspace)
    except OSError as error:
        st.error(plain(notices.describe(error)))
        return
    if grids and grid_settings.are_untouched():
        _arrive(grids)
    with st.sidebar, st.container(gap="xsmall"):
        asked = grid_settings.draw_settings(workspace)
        number = st.container(key="unseen").number_input("Grid", 0, **linked(OPEN_GRID, 0))
    # The grid of the sidebar's settings, and while those are being changed, the last one opened.
    opened = [grid for grid in grids if grid.number == number]
    matching = [grid for grid in (*opened, *grids) if asked and grid.request() == asked]
    shown = next(iter(matching + opened), None)
    _draw_list(grids, shown, bool(matching))
    if shown and not matching:
        st.info(f"These results are {shown.label}'s. The sidebar has other settings.")
    if shown is None or not _draw_results(shown, bar):
        st.info(
            "The results appear here when the sweep ends or is cancelled. You may leave meanwhile."
            if steering.busy()
            else "Choose pairs, seed counts and methods in the sidebar, and press **Run**. Every "
            "grid is kept: widen one later, and only its new combinations are run."
        )


def _arrive(grids: list[SavedSweep]) -> None:
    """Open the grid that the address names, or else the newest."""
    named = (grid for grid in grids if str(grid.number) == st.query_params.get(OPEN_GRID))
    values = _widget_values(next(named, grids[0]))
    st.session_state.update(values)
    # Streamlit leaves first values out of the URL, and Back would then find the defaults.
    st.query_params.update(
        {key: str(each).lower() if isinstance(each, int) else each for key, each in values.items()}
    )


def _open(grid: SavedSweep) -> None:
    st.session_state.update(_widget_values(grid))


def _widget_values(grid: SavedSweep) -> dict[str, Any]:
    request = grid.request()
    settings = grid_settings.widget_values(grid.workspace, request) if request else {}
    return settings | {OPEN_GRID: grid.number}


def _draw_list(grids: list[SavedSweep], shown: SavedSweep | None, in_sidebar: bool) -> None:
    if not grids:
        return
    long = len(grids) > LISTED_WITHOUT_SCROLLING
    with st.container(key="grids", border=True, height=170 if long else "content", gap="xxsmall"):
        for grid in grids:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                rows, is_shown = counted(grid.stored_rows(), "row"), grid == shown
                settings = grid_settings.describe(grid.workspace, grid.request())
                text = f"**{grid.label}** ({rows}): {settings}"
                (st.markdown if is_shown else st.caption)(text, width="stretch")
                st.button(
                    ("Shown" if in_sidebar else "Restore its settings") if is_shown else "Open",
                    f"open-{grid.name}",
                    on_click=_open,
                    args=(grid,),
                    type="tertiary",
                    disabled=is_shown and in_sidebar,
                )


def _draw_results(grid: SavedSweep, bar: DeltaGenerator) -> bool:
    """Returns whether it has any."""
    if (rows := steering.saved_rows(grid)) is None:
        return True
    request = grid.request()
    with bar:
        results.draw_badge(precomputed=False)
        steering.draw_delete(grid, len(rows))
        results.draw_csv(rows, "sweep")
    if request and (mended := with_ignored_tests(grid.workspace, request)) != request:
        _offer_test_words(grid, mended)
        return True
    steering.draw_resume(grid, rows)
    guide = f"{grid.label}: {grid_settings.describe(grid.workspace, request)}."
    results.draw_seed_figure(rows, guide, "grid")
    results.draw_summaries(rows)
    return bool(rows)


def _offer_test_words(grid: SavedSweep, mended: Request) -> None:
    def run() -> None:
        st.session_state.update(grid_settings.widget_values(grid.workspace, mended))
        steering.start(mended)

    tests = ", ".join(dict.fromkeys(name for pair in mended.pairs for name in pair[3:]))
    st.warning(
        f"{grid.label} was not tested on {plain(tests)}, but on words held out of its training "
        "dictionary, so its scores are not shown. If you meant those words, press **Run** in the "
        "sidebar, which reuses them."
    )
    st.button(
        plain(f"Run it on {tests}"),
        "sweep_mend",
        on_click=run,
        type="primary",
        disabled=steering.busy(),
    )
