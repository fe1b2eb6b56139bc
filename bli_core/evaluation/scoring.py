"""Shares of right answers, with their uncertainty."""

import math
from dataclasses import dataclass

from bli_core.arrays import Mask

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Score:
    right: int
    total: int

    @classmethod
    def of(cls, right: Mask) -> "Score":
        return cls(int(right.sum()), len(right))

    @property
    def percent(self) -> float:
        """NaN where nothing was counted."""
        return 100 * self.right / self.total if self.total else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval in percent. It covers the choice of words, not of seeds."""
        right, total, z = self.right, self.total, Z_95
        centre = right + z**2 / 2
        spread = z * math.sqrt(right * (total - right) / max(total, 1) + z**2 / 4)
        low, high = (100 * (centre + sign * spread) / (total + z**2) for sign in (-1, 1))
        return max(low, 0.0), min(high, 100.0)
