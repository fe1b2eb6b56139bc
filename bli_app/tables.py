"""Runs as tables. Those of test words keep the task's order."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bli_app.figures.scores import COPYING
from bli_app.server.memo import memoised
from bli_core import Run, Task, Vectors
from bli_core.analysis.gold_ranks import UNLISTED
from bli_core.arrays import Floats, Indices, Mask
from bli_core.evaluation.report import gold_words, marked
from bli_core.evaluation.scoring import RANKS, Score
from bli_core.inputs.spelling import caseless
from bli_core.retrieval.settings import DEPTH


def score_table(runs: Mapping[str, Run]) -> pd.DataFrame:
    def cell(score: Score | None) -> str | None:
        if score is None:
            return None
        low, high = score.interval
        return f"{score.percent:.1f} ({low:.1f}–{high:.1f})"

    rows = [
        {
            "Method": marked(label, run.collapsed),
            "Retrieval": "Its own matching" if run.result.matched else run.retrieval.label,
            "Right": run.accuracy.right,
            "Of": run.accuracy.total,
            **{f"P@{k} (%)": cell(run.precision(k)) for k in RANKS},
            "Seconds": round(run.result.seconds, 2),
        }
        for label, run in runs.items()
    ]
    copied = Score.of(next(iter(runs.values())).task.copied)
    copying = {"Method": COPYING, "Right": copied.right, "Of": copied.total}
    return pd.DataFrame([*rows, copying | {"P@1 (%)": cell(copied)}])


def spelled(vectors: Vectors, rows: Indices) -> list[str]:
    return [vectors.words[row] for row in rows.tolist()]


def rounded(values: Floats) -> Floats:
    return values.astype(float).round(3)


def ticked(task: Task, columns: Indices, right: Mask) -> list[str]:
    """Answers, with a tick after those that are right."""
    answers = zip(spelled(task.target, columns), right.tolist(), strict=True)
    return [f"{word} ✓" if good else word for word, good in answers]


def answers_of(run: Run, kept: Mask) -> list[str]:
    return ticked(run.task, run.result.candidates[kept, 0], run.hits[kept, 0])


def rank_text(rank: int) -> str:
    return f"over {DEPTH}" if rank == UNLISTED else str(rank)


@memoised
def gold_table(task: Task) -> pd.DataFrame:
    golds = [", ".join(words) for words in gold_words(task)]
    return pd.DataFrame({"Source": spelled(task.source, task.test_rows), "Gold": golds})


@memoised
def answer_table(runs: Mapping[str, Run], with_verdicts: bool = False) -> pd.DataFrame:
    """Each test word, its right answers, each run's answer, and if asked whether that is right."""
    task = next(iter(runs.values())).task
    columns: dict[str, Any] = {}
    for label, run in runs.items():
        columns[marked(label, run.collapsed)] = spelled(task.target, run.result.candidates[:, 0])
        if with_verdicts:
            columns[f"{label} right"] = run.hits[:, 0]
    return gold_table(task).assign(**columns)


def seed_table(task: Task, seeds: Indices) -> pd.DataFrame:
    words = spelled(task.source, seeds[:, 0]), spelled(task.target, seeds[:, 1])
    return pd.DataFrame({"Source": words[0], "Target": words[1]})


def search(frame: pd.DataFrame, text: str, columns: list[str]) -> pd.DataFrame:
    """The rows with `text` in any of `columns`, in any case. Exact matches come first."""
    if not (text := caseless(text.strip())):
        return frame
    cells = frame[columns].map(caseless)
    holds = cells.apply(lambda column: column.str.contains(text, regex=False)).any(axis=1)
    exact = (cells == text).any(axis=1)
    return pd.concat([frame[exact], frame[holds & ~exact]])
