"""Runs as tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bli_app.figures.scores import COPYING
from bli_core.inputs.vectors import caseless
from bli_core.report import RANKS, gold_words
from bli_core.run import Run
from bli_core.scoring import Score
from bli_core.task import Task


def score_table(runs: Mapping[str, Run]) -> pd.DataFrame:
    def cells(k: int, score: Score | None) -> dict[str, Any]:
        if score is None:
            return {}
        low, high = score.interval
        return {f"P@{k} (%)": f"{score.percent:.1f} ({low:.1f}–{high:.1f})"}

    task = next(iter(runs.values())).task
    rows = []
    for label, run in runs.items():
        row = {
            "Method": label,
            "Right": run.accuracy.right,
            "Seconds": round(run.result.seconds, 2),
        }
        row["Retrieval"] = "Its own matching" if run.result.matched else run.retrieval.label
        for k in RANKS:
            row |= cells(k, run.precision(k))
        rows.append(row)
    copied = Score.of(task.copied)
    rows.append({"Method": COPYING, "Right": copied.right} | cells(1, copied))
    names = ["Method", "Retrieval", "Right", "Of", *(f"P@{k} (%)" for k in RANKS), "Seconds"]
    return pd.DataFrame(rows, columns=names).assign(Of=len(task.test_rows))


def translation_table(runs: Mapping[str, Run]) -> pd.DataFrame:
    """Each test word, its right answers, and each method's answer and whether that is right."""
    task = next(iter(runs.values())).task
    columns: dict[str, Any] = {
        "Source": [task.source.words[row] for row in task.test_rows],
        "Gold": [", ".join(words) for words in gold_words(task)],
    }
    for label, run in runs.items():
        columns[label] = [task.target.words[column] for column in run.result.candidates[:, 0]]
        columns[f"{label} right"] = run.hits[:, 0]
    return pd.DataFrame(columns)


def seed_table(task: Task) -> pd.DataFrame:
    pairs = [(task.source.words[row], task.target.words[column]) for row, column in task.seeds]
    return pd.DataFrame(pairs, columns=["Source", "Target"])


def search(frame: pd.DataFrame, text: str, columns: list[str]) -> pd.DataFrame:
    """The rows with `text` in any of `columns`, in any case. Exact matches come first."""
    if not (text := caseless(text.strip())):
        return frame
    cells = frame[columns].map(caseless)
    holds = cells.apply(lambda column: column.str.contains(text, regex=False)).any(axis=1)
    exact = (cells == text).any(axis=1)
    return pd.concat([frame[exact], frame[holds & ~exact]])
