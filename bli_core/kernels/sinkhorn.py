"""Entropic transport between equal masses, on a kernel that keeps only the entries that matter.

The plan is `exp(sharpness * score + potentials[column])` with each row scaled to sum to one.
Sinkhorn rounds move the potentials until the columns do too. They run on the entries near each
row's largest, and those are chosen afresh until a new choice needs no further round.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores

# An entry is dropped below exp(-MARGIN) * tolerance of its row's largest.
MARGIN = 4.0
# The share of that depth by which a potential may move before the entries are chosen again.
REACH = 0.8
ROUNDS_PER_KERNEL = 25
MAX_ROUNDS = 5000
OVERRELAXATION = 1.6
# A start that misplaces more than this much mass per column is replaced by a rough solution.
POOR_START = 0.9
SUBSAMPLE_STRIDE = 5
SMALLEST_SUBSAMPLE, LARGEST_SUBSAMPLE = 60, 2000
LANES = 128


@dataclass(frozen=True)
class Transport:
    """A plan whose rows sum to one. If `converged`, its columns do too, within the tolerance."""

    plan: csr_array
    potentials: Floats
    converged: bool


def transport(
    scores: Scores,
    sharpness: float,
    *,
    tolerance: float = 1e-2,
    potentials: Floats | None = None,
) -> Transport:
    """The doubly stochastic P that maximises `<P, scores> + entropy(P) / sharpness`.

    `tolerance` bounds the mean error of the column sums; `potentials` is a warm start.
    """
    size = scores.shape[0]
    depth = MARGIN - np.log(tolerance)
    potentials = np.zeros(size) if potentials is None else potentials
    rounds = 0
    for attempt in count():
        plan = _truncated_plan(scores, sharpness, potentials, depth)
        error = np.abs(np.bincount(plan.indices, plan.data, size) - 1).mean()
        if error < tolerance or rounds >= MAX_ROUNDS:
            break
        if attempt == 0 and error > POOR_START:
            potentials = _rough_potentials(scores, sharpness)
            continue
        shift, used = _sinkhorn_rounds(
            plan.indptr, plan.indices, plan.data, 0.7 * tolerance, REACH * depth
        )
        potentials = potentials + shift - shift.mean()
        rounds += used
    return Transport(plan, potentials, bool(error < tolerance))


def _rough_potentials(scores: Scores, sharpness: float) -> Floats:
    """Potentials that bring each column level with the best of some row.

    A large problem first takes its rows' levels from the solution of a subsample.
    """
    large = scores.shape[0] >= SUBSAMPLE_STRIDE * SMALLEST_SUBSAMPLE
    stride = max(SUBSAMPLE_STRIDE, scores.shape[0] // LARGEST_SUBSAMPLE)
    sample = slice(0, None, stride if large else 1)
    some_rows = scores.rows(sample) * sharpness
    corner = some_rows[:, sample]
    if large:
        coarse = transport(Scores.of(corner), 1.0, tolerance=3e-2)
        corner = corner + coarse.potentials.astype(corner.dtype)
    some_rows -= corner.max(axis=1, keepdims=True)
    potentials: Floats = -some_rows.max(axis=0).astype(np.float64)
    return potentials


def _truncated_plan(
    scores: Scores, sharpness: float, potentials: Floats, depth: float
) -> csr_array:
    def truncate(_: slice, block: Floats) -> tuple[Indices, Indices, Floats]:
        real = block.dtype.type
        offsets = (potentials / sharpness).astype(real)
        counts, columns, gaps = _near_row_maximum(block, offsets, real(depth / sharpness))
        weights = np.exp(gaps * real(sharpness))
        weights /= np.repeat(np.add.reduceat(weights, np.cumsum(counts) - counts), counts)
        return counts, columns, weights

    counts, columns, weights = map(np.concatenate, zip(*scores.map(truncate), strict=True))
    starts = np.cumulative_sum(counts, dtype=np.int32, include_initial=True)
    return csr_array((weights, columns, starts), scores.shape)


@njit(cache=True, nogil=True, fastmath={"nnan", "nsz"})
def _near_row_maximum(
    block: Floats, offsets: Floats, depth: np.floating
) -> tuple[Indices, Indices, Floats]:
    """Per row, the count, columns and gaps of `block + offsets` within `depth` of the maximum."""
    size = block.shape[1]
    counts = np.empty(len(block), np.int32)
    columns = np.empty(block.size + 1, np.int32)
    gaps = np.empty(block.size + 1, block.dtype)
    # Maxima of interleaved lanes run as vector code, and tell which lanes need a second look.
    peaks = np.empty(min(LANES, size), block.dtype)
    kept = 0
    for i in range(len(block)):
        row = block[i]
        for lane in range(len(peaks)):
            peaks[lane] = -np.inf
        for start in range(0, size, LANES):
            part, part_offsets = row[start : start + LANES], offsets[start : start + LANES]
            for lane in range(len(part)):
                value = part[lane] + part_offsets[lane]
                peaks[lane] = value if value > peaks[lane] else peaks[lane]
        peak = peaks[0]
        for value in peaks:
            peak = max(peak, value)
        floor, first = peak - depth, kept
        for lane in range(len(peaks)):
            if peaks[lane] >= floor:
                for j in range(lane, size, LANES):
                    value = row[j] + offsets[j]
                    columns[kept], gaps[kept] = j, value - peak
                    kept += value >= floor
        counts[i] = kept - first
    return counts, columns[:kept].copy(), gaps[:kept]


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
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


@njit(cache=True, nogil=True)
def _correction(mass: float) -> float:
    """The log factor that brings a sum to one, overshot where that still raises the dual."""
    return float(-np.log(mass + 1e-30) * (OVERRELAXATION if mass > 0.6 else 1.0))
