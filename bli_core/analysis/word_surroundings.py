"""One word's true neighbours, and how well a picture keeps them."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.projection import Positions, principal_axes
from bli_core.arrays import Floats, Indices
from bli_core.evaluation.run import Run


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Source `rows`, the word itself first, then target `columns`, nearest first.

    The other arrays run over both in that order. `places` are by cosine within each word's own
    language, and `picture_places` by distance on the whole map.
    """

    rows: Indices
    columns: Indices
    vectors: Floats
    map_points: Floats
    cosines: Floats
    places: Indices
    picture_places: Indices

    def fitted_points(self) -> Floats:
        """The best flat picture of these words alone."""
        return self.vectors @ principal_axes(self.vectors, 2)[0]

    def kept(self, count: int) -> int:
        """How many of the `count` nearest targets are also the `count` nearest on the map."""
        targets = slice(len(self.rows), None)
        return int((np.maximum(self.places, self.picture_places)[targets] <= count).sum())

    def fidelity(self, points: Floats) -> float:
        """Spearman's correlation between the words' true distances and those of `points`."""
        upper = np.triu_indices(len(points), 1)
        true = -(self.vectors @ self.vectors.T)[upper]
        drawn = np.linalg.norm(points[:, None] - points, axis=2)[upper]
        return float(np.corrcoef(true.argsort().argsort(), drawn.argsort().argsort())[0, 1])


def surroundings(run: Run, picture: Positions, row: int, count: int, also: Indices) -> Surroundings:
    """The `count` nearest words of each language in the shared space, and the targets `also`."""
    space, here = run.space, picture.source[row]
    chosen, parts = [], []
    sides = ((space.source, picture.source), (space.target, picture.target))
    for is_target, (vectors, points) in enumerate(sides):
        cosines = vectors @ space.source[row]
        closeness = -np.linalg.norm(points - here, axis=1)
        if not is_target:
            cosines[row], closeness[row] = 2, 1
        words = np.argsort(-cosines, kind="stable")[: count + (not is_target)]
        if is_target:
            words = np.union1d(words, also)
            words = words[np.argsort(-cosines[words], kind="stable")]
        places = [(by > by[words, None]).sum(axis=1) + is_target for by in (cosines, closeness)]
        chosen.append(words)
        parts.append((vectors[words], points[words], np.minimum(cosines[words], 1), *places))
    return Surroundings(chosen[0], chosen[1], *map(np.concatenate, zip(*parts, strict=True)))
