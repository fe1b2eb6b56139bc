"""Building dictionaries on behalf of browsers."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bli_app.server import memo
from bli_app.server.jobs import Job, jobs_of
from bli_app.server.runs import RUNS
from bli_core.arrays import Indices
from bli_core.errors import InputError
from bli_core.evaluation.run import as_estimator
from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.aligning import AlignmentFailed
from bli_core.lexicon.decisions import Decision, known_pairs, listed_seeds, rulings
from bli_core.lexicon.entries import Lexicon
from bli_core.lexicon.ranking import Ranking, rank_translations
from bli_core.lexicon.seeds import first_pairs
from bli_core.methods.base import Method
from bli_core.progress import Progress
from bli_core.storage.saved_projects import SavedProject


@dataclass(frozen=True)
class Built:
    """A dictionary before any decision. `unsaved` says why it is in memory only, if so."""

    lexicon: Lexicon
    unsaved: InputError | OSError | None = None


@dataclass(frozen=True, eq=False)
class Project:
    """A saved project with the vectors that its next build will use."""

    saved: SavedProject
    source: Vectors
    target: Vectors

    @classmethod
    def open(cls, saved: SavedProject) -> "Project":
        """A language that has been removed lives on in the dictionary that was built from it."""
        workspace = saved.workspace

        def vectors(name: str) -> Vectors:
            if name in workspace.languages():
                # Kept, since the index of 200,000 words is slow to make again at every click.
                key = ("language", name, workspace.added_languages().get(name))
                return memo.remember(key, lambda: workspace.vectors(name).head(DEFAULT_WORDS))
            if (built := _built(saved)) is None:
                raise InputError(
                    f"The language {name} has been removed. Its known pairs and decisions are "
                    "kept: add it again on the Data page, by that name."
                )
            return built.lexicon.source if name == saved.source else built.lexicon.target

        return cls(saved, vectors(saved.source), vectors(saved.target))

    @property
    def dictionaries(self) -> list[str]:
        return self.saved.workspace.dictionaries(self.source.name, self.target.name)

    def dictionary(self, name: str) -> Dictionary:
        return self.saved.workspace.dictionary(name, self.source.name, self.target.name)

    def take_pairs(self, name: str, count: int | None = None, *, replacing: bool = False) -> None:
        """Add a dictionary to the known pairs, or put it in their place."""
        pairs = first_pairs(self.dictionary(name), self.source, self.target, count)
        listed = listed_seeds(self.saved.history())
        pairs = tuple(dict.fromkeys(pairs if replacing else listed + pairs))
        if pairs != listed:
            self.saved.decide(Decision("seeds", pairs))

    def seeds(self, history: tuple[Decision, ...]) -> Indices:
        """What the next run starts from, sorted so that the order of decisions changes nothing."""
        known = Dictionary("known", known_pairs(rulings(history, self.source, self.target)))
        return np.unique(coverage(known, self.source, self.target).rows, axis=0)

    def built(self) -> Built | None:
        """The last build that succeeded. A damaged one raises `InputError`."""
        return _built(self.saved, self.source, self.target)

    def would_repeat(self, lexicon: Lexicon, seeds: Indices, method: str) -> bool:
        ranking = lexicon.ranking
        made_from = _build_key(lexicon.source, lexicon.target, ranking.seeds, ranking.method)
        return made_from == _build_key(self.source, self.target, seeds, method)

    def failure(self, seeds: Indices, method: str) -> str | None:
        """The advice, if the last build was from these and was refused."""
        key, advice = memo.recall(("refused", self.saved)) or (None, None)
        return advice if key == _build_key(self.source, self.target, seeds, method) else None

    def submit(self, seeds: Indices, method: str) -> Job:
        """Queue a build. It is saved when it is done, even if the browser has left."""
        sides = (self.source, self.target)
        key = _build_key(*sides, seeds, method)
        work = partial(_outcome, *sides, seeds, as_estimator(method))

        def on_result(outcome: Ranking | str) -> None:
            memo.keep(key, outcome)
            if isinstance(outcome, str):
                memo.keep(("refused", self.saved), (key, outcome))
            else:
                _save(self.saved, Lexicon(*sides, outcome))

        job = Job(key, _label(self.saved), work, RUNS, known=partial(memo.recall, key))
        return job.submit(self.saved.workspace.owner, on_result)


def build_under_way(saved: SavedProject) -> Job | None:
    """So that a page which is reloaded finds its build again."""
    return next((job for job in jobs_of(saved.workspace.owner) if job.label == _label(saved)), None)


def delete_project(saved: SavedProject) -> None:
    """With a build that is under way, which would bring it back."""
    if job := build_under_way(saved):
        job.cancel(saved.workspace.owner)
    saved.delete()
    memo.forget(("unsaved", saved))
    memo.forget(("refused", saved))


def _label(saved: SavedProject) -> str:
    return f"Building {saved.title}"


def _built(saved: SavedProject, *at_hand: Vectors) -> Built | None:
    unsaved: Built | None = memo.recall(("unsaved", saved))
    if unsaved or (path := saved.lexicon_path()) is None:
        return unsaved
    return memo.remember(("built", path), lambda: Built(saved.read_lexicon(path, at_hand)))


def _save(saved: SavedProject, lexicon: Lexicon) -> None:
    try:
        saved.save_lexicon(lexicon)
        memo.forget(("unsaved", saved))
    except (InputError, OSError) as error:
        memo.keep(("unsaved", saved), Built(lexicon, error))


def _build_key(source: Vectors, target: Vectors, seeds: Indices, method: str) -> Hashable:
    sides = ((side.name, side.digest) for side in (source, target))
    return ("build", *sides, seeds.tobytes(), method)


def _outcome(
    source: Vectors, target: Vectors, seeds: Indices, method: Method, progress: Progress
) -> Ranking | str:
    """The ranking, or advice if the alignment is refused."""
    try:
        return rank_translations(source, target, seeds, method, progress=progress)
    except AlignmentFailed as failure:
        return str(failure)
