"""From grids to cells. Every input is read and checked here, before any work."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from bli_core.errors import InputError
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.methods.registry import method_named
from bli_core.progress import Progress
from bli_core.run import Settings, check_runnable, expected_seconds
from bli_core.sweeps.cells import Cell, IsomorphismCell, MethodCell
from bli_core.sweeps.choices import ISOMORPHISM, Lookup
from bli_core.sweeps.grid import Grid, Pair
from bli_core.sweeps.material import Loader, Material, Seeding
from bli_core.sweeps.papers import origin
from bli_core.sweeps.rows import ALL_SEEDS, SKIPPED, Row
from bli_core.task import Task

# Raise this when a row would come out differently for the same alignment, or in isomorphism.
ROW_VERSION = 1
ISOMORPHISM_SECONDS = 3


@dataclass
class Plan:
    """`rows` is the whole table by key, in order. Those that `work` fills in have no status yet."""

    rows: dict[str, Row] = field(default_factory=dict)
    work: list[tuple[Material, Cell]] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        """A rough estimate of the work, on two cores."""
        return sum(cell.seconds for _, cell in self.work)

    def add(self, material: Material, cell: Cell, known: Mapping[str, Row], refusal: str) -> None:
        """Only the rows that are new and not `known` are left to do."""
        wanted = []
        for row in cell.rows:
            if (key := row["key"]) in self.rows:
                continue
            if key in known:
                self.rows[key] = known[key] | row
            elif refusal:
                self.rows[key] = row | {"status": SKIPPED, "error": refusal}
            else:
                self.rows[key] = row
                wanted.append(row)
        if wanted:
            self.work.append((material, replace(cell, rows=tuple(wanted))))


def make_plan(
    grids: Sequence[Grid], known: Mapping[str, Row], here: bool, progress: Progress
) -> Plan:
    """Unless the cells are to run `here`, it is for their workers to say whether they can."""
    pairs = [(grid, pair) for grid in grids for pair in grid.directions]
    loader = Loader((pair for _, pair in pairs), lambda _, message: progress(0.0, message))
    plan = Plan()
    for done, (grid, pair) in enumerate(pairs):
        for material, cell, refusal in _cells(grid, pair, loader, here):
            progress(0.0, f"Checking pair {done + 1} of {len(pairs)}")
            plan.add(material, cell, known, refusal)
    if not plan.rows:
        raise InputError("There is nothing to run.")
    if all(row.get("status") == SKIPPED for row in plan.rows.values()):
        raise InputError(next(iter(plan.rows.values()))["error"])
    return plan


def _cells(
    grid: Grid, pair: Pair, loader: Loader, here: bool
) -> Iterator[tuple[Material, Cell, str]]:
    """Each cell, with the reason why it cannot be run, if there is one."""
    closed = pair.test is None if grid.protocol is None else grid.protocol == "closed"
    whole = loader.load(pair, DEFAULT_WORDS if closed else max(grid.vocabulary or 0, DEFAULT_WORDS))
    names: Row = {
        "source": whole.source.name,
        "target": whole.target.name,
        "dictionary": whole.dictionary.name,
        "test": whole.test and whole.test.name,
        "data": origin(whole),
    }
    direction = f"{whole.source.name} to {whole.target.name}"
    if grid.isomorphism:
        key = _key(names, whole.source.digest, whole.target.digest, whole.dictionary.pairs)
        row = names | {"method": ISOMORPHISM, "key": key}
        yield whole, IsomorphismCell(f"{direction}, isomorphism", (row,), ISOMORPHISM_SECONDS), ""
    if not grid.methods:
        return
    # What is wrong even without seeds is wrong with the input, not with one cell.
    protocol = whole.task(Seeding(grid.protocol, grid.vocabulary, 0)).recipe.protocol
    material = whole.trimmed(closed, grid.vocabulary)
    names |= {"protocol": protocol, "vocabulary": grid.vocabulary}
    choices, lookups = grid.choices, grid.lookups
    for seeds, repeat in product(dict.fromkeys(grid.seeds), range(grid.repeats)):
        random_seed = grid.random_seed + repeat
        drawn = bool(repeat and seeds)
        seeding = Seeding(protocol, grid.vocabulary, seeds, random_seed if drawn else None)
        task, no_task = _task(material, seeding)
        shared = names | {
            "seeds": ALL_SEEDS if seeds is None else seeds,
            "repeat": repeat + 1,
            "draw": "random" if drawn else "first",
            "random_seed": random_seed,
        }
        if task:
            shared |= {"test_words": len(task.test_rows), "seed_pairs": len(task.seeds)}
            shared |= {"candidates": len(task.target)}
        for choice in choices:
            settings = Settings(choice.name, dict(choice.options), None, random_seed).settled()
            method = method_named(choice.name)
            run = settings.run_id(task) if task else (names, seeding, settings)
            rows = tuple(
                shared
                | {"method": choice.name, "options": choice.options_text or None}
                | {"retrieval": lookup.text, "key": _key(run, names["data"], lookup)}
                for lookup in lookups
            )
            label = f"{direction}, {shared['seeds']} seeds, {method.label}"
            label += f", repeat {repeat + 1}" * (grid.repeats > 1)
            seconds = _seconds(task, settings, lookups) if task else 0
            cell = MethodCell(label, rows, seconds, seeding, settings, method.version)
            yield material, cell, _refusal(task, settings) if task and here else no_task


def _task(material: Material, seeding: Seeding) -> tuple[Task | None, str]:
    try:
        return material.task(seeding), ""
    except InputError as error:
        return None, str(error)


def _refusal(task: Task, settings: Settings) -> str:
    try:
        check_runnable(task, settings)
    except InputError as error:
        return str(error)
    return ""


def _seconds(task: Task, settings: Settings, lookups: list[Lookup]) -> float:
    slowest = max(
        expected_seconds(task, replace(settings, retrieval=each))
        for each in {lookup.retrieval for lookup in lookups}
    )
    return slowest * (2 if any(lookup.tuned for lookup in lookups) else 1)


def _key(*parts: object) -> str:
    """Equal for rows that come out equal. The letter keeps a spreadsheet from reading a number."""
    return "k" + hashlib.sha256(repr((ROW_VERSION, parts)).encode()).hexdigest()[:20]
