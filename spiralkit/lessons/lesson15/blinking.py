"""Lesson 15: neurons blink out."""

from itertools import cycle
from typing import Any

import numpy as np

from spiralkit.arguments import Array, whole
from spiralkit.exercises.borrowed import borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Button, Steps
from spiralkit.labs.experiment import Experiment, LabTrainer
from spiralkit.labs.lab import Lab
from spiralkit.labs.settings import LAYERS, PACE, SPIRAL, START, TRAINING, takes
from spiralkit.labs.trainer import trainer_lab
from spiralkit.lessons._shared.noisy import FEW_NOISY_POINTS
from spiralkit.plots.regions import Regions, quick_logits
from spiralkit.plots.wiring import MOST_NEURONS, Wiring
from spiralkit.streams import stream

from . import exercises

FRAMES_A_TEAM = 30  # A new team on every frame would be a strobe light.
DROPOUTS = [0, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9]


class OwnDropout(LabTrainer["Blinking"]):
    def mask(self, a: Array) -> Array:
        return self.model.mask(a.shape, self.dropout_stream)


class Blinking(Experiment):
    """Trains with dropout, and keeps on show one of the teams that dropout might pick."""

    trainer_class = OwnDropout

    def reset(self) -> None:
        whole(self.depth, "depth")  # Dropout needs a hidden layer to act on.
        super().reset()
        # The team on show has random numbers of its own, so looking does not disturb training.
        self.picker, self.frames = stream(self.seed + 1, "dropout"), 0
        self.picked: list[Array] = []

    def mask(self, shape: tuple[int, ...], rng: np.random.RandomState) -> Array:
        """What dropout does to an array of ones is what it multiplies each activation by."""
        return self.borrowed["dropout"](np.ones(shape), self.dropout, rng)

    @property
    def masks(self) -> list[Array]:
        sizes = self.net.sizes[1:-1]
        self.picked = self.picked or [self.mask((1, size), self.picker) for size in sizes]
        return self.picked

    def new_team(self) -> None:
        self.picked = []

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        if name == "dropout":
            self.new_team()

    def step(self) -> None:
        super().step()
        self.frames += self.playing
        if self.playing and self.frames % FRAMES_A_TEAM == 0:
            self.new_team()

    def thinned(self, x: Array) -> Array:
        """The logits, with only the team on show at work."""
        masks = cycle(self.masks)
        return quick_logits(self.net, x, lambda a: next(masks).astype(a.dtype))

    def readouts(self) -> dict[str, str]:
        assert self.val is not None
        right = self.thinned(self.val.x).argmax(axis=1) == self.val.y
        masks, usual = np.hstack(self.masks), super().readouts()
        return {
            "Epoch": usual["Epoch"],
            "Neurons in this team": f"{np.count_nonzero(masks)} of {masks.size}",
            "This team's accuracy": f"{right.mean():.1%}",
            "Everyone's accuracy": usual["Validation accuracy"],
        }


class DroppedNeurons(Wiring):
    """The network, with its dropped neurons crossed out and unwired."""

    def setup(self, model: Blinking) -> None:
        super().setup(model)
        look: Any = {"marker": "x", "ms": 13, "mew": 2, "color": self.theme.ink, "zorder": 6}
        (self.crosses,) = self.axes.plot([], [], linestyle="", animated=True, **look)

    def present(self, model: Blinking) -> list[Array]:
        """For each layer, which of its drawn neurons are at work."""
        inputs, *_, outputs = model.net.sizes
        hidden = [mask[0, :MOST_NEURONS] != 0 for mask in model.masks]
        return [np.full(inputs, True), *hidden, np.full(outputs, True)]

    def pictures(self, model: Blinking) -> Array:
        return super().pictures(model) * np.hstack(self.present(model))[:, None, None]

    def drawn_weights(self, model: Blinking) -> Array:
        present = self.present(model)
        joined = [np.outer(starts, ends).ravel() for starts, ends in zip(present, present[1:])]
        # A wide layer's weights are small, and would be too thin to see at their usual width.
        return 2 * super().drawn_weights(model) * np.hstack(joined)

    def update(self, model: Blinking) -> None:
        super().update(model)
        self.crosses.set_data(*np.vstack(self.centres)[~np.hstack(self.present(model))].T)


class TeamRegions(Regions[Blinking]):
    """Small regions, drawn from the model's `thinned` logits or else from its whole network."""

    compact = True
    margins = (6, 4, 6, 26)

    def __init__(self, title: str, thinned: bool) -> None:
        super().__init__(title)
        self.thinned = thinned

    def scores(self, model: Blinking, grid: Array) -> Array:
        return model.thinned(grid) if self.thinned else super().scores(model, grid)


@takes(
    *SPIRAL, *LAYERS, "activation", *START, *(name for name in TRAINING if name != "dropout"), *PACE
)
def blinking(dropout: Function | float | None = None, **settings: Any) -> Lab:
    """Train with dropout, in batches of 25. Given your `dropout`, it picks the teams.

    A number in its place, as in `dropout=0.2`, sets the dial.
    """
    if dropout is not None and not callable(dropout):
        settings["dropout"], dropout = dropout, None
    settings = dict(FEW_NOISY_POINTS, batch_size=25, dropout=0.4, speed=1) | settings
    model = Blinking(**settings)
    model.borrowed = borrow(exercises, dropout=dropout)
    wiring = DroppedNeurons("Who is at work")
    wiring.share = 1.25
    return trainer_lab(
        model,
        [Button("new_team", "New team"), Steps("dropout", "Dropout", DROPOUTS), "speed"],
        panels=[
            wiring,
            TeamRegions("This team", thinned=True),
            TeamRegions("Everyone", thinned=False),
        ],
        description="A network with neurons crossed out, and its regions without and with them",
        height=310,
    )
