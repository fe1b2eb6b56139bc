"""MUSE's adversarial game: a map learns to fool a network that tells the languages apart."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import optax

from bli_core.arrays import Floats
from bli_core.methods.retrieval_paper.layers import (
    Linear,
    Weights,
    dropout_mask,
    linear,
    random_linear,
)
from bli_core.methods.retrieval_paper.presets import Muse
from bli_core.progress import Progress, part

BATCH = 32
RATE = 0.1
RATE_DECAY = 0.98
INPUT_DROPOUT = 0.1
SMOOTHING = 0.1
SLOPE = 0.2

Discriminator: TypeAlias = list[Linear]


def adversarial_map(
    source: Floats,
    target: Floats,
    settings: Muse,
    criterion: Callable[[Floats, Progress], float],
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Floats, bool]:
    """The map of the epoch with the greatest `criterion`, and whether the game stayed finite."""
    source, target = source[: settings.sampled], target[: settings.sampled]
    dimension, hidden = source.shape[1], settings.hidden
    shapes = (dimension, hidden), (hidden, hidden), (hidden, 1)
    discriminator = [random_linear(inputs, outputs, rng) for inputs, outputs in shapes]
    best: Floats = np.eye(dimension, dtype=np.float32)
    matrix: Weights = best
    best_score, rate, setbacks = -np.inf, RATE, 0

    def batch() -> tuple[Floats, Floats]:
        rows, columns = (rng.integers(len(side), size=BATCH) for side in (source, target))
        return source[rows], target[columns]

    for epoch in range(settings.epochs):
        this_epoch = part(progress, epoch / settings.epochs, (epoch + 1) / settings.epochs)
        for step in range(settings.steps):
            for _ in range(settings.discriminator_steps):
                mask = dropout_mask((2 * BATCH, dimension), INPUT_DROPOUT, rng)
                discriminator = _discriminator_step(discriminator, matrix, *batch(), mask)
            matrix = _mapping_step(discriminator, matrix, *batch(), rate, settings.orthogonalising)
            if step % 20 == 0:
                if not np.isfinite(matrix).all():
                    return best, False
                this_epoch(0.9 * step / settings.steps, f"Adversarial epoch {epoch + 1}")
        if not np.isfinite(matrix).all():
            return best, False
        score = criterion(np.array(matrix), part(this_epoch, 0.9, 1))
        rate *= RATE_DECAY
        if score > best_score:
            best, best_score = np.array(matrix), score
        elif (setbacks := setbacks + 1) > 1:
            rate /= 2
    return best, True


def _loss(discriminator: Discriminator, rows: jax.Array, source_label: float) -> jax.Array:
    """Cross-entropy on a batch of mapped source rows followed by a batch of target rows."""
    for layer in discriminator[:-1]:
        rows = jax.nn.leaky_relu(linear(layer, rows), SLOPE)
    labels = jnp.repeat(jnp.array([source_label, 1 - source_label]), BATCH)
    logits = linear(discriminator[-1], rows)[:, 0]
    return jnp.mean(optax.sigmoid_binary_cross_entropy(logits, labels))


@partial(jax.jit, donate_argnums=0)
def _discriminator_step(
    discriminator: Discriminator, matrix: jax.Array, x: jax.Array, y: jax.Array, mask: jax.Array
) -> Discriminator:
    gradient = jax.grad(_loss)(discriminator, jnp.vstack([x @ matrix, y]) * mask, 1 - SMOOTHING)
    moved: Discriminator = jax.tree.map(lambda old, by: old - RATE * by, discriminator, gradient)
    return moved


@jax.jit
def _mapping_step(
    discriminator: Discriminator,
    matrix: jax.Array,
    x: jax.Array,
    y: jax.Array,
    rate: float,
    beta: float,
) -> jax.Array:
    fooling = jax.grad(lambda w: _loss(discriminator, jnp.vstack([x @ w, y]), SMOOTHING))
    matrix = matrix - rate * fooling(matrix)
    pulled: jax.Array = (1 + beta) * matrix - beta * matrix @ (matrix.T @ matrix)
    return pulled
