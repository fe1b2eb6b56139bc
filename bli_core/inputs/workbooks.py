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


def read_workbook(path: Path, notes: Notes) -> Table:
    """The visible sheet with the most rows of two or more cells."""
    with reading_errors(path), zipfile.ZipFile(path) as archive:
        # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_DICTIONARY_BYTES:
            raise unpacks_too_large(path.name, limits.MAX_DICTIONARY_BYTES)
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = {
                sheet.title: _rows(sheet, path.name)
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
        title = max(sheets, key=lambda title: sum(len(row.cells) > 1 for row in sheets[title]))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file.
        raise InputError(
            f"{path.name} is a damaged workbook. Open it and save it again as .xlsx or CSV."
        ) from error
    if others := [excerpt(other) for other, rows in sheets.items() if rows and other != title]:
        notes.remark(f"Read the longest sheet, {excerpt(title)}, and not {', '.join(others)}.")
    return Table(sheets[title], None)


def _rows(sheet: Any, name: str) -> list[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong extent.
    rows = []
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > limits.MAX_DICTIONARY_ROWS:
            raise too_many_rows(name)
        cells = [_text(value) for value in values[:MAX_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        rows.append(Row(number, cells, " ".join(cells)))
    while rows and not rows[-1].cells:
        rows.pop()
    return rows


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()  # What Excel makes of the typed words true and false.
    return str(unescape(str(value))).strip(" \t\r\n")
