"""Whether the parts of a run that was read from a file fit each other."""

import numpy as np

from bli_core.arrays import Indices
from bli_core.evaluation.run import Run
from bli_core.matching.trace import Trace


def check_run(run: Run) -> None:
    """Raise ValueError if a shape or an index could not have come from a real run."""
    task, result, alignment = run.task, run.result, run.result.alignment
    rows, columns = len(task.source), len(task.target)
    mapped = []
    for side, mapping in ((task.source, alignment.source_map), (task.target, alignment.target_map)):
        _require(side.matrix.dtype == np.float32 and side.matrix.ndim == 2)
        _require(len(side.matrix) == len(side) > 0)
        _require(all(layer.values.dtype == np.float32 for layer in mapping.layers))
        mapped.append(mapping(side.matrix[:1]).shape)
    _require(mapped[0] == mapped[1] and len(task.gold) > 0)
    for pairs in (task.seeds, task.gold, task.listed, *(each.passed for each in alignment.rounds)):
        _require(
            pairs.shape[1:] == (2,) and _below(pairs[:, 0], rows) and _below(pairs[:, 1], columns)
        )
    _require(result.candidates.ndim == 2 and result.candidates.shape == result.scores.shape)
    _require(len(result.candidates) == len(task.test_rows) and result.candidates.size > 0)
    _require(_below(result.candidates, columns))
    for answers in (alignment.permutation, *(each.predictions for each in alignment.rounds)):
        _require(answers is None or (answers.shape == (rows,) and _below(answers + 1, columns + 1)))
    if (trace := alignment.trace) is not None:
        _require(_below(trace.source_nodes, rows) and _below(trace.target_nodes, columns))
        _check_steps(trace, (task.source.dimension, task.target.dimension))


def _check_steps(trace: Trace, dimensions: tuple[int, int]) -> None:
    size = len(trace.source_nodes)
    for step in trace.steps:
        _require(step.state.shape == dimensions and _below(step.heaviest_columns + 1, size + 1))
        _require(step.assignment is None or _below(step.assignment, size))
        for per_node in (
            trace.target_nodes,
            step.heaviest_columns,
            step.assignment,
            step.potentials,
        ):
            _require(per_node is None or per_node.shape == (size,))


def _below(indices: Indices, limit: int) -> bool:
    return bool(((indices >= 0) & (indices < limit)).all())


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("The parts of the run do not fit each other.")
