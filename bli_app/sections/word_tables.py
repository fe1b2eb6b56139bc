"""The tables of the Asymmetry and Errors pages. Those of test words keep the task's order."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from bli_app.figures.round_trip import back_rank_text
from bli_app.server.memo import memoised
from bli_core.analysis.asymmetry import WordTrip
from bli_core.analysis.error_kinds import HUB_WORDS, NEAR_RANK, Kind, error_kinds
from bli_core.analysis.gold_ranks import UNLISTED, gold_ranks, listed_ranks
from bli_core.analysis.hubs import Attraction
from bli_core.analysis.word_answer import Pulls
from bli_core.arrays import Indices, Mask
from bli_core.inputs.vectors import Vectors
from bli_core.report import gold_words
from bli_core.retrieval.settings import LABELS
from bli_core.run import Run
from bli_core.scoring import Score
from bli_core.task import Task

KIND_NAMES = {
    Kind.RIGHT: "Right",
    Kind.LISTED: "Another listed translation",
    Kind.VARIANT: "Spelling or inflection",
    Kind.TAKEN: "Taken by another word",
    Kind.NEAR: "Near miss",
    Kind.HUB: "Hub",
    Kind.FAR: "Far miss",
}
KIND_RULES = {
    Kind.RIGHT: "The answer is a gold translation.",
    Kind.LISTED: "The dictionary lists the answer too, but this protocol counts only the gold.",
    Kind.VARIANT: "The answer and the gold differ only in case, accents, punctuation or ending.",
    Kind.TAKEN: "The gold is closer than the answer, but the matching gave it to another word.",
    Kind.NEAR: f"The gold is among the first {NEAR_RANK} candidates.",
    Kind.HUB: f"At least {HUB_WORDS} test words got this same answer.",
    Kind.FAR: f"The gold is not among the first {NEAR_RANK} candidates, and no other kind fits.",
}


def spelled(vectors: Vectors, rows: Indices) -> list[str]:
    return [vectors.words[row] for row in rows.tolist()]


def ticked(task: Task, columns: Indices, right: Mask) -> list[str]:
    """Answers, with a tick after those that are right."""
    answers = zip(spelled(task.target, columns), right.tolist(), strict=True)
    return [f"{word} ✓" if good else word for word, good in answers]


@memoised
def gold_table(task: Task) -> pd.DataFrame:
    golds = [", ".join(words) for words in gold_words(task)]
    return pd.DataFrame({"Source": spelled(task.source, task.test_rows), "Gold": golds})


@memoised
def answer_table(runs: Mapping[str, Run]) -> pd.DataFrame:
    task = next(iter(runs.values())).task
    answers = {
        label: spelled(task.target, run.result.candidates[:, 0]) for label, run in runs.items()
    }
    return gold_table(task).assign(**answers)


@memoised
def verdict_table(run: Run) -> pd.DataFrame:
    """In a large space, a gold rank beyond the run's own candidates is left empty."""
    ranks = gold_ranks(run) if run.space.small else listed_ranks(run)
    columns = {
        "Gold rank": pd.Series(ranks, dtype="Int64").mask(ranks == UNLISTED),
        "Kind": [KIND_NAMES[kind] for kind in memoised(error_kinds)(run).tolist()],
    }
    return pd.DataFrame(columns)


def error_table(runs: Mapping[str, Run], label: str) -> pd.DataFrame:
    """One run's answer, gold rank and kind, and then the other runs' answers."""
    frame = answer_table(runs).join(verdict_table(runs[label]))
    first = ["Source", "Gold", label, "Gold rank", "Kind"]
    return frame[[*first, *(other for other in runs if other != label)]]


def method_table(runs: Mapping[str, Run], place: int) -> pd.DataFrame:
    """How every run fared on one test word."""
    rows = []
    for label, run in runs.items():
        candidates, rank = run.result.candidates[place], memoised(listed_ranks)(run)[place]
        rows.append(
            {
                "Method": label,
                "Answer": run.task.target.words[candidates[0]],
                "Gold rank": f"over {len(candidates)}" if rank == UNLISTED else str(rank),
                "Kind": KIND_NAMES[memoised(error_kinds)(run)[place]],
            }
        )
    return pd.DataFrame(rows)


def pull_table(task: Task, pulls: Pulls, columns: Indices) -> pd.DataFrame:
    cells = {
        "Source": spelled(task.source, pulls.seeds[:, 0]),
        "Target": spelled(task.target, pulls.seeds[:, 1]),
    }
    towards = zip(spelled(task.target, columns), pulls.strengths, strict=True)
    return pd.DataFrame(
        cells | {f"Pull to {w}": pull.astype(float).round(3) for w, pull in towards}
    )


def trip_table(task: Task, trip: WordTrip, similarity: str) -> pd.DataFrame:
    numbers = {
        LABELS[similarity]: trip.similarities,
        "Forward part": trip.forward,
        "Backward part": trip.backward,
        "Score": trip.scores,
    }
    columns = {
        "Target": spelled(task.target, trip.targets),
        "Back rank": [back_rank_text(rank) for rank in trip.back_ranks],
        **{name: values.astype(float).round(3) for name, values in numbers.items()},
        "New rank": trip.new_ranks,
        "Its nearest sources": [", ".join(spelled(task.source, rows)) for rows in trip.sources],
    }
    return pd.DataFrame(columns)


def words_table(task: Task, kept: Mask, **answers: Sequence[str] | Indices) -> pd.DataFrame:
    """Some test words and their gold, with more columns that hold those words only."""
    return gold_table(task)[kept].assign(**answers)


def hubness_table(found: Mapping[str, Attraction]) -> pd.DataFrame:
    rows = [
        {
            "Similarity": LABELS[similarity],
            "P@1 (%)": round(Score.of(each.right).percent, 1),
            "Different answers": np.count_nonzero(each.counts),
            "Largest hub": each.counts.max(),
            f"Words that go to a hub of {HUB_WORDS} or more": each.counts[
                each.counts >= HUB_WORDS
            ].sum(),
        }
        for similarity, each in found.items()
    ]
    return pd.DataFrame(rows)
