"""Writing vectors and tables for other programs."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO, Literal, TypeAlias

import numpy as np

from bli_core.arrays import Floats
from bli_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

TableFormat: TypeAlias = Literal["tsv", "csv", "xlsx"]

MAX_SHEET_ROWS = 1_048_576
_FIELD_BREAK = re.compile(r"[ \t\r\n]")
# What XML cannot hold, and an underscore that would be taken for the start of an escape.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
# Formulas, and numbers that would be rewritten (007, 1e5, 1/2, 1.50), unlike 2024.
# Leading apostrophes are part of the pattern, so that the guard can always be taken off again.
_AT_RISK = re.compile(
    r"'*(?:[=+\-@\t\r].+|(?!(?:0|[1-9]\d{0,10})\Z)\.?\d[\d.,:/%eE+\-]*)", re.DOTALL | re.ASCII
)


def write_word2vec(words: Sequence[str], matrix: Floats, file: BinaryIO) -> None:
    """Write word2vec text, with enough digits to restore every float32 exactly.

    gensim splits a line at every space, so a space in a word becomes an underscore. If that
    spelling is taken, more underscores follow it.
    """
    file.write(f"{len(words)} {matrix.shape[1]}\n".encode())
    template = "%s" + " %.9g" * matrix.shape[1] + "\n"
    for word, row in zip(_without_spaces(words), matrix, strict=True):
        file.write((template % (word, *row.tolist())).encode())


def table_bytes(
    header: Sequence[str], rows: Iterable[Sequence[object]], format: TableFormat
) -> bytes:
    """A table as a file in which words stay text and numbers stay numbers.

    In TSV and CSV, a word that a spreadsheet would evaluate (`=1+1`, `007`) gets a leading
    apostrophe, which `read_dictionary` takes off under a header that starts `source target`.
    """
    table = ([_plain(value) for value in row] for row in chain([header], rows))
    if format == "xlsx":
        return _workbook_bytes(table)
    if format not in ("tsv", "csv"):
        raise InputError(f"Cannot write a table as {format}. Choose tsv, csv or xlsx.")
    text = io.StringIO()
    dialect = csv.excel if format == "csv" else csv.excel_tab
    writer = csv.writer(text, dialect, lineterminator="\r\n" if format == "csv" else "\n")
    writer.writerows([guarded(v) if isinstance(v, str) else v for v in row] for row in table)
    # Excel needs the byte-order mark to see UTF-8; scripts that read TSV would trip over it.
    return text.getvalue().encode("utf-8-sig" if format == "csv" else "utf-8")


def frame_bytes(frame: "pd.DataFrame", format: TableFormat) -> bytes:
    cells = frame.astype(object).where(frame.notna(), None)
    return table_bytes(list(frame.columns), cells.itertuples(index=False, name=None), format)


def guarded(word: str) -> str:
    """With an apostrophe, if a spreadsheet would evaluate the word in a CSV or TSV file."""
    return f"'{word}" if _AT_RISK.fullmatch(word) else word


def unguarded(cell: str) -> str:
    """The word that `guarded` was given."""
    return cell[1:] if cell.startswith("'") and _AT_RISK.fullmatch(cell[1:]) else cell


def _without_spaces(words: Sequence[str]) -> Iterator[str]:
    taken = set(words)
    for word in words:
        spelling = _FIELD_BREAK.sub("_", word)
        if spelling != word:
            while spelling in taken:
                spelling += "_"
            taken.add(spelling)
        yield spelling


def _plain(value: object) -> object:
    """A built-in value, with an empty cell for a number that is not finite."""
    if isinstance(value, np.floating):
        value = float(str(value))  # Keeps a float32 0.1 from becoming 0.10000000149.
    elif isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _workbook_bytes(table: Iterable[list[object]]) -> bytes:
    from openpyxl import Workbook  # Slow to import.
    from openpyxl.cell import WriteOnlyCell

    rows = list(table)
    if len(rows) > MAX_SHEET_ROWS:
        raise InputError(
            f"The table has {len(rows):,} rows, and a sheet holds {MAX_SHEET_ROWS:,}. "
            "Export it as TSV or CSV."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def text_cell(text: str) -> object:
        cell = WriteOnlyCell(sheet, _NEEDS_ESCAPE.sub(lambda m: f"_x{ord(m[0]):04X}_", text))
        cell.data_type = "s"  # openpyxl would store =1+1 as a formula.
        cell.number_format = "@"  # Text even after it is edited.
        return cell

    for row in rows:
        sheet.append([text_cell(value) if isinstance(value, str) else value for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
