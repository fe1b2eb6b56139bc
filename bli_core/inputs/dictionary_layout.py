"""Finding the header and the two columns of words in a table."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from bli_core.errors import InputError
from bli_core.inputs.column_titles import SOURCE, TARGET, column_meanings
from bli_core.inputs.notes import Notes, excerpt
from bli_core.inputs.text_tables import SPACE, Row
from bli_core.inputs.vectors import Vectors

TITLE_ROWS = 10
_SAMPLE_ROWS = 500
_MAX_WORD_COLUMNS = 12
_NUMERIC = re.compile(r"[-+]?\d[\d.,:/ \-]*(e[-+]?\d+)?%?\)?", re.IGNORECASE)


@dataclass(frozen=True)
class Vocabularies:
    """The two languages' vectors, where they are known, to settle what a table leaves open."""

    source: Vectors | None
    target: Vectors | None

    def sides_known(self, left: str, right: str) -> int:
        return knows(self.source, left) + knows(self.target, right)


@dataclass(frozen=True)
class Layout:
    """Where the pairs are. Without `columns`, each line is two entries split by spaces."""

    header: Row | None
    columns: tuple[int, int] | None


def knows(vectors: Vectors | None, word: str) -> bool:
    return vectors is not None and vectors.find(word) is not None


def find_layout(
    rows: list[Row], separator: str | None, name: str, known: Vocabularies, notes: Notes
) -> Layout:
    """The layout of rows that are not blank."""
    sample = rows[:: max(1, len(rows) // _SAMPLE_ROWS)]
    widths = Counter(len(row.cells) for row in sample if len(row.cells) > 1)
    if not widths or (separator == SPACE and 2 * widths.total() < len(sample)):
        raise _one_column(name, rows[0])
    width = min(widths, key=lambda width: (-widths[width], width))
    header, meanings = _find_header(rows, width if separator == SPACE else None)
    body = [
        row for row in sample if len(row.cells) > 1 and not (header and row.line <= header.line)
    ]
    if not body:
        return Layout(header, (0, 1))

    word_columns = _word_columns(body)
    if separator == SPACE:
        regular = widths[width] >= 0.8 * widths.total()
        has_numbers = len(word_columns) < width
        extra_columns = width > 2 and (header or has_numbers or (regular and len(body) > 2))
        if not extra_columns and _named_columns(meanings) != [1, 0]:
            return Layout(header, None)
    candidates = _named_columns(meanings) or sorted(meanings) or word_columns
    if known.source is not None and not _named_columns(meanings):
        candidates = sorted({*candidates, *word_columns})  # A title may be one that is not known.
    if len(candidates) < 2:
        candidates = _filled_columns(body)
        if len(candidates) != 2:
            raise _one_column(name, body[0])
    columns = _best_columns(candidates[:_MAX_WORD_COLUMNS], body, known)
    if columns != (0, 1) or any(any(row.cells[2:]) for row in body):
        example = " → ".join(excerpt(body[0].cell(column)) for column in columns)
        notes.remark(
            f"Read column {columns[0] + 1} as the source and column {columns[1] + 1} as the "
            f"target ({example}), and no other. To choose, title two columns source and target."
        )
    return Layout(header, columns)


def _find_header(rows: list[Row], width: int | None) -> tuple[Row | None, dict[int, str]]:
    """The last row of titles near the top: a title above it may name the languages too."""
    found: tuple[Row | None, dict[int, str]] = (None, {})
    pairs_above = 0
    for row in rows[:TITLE_ROWS]:
        if width not in (None, len(row.cells)):
            continue
        heads_table = width is None and row is rows[0]
        meanings = column_meanings(row.cells, allow_codes=not pairs_above, heads_table=heads_table)
        if meanings:
            found = (row, meanings)
        elif sum(cell.isalpha() for cell in row.cells) > 1:
            pairs_above += 1
            if found[0] or pairs_above > 1:
                break
    return found


def _named_columns(meanings: dict[int, str]) -> list[int]:
    """The columns titled source and target, in that order, if there is one of each."""
    sources = [column for column, meaning in meanings.items() if meaning == SOURCE]
    targets = [column for column, meaning in meanings.items() if meaning == TARGET]
    return sources + targets if len(sources) == len(targets) == 1 else []


def _filled_columns(body: list[Row]) -> list[int]:
    counts = Counter(column for row in body for column, cell in enumerate(row.cells) if cell)
    most = max(counts.values())
    filled = [column for column in sorted(counts) if 2 * counts[column] >= most]
    # A list that is only partly translated still has its two columns.
    return filled if len(filled) > 1 else sorted(column for column, _ in counts.most_common(2))


def _word_columns(body: list[Row]) -> list[int]:
    """The columns that hold neither numbers, dates nor ranks."""
    return [
        column
        for column in _filled_columns(body)
        if sum(bool(_NUMERIC.fullmatch(row.cell(column))) for row in body) < 0.8 * len(body)
    ]


def _best_columns(candidates: list[int], body: list[Row], known: Vocabularies) -> tuple[int, int]:
    """The first two columns that are nearly the richest in distinct, known words.

    Counting distinct words rules out a column of parts of speech or language codes.
    """
    if len(candidates) == 2:
        return candidates[0], candidates[1]

    def richness(column: int, vectors: Vectors | None) -> int:
        words = {row.cell(column) for row in body} - {""}
        return len(words) if vectors is None else sum(knows(vectors, word) for word in words)

    as_source = {column: richness(column, known.source) for column in candidates}
    as_target = {column: richness(column, known.target) for column in candidates}
    # File order is kept either way, so that swapped columns are reported and not guessed at.
    scores = {
        (left, right): max(as_source[left] * as_target[right], as_target[left] * as_source[right])
        for left, right in combinations(candidates, 2)
    }
    enough = max(scores.values()) * (0.25 if known.source is known.target is None else 0.7)
    return next(columns for columns, score in scores.items() if score >= enough)


def _one_column(name: str, example: Row) -> InputError:
    return InputError(
        f"{name} has only one column of words, as in {excerpt(example.text)}. On each line, give "
        "a word and its translation, split by a tab, space, comma or semicolon."
    )
