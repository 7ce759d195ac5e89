"""The machinery that every lab shares."""

import gc
import tracemalloc
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import log_loss

import spiralkit as sk
from spiralkit.labs import playback
from spiralkit.labs.controls import Slider
from spiralkit.labs.experiment import Experiment
from spiralkit.labs.model import Model
from spiralkit.plots.lines import MOST_POINTS, thinned
from spiralkit.plots.style import DARK, LIGHT
from tests.support.course import open_lab
from tests.support.driving import Driver

MOVES = list(Driver(sk.labs.capstone()).moves())


def shade_at(driver, points):
    """The colour of the last frame at some places in the plane."""
    cell = driver.lab.picture.cells[0]
    across, up = cell.panel.axes.transData.transform(points).T
    pixels = driver.pixels
    return [
        "#{:02x}{:02x}{:02x}".format(*pixels[int(len(pixels) - y), int(x)])
        for x, y in zip(across, up)
    ]


def assert_picture_and_numbers_match_the_weights(driver):
    driver.lab.answer({"ask": "sharp"})
    net, val = driver.model.net, driver.model.val
    right = np.mean(net.predict(val.x) == val.y)
    assert driver.number("Validation accuracy") == pytest.approx(100 * right, abs=0.051)
    probabilities = net.probabilities(val.x)
    if probabilities.min() > 1e-12:
        assert driver.number("Validation loss") == pytest.approx(
            log_loss(val.y, probabilities), abs=6e-4
        )

    # The frame's corners have no points on them, so the shading there is in plain sight.
    theme, side = driver.lab.theme, driver.lab.picture.cells[0].panel.extent[0][1]
    corners = 0.93 * side * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    for corner, colour in zip(corners, shade_at(driver, corners)):
        nearby = net.probabilities(corner + 0.06 * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]))
        label, sure = nearby[0].argmax(), nearby[:, nearby[0].argmax()]
        if sure.min() > 0.92 or 0.52 < sure.min() < sure.max() < 0.88:
            assert colour == theme.tint(label, 0.42 if sure[0] > 0.9 else 0.24)


@settings(max_examples=12)
@given(
    st.lists(
        st.sampled_from([*MOVES, *[("Train", None), ("Play", None)] * 4]), min_size=6, max_size=14
    ),
    st.booleans(),
)
def test_after_any_actions_the_picture_and_the_numbers_belong_to_the_same_weights(moves, dark):
    driver = Driver(sk.labs.capstone(burst=3), dark=dark)
    for label, value in moves:
        driver.press(label) if value is None else driver.set(label, value)
        driver.tick(3)
        assert not driver.lab.trouble
    if driver.model.playing:
        driver.press("Play")
    assert driver.lab.theme == (DARK if dark else LIGHT)
    assert_picture_and_numbers_match_the_weights(driver)


def test_after_an_early_stop_the_numbers_are_the_restored_weights():
    driver = Driver(sk.labs.capstone(preset="noisy", patience=10))
    driver.press("Train", times=1)
    assert "Stopped early" in driver.notes
    assert driver.number("Validation loss") == pytest.approx(
        min(driver.model.history.val_loss), abs=6e-4
    )
    assert_picture_and_numbers_match_the_weights(driver)


def test_drawing_and_cutting_the_run_into_frames_do_not_disturb_training(monkeypatch):
    monkeypatch.setattr(playback, "FRAME_SECONDS", 0.0003)
    monkeypatch.setattr(playback, "CLICK_SECONDS", 0.0003)
    driver = Driver(sk.labs.capstone(dropout=0.1, burst=5))
    driver.press("Train")
    alone = Experiment(dropout=0.1)
    alone.trainer.fit(5)
    assert driver.frames > 3
    assert np.array_equal(driver.model.net.parameters, alone.net.parameters)


def test_a_long_burst_can_be_paused():
    driver = Driver(sk.labs.capstone(burst=10**6))
    driver.lab["Train"].click()
    driver.tick(15)
    assert driver.lab["Play"].description == "Pause"
    driver.lab["Play"].click()
    assert not driver.running and driver.lab["Play"].description == "Play"


def test_a_closed_lab_lets_go_of_its_picture_and_keeps_its_network():
    lab = Driver(sk.labs.capstone()).lab
    figure = weakref.ref(lab.picture.cells[0].figure)
    lab.close()
    gc.collect()
    assert figure() is None and lab.model.net.sizes == (2, 8, 3)
    assert "closed" in lab._repr_mimebundle_()[0]["text/plain"]


def test_playing_keeps_nothing_but_four_scores_an_epoch():
    driver = Driver(sk.labs.capstone(batch_size=None, speed=10))
    driver.model.trainer.fit(3300)  # The axes will now hold still until epoch 6,400.
    driver.press("Play")
    tracemalloc.start()
    try:
        marks = []
        for epoch in (3600, 5600):
            while driver.model.history.epochs < epoch:
                driver.tick()
            gc.collect()
            marks.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert marks[1] - marks[0] < 2000 * 80, "four scores take 32 bytes, or 128 in lists"


def test_a_paused_lab_answers_without_working():
    driver = Driver(sk.labs.capstone())
    driver.tick(5)
    assert (driver.frames, driver.running, driver.model.trainer.progress) == (1, False, 0)


@pytest.mark.parametrize(
    ("error", "says"), [(KeyboardInterrupt, "Interrupted"), (KeyError, "fault")]
)
def test_a_failure_in_a_frame_pauses_the_lab_and_is_shown_in_it(error, says):
    def fail():
        raise error

    driver = Driver(sk.labs.capstone())
    driver.press("Play")
    driver.model.trainer.step = fail
    driver.tick()
    assert says in driver.notes and not driver.running and driver.lab["Play"].description == "Play"
    driver.press("Reset")
    driver.press("Train")
    assert says not in driver.notes and driver.number("Epoch") == 25


def test_every_stop_of_a_stepped_slider_counts_however_close_they_lie():
    driver = Driver(sk.labs.step_size())
    for frames, stop in enumerate(driver.lab["Step h"].options, start=2):
        driver.set("Step h", stop)
        assert driver.frames == frames


def test_a_setting_typed_in_code_gets_a_place_on_its_dial():
    dial = sk.labs.capstone(rate=0.25)["Learning rate"]
    assert dial.options[dial.index - 1 : dial.index + 2] == ("0.2", "0.25", "0.3")


@pytest.mark.parametrize(
    ("settings", "says"),
    [({"rate": -1}, "learning rate"), ({"preset": "x"}, "'noisy'"), ({"widht": 4}, "'width'")],
)
def test_a_bad_setting_is_refused_in_words(settings, says):
    with pytest.raises(ValueError, match=says):
        sk.labs.capstone(**settings)


@pytest.mark.parametrize(
    ("call", "says"),
    [
        ("sk.labs.capstone(training_step, depth=2)", "'depth'"),
        ("sk.labs.capstone(training_step, l2=0.01)", "'l2'"),
        ("sk.labs.capstone(training_step, preset='noisy')", "no preset"),
        ("sk.labs.digits(width=64)", "'hidden'"),
    ],
)
def test_a_setting_that_a_lab_would_ignore_is_refused(call, says):
    with pytest.raises(ValueError, match=says):
        open_lab(call)


@pytest.mark.parametrize("length", [1, 2, 256, 257, 1000, 100_001])
def test_a_curve_of_any_length_is_drawn_from_a_few_of_its_own_points(length):
    places, values = thinned([2 * place for place in range(length)])
    assert values == [2 * place for place in places] and len(places) <= MOST_POINTS + 1
    assert (places[0], places[-1]) == (0, length - 1)


def test_text_in_a_picture_is_never_read_as_a_formula():
    data = sk.datasets.blobs()
    named = sk.Dataset(data.x, data.y, ("$5_a$", r"$\broken{$"), ("<b>x</b>", "$^$"))
    assert sk.show.points(named).image.tobytes() != sk.show.points(data).image.tobytes()


def test_a_links_sign_shows_in_its_dashes_and_not_only_in_its_colour():
    driver = Driver(sk.labs.hidden_layer())
    weights = np.concatenate(driver.model.net.weights, axis=None)
    paths = driver.lab.picture.cells[1].panel.links.get_paths()
    assert [len(path.vertices) > 2 for path in paths] == list(weights < 0)
    assert 0 < np.sum(weights < 0) < len(weights)


@pytest.mark.parametrize("typed", [-3, 42])
def test_a_slider_widens_to_show_a_value_beyond_its_ends(typed):
    model, slider = Model(), Slider("seed", "Seed", 0, 9)
    model.seed = typed
    assert slider.attach(model, lambda change: change()).value == typed
    model.seed = 2 * typed
    slider.follow(model)
    assert slider.widget.value == model.seed == 2 * typed


def test_a_zoomed_lab_has_a_real_pixel_for_each_of_the_pages_even_in_motion():
    driver = Driver(sk.labs.capstone())
    view = {"width": 1000, "height": 400, "zoom": 1.8, "ratio": 2, "dark": False}
    driver.lab.answer({"ask": "view", **view})
    assert driver.pixels.shape == (1440, 3600, 3)
    driver.press("Reset")
    assert driver.pixels.shape == (720, 1800, 3)
