"""The task that a browser's settings describe, and the example that the app opens on."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bli_app.server import memo
from bli_core.analysis.isomorphism import Isomorphism, measure_isomorphism
from bli_core.evaluation.task import Recipe, Task
from bli_core.inputs.dictionary import Dictionary
from bli_core.loading import load_task, load_vectors
from bli_core.progress import Progress
from bli_core.storage.workspace import BUNDLED, Workspace


@dataclass(frozen=True)
class TaskChoice:
    """Languages and dictionaries by their names in a workspace, never by path."""

    source: str
    target: str
    recipe: Recipe

    def task(self, workspace: Workspace) -> Task:
        recipe = self.recipe
        # Entries, not their names, so that two visitors' data of one name stay apart.
        languages, dictionaries = workspace.added_languages(), workspace.added_dictionaries()
        added = [languages.get(name) for name in (self.source, self.target)]
        lists = [dictionaries.get(name or "") for name in (recipe.dictionary, recipe.test)]
        load = partial(
            load_task,
            self.source,
            self.target,
            seeds=recipe.seeds,
            dictionary=recipe.dictionary,
            test=(recipe.test or None) if recipe.protocol == "open" else None,
            protocol=recipe.protocol,
            vocabulary=recipe.vocabulary,
            workspace=workspace,
        )
        return memo.remember(("task", self, *added, *lists), load)


def measure_languages(task: Task, workspace: Workspace | None, progress: Progress) -> Isomorphism:
    """The likeness of a task's whole languages in `workspace`, or without one, of its own words."""
    source, target = task.source, task.target
    if workspace is None:
        rows = np.concatenate([task.seeds, task.gold]).tolist()
        pairs = tuple((source.words[row], target.words[column]) for row, column in rows)
        dictionary = Dictionary(task.recipe.dictionary, pairs)
    else:
        source, target = (load_vectors(side.name, workspace=workspace) for side in (source, target))
        dictionary = workspace.dictionary(task.recipe.dictionary, source.name, target.name)
    return measure_isomorphism(source, target, dictionary, progress)


# With 25 seeds a rotation fails, SGM succeeds and GOAT does better: the GOAT paper's story.
EXAMPLE = TaskChoice("en", "de", Recipe("closed", BUNDLED, None, 25, 3000))
EXAMPLE_METHODS = ("procrustes", "sgm", "goat")
