"""Labelled points in the plane."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from matplotlib.container import Container
from matplotlib.legend_handler import HandlerTuple
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter, MaxNLocator

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.plots.fonts import legible
from spiralkit.plots.panel import Panel
from spiralkit.plots.protocols import HasData
from spiralkit.plots.style import LIGHT, MARKERS, mix
from spiralkit.plots.writing import short

MOST_POINTS = 600


class Points[M: HasData](Panel[M]):
    """The training points, and any validation points with a ring round each."""

    square = True
    compact = False  # True for a thumbnail: only the training points, and no ticks or legend
    margins = (40, 40, 8, 26)

    def __init__(self, title: str = "The data") -> None:
        self.title = title
        self.plotted: Any = None

    def key(self, model: M) -> Hashable:
        if self.plotted != (model.train, model.val):
            both = [data for data in (model.train, model.val) if data]
            self.extent = extent(np.vstack([data.x for data in both]))
            classes = max(2, *(int(data.y.max()) + 1 for data in both))
            names = model.train.class_names or (f"class {n}" for n in range(classes))
            self.names = tuple(legible(name, 18) for name in names)
            self.name_axes(model.train)
        return self.extent, self.names, self.axis_names, model.val is None

    def name_axes(self, data: Dataset) -> None:
        self.axis_names = tuple(map(legible, data.feature_names))

    def setup(self, model: M) -> None:
        self.axes.set(xlim=self.extent[0], ylim=self.extent[1])
        self.axes.spines[:].set(visible=True, color=self.theme.faint)
        classes, size = range(len(self.names)), 0.6 if self.compact else 1
        self.train_dots = [self.dots(index, ms=5.5 * size) for index in classes]
        # A dark halo under each white ring keeps the ring visible on pale shading.
        ringed = classes if model.val and not self.compact else ()
        self.halos = [self.dots(index, ms=7, mew=2.8, mec=LIGHT.ink) for index in ringed]
        self.val_dots = [self.dots(index, ms=7, mew=1.4, mec="white") for index in ringed]
        self.plotted = None
        if self.compact:
            self.axes.set(xticks=[], yticks=[])
        else:
            self.label(model)

    def label(self, model: M) -> None:
        """Add the ticks, the axes' names and the legend."""
        axes = self.axes
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3))
            axis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))
        if self.axis_names:
            axes.set(xlabel=self.axis_names[0], ylabel=self.axis_names[1])
        else:
            axes.annotate("x₁", (0.68, 0), (-6, -16), "axes fraction", "offset points")
            axes.annotate("x₂", (0, 0.68), (-20, -4), "axes fraction", "offset points")
        if kinds := self.kinds(model):
            self.legend(kinds, handlelength=1.1, handler_map={Container: HandlerTuple(None, pad=0)})
        self.legend([self.sample(*each) for each in enumerate(self.names)], handlelength=1.1)

    def kinds(self, model: M) -> list[Any]:
        """The legend's entries other than the classes."""
        if model.val is None:
            return []
        ringed = self.sample(0, "validation", mec="white", mew=1.4, ms=7, color=self.theme.soft)
        ringed.set_path_effects([withStroke(linewidth=2.8, foreground=LIGHT.ink)])
        return [self.sample(0, "training", color=self.theme.soft), ringed]

    def dots(self, index: int, **look: Any) -> Line2D:
        dots = self.sample(index, "", animated=True, **look)
        self.axes.add_line(dots)
        return dots

    def sample(self, index: int, label: str, **look: Any) -> Line2D:
        colour = look.get("color", self.theme.colour(index))
        look = {"color": colour, "ms": 6, "mew": 0.6, "mec": mix(colour, "black", 0.35), **look}
        marker, size = MARKERS[index % len(MARKERS)]
        look["ms"] *= size
        return Line2D([], [], linestyle="", marker=marker, label=label, **look)

    def update(self, model: M) -> None:
        if self.plotted != (model.train, model.val):
            self.plotted = model.train, model.val
            place(model.train, self.train_dots)
            if model.val and self.val_dots:
                place(model.val, self.halos)
                place(model.val, self.val_dots)


def extent(x: Array) -> tuple[tuple[float, float], ...]:
    """The part of the plane to show. Patterns around the origin get a square, steady frame."""
    if x.shape[1] != 2:
        raise ValueError(f"A plane has 2 features, but this data has {x.shape[1]}.")
    x = np.asfortranarray(x)  # NumPy runs down a long table's columns far sooner in this order.
    low, high = np.nanmin(x, axis=0), np.nanmax(x, axis=0)  # A table may have gaps.
    reach, spans = np.abs([low, high]).max(), high - low
    if reach < 3 and spans.min() > reach:
        side = next(side for side in (1.15, 1.5, 2.0, 3.1) if reach < side - 0.03)
        return (-side, side), (-side, side)
    pads = 0.07 * np.where(spans > 0, spans, 1)
    return tuple(zip((low - pads).tolist(), (high + pads).tolist()))


def place(data: Dataset, dots: list[Line2D]) -> None:
    """Give each class's artist its points."""
    data = data.sample(MOST_POINTS)
    for label, artist in enumerate(dots):
        artist.set_data(*data.x[data.y.ravel() == label].T)
