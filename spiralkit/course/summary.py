"""How a class is getting on. The report and the room's page are two views of this."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.lessons import available
from spiralkit.course.progress import Answer, Progress
from spiralkit.course.standing import Standing, next_up, standings
from spiralkit.exercises import catalogue
from spiralkit.exercises.diagnosis.general import meaning
from spiralkit.exercises.worksheet import Question

NOT_AT_FAULT = "broken_helper"  # The function is right, and something that it calls is wrong.
MOST_LISTED = 10
NOT_RECORDED = "(not recorded)"


@dataclass
class Stuck:
    since: float
    mistake: str  # The latest, or "" if the checker could not name it.


@dataclass
class Learner:
    """`lesson` is the one that they are on: None before they start, and once they finish."""

    name: str
    progress: Progress
    standings: list[Standing]
    lesson: Lesson | None
    stuck: dict[tuple[int, str], Stuck]


@dataclass
class Obstacle:
    """An exercise, those who are stuck on it (longest first), and how many have passed it."""

    lesson: int
    exercise: str
    stuck: list[tuple[Learner, Stuck]]
    passed: int


@dataclass
class CommonMistake:
    lesson: int
    exercise: str
    name: str
    learners: int
    diagnosis: str


@dataclass
class Choice:
    """How many learners chose this first, and how many ever chose it."""

    text: str
    right: bool
    first: int
    ever: int


@dataclass
class Poll:
    """How a class answered one question. `question` is None if this course does not have it."""

    lesson: int
    name: str
    question: Question | None
    choices: list[Choice]

    @property
    def answered(self) -> int:
        return sum(choice.first for choice in self.choices)

    @property
    def first_wrong(self) -> int:
        return sum(choice.first for choice in self.choices if not choice.right)


def learner(name: str, so_far: Progress, course: list[Lesson], clock_error: float = 0) -> Learner:
    """Sum up one learner, whose clock is `clock_error` seconds ahead of ours."""
    rows = standings(course, so_far)
    upcoming = next_up(rows, so_far) if so_far.latest else None
    stuck = {}
    for key in so_far.failures.keys() - so_far.passed:
        # Once the function itself has been right, what went before it no longer counts.
        own = list(takewhile(lambda each: each[1] != NOT_AT_FAULT, reversed(so_far.failures[key])))
        if own:
            stuck[key] = Stuck(since=own[-1][0] - clock_error, mistake=own[0][1])
    return Learner(name, so_far, rows, upcoming.lesson if upcoming else None, stuck)


def other_lessons(work: Iterable[Progress]) -> str:
    """A warning if anyone has worked on a lesson that is neither ours nor this course's, or ""."""
    seen = {number for so_far in work for number in so_far.last_seen}
    numbers = sorted(seen - {lesson.number for lesson in available()})
    if not numbers:
        return ""
    listed = ", ".join(f"{number:02}" for number in numbers[:MOST_LISTED])
    return (
        f"Not counted: work on lessons that this course does not have ({listed}). "
        "If they are yours, add --course."
    )


def obstacles(people: list[Learner]) -> list[Obstacle]:
    """The exercises that anyone is stuck on, with the most people first."""
    passed = Counter(key for person in people for key in person.progress.passed)
    waiting: dict[tuple[int, str], list[tuple[Learner, Stuck]]] = {}
    for person in people:
        for key, stuck in person.stuck.items():
            waiting.setdefault(key, []).append((person, stuck))
    return [
        Obstacle(*key, sorted(waiting[key], key=lambda pair: pair[1].since), passed[key])
        for key in sorted(waiting, key=lambda key: (-len(waiting[key]), key))
    ]


def mistakes(people: list[Learner]) -> list[CommonMistake]:
    """The named mistakes, commonest first. A learner counts once for each."""
    counts = Counter(key for person in people for key in person.progress.mistakes)
    return [
        CommonMistake(*key, counts[key], diagnosis(key[1], key[2]))
        for key in sorted(counts, key=lambda key: (-counts[key], key))
        if key[2] not in ("", NOT_AT_FAULT)
    ]


def diagnosis(exercise: str, mistake: str) -> str:
    # A learner with another version of the course may have an exercise that this one lacks.
    return meaning(catalogue.exercises().get(exercise), mistake)


def polls(people: list[Learner]) -> list[Poll]:
    """Every question that anyone has answered, in the course's order."""
    tries: dict[tuple[int, str], list[list[Answer]]] = {}
    for person in people:
        for key, answers in person.progress.answers.items():
            tries.setdefault(key, []).append(answers)
    known = {
        (question.lesson, question.name): question
        for number in catalogue.lesson_numbers()
        for question in catalogue.worksheet(number).questions
    }
    order = [key for key in known if key in tries] + sorted(tries.keys() - known.keys())
    return [Poll(*key, known.get(key), _choices(known.get(key), tries[key])) for key in order]


def _choices(question: Question | None, tries: list[list[Answer]]) -> list[Choice]:
    """The question's own choices, then any others that were stored, such as an older wording."""

    def chosen(answer: Answer) -> tuple[str, bool]:
        if answer.right and question:
            return question.right[0], True
        return answer.choice or NOT_RECORDED, answer.right

    first = Counter(chosen(answers[0]) for answers in tries)
    ever = Counter(key for answers in tries for key in set(map(chosen, answers)))
    offered = []
    if question:
        offered = [(question.right[0], True), *((text, False) for text, _ in question.wrong)]
    keys = dict.fromkeys([*offered, *sorted(ever)])
    return [Choice(*key, first[key], ever[key]) for key in keys]
