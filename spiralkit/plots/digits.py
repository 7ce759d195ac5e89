"""Pictures of handwritten digits, and of what a network makes of them."""

from typing import Any

import numpy as np
from matplotlib.patches import Rectangle

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.datasets.drawing import SIDE
from spiralkit.plots.bars import Bars
from spiralkit.plots.confusion import Confusion
from spiralkit.plots.lines import Curves, Lines, epoch_span
from spiralkit.plots.marks import Lettering, Tiles, palette, signed_palette
from spiralkit.plots.panel import Panel
from spiralkit.plots.style import mix


def pictures(rows: Any) -> Array:
    """Roll rows of 784 numbers back up into squares."""
    return np.reshape(rows, (-1, SIDE, SIDE))


class Sheet(Panel):
    """A bare panel, measured in pixels, on which small pictures are laid out."""

    margins = (8, 4, 4, 26)

    def setup(self, model: Any) -> None:
        width, height = self.size
        self.bare((0, width), (0, height))
        self.digits = Tiles(self.axes, ink(self), smooth=False)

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


class QuickCurves(Curves):
    """Loss curves on axes that suit a short run, which starts near ln 10."""

    share = 0.9

    def update(self, model: Any) -> None:
        self.limits = (0, epoch_span(model.history.epochs, 50)), (0, 2.6)
        Lines.update(self, model)


class Matrix(Confusion):
    """For any model with `review()`, `true` and `guess`. The chosen part is framed."""

    share = 1.3

    def counts(self, model: Any) -> Array:
        return model.review()[1]

    def setup(self, model: Any) -> None:
        super().setup(model)
        self.frame = Rectangle((0, 0), 1, 1, fill=False, ec=self.theme.ink, lw=2, zorder=4)
        self.axes.add_patch(self.frame).set(animated=True, clip_on=False)

    def update(self, model: Any) -> None:
        super().update(model)
        across, down = (10 if digit is None else 1 for digit in (model.guess, model.true))
        self.frame.set_bounds((model.guess or 0) - 0.5, (model.true or 0) - 0.5, across, down)
        self.frame.set_visible(min(across, down) == 1)


class Gallery(Sheet):
    """For any model with `val`, `net` and `worst()`: hard digits, above first-layer weights."""

    title = "Worst mistakes"
    share = 1.2

    def setup(self, model: Any) -> None:
        super().setup(model)
        (width, height), theme = self.size, self.theme
        middle, small = 0.52 * height, min(11, width / 19)
        self.above = self.grid(height, middle, 2, 5, caption=15)
        self.below = self.grid(middle - 26, 20, 2, 5, caption=13)
        self.axes.text(0, middle - 19, "First-layer weights", size=13, weight="bold")
        self.axes.text(0, 4, "orange is positive, blue negative", size=small, color=theme.soft)
        self.weights = Tiles(self.axes, signed_palette(theme))
        self.verdicts = Lettering(self.axes, theme.ink, small)
        self.numbers = Lettering(self.axes, theme.soft, small)

    def update(self, model: Any) -> None:
        chosen, predicted = model.worst(len(self.above))
        self.digits.show(pictures(model.val.x[chosen]), self.above)
        verdicts = [f"{true} as {guess}" for true, guess in zip(model.val.y[chosen], predicted)]
        self.verdicts.write(under(self.above[: max(len(chosen), 1)]), verdicts or ["none"])
        # A neuron has a weight for each pixel, so its column of W rolls up into a picture too.
        columns = model.net.weights[0].T[: len(self.below)]
        self.weights.show(pictures(0.5 + columns / (4.5 * columns.std() + 1e-12)), self.below)
        numbers = [f"#{number}" for number in range(len(columns))]
        self.numbers.write(under(self.below[: len(columns)]), numbers)


def under(boxes: Array) -> Array:
    """Where each box's caption goes."""
    return np.column_stack([(boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, 1] - 8])


class Page(Panel):
    """One large square picture, for any model with `seen`: 784 pixels, or None."""

    square = True
    margins = (8, 8, 8, 26)

    def __init__(self, title: str) -> None:
        self.title = title

    def setup(self, model: Any) -> None:
        self.bare((0, 1), (1, 0))  # y runs down the page, as an image's rows do
        self.image = Tiles(self.axes, ink(self), smooth=False)

    def update(self, model: Any) -> None:
        pixels = np.zeros(SIDE * SIDE) if model.seen is None else model.seen
        self.image.show(pictures(pixels), (0, 1, 1, 0))


class Pad(Page):
    """Somewhere to draw, for any model with `strokes`, or else a ready-made `photo`."""

    share = 1.3

    def setup(self, model: Any) -> None:
        super().setup(model)
        axes, theme = self.axes, self.theme
        edge = Rectangle((0, 0), 1, 1, fill=False, ec=theme.soft, lw=1.5, zorder=4, clip_on=False)
        axes.add_patch(edge).set_animated(True)
        pen: Any = {"color": theme.ink, "lw": 7, "solid_capstyle": "round", "animated": True}
        (self.line,) = axes.plot([], [], **pen)
        (self.dots,) = axes.plot([], [], "o", markersize=7, markeredgewidth=0, **pen)

    def update(self, model: Any) -> None:
        self.image.show(pictures([] if model.photo is None else model.photo), (0, 1, 1, 0))
        lifted = [(np.nan, np.nan)]  # matplotlib leaves a gap at a NaN
        points = [point for stroke in model.strokes for point in stroke + lifted]
        self.line.set_data(*np.reshape(points, (-1, 2)).T)
        self.dots.set_data(*np.reshape([stroke[0] for stroke in model.strokes], (-1, 2)).T)


class Verdict(Bars):
    """For any model with `probs`: ten probabilities, or None when there is nothing to read."""

    def __init__(self) -> None:
        super().__init__(self.percentages, "Probability, %", "digit", (0, 100), "{:.0f}")

    def percentages(self, model: Any) -> dict[str, float]:
        probs = np.zeros(10) if model.probs is None else model.probs
        return {str(digit): 100 * p for digit, p in enumerate(probs)}

    def setup(self, model: Any) -> None:
        super().setup(model)
        self.numbers.set_sizes([min(12, self.size[0] / 14) ** 2])

    def update(self, model: Any) -> None:
        super().update(model)
        if model.probs is None:
            self.numbers.write([], [])


class Specimens(Sheet):
    """A few examples of each digit in a dataset, one digit to a column."""

    title = "Four of each digit"

    def update(self, model: Dataset) -> None:
        columns = np.stack([model.x[model.y == digit][:4] for digit in range(10)], axis=1)
        self.digits.show(pictures(columns), self.grid(self.size[1], 0, 4, 10))


class Column(Panel):
    """One layer's values for one example, as bars from top to bottom."""

    margins = (26, 24, 12, 26)

    def __init__(self, title: str, values: Array) -> None:
        self.title, self.values = title, np.ravel(values)

    def setup(self, model: Any) -> None:
        count = len(self.values)
        colours = [self.theme.colour(int(value > 0)) for value in self.values]
        self.axes.barh(range(count), self.values, color=colours)
        self.axes.axvline(0, color=self.theme.soft, lw=0.8)
        self.axes.set(ylim=(count - 0.4, -0.6), yticks=range(0, count, 1 if count <= 10 else 5))
        self.axes.locator_params("x", nbins=3)
