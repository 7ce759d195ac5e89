"""Review questions whose numbers change. A lesson lists its own in `review.py`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from spiralkit.exercises.worksheet import Question

DRAWS = 100
CODE = re.compile(r"(`[^`]*`)")
LONG_FLOAT = re.compile(r"\d+\.\d{10,}(e-\d+)?")
WHOLE_FLOAT = re.compile(r"(?<![\w.])(?:-(?=0\.))?(\d+)\.0(?!\.?\d)")
MINUS = re.compile(r"(?<![\w)\]])-(?=\d)")
AFTER_OPERATOR = re.compile(r"(?<=[+−×÷] )−\d+(\.\d+)?")


@dataclass
class Problem:
    """A question with its numbers filled in. Each choice is (its value, why it is right or not)."""

    text: str
    right: tuple[object, str]
    wrong: Sequence[tuple[object, str]]


ProblemMaker = Callable[[Random], Problem]


def pose(lesson: int, maker: ProblemMaker, rng: Random) -> Question:
    """Draw numbers until every choice differs, so that no mistake leads to the right answer."""
    for _ in range(DRAWS):
        problem = maker(rng)
        choices = [(tidy(str(value)), tidy(why)) for value, why in (problem.right, *problem.wrong)]
        if len({text for text, _ in choices}) == len(choices):
            return Question(lesson, maker.__name__, tidy(problem.text), choices[0], choices[1:])
    raise ValueError(
        f"Lesson {lesson}'s review question `{maker.__name__}` had two equal choices "
        f"in each of {DRAWS} draws. Let its numbers vary more, or take out a choice."
    )


def tidy(text: str) -> str:
    """Write numbers as people do: 0.3 for 0.30000000000000004, 2 for 2.0, and 2 × (−1)."""
    text = LONG_FLOAT.sub(lambda number: str(round(float(number[0]), 4)), text)
    parts = CODE.split(WHOLE_FLOAT.sub(r"\1", text))
    parts[::2] = [AFTER_OPERATOR.sub(r"(\g<0>)", MINUS.sub("−", prose)) for prose in parts[::2]]
    return "".join(parts)
