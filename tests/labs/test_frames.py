"""What a lab sends: patches, several frames to a reply, and the answers to a drag."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import spiralkit as sk
from spiralkit.labs import batching, playback
from spiralkit.labs.patches import Patcher
from tests.support.driving import Canvas, Driver


def carry(patcher, canvas, picture, exact):
    """Send a picture of RGB pixels, and return what arrives and how many bytes it took."""
    opaque = np.dstack([picture, np.full(picture.shape[:2], 255)]).astype(np.uint8)
    header, data = patcher.patch(opaque.view(np.uint32)[..., 0], exact)
    return canvas.apply(header, data).astype(int), len(data)


PICTURES = arrays(np.uint8, st.sampled_from([(1, 1, 3), (4, 5, 3), (3, 300, 3)]))


@settings(max_examples=60)
@given(st.lists(st.tuples(PICTURES, st.booleans(), st.booleans()), min_size=1, max_size=8))
def test_any_pictures_arrive_exactly_or_within_a_few_shades(pictures):
    patcher, canvas = Patcher(), Canvas()
    for picture, exact, reloaded in pictures:
        if reloaded:
            patcher.forget()
            canvas = Canvas()
        shown, _ = carry(patcher, canvas, picture, exact)
        assert np.abs(shown - picture).max() <= (0 if exact else 6)


def test_a_slow_fade_is_not_lost_and_a_flat_area_keeps_its_exact_colour():
    patcher, canvas = Patcher(), Canvas()
    for shade in range(255, 100, -1):
        shown, _ = carry(patcher, canvas, np.full((20, 30, 3), shade), exact=False)
        assert np.abs(shown - shade).max() <= 6
    shown, _ = carry(patcher, canvas, np.full((20, 30, 3), (1, 2, 3)), exact=False)
    assert (shown == (1, 2, 3)).all()


def test_a_patch_grows_with_the_change_and_not_with_the_picture():
    patcher, canvas = Patcher(), Canvas()
    picture = np.random.RandomState(0).randint(256, size=(400, 900, 3))
    shown, whole = carry(patcher, canvas, picture, exact=False)
    assert np.abs(shown - picture).max() <= 10
    carry(patcher, canvas, picture, exact=True)
    picture[-10:, -10:] = 0
    shown, part = carry(patcher, canvas, picture, exact=True)
    assert np.array_equal(shown, picture) and part < 200 < 100_000 < whole


def test_frames_that_share_a_reply_are_the_frames_that_would_have_come_alone(monkeypatch):
    monkeypatch.setattr(batching, "MOST_WAIT", 60)
    monkeypatch.setattr(playback, "FRAME_SECONDS", 60)
    alone, shared = (Driver(sk.labs.capstone(batch_size=None, speed=1)) for _ in range(2))
    for driver in alone, shared:
        driver.press("Play")
    alone.tick(4)
    shared.lab.answer({"ask": "next", "steps": 4})
    assert alone.frames == shared.frames and shared.number("Epoch") == 4
    assert np.array_equal(alone.pixels, shared.pixels)


@pytest.fixture
def advice(monkeypatch):
    """What one lab advises after each reply, given its seconds of work and of waiting."""
    timer = batching.Batching()

    def after(work, wait=0, size=5_000):
        monkeypatch.setattr(batching, "work_clock", lambda: iter([5, 5 + work]).__next__)
        monkeypatch.setattr(batching, "perf_counter", iter([9, 9 + work + wait]).__next__)
        timer.start()
        return timer.advice(1, size)

    return after


@pytest.mark.parametrize(
    ("work", "size", "batch"),
    [(0.002, 5_000, 6), (0.015, 5_000, 2), (0.1, 5_000, 1), (0.002, 30_000, 1)],
)
def test_only_quick_light_frames_share_a_reply(advice, work, size, batch):
    assert advice(work, size=size) == {"batch": batch, "rest": 0}


def test_a_kernel_rests_only_while_it_keeps_waiting_for_the_processor(advice):
    assert [advice(0.01, wait)["rest"] for wait in (0.005, 0.1, 0.005, 0.005)] == [0] * 4
    crowded = [advice(0.01, wait=0.2)["rest"] for _ in range(20)]
    assert crowded == sorted(crowded) and 300 < crowded[-1] <= 600
    assert [advice(0.01)["rest"] for _ in range(20)][-1] == 0


def test_a_reply_that_is_overdue_goes_with_the_frames_that_it_has(monkeypatch):
    monkeypatch.setattr(batching, "MOST_WAIT", 0)
    driver = Driver(sk.labs.capstone())
    driver.press("Play")
    before = driver.frames
    driver.lab.answer({"ask": "next", "steps": 4})
    assert driver.frames == before + 1


def test_a_strained_link_gets_smaller_frames_and_a_whole_one_at_rest():
    driver = Driver(sk.labs.capstone(), width=800)
    driver.press("Play")
    driver.lab.answer({"ask": "next", "steps": 1, "coarse": True})
    assert driver.pixels.shape[1] == 400
    driver.lab.answer({"ask": "sharp"})
    assert driver.pixels.shape[1] == 800


def test_pause_stops_a_run_and_never_starts_one_that_has_just_ended():
    driver = Driver(sk.labs.ravine())
    pause = {"ask": "next", "events": [{"kind": "pause"}]}
    driver.press("Play")
    driver.tick(3)
    driver.lab.answer(pause)
    assert not driver.running
    driver.press("Play")
    while driver.running:
        driver.tick()
    result = driver.readouts
    driver.lab.answer(pause)
    assert not driver.running and driver.readouts == result


def test_a_drag_moves_the_model_and_leaves_the_handle_to_the_page():
    driver = Driver(sk.labs.capstone())
    slider = driver.lab["Learning rate"]
    driver.slide("Learning rate", 0)
    driver.press("Play")
    driver.tick(2)
    assert (driver.model.rate, slider.value) == (0.001, "0.2")

    frames = driver.frames
    slider.index = 0  # The handle is let go.
    assert (driver.model.rate, driver.frames) == (0.001, frames)


def test_a_page_that_opens_after_an_unfinished_drag_shows_the_dragged_value():
    driver = Driver(sk.labs.hidden_layer())
    driver.slide("Bend", 0.35000000000000003)
    driver.slide("Width", 5.0)
    lab = Driver(driver.lab).lab
    assert (lab["Bend"].value, lab["Width"].value, lab.model.net.sizes) == (0.35, 5, (2, 5, 1))
