"""Finding the papers' own vectors and dictionaries, and knowing them when they were used."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bli_core.inputs import downloads
from bli_core.inputs.bundled import bundled_languages, bundled_partners
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.vectors import Vectors
from bli_core.shell import command_line
from bli_core.storage import receipts
from bli_core.storage.workspace import BUNDLED, Workspace
from bli_core.sweeps.grid import Pair
from bli_core.sweeps.material import Material

PAPERS = "papers"
UNVERIFIED = "unverified"
OTHER = "other"

DIMENSION = 300
# The languages with fewer than 200,000 vectors, from the GOAT paper's Table A1.
FEWER_WORDS = {"bn": 145_350, "bs": 166_505, "mk": 176_947, "ms": 155_629}
# The distinct source words of a whole MUSE split. Some published ones fall a tenth short.
SOURCE_WORDS = {"train": range(4000, 5001), "test": range(1200, 1501)}
# A reader drops a few duplicate or undecodable words.
WHOLE_SHARE = 0.99
_WIKIPEDIA = re.compile(r"(?:.*/)?wiki\.([a-z_]+)(?:\.vec)?")


def language_code(name: str) -> str:
    """`de` for the downloaded `wiki.de.vec`. Any other name stands for itself."""
    match = _WIKIPEDIA.fullmatch(name)
    return match[1] if match else name


def origin(material: Material) -> str:
    """`PAPERS` if every part is whole and equals its download; `UNVERIFIED` if it only looks so."""
    sides = (material.source, material.target)
    if material.dictionary.name == BUNDLED and material.test is None:
        return BUNDLED
    if not all(map(_is_wikipedia, sides)):
        return OTHER
    codes = (language_code(material.source.name), language_code(material.target.name))
    splits = {"train": material.dictionary} | ({"test": material.test} if material.test else {})
    if not all(_is_split(each, codes, split) for split, each in splits.items()):
        return OTHER
    verified = all(map(receipts.are_downloaded_vectors, map(_vectors_name, codes), sides)) and all(
        receipts.is_downloaded_dictionary(_dictionary_name(codes, split), each, *sides)
        for split, each in splits.items()
    )
    return PAPERS if verified else UNVERIFIED


def _is_wikipedia(vectors: Vectors) -> bool:
    code = language_code(vectors.name)
    return code != vectors.name and vectors.dimension == DIMENSION and _is_whole(code, len(vectors))


def _is_whole(code: str, words: int) -> bool:
    return WHOLE_SHARE * FEWER_WORDS.get(code, DEFAULT_WORDS) <= words <= DEFAULT_WORDS


def _is_split(dictionary: Dictionary, codes: tuple[str, str], split: str) -> bool:
    named = dictionary.name.rpartition("/")[2] == _dictionary_name(codes, split)
    return named and len({word for word, _ in dictionary.pairs}) in SOURCE_WORDS[split]


def _vectors_name(code: str) -> str:
    return f"wiki.{code}.vec"


def _dictionary_name(codes: tuple[str, str], split: str) -> str:
    return "-".join(codes) + downloads.SPLITS[split].suffix


@dataclass(frozen=True)
class Found:
    """The best data at hand for a direction, or None, and the commands that fetch the papers'."""

    pair: Pair | None
    commands: tuple[str, ...]


class Holdings:
    """What was downloaded into a workspace by the app, or into `folder` by `bli download`."""

    def __init__(self, workspace: Workspace | None = None, folder: Path | None = None) -> None:
        self.workspace, self.folder = workspace or Workspace(), folder
        self._languages = self.workspace.added_languages()
        self._dictionaries = self.workspace.added_dictionaries()

    def find(self, codes: tuple[str, str], tested: bool) -> Found:
        """The papers' data, or else bundled data. `tested` asks for a test dictionary too."""
        splits = ("train", "test") if tested else ("train",)
        (source, first), (target, second) = map(self._vectors, codes)
        lists = [self._dictionary(codes, split) for split in splits]
        commands = [*filter(None, (first, second))]
        for split, found in zip(splits, lists, strict=True):
            name = _dictionary_name(codes, split)
            if found is None or not receipts.has_receipt(name):
                commands.append(self._command(["dictionary", *codes, "--split", split], name))
        training, test = lists[0], lists[1] if tested else None
        pair = None
        if training and source and target:
            pair = Pair(source, target, training, test, self.workspace)
        elif training and set(codes) <= bundled_languages().keys():
            pair = Pair(*codes, training, test, self.workspace)
        elif codes[1] in bundled_partners(codes[0]):
            pair = Pair(*codes, workspace=self.workspace)
        return Found(pair, tuple(commands))

    def _vectors(self, code: str) -> tuple[Path | str | None, str | None]:
        """The largest copy, and the command that is needed unless it was downloaded whole."""
        name = downloads.vectors_offer(code, "wiki", DEFAULT_WORDS).file_name
        copies: dict[Path | str, int] = {
            each: self._languages[each].words
            for each in (name.removesuffix(".vec"), name)
            if each in self._languages
        }
        if file := self._file(name):
            copies[file] = _stated_words(file)
        best = max(copies, key=copies.__getitem__, default=None)
        whole = best is not None and _is_whole(code, min(copies[best], DEFAULT_WORDS))
        if whole and receipts.has_receipt(name):
            return best, None
        return best, self._command(["vectors", code], name)

    def _dictionary(self, codes: tuple[str, str], split: str) -> Dictionary | Path | None:
        name = _dictionary_name(codes, split)
        entry = self._dictionaries.get(name)
        return self._file(name) or (
            self.workspace.dictionary(name, entry.source, entry.target) if entry else None
        )

    def _file(self, name: str) -> Path | None:
        return self.folder / name if self.folder and (self.folder / name).is_file() else None

    def _command(self, words: list[str], name: str) -> str:
        if self._file(name):
            words = [*words, "--force"]
        if self.folder is not None and self.folder != Path():
            words = [*words, "--out", str(self.folder / name)]
        return command_line(["bli", "download", *words])


def _stated_words(path: Path) -> int:
    """By the header alone: reading the file would take seconds."""
    with suppress(OSError, ValueError, IndexError), path.open("rb") as file:
        return int(file.readline(100).split()[0])
    return 0
