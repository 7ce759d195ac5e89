"""Which classes a network takes for which."""

from collections.abc import Hashable

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.plots.fonts import legible
from spiralkit.plots.marks import Lettering, Tiles, palette
from spiralkit.plots.panel import Panel
from spiralkit.plots.protocols import HasNetwork

LONGEST_NAME = 11
LETTER = 7  # the width to allow for one character of a name, in pixels


class Confusion[M: HasNetwork](Panel[M]):
    """For 2 to 10 classes, on the validation data if there is any.

    A row for each true class and a column for each predicted one. An empty cell means 0.
    """

    def __init__(self, title: str = "Confusion matrix", most_rows: int | None = None) -> None:
        self.title, self.most_rows = title, most_rows
        self.source: Dataset | None = None

    def counts(self, model: M) -> Array:
        """Entry [true, predicted] is how many examples went that way."""
        if self.source is not (data := model.val or model.train):
            self.source, self.scored = data, data.sample(self.most_rows)
        counts = np.zeros((len(self.names), len(self.names)), int)
        np.add.at(counts, (self.scored.y.ravel().astype(int), model.net.predict(self.scored.x)), 1)
        return counts

    def key(self, model: M) -> Hashable:
        names = model.train.class_names or map(str, range(max(model.net.sizes[-1], 2)))
        self.names = tuple(legible(name, LONGEST_NAME) for name in names)
        self.longest = LETTER * max(map(len, self.names))
        self.margins = (30 + self.longest, 40, 8, 26)
        return self.names

    def setup(self, model: M) -> None:
        axes, theme, count = self.axes, self.theme, len(self.names)
        axes.set(xlim=(-0.5, count - 0.5), ylim=(count - 0.5, -0.5))
        axes.set(xlabel="predicted", ylabel="true")
        crowded = self.longest > self.size[0] / count
        axes.set_xticks(range(count), self.names)
        axes.set_yticks(range(count), self.names)
        axes.tick_params(length=0)
        axes.tick_params("x", labelrotation=90 * crowded)
        axes.spines[:].set(visible=True, color=theme.faint, position=("outward", 1))
        if crowded:
            self.make_room(26 + self.longest)
        # Right answers, on the diagonal, are blue; mistakes are orange.
        shades = palette(theme.tint(0, 0.45), theme.paper, theme.tint(1, 0.6))
        self.cells = Tiles(axes, shades, smooth=False)
        self.numbers = Lettering(axes, theme.ink)

    def update(self, model: M) -> None:
        counts, count = self.counts(model), len(self.names)
        # The square root lets a few mistakes show beside a hundred right answers.
        strength = np.sqrt(np.abs(counts) / counts.sum(axis=1, keepdims=True).clip(min=1))
        levels = 0.5 + strength * (0.5 - np.eye(count))
        self.cells.show(levels[None], (-0.5, count - 0.5, count - 0.5, -0.5))
        true, predicted = np.nonzero(counts)
        labels = [f"{value:g}" for value in counts[true, predicted].tolist()]
        width, height = np.divide(self.size, count)
        size = min(14, 0.8 * height, 1.5 * width / max([2, *map(len, labels)]))
        self.numbers.resize(size)
        self.numbers.write(np.column_stack([predicted, true]), labels)
