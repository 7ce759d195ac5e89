"""A round of review on the page, in the quiz's own widgets."""

import time
from functools import partial
from html import escape
from random import Random
from typing import Any
from urllib.parse import quote

import ipywidgets

from spiralkit.arguments import whole
from spiralkit.course import progress
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.lessons import lessons
from spiralkit.course.reviewing.choosing import LENGTH, choose
from spiralkit.course.standing import Standing, next_up, standings
from spiralkit.exercises.feedback import box
from spiralkit.exercises.worksheet import Question
from spiralkit.labs.cell import close_all, close_on_rerun, live_view, styled
from spiralkit.labs.quiz import Asked

AGAIN = "Run this cell again for a new round."


class Reviewed(Asked):
    """Only the first try is stored, because the reason for one choice can give away another."""

    first_try: bool | None = None

    def record(self, right: bool, choice: str) -> str:
        if self.first_try is not None:
            return ""
        self.first_try = right
        verdict = "right" if right else "wrong"
        return progress.record("review", self.question.lesson, self.question.name, verdict)


class Review:
    """The questions, and a last line that says how they went."""

    def __init__(self, questions: list[Question], course: list[Lesson]) -> None:
        self.headings = {lesson.number: escape(lesson.heading) for lesson in course}
        self.asked = [Reviewed(number, each, ()) for number, each in enumerate(questions, 1)]
        self.outcome = ipywidgets.HTML()
        for asked in self.asked:
            for button in asked.buttons:
                button.on_click(self.sum_up)
        self.sum_up()
        self.widget = styled("sk-quiz", [*(asked.widget for asked in self.asked), self.outcome])
        close_on_rerun(partial(close_all, self.widget))

    def sum_up(self, _: object = None) -> None:
        tries = [asked.first_try for asked in self.asked]
        if None in tries:
            words = f"{len(tries) - tries.count(None)} of {len(tries)} answered."
        else:
            missed = sorted({each.question.lesson for each in self.asked if not each.first_try})
            names = ", ".join(f"<i>{self.headings[number]}</i>" for number in missed)
            advice = f"Worth another look: {names}. " if missed else ""
            words = f"<b>{tries.count(True)} of {len(tries)} at the first try.</b> {advice}{AGAIN}"
        self.outcome.value = f'<div role="status">{words}</div>'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        page = f"<p><i>{AGAIN}</i></p>"
        return live_view(self.widget) | {"text/html": page, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<Review: {len(self.asked)} questions>"


class NothingToReview:
    """Says what it takes for a lesson to be reviewed, and which is nearest to that."""

    def __init__(self, upcoming: Standing | None) -> None:
        self.upcoming = upcoming

    def __repr__(self) -> str:
        return "<nothing to review yet>"

    def _repr_html_(self) -> str:
        words = (
            "<b>Nothing to review yet.</b> A lesson's questions come here once you have passed "
            "its exercises and answered its quiz correctly."
        )
        if row := self.upcoming:
            link = f'<a href="{quote(row.lesson.path.name)}">{escape(row.lesson.heading)}</a>'
            left = {
                "exercise": row.exercises.count(False),
                "quiz question": row.questions.count(False),
            }
            tasks = " and ".join(f"{n} {task}{'s' * (n > 1)}" for task, n in left.items() if n)
            words += (
                f" In {link}, you have {tasks} to go." if row.started else f" Start with {link}."
            )
        return box("#2f8fd0", words)


def review(questions: int = LENGTH) -> Review | NothingToReview:
    """Ask a few questions from the lessons that you have finished, with new numbers each time."""
    questions = whole(questions, "The number of questions")
    so_far = progress.read()
    rows = standings(lessons(), so_far)
    finished = [row.lesson for row in rows if row.done]
    if chosen := choose(finished, so_far, questions, time.time(), Random()):
        return Review(chosen, finished)
    return NothingToReview(next_up(rows, so_far))
