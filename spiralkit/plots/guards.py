"""Panels that show dropout and early stopping at work."""

import math
from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.plots.lines import Curves, Series, epoch_span
from spiralkit.plots.regions import Regions
from spiralkit.plots.wiring import MOST_NEURONS, Wiring


class Absences(Wiring):
    """For a model with `masks`, one a hidden layer. Dropped neurons are crossed out and unwired."""

    def setup(self, model: Any) -> None:
        super().setup(model)
        look: Any = {"marker": "x", "ms": 13, "mew": 2, "color": self.theme.ink, "zorder": 6}
        (self.crosses,) = self.axes.plot([], [], linestyle="", animated=True, **look)

    def present(self, model: Any) -> list[Array]:
        """For each layer, which of its drawn neurons are at work."""
        inputs, *_, outputs = model.net.sizes
        hidden = [mask[0, :MOST_NEURONS] != 0 for mask in model.masks]
        return [np.full(inputs, True), *hidden, np.full(outputs, True)]

    def pictures(self, model: Any) -> Array:
        return super().pictures(model) * np.hstack(self.present(model))[:, None, None]

    def drawn_weights(self, model: Any) -> Array:
        present = self.present(model)
        joined = [np.outer(starts, ends).ravel() for starts, ends in zip(present, present[1:])]
        # A wide layer's weights are small, and would be too thin to see at their usual width.
        return 2 * super().drawn_weights(model) * np.hstack(joined)

    def update(self, model: Any) -> None:
        super().update(model)
        self.crosses.set_data(*np.vstack(self.centres)[~np.hstack(self.present(model))].T)


class Verdict(Regions):
    """Small regions, drawn from the model's `thinned` logits or else from its whole network."""

    compact = True
    margins = (6, 4, 6, 26)

    def __init__(self, title: str, thinned: bool) -> None:
        super().__init__(title)
        self.thinned = thinned

    def scores(self, model: Any, grid: Array) -> Array:
        return model.thinned(grid) if self.thinned else model.net(grid)


class LaneLoss(Curves):
    """One runner's validation loss, on the same scale as its rivals'."""

    def __init__(self, name: str) -> None:
        super().__init__("Validation loss")
        self.name, self.margins = name, (26, 38, 14, 26)

    def losses(self, model: Any) -> Series:
        return {"validation": super().losses(model.runners[self.name])["validation"]}

    def setup(self, model: Any) -> None:
        super().setup(model)
        self.lines[0].set(color=self.theme.colour(1))
        self.axes.locator_params(nbins=2)

    def update(self, model: Any) -> None:
        epochs, runner = model.epochs, model.runners[self.name]
        end = epoch_span(epochs, 1000)
        top = max(2, *(math.ceil(each.history.val_loss[-1]) for each in model.runners.values()))
        self.axes.set(xlim=(0, end), ylim=(0, top))
        along, losses = self.shown["validation"]
        self.lines[0].set_data(along, np.minimum(losses, top))
        best = runner.history.best_epoch
        marked = [best] if runner.patience and epochs else []
        self.best.set_data(2 * marked, [0, top] * len(marked))
        self.note.align = float(best > end / 2)
        self.note.write([best, 0.88 * top], [f" best: {best} "] * len(marked))
