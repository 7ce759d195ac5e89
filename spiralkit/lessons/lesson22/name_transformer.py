"""Lesson 22: a small transformer invents names."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.exercises.borrowed import borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Button, Slider, Switch
from spiralkit.labs.lab import Lab
from spiralkit.labs.trainer import Dials, trainer_lab
from spiralkit.lessons._shared.inventing import NameList, NameLosses, NameRun, temperature_dial
from spiralkit.lessons._shared.letters import LETTERS, split_names, whole_names
from spiralkit.plots.panel import Panel

from . import exercises
from ._looks import TransformerRun, WhoLooks


@cache
def split_whole_names() -> tuple[Dataset, Dataset]:
    train, val = map(whole_names, split_names())
    return train, val


@dataclass(eq=False)
class NameTransformer(TransformerRun, NameRun):
    speed: float = 0.1
    burst: int = 1

    goal = exercises.BELOW_TWO

    @property
    def vocabulary(self) -> list[str]:
        return list(LETTERS)

    def make_data(self) -> tuple[Dataset, Dataset]:
        return split_whole_names()

    def next_logits(self, rows: Array) -> Array:
        return self.run(rows)[0].data[:, -1]

    def next_example(self) -> None:
        super().next_example()
        self.rethrow()

    def goal_met(self) -> bool:
        return self.loss_is_below(2) and not self.peeks()

    def peeks(self) -> bool:
        """Does any position look at a later one? Then the loss is low only by cheating."""
        return any(np.triu(weights, 1).max() > 1e-6 for weights in self.look().weights)


def name_transformer(
    attention_weights: Function | None = None,
    causal_mask: Function | None = None,
    feed_forward: Function | None = None,
) -> Lab:
    """Train a transformer on the names. Given your functions, it runs on those."""
    lent = borrow(
        exercises,
        attention_weights=attention_weights,
        causal_mask=causal_mask,
        feed_forward=feed_forward,
    )
    dials: Dials = [
        Button("next_example", "Other names"),
        Slider("blocks", "Blocks", 1, 2),
        Switch("masked", "Mask"),
        temperature_dial(),
        "seed",
    ]
    description = "The last block's attention on a name, ten invented names, and the loss curves"
    panels: list[Panel] = [WhoLooks("Last block's attention"), NameList(), NameLosses()]
    return trainer_lab(NameTransformer(lent=lent), dials, None, panels, description, 320)
