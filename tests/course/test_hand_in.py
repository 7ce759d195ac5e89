"""Hand-ins, as learning platforms rename and nest them."""

import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest

from spiralkit.course import collecting, progress
from spiralkit.course.collecting import collect
from spiralkit.course.command import main


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hand(name, exercise, to):
    state = Path(exercise, progress.STATE)
    state.mkdir(parents=True)
    Path(exercise, progress.MANIFEST).touch()
    Path(exercise, "02_mine.ipynb").write_text("{}")
    Path(exercise, "private.csv").touch()
    line = {"format": 1, "time": 5.0, "kind": "passed", "lesson": 2, "name": exercise, "detail": ""}
    (state / "progress-1.jsonl").write_text(json.dumps(line))
    assert main(["hand-in", "--folder", exercise, "--name", name, "--to", to]) == 0


def passed(*patterns):
    learners, problems = collect(list(patterns))
    return {name: [each for _, each in work.passed] for name, work in learners.items()}, problems


def test_the_report_finds_hand_ins_however_they_arrive():
    hand("Zoë Ng", "relu", "in/Zoe Ng_12_assignsubmission_file/upload (1).ZIP")
    hand("Bo", "tanh", "in/bo_77_1234_hand-in-bo.zip")
    hand("Cy", "step", "cy.zip")
    shutil.unpack_archive("cy.zip", "in")
    shutil.make_archive("download", "zip", "in")
    before = set(Path().rglob("*"))
    expected = {"Zoë Ng": ["relu"], "Bo": ["tanh"], "Cy": ["step"]}, {}
    assert passed("in") == passed("in/*") == passed("download.zip") == expected
    assert set(Path().rglob("*")) == before


def test_a_hand_in_holds_the_work_and_nothing_else():
    hand("Bo", "relu", "bo.zip")
    names = {Path(name).name for name in zipfile.ZipFile("bo.zip").namelist()}
    assert names == {"02_mine.ipynb", "progress-1.jsonl", "lessons.json", "hand-in.json"}
    assert main(["hand-in", "--folder", "relu", "--name", "Bo", "--to", "bo.zip"]) == 0
    assert main(["hand-in", "--folder", "relu", "--name", "Bo", "--to", "relu/02_mine.ipynb"]) == 1
    assert Path("relu/02_mine.ipynb").read_text() == "{}"


def test_a_full_disk_leaves_the_earlier_hand_in_whole(monkeypatch):
    hand("Bo", "relu", "in/bo.zip")
    Path("relu/02_mine.ipynb").write_text('{"cells": []}')
    before = Path("in/bo.zip").read_bytes()

    def fail(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    assert main(["hand-in", "--folder", "relu", "--name", "Bo", "--to", "in/bo.zip"]) == 1
    assert [path.read_bytes() for path in Path("in").iterdir()] == [before]


def test_namesakes_stay_apart_and_a_damaged_zip_hides_nobody():
    hand("Bo", "relu", "in/a.zip")
    hand("Bo", "tanh", "in/b.zip")
    Path("in/cut.zip").write_bytes(Path("in/a.zip").read_bytes()[:200])
    learners, problems = passed("in")
    assert list(learners.values()) == [["relu"], ["tanh"]]
    assert all(name.startswith("Bo (") for name in learners) and list(problems) == ["cut"]


def test_a_folder_zipped_by_hand_takes_the_zips_name():
    hand("Bo", "relu", "relu/old.zip")
    shutil.make_archive("Bo Li", "zip", ".", "relu")
    assert passed("Bo Li.zip") == ({"Bo Li": ["relu"]}, {})


def test_a_zip_past_the_limits_is_refused(monkeypatch):
    hand("Bo", "relu", "0.zip")
    for level in range(3):
        with zipfile.ZipFile(f"{level + 1}.zip", "w") as archive:
            archive.write(f"{level}.zip")
    assert passed("2.zip")[0] == {"Bo": ["relu"]} and "zips deep" in str(passed("3.zip")[1])
    monkeypatch.setattr(collecting, "MOST_BYTES", 10)
    assert "holds more than" in str(passed("0.zip")[1])
