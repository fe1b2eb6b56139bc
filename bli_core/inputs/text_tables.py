"""Splitting text into rows of cells."""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.notes import Notes

T = TypeVar("T")

SPACE = " "
PADDING = " \t"
MAX_COLUMNS = 100
# What people type between a word and its translation.
_TYPED = (" = ", " -> ", " → ", " - ", " – ", ": ")
_SEPARATORS = ("\t", ";", " ||| ", "|", *_TYPED, ",", "=", ":", "，")  # In order of preference.
_BLANKS = re.compile(r"[ \t]+")
_GAP = re.compile(r"[ \t]{2,}|\t")
_SAMPLE_LINES = 500
_BYTES_PER_ROW = 700
_MAX_LINES_IN_CELL = 20


class Row(NamedTuple):
    """A line's number, its cells without padding, and its text for messages."""

    line: int
    cells: list[str]
    text: str

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass
class Table:
    """The rows that are not blank. A workbook has no separator.

    `titles` are a header's, or those of a format that names its fields and its `usual_columns`.
    """

    rows: list[Row]
    separator: str | None
    notes: Notes = field(default_factory=Notes)
    titles: list[str] = field(default_factory=list)
    usual_columns: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for row in self.rows:
            if not any(row.cells):
                self.notes.count("Blank rows skipped", row.line)
        self.rows = [row for row in self.rows if any(row.cells)]

    @cached_property
    def width(self) -> int:
        """The usual number of cells in a row."""
        widths = Counter(len(row.cells) for row in sample_of(self.rows) if len(row.cells) > 1)
        return min(widths, key=lambda width: (-widths[width], width), default=2)

    @cached_property
    def column_count(self) -> int:
        return max((len(row.cells) for row in self.rows if not self.is_phrase(row)), default=0)

    def is_phrase(self, row: Row) -> bool:
        """Whether spaces have split a row into more cells than usual."""
        return self.separator == SPACE and len(row.cells) > self.width


def sample_of(rows: list[T]) -> list[T]:
    return rows[:: max(1, len(rows) // _SAMPLE_LINES)]


def too_many_rows(name: str) -> InputError:
    """The error for a table past `MAX_DICTIONARY_ROWS`."""
    return InputError(
        f"{name} has more than the limit of {limits.MAX_DICTIONARY_ROWS:,} rows. "
        "Give a shorter file."
    )


def split_lines(text: str, name: str) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n\x1a")
    breaks = text.count("\n")
    if breaks >= limits.MAX_DICTIONARY_ROWS:
        raise too_many_rows(name)
    limits.require_memory(breaks * _BYTES_PER_ROW, f"Reading {name}", "Give a shorter file.")
    # Not splitlines, which also breaks at characters that occur inside words.
    # Joined files have a byte-order mark at each seam.
    lines = [line.removeprefix("\ufeff") for line in text.split("\n")]
    for number, line in enumerate(lines, 1):
        if len(line) > limits.MAX_LINE_BYTES:
            raise limits.line_too_long(name, number)
    return lines


def split_table(lines: list[str], separator: str | None = None, first: int = 0) -> Table:
    """The lines from `first` on, split at `separator` or at the one that most of them use."""
    separator = separator or _choose_separator(lines[first:])
    rows, index = [], first
    while index < len(lines):
        cells, used = _split_record(lines, index, separator)
        rows.append(Row(index + 1, cells, lines[index]))
        index += used
    return Table(rows, separator)


def split_line(line: str, separator: str) -> list[str]:
    """The cells of one line. Quotes enclose a cell only where that leaves a well-formed row."""
    if separator == SPACE:
        line = line.strip(PADDING)
        if '"' not in line:
            sides = _GAP.split(line)
            return sides if len(sides) == 2 else _BLANKS.split(line)[:MAX_COLUMNS]
        line = line.replace("\t", SPACE)
    cells = _unquote([line], separator) if '"' in line else None
    if cells is None or (len(cells) == 1 and not cells[0].strip(separator)):
        cells = _BLANKS.split(line) if separator == SPACE else line.split(separator)
    return [cell.strip(PADDING) for cell in cells[:MAX_COLUMNS]]


def _choose_separator(lines: list[str]) -> str:
    filled = [line for line in lines if line.strip(" \t,;")]
    if not filled:
        return ";" if any(";" in line for line in lines) else ","  # A spreadsheet's empty cells.
    sample = sample_of(filled)
    counts = {
        separator: sum(
            separator in line and sum(map(bool, split_line(line, separator))) >= 2
            for line in sample
        )
        for separator in _SEPARATORS
    }
    best = max(counts.values())
    only_spaces = sum(
        SPACE in line.strip(PADDING) and not any(s in line for s in _SEPARATORS if counts[s])
        for line in sample
    )
    if not best or only_spaces > best:
        return SPACE
    return next(separator for separator, count in counts.items() if count >= 0.8 * best)


def _split_record(lines: list[str], index: int, separator: str) -> tuple[list[str], int]:
    """The cells that start at a line, and how many lines they take."""
    line = lines[index]
    cells = split_line(line, separator)
    opens_cell = line.count('"') % 2 and any(c.startswith('"') and c != '"' for c in cells)
    if opens_cell and separator != SPACE:
        # A spreadsheet's cell may hold line breaks. A stray quote must not swallow whole rows.
        for end in range(index + 1, min(len(lines), index + _MAX_LINES_IN_CELL)):
            if lines[end].count('"') % 2:
                joined = _unquote([f"{part}\n" for part in lines[index : end + 1]], separator)
                if joined and len(joined) > 1 and not any("\t" in cell for cell in joined):
                    return [cell.strip(" \t\n") for cell in joined], end + 1 - index
                break
    return cells, 1


def _unquote(lines: list[str], separator: str) -> list[str] | None:
    if len(separator) > 1:
        return None
    # Padding after a closing quote is not CSV, but people type it.
    padded_quote = rf'(?<=[^ {re.escape(separator)}]") +(?={re.escape(separator)}|$)'
    for attempt in (lines, (re.sub(padded_quote, "", line) for line in lines)):
        reader = csv.reader(attempt, delimiter=separator, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            return next(reader)
    return None
