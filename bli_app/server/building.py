"""Building dictionaries on behalf of browsers."""

from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

import numpy as np

from bli_app.server import memo
from bli_app.server.jobs import Job
from bli_app.server.runs import RUNS
from bli_core.arrays import Indices
from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.aligning import AlignmentFailed
from bli_core.lexicon.decisions import Decision, known_pairs, rulings
from bli_core.lexicon.ranking import Ranking, rank_translations
from bli_core.progress import Progress
from bli_core.run import Settings
from bli_core.storage.decision_log import DecisionLog
from bli_core.storage.shelf import Shelf

# By project, so that a page which is reloaded finds its build again.
_JOBS: WeakValueDictionary[tuple[str, ...], Job] = WeakValueDictionary()


@dataclass(frozen=True)
class Failure:
    """A run that the judge refused. It takes the place of the dictionary."""

    advice: str


@dataclass(frozen=True, eq=False)
class Project:
    """One person's work on one direction."""

    shelf: Shelf
    source: Vectors
    target: Vectors

    @classmethod
    def open(cls, shelf: Shelf, source: str, target: str) -> "Project":
        def vectors(name: str) -> Vectors:
            # Kept, since the index of 200,000 words is slow to make again at every click.
            key = ("language", name, shelf.added_languages().get(name))
            return memo.remember(key, lambda: shelf.vectors(name).head(DEFAULT_WORDS))

        return cls(shelf, vectors(source), vectors(target))

    @property
    def log(self) -> DecisionLog:
        return DecisionLog(self.shelf, self.source.name, self.target.name)

    @property
    def dictionaries(self) -> list[str]:
        return self.shelf.dictionaries(self.source.name, self.target.name)

    @property
    def key(self) -> tuple[str, ...]:
        return (str(self.log.path), self.source.digest, self.target.digest)

    def seeds(self, history: tuple[Decision, ...]) -> Indices:
        """What the next run starts from, sorted so that the order of decisions changes nothing."""
        known = Dictionary("known", known_pairs(rulings(history, self.source, self.target)))
        return np.unique(coverage(known, self.source, self.target).rows, axis=0)

    def latest(self) -> Ranking | Failure | None:
        """The outcome of the last run, while the server remembers it."""
        outcome: Ranking | Failure | None = memo.recall(("built", self.key))
        return outcome

    def under_way(self, visitor: str) -> Job | None:
        """The build that this visitor waits for."""
        job = _JOBS.get(self.key)
        return job if job and visitor in job.watchers and not job.finished.is_set() else None

    def submit(self, seeds: Indices, method: str, visitor: str) -> Job:
        """Queue a run. It becomes the latest when it is done, even if the browser has left."""
        sides = (self.source, self.target)
        key = ("build", *((side.name, side.digest) for side in sides), seeds.tobytes(), method)
        work = partial(_outcome, *sides, seeds, Settings(method).settled())

        def on_result(outcome: Ranking | Failure) -> None:
            memo.keep(key, outcome)
            memo.keep(("built", self.key), outcome)

        job = Job(key, "Building", work, known=partial(memo.recall, key))
        job = _JOBS[self.key] = RUNS.submit(job, visitor, on_result)
        return job


def _outcome(
    source: Vectors, target: Vectors, seeds: Indices, settings: Settings, progress: Progress
) -> Ranking | Failure:
    try:
        return rank_translations(source, target, seeds, settings, progress=progress)
    except AlignmentFailed as failure:
        return Failure(str(failure))
