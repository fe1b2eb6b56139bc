"""A preset's table: our values beside the published ones."""

import math
from collections.abc import Iterable, Mapping
from itertools import product
from operator import itemgetter

import pandas as pd

from bli_core.sweeps.choices import as_published, options_text
from bli_core.sweeps.grid import split_codes
from bli_core.sweeps.presets import SweepPreset, TableEntry
from bli_core.sweeps.published import DOUBTS, published
from bli_core.sweeps.rows import ALL_SEEDS, ISOMORPHISM, OK, PAPERS_DATA, Row, language_code
from bli_core.sweeps.summaries import ALIGNMENT, collapse_remark

COMPARABLE = "Comparable"
YES, DOUBTED = "yes", "no: doubtful paper value"
FEWEST_POINTS = 3
DIRECTIONS = {"From English": "^en-(.+)", "Into English": "(.+)-en$"}
OPTIONS, DOUBT = "Options", "Doubt (paper)"
_REMARKS = [OPTIONS, ALIGNMENT, DOUBT]
_VALUES = ["column", "ours", "paper", "collapsed", *_REMARKS, COMPARABLE]


def paper_column(column: str) -> str:
    return f"{column} (paper)"


def compare(preset: SweepPreset, rows: Iterable[Row]) -> pd.DataFrame:
    """A row for each value of the preset, with `column`, `ours`, `paper` and `Comparable`.

    The columns before those say which row of the table it is in. `Comparable` is empty where we
    have no value, `yes` on the papers' own data and settings, and otherwise `no` with the reason.
    `Options` and `Alignment` remark on our value, and `Doubt (paper)` on the published one.
    """
    ours = _by_place(preset, rows)
    by_seeds = preset.protocol == "closed" and not preset.measures_isomorphism
    values = []
    for pair, seeds, entry in product(preset.pairs, preset.seeds or [None], preset.entries):
        codes = split_codes(pair)
        found = [ours.get(_place(codes, seeds, name, entry.retrieval)) for name in entry.methods]
        paper, doubt = published(preset, codes, seeds, entry.printed)
        labels = {"Pair": pair, **({"Seeds": seeds} if by_seeds else {}), **dict(entry.row)}
        printed = {"column": entry.column, "paper": paper, DOUBT: doubt}
        values.append(labels | printed | _our_value(entry, found, doubt))
    frame = pd.DataFrame(values)
    return frame[[*frame.columns.drop(_VALUES), *_VALUES]]


def rows_of(preset: SweepPreset, rows: Iterable[Row]) -> list[Row]:
    """Those of a sweep's rows that the preset's table is made from."""
    wanted = {
        _place(split_codes(pair), seeds, name, entry.retrieval)
        for pair, seeds, entry in product(preset.pairs, preset.seeds or [None], preset.entries)
        for name in entry.methods
    }
    return [row for place, row in _by_place(preset, rows).items() if place in wanted]


def side_by_side(values: pd.DataFrame, whole: bool = False) -> pd.DataFrame:
    """`compare`'s values as a table. Unless `whole`, only the rows in which we have a value."""
    labels = list(values.columns.drop(_VALUES))
    printed = values["paper"].notna().any()
    table: dict[tuple[object, ...], dict[str, object]] = {}
    behind: dict[tuple[object, ...], list[Row]] = {}
    for value in values.to_dict("records"):
        place = tuple(value[label] for label in labels)
        row = table.setdefault(place, dict(zip(labels, place, strict=True)))
        row[value["column"]] = value["ours"]
        if printed:
            row[paper_column(value["column"])] = value["paper"]
        behind.setdefault(place, []).append(value)
    for place, row in table.items():
        scores = [value for value in behind[place] if value[COMPARABLE]]
        for name, remarked in ((OPTIONS, scores), (ALIGNMENT, scores), (DOUBT, behind[place])):
            row[name] = _by_column({value["column"]: value[name] for value in remarked})
        if printed:
            row[COMPARABLE] = _first_reason(value[COMPARABLE] for value in behind[place])
    frame = pd.DataFrame(table.values())
    kept = [whole or any(value[COMPARABLE] for value in behind[place]) for place in table]
    return without_empty_remarks(frame[kept].reset_index(drop=True))


def without_empty_remarks(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=[name for name in _REMARKS if name in table and not any(table[name])])


def doubts_in(table: pd.DataFrame) -> list[str]:
    """The reasons for the doubts that a `side_by_side` table names."""
    named = " ".join(table.get(DOUBT, ()))
    return [
        f"The paper's values marked “{name}”: {why}"
        for name, why in DOUBTS.items()
        if name in named
    ]


def by_language(values: pd.DataFrame, direction: str, side: str) -> pd.DataFrame:
    """The `ours` or `paper` values of one of `DIRECTIONS`, by the language that is not English."""
    languages = values["Pair"].str.extract(DIRECTIONS[direction], expand=False)
    kept = values.assign(Language=languages).dropna(subset="Language")
    return kept.pivot(index="Language", columns="column", values=side)


def correlations(values: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r of each measure of isomorphism with each method's P@1, in each direction.

    The paper's r is computed from its printed tables. Ours is comparable only over all its pairs.
    """
    columns = list(values["column"].unique())
    table = []
    for direction, measure, method in product(DIRECTIONS, columns[:2], columns[2:]):
        points, printed, answers = (
            by_language(values, direction, side)[[measure, method]].dropna()
            for side in ("ours", "paper", COMPARABLE)
        )
        fewer = ["no: fewer pairs"] if 0 < len(points) < len(printed) else []
        collapsed = by_language(values, direction, "collapsed").loc[points.index, method]
        table.append(
            {
                "Direction": direction,
                "Measure": measure,
                "Method": method,
                "r": _pearson(points),
                "Pairs": len(points),
                ALIGNMENT: collapse_remark(collapsed),
                paper_column("r"): _pearson(printed),
                paper_column("Pairs"): len(printed),
                COMPARABLE: _first_reason([*answers.loc[points.index].to_numpy().ravel(), *fewer]),
            }
        )
    return without_empty_remarks(pd.DataFrame(table))


def _by_column(remarks: Mapping[str, str]) -> str:
    """The remarks on a row's columns as one cell, which names them unless all have the same.

    >>> _by_column({"Procrustes": "collapsed", "SGM": "collapsed", "GOAT": ""})
    'collapsed (Procrustes, SGM)'
    """
    kinds = dict.fromkeys(remarks.values())
    if len(kinds) < 2:
        return next(iter(kinds), "")
    return "; ".join(
        f"{kind} ({', '.join(name for name in remarks if remarks[name] == kind)})"
        for kind in filter(None, kinds)
    )


def _pearson(points: pd.DataFrame) -> float:
    return round(float(points.corr(min_periods=FEWEST_POINTS).iloc[0, 1]), 2)


def _place(codes: Iterable[str], seeds: object, method: str, retrieval: str) -> tuple[object, ...]:
    if method == ISOMORPHISM:
        return (frozenset(codes), method)
    return (*codes, ALL_SEEDS if seeds is None else seeds, method, retrieval)


def _by_place(preset: SweepPreset, rows: Iterable[Row]) -> dict[tuple[object, ...], Row]:
    """The finished rows that follow the preset's protocol. Of two for one place, the first."""
    places: dict[tuple[object, ...], Row] = {}
    for row in rows:
        follows = row.get("protocol") == preset.protocol and row["draw"] == "first"
        if row["status"] == OK and (follows or row["method"] == ISOMORPHISM):
            codes = [language_code(row[side]) for side in ("source", "target")]
            place = _place(codes, row.get("seeds"), row["method"], row.get("retrieval", ""))
            places.setdefault(place, row)
    return places


def _our_value(entry: TableEntry, found: list[Row | None], doubt: str) -> Row:
    rows = [row for row in found if row and row.get(entry.measure) is not None]
    if len(rows) < len(found):
        return {"ours": math.nan, "collapsed": False, OPTIONS: "", ALIGNMENT: "", COMPARABLE: ""}
    best = max(rows, key=itemgetter(entry.measure))
    collapsed = best["method"] != ISOMORPHISM and best.get("collapsed")
    answers = [*map(_comparability, rows), DOUBTED if doubt else YES]
    return {
        "ours": best[entry.measure],
        "collapsed": collapsed,
        OPTIONS: best.get("options") or "",
        ALIGNMENT: collapse_remark([collapsed]),
        COMPARABLE: _first_reason(answers),
    }


def _comparability(row: Row) -> str:
    if row["data"] != PAPERS_DATA:
        return f"no: {row['data']} data"
    if row.get("protocol") == "open" and row["test"] is None:
        return "no: other test words"
    if row.get("vocabulary") is not None:
        return "no: fewer words"
    if row["method"] == ISOMORPHISM:
        return YES
    options = row.get("options") or ""
    if options == options_text(as_published(row["method"])):
        return YES
    return "no: other options" if options else "no: fast preset"


def _first_reason(answers: Iterable[str]) -> str:
    """Of some `Comparable` cells, the first that says no, or else yes."""
    return min(filter(None, answers), key=lambda each: each == YES, default="")
