"""Procrustes with more and more seeds, scored on the seeds and on words it has not seen."""

from dataclasses import dataclass

import numpy as np

from bli_core.analysis.tour.words import SEEDS, TourWords
from bli_core.evaluation.scoring import Score
from bli_core.kernels.threads import single_threaded_blas
from bli_core.retrieval.space import SharedSpace

SEED_COUNTS = (5, 10, 25, 50, 100, 200, 300, 500, SEEDS)


@dataclass(frozen=True)
class SeedFit:
    """P@1 by CSLS among the tour's pairs. `spanned` is the mean percentage of a test word's
    squared length that lies in the directions which the seeds fix."""

    seeds: int
    on_seeds: Score
    on_test: Score
    spanned: float


@single_threaded_blas()
def seed_fits(tour: TourWords) -> dict[int, SeedFit]:
    """The test words are the same for each of `SEED_COUNTS`."""
    source, target = tour.vectors()
    everyone = np.arange(len(source))
    # The first k columns of this basis span the first k seeds.
    basis = np.linalg.qr(source[: source.shape[1]].T)[0]
    shares = np.square(source[SEEDS:] @ basis).mean(axis=0)
    fits = {}
    for count in SEED_COUNTS:
        space = SharedSpace.of(source @ tour.rotation(count), target)
        right = space.nearest(everyone, 1)[0][:, 0] == everyone
        spanned = 100 * float(shares[:count].sum())
        fits[count] = SeedFit(count, Score.of(right[:count]), Score.of(right[SEEDS:]), spanned)
    return fits
