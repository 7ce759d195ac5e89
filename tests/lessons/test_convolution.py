"""Convolution and pooling on tensors, against loops and finite differences."""

import numpy as np
import pytest

from spiralkit import Tensor
from spiralkit.lessons._shared.convolution import biased_relu, convolution, pooling


def assert_gradients_match_nudges(operation, *shapes):
    rng = np.random.RandomState(0)
    tensors = [Tensor(rng.normal(size=shape)) for shape in shapes]
    g = rng.normal(size=operation(*tensors).shape)
    operation(*tensors).backward(g)
    for tensor in tensors:
        for at in np.ndindex(tensor.shape):
            ends, kept = [], tensor.data[at]
            for step in (1e-6, -1e-6):
                tensor.data[at] = kept + step
                ends.append((operation(*tensors).data * g).sum())
            tensor.data[at] = kept
            assert tensor.grad[at] == pytest.approx((ends[0] - ends[1]) / 2e-6, abs=1e-6)


SHAPES = [((1, 1, 3, 3), (1, 1, 3, 3)), ((2, 3, 5, 6), (4, 3, 2, 3))]


@pytest.mark.parametrize("shapes", SHAPES)
def test_a_convolution_is_a_weighted_sum_in_every_place(shapes):
    x, W = map(np.random.RandomState(1).standard_normal, shapes)
    z, (high, wide) = convolution(x, Tensor(W)).data, W.shape[2:]
    assert z.shape == (len(x), len(W), x.shape[2] - high + 1, x.shape[3] - wide + 1)
    for n, f, r, c in np.ndindex(z.shape):
        patch = x[n, :, r : r + high, c : c + wide]
        assert z[n, f, r, c] == pytest.approx((patch * W[f]).sum())
    assert_gradients_match_nudges(convolution, *shapes)


def test_pooling_keeps_each_squares_largest():
    x = np.random.RandomState(2).normal(size=(2, 3, 4, 6))
    expected = x.reshape(2, 3, 2, 2, 3, 2).max(axis=(3, 5))
    assert np.array_equal(pooling(Tensor(x)).data, expected)
    assert_gradients_match_nudges(pooling, x.shape)


def test_each_channel_gets_its_own_bias_and_then_relu():
    x, b = map(np.random.RandomState(3).standard_normal, [(2, 3, 4, 5), 3])
    found = biased_relu(Tensor(x), Tensor(b)).data
    assert np.array_equal(found, np.maximum(x + b[:, None, None], 0))
    assert_gradients_match_nudges(biased_relu, x.shape, 3)


def test_a_tie_sends_the_gradient_back_once():
    blank = Tensor(np.zeros((1, 1, 2, 2)))
    pooling(blank).backward()
    assert blank.grad.ravel().tolist() == [1, 0, 0, 0]
