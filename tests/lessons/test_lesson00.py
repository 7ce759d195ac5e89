"""What lesson 00 says that the reader will see."""

import re
import subprocess
import sys

import numpy as np
import pytest

import spiralkit as sk
from spiralkit.course import folder
from spiralkit.course.lesson_folder import NOTEBOOKS
from spiralkit.course.lessons import lessons
from tests.support.answers import right, wrong
from tests.support.driving import Driver


def play_to_the_end(model):
    model.play()
    while model.running:
        model.step()
    return model.mistakes()


@pytest.mark.parametrize("seed", range(3))
def test_it_starts_wrong_seems_stuck_and_then_finds_the_spiral(seed):
    model = sk.labs.taste(seed).model
    model.speed = 0.7  # Frames end in mid-round, as they do on a slow machine.
    wrong = play_to_the_end(model)
    assert (len(model.train), len(model.net.parameters), len(wrong)) == (300, 51, 201)
    assert wrong[0] > 150 and wrong[2:10].min() > 130 and wrong[-1] <= 10
    assert wrong[-1] == np.sum(model.net.predict(model.train.x) != model.train.y)
    assert "Finished" in model.message and model.trainer.progress == 200
    model.play()
    assert model.playing and model.history.epochs == 0


@pytest.mark.parametrize("pattern", ["Rings", "Wedges", "Clouds"])
def test_the_same_network_learns_the_other_patterns(pattern):
    lab = sk.labs.taste()
    lab["Pattern"].value = pattern
    assert play_to_the_end(lab.model)[-1] <= 15


def test_the_guesses_are_slices_of_a_cake_before_they_twist():
    model, angles = sk.labs.taste().model, np.linspace(0, 2 * np.pi, 90)
    rim = np.column_stack([np.cos(angles), np.sin(angles)])

    def share_of_rays_with_one_guess():
        return np.mean(model.net.predict(0.3 * rim) == model.net.predict(0.8 * rim))

    model.trainer.fit(8)
    assert share_of_rays_with_one_guess() > 0.7
    play_to_the_end(model)
    assert share_of_rays_with_one_guess() < 0.3


def test_the_line_that_resets_a_lesson_works_with_nothing_on_the_path(tmp_path, monkeypatch):
    text = lessons()[0].text
    (line,) = re.findall(r"`([^`]*spiralkit reset 3)`", text)
    list(folder.prepare(tmp_path, NOTEBOOKS))
    (lesson,) = tmp_path.glob("03_*.ipynb")
    fresh = lesson.read_bytes()
    lesson.write_bytes(b"mine")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    subprocess.run([sys.executable, "-m", "IPython", "-c", line], cwd=tmp_path, check=True)
    assert lesson.read_bytes() == fresh
    assert [backup.read_bytes() for backup in tmp_path.glob("backups/*")] == [b"mine"]


def test_the_mistake_made_on_purpose_is_named():
    def halfway(a, b):
        return a + b / 2

    assert "You need brackets" in sk.check(halfway).message


def drawn(driver):
    dots = driver.lab.picture.cells[1].panel.train_dots
    return np.vstack([each.get_xydata() for each in dots])


def test_the_spiral_swings_round_the_origin_until_it_is_centred():
    driver = Driver(sk.labs.mover())
    across, up = drawn(driver).T
    driver.set("Turn, in degrees", 90)
    assert drawn(driver) == pytest.approx(np.column_stack([-up, across]))
    assert np.hypot(*drawn(driver).mean(axis=0)) > 1
    driver.set("Centre it first", True)
    assert drawn(driver).mean(axis=0) == pytest.approx(0)


def test_a_flattened_spiral_stays_a_line_at_every_turn():
    driver = Driver(sk.labs.mover())
    driver.set("Stretch up", 0)
    for angle in (0, 35, 90, -140):
        driver.set("Turn, in degrees", angle)
        assert np.linalg.matrix_rank(drawn(driver), tol=1e-9) == 1


def test_the_learners_functions_place_the_dots():
    driver = Driver(sk.labs.mover(lambda x: x - 1, lambda x, stretch, turn: -x))
    driver.set("Centre it first", True)
    assert drawn(driver) == pytest.approx(1 - driver.model.train.x)


# Answers written apart from the checker. test_exercises.py marks them.

right("halfway")(lambda a, b: a + (b - a) / 2)
right("halfway")(lambda a, b: 0.5 * a + 0.5 * b)
right("halfway")(lambda a, b: np.mean([a, b]))
wrong("halfway", "only_b_halved")(lambda a, b: a + b / 2)
wrong("halfway")(lambda a, b: a + abs(b - a) / 2)
wrong("halfway", "integer_truncation")(lambda a, b: int((a + b) / 2))

right("centred")(lambda x: x - x.sum(axis=0) / len(x))
right("centred")(lambda x: [row - np.mean(x, 0) for row in x])
right("centred")(lambda x: np.array([column - column.mean() for column in x.T]).T)
wrong("centred", "row_means")(lambda x: x - np.average(x, 1))
wrong("centred")(lambda x: x - (x.max(axis=0) + x.min(axis=0)) / 2)
wrong("centred")(lambda x: x - [x[:, 0].mean(), x[:, 1].mean()])

right("stretch_and_turn")(lambda x, stretch, turn: np.dot(stretch * x, turn))
right("stretch_and_turn")(lambda x, stretch, turn: x @ np.diag(stretch) @ turn)
right("stretch_and_turn")(lambda x, stretch, turn: [turn.T @ (row * stretch) for row in x])
wrong("stretch_and_turn", "turned_first")(lambda x, stretch, turn: x @ turn * stretch)
wrong("stretch_and_turn", "turned_backwards")(lambda x, s, turn: [turn @ (row * s) for row in x])
wrong("stretch_and_turn")(lambda x, stretch, turn: (x + stretch) @ turn)
wrong("stretch_and_turn", "not_stretched")(lambda x, stretch, turn: np.dot(x, turn))


@wrong("centred", "fractions_lost")
def into_a_copy(x):
    moved = x.copy()
    for column in range(x.shape[1]):
        moved[:, column] = x[:, column] - x[:, column].mean()
    return moved


@wrong("centred", "fractions_refused")
def from_a_copy(x):
    moved = x.copy()
    moved -= np.mean(x, 0)
    return moved
