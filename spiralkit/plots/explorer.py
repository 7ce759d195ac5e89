"""The network's wiring, with names, pages of neurons for wide layers, and parts to point at."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.plots.fonts import FAMILIES, legible
from spiralkit.plots.marks import Lettering
from spiralkit.plots.points import extent
from spiralkit.plots.protocols import HasNetwork
from spiralkit.plots.surface import plane
from spiralkit.plots.wiring import DETAIL, MOST_NEURONS, Wiring

NEAR = 4  # pixels
FOOT = 22  # the height of the captions
LETTERS = 10.5  # their size, and that of the names


class Part(NamedTuple):
    """A neuron or, given a `source` in the layer before, the link from it. Inputs are layer 0."""

    layer: int
    neuron: int
    source: int | None = None


class Explorable(HasNetwork, Protocol):
    @property
    def first(self) -> list[int]:
        """The first neuron to draw in each layer."""

    @property
    def marked(self) -> Part | None: ...

    def names(self, layer: int) -> tuple[str, ...]: ...


class Explorer(Wiring[Explorable]):
    """Data with no plane gets stripes: a neuron's output for the examples, in order of target."""

    plotted: tuple[Dataset, Dataset | None] | None = None

    def key(self, model: Explorable) -> Hashable:
        if self.plotted != (model.train, model.val):
            self.plotted, sample = (model.train, model.val), model.train.sample(DETAIL**2)
            self.striped = sample.x.shape[1] != 2
            if self.striped:
                picks = np.linspace(0, len(sample) - 1, DETAIL**2).round().astype(int)
                self.grid = sample.x[np.argsort(sample.y, kind="stable")[picks]]
            else:
                both = np.vstack([data.x for data in self.plotted if data])
                self.grid = plane(extent(both), DETAIL)
        # The room at each side for names. Those from a file are longer.
        self.room = 64 if model.train.feature_names and len(model.net.sizes) < 6 else 42
        self.margins = (self.room - 6, 22, self.room - 6, 26)
        return self.room

    def setup(self, model: Explorable) -> None:
        super().setup(model)
        self.captions.resize(LETTERS)
        self.names = Lettering(self.axes, self.theme.ink, LETTERS)
        (self.marker,) = self.axes.plot([], [], color=self.theme.ink, lw=2.2, zorder=5)
        self.marker.set(animated=True, clip_on=False)
        self.labelled: Any = None

    def drawn(self, model: Explorable) -> list[slice]:
        return [slice(first, first + MOST_NEURONS) for first in model.first]

    def pictures(self, model: Explorable) -> Array:
        pictures = super().pictures(model)
        return pictures.mean(axis=2, keepdims=True) if self.striped else pictures

    def update(self, model: Explorable) -> None:
        super().update(model)
        self.first = tuple(model.first)
        ends = [model.names(layer)[self.drawn(model)[layer]] for layer in (0, len(self.sizes) - 1)]
        if self.labelled != (self.sizes, self.first, ends):
            self.labelled = self.sizes, self.first, ends
            self.label(ends)
        self.marker.set_data(*self.outline(model.marked).T)

    def label(self, ends: list[tuple[str, ...]]) -> None:
        """Caption the layers, and name the inputs and outputs."""
        gap = self.centres[1][0, 0] - self.centres[0][0, 0]
        start, word, end = ("inputs", "layer ", "outputs") if gap > 42 else ("in", "", "out")
        captions = [start, *(f"{word}{n}" for n in range(1, len(self.sizes) - 1)), end]
        for layer, (first, size) in enumerate(zip(self.first, self.sizes)):
            if size > MOST_NEURONS:
                last = f"–{first + MOST_NEURONS}" * int(gap > 42) + f" of {size}" * int(gap > 80)
                captions[layer] = f"{first + 1}{last}▸"
        self.captions.write([(column[0, 0], 8) for column in self.centres], captions)
        paths, places = [], []
        for names, column, side in zip(ends, (self.centres[0], self.centres[-1]), (-1, 1)):
            paths += [lettered(name, self.room, side < 0) for name in names]
            places += list(column + (side * (self.half + 3), 0))
        self.names.set(paths=paths, offsets=places)

    def place(self, layer: int, neuron: int) -> Array | None:
        row = neuron - self.first[layer]
        return self.centres[layer][row] if 0 <= row < self.counts[layer] else None

    def outline(self, part: Part | None) -> Array:
        """The corners of a line round a neuron, or along a link. Empty if it is on another page."""
        if part and (end := self.place(part.layer, part.neuron)) is not None:
            if part.source is None:
                return end + (self.half + 1) * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]).T
            if (start := self.place(part.layer - 1, part.source)) is not None:
                return np.array([start + (self.half, 0), end - (self.half, 0)])
        return np.zeros((0, 2))

    def part_at(self, x: float, y: float) -> Part | None:
        """The neuron at a place, or else the nearest link, if one is near."""
        for layer, column in enumerate(self.centres):
            for row in np.flatnonzero(np.abs(column - (x, y)).max(axis=1) <= self.half + 1):
                return Part(layer, self.first[layer] + int(row))
        for layer, (starts, ends) in enumerate(zip(self.centres, self.centres[1:]), start=1):
            left, right = starts[0, 0] + self.half, ends[0, 0] - self.half
            if left < x < right:
                slopes = (ends[:, 1] - starts[:, 1:]) / (right - left)
                gaps = np.abs(starts[:, 1:] + slopes * (x - left) - y) / np.hypot(1, slopes)
                source, neuron = divmod(int(gaps.argmin()), len(ends))
                if gaps.min() < NEAR:
                    return Part(layer, self.first[layer] + neuron, self.first[layer - 1] + source)
        return None

    def caption_at(self, x: float, y: float) -> int | None:
        """The layer whose caption is at a place."""
        gaps = [abs(column[0, 0] - x) for column in self.centres]
        return int(np.argmin(gaps)) if y < FOOT else None


@lru_cache(maxsize=256)
def lettered(name: str, room: int, on_left: bool) -> Path:
    """A name's outline for Lettering, in whichever fonts it needs, cut short to fit its room."""
    for longest in range(room // 4, 1, -1):
        text = legible(name, longest) or "?"
        shape = TextPath((0, 0), text.replace("$", r"\$"), 1, FontProperties(family=FAMILIES))
        corners = np.asarray(shape.vertices)
        if (width := corners[:, 0].max(initial=0)) * LETTERS <= room:
            break
    return Path(corners - (width * on_left, 0.36), shape.codes)
