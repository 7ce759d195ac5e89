"""Lesson 11: three batch sizes in a race, and what one batch knows about the gradient."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from spiralkit.arguments import Array
from spiralkit.exercises import lesson11
from spiralkit.exercises.borrowed import borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Button, Control, Menu, Play, Steps, Switch
from spiralkit.labs.experiment import Experiment, LabTrainer
from spiralkit.labs.lab import Lab
from spiralkit.labs.model import Model
from spiralkit.labs.race import Lane, Race
from spiralkit.labs.trainer import DIALS
from spiralkit.plots.lines import Lines
from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel
from spiralkit.plots.writing import steady
from spiralkit.streams import stream

SIZES = {"Batch 1": 1, "Batch 8": 8, "Full batch": None}
ROUNDS = 100
RATIONS = {"epochs": 1, "updates": 30, "seconds": 0.001}  # what each runner gets in one round


class Stopwatch(LabTrainer):
    """Counts the updates, and times those and nothing else."""

    def update(self, x: Array, y: Array) -> None:
        start = perf_counter()
        super().update(x, y)
        self.model.seconds += perf_counter() - start
        self.model.updates += 1


class Timed(Experiment):
    """A run that knows what it has spent, in epochs, in updates and in seconds."""

    trainer_class = Stopwatch

    def reset(self) -> None:
        super().reset()
        self.updates, self.seconds = 0, 0.0
        self.losses = self.history.train_loss[:1]  # one for each round

    @property
    def epochs(self) -> float:
        return self.trainer.progress

    def run_until(self, measure: str, allowance: float) -> None:
        while getattr(self, measure) < allowance and not self.history.stopped:
            self.trainer.step()
        self.losses.append(self.trainer.scores()[0][0])


class Rationed(Race):
    """In each round every runner gets the same ration: of epochs, of updates or of time."""

    measure, rounds = "epochs", 0

    def set(self, name: str, value: Any) -> None:
        if name == "measure":
            self.measure = value
        else:
            super().set(name, value)
        self.reset()  # A race whose rules changed halfway would show nothing.

    def reset(self) -> None:
        super().reset()
        self.rounds = 0

    def play(self) -> None:
        if self.rounds == ROUNDS:
            self.reset()
        super().play()

    def step(self) -> None:
        self.rounds += 1
        for runner in self.runners.values():
            assert isinstance(runner, Timed)
            runner.run_until(self.measure, self.rounds * RATIONS[self.measure])
        self.playing = self.rounds < ROUNDS

    def readouts(self) -> dict[str, str]:
        had = {"Each has had": f"{self.rounds * RATIONS[self.measure]:,g} {self.measure}"}
        runners: Any = self.runners.items()
        return had | {f"{name}: loss": steady(runner.losses[-1]) for name, runner in runners}


class Tally(Lane):
    """A runner's regions, above what it has spent."""

    margins = (6, 76, 6, 26)

    def setup(self, model: Any) -> None:
        super().setup(model)
        self.spent = Lettering(self.axes, self.theme.ink, min(12, self.size[0] / 8), align=0)
        self.spent.set_offset_transform(self.axes.transAxes)

    def update(self, model: Any) -> None:
        super().update(model)
        runner = model.runners[self.title]
        lines = [
            f"{round(runner.epochs, 1):,g} epochs",
            f"{runner.updates:,} updates",
            f"{runner.seconds:.3f} seconds",
        ]
        self.spent.write([(0, -(16 + 20 * row) / self.size[1]) for row in range(3)], lines)


class Progress(Lines):
    """Loss against whichever measure is being rationed."""

    share = 2.2

    def __init__(self) -> None:
        super().__init__(self.losses, "Loss on all the data", "epochs", ylim=(0, 1.5))

    def losses(self, model: Any) -> dict[str, Any]:
        spent = np.arange(model.rounds + 1) * RATIONS[model.measure]
        return {name: (spent, runner.losses) for name, runner in model.runners.items()}

    def update(self, model: Any) -> None:
        # Each measure has limits of its own, so a new label always comes with a new background.
        self.limits = (0, ROUNDS * RATIONS[model.measure]), self.limits[1]
        self.axes.set_xlabel(model.measure)
        super().update(model)


def batches() -> Lab:
    """Race batches of 1, of 8 and of everything, from the same starting weights."""
    runners = {name: Timed(points=80, held_out=0, batch_size=size) for name, size in SIZES.items()}
    controls: list[Control] = [
        Play(),
        Button("reset", "Reset"),
        Menu("measure", "Give each the same", list(RATIONS)),
        Steps("rate", "Learning rate", [0.03, 0.1, 0.2, 0.5, 1, 3]),
        DIALS["seed"](),
    ]
    description = "Three networks learning the spiral with different batch sizes, and their losses"
    panels = [*map(Tally, SIZES), Progress()]
    return Lab(description, Rationed(runners), panels, controls, height=290)


@dataclass
class Tasting(Model):
    """A flat line through a sloping cloud. It stays put, while each batch gives its advice."""

    size: int = 8
    stir: bool = True
    turn: int = 0

    x = np.linspace(-1, 1, 64)[:, None]
    y = 0.9 * x + 0.4 + 0.3 * stream(0, "data").standard_normal(x.shape)

    def advice(self, x: Array, y: Array) -> Array:
        """Downhill, for w and b. The line predicts 0 everywhere, and the loss is squared error."""
        dW, db = self.borrowed["mean_gradient"](x, 2 * (0 - y))
        return -np.array([dW[0, 0], db[0]])

    def deal(self) -> None:
        """Cut a new epoch's batches."""
        if self.stir:
            self.batches = self.borrowed["shuffled_batches"](
                self.x, self.y, self.size, stream(self.turn, "shuffle")
            )
        else:
            cuts = range(self.size, len(self.x), self.size)
            self.batches = list(zip(np.split(self.x, cuts), np.split(self.y, cuts)))
        self.arrows = np.array([self.advice(*batch) for batch in self.batches])
        self.exact, self.place = self.advice(self.x, self.y), 0

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        self.deal()

    def next_batch(self) -> None:
        self.place += 1
        if self.place == len(self.batches):
            self.turn += 1
            self.deal()

    def miss(self) -> float:
        return float(np.linalg.norm(self.arrows - self.exact, axis=1).mean())

    def readouts(self) -> dict[str, str]:
        batch = f"{self.place + 1} of {len(self.batches)}"
        return {"Epoch": str(self.turn + 1), "Batch": batch, "Average miss": f"{self.miss():.2f}"}


class Spoonful(Panel):
    title = "The data, and this batch"

    def setup(self, model: Tasting) -> None:
        axes, theme = self.axes, self.theme
        axes.set(xlim=(-1.1, 1.1), ylim=(-1.3, 2.1), xlabel="x", ylabel="y")
        axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1, 2])
        axes.plot(model.x, model.y, ".", color=theme.soft, ms=6)
        line = axes.axhline(0, color=theme.ink, linewidth=1.5, label="the line so far")
        (self.chosen,) = axes.plot([], [], "D", color=theme.colour(1), ms=7, label="this batch")
        self.legend([line, self.chosen])
        self.chosen.set_animated(True)

    def update(self, model: Tasting) -> None:
        self.chosen.set_data(*model.batches[model.place])


class Advice(Panel):
    title = "Which way is downhill?"

    def setup(self, model: Tasting) -> None:
        axes, theme = self.axes, self.theme
        axes.set(xlim=(-1.1, 3.6), ylim=(-1.6, 3.7), xlabel="change in w", ylabel="change in b")
        axes.set(xticks=[-1, 0, 1, 2, 3], yticks=[-1, 0, 1, 2, 3])
        axes.grid(True)
        self.spokes = LineCollection([], colors=theme.tint(0, 0.4), linewidths=1, animated=True)
        axes.add_collection(self.spokes, autolim=False)
        ends: Any = {"markevery": [1], "zorder": 4}
        self.marks = [
            *axes.plot([], [], "o", color=theme.colour(0), ms=4, label="each batch"),
            *axes.plot([], [], "D-", color=theme.colour(1), ms=7, label="this one", **ends),
            *axes.plot([], [], "*-", color=theme.ink, ms=13, label="all 64", **ends),
        ]
        self.legend(self.marks)
        for mark in self.marks:
            mark.set_animated(True)

    def update(self, model: Tasting) -> None:
        self.spokes.set_segments([[(0, 0), tip] for tip in model.arrows])
        self.marks[0].set_data(*model.arrows.T)
        for mark, (w, b) in zip(self.marks[1:], (model.arrows[model.place], model.exact)):
            mark.set_data([0, w], [0, b])


def spoonfuls(
    shuffled_batches: Function | None = None, mean_gradient: Function | None = None
) -> Lab:
    """Set each batch's idea of downhill beside the true one."""
    model = Tasting()
    model.borrowed = borrow(
        lesson11, shuffled_batches=shuffled_batches, mean_gradient=mean_gradient
    )
    model.deal()
    controls: list[Control] = [
        Button("next_batch", "Next batch", main=True),
        Steps("size", "Batch size", [1, 2, 4, 8, 16, 32, 64]),
        Switch("stir", "Shuffle"),
    ]
    description = "Points with one batch picked out, beside a fan of every batch's way downhill"
    return Lab(description, model, [Spoonful(), Advice()], controls)
