"""The tables that sum up any sweep: mean scores, isomorphism and problems."""

from collections.abc import Iterable

import pandas as pd

from bli_core.evaluation.report import COLLAPSE_MEANING, COLLAPSED
from bli_core.sweeps.choices import OWN
from bli_core.sweeps.rows import FAILED, ISOMORPHISM, OK, Row, to_frame

# The heading of the column that marks collapsed runs.
ALIGNMENT = "Alignment"
NOT_CHECKED = "not checked"
_MEANINGS = {
    COLLAPSED: COLLAPSE_MEANING,
    NOT_CHECKED: "The row was saved before runs were checked for collapse.",
}
TEST_WORDS, HELD_OUT = "Test words", "held out"
_SETTINGS = {
    "pair": "Pair",
    "dictionary": "Dictionary",
    "test": TEST_WORDS,
    "protocol": "Protocol",
    "vocabulary": "Vocabulary",
    "seeds": "Seeds",
    "method": "Method",
    "options": "Options",
    "retrieval": "Retrieval",
}
# A column that holds nothing else is left out.
_UNREMARKABLE = {
    TEST_WORDS: [],
    "Protocol": ["closed"],
    "Vocabulary": [],
    "Options": [],
    "Retrieval": [OWN],
    "SD": [],
    "Repeats": [1],
    ALIGNMENT: [""],
}


def collapse_remark(collapsed: Iterable[bool | None]) -> str:
    """Of the runs that one number sums up. None stands for a row that was saved unchecked.

    >>> [collapse_remark(each) for each in ([False], [True], [True, False], [None, False])]
    ['', 'collapsed', 'collapsed in 1 of 2', 'not checked']
    """
    runs = list(collapsed)
    if count := sum(map(bool, runs)):
        return COLLAPSED if count == len(runs) else f"{COLLAPSED} in {count} of {len(runs)}"
    return NOT_CHECKED if None in runs else ""


def meanings(remarks: Iterable[str]) -> list[str]:
    """A sentence on each kind of remark among these."""
    said = " ".join(remarks)
    return [f"{kind.capitalize()}: {text}" for kind, text in _MEANINGS.items() if kind in said]


def averages(rows: Iterable[Row]) -> pd.DataFrame:
    """P@1 over the repeats of each setting, with every setting that is not the default."""
    frame = to_frame(row for row in rows if row["status"] == OK and row["method"] != ISOMORPHISM)
    frame["pair"] = frame["source"] + "-" + frame["target"]
    frame.loc[frame["test"].isna() & (frame["protocol"] == "open"), "test"] = HELD_OUT
    groups = frame.rename(columns=_SETTINGS).groupby(
        [*_SETTINGS.values()], sort=False, dropna=False
    )
    table = groups.agg(
        **{
            "P@1": ("p_at_1", "mean"),
            "SD": ("p_at_1", "std"),
            "Repeats": ("p_at_1", "size"),
            ALIGNMENT: ("collapsed", collapse_remark),
            "Seconds": ("seconds", "mean"),
        }
    )
    table = table.round(2).reset_index()
    plain = [
        name for name, usual in _UNREMARKABLE.items() if table[name].dropna().isin(usual).all()
    ]
    return table.drop(columns=plain + ["Dictionary"] * (table["Dictionary"].nunique() < 2))


def isomorphism_table(rows: Iterable[Row]) -> pd.DataFrame:
    measures = {
        "eigenvector_similarity": "EVS",
        "gromov_hausdorff": "GH",
        "relational_similarity": "RSIM",
    }
    frame = to_frame(row for row in rows if row["status"] == OK and row["method"] == ISOMORPHISM)
    frame["Pair"] = frame["source"] + "-" + frame["target"]
    return frame[["Pair", *measures]].rename(columns=measures)


def problems(rows: Iterable[Row]) -> pd.DataFrame:
    """Why cells failed or were skipped, the failed ones first."""

    def cell(row: Row) -> str:
        seeds = "" if row.get("seeds") is None else f", {row['seeds']} seeds"
        return f"{row['source']}-{row['target']}{seeds}, {row['method']}"

    found = dict.fromkeys((r["status"], cell(r), r["error"]) for r in rows if r["status"] != OK)
    ordered = sorted(found, key=lambda problem: problem[0] != FAILED)
    return pd.DataFrame(ordered, columns=["Status", "Cell", "Reason"])
