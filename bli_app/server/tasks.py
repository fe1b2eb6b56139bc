"""The task that a browser's settings describe, and the example that the app opens on."""

from dataclasses import dataclass

import numpy as np

from bli_app.server import memo
from bli_core.analysis.isomorphism import Isomorphism, measure_isomorphism
from bli_core.evaluation.protocols import closed_task, open_task
from bli_core.evaluation.task import Recipe, Task
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.progress import Progress
from bli_core.storage.workspace import BUNDLED, Workspace


@dataclass(frozen=True)
class TaskChoice:
    """Languages and dictionaries by their names in a workspace, never by path."""

    source: str
    target: str
    recipe: Recipe

    def task(self, workspace: Workspace) -> Task:
        # Entries, not their names, so that two visitors' data of one name stay apart.
        languages, dictionaries = workspace.added_languages(), workspace.added_dictionaries()
        added = [languages.get(name) for name in (self.source, self.target)]
        lists = [
            dictionaries.get(name or "") for name in (self.recipe.dictionary, self.recipe.test)
        ]
        return memo.remember(("task", self, *added, *lists), lambda: self._build(workspace))

    def _build(self, workspace: Workspace) -> Task:
        recipe, pair = self.recipe, (self.source, self.target)
        source, target = map(workspace.vectors, pair)
        dictionary = workspace.dictionary(recipe.dictionary, *pair)
        if recipe.protocol == "closed":
            source, target = source.head(DEFAULT_WORDS), target.head(DEFAULT_WORDS)
            return closed_task(source, target, dictionary, recipe.seeds, recipe.vocabulary)
        test = workspace.dictionary(recipe.test, *pair) if recipe.test else None
        return open_task(source, target, dictionary, recipe.seeds, recipe.vocabulary, test)


def measure_languages(task: Task, workspace: Workspace | None, progress: Progress) -> Isomorphism:
    """The likeness of a task's whole languages in `workspace`, or without one, of its own words."""
    source, target = task.source, task.target
    if workspace is None:
        rows = np.concatenate([task.seeds, task.gold]).tolist()
        pairs = tuple((source.words[row], target.words[column]) for row, column in rows)
        dictionary = Dictionary(task.recipe.dictionary, pairs)
    else:
        dictionary = workspace.dictionary(task.recipe.dictionary, source.name, target.name)
        source, target = (
            workspace.vectors(side.name).head(DEFAULT_WORDS) for side in (source, target)
        )
    return measure_isomorphism(source, target, dictionary, progress)


# With 25 seeds a rotation fails, SGM succeeds and GOAT does better: the GOAT paper's story.
EXAMPLE = TaskChoice("en", "de", Recipe("closed", BUNDLED, None, 25, 3000))
EXAMPLE_METHODS = ("procrustes", "sgm", "goat")
