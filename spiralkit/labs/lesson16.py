"""Lesson 16: everything on one network."""

from dataclasses import dataclass
from typing import Any

from spiralkit.arguments import Array, choose
from spiralkit.datasets import Dataset
from spiralkit.exercises import lesson16
from spiralkit.exercises.borrowed import Borrowed
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Menu
from spiralkit.labs.experiment import FEW_NOISY_POINTS, Experiment
from spiralkit.labs.lab import Lab
from spiralkit.labs.trainer import trainer_lab
from spiralkit.nn.network import Network
from spiralkit.nn.training import Trainer

PRESETS: dict[str, dict[str, Any]] = {"clean": {}, "noisy": FEW_NOISY_POINTS}


@dataclass(eq=False)
class Capstone(Experiment):
    preset: str = "clean"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.goal = lesson16.SMALL_AND_RIGHT if self.preset == "clean" else None

    def set(self, name: str, value: Any) -> None:
        if name == "preset":  # A preset is a fresh start, with every dial where it puts it.
            vars(self).update(vars(Capstone(preset=value, **PRESETS[value])))
        else:
            super().set(name, value)

    def goal_met(self) -> bool:
        return self.width <= 4 and self.history.val_accuracy[-1] >= 0.95


@dataclass(eq=False)
class OwnStep(Experiment):
    """The same network, with the learner's function in place of the trainer's update."""

    def make_trainer(self, net: Network, train: Dataset, val: Dataset | None) -> Trainer:
        trainer = super().make_trainer(net, train, val)
        arrays = net.weights[0], net.biases[0], net.weights[1], net.biases[1]

        def update(x: Array, y: Array) -> None:
            moved = self.borrowed[0](*arrays, x, y.argmax(axis=1), self.rate)
            for array, new in zip(arrays, moved):
                array[:] = new

        trainer.update = update  # type: ignore[method-assign]
        return trainer


def capstone(training_step: Function | None = None, preset: str = "clean", **settings: Any) -> Lab:
    """Train a network on the spiral. Given your `training_step`, it trains with that alone.

    `preset` is "clean" or "noisy". Any other keyword sets a dial, as in `rate=0.5`.
    """
    if training_step is not None:
        own = OwnStep(**settings)
        own.borrowed = (Borrowed(lesson16.training_step, training_step),)
        return trainer_lab(own, ["rate", "batch_size", "speed"])
    presets = Menu("preset", "Preset", {"Clean arms": "clean", "Few noisy points": "noisy"})
    return trainer_lab(
        Capstone(preset=preset, **choose(preset, "preset", PRESETS) | settings),
        ["batch_size", "l2", "dropout", "rate", "speed", presets],
        {"More dials": ["width", "scale", "optimizer", "patience"]},
    )
