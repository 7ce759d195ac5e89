"""Lesson 15: neurons that blink out, a run that knows when to stop, and a race between guards."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises import lesson15
from spiralkit.exercises.borrowed import borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Button, Steps
from spiralkit.labs.experiment import FEW_NOISY_POINTS, Experiment, LabTrainer, restarts
from spiralkit.labs.lab import Lab
from spiralkit.labs.race import Lane, Race
from spiralkit.labs.trainer import trainer_lab
from spiralkit.plots.guards import Absences, LaneLoss, Verdict
from spiralkit.plots.lines import Curves
from spiralkit.plots.panel import Panel
from spiralkit.plots.regions import Regions
from spiralkit.streams import stream

FRAMES_A_TEAM = 30  # A new team on every frame would be a strobe light.
DROPOUTS = [0, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9]
PATIENCES = [1, 3, 10, 50, 200]


class OwnDropout(LabTrainer):
    def mask(self, a: Array) -> Array:
        return self.model.mask(a.shape, self.dropout_stream)


class Blinking(Experiment):
    """Trains with dropout, and keeps on show one of the teams that dropout might pick."""

    trainer_class = OwnDropout

    def reset(self) -> None:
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
        masks = iter(self.masks)
        return self.net.forward(x, lambda _: next(masks))[0]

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


class OwnStopping(LabTrainer):
    def close_epoch(self) -> None:
        super().close_epoch()
        history = self.history
        if self.model.borrowed["should_stop"](history.val_loss, self.model.wait):
            self.referee.go_back(
                self.referee.best,
                f"Stopped at epoch {history.epochs}, and went back to the weights from epoch "
                f"{history.best_epoch}.",
            )


@dataclass(eq=False)
class Stopping(Experiment):
    """Early stopping, with the exercise's function deciding when."""

    wait: int = restarts(50)

    trainer_class = OwnStopping

    def play(self) -> None:
        self.restart_if_over()
        super().play()

    def train_burst(self) -> None:
        self.restart_if_over()
        super().train_burst()

    def restart_if_over(self) -> None:
        if self.history.stopped:
            self.reset()


class Guards(Race):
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
        return f"Epoch {self.epochs:,}. The figures at the top are validation loss · accuracy."

    def readouts(self) -> dict[str, str]:
        scores = {name: runner.scores()[-1] for name, runner in self.runners.items()}
        return {name: f"{loss:.2f} · {right:.1%}" for name, (loss, right) in scores.items()}


def blinking(dropout: Function | None = None, **settings: Any) -> Lab:
    """Train with dropout, in batches of 25. Given your `dropout`, it picks the teams."""
    settings = dict(FEW_NOISY_POINTS, batch_size=25, dropout=0.4, speed=1) | settings
    model = Blinking(**settings)
    model.borrowed = borrow(lesson15, dropout=dropout)
    wiring = Absences("Who is at work")
    wiring.share = 1.25
    return trainer_lab(
        model,
        [Button("new_team", "New team"), Steps("dropout", "Dropout", DROPOUTS), "speed"],
        panels=[wiring, Verdict("This team", thinned=True), Verdict("Everyone", thinned=False)],
        description="A network with neurons crossed out, and its regions without and with them",
        height=310,
    )


def stopping(should_stop: Function | None = None, **settings: Any) -> Lab:
    """Train until patience runs out, then go back to the best. Your `should_stop` can decide."""
    settings = dict(FEW_NOISY_POINTS, speed=0.5, burst=10) | settings
    model = Stopping(**settings)
    model.borrowed = borrow(lesson15, should_stop=should_stop)
    return trainer_lab(
        model,
        [Steps("wait", "Patience", PATIENCES), "speed"],
        panels=[Regions(), Curves(mark_best=True)],
        description="The predicted regions, beside loss curves with the best epoch marked",
    )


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
