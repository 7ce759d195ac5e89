"""What lesson 01 says that the reader will see."""

import math
from itertools import product

import numpy as np
import pytest

import spiralkit as sk
from tests.support.answers import right, wrong
from tests.support.driving import Driver


def set_neuron(driver, w1, w2, b):
    for label, value in {"Weight w₁": w1, "Weight w₂": w2, "Bias b": b}.items():
        driver.set(label, value)
    return driver.lab.picture.cells[0].panel


def boundary(orchard):
    """The drawn line's corners, without those that only close its shape outside the axes."""
    corners = orchard.line.get_path().vertices
    low, high = np.transpose(orchard.extent)
    return corners[((corners > low) & (corners < high)).all(axis=1)]


def test_the_lab_opens_on_the_worked_example():
    driver = Driver(sk.labs.neuron())
    assert (driver.readouts["Star's score, z"], driver.readouts["Star's output"]) == (
        "1.30",
        "0.79",
    )
    assert "Goal met" not in driver.notes


@pytest.mark.parametrize("setting", [(2, -1, 0), (2, -1, 0.5), (2, 0, 0.5), (2, 2, 1), (4, 4, 2)])
def test_the_drawn_line_is_where_the_score_is_zero(setting):
    corners = boundary(set_neuron(Driver(sk.labs.neuron()), *setting))
    assert len(corners) > 10
    assert corners @ setting[:2] + setting[2] == pytest.approx(0, abs=1e-6)


def test_a_weight_of_zero_ignores_the_stars_height():
    driver = Driver(sk.labs.neuron())
    orchard = set_neuron(driver, 2, 0, 0.5)
    for height in (-0.4, 0.6):
        driver.point("drag", orchard, 0.3, height)
        assert driver.model.star == (0.3, height)
        assert driver.readouts["Star's score, z"] == "1.10"


def test_the_goal_can_be_met_but_not_without_a_bias():
    driver = Driver(sk.labs.neuron())
    model = driver.model
    for model.w1, model.w2, model.b in product(
        np.arange(-6, 6.1, 0.3), np.arange(-6, 6.1, 0.3), [0]
    ):
        assert not model.goal_met()
    set_neuron(driver, 3, 3, -1.3)
    assert "Goal met" in driver.notes


def test_doubling_every_parameter_halves_the_unsure_band_and_sorts_no_better():
    driver, widths, counts = Driver(sk.labs.neuron()), [], []
    across = np.linspace(-1, 1, 401)[:, None] * (1, 1)
    for setting in (2, 2, 1), (4, 4, 2):
        shades = set_neuron(driver, *setting).areas.paths[1::2]
        sure = np.any([shade.contains_points(across) for shade in shades], axis=0)
        widths.append(np.sum(~sure))
        counts.append(driver.readouts["Sorted correctly"])
    assert widths[1] / widths[0] == pytest.approx(0.5, abs=0.01) and counts[0] == counts[1]


def test_a_slider_asks_the_learners_neuron_about_some_four_thousand_peaches():
    asked = []

    def neuron(x, w, b):
        asked.append(len(x))
        return 1 / (1 + np.exp(-(x @ w + b)))

    driver = Driver(sk.labs.neuron(neuron))
    asked.clear()
    driver.set("Bias b", 1)
    assert round(sum(asked), -3) == 4000


# Answers written apart from the checker. test_exercises.py marks them.


@right("weighted_sum")
def with_a_loop(x, w, b):
    for value, weight in zip(x, w):
        b += value * weight
    return b


right("weighted_sum")(lambda x, w, b: float(np.sum(x * w)) + b)
right("weighted_sum")(lambda inputs, weights, bias: bias + np.dot(weights, inputs))
wrong("weighted_sum", "bias_for_each_input")(lambda x, w, b: sum(p * q + b for p, q in zip(x, w)))
wrong("weighted_sum")(lambda x, w, b: np.mean(x * w) + b)
wrong("weighted_sum")(lambda x, w, b: x @ w - b)

right("sigmoid")(lambda z: np.exp(z) / (1 + np.exp(z)))
right("sigmoid")(lambda z: (1 + np.tanh(z / 2)) / 2)
right("sigmoid")(lambda z: (1 + math.e**-z) ** -1)
wrong("sigmoid", "sign_flipped")(lambda z: np.exp(-z) / (1 + np.exp(-z)))
wrong("sigmoid", "flat_arrays_only")(lambda z: np.array([1 / (1 + math.exp(-t)) for t in z]))
wrong("sigmoid", "rounded_e")(lambda z: 1 / (1 + 2.718**-z))
wrong("sigmoid")(lambda z: np.clip(z, 0, 1))

right("neuron")(lambda x, w, b: [1 / (1 + math.exp(-(row @ w + b))) for row in x])
right("neuron")(lambda x, w, b: 1 / (1 + np.exp(-(x * w).sum(axis=1) - b)))
right("neuron")(lambda x, w, b: 1 / (1 + np.exp(-(w @ x.T + b))))
wrong("neuron", "wrong_axis")(lambda x, w, b: 1 / (1 + np.exp(-np.sum(w * x, 0) - b)))
wrong("neuron", "bias_backwards")(lambda x, w, b: 1 / (1 + np.exp(-x @ w + b)))
wrong("neuron")(lambda x, w, b: x @ w + b > 0)
wrong("neuron", "bias_after_squash")(lambda x, w, b: b + 1 / (1 + np.exp(-x @ w)))

wrong("weighted_sum")(lambda x, w, b: round(x @ w + b, 2))
wrong("weighted_sum")(lambda x, w, b: round(x @ w + b, 4))
wrong("sigmoid", "no_brackets")(lambda z: 1 + np.exp(-z))


@wrong("weighted_sum", "first_input_only")
def return_indented_too_far(x, w, b):
    for value, weight in zip(x, w):
        b += value * weight
        return b


@wrong("weighted_sum", "last_input_only")
def total_overwritten(x, w, b):
    for value, weight in zip(x, w):
        total = value * weight
    return total + b
