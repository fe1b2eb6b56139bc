"""The random draws that the neural networks share."""

import numpy as np

from bli_core.arrays import Floats


def random_linear(inputs: int, outputs: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """A matrix and a bias, drawn as PyTorch draws them."""
    drawn = (rng.uniform(-1, 1, (inputs + 1, outputs)) / np.sqrt(inputs)).astype(np.float32)
    return drawn[:-1], drawn[-1]


def dropout_mask(shape: tuple[int, ...], rate: float, rng: np.random.Generator) -> Floats:
    """Factors that zero a share `rate` of a layer and keep its mean.

    NumPy draws these several times faster than JAX does on a CPU.
    """
    return (rng.random(shape, np.float32) >= rate) * np.float32(1 / (1 - rate))
