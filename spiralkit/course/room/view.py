"""What the projector's page shows. It asks for this twice a second.

Only the course's own words and the learners' names appear, whatever else was sent.
"""

import time
from collections import Counter
from dataclasses import replace

from spiralkit.course import summary
from spiralkit.course.room.page import TEMPLATES, ways_to_join
from spiralkit.course.room.store import Room
from spiralkit.course.summary import Choice, Learner, Obstacle, Poll
from spiralkit.exercises import catalogue
from spiralkit.exercises.feedback import as_html
from spiralkit.exercises.worksheet import Question
from spiralkit.labs.quiz import shuffled

MISTAKES_SHOWN = 12


def view(room: Room, join_line: str, names: bool, lesson: str) -> bytes:
    """`lesson` is the number of the lesson whose mistakes and quiz to show, or "" for all."""
    people = sorted(room.people.values(), key=lambda person: person.name.casefold())
    if not names:  # Even their order would give some away.
        people.sort(key=lambda person: not person.stuck)
    known = {(each.lesson, each.name) for each in catalogue.exercises().values()}
    mistakes = [
        each
        for each in summary.mistakes(people)
        if each.diagnosis and (each.lesson, each.exercise) in known
    ]
    polls = _latest_lesson_first(summary.polls(people), people)
    in_a_cell, flag = ways_to_join(join_line)
    return TEMPLATES.load("view.html").generate(
        in_a_cell=in_a_cell,
        flag=flag,
        other_lessons=summary.other_lessons(person.progress for person in people),
        people=people,
        names=names,
        identities={person.name: identity for identity, person in room.people.items()},
        places=_places(room, people),
        obstacles=[x for x in summary.obstacles(people) if (x.lesson, x.exercise) in known],
        mistakes=[each for each in mistakes if lesson in ("", str(each.lesson))][:MISTAKES_SHOWN],
        polls=[
            _as_asked(poll, poll.question)
            for poll in polls
            if poll.question and lesson in ("", str(poll.lesson))
        ],
        lessons=sorted({x.lesson for x in mistakes} | {x.lesson for x in polls if x.question}),
        lesson=lesson,
        likely_cause=_likely_cause,
        waited=lambda stuck: duration(time.time() - stuck.since),
        as_html=as_html,
    )


def duration(seconds: float) -> str:
    minutes = int(seconds // 60)
    if minutes < 1:
        return "<1 min"
    if minutes < 120:
        return f"{minutes} min"
    return f"{minutes // 60} h" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days"


def _places(room: Room, people: list[Learner]) -> list[tuple[str, list[Learner]]]:
    """Each lesson that anyone is on, with those who are."""
    titles = {each.number: f"Lesson {each.number:02} · {each.title}" for each in room.course}
    places: dict[str, list[Learner]] = {
        title: [] for title in ["Not started", *titles.values(), "Finished"]
    }
    for person in people:
        elsewhere = "Finished" if person.progress.latest else "Not started"
        places[titles[person.lesson.number] if person.lesson else elsewhere].append(person)
    return [(title, there) for title, there in places.items() if there]


def _likely_cause(obstacle: Obstacle) -> tuple[int, str] | None:
    """The commonest named mistake in these people's latest tries: how many, and its diagnosis."""
    latest = (summary.diagnosis(obstacle.exercise, stuck.mistake) for _, stuck in obstacle.stuck)
    return next(((n, words) for words, n in Counter(filter(None, latest)).most_common(1)), None)


def _latest_lesson_first(polls: list[Poll], people: list[Learner]) -> list[Poll]:
    """Put first the lessons whose quiz most people answered last."""
    latest = Counter(
        max(answers, key=lambda key: answers[key][0].time)[0]
        for person in people
        if (answers := person.progress.answers)
    )
    return sorted(polls, key=lambda poll: (-latest[poll.lesson], -poll.lesson))


def _as_asked(poll: Poll, question: Question) -> Poll:
    """The choices in the order that learners see, which does not give the answer away."""
    offered = {(choice.text, choice.right): choice for choice in poll.choices}
    choices = [offered.pop((each[0], each == question.right)) for each in shuffled(question)]
    if others := sum(choice.first for choice in offered.values()):
        choices.append(Choice("An answer from another version of the course", False, others, 0))
    return replace(poll, choices=choices)
