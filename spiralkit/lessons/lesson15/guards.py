"""Lesson 15: a race between guards."""

import math
from typing import Any

import numpy as np

from spiralkit.labs.controls import Steps
from spiralkit.labs.experiment import Experiment
from spiralkit.labs.lab import Lab
from spiralkit.labs.race import Lane, Race
from spiralkit.labs.settings import LAYERS, PACE, SPIRAL, START, TRAINING, takes
from spiralkit.labs.trainer import trainer_lab
from spiralkit.lessons._shared.noisy import FEW_NOISY_POINTS
from spiralkit.models.history import History
from spiralkit.plots.lines import Curves, Series, epoch_span, thinned
from spiralkit.plots.panel import Panel

from .blinking import DROPOUTS
from .stopping import PATIENCES


class Guards(Race[Experiment]):
    """One network four times over: once with no guard, and once with each."""

    LANES = {"l2": "L2", "dropout": "Dropout", "patience": "Early stopping"}

    def __init__(self, **settings: Any) -> None:
        settings = FEW_NOISY_POINTS | {"burst": 250, "speed": 3} | settings
        usual = {"l2": 0.001, "dropout": 0.4, "patience": 50}
        strengths = {name: settings.pop(name, value) for name, value in usual.items()}
        vars(self).update(strengths)
        runners = {"No guard": Experiment(**settings)}
        for name, lane in self.LANES.items():
            runners[lane] = Experiment(**settings | {name: strengths[name]})
        super().__init__(runners)

    def set(self, name: str, value: Any) -> None:
        if name not in self.LANES:
            super().set(name, value)
            return
        self.runners[self.LANES[name]].set(name, value)
        setattr(self, name, value)
        if self.epochs:  # A race is fair only if each guard has had one strength all the way.
            self.reset()

    @property
    def message(self) -> str:
        key = "The figures at the top are validation loss · accuracy."
        return f"Epoch {self.epochs:,}. {super().message or key}"

    def readouts(self) -> dict[str, str]:
        return {name: standing(runner.history) for name, runner in self.runners.items()}


def standing(history: History) -> str:
    """A race moves by whole epochs, so the history has the scores of the weights on show."""
    epoch = history.held_epoch
    return f"{history.val_loss[epoch]:.2f} · {history.val_accuracy[epoch]:.1%}"


class LaneLoss(Curves[Guards]):
    """One runner's validation loss, on the same scale as its rivals'."""

    def __init__(self, name: str) -> None:
        super().__init__("Validation loss")
        self.name, self.margins = name, (26, 38, 14, 26)

    def losses(self, model: Guards) -> Series:
        return {"validation": thinned(model.runners[self.name].history.val_loss)}

    def setup(self, model: Guards) -> None:
        super().setup(model)
        self.lines[0].set(color=self.theme.colour(1))
        self.axes.locator_params(nbins=2)

    def update(self, model: Guards) -> None:
        epochs, runner = model.epochs, model.runners[self.name]
        end = epoch_span(epochs, 1000)
        top = max(2, *(math.ceil(each.history.val_loss[-1]) for each in model.runners.values()))
        self.span((0, end), (0, top))
        along, losses = self.shown["validation"]
        self.lines[0].set_data(along, np.minimum(losses, top))
        best = runner.history.best_epoch
        marked = [best] if runner.patience and epochs else []
        self.best.set_data(2 * marked, [0, top] * len(marked))
        self.note.align = float(best > end / 2)
        self.note.write([best, 0.88 * top], [f" best: {best} "] * len(marked))


@takes(*SPIRAL, *LAYERS, "activation", *START, *TRAINING, *PACE)
def guards(**settings: Any) -> Lab:
    """Race L2, dropout and early stopping against a network with no guard."""
    race = Guards(**settings)
    rows: list[list[Panel]] = [[kind(name) for name in race.runners] for kind in (Lane, LaneLoss)]
    dials = Steps("dropout", "Dropout", DROPOUTS), Steps("patience", "Patience", PATIENCES)
    return trainer_lab(
        race,
        ["l2", *dials, "seed"],
        panels=rows,
        description="Regions above validation losses, with no guard and then with each guard",
        height=380,
    )
