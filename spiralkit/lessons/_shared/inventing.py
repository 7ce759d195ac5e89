"""What the labs that invent names have in common: the darts, the list, and a training run."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.labs.controls import Steps
from spiralkit.labs.model import Model
from spiralkit.lessons._shared.letters import LENGTH, Pick, invent, throw_darts, training_names
from spiralkit.lessons._shared.paced import PacedRun, curve
from spiralkit.plots.lines import Lines, Series, epoch_span
from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel

SHOWN = 10  # names at a time
BEST_COUNTING = 2.06  # the lowest validation loss in lesson 21's first lab


def temperature_dial() -> Steps:
    return Steps("temperature", "Temperature", [0.1, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 10])


class Inventor(Model):
    """Invents names with darts that stay put, so a name changes only when its chances do."""

    temperature: float = 1
    throws = 0

    def next_logits(self, rows: Array) -> Array:
        raise NotImplementedError

    @property
    def pick(self) -> Pick:
        return throw_darts

    def rethrow(self) -> None:
        self.throws += 1

    def invented(self, count: int = SHOWN) -> list[str]:
        darts = np.random.RandomState(self.throws).random((count, LENGTH))
        return invent(self.next_logits, darts, self.temperature, self.pick)

    def names_on_show(self) -> list[str]:
        return self.invented()


class NameList(Panel[Inventor]):
    title, margins, share = "Invented names", (12, 4, 4, 26), 0.7

    def setup(self, model: Inventor) -> None:
        self.bare(y=(SHOWN + 0.6, -0.6))
        self.axes.text(0, SHOWN + 0.1, "* a training name", color=self.theme.soft, size=11)
        self.names = Lettering(self.axes, self.theme.ink, min(15, self.size[1] / 14), align=0)

    def update(self, model: Inventor) -> None:
        names = [name + " *" * (name in training_names()) for name in model.names_on_show()]
        self.names.write([(0, row) for row in range(SHOWN)], [name or "(empty)" for name in names])


@lru_cache(maxsize=16)
def as_many(train: Dataset, val: Dataset) -> Dataset:
    """A fair sample of the training rows, as long as the validation set."""
    return train.sample(len(val))


@dataclass(eq=False)
class SequenceRun(PacedRun):
    """A run on rows of tokens."""

    lent: Any = None  # what `borrow` returns. Where there is no function, our quick one runs.
    optimizer: str = "adam"
    rate: float = 0.005
    batch_size: int | None = 32
    burst: int = 5

    def __post_init__(self) -> None:
        self.borrowed = {name: each for name, each in (self.lent or {}).items() if each.function}
        super().__post_init__()

    def exams(self) -> tuple[Dataset, Dataset]:
        assert self.val is not None
        return as_many(self.train, self.val), self.val

    def readouts(self) -> dict[str, str]:
        losses = {"Training loss": self.shown(0)[0], "Validation loss": self.shown(1)[0]}
        return super().readouts() | losses


@dataclass(eq=False)
class NameRun(Inventor, SequenceRun):
    """A network that learns the names."""

    def reset(self) -> None:
        self.listed: dict[Any, list[str]] = {}
        super().reset()

    def names_on_show(self) -> list[str]:
        # In motion they change once an epoch, which leaves time to read them.
        moment = self.history.epochs if self.training else self.trainer.progress
        key = moment, self.temperature, self.throws
        if key not in self.listed:
            self.listed = {key: self.invented()}
        return self.listed[key]

    def readouts(self) -> dict[str, str]:
        return super().readouts() | {"Parameters": f"{self.net.parameters.size:,}"}

    def loss_is_below(self, loss: float) -> bool:
        return bool(self.latest) and self.latest[1][0] < loss


class NameLosses(Lines[NameRun]):
    """The loss curves, close up, with the best that counting could do."""

    def __init__(self) -> None:
        super().__init__(self.losses, "Loss", "epoch")

    def losses(self, run: NameRun) -> Series:
        marks = run.marks
        span, lowest = epoch_span(marks.epochs, 20), min(marks.train_loss[-1:], default=2)
        self.limits = (0, span), (1.6 if lowest > 1.6 else 0, 2.6)
        return {
            "training": curve(marks.train_loss),
            "validation": curve(marks.val_loss),
            "counting": ([0, span], [BEST_COUNTING] * 2),
        }
