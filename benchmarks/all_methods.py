"""Every method on five pairs, and what BRTR and BRSR add: the table in docs/results.md.

    python -m benchmarks.all_methods MUSE_FOLDER [--results FILE]

The folder holds `en-de.0-5000.txt`, `en-de.5000-6500.txt` and so on, from `bli download`. Finished
cells are added to the results file and are not computed again.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np

from bli_core import METHODS, load_task, run_method
from bli_core.arrays import Mask
from bli_core.evaluation.report import marked
from bli_core.evaluation.run import Run
from bli_core.evaluation.scoring import Z_95, Scorer, retrieve
from bli_core.evaluation.task import Task
from bli_core.evaluation.tuning import held_out_scorer
from bli_core.retrieval.settings import Retrieval
from bli_core.sweeps.comparison import compare
from bli_core.sweeps.presets import PRESETS

TARGETS = ("de", "es", "ru", "ja", "zh")
RULES = ("brtr", "brsr")
# A row's method and its seeds, where None is the whole training dictionary.
ROWS: dict[str, tuple[str, int | None]] = {name: (name, None) for name in METHODS} | {
    "vecmap, 25 seeds": ("vecmap", 25),
    "vecmap, 0 seeds": ("vecmap", 0),
    "muse, 0 seeds": ("muse", 0),
    "tempered, 25 seeds": ("tempered", 25),
    "tempered, 0 seeds": ("tempered", 0),
}


def task_for(folder: Path, target: str, seeds: int | None, test: str = "5000-6500") -> Task:
    files = [folder / f"en-{target}.{part}.txt" for part in ("0-5000", test)]
    return load_task("en", target, seeds=seeds, dictionary=files[0], test=files[1])


def held_out(folder: Path, target: str, run: Run) -> Scorer:
    """The method scored on training pairs that it has not seen."""
    if run.task.recipe.seeds is None:
        return held_out_scorer(run.task, run.settings)
    # It saw few pairs or none, so the rest of the training dictionary serves, with no second fit.
    unseen = task_for(folder, target, run.task.recipe.seeds, "0-5000")
    return Scorer.of(unseen, run.result.alignment)


def change(before: Mask, after: Mask) -> list[float]:
    """The gain in points, and half the width of its paired 95% interval."""
    gains = 100.0 * after - 100.0 * before
    return [float(gains.mean()), float(Z_95 * gains.std(ddof=1) / np.sqrt(len(gains)))]


def measure(folder: Path, row: str, target: str) -> dict[str, Any]:
    method, seeds = ROWS[row]
    task = task_for(folder, target, seeds)
    run = run_method(task, METHODS[method]())
    low, high = run.accuracy.interval
    cell = {
        "row": row,
        "target": target,
        "p_at_1": [run.accuracy.percent, (high - low) / 2],
        "test_words": run.accuracy.total,
        "collapsed": run.collapsed,
    }
    tuning, tested = held_out(folder, target, run), Scorer(task, run.space)
    for rule in RULES:
        # The ceiling is tuned on the test words themselves, as the paper's gains appear to be.
        for name, tuned_on in ((rule, tuning), (f"{rule}_ceiling", tested)):
            tuned = tuned_on.tuned(Retrieval.named(rule))
            firsts = retrieve(run.space, task.test_rows, tuned)[0][:, 0]
            cell[name] = change(run.hits[:, 0], task.is_gold(task.test_rows, firsts))
    return cell


def print_table(cells: dict[tuple[str, str], dict[str, Any]]) -> None:
    print("| Method | " + " | ".join(f"en-{target}" for target in TARGETS) + " | Mean |")
    print("|---" + "|--:" * (len(TARGETS) + 1) + "|")
    for row in ROWS:
        found = [cells.get((row, target)) for target in TARGETS]
        if line := [cell for cell in found if cell]:
            means = [np.mean([cell[key][0] for cell in line]) for key in ("p_at_1", *RULES)]
            texts = [_text(cell) if cell else "" for cell in found]
            mean = "**{:.1f}**<br>{:+.2f}<br>{:+.2f}".format(*means)
            print(f"| `{row}` | " + " | ".join([*texts, mean]) + " |")
    counts = {target: cell["test_words"] for (_, target), cell in cells.items()}
    print("\nTest words: " + ", ".join(f"en-{t} {n:,}" for t, n in counts.items()) + ".")


def print_gains(cells: dict[tuple[str, str], dict[str, Any]]) -> None:
    """Over the systems of the retrieval paper's Table 1, beside that table."""
    table_1 = PRESETS["retrieval-table-1"]
    printed = compare(table_1, []).pivot(index=["Pair", "Method"], columns="column", values="paper")
    ours = [cell for (row, _), cell in cells.items() if row in table_1.methods]
    gains = {
        "The paper's Table 1": [printed[rule.upper()] - printed["CSLS"] for rule in RULES],
        "Here, tuned on the test words": [
            [c[f"{rule}_ceiling"][0] for c in ours] for rule in RULES
        ],
        "Here, tuned on held-out words": [[c[rule][0] for c in ours] for rule in RULES],
    }
    print("\n| Gain in points | Runs | BRTR, median | BRTR, mean | BRSR, median | BRSR, mean |")
    print("|---" + "|--:" * 5 + "|")
    for name, of_rules in gains.items():
        figures = (f"{average(each):.2f}" for each in of_rules for average in (np.median, np.mean))
        print(f"| {name} | {len(of_rules[0])} | {' | '.join(figures)} |")


def _text(cell: dict[str, Any]) -> str:
    score = marked("**{:.1f}** ±{:.1f}".format(*cell["p_at_1"]), cell["collapsed"])
    return "<br>".join([score, *("{:+.1f} ±{:.1f}".format(*cell[rule]) for rule in RULES)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--results", type=Path, default=Path("all-methods.jsonl"))
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=list(ROWS))
    parser.add_argument("--targets", nargs="*", choices=TARGETS, default=TARGETS)
    chosen = parser.parse_args()
    chosen.results.touch()
    done = map(json.loads, chosen.results.read_text().splitlines())
    cells = {(cell["row"], cell["target"]): cell for cell in done}
    for row in chosen.rows:
        for target in chosen.targets:
            if (row, target) not in cells:
                cells[row, target] = measure(chosen.folder, row, target)
                with chosen.results.open("a") as file:
                    print(json.dumps(cells[row, target]), file=file)
    print_table(cells)
    print_gains(cells)


if __name__ == "__main__":
    main()
