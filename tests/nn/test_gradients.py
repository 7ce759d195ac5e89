"""Backpropagation against formulas and finite differences that share no code with it."""

import math

import numpy as np
import pytest

import spiralkit as sk
from spiralkit.nn.activations import ACTIVATIONS, Activation
from spiralkit.nn.losses import LOSSES

BENDS = {
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": lambda z: (np.exp(2 * z) - 1) / (np.exp(2 * z) + 1),
    "relu": lambda z: np.where(z > 0, z, 0),
    "leaky_relu": lambda z: np.where(z > 0, z, z / 10),
    "linear": lambda z: z,
}
# What each output of each example adds to the loss.
COSTS = {
    "squared_error": lambda z, y: (z - y) ** 2,
    "binary_cross_entropy": lambda z, y: -np.log(BENDS["sigmoid"](np.where(y == 1, z, -z))),
    "softmax_cross_entropy": lambda z, y: -y * np.log(np.exp(z) / np.exp(z).sum(1)[:, None]),
}


def problem(sizes, activation, loss):
    rng = np.random.RandomState(1)
    net = sk.mlp(sizes, activation)
    net.parameters[:] = rng.normal(0, 0.6, net.parameters.size)
    labels = np.arange(7) % sizes[-1]
    table = np.eye(sizes[-1])[labels]
    if loss == "squared_error":
        table = rng.normal(size=table.shape)
    y = labels if loss == "softmax_cross_entropy" else table
    return net, sk.Dataset(rng.normal(size=(7, sizes[0])), y), table


def plain_loss(net, x, table, loss, masks=(), l1=0, l2=0):
    for depth, (weights, biases) in enumerate(zip(net.weights, net.biases)):
        if depth:
            x = BENDS[net.activation.name](x) * (masks[depth - 1] if masks else 1)
        x = x @ weights + biases
    penalty = sum(l1 * abs(w).sum() + l2 / 2 * (w**2).sum() for w in net.weights)
    return COSTS[loss](x, table).sum() / len(x) + penalty


def measured_gradient(net, loss_now):
    slopes = []
    for index, original in enumerate(net.parameters.copy()):
        net.parameters[index] = original + 1e-6
        above = loss_now()
        net.parameters[index] = original - 1e-6
        slopes.append((above - loss_now()) / 2e-6)
        net.parameters[index] = original
    return slopes


@pytest.mark.parametrize("extra", ["nothing", "l1", "l2", "dropout"])
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_step_follows_the_measured_gradient(activation, loss, extra):
    net, data, table = problem([2, 4, 3, 3], activation, loss)
    penalty = {extra: 0.3} if extra in ("l1", "l2") else {}
    trainer = sk.Trainer(net, data, optimizer=sk.SGD(1), loss=loss, batch_size=None, **penalty)
    masks = []
    if extra == "dropout":
        net.dropout, rng = 0.5, np.random.RandomState(2)
        masks = [2.0 * rng.randint(2, size=(7, width)) for width in (4, 3)]
        trainer.mask = lambda a: masks[0] if a.shape[1] == 4 else masks[1]
    slopes = measured_gradient(net, lambda: plain_loss(net, data.x, table, loss, masks, **penalty))
    before = net.parameters.copy()
    history = trainer.fit(1)
    np.testing.assert_allclose(before - net.parameters, slopes, rtol=1e-6, atol=1e-7)
    # The history leaves out the penalty and the mask.
    assert history.train_loss[1] == pytest.approx(plain_loss(net, data.x, table, loss))


@pytest.mark.parametrize("sizes", [[3, 2], [1, 1, 2], [2, 3, 2, 3, 2, 3, 2, 3]])
def test_any_depth(sizes):
    loss = "softmax_cross_entropy"
    net, data, table = problem(sizes, "tanh", loss)
    slopes = measured_gradient(net, lambda: plain_loss(net, data.x, table, loss))
    np.testing.assert_allclose(sk.Trainer(net, data).gradient(data.x, table), slopes, atol=1e-8)


def test_one_step_worked_by_hand_at_a_large_rate():
    # x = 2, y = 1. Hidden: relu(0.5 * 2 + 1) = 2. Output: 3 * 2 - 1 = 5. Loss: (5 - 1)^2 = 16.
    # Its slope is 8, so the output's weight has 8 * 2 = 16 and its bias 8. The hidden neuron gets
    # 8 * 3 = 24 through the OLD weight, so its weight has 24 * 2 = 48 and its bias 24.
    net = sk.mlp([1, 1, 1], "relu")
    net.parameters[:] = 0.5, 1, 3, -1
    trainer = sk.Trainer(net, sk.Dataset([[2]], [1]), optimizer=sk.SGD(10), loss="squared_error")
    assert trainer.fit(1).train_loss == [16, (-81 - 1) ** 2]
    assert net.parameters.tolist() == [0.5 - 480, 1 - 240, 3 - 160, -1 - 80]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_huge_logits_do_not_overflow(dtype):
    z, y = np.array([[1e4, -1e4]], dtype), np.array([[0, 1]], dtype)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        for name in ("softmax_cross_entropy", "binary_cross_entropy"):
            assert LOSSES[name].value(z, y) == 2e4
            assert LOSSES[name].gradient(z, y).tolist() == [[1, -1]]


@pytest.mark.parametrize("loss", LOSSES)
def test_gradient_check_tells_a_right_slope_from_a_wrong_one(loss):
    net, data, _ = problem([2, 4, 3], "tanh", loss)
    before = net.parameters.copy()
    assert sk.gradient_check(net, data, loss) < 1e-8
    net.activation = Activation("wrong", np.tanh, lambda z, a: 1 - a)
    assert sk.gradient_check(net, data, loss) > 0.01
    np.testing.assert_array_equal(net.parameters, before)


def test_an_untaught_network_scores_the_log_of_the_number_of_classes():
    history = sk.Trainer(sk.mlp([2, 4, 3], start="zero"), sk.datasets.spiral()).history
    assert history.train_loss == [pytest.approx(math.log(3))]
    assert history.train_accuracy == [pytest.approx(1 / 3)]
