"""Quantities: a height over the plane, and predictions set against the truth."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.plots.marks import FADE, Lettering, Tiles, palette, signed_palette
from spiralkit.plots.panel import Panel
from spiralkit.plots.points import MOST_POINTS, Points, extent
from spiralkit.plots.protocols import HasNetwork
from spiralkit.plots.style import LIGHT
from spiralkit.plots.writing import short

DETAIL = 40


def plane(sides: Any, detail: int) -> Array:
    """The centres of a grid of cells that covers ((left, right), (bottom, top)), top row first."""
    across, up = (np.linspace(low, high, 2 * detail + 1)[1::2] for low, high in sides)
    return np.stack(np.meshgrid(across, up[::-1]), axis=-1).reshape(-1, 2)


class Surface[M: HasNetwork](Points[M]):
    """The plane, shaded by a network's prediction. Each point has the shade of its true value."""

    def __init__(self, title: str = "Predicted value") -> None:
        super().__init__(title)

    def heights(self, model: M) -> tuple[Array, float, float]:
        """The value at each grid point, and the values at the two ends of the colour scale."""
        return model.net.predict(self.grid), *self.range

    def key(self, model: M) -> Hashable:
        self.has_classes = model.net.loss_name != "squared_error"
        if self.has_classes:
            return super().key(model)
        if self.plotted != (model.train, model.val):
            both = [data for data in (model.train, model.val) if data]
            self.extent, self.names = extent(np.vstack([data.x for data in both])), ()
            self.range = float(model.train.y.min()), float(model.train.y.max())
            self.name_axes(model.train)
        return self.extent, self.axis_names, model.val is None

    def legend(self, handles: Any, **options: Any) -> None:
        if handles:  # A quantity has no classes to list.
            super().legend(handles, **options)

    def setup(self, model: M) -> None:
        super().setup(model)
        axes, theme = self.axes, self.theme
        self.grid = plane(self.extent, DETAIL)
        # Paler than the points, so that they show up against it.
        pale = palette(theme.tint(0, 0.7), theme.paper, theme.tint(1, 0.7))
        self.shading = Tiles(axes, pale)
        self.shading.set_zorder(1)
        self.shades = signed_palette(theme) / 255
        self.spots = [
            axes.scatter([], [], size, edgecolors=edge, linewidths=width, animated=True, zorder=2)
            for size, edge, width in ((26, theme.soft, 0.6), (44, LIGHT.ink, 2.8), (44, "w", 1.4))
        ]
        # The colour scale goes under the axes, above the legends.
        box = axes.bbox
        floor = max((each.get_window_extent().y1 for each in axes.figure.legends), default=0)
        self.make_room(floor + 20 + (36 if axes.get_xlabel() else 22))
        corners = [(box.x0 + share * box.width, floor + up) for share, up in ((0.3, 5), (0.7, 15))]
        self.scale = axes.transData.inverted().transform(corners)
        Tiles(axes, pale).show(FADE, self.scale)
        self.ends = [Lettering(axes, theme.soft, 11, align) for align in (1, 0)]

    def update(self, model: M) -> None:
        if not self.has_classes and self.plotted != (model.train, model.val):
            for spots, data in zip(self.spots, (model.train, model.val, model.val)):
                if data:
                    data = data.sample(MOST_POINTS // 2)
                    levels = np.interp(data.y, self.range, (0, 255)).astype(int)
                    spots.set(offsets=data.x, facecolor=self.shades[levels])
        super().update(model)
        heights, low, high = self.heights(model)
        levels = (heights.reshape(DETAIL, DETAIL) - low) / (high - low)
        self.shading.show(levels[None], np.transpose(self.extent))
        for end, x, value in zip(self.ends, self.scale[:, 0], (low, high)):
            end.write([x, self.scale[:, 1].mean()], [f" {short(value)} "])


class Fit[M: HasNetwork](Panel[M]):
    """Each example's predicted value against its true one. Perfect ones lie on the diagonal."""

    margins = (56, 40, 14, 26)

    def __init__(self, title: str = "Predicted and true") -> None:
        self.title = title
        self.source: Dataset | None = None

    def key(self, model: M) -> Hashable:
        if self.source is not (data := model.val or model.train):
            self.source, self.scored = data, data.sample(MOST_POINTS)
            low, high = float(self.scored.y.min()), float(self.scored.y.max())
            pad = 0.1 * (high - low) or 1
            self.range = low - pad, high + pad
        return self.range

    def setup(self, model: M) -> None:
        axes = self.axes
        axes.set(xlim=self.range, ylim=self.range, xlabel="true", ylabel="predicted")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))
        axes.plot(self.range, self.range, color=self.theme.soft, lw=1)
        (self.dots,) = axes.plot([], [], "o", ms=4, mew=0, alpha=0.7, animated=True)
        self.dots.set_color(self.theme.colour(0))

    def update(self, model: M) -> None:
        self.dots.set_data(self.scored.y, model.net.predict(self.scored.x).clip(*self.range))
