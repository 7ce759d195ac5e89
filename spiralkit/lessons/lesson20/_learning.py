"""Lesson 20: a network learns the digits, and is marked on them both centred and slid."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.datasets.drawing import SIDE
from spiralkit.exercises.borrowed import borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.experiment import restarts
from spiralkit.lessons._shared.convolution import convolutional_network
from spiralkit.lessons._shared.digits import split_digits
from spiralkit.lessons._shared.paced import PacedRun, PacedTrainer
from spiralkit.models.mlp import mlp
from spiralkit.plots.images import pictures
from spiralkit.streams import stream

from . import exercises

NETWORKS = {"convolutional": None, "dense 25-15": (25, 15), "dense 256": (256,)}
SLID = 3  # pixels to the right


@cache
def exams() -> tuple[Dataset, Dataset]:
    """The validation digits, and the same ones slid."""
    val = split_digits()[1]
    slid = np.pad(pictures(val.x), [(0, 0), (0, 0), (SLID, 0)])[:, :, :SIDE]
    return val, Dataset(slid.reshape(val.x.shape), val.y)


class ShiftingTrainer(PacedTrainer):
    """Moves each batch's digits before it learns from them, at a rate that falls each epoch."""

    _narrower = None  # A pixel that is blank in every digit may get ink once they move.

    def __init__(self, model: "DigitLearning", net: Any) -> None:
        self.model, self.shift_stream = model, stream(model.seed, "data")
        super().__init__(model, net)

    def update(self, x: Array, y: Array) -> None:
        model = self.model
        self.optimizer.rate = model.rate / (1 + (self.history.epochs / 6) ** 2)
        if model.shifts:
            moved = model.borrowed["shift_randomly"](pictures(x), model.shifts, self.shift_stream)
            x = moved.reshape(x.shape).astype(x.dtype, copy=False)
        super().update(x, y)


@dataclass(eq=False)
class DigitLearning(PacedRun):
    """Its two exams are the validation digits: centred, and slid."""

    own_shift: Function | None = None
    network: str = restarts("convolutional")
    shifts: int = restarts(0)
    optimizer: str = "adam"
    rate: float = 0.008
    batch_size: int | None = 32
    speed: float = 0.1
    burst: int = 10

    trainer_class = ShiftingTrainer
    champion: ClassVar[Any] = None  # the latest convolutional network to meet the goal, in any lab

    def __post_init__(self) -> None:
        self.borrowed = borrow(exercises, shift_randomly=self.own_shift)
        super().__post_init__()

    def make_data(self) -> tuple[Dataset, None]:
        return split_digits()[0], None

    def make_network(self, train: Dataset) -> Any:
        if (hidden := NETWORKS[self.network]) is None:
            return convolutional_network(self.seed)
        return mlp([SIDE * SIDE, *hidden, 10], "relu", dtype="float32", seed=self.seed)

    def exams(self) -> tuple[Dataset, Dataset]:
        return exams()

    def score(self) -> Iterator[bool]:
        yield from super().score()
        if self.goal_met() and self.network == "convolutional":
            DigitLearning.champion = deepcopy(self.net)

    def goal_met(self) -> bool:
        centred, slid = [accuracy or 0 for _, accuracy in self.latest] or (0, 0)
        return centred >= 0.97 and slid >= 0.9

    def readouts(self) -> dict[str, str]:
        return super().readouts() | {
            "Validation accuracy": self.shown(0)[1],
            f"Slid {SLID} pixels": self.shown(1)[1],
            "Parameters": f"{self.net.parameters.size:,}",
        }


@cache
def ready_made_convolutions() -> Any:
    """A network trained with shifts, for a learner who has not trained one."""
    learning = DigitLearning(shifts=SLID)
    learning.trainer.fit(epochs=8)
    return learning.net
