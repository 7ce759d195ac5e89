"""The quick operations, against the formulas that they stand for and against nudging."""

import numpy as np
import pytest

from spiralkit import Tensor
from spiralkit.lessons._shared import fused
from spiralkit.nn.gradcheck import numerical_gradient

PICKS = np.array([[2, 0, 2], [1, 2, 2]])
MASK = np.triu(np.full((3, 3), -np.inf), 1)


def normalised(x):
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)


def softmax(z):
    return np.exp(z) / np.exp(z).sum(-1, keepdims=True)


@pytest.mark.parametrize(
    ("quick", "plain", "shapes"),
    [
        (lambda t: fused.look_up(t, PICKS, 2), lambda t: t[PICKS].reshape(2, 15), [(4, 5)]),
        (
            lambda x, places: fused.add_positions(x, places, 3),
            lambda x, places: x + places[[0, 1, 2, 0, 1, 2]],
            [(6, 2), (4, 2)],
        ),
        (fused.dense, lambda x, W, b: x @ W + b, [(4, 3), (3, 5), (5,)]),
        (
            lambda x, W: fused.project(x, W, 2),
            lambda x, W: x.reshape(2, 3, 4) @ W,
            [(6, 4), (4, 5)],
        ),
        (fused.normalise, normalised, [(2, 3, 5)]),
        (
            lambda q, k: fused.attention_weights(q, k, MASK),
            lambda q, k: softmax(np.einsum("eis,ejs->eij", q, k) / 2 + MASK),
            [(2, 3, 4), (2, 3, 4)],
        ),
        (fused.add_blend, lambda x, p, v: x + np.vstack(p @ v), [(6, 4), (2, 3, 3), (2, 3, 4)]),
        (
            fused.feed_forward,
            lambda x, W1, b1, W2: x + np.maximum(normalised(x) @ W1 + b1, 0) @ W2,
            [(3, 4), (4, 5), (5,), (5, 4)],
        ),
    ],
)
def test_values_and_gradients(quick, plain, shapes):
    rng = np.random.RandomState(0)
    arrays = [rng.normal(size=shape) for shape in shapes]
    result = quick(*(tensors := [*map(Tensor, arrays)]))
    assert result.data == pytest.approx(plain(*arrays))
    result.backward(g := rng.normal(size=result.shape))
    for at, tensor in enumerate(tensors):
        measured = numerical_gradient(
            lambda nudged, at=at: (plain(*arrays[:at], nudged, *arrays[at + 1 :]) * g).sum(),
            arrays[at],
        )
        assert tensor.grad == pytest.approx(measured, abs=1e-7)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("drop", [0, 30, 60, 100, 1e4])
def test_the_softmax_survives_huge_and_masked_scores_and_rows_far_apart(drop, dtype):
    scores = np.array([[1e4, 1e4, -np.inf], [1e4 - drop, 1e4 - drop - 1, -np.inf]], dtype)
    expected = [0.5, 0.5, 0, *softmax(np.array([0, -1])), 0]
    assert fused.softmax(scores).ravel() == pytest.approx(expected)


def test_the_gradient_of_the_loss_leaves_out_padding():
    logits, y = np.random.RandomState(0).normal(size=(2, 3, 4)), np.eye(4)[PICKS]
    y[0, 2] = 0
    measured = numerical_gradient(lambda z: -(y * np.log(softmax(z))).sum() / 5, logits)
    assert fused.cross_entropy_gradient(logits, y) == pytest.approx(measured, abs=1e-7)
