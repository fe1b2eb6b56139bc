"""Time reading and reopening a text vector file, against gensim in the same run.

    python -m benchmarks.reading [--words 200000] [--dimension 300]

Each reader runs in a new process, and its time includes its own imports but not gensim's.
Exits 1 if a target is missed. Peak memory needs Linux or macOS.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.measuring import alone

READ_TARGET = 5
REOPEN_TARGET = 100
MEMORY_TARGET = 2


class Measurement(NamedTuple):
    seconds: float
    peak_bytes: float
    total: float


def write_sample(path: Path, words: int, dimension: int) -> None:
    """Random vectors, written as fastText writes them."""
    rng = np.random.default_rng(0)
    numbers = np.array([f"{value:.5g} " for value in rng.normal(0, 0.3, 100_000)], dtype=object)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{words} {dimension}\n")
        for word in range(words):
            file.write(f"wört{word} {''.join(rng.choice(numbers, dimension))}\n")


def measure(reader: str, path: Path, words: int) -> tuple[float, float]:
    if reader == "gensim":
        from gensim.models import KeyedVectors

        start = time.perf_counter()
        matrix = KeyedVectors.load_word2vec_format(str(path)).vectors
    else:
        start = time.perf_counter()
        from bli_core.inputs.vector_files import read_vectors
        from bli_core.storage.vector_cache import open_vectors

        read = read_vectors if reader == "read" else open_vectors
        matrix = read(path, max_words=words).matrix
    seconds = time.perf_counter() - start
    return seconds, float(matrix.sum(dtype=np.float64))


def in_new_process(reader: str, path: Path, words: int) -> Measurement:
    (seconds, total), peak = alone(measure, reader, path, words)
    return Measurement(seconds, 1e9 * peak, total)


def main() -> int:
    parser = argparse.ArgumentParser(description="Time reading vectors, against gensim.")
    parser.add_argument("--words", type=int, default=200_000)
    parser.add_argument("--dimension", type=int, default=300)
    arguments = parser.parse_args()
    array_bytes = 4 * arguments.words * arguments.dimension

    with tempfile.TemporaryDirectory() as folder:
        os.environ["BLI_HOME"] = os.environ["NUMBA_CACHE_DIR"] = folder
        path = Path(folder) / "sample.vec"
        write_sample(path, arguments.words, arguments.dimension)
        print(f"{arguments.words:,} x {arguments.dimension}, {path.stat().st_size / 1e6:.0f} MB")
        steps = {
            "gensim": "gensim",
            "read, compiling the parser": "read",
            "read": "read",
            "read and cache": "open",
            "reopen": "open",
        }
        results = {step: in_new_process(how, path, arguments.words) for step, how in steps.items()}

    gensim, read, reopen = results["gensim"], results["read"], results["reopen"]
    print(f"{'':28}{'seconds':>9}{'x gensim':>10}{'peak MB':>9}{'x array':>9}")
    for step, (seconds, peak, _) in results.items():
        speed = gensim.seconds / seconds
        print(f"{step:28}{seconds:9.2f}{speed:10.1f}{peak / 1e6:9.0f}{peak / array_bytes:9.2f}")
    checks = {
        "same numbers as gensim": all(result.total == gensim.total for result in results.values()),
        f"reading at least {READ_TARGET}x": gensim.seconds >= READ_TARGET * read.seconds,
        f"peak under {MEMORY_TARGET}x the array": read.peak_bytes < MEMORY_TARGET * array_bytes,
        f"reopening at least {REOPEN_TARGET}x": gensim.seconds >= REOPEN_TARGET * reopen.seconds,
    }
    for check, met in checks.items():
        print(f"{check}: {'yes' if met else 'NO'}")
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
