"""Lesson 20: a dense network and a convolutional one read the same drawing."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection

from spiralkit.arguments import Array
from spiralkit.datasets.drawing import SIDE
from spiralkit.exercises.borrowed import Borrowed, borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.lab import Lab
from spiralkit.lessons._shared.convolution import layer, pooling
from spiralkit.lessons._shared.digits import ready_made
from spiralkit.lessons._shared.pad import DrawingPad, Pad, pad_controls
from spiralkit.nn.autograd import Tensor
from spiralkit.nn.losses import softmax
from spiralkit.plots.images import Sheet, ink, pictures
from spiralkit.plots.marks import Lettering, Tiles
from spiralkit.plots.panel import Panel

from . import exercises
from ._learning import DigitLearning, ready_made_convolutions

READERS = ("Dense", "Convolutional")


class TwoReaders(DrawingPad):
    """The convolutional network's first layer runs on the learner's function."""

    def __init__(self, borrowed: Mapping[str, Borrowed]) -> None:
        super().__init__()
        self.borrowed = borrowed
        self.made_from: Any = None
        self.refresh()

    def refresh(self) -> None:
        """Read the pad, unless neither it nor the network has changed."""
        net, seen = DigitLearning.champion or ready_made_convolutions(), self.seen
        pixels = np.zeros(SIDE * SIDE) if seen is None else seen
        if (wanted := (pixels.tobytes(), net)) == self.made_from:
            return
        self.made_from, w = wanted, {name: Tensor(each) for name, each in net.weights.items()}
        scores = self.borrowed["convolve_by_patches"](pictures(pixels)[0], w["W1"].data[:, 0])
        first = (scores[None] + w["b1"].reshape(-1, 1, 1)).relu()
        second = layer(pooling(first), w["W2"], w["b2"])
        logits = second.reshape(1, -1) @ w["W3"] + w["b3"]
        both = ready_made().net.probabilities(pixels[None]), softmax(logits.data)
        self.maps = pictures(pixels), first.data[0], second.data[0]
        self.answers: Array = np.vstack(both) * (seen is not None)

    @property
    def message(self) -> str:
        whose = "the one that you trained" if DigitLearning.champion else "a ready-made one"
        return super().message or f"The convolutional network is {whose}."

    def readouts(self) -> dict[str, str]:
        self.refresh()
        return {
            f"{name} reads": f"{probs.argmax()}, at {probs.max():.0%}" if probs.any() else "nothing"
            for name, probs in zip(READERS, self.answers)
        }


class Maps(Sheet[TwoReaders]):
    """The image amid its 8 first maps, above the 32 that the dense layer is given."""

    title, share = "The image, amid its first 8 maps", 1.1

    def setup(self, model: TwoReaders) -> None:
        super().setup(model)
        height = self.size[1]
        side = min(self.size[0], (height - 24) / 1.3)
        row, column = np.divmod(np.arange(9), 3)
        around = self.squares(column, row, side / 3, height)
        row, column = np.divmod(np.arange(32), 11)
        last = self.squares(column, row, side / 11, height - side - 24)
        self.boxes = around[4], np.delete(around, 4, 0), last
        self.axes.text(0, height - side - 12, "The last 32 maps", va="center")
        self.layers = [self.images, *(Tiles(self.axes, ink(self), smooth=False) for _ in "12")]

    def squares(self, column: Array, row: Array, pitch: float, top: float) -> Array:
        left, upper, side = column * int(pitch), int(top) - row * int(pitch), int(pitch) - 3
        return np.column_stack([left, upper - side, left + side, upper])

    def update(self, model: TwoReaders) -> None:
        model.refresh()
        for tiles, maps, boxes in zip(self.layers, model.maps, self.boxes):
            tiles.show(maps / max(0.8 * maps.max(), 0.8), boxes)


class BackToBack(Panel[TwoReaders]):
    """The digits down the middle, with one network's probabilities on each side."""

    title, share, margins = "Probability, %", 1.1, (8, 4, 8, 26)
    GAP = 0.14  # on each side of the digits

    def setup(self, model: TwoReaders) -> None:
        axes, colours = self.axes, [self.theme.colour(0), self.theme.colour(1)]
        self.bare((-1.6, 1.6), (9.6, -1.5))
        for digit in range(10):
            axes.text(0, digit, str(digit), ha="center", va="center", weight="bold")
        for name, side, colour in zip(READERS, (-1, 1), colours):
            axes.text(side * 0.75, -1, name.lower(), ha="center", va="center")
            axes.vlines(side * self.GAP, -0.5, 9.5, color=colour, lw=1)
        fills = [colour for colour in colours for _ in range(10)]
        self.bars = PolyCollection([], facecolors=fills, linewidths=0, animated=True)
        axes.add_collection(self.bars, autolim=False)
        self.numbers = Lettering(axes, self.theme.ink, 11)

    def update(self, model: TwoReaders) -> None:
        model.refresh()
        bars, places, labels = [], [], []
        for side, probs in zip((-1, 1), np.nan_to_num(model.answers)):
            for digit, p in enumerate(probs):
                foot, tip, top = side * self.GAP, side * (self.GAP + p), digit - 0.36
                bars.append([(foot, top), (tip, top), (tip, top + 0.72), (foot, top + 0.72)])
                if p >= 0.005:
                    places.append((tip + side * 42 / self.size[0], digit))
                    labels.append(f"{100 * p:.0f}")
        self.bars.set_verts(bars)
        self.numbers.write(places, labels)


def two_readers(convolve_by_patches: Function | None = None) -> Lab:
    """Write a digit for both kinds of network. Your function, if given, makes the first maps."""
    model = TwoReaders(borrow(exercises, convolve_by_patches=convolve_by_patches))
    panels: list[Panel[TwoReaders]] = [Pad("Draw here"), Maps(), BackToBack()]
    description = "A drawing pad, its feature maps, and two networks' probabilities"
    return Lab(description, model, panels, pad_controls(), height=340)
