"""Lesson 18: the same network, on penguins that have been prepared in different ways."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.exercises.borrowed import borrow
from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Control, Menu, Steps, Switch
from spiralkit.labs.lab import Lab
from spiralkit.labs.model import Model
from spiralkit.plots.bars import Bars
from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel
from spiralkit.plots.style import MARKERS, mix
from spiralkit.plots.writing import short

from . import exercises
from ._birds import SPECIES, birds, outputs

DEALS = 5  # With so few birds, one deal's score is several points of luck.
TRAINING, VALIDATION = 184, 80  # The other 80 play next year's birds.


@dataclass(eq=False)
class FieldNotes(Model):
    borrowed: Any = field(default_factory=dict)
    scaled: bool = False
    island: bool = False
    smudged: float = 0
    fill: str = "mean"
    row_number: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        self.refresh()

    def prepared(self, train: Array, later: Array, rng: Any) -> Array:
        """Every bird's inputs, with whatever has to be learned taken from the training rows."""
        sizes, islands, _ = birds()
        x = np.where(rng.random(sizes.shape) < self.smudged, np.nan, sizes)
        if self.row_number:
            rows = np.arange(len(x))
            rows[later] = len(x) + np.arange(len(later))
            x = np.column_stack([x, rows])
        if self.fill == "zero":
            x = np.nan_to_num(x)
        if self.scaled:
            x = self.borrowed["standardise"](x[train], x)
        else:
            x = np.where(np.isnan(x), np.nanmean(x[train], axis=0), x)
        if self.island:
            categories = sorted({islands[row] for row in train})
            if (key := tuple(categories)) not in self.one_hot:  # Most deals find all three.
                self.one_hot[key] = self.borrowed["category_columns"](islands, categories)
            x = np.hstack([x, self.one_hot[key]])
        return x

    def refresh(self) -> None:
        self.one_hot: dict[tuple[str, ...], Array] = {}
        y, seeds = birds().species, range(DEALS * self.seed, DEALS * (self.seed + 1))
        deals, tables = [], []
        for seed in seeds:
            rng = np.random.RandomState(seed)
            train, val, later = np.split(rng.permutation(len(y)), [TRAINING, TRAINING + VALIDATION])
            deals.append((train, val, later))
            tables.append(self.prepared(train, later, rng))
        trains = np.array([train for train, _, _ in deals])
        answers = outputs(np.array(tables), y, trains, len(SPECIES), seeds).argmax(axis=2)
        scores = []
        for (train, val, later), right in zip(deals, answers == y):
            guessed = y == np.bincount(y[train]).argmax()
            scores.append([guessed[val].mean(), right[val].mean(), right[later].mean()])
        self.scores = dict(zip(("baseline", "validation", "next year"), np.mean(scores, axis=0)))
        x, train = tables[-1], trains[-1]  # the deal that is on show
        self.inputs = x.shape[1]
        names = ("flipper, standardised", "mass, standardised")
        names = names if self.scaled else ("flipper, mm", "mass, g")
        self.train = Dataset(x[train, :2], y[train], SPECIES, names)

    def readouts(self) -> dict[str, str]:
        shown = {name.capitalize(): f"{score:.0%}" for name, score in self.scores.items()}
        return {"Inputs": str(self.inputs)} | shown


class Cloud(Panel[FieldNotes]):
    """The training birds. Most dials change the units, so the axes' numbers move with the dots."""

    title, square, margins = "What the network is given", True, (60, 44, 8, 26)

    def setup(self, model: FieldNotes) -> None:
        axes, theme = self.axes, self.theme
        axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color=theme.faint)
        self.dots = []
        for index, (name, (marker, size)) in enumerate(zip(SPECIES, MARKERS)):
            colour = theme.colour(index)
            look: Any = {"color": colour, "mec": mix(colour, "black", 0.35), "mew": 0.6}
            self.dots += axes.plot([], [], linestyle="", marker=marker, ms=5.5 * size, **look)
            self.dots[-1].set_label(name)
        axes.set_xlabel(" ")  # Leaves room above the legend for the name that `update` writes.
        self.legend(self.dots, handlelength=1.1)
        for dots in self.dots:
            dots.set_animated(True)
        self.under = Lettering(axes, theme.soft)
        self.beside = Lettering(axes, theme.soft, align=1)
        self.upright = Lettering(axes, theme.soft)
        self.upright.set_transform(Affine2D().rotate_deg(90))

    def update(self, model: FieldNotes) -> None:
        data, pixel = model.train, 1 / self.size[0]
        margin = 0.07 * np.ptp(data.x, axis=0).clip(min=0.01)
        low, high = data.x.min(axis=0) - margin, data.x.max(axis=0) + margin
        for index, dots in enumerate(self.dots):
            dots.set_data(*((data.x[data.y == index] - low) / (high - low)).T)
        across, up = map(ticks, low, high)
        places = [(at, -11 * pixel) for at in across] + [(0.5, -28 * pixel)]
        self.under.write(places, [*across.values(), data.feature_names[0]])
        self.beside.write([(-5 * pixel, at) for at in up], up.values())
        self.upright.write((-46 * pixel, 0.5), data.feature_names[1:])


def ticks(low: float, high: float) -> dict[float, str]:
    """Round numbers between two limits, by how far along they lie, from 0 to 1."""
    values = MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3).tick_values(low, high)
    return {(each - low) / (high - low): short(each) for each in values if low <= each <= high}


def field_notes(
    standardise: Function | None = None, category_columns: Function | None = None
) -> Lab:
    """Prepare the penguins in different ways. Given your functions, it uses those."""
    model = FieldNotes(
        borrow(exercises, standardise=standardise, category_columns=category_columns)
    )
    controls: list[Control] = [
        Switch("scaled", "Standardise"),
        Switch("island", "Add the island"),
        Switch("row_number", "Add the row number"),
        Steps("smudged", "Smudged", {"0%": 0, "10%": 0.1, "20%": 0.2, "30%": 0.3}),
        Menu("fill", "Fill gaps with", {"the mean": "mean", "0 mm or 0 g": "zero"}),
    ]
    bars = Bars[FieldNotes](
        lambda model: {name: 100 * score for name, score in model.scores.items()},
        "Accuracy, %",
        ylim=(0, 100),
        form="{:.0f}",
    )
    description = "Penguins by flipper length and mass, beside a network's accuracy on them"
    return Lab(description, model, [Cloud(), bars], controls)
