"""Entropic transport between equal masses, on a kernel that keeps only the entries that matter.

The plan is `exp(inverse_temperature * score + potentials[column])`, with rows scaled to sum to 1.
Sinkhorn rounds move the potentials until the columns do too. They run on the entries near each
row's largest, and those are chosen afresh until the potentials barely move.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bli_core.arrays import Floats, Indices
from bli_core.kernels.compiling import kernel
from bli_core.kernels.scores import Scores
from bli_core.kernels.screening import Screening
from bli_core.kernels.truncation import rescaled, truncated_plan

# An entry is dropped below exp(-MARGIN) * tolerance of its row's largest.
MARGIN = 4.0
# The share of that depth by which a potential may move before the entries are chosen again.
REACH = 0.8
# Potentials that moved by less than this on average leave the choice of entries as it is.
SMALL_SHIFT = 0.7
# Rounds are cheap, so they aim at this share of the tolerance.
AIM = 0.4
ROUNDS_PER_KERNEL = 25
MAX_ROUNDS = 5000
OVERRELAXATION = 1.6
# A start that misplaces more than this much mass per column is replaced by a rough solution.
POOR_START = 0.9
SUBSAMPLE_STRIDE = 5
SMALLEST_SUBSAMPLE, LARGEST_SUBSAMPLE = 60, 2000
# How far, in the exponent, the rough scores that choose the entries may usually be off: this over
# the root of the size, since a larger problem has more entries near each row's largest.
SLACK = 450.0
NEGLIGIBLE = 1e-4


@dataclass(frozen=True)
class Transport:
    """A plan whose rows sum to one. If `converged`, its columns do too, within the tolerance."""

    plan: csr_array
    potentials: Floats
    converged: bool


def transport(
    scores: Scores | Screening,
    inverse_temperature: float,
    *,
    tolerance: float = 1e-2,
    potentials: Floats | None = None,
) -> Transport:
    """The doubly stochastic P that maximises `<P, scores> + entropy(P) / inverse_temperature`.

    `tolerance` bounds the mean error of the column sums; `potentials` is a warm start.
    """
    screening = scores if isinstance(scores, Screening) else Screening(scores)
    size = screening.scores.shape[0]
    screen = screening.screen(
        SLACK / size**0.5 / inverse_temperature, NEGLIGIBLE / inverse_temperature
    )
    depth = MARGIN - np.log(tolerance)
    potentials = np.zeros(size) if potentials is None else potentials
    rounds, first = 0, True
    while True:
        plan = truncated_plan(screen, inverse_temperature, potentials, depth)
        error = _column_error(plan)
        if error < (AIM * tolerance if first else tolerance) or rounds >= MAX_ROUNDS:
            return Transport(plan, potentials, error < tolerance)
        if first and error > POOR_START:
            potentials = _rough_potentials(screen.rough, inverse_temperature)
        else:
            shift, used = _sinkhorn_rounds(
                plan.indptr, plan.indices, plan.data, AIM * tolerance, REACH * depth
            )
            shift -= shift.mean()
            potentials, rounds = potentials + shift, rounds + used
            if np.abs(shift).mean() < SMALL_SHIFT:
                plan = rescaled(plan, shift)
                if _column_error(plan) < tolerance:
                    return Transport(plan, potentials, True)
        first = False
        del plan  # Or it would be held while the next is built.


def _column_error(plan: csr_array) -> float:
    return float(np.abs(np.ones(plan.shape[0], plan.dtype) @ plan - 1).mean())


def _rough_potentials(scores: Scores, inverse_temperature: float) -> Floats:
    """Potentials that bring each column level with the best of some row.

    A large problem first takes its rows' levels from the solution of a subsample.
    """
    size = scores.shape[0]
    large = size >= SUBSAMPLE_STRIDE * SMALLEST_SUBSAMPLE
    stride = max(SUBSAMPLE_STRIDE, size // LARGEST_SUBSAMPLE) if large else 1
    some_rows = scores.take(np.arange(0, size, stride))
    corner = np.concatenate(
        some_rows.map(lambda _, block: block[:, ::stride] * inverse_temperature)
    )
    if large:
        coarse = transport(Scores.of(corner), 1.0, tolerance=3e-2)
        corner += coarse.potentials.astype(corner.dtype)
    levels = corner.max(axis=1, keepdims=True) / inverse_temperature
    peaks = some_rows.map(lambda rows, block: (block - levels[rows]).max(axis=0))
    potentials: Floats = -inverse_temperature * np.max(peaks, axis=0).astype(np.float64)
    return potentials


@kernel(fastmath={"reassoc", "contract"})
def _sinkhorn_rounds(
    starts: Indices, columns: Indices, weights: Floats, tolerance: float, reach: float
) -> tuple[Floats, int]:
    """How far each potential should move, at most by `reach`, and the rounds that took."""
    size = len(starts) - 1
    shift = np.zeros(size)
    row_scaling, scaling, sums = np.ones(size), np.ones(size), np.zeros(size)
    for done in range(ROUNDS_PER_KERNEL):
        for i in range(size):
            row_columns, row = (
                columns[starts[i] : starts[i + 1]],
                weights[starts[i] : starts[i + 1]],
            )
            total = 0.0
            for entry in range(len(row)):
                total += row[entry] * scaling[np.uint32(row_columns[entry])]
            factor = row_scaling[i] = row_scaling[i] * np.exp(_correction(total * row_scaling[i]))
            for entry in range(len(row)):
                sums[np.uint32(row_columns[entry])] += row[entry] * factor
        error = 0.0
        for j in range(size):
            mass, sums[j] = sums[j] * scaling[j], 0.0
            error += abs(mass - 1)
            shift[j] = min(max(shift[j] + _correction(mass), -reach), reach)
            scaling[j] = np.exp(shift[j])
        if error < tolerance * size:
            return shift, done + 1
    return shift, ROUNDS_PER_KERNEL


@kernel()
def _correction(mass: float) -> float:
    """The log factor that brings a sum to one, overshot where that still raises the dual."""
    return float(-np.log(mass + 1e-30) * (OVERRELAXATION if mass > 0.6 else 1.0))
