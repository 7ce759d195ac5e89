"""Every lab, opened just as its notebook opens it."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import spiralkit
from spiralkit.exercises.catalogue import exercises
from spiralkit.labs.controls import Button
from tests.support.course import LAB_CALLS, learner, open_lab
from tests.support.driving import Driver


def lent(call):
    return [name for name in re.findall(r"[(, =](\w+)(?=[,)])", call) if name in exercises()]


# Of the calls that open one lab, the last in its lesson uses the most of the learner's code.
EVERY_LAB = {call.split("(")[0]: call for call in [*LAB_CALLS.values(), "sk.labs.playground()"]}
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
    moving = driver.pixels.astype(int)
    lab.answer({"ask": "sharp"})
    assert driver.readouts == lab.model.readouts()
    assert not re.search(r"\bnan\b", str(driver.readouts))
    for cell in lab.picture.cells:
        cell.built_for = None  # so that nothing is kept from earlier frames
    fresh = lab.picture.draw(lab.model, lab.width, lab.theme)
    assert np.array_equal(driver.pixels, fresh.convert("RGB"))
    assert np.abs(moving - driver.pixels).max() <= 16, "a moving frame kept something stale"


@every_lab
@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
def test_every_control_at_both_ends(call):
    driver = Driver(open_lab(call), width=560)
    for label, value in driver.moves():
        before = driver.frames
        changes = value is None or driver.lab[label].value != value
        make(driver, label, value)
        assert not driver.lab.trouble, (label, value)
        assert driver.frames > before or not changes, (label, value)
        assert "course's version" not in driver.notes, "a right answer was set aside"
    assert_in_step(driver)
    assert not driver.lab.trouble


def settings_of(widget):
    """Anything that a learner could set this widget to."""
    if hasattr(widget, "options"):
        return st.sampled_from(widget.options)
    if hasattr(widget, "min"):
        notches = round((widget.max - widget.min) / widget.step)
        return st.integers(0, notches).map(lambda notch: widget.min + notch * widget.step)
    return st.booleans() if isinstance(widget.value, bool) else st.floats(-10, 10)


def act_at_random(driver, draw):
    lab, usable = driver.lab, driver.usable()
    kind = draw(
        st.sampled_from(["control"] * 5 + ["pointer"] * 2 * lab.screen.wants_pointer + [""])
    )
    if kind == "control":
        control = draw(st.sampled_from(usable))
        value = None if isinstance(control, Button) else draw(settings_of(control.widget))
        make(driver, control.label, value)
    elif kind == "pointer":
        place = {"x": st.integers(0, lab.width), "y": st.integers(0, lab.picture.height)}
        event = st.fixed_dictionaries(place | {"shift": st.booleans()})
        kinds = draw(st.sampled_from([["move"], ["down", "up"], ["down", "drag", "drag", "leave"]]))
        lab.answer({"ask": "next", "events": [draw(event) | {"kind": each} for each in kinds]})
    else:
        driver.tick(3)


@pytest.mark.parametrize("call", EVERY_LAB.values(), ids=EVERY_LAB)
@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@given(data=st.data())
def test_no_sequence_of_actions_breaks_a_lab_or_leaves_its_picture_behind(call, data):
    driver = Driver(open_lab(call), width=560)
    for _ in range(15):
        act_at_random(driver, data.draw)
        # Only the playground has requests that it may refuse, such as pinning an empty curve.
        assert not driver.lab.trouble or ("playground" in call and "fault" not in driver.notes)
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


class Tires:
    """A right answer, until it is told to fail."""

    def __init__(self, name):
        self.right, self.fails = learner()[name], False

    def __call__(self, *arguments):
        return raises() if self.fails else self.right(*arguments)


@pytest.mark.parametrize("call", LENDING.values(), ids=LENDING)
def test_a_function_that_fails_midway_halts_its_lab_and_ours_never_takes_over(call):
    functions = {name: Tires(name) for name in lent(call)}
    driver = Driver(open_lab(call, **functions), width=560)
    driver.model.burst = 2
    for label, value in driver.moves():
        make(driver, label, value)
        if all(each.has_answered for each in driver.lab.lent):
            break
    for function in functions.values():
        function.fails = True
    for label, value in 2 * list(driver.moves()):
        make(driver, label, value)
        driver.tick(2)
        if "oops" in driver.notes:
            break
    assert "Stopped: your" in driver.notes and "oops" in driver.notes
    assert "course's version" not in driver.notes
    assert not driver.running or "ravine" in call  # There, the other runners carry on.


def test_an_activation_that_fails_midway_halts_the_run_and_tanh_does_not_take_over():
    def wave(z):
        return 1 / 0 if broken else np.sin(z)

    broken = False
    driver = Driver(spiralkit.labs.playground(activation=wave))
    driver.press("Play")
    driver.tick(2)
    broken, before = True, driver.model.net.parameters.copy()
    driver.tick(2)
    assert "Stopped: your `wave`" in driver.notes and "tanh" not in driver.notes
    assert not driver.running and np.array_equal(driver.model.net.parameters, before)
