"""How close two words are under maps that were fitted without either word's own pair.

A map has so many parameters that it memorises the pairs it was fitted to, most of all in a small
vocabulary. So ridge regressions are fitted, in both directions, to the alignment's mutual nearest
neighbours, and each of those words is placed by its leave-one-out prediction.
"""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.mapping import Mapping, unit, unit_centre_unit
from bli_core.kernels.threads import map_row_blocks, single_threaded_blas
from bli_core.kernels.whitening import PrincipalAxes
from bli_core.methods.alignment import Alignment

# What is usual in a space is measured on this many of its first words.
FREQUENT_WORDS = 4000
PAIRS_PER_DIMENSION = 2
FEWEST_DIMENSIONS = 8
# The singular values are raised to this power: half-way to whitening.
WHITENING_POWER = 0.5
RIVALS = 1000


@dataclass(frozen=True, eq=False)
class _Regression:
    """From one language to the other. `own_shares` is what each word's pair added to its image."""

    matrix: Floats
    whitening: Mapping
    weights: Floats
    own_shares: Floats

    @classmethod
    def fitted(
        cls, matrix: Floats, whitening: Mapping, rows: Indices, outputs: Floats
    ) -> "_Regression":
        inputs = whitening(matrix[rows])
        # As large as the mean eigenvalue of the Gram matrix.
        ridge = len(inputs) / inputs.shape[1] * np.eye(inputs.shape[1])
        solved = np.linalg.solve(inputs.T @ inputs + ridge, inputs.T).astype(np.float32)
        own_shares = np.zeros((FREQUENT_WORDS + 1, outputs.shape[1]), np.float32)
        own_shares[rows] = np.einsum("ij,ji->i", inputs, solved)[:, None] * outputs
        return cls(matrix, whitening, solved @ outputs, own_shares)

    def placed(self, rows: Indices) -> tuple[Floats, Floats]:
        """Unit rows in the words' own space, and their images in the other."""
        own = self.whitening(self.matrix[rows])
        return own, unit(own @ self.weights - self.own_shares[rows.clip(None, FREQUENT_WORDS)])


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A pair's held-out similarity is the mean of its cosines in the two languages' spaces."""

    forward: _Regression
    backward: _Regression

    @classmethod
    def of(cls, source: Floats, target: Floats, alignment: Alignment) -> "HeldOut":
        """`source` and `target` are the raw vectors, most frequent first."""
        with single_threaded_blas():
            space = alignment.space(source[:FREQUENT_WORDS], target[:FREQUENT_WORDS])
            pairs = space.mutual_neighbours()
            rows, columns = pairs.T
            dimensions = max(len(pairs) // PAIRS_PER_DIMENSION, FEWEST_DIMENSIONS)
            left, right = (_whitening(side, dimensions) for side in (source, target))
            return cls(
                _Regression.fitted(source, left, rows, right(target[columns])),
                _Regression.fitted(target, right, columns, left(source[rows])),
            )

    def similarities(self, columns: Indices) -> Floats:
        """Of every source word to each target in its row of `columns`."""
        rows, targets = np.arange(len(columns)), self._targets(np.arange(columns.max() + 1))

        def of_block(block: slice) -> Floats:
            found: Floats = np.einsum(
                "ij,ikj->ik", self._sources(rows[block]), targets[columns[block]]
            )
            return found

        return np.concatenate(map_row_blocks(of_block, len(rows)))

    def outranked(self, pairs: Indices) -> Floats:
        """For each pair, the share of frequent targets that lie closer to its source word.

        That is near 0 for a translation, and spread evenly from 0 to 1 for unrelated words.
        """
        frequent = min(len(self.backward.matrix), FREQUENT_WORDS)
        rivals = np.arange(0, frequent, -(-frequent // RIVALS))
        rival_vectors = self._targets(rivals)

        def of_block(block: slice) -> Floats:
            rows, columns = pairs[block].T
            sources = self._sources(rows)
            own = np.einsum("ij,ij->i", sources, self._targets(columns))
            closer = (sources @ rival_vectors.T > own[:, None]) & (rivals != columns[:, None])
            shares: Floats = closer.mean(axis=1)
            return shares

        return np.concatenate(map_row_blocks(of_block, len(pairs)))

    def _sources(self, rows: Indices) -> Floats:
        return np.hstack(self.forward.placed(rows)) / 2

    def _targets(self, columns: Indices) -> Floats:
        return np.hstack(self.backward.placed(columns)[::-1])


def _whitening(matrix: Floats, dimensions: int) -> Mapping:
    """To unit rows on the strongest principal axes of the frequent words."""
    normalise = unit_centre_unit(matrix[:FREQUENT_WORDS])
    principal = PrincipalAxes.of(normalise(matrix[:FREQUENT_WORDS]))
    scaled_axes = principal.axes * principal.scales(WHITENING_POWER)
    return normalise.then("multiply", scaled_axes[:, :dimensions]).then("unit")
