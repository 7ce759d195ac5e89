"""The user's own table, and their choices about it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from spiralkit import datasets
from spiralkit.datasets import Dataset
from spiralkit.tables.messages import Advice

if TYPE_CHECKING:  # It brings pandas, which the playground does not wait for.
    from spiralkit.tables.table import Table

MOST_COLUMNS, MOST_CLASSES = 1000, 10
OPTIONS = ("table", "target", "features", "kind", "decimal", "encoding", "sheet", "header_row")

# Moving a dial undoes the choices that were made for the columns as they were before.
READ_AGAIN = ("found", "target", "features", "kind")
UNDOES = {
    "table": (*READ_AGAIN, "decimal", "encoding", "sheet", "header_row"),
    "sheet": (*READ_AGAIN, "decimal", "header_row"),
    "encoding": READ_AGAIN,
    "header_row": READ_AGAIN,
    "target": ("kind",),
}


@dataclass(frozen=True, eq=False)
class OwnTable:
    """The options of `sk.datasets.table`, and the columns `found` once the file has been read."""

    table: Any = None  # a path, a DataFrame, a Dataset, or an upload as (bytes, name)
    target: Any = None
    features: tuple[str, ...] | None = None
    kind: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    found: Table | None = None

    def get(self, dial: str) -> Any:
        return self.ticked if dial == "features" else getattr(self, dial)

    @cached_property
    def ticked(self) -> tuple[str, ...]:
        """The columns to learn from, whether the user chose them or the reader did."""
        if self.features is None and self.found:
            return tuple(self.found.usual_features(self.target))
        return self.features or ()

    def moved(self, dial: str, value: Any) -> Self:
        changes: dict[str, Any] = dict.fromkeys(UNDOES.get(dial, ())) | {dial: value}
        if dial == "target":
            changes["features"] = tuple(f for f in self.features or () if f != value) or None
        return replace(self, **changes)

    def read(self) -> Self:
        """Find the columns, and name the chosen ones as the file spells them."""
        if isinstance(self.table, Dataset):
            return self
        options = {name: self.get(name) for name in ("encoding", "sheet", "header_row")}
        found = self.found or datasets.read_table(self.table, self.target, **options)
        check_room(len(found.columns), "columns", MOST_COLUMNS)
        target = found.likely_target() if self.target is None else found.find(self.target).name
        features = self.features and tuple(found.find(each).name for each in self.features)
        return replace(self, found=found, target=target, features=features)

    @cached_property
    def dataset(self) -> Dataset:
        if self.found:
            data = self.found.dataset(
                self.target, self.features, kind=self.kind, decimal=self.decimal
            )
        else:
            data = with_class_names(self.table)
        if len(data.class_names) == 1:
            raise ValueError(f"The target has only one class, {data.class_names[0]!r}.")
        check_room(len(data.class_names), "classes", MOST_CLASSES)
        check_room(data.x.shape[1], "features", MOST_COLUMNS)
        return data

    def summary(self) -> str:
        data = self.dataset
        columns, count = len(data.encodings), data.x.shape[1]
        source = f"{count:,} feature{'s' * (count > 1)}"
        if columns not in (0, count):
            source = f"{columns:,} column{'s' * (columns > 1)} ({source}, as each category is one)"
        target = repr(data.target_name) if data.target_name else "y"
        name = self.found.name if self.found else "Your dataset"
        chosen = " The features are your own choice." * bool(self.features)
        return f"{name}: predicting {target} from {source}, in {len(data):,} rows.{chosen}"


def with_class_names(data: Dataset) -> Dataset:
    """Give a dataset one answer a row and, if those are numbered classes, a name for each."""
    if data.y.size != len(data):
        raise ValueError(
            f"The playground needs one class or quantity a row, but y has shape {data.y.shape}. "
            "For one-hot rows, use y.argmax(axis=1)."
        )
    data = replace(data, y=data.y.ravel())
    if data.class_names or not data.has_classes():
        return data
    labels, numbers = np.unique(data.y, return_inverse=True)
    return replace(data, y=numbers, class_names=tuple(f"{label:.0f}" for label in labels))


def for_dials(message: object) -> str:
    """Where the reader suggests a keyword, suggest its dial."""
    if not isinstance(message, Advice):
        return str(message)
    cause, option, choices = message.parts
    dial = option.replace("_", " ").capitalize()
    ways = (f"{dial} to {value!r} {purpose}" for value, purpose in choices.items())
    return f"{cause} Set {' or '.join(ways)}."


def check_room(count: int, things: str, most: int) -> None:
    if count > most:
        raise ValueError(
            f"That makes {count:,} {things}, and the playground has room for {most:,}. "
            "sk.datasets.table and sk.Trainer can take more."
        )
