"""Examples with their answers."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from spiralkit.arguments import Array, amount, numbers, rows, whole
from spiralkit.datasets.encoding import Encoding
from spiralkit.datasets.splitting import held_out, originals
from spiralkit.streams import stream

MOST_NUMBERED_CLASSES = 10  # With more different values than this, numbers are a quantity.


def looks_like_classes(y: Array) -> bool:
    """Say whether numbers are more likely to be labels than amounts."""
    return not (y % 1).any() and len(np.unique(y)) <= MOST_NUMBERED_CLASSES


def column_names(x: Any) -> tuple[str, ...]:
    """The names of a DataFrame's columns. Those that pandas has only numbered have none."""
    names = tuple(getattr(x, "columns", ()))
    return () if names == tuple(range(len(names))) else tuple(map(str, names))


@dataclass(eq=False, repr=False)
class Dataset:
    """`x` has one example a row. `y` has each one's class, or a quantity to predict.

    Classes given as text are numbered in alphabetical order, and keep their names in `class_names`.
    """

    x: Array
    y: Array
    class_names: tuple[str, ...] = ()
    feature_names: tuple[str, ...] = ()
    needs_scaling: bool | None = None  # None leaves it to the Trainer, which looks at the numbers
    notes: tuple[str, ...] = ()  # what was left out of the user's file, and why
    encodings: tuple[Encoding, ...] = ()  # how named columns became the features
    target_name: str = ""
    table: Any = None  # the Table that the examples came from, if they came from one
    table_rows: Array | None = None  # each example's place in that table

    def __post_init__(self) -> None:
        names = column_names(self.x)
        self.feature_names = tuple(map(str, self.feature_names)) or names
        self.class_names = tuple(map(str, self.class_names))
        try:
            self.x = rows(self.x, "x", gaps=self.table is not None)
        except ValueError as error:
            advice = " sk.datasets.table(frame, target=...) takes categories and gaps."
            raise ValueError(f"{error}{advice * bool(names)}") from None
        self.y = np.atleast_1d(numbers(self._numbered(self.y), "y"))
        if len(self.x) != len(self.y):
            raise ValueError(
                f"x has {len(self.x)} rows but y has {len(self.y)}. Give each example one answer."
            )
        if len(self.feature_names) not in (0, self.x.shape[1]):
            raise ValueError(
                f"x has {self.x.shape[1]} columns but {len(self.feature_names)} feature names."
            )
        self.encodings = self.encodings or tuple(map(Encoding, self.feature_names))

    def _numbered(self, y: Any) -> Any:
        """Turn labels of text into class numbers, and leave anything else alone."""
        try:
            np.asarray(y, dtype=float)
            return y
        except (TypeError, ValueError):
            labels = np.asarray(y, dtype=object)
        if labels.size != len(np.atleast_1d(labels)) or not any(map(_is_text, labels.flat)):
            return y
        for row, label in enumerate(labels.flat):
            if not _is_text(label):
                raise ValueError(f"y holds class names, but row {row} has {label!r}. Give it one.")
        found = sorted(map(str, set(labels.flat)), key=lambda label: (label.casefold(), label))
        self.class_names += tuple(name for name in found if name not in self.class_names)
        number = {name: index for index, name in enumerate(self.class_names)}
        return [number[label] for label in labels.flat]

    def __len__(self) -> int:
        return len(self.x)

    def take(self, chosen: Any) -> Dataset:
        """Return the examples at the chosen row numbers."""
        places = None if self.table_rows is None else self.table_rows[chosen]
        return replace(self, x=self.x[chosen], y=self.y[chosen], table_rows=places)

    def sample(self, most: int | None) -> Dataset:
        """Return at most `most` examples: a fair sample, and the same one every time."""
        if most is None or len(self) <= whole(most, "The number of rows"):
            return self
        return self.take(stream(0, "split").permutation(len(self))[:most])

    def split(self, share: float = 0.2, seed: int = 0) -> tuple[Dataset, Dataset]:
        """Shuffle, and return (the rest, a held-out `share`).

        Both sides keep the class shares. Copies of one row all go to the same side.
        """
        order, original = stream(seed, "split").permutation(len(self)), originals(self.x)
        distinct = order[original[order] == order]
        count = round(amount(share, "The held-out share", below=1) * len(distinct))
        if not 0 < count < len(distinct):
            raise ValueError(
                f"Holding out {share:g} of {len(distinct)} examples leaves one side empty. "
                "Use more examples, or a share nearer 0.5."
            )
        held = np.zeros(len(self), dtype=bool)
        held[distinct] = held_out(self.y[distinct], count, stratified=self.has_classes())
        held = held[original]
        if self.class_names and np.setdiff1d(self.y, self.y[~held]).size:
            raise ValueError("That leaves a class with no training row. Hold out less.")
        return self.take(order[~held[order]]), self.take(order[held[order]])

    def has_classes(self) -> bool:
        if self.y.ndim > 1 or self.class_names or self.target_name or (self.y % 1).any():
            return self.y.ndim == 1 and bool(self.class_names)
        values, counts = np.unique(self.y, return_counts=True)
        if len(values) <= MOST_NUMBERED_CLASSES:  # unless they are a handful of prices
            return values[-1] < MOST_NUMBERED_CLASSES or len(values) <= len(self) / 2
        # Many labels run 0, 1, 2 with none left out. Counts of things thin out towards the top.
        return bool(values[0] in (0, 1) and np.ptp(values) == len(values) - 1 and counts.min() > 1)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} examples, {self.x.shape[1]} features each>"


def _is_text(label: Any) -> bool:
    return isinstance(label, str) and bool(label.strip())
