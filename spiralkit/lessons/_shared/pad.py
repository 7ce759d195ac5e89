"""A pad to write a digit on, with its panels and controls."""

from math import dist
from typing import Any

import numpy as np
from matplotlib.patches import Rectangle

from spiralkit.arguments import Array
from spiralkit.datasets.drawing import SIDE, as_digit
from spiralkit.labs.controls import Button, Control, Slider
from spiralkit.labs.model import Model, Pointer
from spiralkit.lessons._shared.digits import split_digits
from spiralkit.plots.bars import Bars
from spiralkit.plots.images import Page, pictures
from spiralkit.streams import stream

MOST_INK = 1500  # points on the pad: many times what a digit needs, and still quick to redraw


class DrawingPad(Model):
    """What is on the pad, and what a subclass's `read` makes of it."""

    def __init__(self) -> None:
        self.slide = self.turns = 0
        self.pressed = self.inking = False
        # A small 3, up in a corner, shows from the start what cropping and centring do.
        turn = np.linspace(-2.4, 1.57, 16)
        upper = np.column_stack([0.27 + 0.1 * np.cos(turn), 0.18 + 0.085 * np.sin(turn)])
        self.load([np.vstack([upper, (0, 0.53) + upper[::-1] * (1, -1)]).tolist()])

    def load(self, strokes: list[Any], photo: Array | None = None) -> None:
        """Put a sample on the pad. The pen's first touch will wipe it off."""
        self.strokes, self.photo, self.is_sample = strokes, photo, True
        self.pixels, self.inking = photo, False

    def clear(self) -> None:
        self.load([])

    def real_digit(self) -> None:
        self.turns += 1
        val = split_digits()[1]
        self.load([], val.x[self.turns % len(val)])

    def scribble(self) -> None:
        self.turns += 1
        self.load([stream(self.turns, "data").uniform(0.1, 0.9, (9, 2)).tolist()])

    def pointer(self, event: Pointer) -> bool:
        self.pressed = event.kind == "down" or (self.pressed and event.kind == "drag")
        if not (self.pressed and isinstance(event.panel, Pad)):
            self.inking = False  # The pen has lifted, or has run off the edge.
            return False
        if self.is_sample:
            self.clear()
        point = event.x, event.y
        carries_on = self.inking and event.kind == "drag"
        if self.is_full or (carries_on and dist(point, self.strokes[-1][-1]) < 0.006):
            return False
        if not carries_on:
            self.strokes.append([])
        self.strokes[-1].append(point)
        self.inking, self.is_sample, self.pixels = True, False, None
        return True

    @property
    def is_full(self) -> bool:
        return sum(map(len, self.strokes)) >= MOST_INK

    @property
    def seen(self) -> Array | None:
        """The network's 784 inputs, or None if the pad is empty."""
        if self.pixels is None:
            self.pixels = as_digit(self.strokes)
        if self.pixels is None:
            return None
        wide = np.pad(self.pixels.reshape(SIDE, SIDE), ((0, 0), (SIDE, SIDE)))
        return wide[:, SIDE - self.slide : 2 * SIDE - self.slide].ravel()

    def read(self, pixels: Array) -> Array:
        """Return ten probabilities for one row of 784 pixels."""
        raise NotImplementedError

    @property
    def probs(self) -> Array | None:
        seen = self.seen
        return None if seen is None else self.read(seen)

    @property
    def message(self) -> str:
        return "The pad is full. Press Clear." if self.is_full else ""

    def readouts(self) -> dict[str, str]:
        probs = self.probs
        if probs is None:
            return {"It reads": "nothing", "Probability": "–", "Second choice": "–"}
        first, second = np.argsort(-probs)[:2]
        sure = f"{probs[first]:.1%}"
        return {"It reads": f"{first}", "Probability": sure, "Second choice": f"{second}"}


class Pad(Page[DrawingPad]):
    """Somewhere to draw. It shows the pen's strokes, or else a real digit."""

    share = 1.3

    def setup(self, model: DrawingPad) -> None:
        super().setup(model)
        axes, theme = self.axes, self.theme
        edge = Rectangle((0, 0), 1, 1, fill=False, ec=theme.soft, lw=1.5, zorder=4, clip_on=False)
        axes.add_patch(edge).set_animated(True)
        pen: Any = {"color": theme.ink, "lw": 7, "solid_capstyle": "round", "animated": True}
        (self.line,) = axes.plot([], [], **pen)
        (self.dots,) = axes.plot([], [], "o", markersize=7, markeredgewidth=0, **pen)

    def update(self, model: DrawingPad) -> None:
        self.image.show(pictures([] if model.photo is None else model.photo), (0, 1, 1, 0))
        lifted = [(np.nan, np.nan)]  # matplotlib leaves a gap at a NaN
        points = [point for stroke in model.strokes for point in stroke + lifted]
        self.line.set_data(*np.reshape(points, (-1, 2)).T)
        self.dots.set_data(*np.reshape([stroke[0] for stroke in model.strokes], (-1, 2)).T)


class Probabilities(Bars[DrawingPad]):
    """A bar for each digit, with no numbers when there is nothing to read."""

    def __init__(self) -> None:
        super().__init__(self.percentages, "Probability, %", "digit", (0, 100), "{:.0f}")

    def percentages(self, model: DrawingPad) -> dict[str, float]:
        probs = np.zeros(10) if model.probs is None else model.probs
        return {str(digit): 100 * p for digit, p in enumerate(probs)}

    def setup(self, model: DrawingPad) -> None:
        super().setup(model)
        self.numbers.resize(min(12, self.size[0] / 14))

    def update(self, model: DrawingPad) -> None:
        super().update(model)
        if model.probs is None:
            self.numbers.write([], [])


def pad_controls() -> list[Control]:
    return [
        Button("clear", "Clear", main=True),
        Button("real_digit", "Real digit"),
        Button("scribble", "Scribble"),
        Slider("slide", "Slide sideways", -4, 4),
    ]
