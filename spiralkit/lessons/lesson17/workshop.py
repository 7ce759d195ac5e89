"""Lesson 17: the learner's library trains a network, and each of its parts counts its calls."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from time import perf_counter
from typing import Any

import numpy as np

from spiralkit import datasets
from spiralkit.arguments import Array, choose
from spiralkit.exercises.attempt import attempt
from spiralkit.exercises.gathering.assembly import run
from spiralkit.exercises.gathering.library import Library, gather
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Button, Control, Menu, Play, Slider, Steps, Switch
from spiralkit.labs.lab import Lab
from spiralkit.labs.model import Model
from spiralkit.lessons._shared.digits import SCORE_ROWS, split_digits
from spiralkit.lessons._shared.paced import PENDING
from spiralkit.models.history import History
from spiralkit.plots.lines import Curves, Lines, Series, epoch_span
from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel
from spiralkit.plots.regions import Shading
from spiralkit.plots.writing import steady

from . import exercises

# Each part that the lab calls, with how deep it sits under its caller.
PARTS = {
    "he_weights": 0,
    "shuffled_batches": 0,
    "deep_forward": 0,
    "dense": 1,
    "relu": 1,
    "dropout": 1,
    "softmax": 0,
    "one_hot": 0,
    "deep_backward": 0,
    "dense_backward": 1,
    "adam_step": 0,
    "sparse_losses": 0,
    "should_stop": 0,
}
FAULTS: dict[str, Function] = {
    "relu": lambda z: z,
    "he_weights": lambda fan_in, fan_out, rng: np.zeros((fan_in, fan_out)),
    "should_stop": lambda val_losses, patience: True,
}
SETUPS: dict[str, dict[str, Any]] = {
    "spiral": {"depth": 2, "width": 8, "size": 24, "rate": 0.01, "patience": 50},
    "digits": {"depth": 1, "width": 32, "size": 100, "rate": 0.003, "patience": 5},
}
FRAME_SECONDS = 0.008
SCORED_AT_ONCE = 55_000_000  # rows times parameters: a few milliseconds of work
SLIDES = (0, 1, -1, 28, -28)  # still, right, left, down and up, by one pixel


@dataclass(eq=False)
class Workshop(Model):
    """Does what `fit` does, a batch at a time, so that the picture can keep up."""

    library: Library
    data: str
    depth: int
    width: int
    size: int
    rate: float
    patience: int
    dropout_rate: float = 0
    slid: bool = False
    broken: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        digits = self.data == "digits"
        self.train, self.val = split_digits() if digits else datasets.spiral(3).split(0.2)
        self.scored = self.train.sample(SCORE_ROWS)
        self.goal = exercises.DIGITS_READ if digits else None
        self.calls: Counter[str] = Counter()
        # A copy of the library, so that counting and breaking leave the learner's alone.
        self.names: dict[str, Any] = {}
        run(self.library.source, self.names)
        self.uncounted = {name: self.names[name] for name in PARTS}
        self.names |= {name: self.counted(name) for name in PARTS}
        self.reset()

    def counted(self, name: str) -> Function:
        def call(*arguments: Any, **named: Any) -> Any:
            self.calls[name] += self.counting
            function = FAULTS[name] if name == self.broken else self.uncounted[name]
            return function(*arguments, **named)

        return call

    def call(self, name: str, *arguments: Any) -> Any:
        result = attempt(self.names[name], *arguments)
        if result.error:
            raise ValueError(f"`{name}` {result.trouble}")
        return result.value

    def refresh(self) -> None:
        playing = self.playing
        self.reset()
        self.playing = playing

    def reset(self) -> None:
        self.calls.clear()
        self.playing, self.counting, self.rng = False, True, np.random.RandomState(self.seed)
        sizes = [self.train.x.shape[1], *[self.width] * self.depth, int(self.train.y.max()) + 1]
        self.net: list[Array] = []
        for fan_in, fan_out in pairwise(sizes):
            weights = self.call("he_weights", fan_in, fan_out, self.rng)
            self.net += [np.asarray(weights), np.zeros(fan_out)]
        self.averages = [[np.zeros(w.shape), np.zeros(w.shape)] for w in self.net]
        self.batches: list[Any] = []
        self.steps, self.best, self.history = 0, list(self.net), History()
        self.scoring: Iterator[bool] | None = self.score()
        self.keep_scoring()

    def logits(self, x: Array) -> Array:
        """For drawing and scoring, which are neither counted nor allowed to disturb the run."""
        self.counting = False
        net = [w.astype(x.dtype, copy=False) for w in self.net]  # The digits are float32: quicker.
        try:
            return self.call("deep_forward", x, net, 0, np.random.default_rng(0))[1]
        finally:
            self.counting = True

    @property
    def parameters(self) -> int:
        return sum(map(np.size, self.net))

    def score(self) -> Iterator[bool]:
        """Score both sets. A large network takes several frames, so pause between blocks."""
        scores: Any = []
        block, rows = max(SCORED_AT_ONCE // self.parameters, 1), len(self.scored) + len(self.val)
        for data in (self.scored, self.val):
            parts = []
            for start in range(0, len(data), block):
                if rows > block:
                    yield True
                parts.append(self.logits(data.x[start : start + block]))
            logits = np.vstack(parts)
            loss = np.mean(self.call("sparse_losses", logits, data.y))
            scores.append((float(loss), float(np.mean(np.argmax(logits, axis=1) == data.y))))
        self.history.add(scores)

    def keep_scoring(self) -> None:
        if self.scoring and not next(self.scoring, False):
            self.scoring = None

    @property
    def running(self) -> bool:
        return self.playing or self.scoring is not None

    def rows(self, numbers: Array) -> Array:
        """These training examples. Past the end of the set come its slid copies."""
        copies, originals = np.divmod(numbers, len(self.train))
        x = self.train.x[originals]
        for copy, places in enumerate(SLIDES[1:] if self.slid else (), start=1):
            x[copies == copy] = np.roll(x[copies == copy], places, axis=1)
        return x

    def one_batch(self) -> None:
        while self.scoring:
            self.keep_scoring()
        if self.history.stopped:
            return
        if not self.batches:
            # Dealing out row numbers, and not the rows, saves copying every picture at once.
            labels = np.tile(self.train.y, len(SLIDES) if self.slid else 1)
            deal = np.arange(len(labels))[:, None], labels, self.size, self.rng
            self.batches = list(self.call("shuffled_batches", *deal))
        numbers, labels = self.batches.pop(0)
        x = self.rows(np.ravel(numbers).astype(int))
        inputs, logits = self.call("deep_forward", x, self.net, self.dropout_rate, self.rng)
        truth = self.call("one_hot", labels, logits.shape[1])
        dlogits = np.subtract(self.call("softmax", logits), truth) / len(x)
        gradients = self.call("deep_backward", inputs, self.net, dlogits, self.dropout_rate)
        self.steps += 1
        for i, gradient in enumerate(gradients):
            given = self.net[i], gradient, *self.averages[i], self.steps, self.rate
            self.net[i], *self.averages[i] = self.call("adam_step", *given)
        if not self.batches:
            self.scoring = self.end_epoch()
            self.keep_scoring()

    def end_epoch(self) -> Iterator[bool]:
        history = self.history
        yield from self.score()
        losses = history.val_loss[1:]
        if np.argmin(losses) == len(losses) - 1:
            self.best, history.best_epoch = list(self.net), history.epochs
        if self.call("should_stop", losses, self.patience):
            self.net, history.held_epoch, self.playing = self.best, history.best_epoch, False
            history.stopped = (
                f"`should_stop` called a halt. These are the weights of epoch {history.best_epoch}."
            )

    def play(self) -> None:
        if self.history.stopped:
            self.reset()
        super().play()

    def step(self) -> None:
        if self.scoring:
            return self.keep_scoring()
        deadline = perf_counter() + FRAME_SECONDS
        self.one_batch()
        while self.batches and perf_counter() < deadline:
            self.one_batch()

    @property
    def accuracy(self) -> float:
        history = self.history
        return history.val_accuracy[history.held_epoch] if history.val_accuracy else 0

    def goal_met(self) -> bool:
        return self.accuracy >= 0.96

    @property
    def message(self) -> str:
        yours = sum(bool(self.library.parts[name].origin) for name in PARTS)
        return self.history.stopped or f"{yours} of these {len(PARTS)} parts are yours."

    def readouts(self) -> dict[str, str]:
        history, loss, accuracy = self.history, PENDING, PENDING
        if history.val_loss:
            loss, accuracy = steady(history.val_loss[history.held_epoch]), f"{self.accuracy:.1%}"
        return {
            "Epoch": f"{max(history.epochs, 0):,}",
            "Parameters": f"{self.parameters:,}",
            "Validation loss": loss,
            "Validation accuracy": accuracy,
        }


class Parts(Panel[Workshop]):
    """Each function, whose it is, and how often it has been called."""

    title, margins = "Parts, and their calls", (4, 6, 10, 26)

    def setup(self, model: Workshop) -> None:
        self.bare(y=(len(PARTS) - 0.5, -0.5))
        theme, size = self.theme, min(12, self.size[0] / 17.5)
        for row, (name, depth) in enumerate(PARTS.items()):
            yours = model.library.parts[name].origin
            whose, fill = ("yours", theme.tint(2, 0.45)) if yours else ("ours", theme.faint)
            self.axes.barh(row, 0.21, 0.82, color=fill)
            self.axes.text(0.105, row, whose, size=size - 1, ha="center", va="center")
            self.axes.text(0.24 + 0.05 * depth, row, name, size=size, va="center")
        # This tag moves to cover the broken part's own.
        (self.tag,) = self.axes.barh(0, 0.21, 0.82, color=theme.tint(5, 0.5), animated=True)
        self.broken = Lettering(self.axes, theme.ink, size - 1)
        self.counts = Lettering(self.axes, theme.ink, size, align=1)

    def update(self, model: Workshop) -> None:
        at = list(PARTS).index(model.broken) if model.broken else 0
        self.tag.set(y=at - 0.41, visible=bool(model.broken))
        self.broken.write((0.105, at), ["broken" if model.broken else ""])
        places = [(1, row) for row in range(len(PARTS))]
        self.counts.write(places, (f"{model.calls[name]:,}" for name in PARTS))


class Map(Shading):
    def scores(self, model: Workshop, grid: Array) -> Array:
        return model.logits(grid)

    def is_slow(self, model: Workshop) -> bool:
        return True


class Accuracies(Lines[Workshop]):
    def __init__(self) -> None:
        super().__init__(self.percentages, "Accuracy, %", "epoch", dots=True)

    def percentages(self, model: Workshop) -> Series:
        history = model.history
        self.limits = (0, epoch_span(history.epochs, 20)), (85, 100)
        both = {"training": history.train_accuracy, "validation": history.val_accuracy}
        return {name: (range(len(each)), 100 * np.array(each)) for name, each in both.items()}


def workshop(data: str = "spiral") -> Lab:
    """Train on "spiral" or "digits" with your library, gathered afresh."""
    setup = choose(data, "data", SETUPS)
    model = Workshop(gather(), data, **setup)
    spiral = data == "spiral"
    controls: list[Control] = [
        Button("one_batch", "One batch"),
        Play(),
        Button("reset", "Reset"),
        Slider("depth", "Hidden layers", 0, 4 if spiral else 2),
        Steps("width", "Width", [4, 8, 16, 32] if spiral else [16, 32, 64, 128, 256]),
        Steps("dropout_rate", "Dropout", [0, 0.1, 0.2, 0.3, 0.4, 0.5]),
        Slider("seed", "Seed", 0, 9),
    ]
    panels: list[Any] = [Parts()]
    if spiral:
        controls.append(Menu("broken", "Break a part", {"none": None} | {n: n for n in FAULTS}))
        panels += [Map(), Curves(mark_best=True)]
    else:
        controls.append(Switch("slid", "Slid copies"))
        panels.append(Accuracies())
    description = f"The parts of your library, each marked as yours or ours, learning the {data}"
    return Lab(description, model, panels, controls, height=330)
