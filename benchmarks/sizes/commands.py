"""Whole `bli` processes. The vector files are in the cache, as on any run but the first."""

import subprocess
from collections.abc import Callable
from functools import partial

from benchmarks.sizes.inputs import Inputs, Row, driver

FILES = "--source {source} --target {target} --dictionary {dictionary}"
OPEN = "--protocol open --vocabulary {words}"


def command(template: str) -> Row:
    def prepare(inputs: Inputs) -> Callable[[], object]:
        values = vars(inputs) | {"task": inputs.task}
        if "{run}" in template:
            values["run"] = inputs.saved_ids[0]
        arguments = [*driver.BLI, *(word.format(**values) for word in template.split())]
        return partial(subprocess.run, arguments, check=True, capture_output=True)

    return prepare


ROWS = {
    "`bli evaluate`, Procrustes": command(
        f"evaluate {FILES} {OPEN} --method procrustes --seeds all"
    ),
    "`bli induce`, 25 seeds": command(
        f"induce {FILES} --seeds 25 --vocabulary {{words}} --out {{home}}/lexicon.tsv"
    ),
    "`bli sweep`, 2 cells": command(
        f"sweep --pair {{source}} {{target}} {{dictionary}} {OPEN} --methods procrustes "
        "--seeds 100 all --out {home}/sweep.csv"
    ),
    "`bli inspect`": command("inspect {source} --max-words {words}"),
    "`bli runs export`": command("runs export {run} --out {home}/run.bli"),
}
