"""The tidy table: a row for each pair, seed count, repeat, method and retrieval."""

import csv
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from bli_core.inputs.exports import table_bytes, unguarded

if TYPE_CHECKING:
    import pandas as pd

Row: TypeAlias = dict[str, Any]

# A skipped cell cannot be run as asked. A failed one met an error, or lost its worker.
OK, SKIPPED, FAILED = "ok", "skipped", "failed"
ALL_SEEDS = "all"
# In the `method` column of the rows that measure how alike two spaces are.
ISOMORPHISM = "isomorphism"
# In the `data` column of the rows that were computed on the papers' own files.
PAPERS_DATA = "papers"


def language_code(name: str) -> str:
    """`de` for the downloaded `wiki.de.vec`. Any other name stands for itself."""
    match = re.fullmatch(r"(?:.*/)?wiki\.([a-z_]+)(?:\.vec)?", name)
    return match[1] if match else name


def _seed_count(text: str) -> int | str:
    return text if text == ALL_SEEDS else int(text)


def _truth(text: str) -> bool:
    return text.lower() == "true"


# Each column, and how its text is read.
COLUMNS: dict[str, Callable[[str], Any]] = {
    "source": unguarded,
    "target": unguarded,
    "seeds": _seed_count,
    "method": str,
    "options": str,
    "retrieval": str,
    "repeat": int,
    "status": str,
    "p_at_1": float,
    "p_at_1_low": float,
    "p_at_1_high": float,
    "p_at_5": float,
    "p_at_10": float,
    "test_words": int,
    "seed_pairs": int,
    "candidates": int,
    "lambda": float,
    "n": int,
    "m": int,
    "eigenvector_similarity": float,
    "gromov_hausdorff": float,
    "relational_similarity": float,
    "seconds": float,
    "converged": _truth,
    "protocol": str,
    "vocabulary": int,
    "draw": str,
    "random_seed": int,
    "dictionary": unguarded,
    "test": unguarded,
    "data": str,
    "notes": unguarded,
    "error": unguarded,
    "key": str,
    "collapsed": _truth,
}
# The first release wrote no `collapsed` column.
_LAYOUTS = {",".join(names): names for names in (list(COLUMNS), list(COLUMNS)[:-1])}
HEADER = table_bytes(list(COLUMNS), [], "csv")


def to_csv(rows: Iterable[Row]) -> bytes:
    """Each row is one line, so that a line without its ending is all that a kill can leave."""
    cells = ([_on_one_line(row.get(name)) for name in COLUMNS] for row in rows)
    return table_bytes(list(COLUMNS), cells, "csv")


def from_csv(content: bytes) -> list[Row] | None:
    """The rows, or None if this is no sweep's table. A last line without its ending is dropped.

    Any other line that is no row raises ValueError: a person wrote it, so it must not be lost.
    """
    header, *lines = content.split(b"\n")
    if (names := _LAYOUTS.get(header.decode("utf-8-sig", "replace").strip())) is None:
        return None
    rows = []
    for number, line in enumerate(lines[:-1], 2):
        if line.strip(b", \r"):
            try:
                rows.append(_row(names, line))
            except (ValueError, csv.Error) as error:
                raise ValueError(f"line {number:,} is not a sweep's row") from error
    return rows


def _row(names: list[str], line: bytes) -> Row:
    cells = dict(zip(names, next(csv.reader([line.decode()])), strict=True))
    row = {name: read(cells[name]) if cells.get(name) else None for name, read in COLUMNS.items()}
    if not row["key"] or row["status"] not in (OK, SKIPPED, FAILED):
        raise ValueError("It has no key or no status.")
    return row


def to_frame(rows: Iterable[Row]) -> "pd.DataFrame":
    import pandas as pd  # Slow to import, and no worker needs it.

    kinds: dict[object, str] = {int: "Int64", float: "float64"}
    frame = pd.DataFrame(
        [[row.get(name) for name in COLUMNS] for row in rows], None, COLUMNS, object
    )
    return frame.astype({name: kinds[read] for name, read in COLUMNS.items() if read in kinds})


def _on_one_line(value: object) -> object:
    return " ".join(value.splitlines()) if isinstance(value, str) else value
