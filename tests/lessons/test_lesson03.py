"""What lesson 03 says that the reader will see."""

import numpy as np
import pytest

import spiralkit as sk
from spiralkit.labs.lesson03_descent import RATES, SOFTNESS, SWEETNESS, Descent, loss_at
from tests.support.driving import Driver

BEST = np.polyfit(SOFTNESS, SWEETNESS, 1)


def walk(rate, *functions):
    model = sk.labs.descent(*functions).model
    model.rate = rate
    model.play()
    while model.running:
        model.step()
    return model, np.array(model.path)


@pytest.mark.parametrize(("rate", "steps"), [(0.01, 500), (0.1, 50), (0.3, 15), (0.6, 70)])
def test_it_settles_on_the_least_squares_line_in_the_stated_steps(rate, steps):
    model, path = walk(rate)
    assert "Settled" in model.message
    assert len(path) - 1 == pytest.approx(steps, rel=0.05)
    assert path[-1] == pytest.approx(BEST, abs=0.01)
    assert round(model.loss(), 2) == 0.12


def test_the_arrow_crosses_the_rings_squarely_misses_the_bottom_and_foretells_the_step():
    driver = Driver(sk.labs.descent())
    start, tip = driver.lab.picture.cells[1].panel.arrow.get_xydata()[:2]
    way = (tip - start) / np.hypot(*(tip - start))
    along_the_ring = 0.01 * np.array([way[1], -way[0]])
    assert loss_at(*start + along_the_ring) == pytest.approx(loss_at(*start - along_the_ring))
    assert np.degrees(np.arccos(way @ (BEST - start) / np.hypot(*(BEST - start)))) > 20
    driver.press("Step")
    assert driver.model.path[-1] == pytest.approx(tip)


def test_a_long_stride_flaps_and_a_longer_one_diverges():
    _, path = walk(0.6)
    too_high = path[:12] @ (SOFTNESS.mean(), 1) > SWEETNESS.mean()
    assert (too_high[1:] != too_high[:-1]).all()
    model, path = walk(0.7)
    assert (np.diff(loss_at(*path.T)) > 0).all() and "Diverged" in model.message


def test_one_rate_meets_the_goal_and_starting_at_the_bottom_does_not():
    driver = Driver(sk.labs.descent())
    for rate in [*(rate for rate in RATES if rate != 0.4), 0.4]:
        assert "Goal met" not in driver.notes
        driver.press("Reset")
        driver.set("Learning rate", rate)
        driver.press("Step", 4)
    assert "Goal met" in driver.notes
    assert not Descent(*BEST).goal_met()


def test_a_click_on_the_map_starts_again_from_there():
    driver = Driver(sk.labs.descent())
    driver.press("Step")
    driver.point("down", driver.lab.picture.cells[1].panel, 4, -1)
    assert driver.model.path == [(4, -1)] and driver.lab["Starting w"].value == 4


@pytest.mark.parametrize("rate", RATES)
def test_no_rate_saves_a_step_that_goes_uphill(rate):
    def uphill(x, y, w, b, rate):
        errors = w * x + b - y
        return w + rate * np.mean(2 * errors * x), b + rate * np.mean(2 * errors)

    model, _ = walk(rate, None, uphill)
    assert "Diverged" in model.message


def test_after_a_reset_the_arrow_shows_above_the_fog():
    driver = Driver(sk.labs.descent())
    driver.press("Step", 3)
    driver.press("Reset")
    driver.set("Fog", True)
    panel = driver.lab.picture.cells[1].panel
    start, tip = panel.arrow.get_xydata()[:2]
    assert list(start) == [-2, 1.5] and np.hypot(*(tip - start)) > 0.5
    assert panel.fog.get_visible() and panel.arrow.zorder > panel.fog.zorder
