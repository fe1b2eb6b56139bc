"""What every tab shows of a sweep: whose it is, its CSV, its scores and its problems."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.colours import method_colour
from bli_app.figures.sweeps import seed_curves
from bli_app.sections.experiments.steering import draw_delete
from bli_app.ui.widgets import chart, counted, heading, linked, notes, table
from bli_core.methods.registry import METHODS
from bli_core.retrieval.settings import LABELS, RERANKINGS
from bli_core.storage.saved_sweeps import SavedSweep
from bli_core.sweeps.choices import OWN, TUNED
from bli_core.sweeps.rows import Row, to_csv
from bli_core.sweeps.summaries import (
    ALIGNMENT,
    TEST_WORDS,
    averages,
    isomorphism_table,
    meanings,
    problems,
)

MOST_PANELS = 6
RETRIEVAL_LABELS = (
    {OWN: "As in its paper"}
    | LABELS
    | {f"{rule}:{TUNED}": f"{LABELS[rule]}, tuned" for rule in RERANKINGS}
)


def draw_bar(bar: DeltaGenerator, rows: list[Row], name: str, saved: SavedSweep | None) -> None:
    """Whose the rows are, and their CSV. Unless they were `saved`, they are precomputed."""
    with bar:
        if saved is None:
            st.badge("Precomputed", icon=":material/inventory_2:", color="violet")
        else:
            st.badge("Your results", icon=":material/person:", color="green")
            draw_delete(saved, len(rows))
        st.download_button(
            "Sweep CSV",
            partial(to_csv, rows),
            f"{name}.csv",
            "text/csv",
            key="sweep_csv",
            help=f"{counted(len(rows), 'row')}, with every setting and score",
            on_click="ignore",
            icon=":material/download:",
        )


def in_chosen_panels(curves: pd.DataFrame, sizes: pd.Series, key: str) -> pd.DataFrame:
    """The panels with the greatest `sizes` come first. The sidebar asks, if there are too many."""
    names = list(sizes.sort_values(ascending=False, kind="stable").index)
    shown = names[:MOST_PANELS]
    if len(names) > MOST_PANELS:
        chosen = st.sidebar.multiselect(
            "Pairs in the figure", names, shown, select_all=False, wrap=True, **linked(key, shown)
        )
        shown = chosen or shown
    return pd.concat(curves[curves["panel"] == name] for name in shown)


def draw_seed_figure(rows: list[Row], guide: str, key: str) -> None:
    if (means := averages(rows)).empty:
        return
    names = _joined(_labelled(means), ["Method", "Options", "Retrieval"])
    curves = means.rename(columns={"Seeds": "x", "P@1": "y", "SD": "spread"}).assign(
        panel=_joined(means, ["Pair", "Dictionary", TEST_WORDS]),
        name=names,
        colour=means["Method"].map(method_colour),
        variant=names.groupby(means["Method"]).transform(lambda each: each.factorize()[0]),
        remark=means.get(ALIGNMENT, ""),
    )
    # The pairs with the most seed counts make the most telling curves.
    counts = curves.groupby("panel", sort=False)["x"].nunique()
    curves = in_chosen_panels(curves, counts, f"{key}_panels")
    guide += " Bars are one standard deviation over the repeats." * ("SD" in means)
    chart(seed_curves(curves), "sweep-seeds", "P@1 against seeds", guide)


def draw_summaries(rows: list[Row]) -> None:
    if not (means := averages(rows)).empty:
        heading("Every setting", "P@1 in percent, and the seconds of one alignment and retrieval.")
        means = _labelled(means).astype({"Seeds": str})
        table(means, "sweep-averages", columns=formats(means, 1))
        notes(meanings(means.get(ALIGNMENT, ())))
    if not (measures := isomorphism_table(rows)).empty:
        heading(
            "Isomorphism",
            "Eigenvector similarity and Gromov-Hausdorff distance are lower, and relational "
            "similarity is higher, for spaces that are more alike.",
        )
        table(measures, "sweep-isomorphism", columns=formats(measures, 2))
    draw_problems(rows)


def draw_problems(rows: list[Row]) -> None:
    if not (troubles := problems(rows)).empty:
        heading(
            f"{counted(len(troubles), 'cell')} without a result",
            "A skipped cell cannot be run as asked. A failed one is tried again on Resume.",
        )
        table(troubles, "sweep-problems", rows=5)


def formats(frame: pd.DataFrame, places: int) -> dict[str, object]:
    """Decimals for its numbers, and room for a remark, which the grid would size by a sample."""
    number = st.column_config.NumberColumn(format=f"%.{places}f")
    columns: dict[str, object] = dict.fromkeys(frame.select_dtypes("float").columns, number)
    if ALIGNMENT in frame:
        letters = max(map(len, [ALIGNMENT, *frame[ALIGNMENT]]))
        columns[ALIGNMENT] = st.column_config.TextColumn(width=min(7 * letters + 16, 240))
    return columns


def _labelled(means: pd.DataFrame) -> pd.DataFrame:
    methods = {name: method.label for name, method in METHODS.items()}
    return means.replace({"Method": methods, "Retrieval": RETRIEVAL_LABELS})


def _joined(frame: pd.DataFrame, columns: list[str]) -> pd.Series:
    """The values of those `columns` that the frame has, as one label for each row."""
    parts = frame[[name for name in columns if name in frame]].fillna("")
    return parts.apply(lambda row: ", ".join(filter(None, row)), axis=1)
