"""What lesson 17 says that the reader will see. Its printed figures are held by nbval."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import spiralkit as sk
from spiralkit.course.lessons import lessons
from spiralkit.lessons.lesson17.exercises import (
    adam_step,
    deep_backward,
    deep_forward,
    dense_backward,
    dropout,
    fit,
    one_hot,
    should_stop,
    shuffled_batches,
    small_network,
    softmax,
    sparse_losses,
)
from tests.support.answers import right, wrong
from tests.support.course import learner
from tests.support.driving import Driver

every_seed = pytest.mark.parametrize("seed", range(3))


def digits(**settings):
    model = sk.labs.workshop("digits").model
    vars(model).update(settings)
    model.reset()
    while not (model.history.stopped or model.goal_met()):
        model.step()
    return model


def spiral(epochs, **settings):
    model = sk.labs.workshop().model
    vars(model).update(settings)
    model.reset()
    for _ in range(10 * epochs):
        model.one_batch()
    return model


def test_the_two_tables():
    net = [array for w in (1.5, 2, -0.5) for array in (np.array([[w]]), np.zeros(1))]
    inputs, logits = deep_forward(np.array([[2.0]]), net, 0, np.random.RandomState(0))
    assert np.ravel([*inputs, logits]).tolist() == [2, 3, 6, -3]
    gradients = deep_backward(inputs, net, np.array([[0.1]]), 0)
    assert np.ravel(gradients[0::2]) == pytest.approx([-0.2, -0.15, 0.6])
    net = [np.ones((1, 4)), np.zeros(4), np.array([[0.4], [0.4], [-0.8], [-0.8]]), np.zeros(1)]
    inputs = [np.ones((1, 1)), np.array([[5, 0, 0, 1]])]
    assert deep_backward(inputs, net, np.ones((1, 1)), 0.2)[1] == pytest.approx([0.5, 0, 0, -1])


def test_the_gradients_agree_with_nudging_through_dropout():
    x, net = small_network(5, 2, 6, 5, 3)
    net, labels = [w + 0.013 for w in net], np.array([0, 1, 2, 0, 1])

    def forward(net):
        return deep_forward(x, net, 0.3, np.random.RandomState(0))

    inputs, logits = forward(net)
    gradients = deep_backward(inputs, net, (softmax(logits) - one_hot(labels, 3)) / 5, 0.3)
    for i, gradient in enumerate(gradients):

        def loss(w, i=i):
            return sparse_losses(forward([*net[:i], w, *net[i + 1 :]])[1], labels).mean()

        assert gradient == pytest.approx(learner()["numerical_gradient"](loss, net[i]), abs=1e-7)


def test_the_calls_are_counted_and_drawing_adds_none():
    driver = Driver(sk.labs.workshop())
    driver.set("Hidden layers", 3)
    driver.press("One batch")
    calls = driver.model.calls
    assert (calls["dense"], calls["relu"], calls["adam_step"]) == (4, 3, 8)
    driver.press("One batch", 8)
    assert calls["should_stop"] == 0
    driver.press("One batch")
    assert calls["should_stop"] == calls["shuffled_batches"] == driver.number("Epoch") == 1


def test_the_lab_does_just_what_fit_does():
    model = spiral(0, depth=2, dropout_rate=0.2)
    rng = np.random.RandomState()
    rng.set_state(model.rng.get_state())
    train, val = ((data.x, data.y) for data in (model.train, model.val))
    _, losses = fit(model.net, train, val, 1, 24, 0.01, 0.2, 9, rng)
    assert losses == pytest.approx(spiral(1, depth=2, dropout_rate=0.2).history.val_loss[1:])


@every_seed
def test_deep_learns_sooner_than_wide(seed):
    deep, wide = spiral(30, depth=3, seed=seed), spiral(100, depth=1, width=32, seed=seed)
    assert deep.readouts()["Parameters"] == wide.readouts()["Parameters"] == "195"
    assert deep.history.val_loss[30] < wide.history.val_loss[30] and wide.accuracy > 0.95


@every_seed
def test_broken_parts_fail_quietly(seed):
    straight = spiral(20, depth=3, broken="relu", seed=seed)
    ends = straight.logits(np.array([[-1, 0.3], [0, 0.1], [1, -0.1]]))
    assert ends[1] == pytest.approx(ends.mean(axis=0)) and straight.accuracy < 0.7
    assert straight.calls == spiral(20, depth=3, seed=seed).calls
    zeros = spiral(20, depth=3, broken="he_weights", seed=seed)
    assert zeros.history.val_loss == pytest.approx([1.1] * 21, abs=0.02)
    assert spiral(5, broken="should_stop", seed=seed).history.epochs == 1


def test_the_loss_may_climb_when_relu_is_missing_only_on_the_way_forward():
    losses = spiral(50, depth=3, broken="relu").history.val_loss
    assert max(losses[1:]) > 2 * losses[0]


@pytest.mark.parametrize("seed", range(2))
def test_width_helps_a_little_and_slid_copies_meet_the_goal(seed):
    assert 0.905 <= digits(seed=seed).accuracy <= 0.925
    assert 0.93 <= digits(width=256, dropout_rate=0.4, seed=seed).accuracy <= 0.952
    assert digits(width=128, dropout_rate=0.2, slid=True, seed=seed).goal_met()


def test_the_lab_runs_the_learners_parts_and_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine = "def he_weights(i, o, rng):\n    return rng.randn(o, i).T * (2 / i) ** 0.5"
    nbformat.write(new_notebook(cells=[new_code_cell(mine)]), tmp_path / "08_mine.ipynb")
    driver = Driver(sk.labs.workshop())
    assert "1 of these 13 parts" in driver.notes
    assert driver.model.net[0] == pytest.approx(np.random.RandomState(0).randn(8, 2).T)


@every_seed
def test_the_file_reads_the_digits_where_spiralkit_cannot_be_imported(seed, tmp_path):
    if seed:  # With this file's own answers, which are in another style than ours.
        source = Path(__file__).read_text("utf-8").split("# Answers written apart")[-1]
        source = re.sub(r"^@.*\n", "", source.partition("\n")[2], flags=re.MULTILINE)
        names = {
            "by_index": "deep_forward",
            "by_insertion": "deep_backward",
            "with_a_record": "fit",
        }
        source = re.sub("|".join(names), lambda found: names[found[0]], source)
        nbformat.write(new_notebook(cells=[new_code_cell(source)]), tmp_path / "17_mine.ipynb")
    library = sk.gather(tmp_path / "my_network.py", digits=True, folder=tmp_path)
    assert library.source.count("# Yours.") == 3 * bool(seed)
    program = re.search(r"never heard of.*?```python\n(.*?)```", lessons()[17].text, re.DOTALL)[1]
    program = program.replace("RandomState(0)", f"RandomState({seed})")
    barred = "import sys; sys.modules['spiralkit'] = None\n"
    said = subprocess.check_output(
        [sys.executable, "-c", barred + program], cwd=tmp_path, text=True
    )
    assert 95 <= float(said.partition("%")[0]) <= 98


def test_the_wide_reader_has_eight_times_the_parameters_and_400_of_each_digit():
    driver = Driver(sk.labs.workshop("digits"), width=400)
    narrow = driver.number("Parameters")
    driver.set("Width", 256)
    assert round(driver.number("Parameters") / narrow) == 8
    assert np.bincount(driver.model.train.y).tolist() == [400] * 10


def test_a_wide_network_is_scored_over_several_frames():
    driver = Driver(sk.labs.workshop("digits"), width=400)
    driver.set("Width", 256)
    assert driver.running and driver.readouts["Validation loss"] == "…"
    while driver.running:
        driver.tick()
    model = driver.model
    loss = sparse_losses(model.logits(model.val.x), model.val.y).mean()
    assert model.steps == 0 and driver.number("Validation loss") == pytest.approx(loss, abs=1e-3)


def test_slid_copies_are_those_of_the_listing():
    model = sk.labs.workshop("digits").model
    model.set("slid", True)
    copies = [np.roll(model.train.x[7], places) for places in [0, 1, -1, 28, -28]]
    assert np.array_equal(model.rows(7 + 4000 * np.arange(5)), copies)
    model.one_batch()
    assert len(model.batches) + 1 == 5 * 4000 / model.size


def test_with_tanh_going_forward_only_the_last_layers_gradients_stay_right():
    x, net = small_network(5, 2, 6, 3)
    a, dlogits = np.tanh(x @ net[0] + net[1]), np.cos(np.arange(15.0)).reshape(5, 3)
    W1, b1, W2, b2 = tensors = [*map(sk.Tensor, net)]
    ((x @ W1 + b1).tanh() @ W2 + b2).backward(dlogits)
    gradients = deep_backward([x, a], net, dlogits, 0)
    agree = [np.allclose(mine, each.grad) for mine, each in zip(gradients, tensors)]
    assert agree == [False, False, True, True] and gradients[0].any()


# Answers written apart from the checker. test_exercises.py marks them.


@right("deep_forward")
def by_index(x, net, rate, rng):
    inputs = []
    for i in range(0, len(net), 2):
        inputs.append(x)
        x = x @ net[i] + net[i + 1]
        if i < len(net) - 2:
            x = np.where(rng.random(x.shape) < 1 - rate, x.clip(0) / (1 - rate), 0)
    return inputs, x


@right("deep_forward")
def recursive(x, net, rate, rng):
    z = x @ net[0] + net[1]
    if len(net) == 2:
        return (x,), z
    later, logits = recursive(np.maximum(dropout(z, rate, rng), 0), net[2:], rate, rng)
    return (x, *later), logits


def forward(x, net, rate, rng, bend=lambda z: z * (z > 0)):
    kept = [x]
    for W, b in zip(net[:-2:2], net[1::2]):
        a = bend(kept[-1] @ W + b)
        kept += [dropout(a, rate, rng) if rate else a]
    return [kept, kept[-1] @ net[-2] + net[-1]]


right("deep_forward")(lambda x, net, rate, rng: forward(x, net, rate, rng))
wrong("deep_forward", "tanh")(lambda *given: forward(*given, np.tanh))
wrong("deep_forward", "no_relu")(lambda *given: forward(*given, lambda z: z))
wrong("deep_forward", "no_dropout")(lambda x, net, rate, rng: forward(x, net, 0, rng))


@right("deep_backward")
def by_insertion(inputs, net, dz, rate):
    found = []
    for a, W in zip(inputs[::-1], net[-2::-2]):
        found.insert(0, dz.sum(0))
        found.insert(0, a.T @ dz)
        dz = np.where(a == 0, 0, dz @ W.T / (1 - rate))
    return found


@right("deep_backward")
def into_slots(inputs, net, dz, rate):
    found = [None] * len(net)
    for i in range(len(inputs) - 1, -1, -1):
        found[2 * i], found[2 * i + 1], dz = dense_backward(inputs[i], net[2 * i], dz)
        if i:
            dz = dz * np.sign(inputs[i]) / (1 - rate)
    return tuple(found)


@right("deep_backward")
def peeling(inputs, net, dz, rate):
    if not inputs:
        return []
    dW, db, da = dense_backward(inputs[-1], net[-2], dz)
    return [*peeling(inputs[:-1], net[:-2], da * (inputs[-1] > 0) / (1 - rate), rate), dW, db]


wrong("deep_backward", "no_boost")(lambda inputs, net, dz, rate: peeling(inputs, net, dz, 0))
wrong("deep_backward", "divided_again")(lambda a, net, dz, r: peeling(a, net, dz / len(dz), r))
wrong("deep_backward")(lambda *given: peeling(*given)[::-1])


def loop(net, train, val, epochs, size, rate, drop, patience, rng, adam=adam_step, keep=True):
    state, t, history, record = [(w, 0 * w, 0 * w) for w in net], 0, [], np.inf
    while len(history) < epochs and not (history and should_stop(history, patience)):
        rng.random(3)
        for x, labels in shuffled_batches(*train, size, rng):
            t += 1
            inputs, logits = deep_forward(x, net, drop, rng)
            d = softmax(logits)
            d[range(len(x)), labels] -= 1
            slopes = deep_backward(inputs, net, d / len(x), drop)
            state = [adam(w, g, m, s, t, rate) for (w, m, s), g in zip(state, slopes)]
            net = [each[0] for each in state]
        history.append(float(sparse_losses(deep_forward(val[0], net, 0, rng)[1], val[1]).mean()))
        if history[-1] < record or not keep:
            record, best = history[-1], [w.copy() for w in net]
    return best, history


@right("fit")
def with_a_record(net, train, val, epochs, size, rate, dropout_rate, patience, rng):
    return loop(net, train, val, epochs, size, rate, dropout_rate, patience, rng)


def under_the_root(w, g, m, s, t, rate):
    m, s = 0.9 * m + 0.1 * g, 0.999 * s + 0.001 * g * g
    return w - rate * m / (1 - 0.9**t) / np.sqrt(s / (1 - 0.999**t) + 1e-8), m, s


right("fit")(lambda *given: loop(*given, under_the_root))
right("fit")(lambda *given: [tuple(each) for each in loop(*given)])
wrong("fit", "last_not_best")(lambda *given: loop(*given, keep=False))
wrong("fit", "step_stuck")(lambda *given: loop(*given, lambda *a: adam_step(*a[:4], 1, a[5])))
wrong("fit", "adam_forgets")(lambda *g: loop(*g, lambda *a: adam_step(*a[:2], 0, 0, *a[4:])))
wrong("fit", "scored_on_training")(lambda net, train, val, *rest: loop(net, train, train, *rest))
