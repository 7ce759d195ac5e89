"""Lesson 22: puzzles whose answers are somewhere else in the row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import RandomState

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.labs.experiment import restarts
from spiralkit.lessons._shared.paced import curve
from spiralkit.models.targets import PADDING
from spiralkit.plots.lines import Lines, Series, epoch_span
from spiralkit.streams import stream

from ._looks import TransformerRun

DIGITS, LETTERS = list("0123456789"), list("abcd")
CARDS = [letter + digit for letter in LETTERS for digit in [*DIGITS, "?"]]
TRAINING, VALIDATION = 2048, 256


def reversals(count: int, rng: RandomState) -> Dataset:
    x = np.transpose(np.unravel_index(rng.choice(10**6, count, replace=False), (10,) * 6))
    return Dataset(x, x[:, ::-1])


def deal(count: int, asked: int, rng: RandomState) -> tuple[Array, Array, Array, Array]:
    """Four shuffled letters and their four different digits; then questions and their answers."""
    letters, digits, chosen = (rng.random((count, size)).argsort(axis=1) for size in (4, 10, 4))
    questions, answers = (np.take_along_axis(a, chosen[:, :asked], 1) for a in (letters, digits))
    return letters, digits[:, :4], questions, answers


def answered_at_the_end(facts: Array, questions: Array, answers: Array) -> Dataset:
    return Dataset(
        np.hstack([facts, questions]), np.hstack([np.full_like(facts, PADDING), answers])
    )


def cards(count: int, rng: RandomState) -> Dataset:
    """c7 a2 d9 b4 a? c?"""
    letters, digits, questions, answers = deal(count, 2, rng)
    return answered_at_the_end(10 + 11 * letters + digits, 10 + 11 * questions + 10, answers)


def torn_cards(count: int, rng: RandomState) -> Dataset:
    """c 7 a 2 d 9 b 4 a c b d"""
    letters, digits, questions, answers = deal(count, 4, rng)
    facts = np.stack([10 + letters, digits], axis=2).reshape(count, -1)
    return answered_at_the_end(facts, 10 + questions, answers)


PUZZLES: dict[str, tuple[Callable[[int, RandomState], Dataset], list[str]]] = {
    "reverse": (reversals, DIGITS),
    "look up": (cards, DIGITS + CARDS),
    "torn": (torn_cards, DIGITS + LETTERS),
}


@cache
def split_puzzle(name: str) -> tuple[Dataset, Dataset]:
    data = PUZZLES[name][0](TRAINING + VALIDATION, stream(0, "data"))
    return data.take(slice(TRAINING)), data.take(slice(TRAINING, None))


@dataclass(eq=False)
class PuzzleRun(TransformerRun):
    puzzle: str = restarts("reverse")
    masked: bool = restarts(False)
    speed: float = 0.03
    burst: int = 2

    @property
    def vocabulary(self) -> list[str]:
        return PUZZLES[self.puzzle][1]

    def make_data(self) -> tuple[Dataset, Dataset]:
        return split_puzzle(self.puzzle)

    def readouts(self) -> dict[str, str]:
        return super().readouts() | {"Validation accuracy": self.shown(1)[1]}

    @property
    def message(self) -> str:
        key = "Each row looks at the columns, and its answer is at its far end."
        return super().message or key


class Accuracy(Lines[PuzzleRun]):
    def __init__(self) -> None:
        super().__init__(self.percentages, "Validation accuracy, %", "epoch")

    def percentages(self, run: PuzzleRun) -> Series:
        self.limits = (0, epoch_span(run.marks.epochs, 8)), (0, 104)
        return {"validation": curve(run.marks.val_accuracy, 100)}
