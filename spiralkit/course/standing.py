"""How far a learner has come in each lesson. The course map and the class report share it."""

from dataclasses import dataclass

from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.progress import Progress


@dataclass
class Standing:
    """For each exercise, question and goal of one lesson, whether the learner has managed it."""

    lesson: Lesson
    exercises: list[bool]
    questions: list[bool]
    goals: list[bool]
    started: bool

    @property
    def done(self) -> bool:
        """Goals are challenges on top, so they hold nobody back."""
        return self.started and all(self.exercises) and all(self.questions)


def standings(course: list[Lesson], progress: Progress) -> list[Standing]:
    """One for each lesson. Records of exercises that the course does not have are passed over."""
    events = progress.passed | progress.mistakes | progress.answered | progress.goals
    started = {event[0] for event in events}
    return [
        Standing(
            lesson,
            [(lesson.number, name) in progress.passed for name in lesson.exercises],
            [(lesson.number, name) in progress.answered_right for name in lesson.questions],
            [(lesson.number, name) in progress.goals for name in lesson.goals],
            lesson.number in started,
        )
        for lesson in course
    ]


def next_up(rows: list[Standing], progress: Progress) -> Standing | None:
    """The first unfinished lesson from where the learner last worked, then any left behind.

    Part one is a whole course, so part two counts only for someone who last worked there.
    """
    last = progress.latest[1] if progress.latest else 0
    part = next((row.lesson.part for row in rows if row.lesson.number == last), 1)
    unfinished = [row for row in rows if not row.done and row.lesson.part <= part]
    numbers = [row.lesson.number for row in rows]  # An instructor may teach them in any order.
    onwards = numbers[numbers.index(last) :] if last in numbers else numbers
    ahead = [row for row in unfinished if row.lesson.number in onwards]
    return next(iter(ahead or unfinished), None)
