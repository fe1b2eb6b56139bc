"""Files that a browser brings: uploaded, or named by a path on this machine."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import TypeAlias

from bli_core.errors import InputError
from bli_core.inputs.file_names import expanded
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.table_files import read_table
from bli_core.inputs.unpacking import require_file
from bli_core.inputs.vector_files import read_vectors
from bli_core.inputs.vectors import Vectors
from bli_core.progress import Progress, silent
from bli_core.storage.vector_cache import open_vectors
from bli_core.storage.workspace import Workspace

VISITOR_WORDS = 50_000
_LONGEST_FILE_NAME = 60
_PREVIEW_ROWS = 5


@dataclass(frozen=True)
class Upload:
    """A file in memory. `id` tells two uploads of one name apart."""

    id: str
    name: str
    content: bytes = field(compare=False, repr=False)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A copy for the readers, which is gone when the block ends."""
        # The browser chooses the name, so it may hold anything.
        name = "".join(filter(str.isprintable, PureWindowsPath(self.name).name))
        with TemporaryDirectory(prefix="bli-upload-") as folder:
            path = Path(folder, name[-_LONGEST_FILE_NAME:].strip(". ") or "upload")
            path.write_bytes(self.content)
            yield path


@dataclass(frozen=True)
class LocalFile:
    """`version` changes with the file, so that an earlier reading is not taken for it."""

    path: Path
    version: tuple[int, int]

    @property
    def id(self) -> str:
        return sha256(bytes(self.path)).hexdigest()[:16]

    def on_disk(self) -> AbstractContextManager[Path]:
        return nullcontext(self.path)


File: TypeAlias = Upload | LocalFile


def local_file(workspace: Workspace, typed: str) -> LocalFile:
    workspace.require_local("read its files")
    # File managers copy a path with quotes around it.
    path = expanded(typed.strip().strip("\"'").replace("\0", ""))
    require_file(path)
    status = path.stat()
    return LocalFile(path, (status.st_mtime_ns, status.st_size))


def most_words(workspace: Workspace) -> int:
    """How many words of a file may be read. No task in the app uses more than `DEFAULT_WORDS`."""
    return VISITOR_WORDS if workspace.is_visitors else DEFAULT_WORDS


def vectors_in(
    file: File, workspace: Workspace, words: int, progress: Progress = silent
) -> Vectors:
    if words > most_words(workspace):
        raise InputError(f"At most {most_words(workspace):,} words of a file can be read here.")
    if isinstance(file, LocalFile):
        return open_vectors(file.path, max_words=words, progress=progress)
    # Not through the cache, which would keep a copy.
    with file.on_disk() as path:
        return read_vectors(path, max_words=words, progress=progress)


def preview_of(file: File, encoding: str | None) -> dict[str, list[str]]:
    """The first cells of each column of a dictionary's file, by the column's number or name."""
    with file.on_disk() as path:
        table = read_table(path, encoding)
    rows = table.rows
    if encoding:  # Only rows with other letters than ASCII's show whether it is the right one.
        rows = sorted(rows, key=lambda row: row.text.isascii())
    titles = table.titles or [f"Column {number + 1}" for number in range(table.column_count)]
    return {
        title: [row.cell(column) for row in rows[:_PREVIEW_ROWS]]
        for column, title in enumerate(titles)
    }
