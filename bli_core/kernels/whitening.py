"""Principal component analysis, and whitening in part or in full."""

from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.mapping import unit

# Whitening would blow up the noise along axes with less than this share of the greatest variance.
VARIANCE_FLOOR = 1e-3
# An axis with less than this share of the greatest variance holds only rounding error.
EMPTY_AXIS = 1e-6


@dataclass(frozen=True, eq=False)
class PrincipalAxes:
    """Principal `axes` as columns, strongest first, and the words' centred `coordinates`."""

    axes: Floats
    variances: Floats
    coordinates: Floats

    @classmethod
    def of(cls, vectors: Floats) -> "PrincipalAxes":
        centred = vectors - vectors.mean(axis=0)
        variances, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
        variances = variances[::-1] / variances[-1] if variances[-1] > 0 else np.ones(len(axes))
        rank = int((variances > EMPTY_AXIS).sum())
        axes = np.ascontiguousarray(axes[:, ::-1][:, :rank], np.float32)
        floored = np.maximum(variances[:rank], VARIANCE_FLOOR).astype(np.float32)
        return cls(axes, floored, centred @ axes)

    @property
    def rank(self) -> int:
        return len(self.variances)

    def scales(self, power: float) -> Floats:
        """The factor on each axis that raises the singular values to `power`: 0 whitens fully."""
        return self.variances ** ((power - 1) / 2)

    def whitened(self, rows: slice | Indices, dimensions: int, power: float) -> Floats:
        """Unit rows on the strongest axes, with the singular values raised to `power`."""
        return unit(self.coordinates[rows, :dimensions] * self.scales(power)[:dimensions])
