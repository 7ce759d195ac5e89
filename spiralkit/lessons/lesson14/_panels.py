"""Lesson 14: the digits lab's three panels."""

import math
from collections.abc import Hashable

import numpy as np
from matplotlib.patches import Rectangle

from spiralkit.arguments import Array
from spiralkit.plots.confusion import Confusion
from spiralkit.plots.fonts import legible
from spiralkit.plots.images import Sheet, pictures
from spiralkit.plots.lines import Curves, Lines, epoch_span
from spiralkit.plots.marks import Lettering, Tiles, signed_palette

from ._reading import Reading

LETTER = 0.6  # a letter's usual width, as a share of the font's size


class QuickCurves(Curves[Reading]):
    """Loss curves on axes that suit a short run, which starts at the loss of an even guess."""

    share = 0.9

    def update(self, model: Reading) -> None:
        top = math.log(len(model.names)) + 0.3
        self.limits = (0, epoch_span(model.history.epochs, 5 * model.burst)), (0, top)
        Lines.update(self, model)


class Matrix(Confusion):
    """The confusion matrix, with a frame round the chosen row, column or cell."""

    share = 1.3

    def counts(self, model: Reading) -> Array:
        return model.review().counts

    def setup(self, model: Reading) -> None:
        super().setup(model)
        self.axes.tick_params(labelsize=min(12, *(size / len(model.names) for size in self.size)))
        self.frame = Rectangle((0, 0), 1, 1, fill=False, ec=self.theme.ink, lw=2, zorder=4)
        self.axes.add_patch(self.frame).set(animated=True, clip_on=False)

    def update(self, model: Reading) -> None:
        super().update(model)
        every = len(model.names)
        across, down = (every if label is None else 1 for label in (model.guess, model.true))
        self.frame.set_visible(min(across, down) == 1)
        if self.frame.get_visible():
            self.frame.set_bounds((model.guess or 0) - 0.5, (model.true or 0) - 0.5, across, down)


class Gallery(Sheet[Reading]):
    """The images with the largest losses, above the first layer's weights."""

    share = 1.2

    def key(self, model: Reading) -> Hashable:
        self.title = "Closest right answers" if model.on_diagonal else "Worst mistakes"
        return self.title

    def setup(self, model: Reading) -> None:
        super().setup(model)
        (width, height), theme = self.size, self.theme
        self.names = [legible(name, 11) for name in model.names]
        longest = max(map(len, self.names))
        self.two_lines = longest > 1  # "4 as 9" fits on one, but "Shirt as Pullover" does not
        letters = longest + 4 if self.two_lines else 6.5
        columns = int(np.clip(width / (9 * LETTER * letters), 2, 5))
        middle = (0.44 if self.two_lines else 0.52) * height
        self.above = self.grid(height, middle, 2, columns, caption=27 if self.two_lines else 15)
        self.above[:, ::2] += (width / columns - self.above[0, 2]) // 2  # centred, like a caption
        self.below = self.grid(middle - 26, 20, 2, 5, caption=13)
        self.axes.text(
            0, middle - 19, "First-layer weights", size=min(13, width / 11), weight="bold"
        )
        key = "orange is positive, blue negative"
        self.axes.text(0, 4, key, size=min(11, width / 18), color=theme.soft)
        self.weights = Tiles(self.axes, signed_palette(theme))
        self.captions = Lettering(self.axes, theme.ink, min(11, width / columns / letters / LETTER))
        self.numbers = Lettering(self.axes, theme.soft, min(11, width / 12))

    def update(self, model: Reading) -> None:
        chosen, predicted = model.worst(len(self.above))
        self.images.show(pictures(model.val.x[chosen]), self.above)
        places = under(self.above[: max(len(chosen), 1)])
        truths = [self.names[label] for label in model.val.y[chosen]]
        guesses = [f"as {self.names[label]}" for label in predicted]
        if truths and self.two_lines:
            self.captions.write(np.vstack([places, places - (0, 12)]), truths + guesses)
        else:
            self.captions.write(places, [*map(" ".join, zip(truths, guesses))] or ["none"])
        # A neuron has a weight for each pixel, so its column of W rolls up into a picture too.
        columns = model.net.weights[0].T[: len(self.below)]
        self.weights.show(pictures(0.5 + columns / (4.5 * columns.std() + 1e-12)), self.below)
        numbers = [f"#{number}" for number in range(len(columns))]
        self.numbers.write(under(self.below[: len(columns)]), numbers)


def under(boxes: Array) -> Array:
    """Where each box's caption goes."""
    return np.column_stack([(boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, 1] - 8])
