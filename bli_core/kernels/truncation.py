"""The entries of a transport plan that matter, as a sparse matrix of bounded size."""

import numpy as np
from scipy.sparse import csr_array

from bli_core.arrays import Floats, Indices
from bli_core.kernels.compiling import kernel
from bli_core.kernels.scores import PLAN_ENTRIES
from bli_core.kernels.screening import Screen
from bli_core.kernels.topk import CHUNK

LANES = 128


def truncated_plan(
    screen: Screen, inverse_temperature: float, potentials: Floats, depth: float
) -> csr_array:
    """Row softmax of `inverse_temperature * scores + potentials`, down to `depth` below a peak."""
    size, real, slack = len(potentials), screen.rough.dtype.type, screen.slack
    offsets, most = (potentials / inverse_temperature).astype(real), PLAN_ENTRIES // size
    # The same draws in every call, or the sample would never settle.
    row_draws, column_draws = np.random.default_rng(0).random((2, size), np.float32)

    def truncate(rows: slice, block: Floats) -> tuple[Indices, Indices, Floats]:
        counts, columns, gaps = _near_row_maximum(
            block,
            screen.left[rows],
            screen.right,
            slack[rows],
            offsets,
            real(depth / inverse_temperature),
        )
        weights = _normalised(np.exp(gaps * real(inverse_temperature)), counts)
        if counts.max() > most:
            # In a row with too many entries, a fair sample of the light ones stands in for them.
            least = np.repeat(np.where(counts > most, real(1 / most), real(0)), counts)
            draws = np.repeat(row_draws[rows], counts) + column_draws[columns]
            kept = (weights >= least * (draws - np.floor(draws))) | (gaps == 0)
            counts = _row_sums(kept, counts).astype(np.int32)
            columns = columns[kept]
            weights = _normalised(np.maximum(weights[kept], least[kept]), counts)
        return counts, columns, weights

    counts, columns, weights = map(np.concatenate, zip(*screen.rough.map(truncate), strict=True))
    starts = np.cumulative_sum(counts, dtype=np.int32, include_initial=True)
    return csr_array((weights, columns, starts), screen.rough.shape)


def rescaled(plan: csr_array, shift: Floats) -> csr_array:
    """The same entries, after the potentials have moved by `shift`."""
    weights = np.exp(shift).astype(plan.dtype)[plan.indices]
    weights *= plan.data
    weights = _normalised(weights, np.diff(plan.indptr))
    return csr_array((weights, plan.indices, plan.indptr), plan.shape)


def _row_sums(values: np.ndarray, counts: Indices) -> np.ndarray:
    return np.add.reduceat(values, np.cumsum(counts) - counts)


def _normalised(weights: Floats, counts: Indices) -> Floats:
    weights /= np.repeat(_row_sums(weights, counts), counts)
    return weights


@kernel(fastmath={"nnan", "nsz"})
def _near_row_maximum(
    rough: Floats, left: Floats, right: Floats, slack: Floats, offsets: Floats, depth: np.floating
) -> tuple[Indices, Indices, Floats]:
    """Per row, the count, columns and gaps of `scores + offsets` within `depth` of the maximum."""
    counts = np.empty(len(rough), np.int32)
    columns = np.empty(rough.size + 1, np.int32)
    gaps = np.empty(rough.size + 1, rough.dtype)
    lanes = np.empty(min(LANES, rough.shape[1]), rough.dtype)
    kept = 0
    for i in range(len(rough)):
        row, first = rough[i], kept
        j = _best_column(row, offsets, lanes)
        # One exact score is a floor under the maximum.
        floor = row[j] + offsets[j] - max(slack[i] - _dot(left[i], right[j]), 0) - depth
        for start in range(0, len(row), CHUNK):
            chunk, chunk_offsets = row[start : start + CHUNK], offsets[start : start + CHUNK]
            entrants = np.int32(0)
            for j in range(len(chunk)):
                entrants += chunk[j] + chunk_offsets[j] >= floor
            if entrants:
                for j in range(len(chunk)):
                    columns[kept] = start + j
                    kept += chunk[j] + chunk_offsets[j] >= floor
        for entry in range(first, kept):
            j = columns[entry]
            gaps[entry] = row[j] + offsets[j] + _dot(left[i], right[j])
        peak, found, kept = gaps[first:kept].max(), kept, first
        for entry in range(first, found):
            columns[kept], gaps[kept] = columns[entry], gaps[entry] - peak
            kept += gaps[kept] >= -depth
        counts[i] = kept - first
    return counts, columns[:kept].copy(), gaps[:kept]


@kernel(fastmath={"nnan", "nsz"})
def _best_column(row: Floats, offsets: Floats, lanes: Floats) -> int:
    """Where `row + offsets` is largest. Maxima of interleaved `lanes` run as vector code."""
    for lane in range(len(lanes)):
        lanes[lane] = -np.inf
    for start in range(0, len(row), LANES):
        part, part_offsets = row[start : start + LANES], offsets[start : start + LANES]
        for lane in range(len(part)):
            value = part[lane] + part_offsets[lane]
            lanes[lane] = value if value > lanes[lane] else lanes[lane]
    best = int(lanes.argmax())
    for j in range(best, len(row), LANES):
        best = j if row[j] + offsets[j] > row[best] + offsets[best] else best
    return best


@kernel(fastmath={"reassoc", "contract"})
def _dot(left: Floats, right: Floats) -> np.floating:
    total: np.floating = left.dtype.type(0)
    for axis in range(len(left)):
        total += left[axis] * right[axis]
    return total
