"""Which questions a learner most needs: those on what went wrong, and on what was longest ago."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from math import log2
from random import Random

from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.progress import Progress
from spiralkit.exercises.catalogue import worksheet
from spiralkit.exercises.problems import pose
from spiralkit.exercises.worksheet import Question

LENGTH = 5
MOST_TROUBLE = 4  # Without a ceiling, one bad day would crowd out every other lesson for weeks.


def choose(
    finished: list[Lesson], so_far: Progress, count: int, now: float, rng: Random
) -> list[Question]:
    """Up to `count` different questions. No lesson comes twice until all have come once."""
    unasked = {lesson.number: _questions(lesson, rng) for lesson in finished}
    chosen: list[Question] = []
    waiting: list[int] = []
    while len(chosen) < count and any(unasked.values()):
        waiting = waiting or [number for number in unasked if unasked[number]]
        [number] = rng.choices(waiting, [weight(so_far, each, now) for each in waiting])
        waiting.remove(number)
        names = list(unasked[number])
        [name] = rng.choices(names, [1 + 2 * trouble(so_far, number, each) for each in names])
        chosen.append(unasked[number].pop(name)())
    return chosen


def _questions(lesson: Lesson, rng: Random) -> dict[str, Callable[[], Question]]:
    """By name, a way to get each of a lesson's review questions, or else each of its quiz's."""
    if makers := lesson.load("review").PROBLEMS if lesson.has("review") else ():
        return {each.__name__: partial(pose, lesson.number, each, rng) for each in makers}
    quiz = worksheet(lesson.number).questions if lesson.questions else []
    return {each.name: partial(replace, each) for each in quiz}


def weight(so_far: Progress, lesson: int, now: float) -> float:
    """A lesson's claim on a place in the round. A week's rest counts about seven times."""
    hours = max(0, now - so_far.last_seen.get(lesson, now)) / 3600
    return (1 + trouble(so_far, lesson)) * log2(2 + hours)


def trouble(so_far: Progress, lesson: int, name: str | None = None) -> float:
    """How much has gone wrong in a lesson, or under one name in it.

    Each exercise or quiz question that took more than one try counts 1. Then each wrong review
    adds 1, and each right one halves the total.
    """

    def here(keys: Iterable[tuple[int, str]]) -> list[tuple[int, str]]:
        return [key for key in keys if key[0] == lesson and name in (None, key[1])]

    missed = [key for key in here(so_far.answers) if not so_far.answers[key][0].right]
    total: float = min(len(here(so_far.failures)) + len(missed), MOST_TROUBLE)
    reviews = [answer for key in here(so_far.reviews) for answer in so_far.reviews[key]]
    for answer in sorted(reviews, key=lambda answer: answer.time):
        total = total / 2 if answer.right else min(total + 1, MOST_TROUBLE)
    return total
