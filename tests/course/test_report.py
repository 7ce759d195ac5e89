"""The report on the real course: quiz choices, diagnoses, and who counts as stuck."""

import subprocess
import sys

import pytest

from spiralkit.course import progress, report
from spiralkit.course.collecting import collect
from spiralkit.exercises.catalogue import worksheet
from spiralkit.exercises.diagnosis.general import GENERAL

QUESTION = worksheet(1).questions[0]
RIGHT, WRONG = QUESTION.right[0], QUESTION.wrong[0][0]


@pytest.fixture
def learner(tmp_path, work_in):
    def make(name, *events):
        work_in(tmp_path / name)
        for event in events:
            progress.record(*event)

    return make


def tables(parent):
    return {table.name: table for table in report.tabulate(*collect([f"{parent}/*"]))}


def test_quiz_choices_are_counted_by_question(learner, tmp_path):
    wrong, right = (("quiz", 1, QUESTION.name, *x) for x in [("wrong", WRONG), ("right", RIGHT)])
    learner("ana", wrong, wrong, right)
    learner("ben", right, wrong)
    learner("cy", wrong[:4], right[:4])  # Version 0.1 stored the verdict alone.
    assert [row[2:] for row in tables(tmp_path)["quiz"].rows] == [
        ["yes", 1, 3, RIGHT],
        ["no", 1, 2, WRONG],
        *(["no", 0, 0, text] for text, _ in QUESTION.wrong[1:]),
        ["no", 1, 1, "(not recorded)"],
    ]


def test_the_terminal_shows_ten_whole_questions_with_the_hardest_first(learner, tmp_path):
    questions = [each for number in range(1, 7) for each in worksheet(number).questions][:12]
    easy = [("quiz", each.lesson, each.name, "right") for each in questions[:-1]]
    learner("ana", *easy, ("quiz", questions[-1].lesson, questions[-1].name, "wrong"))
    text = report.as_text(tables(tmp_path)["quiz"])
    assert questions[-1].name in text.splitlines()[3]
    assert text.count(f" {questions[8].name} ") == 1 + len(questions[8].wrong)
    assert text.endswith("2 more, which --csv includes.")


def test_a_general_mistake_has_its_words_in_full(learner, tmp_path):
    learner("ana", ("mistake", 10, "softmax", "global_variable"))
    text = " ".join(report.as_text(tables(tmp_path)["mistakes"]).split())
    assert GENERAL["global_variable"] in text


@pytest.mark.parametrize(
    "mistakes, stuck",
    [
        (["broken_helper"], ""),
        (["wrong_sign", "broken_helper"], ""),
        (["broken_helper", ""], "softmax"),
    ],
)
def test_a_right_function_with_a_wrong_helper_is_not_stuck(learner, tmp_path, mistakes, stuck):
    learner("ana", *(("mistake", 10, "softmax", name) for name in mistakes))
    found = tables(tmp_path)
    assert found["learners"].rows[0][-1] == stuck
    assert "broken_helper" not in [row[2] for row in found["mistakes"].rows]


@pytest.mark.parametrize("used", ["ana", "ana/my-spiralkit", "ana/my-spiralkit/my-spiralkit"])
def test_an_unused_folder_hides_nothing(learner, tmp_path, used):
    for name in ("ana", "ana/my-spiralkit", "ana/my-spiralkit/my-spiralkit"):
        learner(name, *[("passed", 10, "softmax")] * (name == used))
    [row] = tables(tmp_path)["learners"].rows
    assert (row[0], row[3]) == ("ana", 1)


def test_a_syntax_error_in_an_exercise_counts_as_stuck(learner, tmp_path, monkeypatch):
    learner("class/ana")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    (tmp_path / "other work").mkdir()
    cells = [
        "import spiralkit as sk",
        "def softmax(logits)\n    return 1",
        "\n\ndef softmax(z):\n    return z\ndef sigmoid(z):\n    z = 1\nreturn z",
        "def mine(:\n    pass",
        "print(neuron(",
        "def neuron(x, w, b):\n    pass\neval('(')",
        f"get_ipython().starting_dir = {str(tmp_path / 'other work')!r}",
        "def softmax(",
    ]
    script = "from IPython import InteractiveShell as S\n"
    script += f"for cell in {cells!r}: S.instance().run_cell(cell)"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    found = tables(tmp_path / "class")
    assert found["learners"].rows[0][-1] == "sigmoid, softmax"
    assert {row[-1] for row in found["mistakes"].rows} == {GENERAL["syntax_error"]}
    assert not list((tmp_path / "other work").iterdir())
