"""A run in plain values: its scores, its translations and how to repeat it."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from bli_core.evaluation.run import Run
from bli_core.evaluation.scoring import RANKS, Score
from bli_core.evaluation.task import Task
from bli_core.shell import command_line

COLLAPSED = "collapsed"
COLLAPSE_MEANING = (
    "Such a run did not align the two spaces, by a check that uses no test pairs, so its "
    "translations cannot be trusted."
)


def marked(label: str, collapsed: bool) -> str:
    """A run's label, for wherever its score or its answers appear."""
    return f"{label} ({COLLAPSED})" if collapsed else label


def summarise(run: Run) -> dict[str, Any]:
    """What `bli evaluate --json` prints. Scores are percentages, and None where nothing ranks."""
    task, result = run.task, run.result
    tested = len(task.test_rows)
    scores: dict[str, Any] = {}
    named = {f"p_at_{k}": run.precision(k) for k in RANKS} | {"copy": Score.of(task.copied)}
    for name, score in named.items():
        scores[name] = score and round(score.percent, 3)
        scores[f"{name}_right"] = score and score.right
        scores[f"{name}_interval"] = score and [round(end, 3) for end in score.interval]
    sides = (task.source, task.target)
    return {
        "source": task.source.name,
        "target": task.target.name,
        "dictionary": task.recipe.dictionary,
        "protocol": task.recipe.protocol,
        "method": run.settings.method,
        "options": run.settings.options,
        "retrieval": "matching" if result.matched else run.retrieval.rule,
        "similarity": None if result.matched else run.retrieval.similarity,
        "reranking": run.retrieval.reranking and asdict(run.retrieval.reranking),
        "random_seed": run.settings.random_seed,
        "seeds": len(task.seeds),
        "candidates": len(task.target),
        "test_words": tested,
        "coverage": round(100 * tested / (tested + task.uncovered), 3),
        **scores,
        "seconds": round(result.seconds, 3),
        "converged": bool(result.alignment.converged),
        "collapsed": run.collapsed,
        "notes": [
            *(f"{side.name}: {note}" for side in sides for note in side.notes),
            *task.notes,
            *result.alignment.notes,
        ],
    }


def gold_words(task: Task) -> list[list[str]]:
    """The right answers of each test word."""
    answers: list[list[str]] = [[] for _ in task.test_rows]
    places = np.searchsorted(task.test_rows, task.gold[:, 0])
    for place, column in zip(places.tolist(), task.gold[:, 1].tolist(), strict=True):
        answers[place].append(task.target.words[column])
    return answers


@dataclass(frozen=True)
class Reproduction:
    """The same run from a shell and from Python, where its files are in the working folder."""

    command: str
    python: str


def repetition(file_name: str) -> Reproduction:
    """From an exported run alone, which needs none of the data that it was made from."""
    return Reproduction(
        command_line(["bli", "runs", "repeat", file_name]),
        "from bli_core import read_run, run_method\n\n"
        f"saved = read_run({file_name!r})\n"
        "run = run_method(saved.task, saved.settings)\n"
        "print(run.accuracy.percent)",
    )


def reproduction(run: Run) -> Reproduction:
    """From the languages and dictionaries, which must be bundled, added or files by those names."""
    task, recipe, settings = run.task, run.task.recipe, run.settings
    inputs = {
        "dictionary": None if recipe.dictionary == "bundled" else recipe.dictionary,
        "test": recipe.test,
        **dict(recipe.reading),
        "protocol": recipe.protocol,
        "vocabulary": recipe.vocabulary,
    }
    inputs = {name: value for name, value in inputs.items() if value is not None}
    flags = {
        "source": task.source.name,
        "target": task.target.name,
        **inputs,
        "seeds": "all" if recipe.seeds is None else recipe.seeds,
        "method": settings.method,
        **settings.options,
        "random_seed": settings.random_seed,
    }
    names = ["Settings", "load_task", "run_method"]
    if settings.retrieval is not None:
        flags["retrieval"] = settings.retrieval.rule
        names.insert(0, "Retrieval")
        if (reranking := settings.retrieval.reranking) is not None:
            flags["similarity"] = settings.retrieval.similarity
            flags |= {"lambda": reranking.weight, "n": reranking.n, "m": reranking.m}
            names.insert(0, "Reranking")
    words = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
    keywords = "".join(f", {name}={value!r}" for name, value in inputs.items())
    return Reproduction(
        command_line(["bli", "evaluate", *words]),
        f"from bli_core import {', '.join(names)}\n\n"
        f"task = load_task({task.source.name!r}, {task.target.name!r}, "
        f"seeds={recipe.seeds}{keywords})\n"
        f"settings = {settings!r}\n"
        "run = run_method(task, settings)\n"
        "print(run.accuracy.percent)",
    )
