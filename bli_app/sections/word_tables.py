"""The tables of Asymmetry, Errors and Spaces. Those of test words keep the task's order."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from bli_app.figures.round_trip import back_rank_text
from bli_app.server.memo import memoised
from bli_app.tables import gold_table, seed_table, spelled
from bli_core.analysis.asymmetry import WordTrip
from bli_core.analysis.error_kinds import HUB_WORDS, NEAR_RANK, Kind, error_kinds
from bli_core.analysis.gold_ranks import UNLISTED, gold_ranks, listed_ranks, ranks_of
from bli_core.analysis.hubs import Attraction
from bli_core.analysis.word_answer import Pulls
from bli_core.analysis.word_surroundings import Surroundings
from bli_core.arrays import Indices, Mask
from bli_core.evaluation.report import marked
from bli_core.evaluation.run import Run
from bli_core.evaluation.scoring import Score
from bli_core.evaluation.task import Task
from bli_core.retrieval.settings import DEPTH, LABELS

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
    Kind.TAKEN: "The gold is nearer in the fitted space, but was matched to another word.",
    Kind.NEAR: f"The gold is among the first {NEAR_RANK} candidates.",
    Kind.HUB: f"At least {HUB_WORDS} test words got this same answer.",
    Kind.FAR: f"The gold is not among the first {NEAR_RANK} candidates, and no other kind fits.",
}


def ticked(task: Task, columns: Indices, right: Mask) -> list[str]:
    """Answers, with a tick after those that are right."""
    answers = zip(spelled(task.target, columns), right.tolist(), strict=True)
    return [f"{word} ✓" if good else word for word, good in answers]


def answers_of(run: Run, kept: Mask) -> list[str]:
    return ticked(run.task, run.result.candidates[kept, 0], run.hits[kept, 0])


def rank_text(rank: int) -> str:
    return f"over {DEPTH}" if rank == UNLISTED else str(rank)


def column_names(runs: Mapping[str, Run]) -> dict[str, str]:
    """What to head each run's answers with, so that a download too says which have collapsed."""
    return {label: marked(label, run.collapsed) for label, run in runs.items()}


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
        rank, kind = verdict_table(run).iloc[place]
        rows.append(
            {
                "Method": marked(label, run.collapsed),
                "Answer": run.task.target.words[run.result.candidates[place, 0]],
                "Gold rank": rank_text(UNLISTED if pd.isna(rank) else rank),
                "Kind": kind,
            }
        )
    return pd.DataFrame(rows)


def pull_table(task: Task, pulls: Pulls, columns: Indices) -> pd.DataFrame:
    towards = zip(spelled(task.target, columns), pulls.strengths, strict=True)
    strengths = {f"Pull to {word}": pull.astype(float).round(3) for word, pull in towards}
    return seed_table(task, pulls.seeds).assign(**strengths)


def trip_table(task: Task, trip: WordTrip, similarity: str) -> pd.DataFrame:
    parts = {"Forward part": trip.forward, "Backward part": trip.backward, "Score": trip.scores}
    reranking = pd.DataFrame(
        {
            "Place": pd.array(trip.places, "Int64"),
            **{name: values.astype(float).round(3) for name, values in parts.items()},
            "New place": pd.array(trip.new_places, "Int64"),
        }
    )
    columns = {
        "Target": spelled(task.target, trip.targets),
        "Rank": [rank_text(rank) for rank in trip.ranks],
        "Back rank": [back_rank_text(rank) for rank in trip.back_ranks],
        LABELS[similarity]: trip.similarities.astype(float).round(3),
    }
    sources = [", ".join(spelled(task.source, rows)) for rows in trip.sources]
    frame = pd.DataFrame(columns).join(reranking[trip.places > 0])
    return frame.assign(**{"Its nearest sources": sources})


def neighbour_table(
    task: Task, around: Surroundings, candidates: Indices | None, languages: tuple[str, str]
) -> pd.DataFrame:
    """The answer, the other targets, and then the sources. `candidates` give the ranks."""
    split = len(around.rows)
    ranks = around.columns[:0] if candidates is None else ranks_of(around.columns, candidates)
    columns = {
        "Word": spelled(task.source, around.rows) + spelled(task.target, around.columns),
        "Rank": pd.Series(map(rank_text, ranks), range(split, split + len(ranks)), object),
        "Cosine": around.cosines.astype(float).round(3),
        "By cosine": around.places,
        "On map": around.picture_places,
        "Language": np.repeat(languages, [split, len(around.columns)]),
    }
    frame = pd.DataFrame(columns, range(len(around.cosines)))
    targets = frame[split:].sort_values("Rank", key=lambda rank: rank != "1", kind="stable")
    return pd.concat([targets, frame[1:split]])


def words_table(task: Task, kept: Mask, **answers: Sequence[str] | Indices) -> pd.DataFrame:
    """Some test words and their gold, with more columns that hold those words only."""
    return gold_table(task)[kept].assign(**answers)


def hubness_table(found: Mapping[str, Attraction]) -> pd.DataFrame:
    rows = [
        {
            "Target": name,
            "P@1 (%)": round(Score.of(each.right).percent, 1),
            "Different targets": np.count_nonzero(each.counts),
            "Largest hub": each.counts.max(),
            f"Words that go to a hub of {HUB_WORDS} or more": each.counts[
                each.counts >= HUB_WORDS
            ].sum(),
        }
        for name, each in found.items()
    ]
    return pd.DataFrame(rows)
