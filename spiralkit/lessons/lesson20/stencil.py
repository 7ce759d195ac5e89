"""Lesson 20: edit a filter of 3 by 3, and see its feature map for your own drawing."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets.drawing import SIDE
from spiralkit.exercises.borrowed import Borrowed, borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Menu, Slider, Switch
from spiralkit.labs.lab import Lab
from spiralkit.labs.model import Pointer
from spiralkit.lessons._shared.digits import split_digits
from spiralkit.lessons._shared.pad import DrawingPad, Pad, pad_controls
from spiralkit.plots.images import Page
from spiralkit.plots.marks import Lettering, Tiles, signed_palette
from spiralkit.plots.panel import Panel
from spiralkit.plots.writing import signed

from . import exercises
from ._maps import signed_shades

FILTERS = {
    "left edges": (-1, 0, 1) * 3,
    "top edges": (-1, -1, -1, 0, 0, 0, 1, 1, 1),
    "slopes": (-1, -1, 2, -1, 2, -1, 2, -1, -1),
    "copy": (0, 0, 0, 0, 1, 0, 0, 0, 0),
    "blank": (0,) * 9,
}
PLACES = [f"{r} {c}" for r in ("Top", "Middle", "Bottom") for c in ("left", "centre", "right")]


class Stencil(DrawingPad):
    """The pad, a filter, and the map that they make. Each of PLACES is a dial for one weight."""

    def __init__(self, borrowed: Mapping[str, Borrowed]) -> None:
        super().__init__()
        self.borrowed, self.weights, self.pooled = borrowed, FILTERS["left edges"], False
        self.made_from: Any = None
        self.refresh()

    def get(self, name: str) -> Any:
        if name == "preset":
            return self.weights if self.weights in FILTERS.values() else None
        return self.weights[PLACES.index(name)] if name in PLACES else super().get(name)

    def set(self, name: str, value: Any) -> None:
        if name in PLACES:
            value = tuple(value if at == name else old for at, old in zip(PLACES, self.weights))
        if name in ("preset", *PLACES):
            name, value = "weights", value or self.weights
        super().set(name, value)

    def pointer(self, event: Pointer) -> bool:
        if event.kind == "down" and isinstance(event.panel, Weights):
            place = PLACES[3 * min(int(event.y), 2) + min(int(event.x), 2)]
            self.set(place, {0: 1, 1: -1}.get(self.get(place), 0))
            return True
        return super().pointer(event)

    def refresh(self) -> None:
        """Work out the map, unless it is up to date: a learner's loops take a while."""
        pixels = np.zeros(SIDE * SIDE) if (seen := self.seen) is None else seen
        if (wanted := (pixels.tobytes(), self.weights, self.pooled)) != self.made_from:
            self.made_from, weights = wanted, np.reshape(self.weights, (3, 3)) * 1.0
            found = self.borrowed["convolve"](pixels.reshape(SIDE, SIDE), weights)
            self.latest = self.borrowed["max_pool"](found) if self.pooled else found

    @property
    def map(self) -> Array:
        self.refresh()
        return self.latest

    @property
    def message(self) -> str:
        return super().message or "Click a weight to change it: 0, then 1, then −1."

    def readouts(self) -> dict[str, str]:
        found = self.map
        row, column = np.unravel_index(found.round(6).argmax(), found.shape)
        return {
            "Map": "{} by {}".format(*found.shape),
            "Highest score": signed(found.max(), 1),
            "Found at row, column": f"{row}, {column}" if np.ptp(found) else "–",
            "Lowest score": signed(found.min(), 1),
        }


class Coloured(Panel[Stencil]):
    """A framed square: orange for positive numbers, and blue for negative."""

    square = True
    margins = (8, 8, 8, 26)

    def setup(self, model: Stencil) -> None:
        self.bare((0, 3), (3, 0))
        self.image = Tiles(self.axes, signed_palette(self.theme), smooth=False)

    def rule(self, places: list[int]) -> None:
        look: Any = {"color": self.theme.soft, "lw": 1, "zorder": 4, "clip_on": False}
        for lines in (self.axes.hlines, self.axes.vlines):
            lines(places, 0, 3, animated=True, **look)


class Weights(Coloured):
    title, share = "Filter", 0.7

    def setup(self, model: Stencil) -> None:
        super().setup(model)
        self.rule([0, 1, 2, 3])
        self.numbers = Lettering(self.axes, self.theme.ink, min(15, self.size[0] / 6))

    def update(self, model: Stencil) -> None:
        self.image.show(signed_shades(np.reshape(model.weights, (1, 3, 3)), 3.5), (0, 3, 3, 0))
        centres = [(column + 0.5, row + 0.5) for row, column in np.ndindex(3, 3)]
        self.numbers.write(centres, [signed(weight, 0) for weight in model.weights])


class FeatureMap(Coloured):
    title, share = "Feature map", 1.3

    def setup(self, model: Stencil) -> None:
        super().setup(model)
        self.rule([0, 3])

    def update(self, model: Stencil) -> None:
        weights = np.array(model.weights)
        # The most that any ink could score, of either sign.
        most = max(weights.clip(min=0).sum(), -weights.clip(max=0).sum())
        self.image.show(signed_shades(model.map[None], most), (0, 3, 3, 0))


def stencil(convolve: Function | None = None, max_pool: Function | None = None) -> Lab:
    """Slide a filter over your own drawing, with your `convolve` and `max_pool` if given."""
    split_digits()  # Load them now, so that Real digit answers at once.
    model = Stencil(borrow(exercises, convolve=convolve, max_pool=max_pool))
    pixels = Page[Stencil]("Image")
    pixels.share = 1.3
    panels: list[Panel[Stencil]] = [Pad("Draw here"), pixels, Weights(), FeatureMap()]
    controls = [
        *pad_controls(),
        Menu("preset", "Filter", {**FILTERS, "your own": None}),
        Switch("pooled", "Pool the map"),
    ]
    folds = {"The nine weights": [Slider(place, place, -2, 2) for place in PLACES]}
    description = "A drawing pad, its pixels, a filter of nine weights, and their feature map"
    return Lab(description, model, panels, controls, folds, height=260)
