"""Reading a dictionary: text, TSV, CSV or xlsx, or pairs that were typed or pasted."""

from codecs import BOM_UTF8
from pathlib import Path

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.dictionary_layout import Vocabularies
from bli_core.inputs.dictionary_pairs import table_to_dictionary
from bli_core.inputs.foreign_formats import SAVE_AS_UTF8, refuse_foreign_format
from bli_core.inputs.notes import Notes
from bli_core.inputs.text_tables import split_text
from bli_core.inputs.unpacking import is_workbook, open_content
from bli_core.inputs.vector_layout import find_layout
from bli_core.inputs.vectors import Vectors


def read_dictionary(
    path: Path, *, source: Vectors | None = None, target: Vectors | None = None
) -> Dictionary:
    """The distinct pairs of a workbook, or of a plain, gzip or zip text file.

    `source` and `target` settle what the file leaves open, such as which of three columns to
    read, or where `ice cream Eis` divides. Whatever is skipped is counted in `notes`.
    """
    if is_workbook(path):
        from bli_core.inputs.workbooks import read_workbook  # openpyxl is slow to import.

        notes = Notes("row")
        table = read_workbook(path, notes)
        return table_to_dictionary(table, path.name, Vocabularies(source, target), notes)
    return parse_dictionary(_read_text(path), path.name, source=source, target=target)


def parse_dictionary(
    text: str, name: str, *, source: Vectors | None = None, target: Vectors | None = None
) -> Dictionary:
    """The distinct pairs of a text, read as `read_dictionary` reads a file.

    >>> parse_dictionary("cat = Katze\\nice cream = Eis", "typed").pairs
    (('cat', 'Katze'), ('ice cream', 'Eis'))
    """
    return table_to_dictionary(split_text(text, name), name, Vocabularies(source, target), Notes())


def _read_text(path: Path) -> str:
    name = path.name
    with open_content(path, limits.MAX_DICTIONARY_BYTES) as content:
        start = next(content.blocks, b"").removeprefix(BOM_UTF8)
        refuse_foreign_format(start, name)
        if find_layout(start):
            raise InputError(
                f"{name} holds vectors, not a dictionary. "
                "Give a file with a word and its translation on each line."
            )
        if b"\0" in start:
            raise InputError(f"{name} is not UTF-8 text or an .xlsx workbook. {SAVE_AS_UTF8}")
        data = b"".join([start, *content.blocks])
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line:,}: not UTF-8 text. {SAVE_AS_UTF8}") from error
