"""Lesson 21: a network learns the names, while its embeddings drift about a map."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.exercises.borrowed import borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Button, Slider, Steps
from spiralkit.labs.experiment import restarts
from spiralkit.labs.lab import Lab
from spiralkit.labs.trainer import Dials, trainer_lab
from spiralkit.lessons._shared.inventing import NameList, NameLosses, NameRun, temperature_dial
from spiralkit.lessons._shared.letters import LETTERS, Pick, split_names
from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel

from . import exercises
from ._counts import MOST_CONTEXT, as_dataset, examples, last
from ._network import letter_network, quick_embed

VOWELS = np.isin(list(LETTERS), list("aeiou"))


@dataclass(eq=False)
class LetterRun(NameRun):
    context: int = restarts(3)
    size: int = restarts(2)
    seed: int = restarts(5)  # With 0 or 1, the vowels happen to start side by side.
    rate: float = 0.01
    batch_size: int | None = 256
    speed: float = 0.1

    goal = exercises.BEAT_COUNTING

    @cached_property
    def by_context(self) -> dict[int, tuple[Dataset, Dataset]]:
        """The training and validation examples for each context: the longest's last columns."""
        train, val = examples()
        if cut := self.borrowed.get("letter_examples"):
            train = as_dataset(*cut(split_names()[0], MOST_CONTEXT))
        return {
            size: (Dataset(train.x[:, -size:], train.y), Dataset(val.x[:, -size:], val.y))
            for size in range(1, MOST_CONTEXT + 1)
        }

    def make_data(self) -> tuple[Dataset, Dataset]:
        return self.by_context[self.context]

    def make_network(self, train: Dataset) -> Any:
        embed = self.borrowed.get("embed", quick_embed)
        return letter_network(self.context, self.size, self.seed, embed)

    @property
    def pick(self) -> Pick:
        return self.borrowed.get("pick_letters", super().pick)

    def next_logits(self, rows: Array) -> Array:
        return self.net.logits(last(rows, self.context))

    @property
    def places(self) -> Array:
        return self.trainer.net.weights["table"][:, :2]

    def goal_met(self) -> bool:
        return self.loss_is_below(2.05)

    @property
    def message(self) -> str:
        partial = f"The map shows only the first 2 of each letter's {self.size} numbers."
        return super().message or partial * (self.size > 2)


class EmbeddingMap(Panel[LetterRun]):
    """Each letter at the point that its embedding names. The view follows them as they spread."""

    title, square, margins, share = "Embeddings", True, (8, 8, 8, 26), 1.3

    def setup(self, model: LetterRun) -> None:
        axes, theme = self.axes, self.theme
        axes.set(xlim=(-1.14, 1.14), ylim=(-1.14, 1.14), xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color=theme.faint)
        look: Any = {"color": theme.tint(1, 0.45), "ms": 19, "mew": 0, "animated": True}
        (self.discs,) = axes.plot([], [], "o", **look)
        self.letters = Lettering(axes, theme.ink, 14)

    def update(self, model: LetterRun) -> None:
        places = np.nan_to_num(model.places)
        places = places - (places.max(axis=0) + places.min(axis=0)) / 2
        places = places / np.abs(places).max(axis=0).clip(min=1e-6)
        self.discs.set_data(*places[VOWELS].T)
        self.letters.write(places, ["•", *LETTERS[1:]])


def letter_map(
    letter_examples: Function | None = None,
    embed: Function | None = None,
    pick_letters: Function | None = None,
) -> Lab:
    """Train a network on the names. Given your functions, it runs on those."""
    lent = borrow(
        exercises, letter_examples=letter_examples, embed=embed, pick_letters=pick_letters
    )
    dials: Dials = [
        Button("rethrow", "New darts"),
        Slider("context", "Context", 1, MOST_CONTEXT),
        Steps("size", "Embedding size", [2, 4, 8, 16]),
        Steps("rate", "Learning rate", [0.001, 0.003, 0.01, 0.03]),
        temperature_dial(),
        "seed",
    ]
    description = "A map of the letters' embeddings, ten invented names, and the loss curves"
    panels: list[Panel] = [EmbeddingMap(), NameList(), NameLosses()]
    return trainer_lab(LetterRun(lent=lent), dials, None, panels, description, height=320)
