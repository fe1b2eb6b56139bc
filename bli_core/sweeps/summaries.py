"""Any sweep in brief."""

from collections.abc import Iterable

import pandas as pd

from bli_core.sweeps.choices import ISOMORPHISM
from bli_core.sweeps.rows import FAILED, OK, Row, to_frame

_SETTINGS = {
    "pair": "Pair",
    "dictionary": "Dictionary",
    "protocol": "Protocol",
    "vocabulary": "Vocabulary",
    "seeds": "Seeds",
    "method": "Method",
    "options": "Options",
    "retrieval": "Retrieval",
}
_ALWAYS = ("Pair", "Seeds", "Method")


def averages(rows: Iterable[Row]) -> pd.DataFrame:
    """P@1 over the repeats of each setting, without the columns that tell no rows apart."""
    frame = to_frame(row for row in rows if row["status"] == OK and row["method"] != ISOMORPHISM)
    frame["pair"] = frame["source"] + "-" + frame["target"]
    groups = frame.rename(columns=_SETTINGS).groupby(
        [*_SETTINGS.values()], sort=False, dropna=False
    )
    table = groups.agg(
        **{
            "P@1": ("p_at_1", "mean"),
            "SD": ("p_at_1", "std"),
            "Repeats": ("p_at_1", "size"),
            "Seconds": ("seconds", "mean"),
        }
    )
    table = table.round(2).reset_index()
    same = [
        name
        for name in _SETTINGS.values()
        if name not in _ALWAYS and table[name].nunique(dropna=False) < 2
    ]
    return table.drop(columns=same + ["SD", "Repeats"] * bool(table["SD"].isna().all()))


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
