"""Images of 28 by 28 pixels, alone or in rows, and the values that they give rise to."""

from typing import Any, Protocol

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.datasets.drawing import SIDE
from spiralkit.plots.marks import Tiles, palette
from spiralkit.plots.panel import Panel
from spiralkit.plots.style import mix


class HasImage(Protocol):
    @property
    def seen(self) -> Array | None:
        """784 pixels, or None for a blank page."""


def pictures(rows: Any) -> Array:
    """Roll rows of 784 numbers back up into squares."""
    return np.reshape(rows, (-1, SIDE, SIDE))


def unit_range(pixels: Array, like: Array | None = None) -> Array:
    """Rescale pixels so that their range, or that of `like`, becomes 0 to 1."""
    like = pixels if like is None else like
    low, high = float(like.min()), float(like.max())
    scaled = np.subtract(pixels, low, dtype=np.float32)
    scaled /= (high - low) or 1
    return scaled


class Sheet[M](Panel[M]):
    """A bare panel, measured in pixels, on which small pictures are laid out."""

    margins = (8, 4, 4, 26)

    def setup(self, model: M) -> None:
        width, height = self.size
        self.bare((0, width), (0, height))
        self.images = Tiles(self.axes, ink(self), smooth=False)

    def grid(self, top: float, bottom: float, rows: int, columns: int, caption: int = 0) -> Array:
        """Return boxes for squares between two heights, with room for a caption under each."""
        across, down = self.size[0] / columns, (top - bottom) / rows
        side = int(min(across, down - caption)) - 4
        down = min(down, side + caption + 6)
        row, column = np.divmod(np.arange(rows * columns), columns)
        left, upper = (column * across).round(), (top - row * down).round()
        return np.column_stack([left, upper - side, left + side, upper])


def ink(panel: Panel) -> Array:
    """Ink on a page that is just dark enough to show its edges."""
    return palette(mix(panel.theme.paper, panel.theme.faint, 0.6), panel.theme.ink)


class Page[M: HasImage](Panel[M]):
    """One large square picture."""

    square = True
    margins = (8, 8, 8, 26)

    def __init__(self, title: str) -> None:
        self.title = title

    def setup(self, model: M) -> None:
        self.bare((0, 1), (1, 0))  # y runs down the page, as an image's rows do
        self.image = Tiles(self.axes, ink(self), smooth=False)

    def update(self, model: M) -> None:
        pixels = np.zeros(SIDE * SIDE) if model.seen is None else model.seen
        self.image.show(pictures(pixels), (0, 1, 1, 0))


class Specimens(Sheet[Dataset]):
    """Four examples of each class in a dataset, one class to a column."""

    def __init__(self, title: str) -> None:
        self.title = title

    def update(self, model: Dataset) -> None:
        classes = np.unique(model.y)
        boxes = self.grid(self.size[1], 0, 4, len(classes)).reshape(4, -1, 4)
        columns = [np.flatnonzero(model.y == label)[:4] for label in classes]
        places = [boxes[: len(rows), column] for column, rows in enumerate(columns)]
        self.images.show(pictures(unit_range(model.x[np.hstack(columns)])), np.vstack(places))


class LayerValues(Panel[object]):
    """One layer's values for one example, as bars from top to bottom."""

    margins = (26, 24, 12, 26)

    def __init__(self, title: str, values: Array) -> None:
        self.title, self.values = title, np.ravel(values)

    def setup(self, model: object) -> None:
        count = len(self.values)
        colours = [self.theme.colour(int(value > 0)) for value in self.values]
        self.axes.barh(range(count), self.values, color=colours)
        self.axes.axvline(0, color=self.theme.soft, lw=0.8)
        self.axes.set(ylim=(count - 0.4, -0.6), yticks=range(0, count, 1 if count <= 10 else 5))
        self.axes.locator_params("x", nbins=3)
