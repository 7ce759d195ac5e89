"""Bars, each with its value written on it."""

from collections.abc import Callable, Hashable, Mapping

import numpy as np
from matplotlib.collections import PolyCollection

from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel


class Bars[M](Panel[M]):
    """One bar for each label that `heights` returns. `by_class` gives each its class's colour."""

    def __init__(
        self,
        heights: Callable[[M], Mapping[str, float]],
        title: str = "",
        xlabel: str = "",
        ylim: tuple[float, float] = (0, 1),
        form: str = "{:.2f}",
        by_class: bool = False,
    ) -> None:
        self.heights, self.title, self.xlabel = heights, title, xlabel
        self.ylim, self.form, self.by_class = ylim, form, by_class
        self.margins = (36, 40 if xlabel else 26, 10, 26)

    def key(self, model: M) -> Hashable:
        self.shown = self.heights(model)  # `key` is asked before every frame.
        return tuple(self.shown)

    def setup(self, model: M) -> None:
        axes, count, (low, high) = self.axes, len(self.shown), self.ylim
        self.gap = 9 * (high - low) / self.size[1]  # between a bar's end and its number
        axes.set_xticks(range(count), list(self.shown))
        letters = count * (max(map(len, self.shown)) + 0.5)
        axes.tick_params("x", labelsize=min(12, self.size[0] / letters / 0.65))
        axes.set_yticks([low, (low + high) / 2, high])
        axes.set(xlim=(-0.6, count - 0.4), xlabel=self.xlabel)
        axes.set_ylim(low - 3 * self.gap * (low < 0), high + 2 * self.gap)
        axes.grid(True, axis="y")
        colours = [self.theme.colour(index * self.by_class) for index in range(count)]
        self.bars = PolyCollection([], facecolors=colours, linewidths=0, animated=True)
        axes.add_collection(self.bars, autolim=False)
        self.numbers = Lettering(axes, self.theme.ink, min(12, self.size[0] / count / 2.6))

    def update(self, model: M) -> None:
        values = list(self.shown.values())
        tops = np.nan_to_num(values).clip(*self.ylim)
        self.bars.set_verts(
            [
                [(x - 0.36, 0), (x - 0.36, top), (x + 0.36, top), (x + 0.36, 0)]
                for x, top in enumerate(tops)
            ]
        )
        places = [(x, top + (self.gap if top >= 0 else -self.gap)) for x, top in enumerate(tops)]
        self.numbers.write(places, [self.form.format(value).replace("-", "−") for value in values])
