"""From grids of names, paths and objects to a finished sweep, in one call."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from bli_core.errors import InputError
from bli_core.evaluation.protocols import TaskData, chosen_protocol
from bli_core.inputs.conversion import as_dictionary, as_vectors
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.file_names import expanded, with_folder
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.vectors import Vectors
from bli_core.loading import load_dictionaries, load_vectors
from bli_core.progress import Progress, silent
from bli_core.storage.paper_files import origin
from bli_core.storage.sweep_csv import SweepCsv
from bli_core.storage.workspace import Workspace
from bli_core.sweeps.cells import Runner, in_this_process
from bli_core.sweeps.cluster import on_cluster
from bli_core.sweeps.grid import Grid, Pair
from bli_core.sweeps.planning import SweepPlan
from bli_core.sweeps.rows import SKIPPED, Row
from bli_core.sweeps.running import RowStore, Sweep, run_plan

_CONVERTERS: dict[str, Callable[[object, str], object]] = {
    "source": as_vectors,
    "target": as_vectors,
    "dictionary": as_dictionary,
    "test": as_dictionary,
}


def run_sweep(
    grids: Grid | Sequence[Grid],
    out: Path | str | RowStore | None = None,
    *,
    scheduler: str | None = None,
    fresh: bool = False,
    workspace: Workspace | None = None,
    runner: Runner = in_this_process,
    approve: Callable[[SweepPlan], object] = lambda plan: None,
    progress: Progress = silent,
) -> Sweep:
    """Run every combination of a grid. One fit serves all its retrievals.

    Parameters
    ----------
    grids : Grid or list of Grid
    out : str or Path, optional
        A CSV, written as rows finish. The finished rows that it holds are not computed again.
    scheduler : str, optional
        A Dask scheduler's address. Without it, `runner` computes, by default in this process.
    fresh : bool
        Discard the rows that the CSV holds.
    workspace : Workspace, optional
        As in `load_task`.
    approve, progress : callable, optional
        Called with the plan before anything is written, and with the share done and a message.
        Either may raise to cancel.

    Returns
    -------
    Sweep
        Its `table` is a pandas DataFrame of the CSV's columns, and its `rows` are dicts.

    Examples
    --------
    >>> grid = Grid(["es-pt"], seeds=[25, 300], methods=["procrustes"], vocabulary=600)
    >>> few, many = run_sweep(grid).table["p_at_1"]
    >>> few < many
    True
    """
    store = RowStore() if out is None else out
    if not isinstance(store, RowStore):
        store = SweepCsv(expanded(store), fresh)
    with ExitStack() as stack:
        finished = store.finished()
        if scheduler is not None:
            runner = stack.enter_context(on_cluster(scheduler))
        grids = [grids] if isinstance(grids, Grid) else grids
        plan = plan_sweep(grids, finished, scheduler is None, workspace, progress)
        stack.enter_context(store.claimed())
        approve(plan)
        return run_plan(plan, store, runner, progress)


def plan_sweep(
    grids: Sequence[Grid],
    finished: Mapping[str, Row],
    here: bool = True,
    workspace: Workspace | None = None,
    progress: Progress = silent,
) -> SweepPlan:
    """Load and check every pair. `finished` and `here` are those of `SweepPlan`."""
    plan, pairs = SweepPlan(finished, here), [(g, pair) for g in grids for pair in g.directions]
    loader = _PairLoader(
        [pair for _, pair in pairs], workspace, lambda _, text: progress(0.0, text)
    )
    for number, (grid, pair) in enumerate(pairs, 1):
        closed = chosen_protocol(grid.protocol, has_test=pair.test is not None) == "closed"
        words = DEFAULT_WORDS if closed else max(grid.vocabulary or 0, DEFAULT_WORDS)
        data = loader.load(pair, words)
        tick = partial(progress, 0.0, f"Checking pair {number} of {len(pairs)}")
        tick()
        plan.add(grid, data, origin(data), tick)
    if not plan.rows:
        raise InputError("There is nothing to run.")
    if all(row.get("status") == SKIPPED for row in plan.rows):
        raise InputError(plan.rows[0]["error"])
    return plan


class _PairLoader:
    """Reads each language once, and gives different inputs different names in the table."""

    def __init__(self, pairs: list[Pair], workspace: Workspace | None, progress: Progress) -> None:
        self._workspace, self._progress = workspace, progress
        self._language = cache(self._load_language)
        # By identity, since lists and KeyedVectors cannot be hashed.
        self._converted: dict[int, Any] = {}
        roles: Counter[str] = Counter()
        files = set()
        for pair in pairs:
            for role, convert in _CONVERTERS.items():
                given = getattr(pair, role)
                if isinstance(given, Path | str):
                    files.add(self._file(given))
                elif given is not None and id(given) not in self._converted:
                    roles[role] += not isinstance(given, Vectors | Dictionary)
                    name = role if roles[role] < 2 else f"{role} {roles[role]}"
                    self._converted[id(given)] = convert(given, name)
        self._files_of_name = Counter(path.name for path in files if path)

    def load(self, pair: Pair, words: int) -> TaskData:
        given = {name: self._converted.get(id(each), each) for name, each in vars(pair).items()}
        source, target = (self._language(given.pop(side), words) for side in ("source", "target"))
        data = load_dictionaries(source, target, **given, workspace=self._workspace)
        training = replace(data.dictionary, name=self._name(data.dictionary, pair.dictionary))
        test = data.test and replace(data.test, name=self._name(data.test, pair.test))
        return replace(data, dictionary=training, test=test)

    def _load_language(self, given: Vectors | Path | str, words: int) -> Vectors:
        workspace, progress = self._workspace, self._progress
        loaded = load_vectors(given, max_words=words, workspace=workspace, progress=progress)
        return loaded.named(self._name(loaded, given))

    def _name(self, loaded: Vectors | Dictionary, given: object) -> str:
        """Two files of one name go by their folders too."""
        file = self._file(given)
        return with_folder(file) if file and self._files_of_name[file.name] > 1 else loaded.name

    def _file(self, given: object) -> Path | None:
        if isinstance(given, Path) or (isinstance(given, str) and self._workspace is None):
            path = expanded(given).absolute()
            return path if path.is_file() else None
        return None
