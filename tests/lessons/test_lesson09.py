"""What lesson 09 says that the reader will see. Its printed figures are held by nbval."""

import numpy as np
import pytest

import spiralkit as sk
from tests.support.driving import Driver

every_seed = pytest.mark.parametrize("seed", range(3))


def deep(**settings):
    model = sk.labs.gradient_flow().model
    for name, value in ({"depth": 20} | settings).items():
        model.set(name, value)
    return model


@every_seed
def test_the_sigmoid_starves_the_first_layers(seed):
    model = deep(seed=seed)
    assert model.healthy()[-1] and model.norms[-1] / model.norms[0] > 1e12
    assert np.median(model.norms[:-1] / model.norms[1:]) == pytest.approx(0.25, abs=0.04)


@every_seed
def test_the_first_layer_drops_further(seed):
    first, second, *_ = deep(seed=seed).norms
    assert first / second < 0.1


@every_seed
def test_tanh_is_level_and_then_explodes(seed):
    level = deep(seed=seed, activation="tanh").norms
    assert level.max() / level.min() < 5
    steep = deep(seed=seed, activation="tanh", scale=4).norms
    assert 200 < steep[0] / steep[-1] < 1000


@every_seed
def test_relus_bars_move_together(seed):
    settings = {"seed": seed, "depth": 15, "activation": "relu"}
    low, high = (deep(**settings, scale=scale).norms for scale in (0.5, 3))
    assert low.max() < 1e-6 and high.min() > 1e3
    assert all(norms.max() / norms.min() < 10 for norms in (low, high))


@every_seed
def test_the_goal_is_met_only_near_the_root_of_two(seed):
    scales = np.arange(5, 41) / 10
    model = deep(seed=seed, activation="relu")
    good = [scale for scale in scales if model.set("scale", scale) or model.goal_met()]
    assert good and 1.3 <= min(good) <= max(good) <= 1.7


def test_sliding_past_the_root_of_two_in_experiment_3_does_not_win_the_goal():
    model = deep(depth=15, activation="relu", scale=1.4)
    assert model.healthy().all() and not model.goal_met()


def test_the_dials_reach_the_goal():
    driver = Driver(sk.labs.gradient_flow())
    for label, value in {"Hidden layers": 20, "Activation": "ReLU", "Starting scale": 1.4}.items():
        assert "Goal met" not in driver.notes
        driver.set(label, value)
    assert "Goal met" in driver.notes


def test_the_bars_are_the_learners():
    assert set(sk.labs.gradient_flow(lambda each: [7.0] * len(each)).model.norms) == {7}


def outcome(driver, name):
    dead = int(driver.readouts[f"Dead, {name.lower()}"].split()[0])
    return dead, driver.model.runners[name].history.train_loss[-1]


def trained(name, **settings):
    """One runner's dead neurons and loss after two presses of Train, with nothing drawn."""
    race = sk.labs.rescue().model
    for setting in settings.items():
        race.set(*setting)
    loss = race.runners[name].trainer.fit(100).train_loss[-1]
    return sum(np.sum(~a.any(axis=0)) for a in race.activations(name)), loss


def rescue(seed, *functions):
    driver = Driver(sk.labs.rescue(*functions), width=560)
    driver.set("Seed", seed)
    return driver


@every_seed
def test_clipping_saves_the_neurons_and_the_run(seed):
    driver = rescue(seed)
    driver.press("One step", 5)
    assert driver.number("Epoch") == 5 and outcome(driver, "Not clipped")[0] > 40
    driver.press("Train", 2)
    assert outcome(driver, "Not clipped")[1] == pytest.approx(0.69, abs=0.01)
    wrecked = driver.model.runners["Not clipped"]
    assert np.ptp(wrecked.net.forward(wrecked.train.x)[0]) == 0, "every point gets one answer"
    dead, loss = outcome(driver, "Clipped")
    assert dead <= 8 and loss < 0.3


def test_both_start_at_three_times_hes_weights_and_a_clipped_step_is_the_rate_times_the_limit():
    driver = rescue(0)
    plain, clipped = (runner.net for runner in driver.model.runners.values())
    start = clipped.parameters.copy()
    assert np.array_equal(plain.parameters, start)
    assert np.std(clipped.weights[1:-1]) == pytest.approx(3 * np.sqrt(2 / 16), rel=0.1)
    driver.press("One step")
    assert np.linalg.norm(clipped.parameters - start) == pytest.approx(0.3)
    assert np.linalg.norm(plain.parameters - start) > 10


@every_seed
def test_a_limit_can_be_too_loose_or_too_tight(seed):
    assert trained("Clipped", seed=seed, limit=100)[0] > 15
    dead, loss = trained("Clipped", seed=seed, limit=0.01)
    assert dead <= 10 and loss > 10


@every_seed
def test_a_lower_rate_helps_too(seed):
    dead, loss = trained("Not clipped", seed=seed, rate=0.01)
    assert dead < 16 and loss < 0.5


def test_a_clip_that_does_nothing_saves_nothing():
    driver = rescue(0, lambda gradient, longest: gradient)
    driver.press("One step", 5)
    assert outcome(driver, "Clipped") == outcome(driver, "Not clipped")
