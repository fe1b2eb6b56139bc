"""The rows of an Excel workbook."""

import warnings
import zipfile
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.notes import Notes, excerpt
from bli_core.inputs.text_tables import MAX_COLUMNS, Row, Table, too_many_rows
from bli_core.inputs.unpacking import reading_errors, unpacks_too_large


def read_workbook(path: Path) -> Table:
    """The visible sheet with the most rows of two or more cells."""
    with reading_errors(path), zipfile.ZipFile(path) as archive:
        # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_DICTIONARY_BYTES:
            raise unpacks_too_large(path.name, limits.MAX_DICTIONARY_BYTES)
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            tables = {sheet.title: _table(sheet, path.name) for sheet in visible}
        title = max(tables, key=lambda title: sum(len(row.cells) > 1 for row in tables[title].rows))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file.
        raise InputError(
            f"{path.name} is a damaged workbook. Open it and save it again as .xlsx or CSV."
        ) from error
    longest = tables.pop(title)
    if others := ", ".join(excerpt(other) for other, table in tables.items() if table.rows):
        longest.notes.remarks.append(f"Read the longest sheet, {excerpt(title)}, and not {others}.")
    return longest


def _table(sheet: Any, name: str) -> Table:
    sheet.reset_dimensions()  # Some programs record a wrong extent.
    rows, notes = [], Notes("row")
    for number, stored in enumerate(sheet.iter_rows(), 1):
        if number > limits.MAX_DICTIONARY_ROWS:
            raise too_many_rows(name)
        cells = []
        for cell in stored[:MAX_COLUMNS]:
            if unusable := cell.data_type in ("d", "e") and cell.value is not None:
                notes.count("Cells that hold a date or an error skipped", number, str(cell.value))
            cells.append("" if unusable else _text(cell.value))
        while cells and not cells[-1]:
            cells.pop()
        rows.append(Row(number, cells, " ".join(cells)))
    while rows and not rows[-1].cells:
        rows.pop()
    return Table(rows, None, notes)


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()  # What Excel makes of the typed words true and false.
    return str(unescape(str(value))).strip(" \t\r\n")
