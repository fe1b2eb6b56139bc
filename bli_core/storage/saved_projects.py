"""A workspace's projects. Each is one direction: its decisions, its last dictionary, or both."""

from contextlib import suppress
from dataclasses import dataclass

from bli_core.errors import InputError
from bli_core.inputs.bundled import bundled_languages
from bli_core.lexicon.decisions import listed_seeds
from bli_core.storage.built_dictionary import BuiltDictionary
from bli_core.storage.decision_log import DecisionLog, read_log
from bli_core.storage.store import BUILT_FILES, file_version, files_in
from bli_core.storage.workspace import Workspace


@dataclass(frozen=True)
class SavedProject:
    """`source` and `target` are the languages' names in `workspace`."""

    workspace: Workspace
    source: str
    target: str

    @property
    def title(self) -> str:
        names = bundled_languages()
        return " to ".join(names.get(name, name) for name in (self.source, self.target))

    @property
    def log(self) -> DecisionLog:
        return DecisionLog(self.workspace, self.source, self.target)

    @property
    def built(self) -> BuiltDictionary:
        name = BUILT_FILES.replace("*", self.log.path.stem)
        return BuiltDictionary(self.workspace, self.workspace.folder / name)

    @property
    def changed(self) -> int:
        """When it was last worked on, in nanoseconds."""
        versions = map(file_version, (self.log.path, self.built.path))
        return max((version.changed for version in versions if version), default=0)

    def delete(self) -> None:
        self.built.delete()
        self.log.delete()


@dataclass
class ProjectListing:
    """`words` is 0 until a dictionary has been built."""

    project: SavedProject
    words: int = 0
    known_pairs: int = 0
    decisions: int = 0


def project_listings(workspace: Workspace) -> dict[tuple[str, str], ProjectListing]:
    """By the two languages' names. A damaged file is reported when its direction is opened."""
    listings: dict[tuple[str, str], ProjectListing] = {}

    def listing(source: str, target: str) -> ProjectListing:
        project = SavedProject(workspace, source, target)
        return listings.setdefault((source, target), ProjectListing(project))

    for path in files_in(workspace.folder, "decisions/*.json"):
        with suppress(InputError):
            source, target, history = read_log(path)
            if history:
                listing(source, target).known_pairs = len(listed_seeds(history))
                listing(source, target).decisions = sum(step.kind != "seeds" for step in history)
    for path in files_in(workspace.folder, BUILT_FILES):
        with suppress(InputError):
            source, target, words = BuiltDictionary(workspace, path).outline()
            listing(source, target).words = words
    return listings
