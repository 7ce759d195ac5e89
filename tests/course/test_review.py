"""Which questions a review asks, and what it does to progress."""

import json
from collections import Counter
from random import Random

import pytest

import spiralkit as sk
from spiralkit.course import progress
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.lessons import lessons
from spiralkit.course.own.staging import staged, write_example
from spiralkit.course.progress import Progress, Record
from spiralkit.course.reviewing.choosing import choose

COURSE = lessons()
NOW, DAY = 2e9, 86_400


@pytest.fixture(autouse=True)
def folder(work_in, tmp_path):
    return work_in(tmp_path)


def finish(*numbers):
    for number in numbers:
        for name in COURSE[number].exercises:
            progress.record("passed", number, name)
        for name in COURSE[number].questions:
            progress.record("quiz", number, name, "right")


def press(asked, choice):
    asked.buttons[asked.choices.index(choice)].click()


def test_with_nothing_finished_it_says_what_is_left():
    assert 'Start with <a href="00_start_here.ipynb">' in sk.review()._repr_html_()
    for name in COURSE[3].exercises[1:]:
        progress.record("passed", 3, name)
    page = sk.review()._repr_html_()
    assert "03 · " in page and f"1 exercise and {len(COURSE[3].questions)} quiz questions" in page


def test_a_round_mixes_finished_lessons_only_and_its_numbers_change():
    finish(0, 1, 2, 6, 12, 13)
    progress.record("passed", 3, "squared_error")
    rounds = [[asked.question for asked in sk.review().asked] for _ in range(3)]
    for questions in rounds:
        drawn = {question.lesson for question in questions}
        assert len(drawn) == len(questions) == 5 and drawn <= {0, 1, 2, 6, 12, 13}
    assert len({frozenset(each.text for each in questions) for questions in rounds}) == 3


def test_a_round_is_cut_short_rather_than_repeat_a_question():
    finish(5)
    assert sorted(asked.question.name for asked in sk.review().asked) == ["dense", "forward_pass"]


@pytest.mark.parametrize("questions", [0, -1, "five", 2.5])
def test_a_bad_length_is_refused(questions):
    with pytest.raises(ValueError, match="number of questions"):
        sk.review(questions)


@pytest.mark.parametrize("has_review", [True, False])
def test_only_first_tries_are_stored_and_the_map_stays_as_it_was(monkeypatch, has_review):
    if not has_review:
        monkeypatch.setattr(Lesson, "has", lambda _, module: module != "review")
    finish(12, 2)
    before, quiz_answers = sk.course_map()._repr_html_(), progress.read().answers
    review = sk.review(2)
    missed, got = sorted(review.asked, key=lambda asked: -asked.question.lesson)
    assert (missed.question.name in COURSE[12].questions) != has_review
    press(got, got.question.right)
    assert "1 of 2 answered" in review.outcome.value
    press(missed, missed.question.wrong[0])
    press(missed, missed.question.right)
    assert "1 of 2 at the first try" in review.outcome.value
    assert "12 · " in review.outcome.value and "02 · " not in review.outcome.value
    after = progress.read()
    verdicts = {key[0]: [each.right for each in tries] for key, tries in after.reviews.items()}
    assert verdicts == {12: [False], 2: [True]} and not after.unreadable
    assert after.answers == quiz_answers and sk.course_map()._repr_html_() == before


def test_progress_with_no_choices_or_reviews_in_it_is_enough(folder):
    events = [("passed", name, "") for name in COURSE[6].exercises]
    events += [("quiz", name, "right") for name in COURSE[6].questions]
    lines = (
        json.dumps(
            {"format": 1, "time": 1.7e9, "kind": kind, "lesson": 6, "name": name, "detail": detail}
        )
        for kind, name, detail in events
    )
    (folder / progress.STATE / "progress-old.jsonl").write_text("\n".join(lines))
    assert {asked.question.lesson for asked in sk.review().asked} == {6}


def shares(*events, by="lesson", among=(3, 6)):
    """How often each comes first, when all were last seen just now but for these events."""
    so_far = Progress()
    for number in among:
        so_far.add(Record(NOW, "passed", number, "", "", ""))
    for place, (kind, name, detail) in enumerate(events):
        so_far.add(Record(NOW - 100 + place, kind, 6, name, detail, ""))
    return first_places(so_far, by, among)


def first_places(so_far, by="lesson", among=(3, 6)):
    rng, finished = Random(0), [COURSE[number] for number in among]
    firsts = Counter(getattr(choose(finished, so_far, 1, NOW, rng)[0], by) for _ in range(500))
    return {key: n / 500 for key, n in firsts.items()}


@pytest.mark.parametrize(
    ("events", "share"),
    [
        ([], 1 / 2),
        ([("mistake", "tanh_backward", "sign")], 2 / 3),
        ([("mistake", "tanh_backward", "sign")] * 20, 2 / 3),
        ([("quiz", "why", "wrong"), ("quiz", "why", "right")], 2 / 3),
        ([("quiz", "why", "right"), ("quiz", "why", "wrong")], 1 / 2),  # only reading the reasons
        ([("review", "two_paths", "wrong")] * 3, 4 / 5),
        ([("review", "two_paths", "wrong")] * 30, 5 / 6),
        ([("review", "two_paths", "wrong")] * 3 + [("review", "two_paths", "right")] * 6, 1 / 2),
    ],
)
def test_what_went_wrong_comes_up_more_until_it_goes_right(events, share):
    assert shares(*events)[6] == pytest.approx(share, abs=0.06)


def test_within_a_lesson_the_question_on_a_failed_exercise_comes_up_most():
    names = shares(("mistake", "dense_backward", "sign"), by="name", among=[6])
    assert names["dense_backward"] > 2 * max(names["tanh_backward"], names["two_paths"])


def test_what_was_longest_ago_comes_up_more_until_it_is_reviewed():
    so_far = Progress()
    so_far.add(Record(NOW - 7 * DAY, "passed", 3, "", "", ""))
    so_far.add(Record(NOW + DAY, "passed", 6, "", "", ""))  # from a computer whose clock is fast
    assert first_places(so_far)[3] > 0.8
    so_far.add(Record(NOW, "review", 3, "descent_step", "right", ""))
    assert first_places(so_far)[3] == pytest.approx(0.5, abs=0.06)


@pytest.fixture
def own_course(tmp_path):
    write_example(tmp_path / "own")
    (tmp_path / "own/course.yml").write_text("lessons: [3, outliers, huber, glossary]")
    return tmp_path / "own"


def test_an_instructors_lessons_are_reviewed_and_in_the_glossary(own_course):
    with staged(own_course, for_learners=True) as course:
        for lesson in lessons()[1:]:
            for name in lesson.exercises:
                progress.record("passed", lesson.number, name)
            for name in lesson.questions:
                progress.record("quiz", lesson.number, name, "right")
        asked = {(each.question.lesson, each.question.name) for each in sk.review().asked}
        assert asked == {(30, "mean_absolute_error"), *((31, q) for q in lessons()[2].questions)}
        page = sk.course_map()._repr_html_()
        assert "glossary.ipynb" in page and "sk.review()" in page and "review.ipynb" not in page
        glossary = (course / "notebooks/glossary.ipynb").read_text("utf-8")
        assert "**outlier:" in glossary and "**loss:" in glossary and "**Adam:" not in glossary


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("PROBLEMS =", "QUESTIONS =", "called PROBLEMS"),
        ("**2) / 2", "**2) / (over - 1)", "ZeroDiv"),
    ],
)
def test_a_faulty_review_question_is_found_before_a_learner_meets_it(own_course, old, new, cause):
    file = own_course / "outliers/review.py"
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(ValueError, match=rf"review\.py.*{cause}"), staged(own_course):
        pass


def test_the_map_leads_to_the_review_and_the_glossary():
    page = sk.course_map()._repr_html_()
    assert 'href="review.ipynb"' in page and 'href="glossary.ipynb"' in page
