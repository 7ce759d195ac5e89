"""Lesson 05: watch a hidden layer bend the plane."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.patches import Polygon

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.exercises.borrowed import Borrowed, borrow
from spiralkit.exercises.worksheet import Function, Goal
from spiralkit.labs.controls import Menu, Slider
from spiralkit.labs.experiment import restarts
from spiralkit.labs.lab import Lab
from spiralkit.labs.trainer import trainer_lab
from spiralkit.lessons._shared.puzzles import PUZZLES
from spiralkit.lessons._shared.yes_or_no import YesOrNo
from spiralkit.models.mlp import MLP
from spiralkit.plots.marks import Lettering
from spiralkit.plots.points import Points
from spiralkit.plots.regions import Regions
from spiralkit.plots.style import mix
from spiralkit.plots.wiring import Wiring

from . import exercises

REACH = 1.5  # Every puzzle fits within this distance of the middle, across and up.


@dataclass(eq=False)
class Bending(YesOrNo):
    puzzle: str = restarts("switches")
    width: int = restarts(2)
    seed: int = restarts(9)
    bend: float = 1.0  # how far the right-hand picture has gone from the inputs to the activations
    rate: float = 0.5
    burst: int = 100
    goal: Goal | None = field(default_factory=lambda: exercises.THIN_SPIRAL)

    def make_data(self) -> tuple[Dataset, None]:
        return PUZZLES[self.puzzle], None

    def logits(self, x: Array) -> Array:
        return self.net(x)

    def goal_met(self) -> bool:
        return self.puzzle == "spiral" and self.width <= 3 and self.accuracy() >= 0.95

    def readouts(self) -> dict[str, str]:
        return super().readouts() | {"Parameters": str(self.net.parameters.size)}


@dataclass(eq=False)
class HandBuilt(Bending):
    """The learner's weights, drawn by the learner's forward pass."""

    borrowed: Mapping[str, Borrowed] = field(default_factory=dict)
    burst: int = 10
    goal: Goal | None = None

    def make_network(self, train: Dataset) -> MLP:
        net = super().make_network(train)
        W1, b1, W2, b2 = self.borrowed["xor_by_hand"]()
        net.parameters[:] = np.concatenate([W1, b1, W2, b2], axis=None)
        return net

    def logits(self, x: Array) -> Array:
        return self.borrowed["forward_pass"](x, list(self.net.weights), list(self.net.biases))


class Predictions(Regions[Bending]):
    def scores(self, model: Bending, grid: Array) -> Array:
        return model.logits(grid)


class Neurons(Wiring):
    def arrange(self, sizes: tuple[int, ...]) -> None:
        super().arrange(sizes)
        # A caption for each hidden layer would not fit in a third of the picture.
        across = np.linspace(self.centres[0][0, 0], self.centres[-1][0, 0], 3)
        below = max(self.boxes[:, 1].min() - 14, 8)
        self.captions.resize(11)
        self.captions.write([(x, below) for x in across], ["in", "hidden", "out"])


def flat_view(weights: Array) -> Array:
    """Return two directions to look along, as columns, given the output neuron's weights.

    Two neurons need no choice. With more, the first direction follows the weights and the second
    is square to it. That shows the cut edge on, so every point is drawn on its true side.
    """
    if len(weights) <= 2:
        return np.eye(len(weights), 2)
    return np.linalg.qr(np.column_stack([weights, np.eye(len(weights))[0]]))[0]


def graph_paper(lines: int = 11, detail: int = 31) -> Array:
    """Points along a square grid's lines. A row of NaN ends each line, so that the pen lifts."""
    along = np.append(np.linspace(-REACH, REACH, detail), np.nan)
    rows = np.stack(np.meshgrid(along, np.linspace(-REACH, REACH, lines)), axis=-1).reshape(-1, 2)
    return np.vstack([rows, rows[:, ::-1]])


class BentPlane(Points[Bending]):
    """Graph paper and the data, where the last hidden layer puts them, and the output's cut."""

    compact = True
    margins = (22, 40, 6, 26)
    paper = graph_paper()

    def setup(self, model: Bending) -> None:
        super().setup(model)
        axes, theme = self.axes, self.theme
        self.sides = [Polygon([(0, 0)], fc=theme.tint(n, 0.24), animated=True) for n in (0, 1)]
        for side in self.sides:
            axes.add_artist(side)
        pale = mix(theme.soft, theme.paper, 0.25)
        (self.grid,) = axes.plot([], [], c=pale, lw=0.6, label="graph paper", zorder=1.5)
        (self.cut,) = axes.plot([], [], c=theme.ink, lw=2, label="the output's cut", zorder=1.6)
        self.legend([self.grid, self.cut], handlelength=1.1)
        for line in (self.grid, self.cut):
            line.set(animated=True, snap=False)
        for dots in self.train_dots:
            dots.set_markersize(5)
        self.captions = Lettering(axes, theme.soft, 12)

    def update(self, model: Bending) -> None:
        x, weights = np.vstack([model.train.x, self.paper]), model.net.weights[-1][:, 0]
        view = flat_view(weights)
        _, records = model.net.forward(x)
        seen = records[-1][1] @ view
        zoom = 0.92 * REACH / max(np.nanmax(np.abs(seen)), 1)
        places = (1 - model.bend) * x + model.bend * zoom * seen
        points, paper = np.split(places, [len(model.train)])
        self.grid.set_data(*paper.T)
        for label, dots in enumerate(self.train_dots):
            dots.set_data(*points[model.train.y == label].T)
        self.show_cut(weights @ view / zoom, model.net.biases[-1][0], model.bend == 1)

        pixel, named = 2 * REACH / self.size[0], model.bend == 0 or model.width == 2
        across, up = ("x₁", "x₂") if model.bend == 0 else ("a₁", "a₂")
        if 0 < model.bend < 1:
            across, up = "on the way", ""
        elif not named:
            across, up = "a₁" if model.width == 1 else f"a flat view of {model.width} neurons", ""
        self.captions.write([(0, -REACH - 12 * pixel), (-REACH - 12 * pixel, 0)], [across, up])

    def show_cut(self, weights: Array, bias: float, visible: bool) -> None:
        """Draw the line where weights @ place + bias is 0, and shade its two sides."""
        size = max(float(np.hypot(*weights)), 1e-9)
        uphill = weights / size
        middle, along = -uphill * np.clip(bias / size, -3, 3), np.array([-uphill[1], uphill[0]])
        ends = np.array([middle - 3 * along, middle + 3 * along])
        self.cut.set_data(*ends.T)
        for side, away in zip(self.sides, (-6, 6)):
            side.set_xy(np.vstack([ends, ends[::-1] + away * uphill]))
        for artist in (self.cut, *self.sides):
            artist.set_visible(visible)


def hidden_layer(forward_pass: Function | None = None, xor_by_hand: Function | None = None) -> Lab:
    """Train a small network. Given your two functions, it starts from your weights."""
    dials: list[Any] = [Slider("bend", "Bend", 0, 1, 0.05)]
    if forward_pass or xor_by_hand:
        own = borrow(exercises, forward_pass=forward_pass, xor_by_hand=xor_by_hand)
        model: Bending = HandBuilt(borrowed=own)
    else:
        model = Bending()
        dials += [
            Menu("puzzle", "Puzzle", list(PUZZLES)),
            Menu("activation", "Activation", {"tanh": "tanh", "none": "linear"}),
            Slider("width", "Width", 1, 6),
            Slider("depth", "Depth", 1, 3),
            Slider("seed", "Random start", 0, 9),
        ]
    panels = [
        Predictions("The network's verdict", border=True),
        Neurons("Each neuron's picture", REACH),
        BentPlane("What the output neuron sees"),
    ]
    description = (
        "A network's verdict, each neuron's picture, and the plane as the network bends it"
    )
    return trainer_lab(model, [*dials, "speed"], panels=panels, description=description, height=310)
