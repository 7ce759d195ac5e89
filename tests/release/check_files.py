"""What people stored with the released version opens whole. `.ci/run` checks it."""

import csv
import json
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest

import spiralkit as sk
from spiralkit.course import progress
from spiralkit.course.command import main
from spiralkit.course.lesson_folder import NOTEBOOKS
from spiralkit.course.lessons import lessons
from spiralkit.course.standing import standings
from spiralkit.course.summary import diagnosis
from spiralkit.exercises.catalogue import worksheet

EDITED, RUN = "06_backpropagation.ipynb", "03_loss_and_gradient_descent.ipynb"
DO_EVERYTHING = """
from spiralkit.course.progress import record
from spiralkit.exercises.catalogue import lesson_numbers, worksheet

for number in lesson_numbers():
    sheet = worksheet(number)
    for exercise in sheet.exercises:
        for mistake in exercise.mistakes:
            record("mistake", number, exercise.name, mistake.name)
        record("passed", number, exercise.name)
    for question in sheet.questions:
        record("quiz", number, question.name, "wrong")
        record("quiz", number, question.name, "right")
    for goal in sheet.goals:
        record("goal", number, goal.name)
"""
SAVE_NETWORKS = """
import numpy as np, spiralkit as sk

rng = np.random.RandomState(0)
with open("homes.csv", "w", encoding="utf-8") as file:
    print("Größe,age,price,kind", file=file)
    for area, age in rng.uniform([50, 0], [250, 80], (100, 2)):
        kind = "château" if area > 150 else "flat"
        print(area, age, 2000 * area - 500 * age, kind, sep=",", file=file)
table = lambda target: sk.datasets.table("homes.csv", target=target, features=["Größe", "age"])
spiral, xor = sk.datasets.spiral(), sk.datasets.xor()
runs = {
    "classes": (sk.mlp([2, 8, 2], "relu", dropout=0.1), table("kind"), "softmax_cross_entropy"),
    "quantity": (sk.mlp([2, 8, 1], "leaky_relu"), table("price"), "squared_error"),
    "yes_or_no": (sk.mlp([2, 4, 1], "sigmoid", dtype="float32"), xor, "binary_cross_entropy"),
    "features": (sk.mlp([2, 3], features=["x1*x2", "sin(6*x1)"]), spiral, "softmax_cross_entropy"),
}
for name, (net, data, loss) in runs.items():
    sk.Trainer(net, data, loss=loss, optimizer=sk.Adam(0.01)).fit(3)
    net.save(f"{name}.npz")
    about = repr((net, net.class_names, net.feature_names, net.dropout, net.parameters.dtype))
    said = {"outputs": net(data.x), "answers": net.predict(data.x), "about": about}
    np.savez(f"{name}-said.npz", x=data.x, y=data.y, **said)
"""


@pytest.fixture(scope="module")
def stored(old_python, tmp_path_factory):
    """A learner's folder, each file as the release left it, and the release's report on it."""
    folder = tmp_path_factory.mktemp("class") / "Ana"
    old_python(folder.parent, "-m", "spiralkit", "init", folder)
    old_python(folder, "-c", DO_EVERYTHING)
    old_python(folder.parent, "-m", "spiralkit", "report", folder, "--csv", "old")
    for name in (EDITED, RUN):
        notebook = nbformat.read(folder / name, 4)
        cell = next(cell for cell in notebook.cells if "exercise" in cell.metadata)
        cell.execution_count = 99
        cell.source += "  # mine" * (name == EDITED)
        nbformat.write(notebook, folder / name)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert main(["init", str(folder)]) == 0
    return folder, before


def test_an_upgrade_keeps_edits_with_their_pictures_and_refreshes_the_rest(stored):
    folder, before = stored
    backup = folder / "backups" / RUN.replace(".", ".1.")
    assert list(folder.glob("backups/*.ipynb")) == [backup]
    for path, original in ((folder / EDITED, folder / EDITED), (backup, folder / RUN)):
        assert path.read_bytes() == before[original]
        pictures = re.findall(r"\((images/[\w.]+)\)", path.read_text("utf-8"))
        assert pictures
        assert all((path.parent / each).read_bytes() == before[folder / each] for each in pictures)
    for path in NOTEBOOKS.glob("*.ipynb"):
        assert path.name == EDITED or (folder / path.name).read_bytes() == path.read_bytes()


def test_every_record_of_progress_counts_and_every_finished_lesson_stays_finished(stored):
    folder, before = stored
    (file,) = progress.files(folder)
    assert file.read_bytes() == before[file]
    records = [json.loads(line) for line in file.read_text().splitlines() if line]
    so_far = progress.read(folder)
    rows = standings(lessons(), so_far)
    assert not so_far.unreadable and all(row.done for row in rows[:17])
    counted = {
        "passed": sum(sum(row.exercises) for row in rows),
        "quiz": 2 * sum(sum(row.questions) for row in rows),
        "goal": sum(sum(row.goals) for row in rows),
        "mistake": len(so_far.mistakes),
    }
    assert counted == {kind: sum(each["kind"] == kind for each in records) for kind in counted}
    assert [each for each in so_far.mistakes if not diagnosis(*each[1:])] == []


def test_a_quiz_shows_the_stored_answers(stored, monkeypatch):
    monkeypatch.setenv("SPIRALKIT_PROGRESS", "on")
    monkeypatch.setattr(progress, "learner_folder", lambda: stored[0])
    ticked = [b for asked in sk.quiz(6).asked for b in asked.buttons if "✓" in b.description]
    assert len(ticked) == len(worksheet(6).questions)


def test_the_report_has_the_columns_that_it_had(stored):
    folder = stored[0]
    assert main(["report", str(folder), "--csv", str(folder.with_name("new"))]) == 0
    tables = list(folder.parent.glob("old/*.csv"))
    assert len(tables) == 4
    for path in tables:
        old, new = (
            list(csv.reader(each.read_text("utf-8-sig").splitlines()))
            for each in (path, folder.with_name("new") / path.name)
        )
        assert len(old) == len(new) and old[0] == new[0][: len(old[0])]
        assert path.stem != "learners" or old[1] == new[1][: len(old[1])]


def test_saved_networks_give_the_same_answers_and_train_on(old_python, tmp_path):
    old_python(tmp_path, "-c", SAVE_NETWORKS)
    records = sorted(tmp_path.glob("*-said.npz"))
    assert len(records) == 4
    for path in records:
        net, said = sk.load(Path(str(path).replace("-said", ""))), np.load(path)
        about = net, net.class_names, net.feature_names, net.dropout, net.parameters.dtype
        assert repr(about) == said["about"]
        assert np.allclose(net(said["x"]), said["outputs"], atol=1e-6)  # for float32
        assert np.allclose(net.predict(said["x"]), said["answers"])
        data = sk.Dataset(said["x"], said["y"])
        history = sk.Trainer(net, data, loss=net.loss_name, optimizer=sk.Adam(0.01)).fit(5)
        assert history.train_loss[-1] < history.train_loss[0]
