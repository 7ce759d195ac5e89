"""Lesson 12: three optimizers race down a ravine."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection

from spiralkit.arguments import Array
from spiralkit.exercises.borrowed import FunctionFailed, borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Button, Control, Play, Slider, Steps
from spiralkit.labs.lab import Lab
from spiralkit.labs.model import Model
from spiralkit.labs.trainer import OPTIMIZERS
from spiralkit.lessons._shared.turning import turning
from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel
from spiralkit.plots.style import mix

from . import exercises

STEEPNESS = np.array([1, 100])  # the loss is w₁² + 100 w₂², until the ravine is turned
START = np.array([-8.0, 2.0])
STEPS, HOME = 100, 0.1
# Which runner each dial belongs to. Any other dial affects them all.
OWNERS = {
    "sgd_rate": "SGD",
    "momentum_rate": "Momentum",
    "momentum": "Momentum",
    "adam_rate": "Adam",
}


@dataclass
class Ravine(Model):
    sgd_rate: float = 0.009
    momentum_rate: float = 0.009
    momentum: float = 0.9
    adam_rate: float = 0.3
    angle: int = 0
    steps: int = 0  # how much of each path is on show

    goal = exercises.QUICK_HOME

    def __post_init__(self) -> None:
        self.paths: dict[str, Array] = {}
        self.failures: dict[str, tuple[int, str]] = {}  # the step that a runner failed at, and why

    def turning(self) -> Array:
        """Multiplying rows by this turns them about (0, 0), along with the ravine."""
        return turning(self.angle)

    def walk(self, name: str) -> Iterator[Array]:
        """Where a runner stands at the start and after each step."""
        momentum_step, adam_step = self.borrowed["momentum_step"], self.borrowed["adam_step"]
        turn = self.turning()
        slopes = turn.T @ np.diag(2 * STEEPNESS) @ turn
        w, first, second = START @ turn, np.zeros(2), np.zeros(2)
        yield w
        for step in range(1, STEPS + 1):
            gradient = w @ slopes
            if name == "SGD":
                w = w - self.sgd_rate * gradient
            elif name == "Momentum":
                w, first = momentum_step(w, gradient, first, self.momentum_rate, self.momentum)
            else:
                w, first, second = adam_step(w, gradient, first, second, step, self.adam_rate)
            yield w

    def path(self, name: str) -> Array:
        """A whole walk, worked out when first needed. If its step fails, a runner stays put."""
        if name not in self.paths:
            path = []
            try:
                for w in self.walk(name):
                    path.append(w)
            except FunctionFailed as failure:
                self.failures[name] = len(path), str(failure)
            self.paths[name] = np.array(path + path[-1:] * (STEPS + 1 - len(path)))
        return self.paths[name]

    def failure(self, name: str) -> str:
        """Why a runner has stopped, once the step that failed is on show."""
        step, why = self.failures.get(name, (0, ""))
        return why if step <= self.steps else ""

    @property
    def message(self) -> str:
        over = "The race is over. Move a dial, or press Play to run it again."
        return " ".join(filter(None, map(self.failure, OPTIMIZERS))) or over * (self.steps == STEPS)

    @np.errstate(all="ignore")
    def losses(self, name: str) -> Array:
        return (self.path(name) @ self.turning().T) ** 2 @ STEEPNESS

    def home(self, name: str) -> int | None:
        """The step from which the loss stays low, once that is on show. A visit won't do."""
        last_away = int(np.flatnonzero(~(self.losses(name) < HOME))[-1])
        return last_away + 1 if last_away < self.steps else None

    def standing(self, name: str) -> str:
        home = self.home(name)
        if self.failure(name):
            return "stopped"
        if home:
            return f"home in {home}"
        loss = self.losses(name)[self.steps]
        return f"loss {loss:,.2f}" if loss < 1e5 else "diverged"

    def goal_met(self) -> bool:
        return (self.home("Momentum") or STEPS) <= 30

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        for runner in [OWNERS[name]] if name in OWNERS else OPTIMIZERS:
            self.paths.pop(runner, None)
            self.failures.pop(runner, None)

    def step(self) -> None:
        self.steps = min(self.steps + 1, STEPS)
        self.playing &= self.steps < STEPS

    def play(self) -> None:
        self.steps %= STEPS
        super().play()

    def reset(self) -> None:
        self.steps, self.playing = 0, False

    def readouts(self) -> dict[str, str]:
        return {"Step": str(self.steps)} | {name: self.standing(name) for name in OPTIMIZERS}


class Map(Panel[Ravine]):
    """The ravine from above, with one runner's path."""

    square, margins = True, (40, 38, 6, 26)
    levels = (6400, 3600, 1600, 400, 64)

    def __init__(self, name: str) -> None:
        self.title = name

    def setup(self, model: Ravine) -> None:
        axes, theme = self.axes, self.theme
        axes.set(xlim=(-9.5, 9.5), ylim=(-9.5, 9.5), xticks=[-8, 0, 8], yticks=[-8, 0, 8])
        axes.set(xlabel="w₁", ylabel="w₂")
        circle = np.linspace(0, 2 * np.pi, 120)
        ring = np.stack([np.cos(circle), np.sin(circle)], axis=1) / np.sqrt(STEEPNESS)
        self.rings = np.sqrt(self.levels)[:, None, None] * ring
        shades = [mix(theme.paper, theme.soft, 0.06 * (1 + depth)) for depth in range(5)]
        self.ground = PolyCollection([], facecolors=shades, linewidths=0, animated=True)
        axes.add_collection(self.ground, autolim=False)
        self.angle: int | None = None
        look: Any = {"color": theme.colour(list(OPTIMIZERS).index(self.title)), "animated": True}
        (self.trail,) = axes.plot([], [], ".-", lw=1, ms=3, **look)
        axes.plot(0, 0, "+", color=theme.ink, ms=11, mew=1.5, animated=True)
        (self.runner,) = axes.plot([], [], "o", ms=8, mec=theme.ink, **look)
        self.names = Lettering(axes, theme.ink, 11)

    def update(self, model: Ravine) -> None:
        if self.angle != model.angle:
            self.angle = model.angle
            self.ground.set_verts(self.rings @ model.turning())
        path = model.path(self.title)[: model.steps + 1]
        # Past the first point that is far off the map, there would be nothing but scribble.
        gone = np.flatnonzero(~(np.abs(path).max(axis=1) < 30))
        path = path[: gone[0] + 1 if len(gone) else None].clip(-1e4, 1e4)
        self.trail.set_data(*path.T)
        self.runner.set_data(*path[-1:].T)
        self.names.write(np.array([(-6.5, 3.4), (0.6, -2.8)]) @ model.turning(), ["start", "home"])


def ravine(momentum_step: Function | None = None, adam_step: Function | None = None) -> Lab:
    """Race down a narrow valley. Given your steps, momentum and Adam run on those."""
    model = Ravine()
    model.borrowed = borrow(exercises, momentum_step=momentum_step, adam_step=adam_step)
    controls: list[Control] = [
        Button("step", "Step"),
        Play(),
        Button("reset", "Reset"),
        Slider("sgd_rate", "SGD's rate", 0.001, 0.02, 0.001),
        Slider("momentum_rate", "Momentum's rate", 0.001, 0.02, 0.001),
        Slider("momentum", "Momentum", 0, 0.95, 0.05),
        Steps("adam_rate", "Adam's rate", [0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 3]),
        Slider("angle", "Turn the ravine", 0, 45, 5),
    ]
    description = "Three maps of one narrow valley, with the paths of SGD, momentum and Adam"
    return Lab(description, model, [*map(Map, OPTIMIZERS)], controls, height=300)
