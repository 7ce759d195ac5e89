"""Rules for moving the parameters downhill. Each works in place on the flat vector."""

from math import sqrt
from typing import Any, Protocol

import numpy as np

from spiralkit.arguments import Array, amount


class Optimizer(Protocol):
    """Anything with a `rate`, a `step` and a `forget` can train a network."""

    rate: float

    def step(self, parameters: Array, gradient: Array) -> None: ...

    def forget(self) -> None:
        """Drop whatever earlier steps left behind."""


class SGD:
    """Step against the gradient. With momentum, a share of the last step's direction stays."""

    def __init__(self, rate: float, momentum: float = 0.0) -> None:
        self.rate = amount(rate, "The learning rate")
        self.momentum = amount(momentum, "momentum", below=1)
        self.forget()

    def forget(self) -> None:
        self.velocity: Any = 0.0

    def step(self, parameters: Array, gradient: Array) -> None:
        if self.momentum:
            gradient = self.velocity = self.momentum * self.velocity + gradient
        parameters -= self.rate * gradient


class Adam:
    """Momentum, with each parameter's step divided by the usual size of its own gradient."""

    def __init__(self, rate: float = 0.001, beta1: float = 0.9, beta2: float = 0.999) -> None:
        self.rate = amount(rate, "The learning rate")
        self.beta1 = amount(beta1, "beta1", below=1)
        self.beta2 = amount(beta2, "beta2", below=1)
        self.epsilon = 1e-8  # keeps a gradient of 0 from dividing by 0
        self.forget()

    def forget(self) -> None:
        self.steps = 0
        self.mean: Any = 0.0
        self.mean_square: Any = 0.0

    def step(self, parameters: Array, gradient: Array) -> None:
        self.steps += 1
        self.mean += (1 - self.beta1) * (gradient - self.mean)
        self.mean_square += (1 - self.beta2) * (gradient * gradient - self.mean_square)
        # Both averages start at 0, so early on they are too small, by just these factors.
        mean_share = 1 - self.beta1**self.steps
        size_share = sqrt(1 - self.beta2**self.steps)
        size = np.sqrt(self.mean_square) + self.epsilon * size_share
        parameters -= (self.rate * size_share / mean_share) * self.mean / size


def clip(gradient: Array, longest: float) -> None:
    """Shrink the gradient, in place, to a length of at most `longest`. Its direction stays."""
    length = float(np.linalg.norm(gradient.astype(float, copy=False)))  # float32 can overflow
    if length > longest:
        gradient *= longest / length
