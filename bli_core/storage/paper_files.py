"""Finding the papers' own vectors and dictionaries, and recognising them when they were used."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from bli_core.errors import InputError
from bli_core.evaluation.protocols import TaskData
from bli_core.inputs import downloads
from bli_core.inputs.bundled import bundled_languages, bundled_targets
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.vectors import Vectors
from bli_core.shell import command_line
from bli_core.storage import receipts
from bli_core.storage.workspace import BUNDLED, Workspace
from bli_core.sweeps.grid import Grid, Pair, split_codes
from bli_core.sweeps.presets import PresetRequest, SweepPreset
from bli_core.sweeps.rows import PAPERS_DATA, language_code

DIMENSION = 300
# The languages with fewer than 200,000 vectors, from the GOAT paper's Table A1.
FEWER_WORDS = {"bn": 145_350, "bs": 166_505, "mk": 176_947, "ms": 155_629}
# The distinct source words of a whole MUSE split. Some published ones fall a tenth short.
SOURCE_WORDS = {"train": range(4000, 5001), "test": range(1200, 1501)}
# A reader drops a few duplicate or undecodable words.
WHOLE_SHARE = 0.99


def origin(data: TaskData) -> str:
    """A row's `data` column. It is `unverified` if only the names and sizes are the papers'."""
    if data.dictionary.name == BUNDLED and data.test is None:
        return BUNDLED
    sides = (data.source, data.target)
    codes = (language_code(data.source.name), language_code(data.target.name))
    splits = {"train": data.dictionary} | ({"test": data.test} if data.test else {})
    are_splits = (_is_split(each, codes, split) for split, each in splits.items())
    if not (all(map(_is_wikipedia, sides)) and all(are_splits)):
        return "other"
    verified = all(map(receipts.are_downloaded_vectors, map(_vectors_name, codes), sides)) and all(
        receipts.is_downloaded_dictionary(_dictionary_name(codes, split), each, *sides)
        for split, each in splits.items()
    )
    return PAPERS_DATA if verified else "unverified"


@dataclass
class FoundPairs:
    """The best data at hand for some directions, which are named like `en-de`.

    `substituted` have other data than the papers', and `absent` have none. `commands` download
    what is missing.
    """

    pairs: dict[str, Pair] = field(default_factory=dict)
    substituted: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)

    def required(self) -> dict[str, Pair]:
        """`pairs`, which must not be empty."""
        if not self.pairs:
            raise InputError(
                f"There is no data for {', '.join(self.absent)}. "
                f"Fetch it: {'; '.join(self.commands)}"
            )
        return self.pairs


class PaperFiles:
    """What the app downloaded into a workspace, and `bli download` into `folder`."""

    def __init__(self, workspace: Workspace, folder: Path | None = None) -> None:
        self._workspace, self._folder = workspace, folder
        self._languages = workspace.added_languages()
        self._dictionaries = workspace.added_dictionaries()

    def grids(self, request: Grid | PresetRequest) -> list[Grid]:
        """What a request asks to run. The strings in its pairs are names in the workspace."""
        if isinstance(request, Grid):
            return [request]
        return request.grids(self.for_preset(request.preset).required())

    def for_preset(self, preset: SweepPreset) -> FoundPairs:
        return self.find(preset.pairs, with_test=preset.protocol == "open")

    def find(self, directions: Iterable[str], with_test: bool) -> FoundPairs:
        found = FoundPairs()
        for name in directions:
            pair, commands = self._best_pair(split_codes(name), with_test)
            found.commands += [line for line in commands if line not in found.commands]
            if pair is None:
                found.absent.append(name)
            else:
                found.pairs[name] = pair
                found.substituted += [name] if commands else []
        return found

    def _best_pair(self, codes: tuple[str, str], with_test: bool) -> tuple[Pair | None, list[str]]:
        (source, first), (target, second) = map(self._vectors, codes)
        training, third = self._dictionary(codes, "train")
        test, fourth = self._dictionary(codes, "test") if with_test else (None, None)
        commands = list(filter(None, (first, second, third, fourth)))
        if training and source and target:
            return Pair(source, target, training, test), commands
        if training and set(codes) <= bundled_languages().keys():
            return Pair(*codes, training, test), commands
        return Pair(*codes) if codes[1] in bundled_targets(codes[0]) else None, commands

    def _vectors(self, code: str) -> tuple[Path | str | None, str | None]:
        """The largest copy, and the command that is needed unless it was downloaded whole."""
        name = _vectors_name(code)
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

    def _dictionary(
        self, codes: tuple[str, str], split: str
    ) -> tuple[Dictionary | Path | None, str | None]:
        """A copy, and the command that is needed unless it was downloaded."""
        name = _dictionary_name(codes, split)
        copy: Dictionary | Path | None = self._file(name)
        if copy is None and (added := self._dictionaries.get(name)):
            copy = self._workspace.dictionary(name, added.source, added.target)
        if copy is not None and receipts.has_receipt(name):
            return copy, None
        return copy, self._command(["dictionary", *codes, "--split", split], name)

    def _file(self, name: str) -> Path | None:
        return self._folder / name if self._folder and (self._folder / name).is_file() else None

    def _command(self, words: list[str], name: str) -> str:
        if self._file(name):
            words = [*words, "--force"]
        if self._folder is not None and self._folder != Path():
            words = [*words, "--out", str(self._folder / name)]
        return command_line(["bli", "download", *words])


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


def _stated_words(path: Path) -> int:
    """By the header alone: reading the file would take seconds."""
    with suppress(OSError, ValueError, IndexError), path.open("rb") as file:
        return int(file.readline(100).split()[0])
    return 0
