"""What lesson 16 says that the reader will see. Its printed figures are held by nbval."""

import numpy as np
import pytest

import spiralkit as sk
from spiralkit.labs.lesson16_capstone import PRESETS, Capstone
from tests.support.course import learner
from tests.support.driving import Driver

every_seed = pytest.mark.parametrize("seed", range(3))


def after_ten_presses(preset="clean", **settings):
    model = Capstone(preset=preset, **PRESETS[preset] | settings)
    model.trainer.fit(10 * model.burst)
    return model


def test_the_lab_opens_untrained_and_every_press_moves_the_boundary():
    driver = Driver(sk.labs.capstone())
    assert [driver.lab[name].value for name in ("Batch size", "L2", "Dropout")] == ["8", "0", "0"]
    assert driver.number("Epoch") == 0
    assert driver.number("Training loss") == pytest.approx(np.log(3), abs=0.1)
    grid = driver.lab.picture.cells[0].panel.grid
    for _ in range(10):
        before = driver.model.net.predict(grid)
        driver.press("Train")
        assert np.mean(driver.model.net.predict(grid) != before) > 0.01
    assert driver.number("Epoch") == 250 and driver.number("Validation accuracy") >= 95


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("Batch size", 1),
        ("L2", 0.01),
        ("Dropout", 0.3),
        ("Learning rate", 1),
        ("Optimizer", "Adam"),
    ],
)
def test_a_dial_keeps_the_weights_and_changes_what_comes_next(label, value):
    plain, turned = Driver(sk.labs.capstone(burst=2)), Driver(sk.labs.capstone(burst=2))
    plain.press("Train")
    turned.press("Train")
    turned.set(label, value)
    assert np.array_equal(plain.model.net.parameters, turned.model.net.parameters)
    plain.press("Train")
    turned.press("Train")
    assert not np.allclose(plain.model.net.parameters, turned.model.net.parameters)


@every_seed
def test_straight_lines_fail_and_stop_improving(seed):
    model = Capstone(depth=0, seed=seed)
    history, arms = model.trainer.fit(100), model.train
    assert all(len(set(model.net.predict(arms.x[arms.y == arm]))) > 1 for arm in range(3))
    assert history.val_accuracy[-1] < 0.6
    assert history.train_loss[15] - history.train_loss[-1] < 0.02


@every_seed
def test_a_full_batch_lags_and_the_same_weights_then_catch_up(seed):
    model = after_ten_presses(batch_size=None, seed=seed)
    assert model.history.val_accuracy[-1] < 0.6
    model.set("batch_size", 8)
    assert model.trainer.fit(250).val_accuracy[-1] > 0.9


@every_seed
@pytest.mark.parametrize(("guard", "strength"), [("l2", 0.01), ("dropout", 0.3)])
def test_guards_unwind_the_clean_spiral_until_they_are_lifted(seed, guard, strength):
    model = after_ten_presses(seed=seed)
    assert abs(model.history.val_loss[-1] - model.history.train_loss[-1]) < 0.05
    before = np.mean(model.history.val_accuracy[-20:])
    model.set(guard, strength)
    assert np.mean(model.trainer.fit(100).val_accuracy[-20:]) < before - 0.04
    model.set(guard, 0)
    assert model.trainer.fit(200).val_accuracy[-1] > 0.9


def test_from_zero_only_the_output_biases_move():
    model = after_ten_presses(scale=0)
    assert not model.net.parameters[:-3].any() and model.net.biases[-1].any()
    assert model.history.train_loss[-1] == pytest.approx(np.log(3), abs=0.02)


@every_seed
def test_two_guards_do_no_better_than_one_until_early_stopping_keeps_the_dip(seed):
    # Lesson 15's tests hold the figures for no guard and for each guard alone, and lesson 13's
    # test of its goal holds L2 at 0.003 below 0.38.
    model = after_ten_presses("noisy", seed=seed, l2=0.001, dropout=0.4)
    assert len(model.train) == 75 and model.history.epochs == 1000
    pair, accuracy = model.scores()[1]
    assert pair == pytest.approx(0.5, abs=0.07) and accuracy < 0.91
    model.reset()
    model.set("patience", 50)
    assert model.trainer.fit(1000).stopped
    all_three, accuracy = model.scores()[1]
    assert all_three == pytest.approx(0.4, abs=0.05) and all_three < pair and accuracy < 0.91


def test_the_goal_is_within_reach_of_the_dials():
    driver = Driver(sk.labs.capstone())
    for label, value in {"Width": 4, "Optimizer": "Adam", "Learning rate": 0.03}.items():
        driver.set(label, value)
    assert "Goal met" not in driver.notes
    driver.press("Train", times=40)
    assert "Goal met" in driver.notes


def test_the_learners_step_is_what_trains_the_lab():
    driver = Driver(sk.labs.capstone(learner()["training_step"]))
    driver.press("Train", times=8)
    assert "Running your `training_step`." in driver.notes
    assert driver.number("Validation accuracy") > 90

    idle = Driver(sk.labs.capstone(lambda W1, b1, W2, b2, x, labels, rate: (W1, b1, W2, b2)))
    idle.press("Train")
    assert "does not pass" in idle.notes
    assert idle.model.history.train_loss[25] == idle.model.history.train_loss[0]
