"""The tempered method's scores and ablation, and the unsupervised criterion: docs/tempered.md.

    python -m benchmarks.tempered MUSE_FOLDER [--rows PATTERN ...] [--results FILE]

The folder holds `en-de.0-5000.txt`, `en-de.5000-6500.txt` and so on, from `bli download`. Finished
cells are added to the results file and are not computed again. `--rows` takes shell patterns, such
as 'closed-*'; given none, the tables of the finished cells are printed.
"""

import argparse
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from bli_core import METHODS, Alignment, InputError, Tempered, load_task
from bli_core.evaluation.task import Protocol, Task
from bli_core.methods.problem import Problem
from bli_core.methods.tempered import solver
from bli_core.methods.tempered.schedule import ATTEMPTS
from bli_core.progress import Progress
from bli_core.retrieval.criterion import unsupervised_criterion

Cell: TypeAlias = dict[str, Any]

FROM_ENGLISH = ("en-de", "en-es", "en-ru", "en-zh", "en-ja")
DIRECTIONS = (*FROM_ENGLISH, "de-en", "es-en", "ru-en", "zh-en", "ja-en", "it-fr", "fr-it")
HARD = ("en-de", "en-ru", "en-zh")
BUNDLED = ("en-fr", "en-mk", "de-ru", "es-pt", "en-zh")
GOAT_PAPER = (
    "combo-ep", "combo-eg", "procrustes", "sgm", "goat", "iter-procrustes", "iter-sgm", "iter-goat"
)  # fmt: skip
WRONG_SEEDS = 5
# A run has failed if its space scores under this share of its reference row's score.
FAILED_SHARE = 0.5


def unchanged(task: Task) -> Task:
    return task


def drawn_seeds(task: Task) -> Task:
    pairs = np.random.default_rng(0).permutation(np.concatenate([task.seeds, task.gold]))
    return replace(task, seeds=pairs[: len(task.seeds)], gold=pairs[len(task.seeds) :])


def wrong_seeds(task: Task) -> Task:
    """Some seeds point at the translations of random test words, which are then lost."""
    rng, seeds = np.random.default_rng(0), task.seeds.copy()
    wrong = rng.choice(len(seeds), WRONG_SEEDS, replace=False)
    seeds[wrong, 1] = rng.choice(task.gold[:, 1], WRONG_SEEDS, replace=False)
    return replace(task, seeds=seeds)


def hundred_dimensions(task: Task) -> Task:
    def reduced(matrix: Any) -> Any:
        centred = matrix - matrix.mean(axis=0)
        return centred @ np.linalg.eigh(centred.T @ centred)[1][:, -100:]

    source, target = (replace(v, matrix=reduced(v.matrix)) for v in (task.source, task.target))
    return replace(task, source=source, target=target)


def unrelated(task: Task) -> Task:
    """Each target coordinate is shuffled over the words by itself, so no word keeps a meaning."""
    matrix = np.random.default_rng(0).permuted(task.target.matrix, axis=0)
    return replace(task, target=replace(task.target, matrix=matrix))


@dataclass(frozen=True)
class Row:
    """`reference` names the row whose scores tell a failed run from a good one."""

    seeds: int | None
    method: str = "tempered"
    protocol: Protocol = "closed"
    directions: tuple[str, ...] = DIRECTIONS
    change: Callable[[Task], Task] = unchanged
    vocabulary: int | None = None
    bundled: bool = False
    without: str | None = None
    reference: str | None = "closed-25"


ABLATIONS: dict[str, dict[str, Any]] = {
    "nothing": {},
    "second-phase": {},
    "profiles": {"start_weight": 0.0, "profile_weight": 0.0},
    "rank-prior": {"rank_weight": 0.0},
    "momentum": {"momentum": 0.0},
    "own-vote-removal": {"own_share": 0.0},
    "growing-dimensions": {"dimensions": (300, 300)},
    "whitened-spaces": {"space_power": 1.0},
    "whitened-map": {"map_power": 1.0},
}

ROWS = {
    **{f"closed-{seeds}": Row(seeds) for seeds in (25, 10, 5, 0, 200, 2000)},
    "closed-10-drawn": Row(10, change=drawn_seeds),
    "closed-25-wrong": Row(25, change=wrong_seeds),
    **{f"open-{n}": Row(n, protocol="open", reference="vecmap-all") for n in (25, 10, 0)},
    "vecmap-all": Row(None, "vecmap", "open", reference="vecmap-all"),
    **{f"{name}-{n}": Row(n, name) for name in GOAT_PAPER for n in (25, 200, 2000)},
    "pca-100": Row(10, directions=FROM_ENGLISH, change=hundred_dimensions),
    **{f"small-{n}": Row(25, directions=FROM_ENGLISH, vocabulary=n) for n in (1100, 400)},
    **{
        f"bundled-{n}": Row(n, directions=BUNDLED, bundled=True, reference="bundled-25")
        for n in (25, 0)
    },
    "procrustes-open-25": Row(25, "procrustes", "open", reference="vecmap-all"),
    "unrelated": Row(25, directions=FROM_ENGLISH, change=unrelated, vocabulary=1500),
    "unrelated-open": Row(25, "tempered", "open", HARD, unrelated, 7000),
    **{f"without-{part}": Row(0, directions=HARD, without=part) for part in ABLATIONS},
}


def task_for(folder: Path, row: Row, direction: str) -> Task:
    training, test = (folder / f"{direction}.{part}.txt" for part in ("0-5000", "5000-6500"))
    source, target = direction.split("-")
    task = load_task(
        source,
        target,
        seeds=row.seeds,
        dictionary=None if row.bundled else training,
        test=test if row.protocol == "open" else None,
        vocabulary=row.vocabulary,
    )
    return row.change(task)


class Ablated(Tempered):
    """The first attempt alone, with one part switched off."""

    part: str = "nothing"

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        phases = [self._changed(phase) for phase in ATTEMPTS[0].phases]
        if self.part == "second-phase":
            del phases[1]
        schedule = replace(self._changed(ATTEMPTS[0]), phases=tuple(phases))
        return solver.solve(problem, [schedule], rng, progress)

    def _changed(self, settings: Any) -> Any:
        changes = ABLATIONS[self.part].items()
        return replace(settings, **{k: v for k, v in changes if hasattr(settings, k)})


def measure(task: Task, row: Row) -> Cell:
    started = time.perf_counter()
    estimator = Ablated(part=row.without) if row.without else METHODS[row.method]()
    alignment = estimator.fit(task.source, task.target, task.seeds, closed=task.closed)
    space, rows = alignment.space(task.source, task.target), task.test_rows
    permutation = alignment.permutation
    answers = space.nearest(rows, 1)[0][:, 0] if permutation is None else permutation[rows]
    answered = time.perf_counter()
    nearest = answers if permutation is None else space.nearest(rows, 1)[0][:, 0]
    checking = time.perf_counter()
    verdict = unsupervised_criterion(*task.problem().normalised, space)
    return {
        "p_at_1": 100 * float(task.is_gold(rows, answers).mean()),
        "space_p_at_1": 100 * float(task.is_gold(rows, nearest).mean()),
        "seconds": answered - started,
        "converged": alignment.converged,
        "sound": not verdict.collapsed,
        "evidence": verdict.evidence,
        "agreement": verdict.agreement,
        "criterion_seconds": time.perf_counter() - checking,
    }


def print_scores(cells: dict[tuple[str, str], Cell]) -> None:
    """P@1 by row and direction. A star marks a run that reported that it had not converged."""
    for directions, bundled in ((DIRECTIONS, False), (BUNDLED, True)):
        print("\n| Row | " + " | ".join(directions) + " | Mean | Seconds |")
        print("|---" + "|--:" * (len(directions) + 2) + "|")
        for name, row in ROWS.items():
            line = [cells.get((name, direction)) for direction in directions]
            if row.bundled == bundled and (found := [c for c in line if c and "p_at_1" in c]):
                seconds = [cell["seconds"] for cell in found]
                texts = [
                    *(_score(cell) if cell in found and cell else "" for cell in line),
                    f"{np.mean([cell['p_at_1'] for cell in found]):.1f}",
                    f"{min(seconds):.1f}-{max(seconds):.1f}",
                ]
                print(f"| `{name}` | " + " | ".join(texts) + " |")


def _score(cell: Cell) -> str:
    return f"{cell['p_at_1']:.1f}" + ("" if cell["converged"] else "\\*")


def print_verdicts(cells: dict[tuple[str, str], Cell]) -> None:
    counts = {(good, sound): 0 for good in (True, False) for sound in (True, False)}
    mistakes = []
    for (name, direction), cell in cells.items():
        reference = cells.get((ROWS[name].reference or "", direction))
        if reference and "sound" in cell:
            good = cell["space_p_at_1"] >= FAILED_SHARE * reference["p_at_1"]
            counts[good, cell["sound"]] += 1
            if good != cell["sound"]:
                mistakes.append(f"{name} {direction}: {cell['space_p_at_1']:.1f}")
    print("\n| Runs | Passed | Collapsed |\n|---|--:|--:|")
    for good, label in ((True, "Good"), (False, "Failed")):
        print(f"| {label} | {counts[good, True]} | {counts[good, False]} |")
    print("\nWrong verdicts, with the P@1 of their spaces:", *mistakes, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Rows: " + ", ".join(ROWS))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--results", type=Path, default=Path("tempered.jsonl"))
    parser.add_argument("--rows", nargs="*", default=["*"], metavar="PATTERN")
    chosen = parser.parse_args()
    chosen.results.touch()
    for name in (name for pattern in chosen.rows for name in ROWS if fnmatch(name, pattern)):
        for direction in ROWS[name].directions:
            if (name, direction) in finished(chosen.results):
                continue
            try:
                cell = measure(task_for(chosen.folder, ROWS[name], direction), ROWS[name])
            except InputError as refusal:  # Some dictionaries hold fewer than 2,000 pairs.
                cell = {"refused": str(refusal)}
            with chosen.results.open("a") as file:
                print(json.dumps({"row": name, "direction": direction, **cell}), file=file)
    print_scores(finished(chosen.results))
    print_verdicts(finished(chosen.results))


def finished(results: Path) -> dict[tuple[str, str], Cell]:
    cells = map(json.loads, results.read_text().splitlines())
    return {(cell["row"], cell["direction"]): cell for cell in cells}


if __name__ == "__main__":
    main()
