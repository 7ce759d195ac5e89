"""Quick operations on tensors. Each does in one step what a lesson spells out in several.

With arrays this small, the time goes on the number of steps, and on NumPy's slowness along short
rows. So each operation has its own backward pass, and sums along rows are matrix products.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np

from spiralkit.arguments import Array
from spiralkit.nn.autograd import Tensor


def fuse(result: Array, backward: Callable[[Array], Sequence[Array]], *inputs: Tensor) -> Tensor:
    """An operation whose inputs' gradients share some work: `backward(g)` returns them all."""
    shares: list[Array] = []

    def rule(place: int, g: Array) -> Array:
        if place == 0:  # Tensor.backward calls the rules in order.
            shares[:] = backward(g)
        return shares[place]

    return Tensor(result, *[(each, partial(rule, place)) for place, each in enumerate(inputs)])


@lru_cache(maxsize=64)
def _filled(size: int, number: float, dtype: np.dtype) -> Array:
    return np.full(size, number, dtype)


def row_sums(a: Array, scale: float = 1.0) -> Array:
    """`scale * a.sum(axis=-1, keepdims=True)`."""
    size = a.shape[-1]
    return (a.reshape(-1, size) @ _filled(size, scale, a.dtype)).reshape(*a.shape[:-1], 1)


def column_sums(table: Array) -> Array:
    return _filled(len(table), 1.0, table.dtype) @ table


def softmax(scores: Array) -> Array:
    """The softmax along the last axis."""
    powers = np.exp(scores - scores.max())  # One shift for all the rows is quicker than one each,
    totals = row_sums(powers)
    if not totals.min() > 1e-15:  # but will not do for a row that lies far below the others.
        powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
        totals = row_sums(powers)
    powers /= totals
    return powers


def cross_entropy_gradient(logits: Array, y: Array) -> Array:
    """Probability minus label, over the number of labels. A row of y that is all 0 is padding."""
    counted = row_sums(y)
    return (softmax(logits) * counted - y) / counted.sum()


def look_up(table: Tensor, numbers: Array, rows: int) -> Tensor:
    """`table[numbers].reshape(rows, -1)`. The gradient comes back through one-hot rows."""

    def rule(g: Array) -> Array:
        one_hot = np.eye(len(table), dtype=g.dtype).take(numbers.ravel(), axis=0)
        return one_hot.T @ g.reshape(numbers.size, -1)

    return Tensor(table.data.take(numbers, axis=0).reshape(rows, -1), (table, rule))


def add_positions(x: Tensor, positions: Tensor, length: int) -> Tensor:
    """Add `positions[:length]` to each run of `length` rows."""
    added = positions.data[:length].ravel()

    def to_positions(g: Array) -> Array:
        gradient = np.zeros(positions.shape, g.dtype)
        gradient[:length] = column_sums(g.reshape(-1, added.size)).reshape(length, -1)
        return gradient

    result = (x.data.reshape(-1, added.size) + added).reshape(x.shape)
    return Tensor(result, (x, lambda g: g), (positions, to_positions))


def dense(x: Tensor, W: Tensor, b: Tensor) -> Tensor:
    """`x @ W + b`, for a table of rows."""
    z = x.data @ W.data
    z += b.data
    return Tensor(z, (x, lambda g: g @ W.data.T), (W, lambda g: x.data.T @ g), (b, column_sums))


def project(x: Tensor, W: Tensor, examples: int) -> Tensor:
    """`x @ W`, as a stack with a table for each example."""
    size = W.shape[1]
    return Tensor(
        (x.data @ W.data).reshape(examples, -1, size),
        (x, lambda g: g.reshape(-1, size) @ W.data.T),
        (W, lambda g: x.data.T @ g.reshape(-1, size)),
    )


def normalise(x: Tensor) -> Tensor:
    """Layer normalisation: give each row a mean of 0 and a spread of 1."""
    mean = 1 / x.shape[-1]
    tidy = x.data - row_sums(x.data, mean)
    shrink = (row_sums(tidy * tidy, mean) + 1e-5) ** -0.5
    tidy *= shrink

    def rule(g: Array) -> Array:
        dx = g - row_sums(g, mean)
        dx -= tidy * row_sums(g * tidy, mean)
        dx *= shrink
        return dx

    return Tensor(tidy, (x, rule))


def attention_weights(queries: Tensor, keys: Tensor, mask: Array) -> Tensor:
    """Lesson 22's first exercise."""
    q, k, scale = queries.data, keys.data, keys.shape[-1] ** -0.5
    p = softmax(q @ k.mT * scale + mask)

    def backward(g: Array) -> tuple[Array, Array]:
        dscores = scale * p * (g - row_sums(g * p))
        return dscores @ k, dscores.mT @ q

    return fuse(p, backward, queries, keys)


def add_blend(x: Tensor, weights: Tensor, values: Tensor) -> Tensor:
    """`x + weights @ values`, where x is one long table and the others are stacks."""
    p, v = weights.data, values.data
    return Tensor(
        x.data + (p @ v).reshape(x.shape),
        (x, lambda g: g),
        (weights, lambda g: g.reshape(v.shape) @ v.mT),
        (values, lambda g: p.mT @ g.reshape(v.shape)),
    )


def feed_forward(x: Tensor, W1: Tensor, b1: Tensor, W2: Tensor) -> Tensor:
    """Lesson 22's third exercise, for a table of rows."""
    tidy = normalise(x)
    a = tidy.data @ W1.data
    a += b1.data
    slopes = (a > 0).astype(a.dtype)
    a *= slopes

    def backward(g: Array) -> tuple[Array, ...]:
        dz = g @ W2.data.T
        dz *= slopes
        return g, dz @ W1.data.T, tidy.data.T @ dz, column_sums(dz), a.T @ g

    return fuse(x.data + a @ W2.data, backward, x, tidy, W1, b1, W2)
