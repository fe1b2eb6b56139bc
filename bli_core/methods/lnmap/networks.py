"""LNMap's autoencoders and mappers in JAX, and their training steps."""

from functools import partial
from typing import NamedTuple, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import optax

from bli_core.arrays import Floats
from bli_core.kernels.mapping import Mapping
from bli_core.methods.common.layers import random_linear

HIDDEN = 400
CODE = 350
INITIAL_SLOPE = 0.25

# Parameters are NumPy arrays until the first step, and JAX's after it.
Weights: TypeAlias = jax.Array | Floats
Linear: TypeAlias = tuple[Weights, Weights]

_adam = optax.scale_by_adam()


class Coder(NamedTuple):
    """Three linear layers, with one and the same PReLU after each of the first two."""

    layers: tuple[Linear, ...]
    slope: Weights

    @classmethod
    def random(cls, inputs: int, outputs: int, rng: np.random.Generator) -> "Coder":
        shapes = (inputs, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, outputs)
        layers = tuple(random_linear(*shape, rng) for shape in shapes)
        return cls(layers, np.full(1, INITIAL_SLOPE, np.float32))

    @classmethod
    def computing(cls, matrices: list[Floats]) -> "Coder":
        """The coder that is the product of three matrices: with slope 1, a PReLU does nothing."""
        layers = (
            (each.astype(np.float32), np.zeros(each.shape[1], np.float32)) for each in matrices
        )
        return cls(tuple(layers), np.ones(1, np.float32))

    def __call__(self, rows: jax.Array, masks: jax.Array | None = None) -> jax.Array:
        for number, layer in enumerate(self.layers[:-1]):
            rows = linear(layer, rows) * (1 if masks is None else masks[number])
            rows = jnp.where(rows > 0, rows, self.slope * rows)
        return linear(self.layers[-1], rows)

    def after(self, mapping: Mapping) -> Mapping:
        """`mapping`, then this coder in NumPy."""
        for layer in self.layers[:-1]:
            mapping = _then_linear(mapping, layer).then("prelu", np.asarray(self.slope))
        return _then_linear(mapping, self.layers[-1])


class Autoencoder(NamedTuple):
    encoder: Coder
    decoder: Coder

    def decode(self, codes: jax.Array, masks: jax.Array) -> jax.Array:
        return jnp.tanh(self.decoder(codes, masks))


class Mapper(NamedTuple):
    """From one language's codes to the other's, through one tanh layer."""

    first: Linear
    second: Linear

    @classmethod
    def identity(cls) -> "Mapper":
        first, second = (
            (np.eye(inputs, outputs, dtype=np.float32), np.zeros(outputs, np.float32))
            for inputs, outputs in ((CODE, HIDDEN), (HIDDEN, CODE))
        )
        return cls(first, second)

    def __call__(self, codes: jax.Array, mask: jax.Array | float = 1) -> jax.Array:
        return linear(self.second, jnp.tanh(linear(self.first, codes) * mask))

    def after(self, mapping: Mapping) -> Mapping:
        """`mapping`, then this mapper in NumPy."""
        return _then_linear(_then_linear(mapping, self.first).then("tanh"), self.second)


class Learner(NamedTuple):
    """An autoencoder with its Adam state."""

    network: Autoencoder
    moments: optax.OptState

    @classmethod
    def of(cls, network: Autoencoder) -> "Learner":
        return cls(network, _adam.init(network))

    def wait(self) -> None:
        """Let JAX finish the steps that it has queued, so that progress reports are true."""
        jnp.asarray(self.network.encoder.slope).block_until_ready()

    def stepped(self, gradient: Autoencoder, rate: float) -> "Learner":
        direction, moments = _adam.update(gradient, self.moments)
        return Learner(
            jax.tree.map(lambda old, by: old - rate * by, self.network, direction), moments
        )


@partial(jax.jit, donate_argnums=0)
def pretraining_step(learner: Learner, rows: jax.Array, masks: jax.Array, rate: float) -> Learner:
    """One step on the reconstruction error. `masks` are those of the four hidden layers."""

    def loss(network: Autoencoder) -> jax.Array:
        return _mse(network.decode(network.encoder(rows, masks[:2]), masks[2:]), rows)

    return learner.stepped(jax.grad(loss)(learner.network), rate)


@jax.jit
def encode(encoder: Coder, rows: jax.Array, masks: jax.Array) -> jax.Array:
    return encoder(rows, masks)


@partial(jax.jit, donate_argnums=(0, 1))
def mapping_step(
    learner: Learner,
    mappers: tuple[Mapper, Mapper],
    rows: jax.Array,
    wanted_codes: jax.Array,
    masks: tuple[jax.Array, jax.Array],
    rates: tuple[float, float],
) -> tuple[Learner, tuple[Mapper, Mapper]]:
    """One step on the three losses. `masks` and `rates` are the autoencoder's and the mappers'."""
    coder_masks, mapper_masks = masks

    def loss(network: Autoencoder, mappers: tuple[Mapper, Mapper]) -> jax.Array:
        codes = network.encoder(rows, coder_masks[:2])
        there = mappers[0](codes, mapper_masks[0])
        back = mappers[1](there, mapper_masks[1])
        rebuilt = network.decode(back, coder_masks[2:])
        return _mse(there, wanted_codes) + _mse(back, codes) + _mse(rebuilt, rows)

    for_network, for_mappers = jax.grad(loss, (0, 1))(learner.network, mappers)
    moved = jax.tree.map(lambda old, by: old - rates[1] * by, mappers, for_mappers)
    return learner.stepped(for_network, rates[0]), moved


def linear(layer: Linear, rows: jax.Array) -> jax.Array:
    return rows @ layer[0] + layer[1]


def _mse(found: jax.Array, wanted: jax.Array) -> jax.Array:
    return jnp.mean((found - wanted) ** 2)


def _then_linear(mapping: Mapping, layer: Linear) -> Mapping:
    return mapping.then("multiply", np.asarray(layer[0])).then("add", np.asarray(layer[1]))
