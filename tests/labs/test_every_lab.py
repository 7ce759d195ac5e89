"""Every lab, opened just as its notebook opens it."""

import random
import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from spiralkit.exercises.catalogue import exercises
from spiralkit.plots.picture import Picture
from tests.support.course import LAB_CALLS, learner, open_lab
from tests.support.driving import Driver


def lent(call):
    return [name for name in re.findall(r"[(, =](\w+)(?=[,)])", call) if name in exercises()]


every_lab = pytest.mark.parametrize("call", LAB_CALLS.values(), ids=LAB_CALLS)
LENDING = {name: call for name, call in LAB_CALLS.items() if lent(call)}


def make(driver, label, value):
    if value is None:
        driver.lab[label].click()
    else:
        driver.set(label, value)
    driver.tick()


def assert_in_step(driver):
    """The last frame sent must be what a new picture of the model would show, numbers and all."""
    lab = driver.lab
    lab.answer({"ask": "sharp"})
    assert not lab.trouble
    assert driver.readouts == lab.model.readouts()
    assert not re.search(r"\bnan\b", str(driver.readouts))
    panels = [[cell.panel for cell in row] for row in lab.picture.rows]
    fresh = Picture(panels, lab.picture.height).draw(lab.model, lab.width, lab.theme)
    assert np.array_equal(Image.open(BytesIO(driver.image)), fresh.convert("RGB"))


@every_lab
@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
def test_every_control_at_both_ends_and_then_at_random(call):
    driver = Driver(open_lab(call), width=560)
    moves = list(driver.moves())
    for label, value in [*moves, *random.Random(call).choices(moves, k=12)]:
        before = driver.frames
        changes = value is None or driver.lab[label].value != value
        make(driver, label, value)
        assert not driver.lab.trouble, (label, value)
        assert driver.frames > before or not changes, (label, value)
        assert "course's version" not in driver.notes, "a right answer was set aside"
    assert_in_step(driver)


def raises(*arguments):
    raise RuntimeError("oops")


def nonsense(*arguments):
    return "spiral"


@pytest.mark.parametrize("call", LENDING.values(), ids=LENDING)
@pytest.mark.parametrize(
    ("function", "says"), [(None, "is still blank"), (raises, "oops"), (nonsense, "gave a result")]
)
def test_a_lab_stays_usable_when_the_learners_function_is_not(call, function, says):
    broken = {name: function or learner(solved=False)[name] for name in lent(call)}
    driver = Driver(open_lab(call, **broken), width=560)
    for label, value in driver.moves():
        if says in driver.notes:
            break
        make(driver, label, value)
    assert says in driver.notes and "course's version" in driver.notes
    make(driver, *next(driver.moves()))
    assert not driver.lab.trouble
