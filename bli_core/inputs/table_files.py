"""A dictionary's file as a table: a workbook, plain text, an Anki export or a Toolbox lexicon."""

import html
import re
from pathlib import Path

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.dictionary import OpenQuestion
from bli_core.inputs.file_formats import (
    SAVE_AS_UTF8,
    UTF16_MARKS,
    find_layout,
    refuse_foreign_format,
)
from bli_core.inputs.text_tables import Row, Table, split_lines, split_table
from bli_core.inputs.unpacking import is_workbook, open_content

_ANKI_SETTING = re.compile(
    r"#(separator|html|columns|if matches|(?:tags|notetype|deck|guid)(?: column)?):(.*)"
)
_ANKI_SEPARATORS = {
    "tab": "\t",
    "comma": ",",
    "semicolon": ";",
    "pipe": "|",
    "colon": ":",
    "space": " ",
}
_TOOLBOX_FIELD = re.compile(r"\\(\w+)(?:[ \t]+(.*))?")


def read_table(path: Path, encoding: str | None = None) -> Table:
    if is_workbook(path):
        from bli_core.inputs.workbooks import read_workbook  # openpyxl is slow to import.

        return read_workbook(path)
    name = path.name
    with open_content(path, limits.MAX_DICTIONARY_BYTES) as content:
        start = content.start
        if start.startswith(UTF16_MARKS):
            encoding = encoding or "utf-16"
        else:
            refuse_foreign_format(start, name)
        if find_layout(start):
            raise InputError(
                f"{name} holds vectors, not a dictionary. "
                "Give a file with a word and its translation on each line."
            )
        data = b"".join([start, *content.rest])
    encoding = encoding or "UTF-8"
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise InputError(f"There is no encoding named {encoding}. Try cp1252.") from error
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        fault = f"{name}, line {line:,}: not {encoding} text. It may be in an older code page."
        raise OpenQuestion(f"{fault} {SAVE_AS_UTF8}", "encoding") from error
    if "\0" in text:
        raise OpenQuestion(f"{name} is binary, or not {encoding} text. {SAVE_AS_UTF8}", "encoding")
    return text_table(text, name)


def text_table(text: str, name: str) -> Table:
    lines = split_lines(text, name)
    if _ANKI_SETTING.match(lines[0]):
        return _anki_table(lines)
    if any(line.startswith("\\lx ") for line in lines[:1000]):
        return _toolbox_table(lines)
    return split_table(lines)


def _anki_table(lines: list[str]) -> Table:
    settings = {}
    first = 0
    while first < len(lines) and (setting := _ANKI_SETTING.match(lines[first])):
        settings[setting[1]] = setting[2].strip(" \t,;").lower()
        first += 1
    table = split_table(lines, _ANKI_SEPARATORS.get(settings.get("separator", "")), first)
    bookkeeping = [number for setting, number in settings.items() if setting.endswith(" column")]
    for row in table.rows:
        for column, cell in enumerate(row.cells):
            text = re.sub(r"\[sound:[^\]]*\]", "", cell).strip()
            if settings.get("html") == "true":
                text = _without_html(text)
            if text != cell:
                table.notes.count("Cells freed of Anki's markup", row.line, cell)
            row.cells[column] = "" if str(column + 1) in bookkeeping else text
    return table


def _without_html(cell: str) -> str:
    """A line break stays, since it may part two translations."""
    text = re.sub("<[^>]*>", "", re.sub(r"(?i)</?(br|div|p|li)\b[^>]*>", "\n", cell))
    lines = (" ".join(line.split()) for line in html.unescape(text).split("\n"))
    return "\n".join(filter(None, lines))


def _toolbox_table(lines: list[str]) -> Table:
    r"""A column for each marker, and a row for each entry, subentry and further gloss."""
    records: list[tuple[int, dict[str, str]]] = []
    for number, line in enumerate(lines, 1):
        if not (field := _TOOLBOX_FIELD.fullmatch(line.rstrip())):
            continue
        marker, value = field[1], field[2] or ""
        if marker in ("lx", "se"):
            records.append((number, {"lx": value}))
        elif records and marker.startswith("g") and marker in records[-1][1]:
            records.append((number, {"lx": records[-1][1]["lx"], marker: value}))
        elif records:
            records[-1][1].setdefault(marker, value)
    markers = list(dict.fromkeys(marker for _, fields in records for marker in fields))
    rows = [
        Row(number, [fields.get(marker, "") for marker in markers], lines[number - 1])
        for number, fields in records
    ]
    return Table(rows, None, titles=markers, usual_columns=["lx", "ge"])
