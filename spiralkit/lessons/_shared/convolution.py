"""Convolution and pooling on tensors, and lesson 20's network, which is made of them.

Maps have shape (examples, channels, rows, columns). In memory they are laid out by row, channel,
column and example, so that every copy below moves long unbroken runs of numbers, and one row's
work fits in the processor's cache. The transposes that hide this copy nothing.
"""

from math import prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from spiralkit.arguments import Array
from spiralkit.datasets.drawing import SIDE
from spiralkit.lessons._shared.fused import dense, fuse, row_sums
from spiralkit.models.tensor_network import TensorNetwork
from spiralkit.nn.autograd import Tensor, value
from spiralkit.streams import stream

# Filters are (filters, channels, rows, columns), and the dense layer's W3 is (inputs, outputs).
SHAPES = {"1": (8, 1, 5, 5), "2": (32, 8, 5, 5), "3": (32 * 4 * 4, 10)}


def as_stored(maps: Array) -> Array:
    return np.ascontiguousarray(maps.transpose(2, 1, 3, 0))


def as_maps(stored: Array) -> Array:
    return stored.transpose(3, 1, 0, 2)


def convolution(maps: Tensor | Array, filters: Tensor) -> Tensor:
    """Slide each filter over the maps, with no padding."""
    x, (count, channels, high, wide) = as_stored(value(maps)), filters.shape
    rows, columns, examples = x.shape[0] - high + 1, x.shape[2] - wide + 1, x.shape[3]
    # A strip is one row of pixels, copied once for each column of a filter. The patches for a row
    # of the result are then `high` strips that lie together, so they need no copying of their own.
    strips = np.stack([x[:, :, across : across + columns] for across in range(wide)], axis=2)
    lines, strip = strips.reshape(-1, columns * examples), channels * wide
    patches = sliding_window_view(lines, high * strip, axis=0)[::strip].mT
    W = filters.data.transpose(0, 2, 1, 3).reshape(count, -1)

    def by_row(g: Array) -> Array:
        return as_stored(g).reshape(rows, count, -1)

    def back_to_maps(g: Array) -> Array:
        dlines, dx = np.zeros_like(lines), np.zeros_like(x)
        for row, g_row in enumerate(by_row(g)):  # A pixel is in many patches, so add.
            dlines[row * strip : (row + high) * strip] += W.T @ g_row
        for across in range(wide):
            dx[:, :, across : across + columns] += dlines.reshape(strips.shape)[:, :, across]
        return as_maps(dx)

    def back_to_filters(g: Array) -> Array:
        dW = (patches @ by_row(g).mT).sum(axis=0).T
        return dW.reshape(count, high, channels, wide).transpose(0, 2, 1, 3)

    z = (W @ patches).reshape(rows, count, columns, examples)
    return Tensor(as_maps(z), (maps, back_to_maps), (filters, back_to_filters))


def larger_of_each_pair(maps: Tensor, axis: int) -> Tensor:
    """Halve an axis of even length. The gradient goes to the winner, or in a tie to the first."""
    evens, odds = ((*[slice(None)] * axis, slice(start, None, 2)) for start in (0, 1))
    first, second = maps.data[evens], maps.data[odds]
    first_wins = first >= second

    def to_the_winner(g: Array) -> Array:
        gradient = np.empty_like(maps.data)
        np.multiply(g, first_wins, out=gradient[evens])
        np.subtract(g, gradient[evens], out=gradient[odds])
        return gradient

    return Tensor(np.maximum(first, second), (maps, to_the_winner))


def pooling(maps: Tensor) -> Tensor:
    """Keep the largest number in each square of 2 by 2."""
    return larger_of_each_pair(larger_of_each_pair(maps, axis=2), axis=3)


def biased_relu(maps: Tensor, biases: Tensor) -> Tensor:
    """Add each channel's bias, and then apply ReLU."""
    a = as_stored(maps.data) + biases.data[:, None, None]
    slopes = (a > 0).astype(a.dtype)
    a *= slopes

    def backward(g: Array) -> tuple[Array, Array]:
        dz = as_stored(g) * slopes
        return as_maps(dz), row_sums(dz.reshape(*dz.shape[:2], -1)).sum(axis=(0, 2))

    return fuse(as_maps(a), backward, maps, biases)


def layer(maps: Tensor | Array, filters: Tensor, biases: Tensor) -> Tensor:
    """A bias lifts a whole map, so it can wait until pooling has left a quarter of the numbers."""
    return biased_relu(pooling(convolution(maps, filters)), biases)


def forward(w: dict[str, Tensor], x: Array) -> Tensor:
    """The ten logits for each row of 784 pixels."""
    first = layer(x.reshape(-1, 1, SIDE, SIDE), w["W1"], w["b1"])
    return dense(layer(first, w["W2"], w["b2"]).reshape(len(x), -1), w["W3"], w["b3"])


def convolutional_network(seed: int = 0, dtype: str = "float32") -> TensorNetwork:
    """An untrained network. Its weights are named W1, b1, W2, b2, W3, b3."""
    rng, weights = stream(seed, "weights"), {}
    for n, shape in SHAPES.items():
        outputs = shape[0] if len(shape) == 4 else shape[1]
        weights[f"W{n}"] = rng.normal(0, np.sqrt(2 * outputs / prod(shape)), shape)  # He's
        weights[f"b{n}"] = np.zeros(outputs)
    weights["W1"] /= 4  # Otherwise the random start would hide the shapes that the filters learn.
    net = TensorNetwork(forward, weights, (SIDE * SIDE, 10), dtype)
    net.rows_at_once = 50  # With more, the patches outgrow the processor's cache.
    return net
