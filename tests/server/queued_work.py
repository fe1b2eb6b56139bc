"""Jobs for the tests' worker, which imports them by name."""

import os
import time

from bli_core.errors import InputError


def gated(folder, name, progress):
    with (folder / "started").open("a") as started:
        print(name, file=started)
    while not (folder / "go").exists():
        progress(0.5, "Waiting")
        time.sleep(0.01)
    return name.upper()


def crash(folder, name, progress):
    os._exit(9)


def refuse(folder, name, progress):
    raise InputError("Too few seeds.")


def stumble(folder, name, progress):
    (folder / "missing").read_text()
