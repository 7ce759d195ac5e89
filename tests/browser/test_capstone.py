"""Lesson 16 as a learner meets it: started by the command, in JupyterLab, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from spiralkit.course import progress
from spiralkit.exercises.catalogue import worksheet

pytestmark = pytest.mark.browser
LESSON = "16_capstone_spiral.ipynb"


@pytest.fixture(scope="module")
def notebook(course):
    with course.open(LESSON, ratio=2) as opened:
        yield opened
        assert not opened.errors


@pytest.fixture
def lab(notebook):
    view = notebook.lab()
    view.press("Reset")
    expect(view.readout("Epoch")).to_have_text("0")
    view.at_rest()
    return view


def test_train_changes_the_picture_and_the_numbers_and_reset_brings_them_back(lab):
    picture, loss, box = lab.pixels(), lab.number("Training loss"), lab.element.bounding_box()
    for _ in range(10):
        lab.press("Train")
    expect(lab.readout("Epoch")).to_have_text("250")
    lab.at_rest()
    assert lab.pixels() != picture
    assert lab.number("Training loss") < loss / 4 and lab.number("Validation accuracy") >= 90
    assert "Epoch: 250" in lab.canvas.get_attribute("aria-label")
    assert lab.element.bounding_box()["height"] == box["height"]

    lab.press("Reset")
    expect(lab.readout("Epoch")).to_have_text("0")
    lab.at_rest()
    assert lab.pixels() == picture


def test_play_runs_dials_act_in_mid_run_and_pause_stops_it(lab):
    lab.press("Play")
    lab.wait_until("Epoch", lambda epoch: epoch >= 10)
    lab.nudge("Batch size", 6)
    expect(lab.dial("Batch size")).to_contain_text("full")
    lab.nudge("Speed", 4)
    lab.wait_until("Epoch", lambda epoch: epoch >= 400)
    lab.press("Pause")
    expect(lab.button("Play")).to_be_visible()
    lab.at_rest()
    epoch, picture = lab.number("Epoch"), lab.pixels()
    lab.page.wait_for_timeout(400)
    assert (lab.number("Epoch"), lab.pixels()) == (epoch, picture)
    lab.nudge("Batch size", -5)
    lab.nudge("Speed", -4)


def test_a_preset_moves_the_dials(lab):
    lab.choose("Preset", "Few noisy points")
    expect(lab.dial("Learning rate")).to_contain_text("0.01")
    lab.choose("Preset", "Clean arms")
    expect(lab.dial("Learning rate")).to_contain_text("0.2")


def test_it_is_sharp_at_rest_and_fits_the_window_whole(lab):
    assert lab.canvas.evaluate("canvas => canvas.width / canvas.clientWidth") == 2
    window = lab.page.locator(".jp-WindowedPanel-outer").bounding_box()
    assert lab.element.bounding_box()["height"] <= window["height"]
    assert lab.element.evaluate("lab => lab.scrollWidth <= lab.clientWidth")


def test_a_blank_exercise_is_named_in_its_lab(notebook):
    expect(notebook.lab(1).notes).to_contain_text("Your training_step is still blank")


def test_the_quiz_works_from_the_keyboard_and_is_remembered(course, notebook, monkeypatch):
    quiz, question = notebook.show_cell("sk.quiz("), worksheet(16).questions[0]
    for (choice, why), key in ((question.wrong[0], "Enter"), (question.right, "Space")):
        expect(quiz.get_by_text(why)).to_be_hidden()
        quiz.get_by_role("button", name=choice).press(key)
        expect(quiz.get_by_text(why)).to_be_visible()
    notebook.ask_kernel("0")
    monkeypatch.setenv("SPIRALKIT_PROGRESS", "on")
    assert question.name in repr(progress.read(course.folder))


def test_saved_today_it_reopens_tomorrow_with_its_pictures(course, notebook):
    notebook.command("docmanager:save")
    saved = (course.folder / LESSON).read_text("utf-8")
    assert "widget-view" not in saved and json.loads(saved)["cells"]
    (course.folder / "tomorrow.ipynb").write_text(saved, "utf-8")
    with course.open("tomorrow.ipynb", run=False) as tomorrow:
        cell = tomorrow.show_cell("sk.labs.capstone()")
        expect(cell.get_by_alt_text("The plane shaded by predicted class")).to_be_visible()
        assert "model not found" not in tomorrow.page.inner_text("body")
