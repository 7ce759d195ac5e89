"""Lesson 00: watch a network learn, and then move its dots about with NumPy."""

from dataclasses import dataclass, replace

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset, spiral
from spiralkit.exercises import lesson00
from spiralkit.exercises.borrowed import borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Button, Control, Menu, Play, Slider, Steps, Switch
from spiralkit.labs.experiment import SHAPES, Experiment
from spiralkit.labs.lab import Lab
from spiralkit.labs.model import Model
from spiralkit.plots.lines import Lines, Series
from spiralkit.plots.panel import Panel
from spiralkit.plots.points import Points, place
from spiralkit.plots.regions import Regions
from spiralkit.plots.writing import signed

ROUNDS = 200
KINDS = "circles", "squares", "triangles"


@dataclass(eq=False)
class Taste(Experiment):
    """The capstone's network, described in everyday words, and stopping by itself."""

    def make_data(self) -> tuple[Dataset, None]:
        dots = SHAPES[self.shape](classes=3)  # each with the amount of noise that suits it
        return Dataset(dots.x, dots.y, KINDS, ("across", "up")), None

    def play(self) -> None:
        if self.history.epochs >= ROUNDS:
            self.reset()
        super().play()

    def work(self, seconds: float) -> None:
        self.target = min(self.target, ROUNDS)  # so that the last picture is the last round's
        super().work(seconds)
        if self.history.epochs >= ROUNDS:
            self.halt()

    @property
    def message(self) -> str:
        if self.history.epochs >= ROUNDS:
            return "Finished. Try another pattern, or press Play to watch again."
        if self.playing:
            return "In each round it guesses every dot, and adjusts itself to do better."
        return "Press Play to carry on." if self.trainer.progress else "Press Play."

    def mistakes(self) -> Array:
        """How many dots were wrong at the start, and after each round."""
        return np.round(len(self.train) * (1 - np.array(self.history.train_accuracy)))

    def readouts(self) -> dict[str, str]:
        wrong = f"{self.mistakes()[-1]:.0f} of {len(self.train)}"
        return {"Rounds of practice": str(self.history.epochs), "Dots it gets wrong": wrong}


class Guesses(Regions):
    """One frame for every pattern, so that a change of pattern is quick."""

    def key(self, model: Taste) -> None:
        super().key(model)
        self.extent = (-1.2, 1.2), (-1.2, 1.2)


class Mistakes(Lines):
    def __init__(self) -> None:
        limits = (0, ROUNDS), (0, 300)
        super().__init__(self.counts, "Its mistakes", "rounds of practice", "dots wrong", *limits)

    def counts(self, model: Taste) -> Series:
        return {"wrong": (np.arange(model.history.epochs + 1), model.mistakes())}

    def setup(self, model: Taste) -> None:
        super().setup(model)
        self.lines[0].set(marker="o", markersize=7, markevery=[-1], clip_on=False)


def taste(seed: int = 0) -> Lab:
    """Watch a network learn a pattern of dots. Another `seed` gives it another first guess."""
    patterns = {"Spiral": "spiral", "Rings": "circle", "Wedges": "xor", "Clouds": "blobs"}
    controls: list[Control] = [
        Play(),
        Button("reset", "Start again"),
        Menu("shape", "Pattern", patterns),
        Steps("speed", "Speed", {"slow": 0.125, "steady": 0.5, "fast": 1}),
    ]
    description = "Three kinds of dot, the network's guess at every spot, and its mistakes so far"
    panels = [Guesses("The network's guesses"), Mistakes()]
    return Lab(description, Taste(seed=seed), panels, controls, height=330)


def lopsided() -> Dataset:
    """The spiral, pushed away from (0, 0)."""
    dots = spiral(points=60, noise=0.1)
    return Dataset(dots.x + np.array([0.9, 0.6]), dots.y, KINDS, ("across", "up"))


@dataclass
class Mover(Model):
    centre: bool = False
    across: float = 1.0
    up: float = 1.0
    angle: int = 0

    train, val = lopsided(), None

    def turn(self) -> Array:
        """The matrix that turns a row anticlockwise about (0, 0)."""
        cos, sin = np.cos(np.radians(self.angle)), np.sin(np.radians(self.angle))
        return np.array([[cos, sin], [-sin, cos]])

    def moved(self) -> Array:
        x = self.borrowed["centred"](self.train.x) if self.centre else self.train.x
        return self.borrowed["stretch_and_turn"](x, np.array([self.across, self.up]), self.turn())

    def readouts(self) -> dict[str, str]:
        rows = {
            "stretch": (self.across, self.up),
            "turn, top row": self.turn()[0],
            "turn, bottom row": self.turn()[1],
            "Middle of the result": self.moved().mean(axis=0),
        }
        return {name: f"[{signed(left)}, {signed(right)}]" for name, (left, right) in rows.items()}


class Before(Points):
    def setup(self, model: Mover) -> None:
        super().setup(model)
        self.axes.set(xlim=(-2.2, 2.2), ylim=(-2.2, 2.2))
        self.axes.axhline(0, color=self.theme.soft, linewidth=0.7)
        self.axes.axvline(0, color=self.theme.soft, linewidth=0.7)
        for dots in self.train_dots:
            dots.set_markersize(0.8 * dots.get_markersize())


class After(Before):
    def update(self, model: Mover) -> None:
        place(replace(model.train, x=model.moved()), self.train_dots)


def mover(centred: Function | None = None, stretch_and_turn: Function | None = None) -> Lab:
    """Slide, stretch and turn the spiral's dots, with your two functions if you give them."""
    model = Mover()
    model.borrowed = borrow(lesson00, centred=centred, stretch_and_turn=stretch_and_turn)
    controls: list[Control] = [
        Slider("angle", "Turn, in degrees", -180, 180, 5),
        Slider("across", "Stretch across", -2, 2, 0.1),
        Slider("up", "Stretch up", -2, 2, 0.1),
        Switch("centre", "Centre it first"),
    ]
    panels: list[Panel] = [Before("The table that goes in"), After("The table that comes out")]
    return Lab("The spiral's dots, before and after they are moved", model, panels, controls)
