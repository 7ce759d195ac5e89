"""The course map and the class report, on progress that was really recorded."""

import csv
import os
import re
import subprocess
import sys

import pytest

from spiralkit.course import progress
from spiralkit.course.collecting import collect
from spiralkit.course.command import main
from spiralkit.course.course_map import course_map

LESSON_0 = [("passed", 0, "shape"), ("quiz", 0, "why", "right")]
LESSON_1 = [("passed", 1, "dot"), ("passed", 1, "squash"), ("quiz", 1, "why", "right")]
LESSON_2 = [("passed", 2, "step"), ("quiz", 2, "why", "right")]


@pytest.fixture
def learner(tmp_path, work_in, small_course):
    def make(name, *events):
        folder = work_in(tmp_path / "class" / name / "my-spiralkit")
        for event in events:
            progress.record(*event)
        return folder

    return make


def words(html):
    return " ".join(
        re.sub(r"<style>.*</style>|</?(a|b|span)\b[^>]*>", "", html, flags=re.S).split()
    )


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


@pytest.mark.parametrize(
    "events, advice",
    [
        ([], "Next: Start · 0 of 3 done, about 60 minutes to go."),
        (LESSON_0, "Next: Is a &lt; b? · 1 of 3 done, about 50 minutes to go."),
        ([("passed", 0, "shape"), ("quiz", 0, "why", "wrong")], "Carry on: Start"),
        (LESSON_1, "Next: End"),
        (LESSON_1 + LESSON_2, "Next: Start"),
        (LESSON_0 + LESSON_1 + LESSON_2, "Every lesson is done."),
    ],
)
def test_the_map_says_where_to_go_next(learner, events, advice):
    learner("ana", *events)
    assert advice in words(course_map()._repr_html_())


def test_the_map_shows_progress_without_colour(learner):
    learner("ana", *LESSON_0, ("passed", 1, "squash"), ("goal", 1, "fast"), ("passed", 1, "gone"))
    html = course_map()._repr_html_()
    rows = [re.findall(r"<td[^>]*>(.*?)</td>", row) for row in words(html).split("<tr")[2:]]
    assert rows == [
        ["00", "Start", "10", "●", "●", "○", "✓ done"],
        ["01", "Is a &lt; b?", "20", "○●", "○", "●", "→ next"],
        ["02", "End", "30", "○", "○", "○", ""],
    ]
    assert 'href="02_lesson.ipynb"' in html


def test_the_report_counts_learners_and_outlives_bad_folders(learner, tmp_path, capsys):
    slip = ("mistake", 1, "dot", "no_bias")
    learner("ana", *LESSON_0, slip, slip, slip, ("goal", 0, "fast"))
    learner("ben", slip, *LESSON_0, *LESSON_1, *LESSON_2)
    learner("cy", ("mistake", 1, "squash", "sign"), ("mistake", 1, "dot", "transposed"))
    damaged = learner("dee")
    (damaged / progress.STATE / "progress-x.jsonl").write_bytes(b"\0\0")
    (tmp_path / "class/empty").mkdir()

    status = main(["report", f"{tmp_path}/class/*", "nowhere", "--csv", f"{tmp_path}/out"])
    assert status == 1
    assert [row[:6] + row[7:] for row in read_csv(tmp_path / "out/learners.csv")] == [
        ["ana", "1", "1", "1", "1", "1", "dot"],
        ["ben", "finished", "3", "4", "3", "0", ""],
        ["cy", "1", "0", "0", "0", "0", "dot, squash"],
        ["dee", "not started", "0", "0", "0", "0", ""],
    ]
    exercises = read_csv(tmp_path / "out/exercises.csv")
    assert exercises == [["1", "dot", "2", "1"], ["1", "squash", "1", "1"]]
    assert read_csv(tmp_path / "out/mistakes.csv")[0][:4] == ["1", "dot", "no_bias", "2"]
    problems = read_csv(tmp_path / "out/problems.csv")
    assert [name for name, _ in problems] == ["dee", "empty", "nowhere"]
    assert re.search(r"^ben +finished +3 +4 +3 +0 +20\d\d-", capsys.readouterr().out, re.M)


def test_names_stay_text(learner, tmp_path, capsys):
    risky = ["=1+1", "+44", "-x", "@home", " =1", "007", "1-2", "TRUE", "Mar1", "June 5"]
    plain = ["Zoë, Ann", "李明", "Mark", "learner01", "True Jones"]
    folders = [learner(name, ("mistake", 1, "=A1", "\x1b[2J")) for name in risky + plain]
    assert main(["report", *map(str, folders), "--csv", str(tmp_path)]) == 0
    names = [row[0] for row in read_csv(tmp_path / "learners.csv")]
    assert sorted(names) == sorted([f"'{name}" for name in risky] + plain)
    assert read_csv(tmp_path / "mistakes.csv")[0][1] == "'=A1"
    assert "\x1b" not in capsys.readouterr().out


def test_namesakes_are_both_counted_and_a_repeat_is_not(learner):
    first, second = learner("monday/ana"), learner("friday/ana")
    learners, problems = collect([str(first), str(second), str(first), str(first.parent)])
    assert (len(learners), problems) == (2, {})


def test_a_closed_folder_or_a_pipe_is_a_problem_not_a_silence(learner, unprivileged):
    closed, piped = learner("closed", *LESSON_0), learner("piped")
    (closed / progress.STATE).chmod(0)
    os.mkfifo(piped / progress.STATE / "progress-pipe")
    command = [*unprivileged, sys.executable, "-m", "spiralkit", "report", closed, piped]
    said = subprocess.run(command, capture_output=True, text=True, timeout=60).stdout
    (closed / progress.STATE).chmod(0o755)
    assert re.search(r"closed +Permission denied.*\npiped +Records left out", said)
