"""The tab for grids of one's own: their list, and the open one's results."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.sections.experiments import grid_settings, results, steering
from bli_app.sections.experiments.steering import OPEN_GRID
from bli_app.ui import session
from bli_app.ui.widgets import counted, linked, plain
from bli_core.storage.saved_sweeps import SavedSweep, own_grids
from bli_core.sweeps.grid import Grid

LISTED_WITHOUT_SCROLLING = 3


def draw_own_grid(bar: DeltaGenerator) -> None:
    workspace = session.workspace()
    grids = own_grids(workspace)
    if grids and grid_settings.are_untouched():
        named = (saved for saved in grids if str(saved.number) == st.query_params.get(OPEN_GRID))
        _open(next(named, grids[0]))
    with st.sidebar, st.container(gap="xsmall"):
        asked = grid_settings.draw_settings(workspace)
        number = st.container(key="unseen").number_input("Grid", 0, **linked(OPEN_GRID, 0))
    # The grid of the sidebar's settings, and while those are being changed, the last one opened.
    opened = [saved for saved in grids if saved.number == number]
    matching = [saved for saved in (*opened, *grids) if asked and saved.grid() == asked]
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


def _open(saved: SavedSweep) -> None:
    grid = saved.grid()
    values = grid_settings.widget_values(saved.workspace, grid) if grid else {}
    values[OPEN_GRID] = saved.number
    # Streamlit leaves a widget's first value out of the URL, and a reload would find the default.
    first = {key: each for key, each in values.items() if key not in st.session_state}
    st.session_state.update(values)
    if first:
        st.query_params.update(
            {key: str(v).lower() if isinstance(v, int) else v for key, v in first.items()}
        )


def _draw_list(grids: list[SavedSweep], shown: SavedSweep | None, in_sidebar: bool) -> None:
    if not grids:
        return
    long = len(grids) > LISTED_WITHOUT_SCROLLING
    with st.container(key="grids", border=True, height=170 if long else "content", gap="xxsmall"):
        for saved in grids:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                rows, is_shown = counted(saved.stored_rows(), "row"), saved == shown
                settings = grid_settings.describe(saved.workspace, saved.grid())
                text = f"**{saved.label}** ({rows}): {settings}"
                (st.markdown if is_shown else st.caption)(text, width="stretch")
                st.button(
                    ("Shown" if in_sidebar else "Restore its settings") if is_shown else "Open",
                    f"open-{saved.name}",
                    on_click=_open,
                    args=(saved,),
                    type="tertiary",
                    disabled=is_shown and in_sidebar,
                )


def _draw_results(saved: SavedSweep, bar: DeltaGenerator) -> bool:
    """Returns whether it has any."""
    rows, grid = saved.rows(), saved.grid()
    results.draw_bar(bar, rows, "sweep", saved)
    if grid and grid.protocol == "open" and not saved.tests_offered():
        usual = partial(grid_settings.usual_test, saved.workspace)
        pairs = tuple(replace(pair, test=pair.test or usual(pair)) for pair in grid.directions)
        if pairs != grid.pairs:
            _offer_test_words(saved, replace(grid, pairs=pairs))
            return True
    steering.draw_resume(saved, rows)
    guide = f"{saved.label}: {grid_settings.describe(saved.workspace, grid)}."
    results.draw_seed_figure(rows, guide, "grid")
    results.draw_summaries(rows)
    return bool(rows)


def _offer_test_words(saved: SavedSweep, mended: Grid) -> None:
    def run() -> None:
        st.session_state.update(grid_settings.widget_values(saved.workspace, mended))
        steering.start(mended)

    tests = ", ".join(dict.fromkeys(str(pair.test) for pair in mended.directions if pair.test))
    st.warning(
        f"{saved.label} was not tested on {plain(tests)}, but on words held out of its training "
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
