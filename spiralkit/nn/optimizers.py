"""Rules for moving the parameters downhill. Each works in place on the flat vector."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from spiralkit.arguments import Array, amount


@dataclass
class Memory:
    """What earlier steps leave behind. Each run has its own, so runs can share an optimizer."""

    velocity: Any = 0.0
    steps: int = 0
    mean: Any = 0.0
    mean_square: Any = 0.0


class SGD:
    """Step against the gradient. With momentum, a share of the last step's direction stays."""

    def __init__(self, rate: float, momentum: float = 0.0) -> None:
        self.rate = amount(rate, "The learning rate")
        self.momentum = amount(momentum, "momentum", below=1)

    def step(self, parameters: Array, gradient: Array, memory: Memory) -> None:
        if self.momentum:
            gradient = memory.velocity = self.momentum * memory.velocity + gradient
        parameters -= self.rate * gradient


class Adam:
    """Momentum, with each parameter's step divided by the usual size of its own gradient."""

    def __init__(self, rate: float = 0.001, beta1: float = 0.9, beta2: float = 0.999) -> None:
        self.rate = amount(rate, "The learning rate")
        self.beta1 = amount(beta1, "beta1", below=1)
        self.beta2 = amount(beta2, "beta2", below=1)
        self.epsilon = 1e-8  # keeps a gradient of 0 from dividing by 0

    def step(self, parameters: Array, gradient: Array, memory: Memory) -> None:
        memory.steps += 1
        memory.mean += (1 - self.beta1) * (gradient - memory.mean)
        memory.mean_square += (1 - self.beta2) * (gradient * gradient - memory.mean_square)
        # Both averages start at 0, so early on they are too small, by just these factors.
        mean_share = 1 - self.beta1**memory.steps
        size_share = sqrt(1 - self.beta2**memory.steps)
        size = np.sqrt(memory.mean_square) + self.epsilon * size_share
        parameters -= (self.rate * size_share / mean_share) * memory.mean / size


Optimizer = SGD | Adam


def clip(gradient: Array, longest: float) -> None:
    """Shrink the gradient, in place, to a length of at most `longest`. Its direction stays."""
    length = float(np.linalg.norm(gradient.astype(float, copy=False)))  # float32 can overflow
    if length > longest:
        gradient *= longest / length
