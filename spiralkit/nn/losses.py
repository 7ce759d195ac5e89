"""How wrong the outputs are, as one number. Each loss has its gradient directly beneath it.

`z` is the last layer's raw output and `y` the target. Both have shape (examples, outputs).
Every loss is a mean over the examples.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from spiralkit.arguments import Array
from spiralkit.nn.activations import sigmoid


class Loss(NamedTuple):
    """A loss, and its gradient for z."""

    name: str
    value: Callable[[Array, Array], float]
    gradient: Callable[[Array, Array], Array]


def squared_error(z: Array, y: Array) -> float:
    return float(np.square(z - y).sum()) / len(z)


def squared_error_gradient(z: Array, y: Array) -> Array:
    return (z - y) * (2 / len(z))


def binary_cross_entropy(z: Array, y: Array) -> float:
    # -y log(p) - (1 - y) log(1 - p) with p = sigmoid(z), simplified so that no log meets a 0.
    return float((np.logaddexp(0.0, z) - y * z).sum()) / len(z)


def binary_cross_entropy_gradient(z: Array, y: Array) -> Array:
    return (sigmoid(z) - y) / len(z)


def shifted(z: Array) -> Array:
    """Make each row's largest logit 0. The softmax stays the same, and exp cannot overflow."""
    if len(z) > 64:  # The same numbers, stored by column, where NumPy handles many rows faster.
        z = np.asfortranarray(z)
    return z - np.maximum.reduce(z, axis=1, keepdims=True)


def softmax(z: Array) -> Array:
    powers = np.exp(shifted(z))
    return powers / np.add.reduce(powers, axis=1, keepdims=True)


def softmax_cross_entropy(z: Array, y: Array) -> float:
    # -log(p) of the true class, with the log taken through the softmax so that it never meets a 0.
    z = shifted(z)
    return float(np.log(np.exp(z).sum(axis=1)).sum() - (y * z).sum()) / len(z)


def softmax_cross_entropy_gradient(z: Array, y: Array) -> Array:
    return (softmax(z) - y) / len(z)


LOSSES = {
    "squared_error": Loss("squared_error", squared_error, squared_error_gradient),
    "binary_cross_entropy": Loss(
        "binary_cross_entropy", binary_cross_entropy, binary_cross_entropy_gradient
    ),
    "softmax_cross_entropy": Loss(
        "softmax_cross_entropy", softmax_cross_entropy, softmax_cross_entropy_gradient
    ),
}
