"""Automatic differentiation: arrays that remember how they were made.

Each operation works out its result and, directly beneath, gives a rule for each of its inputs. A
rule takes `g`, the loss's gradient for the result, and returns its gradient for that input.
`backward` does the rest, by lesson 06's rules: multiply along a path, and add where paths meet.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from spiralkit.arguments import Array

Rule = Callable[[Array], Array]
Axis = int | tuple[int, ...] | None


class Tensor:
    """An array, `data`. After `loss.backward()`, `grad` is the loss's gradient for it.

    To add an operation, return `Tensor(result, (input, rule), ...)`, as each one here does.
    """

    __array_ufunc__ = None  # In `array + tensor`, this makes NumPy leave the sum to the tensor.

    def __init__(self, data: Any, *inputs: tuple[Any, Rule]) -> None:
        data = np.asarray(value(data))
        self.data = data if data.dtype.kind == "f" else data.astype(float)
        # A plain number or array is a constant, and nobody wants its gradient.
        self.inputs = [(each, rule) for each, rule in inputs if isinstance(each, Tensor)]

    @cached_property
    def grad(self) -> Array:
        return np.zeros_like(self.data)  # until `backward` fills it in

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    def backward(self, gradient: Array | None = None) -> None:
        """Fill in `grad` afresh for every tensor that this one was made from.

        If this is not the loss itself, `gradient` is the loss's gradient for it.
        """
        gradients = {self: np.ones_like(self.data) if gradient is None else gradient}
        for tensor in reversed(self.in_order()):
            g = gradients.pop(tensor)
            tensor.grad = g if tensor.inputs else np.array(g)  # a weight's own copy
            for each, rule in tensor.inputs:
                share = unbroadcast(rule(g), each.shape)
                gradients[each] = gradients[each] + share if each in gradients else share

    def in_order(self) -> list[Tensor]:
        """List all that went into this tensor, each after its own inputs: a topological order."""
        order, seen = [], set()
        waiting = [(self, False)]  # A list, since a deep graph would be too much for recursion.
        while waiting:
            tensor, inputs_are_listed = waiting.pop()
            if inputs_are_listed:
                order.append(tensor)
            elif tensor not in seen:
                seen.add(tensor)
                waiting.append((tensor, True))
                waiting += [(each, False) for each, _ in tensor.inputs]
        return order

    # Arithmetic

    def __add__(self, other: Any) -> Tensor:
        return Tensor(self.data + value(other), (self, lambda g: g), (other, lambda g: g))

    def __sub__(self, other: Any) -> Tensor:
        return Tensor(self.data - value(other), (self, lambda g: g), (other, lambda g: -g))

    def __neg__(self) -> Tensor:
        return Tensor(-self.data, (self, lambda g: -g))

    def __mul__(self, other: Any) -> Tensor:
        a, b = self.data, value(other)
        return Tensor(a * b, (self, lambda g: g * b), (other, lambda g: g * a))

    def __truediv__(self, other: Any) -> Tensor:
        return divide(self, other)

    def __pow__(self, other: Any) -> Tensor:
        return power(self, other)

    def __matmul__(self, other: Any) -> Tensor:
        return matmul(self, other)

    # Python calls these when the tensor is on the right, as in `2 * t`.

    def __radd__(self, other: Any) -> Tensor:
        return self + other

    def __rsub__(self, other: Any) -> Tensor:
        return -self + other

    def __rmul__(self, other: Any) -> Tensor:
        return self * other

    def __rtruediv__(self, other: Any) -> Tensor:
        return divide(other, self)

    def __rpow__(self, other: Any) -> Tensor:
        return power(other, self)

    def __rmatmul__(self, other: Any) -> Tensor:
        return matmul(other, self)

    # Functions of each number

    def tanh(self) -> Tensor:
        a = np.tanh(self.data)
        return Tensor(a, (self, lambda g: g * (1 - a**2)))

    def relu(self) -> Tensor:
        z = self.data
        return Tensor(np.maximum(z, 0), (self, lambda g: g * (z > 0)))

    def exp(self) -> Tensor:
        powers = np.exp(self.data)
        return Tensor(powers, (self, lambda g: g * powers))

    def log(self) -> Tensor:
        x = self.data
        return Tensor(np.log(x), (self, lambda g: g / x))

    # Many numbers into one. Each number that went into a total gets the total's gradient.

    def sum(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        totals = self.data.sum(axis=axis, keepdims=True)
        return Tensor(
            totals if keepdims else totals.squeeze(axis),
            (self, lambda g: np.broadcast_to(g.reshape(totals.shape), self.shape)),
        )

    def mean(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        totals = self.sum(axis, keepdims)
        return totals / (self.data.size // totals.data.size)

    # Moving numbers about. The gradient makes the same trip in reverse.

    def reshape(self, *shape: Any) -> Tensor:
        return Tensor(self.data.reshape(*shape), (self, lambda g: g.reshape(self.shape)))

    @property
    def T(self) -> Tensor:
        return Tensor(self.data.T, (self, lambda g: g.T))

    def swapaxes(self, first: int, second: int) -> Tensor:
        return Tensor(
            self.data.swapaxes(first, second), (self, lambda g: g.swapaxes(first, second))
        )

    def __getitem__(self, index: Any) -> Tensor:
        def put_back(g: Array) -> Array:
            gradient = np.zeros_like(self.data)
            np.add.at(gradient, index, g)  # A number that was picked twice gets both gradients.
            return gradient

        return Tensor(self.data[index], (self, put_back))

    def __len__(self) -> int:
        return len(self.data)

    def __float__(self) -> float:
        return float(self.data.item())

    def __repr__(self) -> str:
        return f"Tensor({np.array2string(self.data, separator=', ', prefix='Tensor(')})"


def value(x: Any) -> Any:
    """The numbers in a tensor or a constant."""
    if isinstance(x, Tensor):
        return x.data
    return x if isinstance(x, (int, float)) else np.asarray(x)


def divide(top: Any, bottom: Any) -> Tensor:
    a, b = value(top), value(bottom)
    return Tensor(a / b, (top, lambda g: g / b), (bottom, lambda g: -g * a / b**2))


def power(base: Any, exponent: Any) -> Tensor:
    a, n = value(base), value(exponent)
    return Tensor(
        a**n,
        (base, lambda g: g * n * a ** (n - (n != 0))),  # n a^(n - 1), and just 0 when n is 0
        (exponent, lambda g: g * a**n * np.log(a + (a == 0))),  # a^n log(a), and just 0 when a is 0
    )


def matmul(left: Any, right: Any) -> Tensor:
    x, W = value(left), value(right)
    if W.ndim == 1:  # NumPy takes a vector on the right as one column, and on the left as one row.
        return (_tensor(left) * right).sum(axis=-1)
    if x.ndim == 1:
        return (_tensor(left).reshape(-1, 1) * right).sum(axis=-2)
    # Lesson 06's dx and dW. `mT` transposes each matrix in a stack of them.
    return Tensor(x @ W, (left, lambda g: g @ W.mT), (right, lambda g: x.mT @ g))


def unbroadcast(g: Array, shape: tuple[int, ...]) -> Array:
    """Broadcasting uses one number in many places, so add up the gradients from all of them."""
    if g.shape == shape:
        return g
    padded = (1,) * (g.ndim - len(shape)) + shape
    stretched = tuple(axis for axis, size in enumerate(padded) if size == 1)
    return g.sum(axis=stretched).reshape(shape)


def _tensor(x: Any) -> Tensor:
    return x if isinstance(x, Tensor) else Tensor(x)
