"""Settings under which new data gives a result quickly."""

from contextlib import suppress

from bli_core.errors import InputError
from bli_core.evaluation.protocols import closed_task, open_task
from bli_core.evaluation.run import Settings, check_runnable, expected_seconds
from bli_core.evaluation.task import Task
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.vectors import Vectors

MOST_SEEDS = 100


def first_task(
    source: Vectors,
    target: Vectors,
    dictionary: Dictionary,
    test: Dictionary | None,
    *,
    pairs: int,
    candidates: int,
) -> Task:
    """Open with a test dictionary, on `candidates` words. Else closed, on `pairs` pairs."""
    source, target = source.head(DEFAULT_WORDS), target.head(DEFAULT_WORDS)
    if test is not None:
        most = max(len(source), len(target), 2)
        # A short list of rare words may lie wholly outside the frequent ones.
        with suppress(InputError):
            return open_task(source, target, dictionary, None, min(candidates, most), test)
        return open_task(source, target, dictionary, None, most, test)
    count = len(closed_task(source, target, dictionary, 0, pairs).gold)
    if count < 2:
        raise InputError(
            f"Only one usable pair of {dictionary.name} has vectors. Give at least two: "
            "one to learn from, and one to test."
        )
    return closed_task(source, target, dictionary, min(count // 2, MOST_SEEDS), count)


def first_methods(task: Task, wanted: tuple[str, ...], seconds: float) -> list[str]:
    """Those that can do the task within `seconds` in all, and at least one."""
    methods: list[str] = []
    refusals = []
    for method in wanted:
        settings = Settings(method).settled()
        try:
            check_runnable(task, settings)
        except InputError as error:
            refusals.append(error)
            continue
        if (cost := expected_seconds(task, settings)) <= seconds or not methods:
            methods.append(method)
            seconds -= cost
    if not methods:
        raise refusals[0]
    return methods
