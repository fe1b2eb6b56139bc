"""MUSE's adversarial game: a map learns to fool a network that tells the languages apart."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats
from bli_core.kernels.threads import single_threaded_blas
from bli_core.methods.common.layers import dropout_mask
from bli_core.methods.muse.discriminator import Discriminator
from bli_core.progress import Progress, part

BATCH = 32
DISCRIMINATOR_RATE = 0.1
RATE_DECAY = 0.98
INPUT_DROPOUT = 0.1
SMOOTHING = 0.1
# Every row's length in the game. At length 1 the published rates learn several times slower.
LENGTH = 5
SMALLEST_GAIN = 0.01
STEPS_PER_REPORT = 20
LABELS = np.repeat(np.array([1 - SMOOTHING, SMOOTHING], np.float32), BATCH)


@dataclass(frozen=True)
class Game:
    """MUSE's adversarial game on the `sampled` words, in `epochs` of `steps` map steps at most.

    The criterion is taken among the `scored` words after each epoch, and `patience` epochs with
    hardly a gain end the game. From the second setback on, each multiplies the rate by
    `rate_shrink`. `beta` is the strength of a pull towards an orthogonal map.
    """

    hidden: int
    sampled: int
    scored: int
    epochs: int
    steps: int
    patience: int | None
    discriminator_steps: int
    map_rate: float
    rate_shrink: float
    beta: float
    steps_per_pull: int


@dataclass(frozen=True, eq=False)
class Outcome:
    """The map of the greatest criterion, and how the game ended."""

    matrix: Floats
    converged: bool
    note: str


def adversarial_map(
    source: Floats,
    target: Floats,
    game: Game,
    criterion: Callable[[Floats, Progress], float],
    rng: np.random.Generator,
    progress: Progress,
) -> Outcome:
    """Play on unit rows until the `criterion` stops rising, or for all of the game's epochs."""
    players = Players(source, target, game, rng)
    best, records = players.matrix.copy(), [-np.inf]
    rate, setbacks = game.map_rate, 0
    for epoch in range(1, game.epochs + 1):
        title = f"Adversarial epoch {epoch} of at most {game.epochs}"
        this_epoch = part(progress, (epoch - 1) / game.epochs, epoch / game.epochs, title)
        for first in range(0, game.steps, STEPS_PER_REPORT):
            this_epoch(0.9 * first / game.steps, f"Step {first + 1:,}")
            if not players.play(range(first, min(first + STEPS_PER_REPORT, game.steps)), rate):
                note = "The adversarial game diverged; refined the best map from before that."
                return Outcome(best, False, note)
        score = criterion(players.matrix, part(this_epoch, 0.9, 1))
        rate *= RATE_DECAY
        if score > records[-1]:
            best = players.matrix.copy()
        elif (setbacks := setbacks + 1) > 1:
            rate *= game.rate_shrink
        records.append(max(score, records[-1]))
        if _settled(records, game.patience):
            break
    played = f"The adversarial game ended after {epoch * game.steps:,} steps"
    if game.patience and not _settled(records, game.patience):
        return Outcome(best, False, f"{played}, the most allowed, before its criterion settled.")
    return Outcome(best, True, f"{played}; its best criterion was {records[-1]:.3f}.")


def _settled(records: list[float], patience: int | None) -> bool:
    """Whether the best criterion so far has hardly risen in the last `patience` epochs."""
    if patience is None or len(records) <= patience:
        return False
    return records[-1] - records[-1 - patience] < SMALLEST_GAIN


class Players:
    """The map and the discriminator, which take turns at gradient descent."""

    def __init__(
        self, source: Floats, target: Floats, game: Game, rng: np.random.Generator
    ) -> None:
        self.source, self.target = (LENGTH * side[: game.sampled] for side in (source, target))
        self.game, self.rng = game, rng
        self.matrix: Floats = np.eye(source.shape[1], dtype=np.float32)
        self.discriminator = Discriminator.random(source.shape[1], game.hidden, rng)

    def play(self, steps: range, rate: float) -> bool:
        """Take these steps of an epoch, and say whether the map has stayed finite."""
        with single_threaded_blas(), np.errstate(over="ignore", invalid="ignore"):
            for step in steps:
                for _ in range(self.game.discriminator_steps):
                    self._discriminate()
                self._fool(rate)
                if (step + 1) % self.game.steps_per_pull == 0:
                    self._pull_towards_orthogonal()
        return bool(np.isfinite(self.matrix).all())

    def _discriminate(self) -> None:
        rows = np.concatenate([self._batch(self.source) @ self.matrix, self._batch(self.target)])
        rows *= dropout_mask(rows.shape, INPUT_DROPOUT, self.rng)
        self.discriminator.learn(rows, LABELS, DISCRIMINATOR_RATE / len(LABELS))

    def _fool(self, rate: float) -> None:
        # The loss is a mean over both languages' rows, but the target's do not depend on the map.
        rows = self._batch(self.source)
        gradient = self.discriminator.input_gradient(rows @ self.matrix, LABELS[BATCH:])
        self.matrix -= rows.T @ (rate / len(LABELS) * gradient)

    def _pull_towards_orthogonal(self) -> None:
        beta, matrix = self.game.beta, self.matrix
        self.matrix = (1 + beta) * matrix - beta * matrix @ (matrix.T @ matrix)

    def _batch(self, side: Floats) -> Floats:
        return side[self.rng.integers(len(side), size=BATCH)]
