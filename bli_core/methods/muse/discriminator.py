"""MUSE's discriminator and its gradients. At this size NumPy's steps cost less than JAX's."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit

from bli_core.arrays import Floats
from bli_core.methods.common.layers import random_linear

SLOPE = 0.2


@dataclass(frozen=True, eq=False)
class Discriminator:
    """Matrices and biases with leaky ReLUs between them, which give the logit of "source".

    Its loss is the cross-entropy with `labels`, summed over the `rows`.
    """

    layers: list[tuple[Floats, Floats]]

    @classmethod
    def random(cls, dimension: int, hidden: int, rng: np.random.Generator) -> "Discriminator":
        return cls(
            [random_linear(*shape, rng) for shape in pairwise((dimension, hidden, hidden, 1))]
        )

    def learn(self, rows: Floats, labels: Floats, rate: float) -> None:
        """Take one step down the loss, in place."""
        inputs, errors = self._backpropagated(rows, labels)
        for (matrix, bias), seen, error in zip(self.layers, inputs, errors, strict=True):
            error *= rate
            matrix -= seen.T @ error
            bias -= error.sum(axis=0)

    def input_gradient(self, rows: Floats, labels: Floats) -> Floats:
        _, errors = self._backpropagated(rows, labels)
        return errors[0] @ self.layers[0][0].T

    def _backpropagated(self, rows: Floats, labels: Floats) -> tuple[list[Floats], list[Floats]]:
        """Each layer's input, and the loss's gradient at its output before the ReLU."""
        inputs, slopes = [rows], []
        for matrix, bias in self.layers[:-1]:
            output = inputs[-1] @ matrix + bias
            slopes.append(np.maximum(output > 0, np.float32(SLOPE)))
            inputs.append(output * slopes[-1])
        matrix, bias = self.layers[-1]
        errors = [expit(inputs[-1] @ matrix + bias) - labels[:, None]]
        for (matrix, _), slope in zip(self.layers[:0:-1], slopes[::-1], strict=True):
            errors.insert(0, errors[0] @ matrix.T * slope)
        return inputs, errors
