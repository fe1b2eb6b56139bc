"""Turning a table's rows into pairs, and counting the rows that give none."""

import re

from bli_core.errors import InputError
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.dictionary_layout import TITLE_ROWS, Layout, Vocabularies, find_layout, knows
from bli_core.inputs.notes import Notes
from bli_core.inputs.text_guard import unguarded
from bli_core.inputs.text_tables import PADDING, SPACE, Row, Table, split_line
from bli_core.inputs.vectors import Vectors

Pair = tuple[str, str]

_TITLE = "Title and header rows skipped"
_GUESSED = "Lines of more than two words, split by a guess (a tab would settle it)"
_INVISIBLE = " \u00a0\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_MAX_PHRASE_WORDS = 12


def table_to_dictionary(table: Table, name: str, known: Vocabularies, notes: Notes) -> Dictionary:
    """The distinct pairs of a table, in order."""
    rows = []
    for row in table.rows:
        if any(row.cells):
            rows.append(row)
        else:
            notes.count("Blank rows skipped", row.line)
    if not rows:
        raise InputError(f"{name} is empty. Give a word and its translation on each line.")
    layout = find_layout(rows, table.separator, name, known, notes)
    reader = _RowReader(layout, table.separator, known, notes)
    titles = reader.count_titles(rows)
    for row in rows[:titles]:
        notes.count(_TITLE, row.line, row.text)

    pairs: dict[Pair, None] = {}
    for row in rows[titles:]:
        for pair in reader.pairs(row):
            if pair in pairs:
                notes.count("Repeated pairs skipped", row.line, row.text)
            pairs[pair] = None
    if not pairs:
        raise InputError(" ".join((f"{name} has no pairs of words.", *notes.sentences())))
    if 2 * notes.counts[_GUESSED] > len(pairs):
        raise InputError(
            f"{name} does not show where a word ends and its translation begins. "
            f"{notes.sentence(_GUESSED)} Put a tab or a comma between the two."
        )
    return Dictionary(name, tuple(pairs), notes.sentences())


class _RowReader:
    def __init__(
        self, layout: Layout, separator: str | None, known: Vocabularies, notes: Notes
    ) -> None:
        self._header = layout.header
        self._columns = layout.columns
        self._separator = separator
        self._known = known
        self._notes = notes
        titles = layout.header.cells[:2] if layout.header else []
        self._exported = separator is not None and titles == ["source", "target"]

    def count_titles(self, rows: list[Row]) -> int:
        """How many rows precede the first pair."""
        if self._header:
            return rows.index(self._header) + 1
        for count, row in enumerate(rows[:TITLE_ROWS]):
            if self._starts_table(row):
                return count
        return 0

    def pairs(self, row: Row) -> list[Pair]:
        if self._header and row.cells == self._header.cells:
            self._notes.count(_TITLE, row.line, row.text)
            return []
        left, right = self._two_cells(row)
        if not left or not right:
            self._notes.count("Rows without both words skipped", row.line, row.text)
            return []
        if self._exported and (left, right) != (bare := (unguarded(left), unguarded(right))):
            self._notes.count("Spreadsheet apostrophes removed", row.line, row.text)
            left, right = bare
        left = self._without_invisible_padding(left, self._known.source, row)
        right = self._without_invisible_padding(right, self._known.target, row)
        return [(left, translation) for translation in self._translations(right, row)]

    def _starts_table(self, row: Row) -> bool:
        if self._columns and all(row.cell(column) for column in self._columns):
            return True
        if not self._columns and (len(row.cells) == 2 or _split_at_gap(row.text)):
            return True
        splits = _splits(split_line(row.text, SPACE)) if self._is_space_split(row) else []
        return any(self._known.sides_known(*pair) == 2 for pair in splits)

    def _is_space_split(self, row: Row) -> bool:
        # Joined MUSE files mix tabs and spaces.
        return not self._columns or (self._separator == "\t" and len(row.cells) == 1)

    def _two_cells(self, row: Row) -> Pair:
        if self._columns and not self._is_space_split(row):
            return row.cell(self._columns[0]), row.cell(self._columns[1])
        words = split_line(row.text, SPACE) if self._columns else row.cells
        if len(words) == 2:
            if self._columns:
                self._notes.count("Lines without a tab, split at the space", row.line, row.text)
            return words[0], words[1]
        if pair := _split_at_gap(row.text):
            return pair
        splits = _splits(words)
        covered = [pair for pair in splits if self._known.sides_known(*pair) == 2]
        if len(covered) == 1:
            self._notes.count("Phrases split where the vectors have them", row.line, row.text)
            return covered[0]
        if self._columns or len(words) < 2:
            return "", ""
        self._notes.count(_GUESSED, row.line, row.text)
        return max(splits, key=lambda pair: self._known.sides_known(*pair))

    def _without_invisible_padding(self, word: str, vectors: Vectors | None, row: Row) -> str:
        # Only the vocabulary can tell: fastText has words that end in a no-break space.
        bare = word.strip(_INVISIBLE)
        if bare != word and knows(vectors, bare) and not knows(vectors, word):
            self._notes.count("Invisible spaces around a word removed", row.line, word)
            return bare
        return word

    def _translations(self, cell: str, row: Row) -> list[str]:
        """The cell, or its parts if it is a list such as `Katze, Kater`."""
        parts = re.split("[,;/|\n]", cell)
        if len(parts) == 1 or knows(self._known.target, cell):
            return [cell]
        words = [word for part in parts if (word := part.strip(PADDING))]
        if len(words) < 2 or not any(knows(self._known.target, word) for word in words):
            return [cell]
        self._notes.count("Cells split into several translations", row.line, cell)
        return words


def _split_at_gap(line: str) -> Pair | None:
    """The two sides of a line's only tab or run of spaces."""
    sides = re.split(r"[ \t]{2,}|\t", line.strip(PADDING))
    return (sides[0], sides[1]) if len(sides) == 2 else None


def _splits(words: list[str]) -> list[Pair]:
    cuts = range(1, min(len(words), _MAX_PHRASE_WORDS))
    return [(SPACE.join(words[:cut]), SPACE.join(words[cut:])) for cut in cuts]
