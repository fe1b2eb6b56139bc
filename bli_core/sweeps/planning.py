"""From grids to cells. Every input is read and checked here, before any work."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bli_core.analysis.isomorphism import ISOMORPHISM_VERSION
from bli_core.errors import InputError
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.progress import Progress
from bli_core.sweeps.cells import Cell, IsomorphismCell
from bli_core.sweeps.choices import ISOMORPHISM
from bli_core.sweeps.grid import Grid, Pair
from bli_core.sweeps.material import Loader, Material, Seeding
from bli_core.sweeps.papers import origin
from bli_core.sweeps.rows import SKIPPED, Row
from bli_core.sweeps.series import Series, Situation, Tasks, row_key


@dataclass(frozen=True)
class Measuring:
    """A pair's isomorphism, which a plan treats as a series of one."""

    material: Material
    refusal: str = ""
    seconds: float = 3

    def identify(self, rows: list[Row]) -> None:
        """Its row has a key from the start."""

    def cell(self, rows: list[Row]) -> Cell:
        label = f"{rows[0]['source']} to {rows[0]['target']}, isomorphism"
        return IsomorphismCell(label, tuple(rows), self.seconds)


class SweepPlan:
    """`rows` is the whole table, in order, and `work` holds those of them that each cell fills in.

    These have no status yet, and may have no key until `cells` reaches them.
    """

    def __init__(self, known: Mapping[str, Row]) -> None:
        self.rows: list[Row] = []
        self.work: list[tuple[Series | Measuring, list[Row]]] = []
        self._known = known
        self._known_repeats = set(map(_repeat, known.values()))

    @property
    def seconds(self) -> float:
        """A rough estimate of the work, on two cores."""
        return sum(series.seconds for series, _ in self.work)

    def cells(self) -> Iterator[tuple[Material, Cell]]:
        return ((series.material, series.cell(rows)) for series, rows in self.work)

    def add(self, series: Series | Measuring, rows: list[Row]) -> None:
        """Of one repeat's rows, only those that are not known or refused are left to do."""
        self.rows += rows
        if series.refusal or _repeat(rows[0]) in self._known_repeats:
            series.identify(rows)
            for row in rows:
                if row["key"] in self._known:
                    row |= self._known[row["key"]] | row
                elif series.refusal:
                    row |= {"status": SKIPPED, "error": series.refusal}
            rows = [row for row in rows if "status" not in row]
        if rows:
            self.work.append((series, rows))


def make_plan(
    grids: Sequence[Grid], known: Mapping[str, Row], here: bool, progress: Progress
) -> SweepPlan:
    """Unless the cells are to run `here`, it is for their workers to say whether they can."""
    pairs = [(grid, pair) for grid in grids for pair in grid.directions]
    loader = Loader((pair for _, pair in pairs), lambda _, message: progress(0.0, message))
    plan, tasks = SweepPlan(known), Tasks()
    listed: set[tuple[object, ...]] = set()
    for done, (grid, pair) in enumerate(pairs):
        for identity, series, rows in _repeats(grid, pair, loader, tasks, here):
            progress(0.0, f"Checking pair {done + 1} of {len(pairs)}")
            # Grids may overlap, and a pair may be given twice.
            new = [row for row in rows if (identity, row.get("retrieval")) not in listed]
            listed.update((identity, row.get("retrieval")) for row in new)
            if new:
                plan.add(series, new)
    if not plan.rows:
        raise InputError("There is nothing to run.")
    if all(row.get("status") == SKIPPED for row in plan.rows):
        raise InputError(plan.rows[0]["error"])
    return plan


def _repeats(
    grid: Grid, pair: Pair, loader: Loader, tasks: Tasks, here: bool
) -> Iterator[tuple[object, Series | Measuring, list[Row]]]:
    """The rows of each alignment, after something that is equal only for equal alignments."""
    closed = pair.test is None if grid.protocol is None else grid.protocol == "closed"
    whole = loader.load(pair, DEFAULT_WORDS if closed else max(grid.vocabulary or 0, DEFAULT_WORDS))
    names: Row = {
        "source": whole.source.name,
        "target": whole.target.name,
        "dictionary": whole.dictionary.name,
        "test": whole.test and whole.test.name,
        "data": origin(whole),
    }
    if grid.isomorphism:
        measured = (whole.source.digest, whole.target.digest, whole.dictionary.pairs)
        key = row_key(names, *measured, ISOMORPHISM_VERSION)
        yield key, Measuring(whole), [names | {"method": ISOMORPHISM, "key": key}]
    if not grid.methods:
        return
    # What is wrong even without seeds is wrong with the input, not with one cell.
    protocol = whole.task(Seeding(grid.protocol, grid.vocabulary, 0)).recipe.protocol
    material = whole.trimmed(closed, grid.vocabulary)
    names |= {"protocol": protocol, "vocabulary": grid.vocabulary}
    sides = (material.source.digest, material.target.digest)
    data = row_key(names, sides, material.dictionary, material.test)
    for seeds in dict.fromkeys(grid.seeds):
        situation = Situation(material, names, Seeding(protocol, grid.vocabulary, seeds), tasks)
        of_methods = [Series(situation, choice, grid, here) for choice in grid.choices]
        for repeat in range(grid.repeats):
            draw, random_seed = "random" if repeat and seeds else "first", grid.random_seed + repeat
            place = {"repeat": repeat + 1, "draw": draw, "random_seed": random_seed}
            for series in of_methods:
                rows = [{**series.columns, **place, "retrieval": text} for text in series.lookups]
                yield (data, seeds, series.choice, draw, random_seed), series, rows


def _repeat(row: Row) -> tuple[object, ...]:
    """Rows that differ in this differ in their keys."""
    return row["method"], row.get("seeds"), row.get("random_seed")
