"""Finding a table's header and its two columns of words, or asking for them."""

import re
from collections import Counter

from bli_core.errors import InputError
from bli_core.inputs.column_titles import EXTRA, SOURCE, TARGET, column_meanings, names_language
from bli_core.inputs.dictionary import OpenQuestion
from bli_core.inputs.notes import excerpt
from bli_core.inputs.spelling import headword
from bli_core.inputs.text_tables import SPACE, Row, Table, sample_of

_TITLE_ROWS = 10
_NUMERIC = re.compile(r"[-+]?\d[\d.,:/ \-]*(e[-+]?\d+)?%?\)?", re.IGNORECASE)
_MOST_LABELS = 20
# Chinese and Japanese have no spaces, and about two characters a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|(?<![\d.])[^\W\d][^\s\u3040-\u9fff]*")
_SENTENCE_WORDS = 6


def find_header(table: Table, titles: list[str]) -> int:
    """How many rows precede the pairs. The last has these `titles`, or well-known ones."""
    found = pairs_above = 0
    top = [] if table.titles else table.rows[:_TITLE_ROWS]
    # Languages that are named on most rows are data.
    named = Counter(c for row in top for c, cell in enumerate(row.cells) if names_language(cell))
    for place, row in enumerate(top):
        if titles and {cell.casefold() for cell in row.cells}.issuperset(map(str.casefold, titles)):
            return place + 1
        if table.separator == SPACE and len(row.cells) != table.width:
            continue
        heads_table = table.separator != SPACE and place == 0
        cells = [
            "" if named[c] > max(1, len(top) / 2) else cell for c, cell in enumerate(row.cells)
        ]
        if column_meanings(cells, allow_codes=not pairs_above, heads_table=heads_table):
            found = place + 1  # A title above the header may name the languages too.
        elif sum(cell.isalpha() for cell in row.cells) > 1:
            pairs_above += 1
            if found or pairs_above > 1:
                break
    return found


def given_columns(table: Table, columns: list[str], name: str) -> list[int]:
    """The positions of columns that are given by number or title."""
    titles, width = table.titles, table.column_count
    places = {title.casefold(): place for place, title in enumerate(titles)}
    places |= {str(place + 1): place for place in range(width)}
    for column in columns:
        if column.casefold() not in places:
            titled = f": {', '.join(map(excerpt, titles))}" if titles else ""
            raise OpenQuestion(f"{name} has no column {column}. It has {width}{titled}.", "columns")
    found = [places[column.casefold()] for column in columns]
    if not len(found) == len(set(found)) == 2:
        raise OpenQuestion(f"{name} needs two different columns.", "columns")
    return found


def evident_columns(table: Table, body: list[Row], codes: set[str], name: str) -> list[int]:
    """The two that are titled as the sides or with the languages' `codes`, or alone hold words."""
    _refuse_running_text(table, name)
    meanings = column_meanings(table.titles, allow_codes=True, heads_table=True)
    counts = Counter(meanings.values())
    titled = {meaning: column for column, meaning in meanings.items() if counts[meaning] == 1}
    if {SOURCE, TARGET} <= titled.keys():
        return [titled[SOURCE], titled[TARGET]]
    if len(languages := sorted(titled[code] for code in codes & titled.keys())) == 2:
        return languages

    sample = sample_of(body)
    rows = [row for row in sample if len(row.cells) > 1]
    cells = {c: [row.cell(c) for row in rows if row.cell(c)] for c in range(table.column_count)}
    columns = [column for column in cells if cells[column]]
    if len(columns) < 2 or (table.separator == SPACE and 2 * len(rows) < len(sample)):
        raise InputError(
            f"{name} has only one column of words, as in {excerpt(body[0].text)}. On each line, "
            "give a word and its translation, split by a tab, space, comma or semicolon."
        )
    words = [c for c in columns if meanings.get(c) != EXTRA and _are_words(cells[c])]
    # A remark here and there on the right is no translation, but a sparse column before it is.
    words[2:] = [c for c in words[2:] if len(cells[c]) > max(1, len(rows) // 10)]
    columns = words if len(words) > 1 else columns
    if len(columns) > 2:
        listed = "; ".join(f"{c + 1}: {excerpt(cells[c][0])}" for c in columns[:_MOST_LABELS])
        question = f"{name} does not show which two columns to read ({listed})."
        if table.separator == SPACE:
            question += " If it has phrases, put a tab before each translation."
        raise OpenQuestion(question, "columns")
    return columns


def _are_words(cells: list[str]) -> bool:
    """Not numbers or dates, nor a few labels, such as parts of speech or a language's name."""
    numbers = sum(bool(_NUMERIC.fullmatch(cell)) for cell in cells)
    labels = len(cells) > 1 and len(set(cells)) <= min(_MOST_LABELS, max(1, len(cells) // 4))
    return numbers < 0.8 * len(cells) and not labels


def _refuse_running_text(table: Table, name: str) -> None:
    """Raise if most lines are as long as a sentence, and no two columns hold short entries."""
    rows = sample_of(table.rows)
    long = [row for row in rows if len(_WORD.findall(row.text)) >= _SENTENCE_WORDS]
    if 2 * len(long) <= len(rows):
        return
    entries = (sum(_is_entry(row.cell(c)) for row in rows) for c in range(table.width))
    if table.separator == SPACE or sum(count > 0.7 * len(rows) for count in entries) < 2:
        raise InputError(
            f"{name} is running text, as in {excerpt(long[0].text)}, and not a dictionary. "
            "Give a file with a word and its translation on each line."
        )


def _is_entry(cell: str) -> bool:
    """A word or a short phrase, or a list of them."""
    lengths = [len(_WORD.findall(part)) for part in re.split("[,;/|\n、]", headword(cell))]
    return 0 < max(lengths) < _SENTENCE_WORDS
