"""Scores that are worked out over several frames: right, and never those of other weights."""

import pytest

import spiralkit as sk
from spiralkit.lessons._shared.inventing import as_many
from spiralkit.lessons._shared.paced import PENDING
from tests.support.driving import Driver


@pytest.fixture
def driver(monkeypatch):
    """Each frame does a single piece of work, however quick the machine is."""

    def once(seconds):
        return iter([True, False]).__next__

    monkeypatch.setattr("spiralkit.lessons._shared.paced.time_limit", once)
    return Driver(sk.labs.who_looks(), width=400)


def settle(driver):
    driver.model.finish()
    driver.lab.answer({"ask": "sharp"})
    model = driver.model
    whole = sk.Trainer(model.net, as_many(model.train, model.val), model.val).scores()
    assert [*model.latest[0], *model.latest[1]] == pytest.approx([*whole[0], *whole[1]], abs=1e-5)
    assert not driver.running and driver.number("Validation loss") == round(model.latest[1][0], 3)


def test_a_new_network_is_drawn_at_once_and_its_scores_follow(driver):
    before = driver.readouts
    driver.set("Seed", 1)
    assert driver.running and driver.readouts["Validation loss"] == PENDING
    settle(driver)
    assert driver.readouts != before and driver.model.marks.epochs == 0


def test_pause_scores_the_weights_on_show_and_leaves_the_curve_alone(driver):
    driver.press("Play")
    driver.tick(16)
    driver.lab["Play"].click()
    settle(driver)
    assert driver.number("Epoch") == 0.25 and driver.model.marks.epochs == 0


def test_no_epoch_goes_unscored_however_often_the_scoring_is_interrupted(driver):
    steady = sk.labs.who_looks().model
    steady.target = 2
    steady.finish()
    model = driver.model
    model.set("seed", 0)
    for _ in range(20):
        for _ in range(3):
            model.play()
            for _ in range(3):
                model.step()
    model.halt()
    model.target = 2
    settle(driver)
    assert model.marks.val_loss == steady.marks.val_loss
