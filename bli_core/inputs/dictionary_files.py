"""Reading a dictionary file's pairs, and counting the rows that give none."""

import re
from dataclasses import replace
from pathlib import Path

from bli_core.errors import InputError
from bli_core.inputs.dictionary import Columns, Dictionary, Pair
from bli_core.inputs.dictionary_layout import evident_columns, find_header, given_columns
from bli_core.inputs.exports import unguarded
from bli_core.inputs.notes import excerpt
from bli_core.inputs.table_files import read_table
from bli_core.inputs.text_tables import SPACE, Row, Table, split_line
from bli_core.inputs.vectors import Vectors

_TITLE = "Title and header rows skipped"
_LEXICON_TITLES = ["source", "target", "rank", "confidence", "status"]
_INVISIBLE = " \u00a0\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_MOST_PHRASE_WORDS = 12
# Not inside brackets, as in `Haus (n, -es)`.
_LIST_SEPARATOR = re.compile(r"[,;/|\n](?![^(\[{]{0,80}[)\]}])")


def read_dictionary(
    path: Path,
    *,
    source: Vectors | None = None,
    target: Vectors | None = None,
    columns: Columns | None = None,
    encoding: str | None = None,
) -> Dictionary:
    """The distinct pairs of a workbook, or of a plain, gzip or zip text file.

    `columns` are those of the word and of its translation, by number from 1 or by title, as
    `(1, 3)` or `"1,3"`. Where a file needs them, or an `encoding`, `OpenQuestion` is raised.
    `source` and `target` tell where `ice cream Eis` or `Katze, Kater` divides.
    """
    found = table_to_dictionary(read_table(path, encoding), path.name, source, target, columns)
    return replace(found, reading=(*found.reading, ("encoding", encoding))) if encoding else found


def table_to_dictionary(
    table: Table,
    name: str,
    source: Vectors | None = None,
    target: Vectors | None = None,
    asked: Columns | None = None,
) -> Dictionary:
    """The distinct pairs of a table, in order."""
    if not table.rows:
        raise InputError(f"{name} is empty. Give a word and its translation on each line.")
    wanted = [str(c).strip() for c in (asked.split(",") if isinstance(asked, str) else asked or ())]
    start = find_header(table, [column for column in wanted if not column.isdecimal()])
    if start:
        table.titles = table.rows[start - 1].cells
    if not (body := table.rows[start:]):
        raise InputError(f"{name} has a header but no pairs of words.")
    if chosen := wanted or table.usual_columns:
        columns = given_columns(table, chosen, name)
    else:
        names = " ".join(side.name for side in (source, target) if side)
        columns = evident_columns(table, body, set(re.findall("[a-z]+", names)), name)

    notes = table.notes
    for row in table.rows[:start]:
        notes.count(_TITLE, row.line, row.text)
    pairs: dict[Pair, None] = {}
    for row in body:
        may_be_title = not (start or pairs)
        for pair in _row_pairs(row, table, columns, source, target, may_be_title):
            if pair in pairs:
                notes.count("Repeated pairs skipped", row.line, row.text)
            pairs[pair] = None
    if not pairs:
        raise InputError(" ".join((f"{name} has no pairs of words.", *notes.sentences())))
    left, right = (column + 1 for column in columns)
    further = (any(row.cells[2:]) for row in body if not table.is_phrase(row))
    if (left, right) != (1, 2) or any(further):
        example = " → ".join(map(excerpt, next(iter(pairs))))
        notes.remarks.append(f"Read columns {left} and {right} ({example}), and no other.")
    reading = (("columns", f"{left},{right}"),) if wanted else ()
    return Dictionary(name, tuple(pairs), notes.sentences(), reading)


def _row_pairs(
    row: Row,
    table: Table,
    columns: list[int],
    source: Vectors | None,
    target: Vectors | None,
    may_be_title: bool,
) -> list[Pair]:
    def noted(kind: str) -> list[Pair]:
        table.notes.count(kind, row.line, row.text)
        return []

    if row.cells == table.titles:
        return noted(_TITLE)
    if table.titles[:5] == _LEXICON_TITLES and row.cell(4) == "model":
        return noted("Suggestions skipped, since their status is “model” and not a person's")
    # Joined MUSE files mix tabs and spaces.
    if untabbed := table.separator == "\t" and len(row.cells) == 1:
        row = row._replace(cells=split_line(row.text, SPACE))
    if table.is_phrase(row) or (untabbed and len(row.cells) > 2):
        if table.width > 2 or not (parts := _divided(row.cells, source, target)):
            return noted("Lines skipped that need a tab between the word and its translation")
        noted("Phrases split where the vectors have them")
        row = row._replace(cells=list(parts))
    left, right = map(row.cell, columns)
    if not left or not right:
        return noted("Rows without both words skipped")
    if untabbed:
        if may_be_title and not (_knows(source, left) and _knows(target, right)):
            return noted(_TITLE)
        noted("Lines without a tab, split at the space")
    exported = table.separator and table.titles[:2] == _LEXICON_TITLES[:2]
    if exported and (left, right) != (bare := (unguarded(left), unguarded(right))):
        noted("Spreadsheet apostrophes removed")
        left, right = bare
    if (left, right) != (bare := (_unpadded(left, source), _unpadded(right, target))):
        noted("Invisible spaces around a word removed")
        left, right = bare
    if len(words := translations(right, target)) > 1:
        noted("Cells split into several translations")
    return [(left, word) for word in words]


def _knows(vectors: Vectors | None, word: str) -> bool:
    return vectors is not None and vectors.find(word) is not None


def _unpadded(word: str, vectors: Vectors | None) -> str:
    """Without invisible spaces, unless they belong to it, as to some of fastText's words."""
    bare = word.strip(_INVISIBLE)
    return bare if bare != word and _knows(vectors, bare) and not _knows(vectors, word) else word


def _divided(words: list[str], source: Vectors | None, target: Vectors | None) -> Pair | None:
    """`ice cream Eis` as a pair, if there is just one place where both parts have vectors."""
    cuts = range(1, min(len(words), _MOST_PHRASE_WORDS))
    parts = ((" ".join(words[:cut]), " ".join(words[cut:])) for cut in cuts)
    known = [pair for pair in parts if _knows(source, pair[0]) and _knows(target, pair[1])]
    return known[0] if len(known) == 1 else None


def translations(cell: str, target: Vectors | None) -> list[str]:
    """The cell, or its parts if it is a list such as `Katze, Kater`."""
    if target is None or cell.isalpha():
        return [cell]
    words = [word for part in _LIST_SEPARATOR.split(cell) if (word := part.strip(" \t"))]
    if len(words) < 2 or _knows(target, cell) or not any(_knows(target, word) for word in words):
        return [cell]
    return words
