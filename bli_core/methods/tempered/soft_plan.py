"""Dense soft matchings.

The sparse transport kernel keeps the few entries near each row's largest. The plans of annealing
are too spread out for that, and need only rough balance, as the next step corrects it.
"""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores, multiply
from bli_core.kernels.threads import map_row_blocks

SINKHORN_ROUNDS = 3
# Smaller weights would lead to denormal numbers, which are slow.
LOWEST_EXPONENT = -30.0


@dataclass(frozen=True, eq=False)
class SoftPlan:
    """`kernel` with its columns times `scaling`, and each row then scaled to sum to one."""

    kernel: Floats
    scaling: Floats

    @classmethod
    def balanced(cls, log_odds: Scores, previous: "SoftPlan | None" = None) -> "SoftPlan":
        """A few Sinkhorn rounds on `exp(log_odds)`. It takes over the memory of `previous`."""
        if previous is not None and previous.kernel.shape == log_odds.shape:
            kernel, scaling = previous.kernel, previous.scaling
        else:
            kernel = np.empty(log_odds.shape, np.float32)
            scaling = np.ones(log_odds.shape[1], np.float32)

        def column_sums(rows: slice) -> Floats:
            sums: Floats = (1 / (kernel[rows] @ scaling)) @ kernel[rows]
            return sums

        def exponentiate(rows: slice, block: Floats) -> Floats:
            weights = np.subtract(block, block.max(axis=1, keepdims=True), out=kernel[rows])
            np.exp(np.maximum(weights, LOWEST_EXPONENT, out=weights), out=weights)
            return column_sums(rows)

        for done in range(SINKHORN_ROUNDS):
            parts = map_row_blocks(column_sums, len(kernel)) if done else log_odds.map(exponentiate)
            sums = np.sum(parts, axis=0)
            scaling = sums.min() / sums
        return cls(kernel, scaling)

    def __len__(self) -> int:
        return len(self.kernel)

    def images(self, targets: Floats) -> Floats:
        """Each row's mean of `targets` under the plan."""
        weighted = self.scaling[:, None] * np.column_stack([targets, np.ones_like(self.scaling)])
        sums = multiply(self.kernel, weighted)
        return sums[:, :-1] / sums[:, -1:]

    def heaviest(self) -> tuple[Indices, Indices]:
        """Each row's heaviest column, and those (k, 2) pairs that no row outweighs.

        Unlike mutual neighbours, several rows can tie for a column, and all of them are kept.
        """

        def peaks(rows: slice) -> tuple[Indices, Floats, Floats]:
            weights = self.kernel[rows] * self.scaling
            weights /= weights.sum(axis=1, keepdims=True)
            return weights.argmax(axis=1), weights.max(axis=1), weights.max(axis=0)

        best, row_peaks, column_peaks = zip(*map_row_blocks(peaks, len(self)), strict=True)
        columns = np.concatenate(best)
        rows = np.flatnonzero(np.concatenate(row_peaks) == np.max(column_peaks, axis=0)[columns])
        return columns, np.column_stack([rows, columns[rows]])
