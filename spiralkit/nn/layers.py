"""A dense layer, forward and backward, and the mask that dropout lays over one.

`a.dot(b)` is `a @ b`. NumPy starts it sooner, which shows on arrays as small as ours.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from spiralkit.arguments import Array

# A bias is a weight whose input is always 1. These are its inputs, kept for the next batch.
ones = lru_cache(maxsize=8)(np.ones)


class Dense:
    """Every input feeds every output: z = x @ W + b.

    The layer owns no numbers. It looks at its stretch of the network's flat `parameters` and
    `gradient` vectors, so a change made through either view shows in both.
    """

    def __init__(self, inputs: int, outputs: int, parameters: Array, gradient: Array) -> None:
        self.weights = parameters[:-outputs].reshape(inputs, outputs)
        self.biases = parameters[-outputs:]
        self.weight_gradient = gradient[:-outputs].reshape(inputs, outputs)
        self.bias_gradient = gradient[-outputs:]

    def forward(self, x: Array) -> Array:
        z = x.dot(self.weights)  # (examples, outputs)
        z += self.biases
        return z

    def find_gradients(self, x: Array, dz: Array) -> None:
        """Given the loss's gradient for z, store its gradients for W and b."""
        x.T.dot(dz, out=self.weight_gradient)  # (inputs, outputs)
        ones(len(dz), dz.dtype).dot(dz, out=self.bias_gradient)  # dz.sum(axis=0), but quicker

    def backward(self, dz: Array) -> Array:
        """Given the loss's gradient for z, return its gradient for x."""
        return dz.dot(self.weights.T)  # (examples, inputs)


class LiveArrays(list[Array]):
    """A list in which `arrays[0] = new` fills the old array, since that is the one a layer uses."""

    def __setitem__(self, index: Any, values: Any) -> None:
        self[index][...] = values


def dropout_mask(a: Array, rate: float, rng: np.random.RandomState) -> Array:
    """Return 0 for each dropped activation, and for the rest a boost that keeps the average."""
    kept = rng.random(a.shape) >= rate
    return kept.astype(a.dtype) / float(1 - rate)
