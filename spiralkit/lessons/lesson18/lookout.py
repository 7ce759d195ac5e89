"""Lesson 18: a threshold slides along the probabilities of a rare class."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spiralkit.exercises.borrowed import borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Slider
from spiralkit.labs.lab import Lab
from spiralkit.labs.model import Model
from spiralkit.nn.losses import softmax
from spiralkit.plots.lines import Lines, Series
from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel

from . import exercises
from ._birds import SPECIES, birds, outputs

CHINSTRAP = SPECIES.index("Chinstrap")
THRESHOLDS = np.arange(71) / 100
HELD_OUT = {1: 30, 0: 120}  # Chinstraps, and the rest: one in five, as in the whole file


@dataclass(eq=False)
class Lookout(Model):
    borrowed: Any = field(default_factory=dict)
    threshold: float = 0.5
    seed: int = 4

    goal = exercises.CHINSTRAPS_FOUND

    def __post_init__(self) -> None:
        sizes, _, species = birds()
        y, rng = (species == CHINSTRAP).astype(int), np.random.RandomState(self.seed)
        held = np.zeros(len(y), bool)
        for label, count in HELD_OUT.items():
            held[rng.permutation(np.flatnonzero(y == label))[:count]] = True
        x = exercises.standardise(sizes[~held], sizes)
        (logits,) = outputs(x[None], y, np.flatnonzero(~held)[None], 2, [self.seed])
        self.probs, self.y = softmax(logits[held])[:, 1], y[held]
        self.curves = np.zeros((2, 0))
        self.refresh()

    def measure(self, threshold: float) -> Any:
        return self.borrowed["precision_recall"](self.probs, self.y, threshold)

    def refresh(self) -> None:
        self.precision, self.recall = self.measure(self.threshold)

    def series(self) -> Series:
        if not self.curves.size:
            self.curves = 100 * np.transpose([self.measure(each) for each in THRESHOLDS])
        return {name: (THRESHOLDS, y) for name, y in zip(("precision", "recall"), self.curves)}

    @property
    def flagged(self) -> Any:
        return self.probs >= self.threshold

    def goal_met(self) -> bool:
        precision, recall = exercises.precision_recall(self.probs, self.y, self.threshold)
        return bool(recall >= 0.7 and precision >= 0.35)

    def readouts(self) -> dict[str, str]:
        return {
            "Flagged": str(self.flagged.sum()),
            "Precision": f"{self.precision:.0%}",
            "Recall": f"{self.recall:.0%}",
            "Accuracy": f"{np.mean(self.flagged == self.y):.0%}",
        }


class Flock(Panel[Lookout]):
    """Each bird at its probability. The threshold cuts them into a confusion matrix."""

    title, share, margins = "150 validation birds", 1.4, (12, 44, 14, 26)

    def setup(self, model: Lookout) -> None:
        axes, theme = self.axes, self.theme
        axes.set(xlim=(-0.02, 0.72), ylim=(0, 2), yticks=[], xlabel="probability of Chinstrap")
        axes.spines["left"].set_visible(False)
        axes.axhline(1, color=theme.faint, lw=1)
        heights = model.y + np.random.RandomState(0).uniform(0.08, 0.62, len(model.y))
        for label, name, marker in ((1, "Chinstraps", "s"), (0, "other birds", "o")):
            chosen = model.y == label
            places = model.probs[chosen], heights[chosen]
            axes.plot(*places, marker, ms=5, color=theme.colour(label), alpha=0.85)
            axes.text(-0.02, label + 0.87, name, weight="bold", va="center")
        (self.line,) = axes.plot([], [], color=theme.ink, lw=1.5, animated=True)
        self.left = Lettering(axes, theme.ink, 12, align=0)
        self.right = Lettering(axes, theme.ink, 12, align=1)

    def update(self, model: Lookout) -> None:
        # The line is broken where it would cross the words.
        self.line.set_data([model.threshold] * 5, [0, 0.66, np.nan, 1, 1.66])
        hits, alarms = (np.sum(model.flagged[model.y == label]) for label in (1, 0))
        left = [f"← missed: {HELD_OUT[1] - hits}", f"← rest: {HELD_OUT[0] - alarms}"]
        self.left.write([(-0.02, 1.73), (-0.02, 0.73)], left)
        self.right.write(
            [(0.72, 1.73), (0.72, 0.73)], [f"hits: {hits} →", f"false alarms: {alarms} →"]
        )


class TradeOff(Lines[Lookout]):
    def __init__(self) -> None:
        super().__init__(Lookout.series, "Both, in %", "threshold", xlim=(0, 0.7), ylim=(0, 102))

    def setup(self, model: Lookout) -> None:
        super().setup(model)
        self.axes.set_xticks([0, 0.2, 0.4, 0.6])
        (self.line,) = self.axes.plot([], [], color=self.theme.ink, lw=1.5, animated=True)

    def update(self, model: Lookout) -> None:
        super().update(model)
        self.line.set_data([model.threshold] * 2, [0, 102])


def lookout(precision_recall: Function | None = None) -> Lab:
    """Slide a threshold, to find the Chinstraps. Given your function, it does the scoring."""
    model = Lookout(borrow(exercises, precision_recall=precision_recall))
    description = "Birds in order of their probability of being a Chinstrap, cut by a threshold"
    dial = Slider("threshold", "Threshold", 0, 0.7, 0.01)
    return Lab(description, model, [Flock(), TradeOff()], [dial], height=320)
