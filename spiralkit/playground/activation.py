"""A learner's own activation function, made safe to train with."""

from collections.abc import Callable
from time import thread_time
from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.attempt import attempt
from spiralkit.exercises.borrowed import FunctionFailed
from spiralkit.nn.activations import Activation

NUDGE = 1e-6
SLOWEST = 0.25  # seconds of CPU for one call; a frame makes dozens
LARGEST_SCORE = 30  # Beyond this size, an overflow is the run's fault and not the function's.


class OwnActivation:
    """If the function fails before any training, tanh stands in, and `trouble` says why.

    A later failure raises FunctionFailed, which halts the lab, so that no run changes hands.
    """

    def __init__(self, function: Callable[[Array], Any]) -> None:
        self.function, self.trouble = function, ""
        self.has_trained = False
        self.name = getattr(function, "__name__", "activation")
        self.activation = Activation(f"your {self.name}", self, self.slope)
        z = np.linspace(-6, 6, 25).reshape(5, 5)
        whole, corner = self(z), self(z[:2, :3])
        if not (self.trouble or np.allclose(whole[:2, :3], corner)):
            self.trouble = "must give an answer for each number that depends on that number alone."

    def __call__(self, z: Array) -> Array:
        if not self.trouble:
            began = thread_time()
            call = attempt(self.function, z.copy())
            trouble = call.trouble if call.error else fault(call.value, z)
            if not trouble and thread_time() - began > SLOWEST:
                trouble = "is too slow to animate. Let NumPy work on the whole array at once."
            if not trouble:
                return np.array(call.value, dtype=float)
            if self.has_trained:
                raise FunctionFailed(self.name, trouble)
            self.trouble = trouble
        return np.tanh(z)

    def slope(self, z: Array, a: Array) -> Array:
        self.has_trained = True  # Only backpropagation asks for a slope.
        return (self(z + NUDGE) - self(z - NUDGE)) / (2 * NUDGE)

    @property
    def note(self) -> tuple[str, str]:
        if self.trouble:
            return "warning", f"Your `{self.name}` {self.trouble} For now, tanh stands in for it."
        return "good", f"Running your `{self.name}`. Its slope is measured by a nudge."


def fault(a: Any, z: Array) -> str:
    """Say what is wrong with `a` as the activations of `z`, if anything is."""
    if not isinstance(a, np.ndarray) or a.dtype.kind not in "biuf":
        kind = f"array of {a.dtype}" if isinstance(a, np.ndarray) else type(a).__name__
        return f"must return a NumPy array of real numbers, not `{kind}`."
    if a.shape != z.shape:
        return f"was given shape {z.shape}, and returned shape {a.shape}."
    if (broken := ~np.isfinite(a) & (np.abs(z) < LARGEST_SCORE)).any():
        return f"returned {a[broken][0]} for {z[broken][0]:.3g}."
    return ""
