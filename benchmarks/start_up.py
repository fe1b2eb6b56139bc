"""Time the start-up of `bli`, against importing scipy.linalg in the same run.

    python -m benchmarks.start_up [--repeats 7]

Start-up is the whole process less the `seconds` that the run reports. Those seconds include loading
the kernels, so each method is also timed whole on a task too small to take any. Bytecode and
compiled kernels go to an empty temporary folder. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

EVALUATE_TARGET = 3
HELP_TARGET = 1
METHODS = ("procrustes", "goat", "tempered")
SMALL_VOCABULARY = 50
BLI = str(Path(sysconfig.get_path("scripts")) / "bli")


class Case(NamedTuple):
    """The run's own seconds are taken off if the command reports them, by `--json`."""

    command: list[str]
    target: float | None = None


def evaluate(method: str, *flags: str) -> list[str]:
    pair = ["--source=en", "--target=de", "--seeds=25"]
    return [BLI, "evaluate", *pair, f"--method={method}", *flags]


def small(method: str) -> list[str]:
    return evaluate(method, f"--vocabulary={SMALL_VOCABULARY}")


def seconds_of(command: list[str]) -> float:
    started = time.perf_counter()
    printed = subprocess.run(command, check=True, capture_output=True).stdout
    seconds = time.perf_counter() - started
    return seconds - (float(json.loads(printed)["seconds"]) if "--json" in command else 0)


def time_start_up(repeats: int) -> bool:
    peer = "import scipy.linalg"
    cases = {peer: Case([sys.executable, "-c", peer]), "--help": Case([BLI, "--help"], HELP_TARGET)}
    for method in METHODS:
        for protocol in ("closed", "open"):
            command = evaluate(method, f"--protocol={protocol}", "--json")
            cases[f"{method}, {protocol}"] = Case(command, EVALUATE_TARGET)
        cases[f"{method}, {SMALL_VOCABULARY} words, whole"] = Case(small(method))
    for case in cases.values():
        seconds_of(case.command)
    rounds = [[seconds_of(case.command) for case in cases.values()] for _ in range(repeats)]
    medians = dict(zip(cases, map(statistics.median, zip(*rounds, strict=True)), strict=True))

    print(f"{'Start-up':<30}{'Seconds':>8}{'Ratio':>7}  Target")
    missed = False
    for name, (_, target) in cases.items():
        ratio, verdict = medians[name] / medians[peer], ""
        if target is not None:
            missed |= ratio >= target
            verdict = f"under {target}: {'met' if ratio < target else 'MISSED'}"
        print(f"{name:<30}{medians[name]:8.3f}{ratio:7.2f}  {verdict}")
    return not missed


def time_compiling(folder: Path) -> bool:
    """Whether each method's second process finds all that its first one compiled."""
    print(f"\n{'From an empty numba cache':<30}{'First':>8}{'Second':>8}  Kernels compiled")
    reused = True
    for method in METHODS:
        cache = folder / f"numba-{method}"
        os.environ["NUMBA_CACHE_DIR"] = str(cache)
        first, after_first = seconds_of(small(method)), compiled(cache)
        second, added = seconds_of(small(method)), compiled(cache) - after_first
        reused &= not added
        print(f"{method:<30}{first:8.2f}{second:8.2f}  {len(after_first)}, then {len(added)}")
    return reused


def compiled(cache: Path) -> set[tuple[Path, int]]:
    return {(path, path.stat().st_mtime_ns) for path in cache.rglob("*.nbc")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--repeats", type=int, default=7)
    repeats = parser.parse_args().repeats
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode, so compiling Python is no part of start-up.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        for name in ("PYTHONPYCACHEPREFIX", "NUMBA_CACHE_DIR", "BLI_HOME"):
            os.environ[name] = str(Path(folder) / name)
        quick, reused = time_start_up(repeats), time_compiling(Path(folder))
    return 0 if quick and reused else 1


if __name__ == "__main__":
    sys.exit(main())
