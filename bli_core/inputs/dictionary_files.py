"""Reading a dictionary file: text, TSV, CSV or xlsx, an Anki export or a Toolbox lexicon."""

from dataclasses import replace
from pathlib import Path

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.dictionary import Columns, Dictionary, OpenQuestion
from bli_core.inputs.dictionary_pairs import table_to_dictionary
from bli_core.inputs.foreign_formats import SAVE_AS_UTF8, UTF16_MARKS, refuse_foreign_format
from bli_core.inputs.program_exports import text_table
from bli_core.inputs.text_tables import Table
from bli_core.inputs.unpacking import is_workbook, open_content
from bli_core.inputs.vector_layout import find_layout
from bli_core.inputs.vectors import Vectors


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


def read_table(path: Path, encoding: str | None = None) -> Table:
    if is_workbook(path):
        from bli_core.inputs.workbooks import read_workbook  # openpyxl is slow to import.

        return read_workbook(path)
    return text_table(_read_text(path, encoding), path.name)


def _read_text(path: Path, encoding: str | None) -> str:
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
    return text
