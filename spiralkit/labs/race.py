"""Several training runs, side by side, that differ in one way."""

import math
from collections.abc import Mapping
from typing import Any

from spiralkit.arguments import Array
from spiralkit.labs.clock import time_limit
from spiralkit.labs.experiment import Experiment
from spiralkit.labs.model import Model
from spiralkit.labs.playback import CLICK_SECONDS, FRAME_SECONDS
from spiralkit.plots.regions import Regions, quick_logits


class Race[E: Experiment](Model):
    """Named experiments, always at the same epoch. A dial sets the same setting in every one."""

    length: float = math.inf  # epochs

    def __init__(self, runners: Mapping[str, E]) -> None:
        self.runners = dict(runners)
        self.target = 0.0

    def __getattr__(self, name: str) -> Any:
        # A dial reads its setting from the race, and the runners all agree on it.
        return getattr(next(iter(vars(self)["runners"].values())), name)

    def set(self, name: str, value: Any) -> None:
        before = self.epochs
        for runner in self.runners.values():
            runner.set(name, value)
        if self.epochs < before:  # The setting has started them again.
            self.target = 0

    def reset(self) -> None:
        for runner in self.runners.values():
            runner.reset()
        self.halt()

    def halt(self) -> None:
        self.playing, self.target = False, self.epochs

    def play(self) -> None:
        if self.playing:
            self.halt()
        else:
            self.restart_if_finished()
            self.playing = True

    def train_burst(self) -> None:
        self.restart_if_finished()
        self.playing = False
        self.extend(self.burst)
        self.work(CLICK_SECONDS)

    def restart_if_finished(self) -> None:
        if self.finished:
            self.reset()

    def extend(self, epochs: float) -> None:
        self.target = max(int(self.target), self.epochs) + epochs

    @property
    def epochs(self) -> int:
        return max(runner.history.epochs for runner in self.runners.values())

    @property
    def going(self) -> list[E]:
        """The runners that have not stopped. One that has stays where it ended."""
        return [runner for runner in self.runners.values() if not runner.history.stopped]

    @property
    def finished(self) -> bool:
        return self.epochs >= self.length or not self.going

    @property
    def running(self) -> bool:
        return self.playing or self.epochs < self.target

    def step(self) -> None:
        if self.playing:  # Work that did not fit in earlier frames is dropped, not owed.
            self.target = min(self.target, self.epochs) + self.speed
        self.work(FRAME_SECONDS)

    def work(self, seconds: float) -> None:
        """Train all the runners a whole epoch at a time, so that every frame is a fair test."""
        time_left = time_limit(seconds)
        while self.epochs < self.target and time_left() and not self.finished:
            epoch = self.epochs + 1
            # A learner's function goes first: if it fails, the others have not gone ahead.
            for runner in sorted(self.going, key=lambda runner: not runner.borrowed):
                while runner.history.epochs < epoch and not runner.history.stopped:
                    runner.trainer.step()
        if self.finished:
            self.halt()

    @property
    def message(self) -> str:
        remarks = [
            f"“{name}” diverged in epoch {runner.history.epochs + 1:,}."
            for name, runner in self.runners.items()
            if runner.diverged
        ]
        if self.finished:
            remarks.append("The race is over. Move a dial, or press Play to run it again.")
        return " ".join(remarks)


class Lane[R: Race](Regions[R]):
    """One runner's regions, small, under its name. Every runner has the same data."""

    compact = True
    margins = (6, 4, 6, 24)

    def scores(self, model: R, grid: Array) -> Array:
        return quick_logits(model.runners[self.title].net, grid)
