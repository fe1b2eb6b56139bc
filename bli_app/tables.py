"""Runs as tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from bli_app.figures.scores import COPYING
from bli_app.server.memo import memoised
from bli_core.analysis.projection import WordPairs
from bli_core.analysis.trajectory import RoundCurves, StepCurves
from bli_core.arrays import Indices
from bli_core.evaluation.report import gold_words, marked
from bli_core.evaluation.run import Run
from bli_core.evaluation.scoring import RANKS, Score
from bli_core.evaluation.task import Task
from bli_core.inputs.spelling import caseless
from bli_core.inputs.vectors import Vectors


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
            "Method": marked(label, run.collapsed),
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


def spelled(vectors: Vectors, rows: Indices) -> list[str]:
    return [vectors.words[row] for row in rows.tolist()]


@memoised
def gold_table(task: Task) -> pd.DataFrame:
    golds = [", ".join(words) for words in gold_words(task)]
    return pd.DataFrame({"Source": spelled(task.source, task.test_rows), "Gold": golds})


def translation_table(runs: Mapping[str, Run]) -> pd.DataFrame:
    """Each test word, its right answers, and each method's answer and whether that is right."""
    task = next(iter(runs.values())).task
    columns: dict[str, Any] = {}
    for label, run in runs.items():
        columns[marked(label, run.collapsed)] = spelled(task.target, run.result.candidates[:, 0])
        columns[f"{label} right"] = run.hits[:, 0]
    return gold_table(task).assign(**columns)


def seed_table(task: Task, seeds: Indices) -> pd.DataFrame:
    words = spelled(task.source, seeds[:, 0]), spelled(task.target, seeds[:, 1])
    return pd.DataFrame({"Source": words[0], "Target": words[1]})


def pair_table(run: Run) -> pd.DataFrame:
    """Every source word, by its row. One without a known translation has empty cells."""
    task, pairs = run.task, WordPairs.of(run)
    targets = np.array([*task.target.words, ""], object)
    known = {
        "Translation": targets[pairs.columns],
        "Answer": targets[pairs.answers],
        "Outcome": pairs.outcomes,
    }
    words = pd.DataFrame({"Source": task.source.words})
    return words.join(pd.DataFrame(known, index=pairs.rows)).fillna("")


def step_table(curves: Mapping[str, StepCurves]) -> pd.DataFrame:
    parts = [
        {
            "Method": label,
            "Step": range(len(each.objective)),
            "Objective": each.objective.round(1),
            "P@1 (%)": each.p_at_1.round(2),
            "Entropy (bits)": each.entropy.round(3) + 0.0,
            "Changed": each.changed,
            "Step size": each.step_size,
        }
        for label, each in curves.items()
    ]
    return pd.concat(map(pd.DataFrame, parts))


def round_table(curves: RoundCurves) -> pd.DataFrame:
    columns = {
        "Round": range(1, len(curves.stages) + 1),
        "Stage": curves.stages,
        "Pairs passed on": curves.passed,
        "In the dictionary": curves.listed,
        "Right": curves.right,
        "P@1 (%)": curves.p_at_1.round(2),
    }
    return pd.DataFrame(columns)


def search(frame: pd.DataFrame, text: str, columns: list[str]) -> pd.DataFrame:
    """The rows with `text` in any of `columns`, in any case. Exact matches come first."""
    if not (text := caseless(text.strip())):
        return frame
    cells = frame[columns].map(caseless)
    holds = cells.apply(lambda column: column.str.contains(text, regex=False)).any(axis=1)
    exact = (cells == text).any(axis=1)
    return pd.concat([frame[exact], frame[holds & ~exact]])
