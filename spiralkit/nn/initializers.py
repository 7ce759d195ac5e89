"""Starting weights. Every start draws from a bell curve; they differ only in its spread."""

from collections.abc import Callable
from math import sqrt

# Each gives a standard deviation, from a layer's numbers of inputs and outputs.
STARTS: dict[str, Callable[[int, int], float]] = {
    "zero": lambda inputs, outputs: 0.0,
    "normal": lambda inputs, outputs: 1.0,
    "xavier": lambda inputs, outputs: sqrt(2 / (inputs + outputs)),
    "he": lambda inputs, outputs: sqrt(2 / inputs),
}


def usual_start(activation: str) -> str:
    """ReLU silences about half of its inputs, and He's wider spread makes up for that."""
    return "he" if activation in ("relu", "leaky_relu") else "xavier"
