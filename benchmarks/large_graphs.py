"""Time and memory of matching ever larger graphs.

    python -m benchmarks.large_graphs SOURCE_VECTORS TARGET_VECTORS DICTIONARY

No dictionary has 50,000 one-to-one pairs, so the graphs are each side's most frequent words, all
of which must be matched. P@1 counts those that the dictionary lists.
"""

import argparse
import math
from dataclasses import replace

from benchmarks.measuring import alone
from bli_core import Run, load_task, run_method
from bli_core.evaluation.task import Task
from bli_core.loading import load_vectors


def whole_graphs(source: str, target: str, dictionary: str, words: int, seeds: int) -> Task:
    sides = (load_vectors(path, max_words=words) for path in (source, target))
    task = load_task(*sides, seeds=seeds, dictionary=dictionary, protocol="open", vocabulary=words)
    return replace(task, recipe=replace(task.recipe, protocol="closed"))


def match(method: str, files: list[str], words: int, seeds: int) -> tuple[float, float, int]:
    run_method(load_task("en", "de", seeds=25, vocabulary=400), method)
    run: Run = run_method(whole_graphs(files[0], files[1], files[2], words, seeds), method)
    trace = run.result.alignment.trace
    return run.result.seconds, run.accuracy.percent, len(trace.steps) - 1 if trace else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=3)
    parser.add_argument("--methods", nargs="+", default=["goat", "tempered"])
    parser.add_argument("--words", nargs="+", type=int, default=[5000, 16_000, 50_000])
    parser.add_argument("--seeds", type=int, default=25)
    chosen = parser.parse_args()
    print("| Method | Words | Steps | Seconds | Peak, GB | P@1 | Growth |")
    for method in chosen.methods:
        first = None
        for words in chosen.words:
            found, peak = alone(match, method, chosen.files, words, chosen.seeds)
            seconds, p_at_1, steps = found
            growth = f"{math.log(seconds / first, words / chosen.words[0]):.2f}" if first else ""
            first = first or seconds
            cells = f"{words:,} | {steps or ''} | {seconds:.1f} | {peak:.2f} | {p_at_1:.1f}"
            print(f"| `{method}` | {cells} | {growth} |", flush=True)


if __name__ == "__main__":
    main()
