"""Graphs of lines: any at all, and the loss curves of a training run."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from spiralkit.arguments import Array
from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel
from spiralkit.plots.protocols import HasHistory
from spiralkit.plots.writing import short

Series = Mapping[str, tuple[Any, Any]]  # each line's label, with its x and y
Limits = tuple[float | None, float | None]
MOST_POINTS = 256
LARGEST = 1e30


class Lines[M](Panel[M]):
    """Labelled lines, from a function of the model. A limit left as None follows the data.

    `log` names the axes that count in powers of ten: "", "x", "y" or "xy".
    """

    def __init__(
        self,
        series: Callable[[M], Series],
        title: str = "",
        xlabel: str = "",
        ylabel: str = "",
        xlim: Limits = (0, None),
        ylim: Limits = (0, None),
        log: str = "",
        dots: bool = False,
    ) -> None:
        self.series, self.title, self.labels = series, title, (xlabel, ylabel)
        self.limits, self.log, self.dots = (xlim, ylim), log, dots
        self.margins = (46 + 16 * bool(ylabel), 40, 18, 26)

    def key(self, model: M) -> Hashable:
        self.shown = self.series(model)  # `key` is asked before every frame.
        return tuple(self.shown)

    def setup(self, model: M) -> None:
        axes = self.axes
        axes.set(xlabel=self.labels[0], ylabel=self.labels[1], autoscale_on=False)
        axes.grid(True)
        for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
            if name in self.log:
                axes.set(**{f"{name}scale": "log"})
                axis.set_minor_locator(NullLocator())
            bins = 2 if name == "x" and self.size[0] < 70 else 4
            plain = MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10], integer=name == "x")
            axis.set_major_locator(LogLocator(numticks=6) if name in self.log else plain)
            axis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))
        marker = "o" if self.dots else ""
        self.lines = [
            axes.plot([], [], label=label, marker=marker, ms=5, **self.theme.line(index))[0]
            for index, label in enumerate(self.shown)
        ]
        if len(self.lines) > 1:
            self.legend(self.lines)
        for line in self.lines:
            line.set_animated(True)
        self.plotted: object = None

    def update(self, model: M) -> None:
        series = [np.array(pair, float) for pair in self.shown.values()]
        asked = self.limits, [pair.tobytes() for pair in series]
        if asked != self.plotted:
            self.plotted = asked
            self.plot([pair.clip(-LARGEST, LARGEST) for pair in series])

    def plot(self, series: list[Array]) -> None:
        for line, (x, y) in zip(self.lines, series):
            line.set_data(x, y)
        x, y = np.hstack(series) if series else np.zeros((2, 0))
        xlim = limits(x, self.limits[0], "x" in self.log)
        self.span(xlim, limits(y, self.limits[1], "y" in self.log))

    def span(self, xlim: tuple[float, float], ylim: tuple[float, float]) -> None:
        if (xlim, ylim) != (self.axes.get_xlim(), self.axes.get_ylim()):
            self.axes.set(xlim=xlim, ylim=ylim)


class Curves[M: HasHistory](Lines[M]):
    """Training and validation loss. It can mark the best epoch."""

    def __init__(self, title: str = "Loss", mark_best: bool = False) -> None:
        super().__init__(self.losses, title, "epoch")
        self.mark_best = mark_best

    def losses(self, model: M) -> Series:
        both = {"training": model.history.train_loss, "validation": model.history.val_loss}
        return {name: thinned(values) for name, values in both.items() if values}

    def setup(self, model: M) -> None:
        super().setup(model)
        # A dot at each line's end gives epoch 0 something to show.
        for line in self.lines:
            line.set(marker="o", markersize=6, markevery=[-1], clip_on=False)
        (self.best,) = self.axes.plot([], [], color=self.theme.soft, lw=1, animated=True)
        self.note = Lettering(self.axes, self.theme.ink, 11, align=0)

    def update(self, model: M) -> None:
        epochs = model.history.epochs
        self.limits = (0, epoch_span(epochs)), (0, None)
        super().update(model)
        marked = epochs and (self.mark_best or getattr(model, "patience", None))
        best, top = model.history.best_epoch, self.axes.get_ylim()[1]
        self.best.set_visible(bool(marked))
        if marked:
            self.best.set_data([best, best], [0, top])
        self.note.align = float(best > 0.6 * self.axes.get_xlim()[1])
        self.note.write([best, 0.96 * top], [f" best: epoch {best} "] if marked else [])


def epoch_span(epochs: int, least: int = 100) -> int:
    """Double `least` until it holds the run, so that the axis seldom changes."""
    return least * 2 ** math.ceil(math.log2(max(epochs / least, 1)))


def thinned(values: Sequence[float]) -> tuple[list[int], list[float]]:
    """Return (positions, values) for a few hundred entries, so a long run is as quick to draw."""
    last = len(values) - 1
    stride = 1 << (last // MOST_POINTS).bit_length()
    return [*range(0, last, stride), last], [*values[:last:stride], values[last]]


def limits(values: Array, fixed: Limits, log: bool) -> tuple[float, float]:
    """Fill in the open ends of `fixed` with round numbers, so that the axes seldom change."""
    low, high = fixed
    values = values[np.isfinite(values) & (values > 0 if log else True)]
    least, most = (float(values.min()), float(values.max())) if len(values) else (1.0, 1.0)
    if log:
        low = low or 10.0 ** math.floor(math.log10(least))
        return low, high or max(10.0 ** math.ceil(math.log10(most)), 10 * low)
    low = -round_up(-least) if low is None else low
    high = round_up(most) if high is None else high
    return low, high if high > low else low + 1


def round_up(value: float) -> float:
    """Return the next round number: 0.93 gives 1, 1.1 gives 1.25 and 260 gives 400."""
    if value <= 0:
        return 0.0
    power = 10.0 ** math.floor(math.log10(value))
    return next((step * power for step in (1, 1.25, 2, 4, 6) if step * power >= value), 10 * power)
