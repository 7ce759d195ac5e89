"""The user's own table: read it once, then make a Dataset for any target and features."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from spiralkit.arguments import Array, choose, existing_file
from spiralkit.datasets.dataset import Dataset, looks_like_classes
from spiralkit.datasets.encoding import Encoding
from spiralkit.tables.cells import tidy
from spiralkit.tables.columns import COUNTER, RESTATEMENT, Column
from spiralkit.tables.files import read_grid
from spiralkit.tables.layout import UNNAMED, check_shape
from spiralkit.tables.leaks import summed
from spiralkit.tables.messages import advise, listed, named
from spiralkit.tables.summaries import not_examples

MOST_CLASSES, MOST_NUMBERS = 100, 100_000_000
type Source = str | PathLike[str] | tuple[bytes | memoryview, str] | pd.DataFrame
Name = str | int  # a column's name, or its position


def table(
    source: Source,
    target: Name | None = None,
    features: Sequence[Name] | None = None,
    *,
    kind: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    quiet: bool = False,
) -> Dataset:
    """Read a CSV, TSV or xlsx file or a DataFrame, to predict its `target` column from the others.

    Whatever is left out is printed, unless `quiet`, and kept in the result's `notes`. See
    `Table.dataset` for `kind` and `decimal`, and `read_table` for the other options.
    """
    found = read_table(source, target, sheet=sheet, header_row=header_row, encoding=encoding)
    data = found.dataset(target, features, kind=kind, decimal=decimal)
    if data.notes and not quiet:
        print(*data.notes, sep="\n")
    return data


def read_table(
    source: Source,
    target: Name | None = None,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a path, a DataFrame or an upload, (bytes, name). `header_row=False` means no names.

    Of a workbook's sheets, one that has the `target` column comes before the largest.
    """
    if not isinstance(source, tuple | pd.DataFrame):
        source = existing_file(source).absolute()
    found = Table(partial(read_grid, source, sheet, header_row, encoding))
    for name in found.grid.other_sheets if isinstance(target, str) else ():
        if not found.called(target):
            with suppress(ValueError):
                other = read_table(source, sheet=name, header_row=header_row)
                found = other if other.called(target) else found
    return found


def read_rows(source: Any, encodings: Sequence[Encoding]) -> Array:
    """Return the features of new rows: a file, DataFrame, Series, dict, or list of rows."""
    if isinstance(source, str | PathLike):
        return read_table(source).encode(encodings)
    if not (hasattr(source, "__len__") and len(source)):
        raise ValueError("Give at least one row: a dict, a DataFrame, a list of rows or a file.")
    if not isinstance(source, pd.DataFrame):
        values = dict(source).values() if isinstance(source, Mapping | pd.Series) else source
        is_one = not any(map(pd.api.types.is_list_like, values))
        source = pd.DataFrame([source] if is_one else source)
    return Table(partial(read_grid, source, None, None, None), every_row=True).encode(encodings)


class Table:
    """A file's columns, by name, in the file's order. `read_table` makes one."""

    def __init__(self, read: Callable, every_row: bool = False) -> None:
        frame, self.grid = read()
        self._read, self.name = read, self.grid.name
        if frame.iloc[:, :1].isna().any(axis=None) and not every_row:
            frame = frame.dropna(how="all")
        check_shape(0 if every_row else len(frame), frame.shape[1])
        self._take(frame)
        if not every_row and (extra := not_examples(list(self.columns.values()))).any():
            rows = named("row", self.rows[extra].tolist())
            self.grid.notes.append(f"Left out {rows}: totals, averages or remarks, not examples.")
            self._take(frame[~extra])
        if not self.grid.in_sheet:  # A workbook's columns were typed by hand, each in its own way.
            self.grid.marks.update(*(c.marks for c in self.columns.values() if c.is_numeric))

    def _take(self, frame: pd.DataFrame) -> None:
        if frame.empty:
            raise ValueError(f"There are column names{self.grid.in_sheet}, but no rows under them.")
        self.rows = frame.index.to_numpy()  # each one's number, as a spreadsheet shows it
        self.columns: dict[str, Column] = {}
        names, uses = self.grid.names, Counter(self.grid.names)
        for place, (_, cells) in enumerate(frame.items(), start=1):
            name = names[place - 1] if names else f"column {place}"
            if name or cells.count():
                name = f"{name} (column {place})" if name and uses[name] > 1 else name
                name = name or f"column {place} {UNNAMED}"
                self.columns[name] = Column(name, cells)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Table {self.name!r} of {len(self):,} rows: {listed(list(self.columns))}>"

    def called(self, name: Name | None) -> Column | None:
        """Return the column with this name, whatever its capitals."""
        if (wanted := tidy(name)) in self.columns:
            return self.columns[wanted]
        close = [c for other, c in self.columns.items() if other.casefold() == wanted.casefold()]
        return close[0] if len(close) == 1 else None

    def find(self, name: Name | None) -> Column:
        """Return the column with this name, or else at this position."""
        if name is not None and (column := self.called(name)):
            return column
        names = list(self.columns)
        if isinstance(name, Integral) and -len(names) <= int(name) < len(names):
            return self.columns[names[int(name)]]
        cause = "Say which column to predict." if name is None else f"There is no column {name!r}."
        cause += f" The columns{self.grid.in_sheet} are {listed(names, most=30)}."
        if name is None or not self.grid.names:
            cause = advise(cause, "target", {self.likely_target(): "for example"})
        raise ValueError(cause)

    def likely_target(self) -> str:
        """People put the target last, but a date or a remark may follow it."""
        likely = [name for name, column in self.columns.items() if not column.unsuitable]
        return (likely or list(self.columns))[-1]

    def usual_features(self, target: Name) -> list[str]:
        """Return the names of the columns that `dataset` uses when it is given no features."""
        return self._sorted(self.find(target))[""]

    def _sorted(self, goal: Column) -> dict[str, list[str]]:
        """Group the other columns' names by why they are left out. The features come under ""."""
        groups, y = defaultdict(list), goal.figures()
        for name, each in self.columns.items():
            if each is not goal:
                groups[each.unsuitable or each.gives_away(y, goal.is_numeric)].append(name)
        # With nothing else to learn from, Celsius may give Fahrenheit, and 1, 2, 3 is a feature.
        groups[""] = groups[""] or groups.pop(RESTATEMENT, []) or groups.pop(COUNTER, [])
        return groups

    def dataset(
        self,
        target: Name | None,
        features: Sequence[Name] | None = None,
        *,
        kind: str | None = None,
        decimal: str | None = None,
    ) -> Dataset:
        """Make a Dataset in the file's units, from the rows that have a target.

        `kind` is "classes" or "quantity", to overrule how the target is read. `decimal` is "." or
        ",", for a file in which nothing shows whether 1,234 is about one or over a thousand.
        """
        choose(kind or "classes", "kind", dict.fromkeys(["classes", "quantity"]))
        choose(decimal or ".", "decimal mark", dict.fromkeys(".,"))
        if decimal and self.grid.parsed_with not in ("", decimal):
            as_text = Table(partial(self._read, parse=False))
            return as_text.dataset(target, features, kind=kind, decimal=decimal)
        if len(self.columns) < 2:
            advice = self.grid.in_sheet or ". Put commas or tabs between them"
            raise ValueError(f"The file has only one column{advice}.")
        goal, notes = self.find(target), list(self.grid.notes)
        chosen = self._features(goal, features, notes)
        encodings = [each.encoding(self.grid, decimal, notes) for each in chosen]
        if not self.grid.names:
            width, place = len(self.columns), list(self.columns).index(goal.name)
            encodings = [e._replace(file_columns=width, target_place=place) for e in encodings]
        y, kept, classes = self._targets(goal, kind, decimal, notes)
        numbers = {each.name: each.numbers for each in chosen if each.is_numeric}
        rows = kept if len(kept) < len(self) else slice(None)
        if gaps := [name for name, values in numbers.items() if np.isnan(values)[rows].any()]:
            notes.append(f"Gaps in {named('column', gaps)} will be filled from the training rows.")
        if not classes and (parts := summed(numbers, goal.numbers)):
            cause = f"{goal.name!r} is an exact sum or difference of {listed(parts)}"
            notes.append(f"{cause}. Unless you will know those in advance, leave them out.")
        x = _features_of(chosen, encodings, kept)
        names = tuple(name for each in encodings for name in each.feature_names)
        about: dict[str, Any] = {"target_name": goal.name, "table": self, "table_rows": kept}
        about |= {"notes": tuple(notes), "encodings": tuple(encodings)}
        return Dataset(x, y, classes, names, needs_scaling=True, **about)

    def _features(self, goal: Column, names: Any, notes: list[str]) -> list[Column]:
        if names is None:
            names = (groups := self._sorted(goal)).pop("")
            notes += [f"Left out {named('column', group)}: {why}." for why, group in groups.items()]
        chosen = [self.find(name) for name in ([names] if isinstance(names, str | int) else names)]
        if not chosen:
            raise ValueError("\n".join(["There is no column to learn from.", *notes]))
        if goal in chosen:
            raise ValueError(f"{goal.name!r} is the target, so it cannot also be a feature.")
        return list(dict.fromkeys(chosen))

    def _targets(
        self, goal: Column, kind: str | None, decimal: str | None, notes: list[str]
    ) -> tuple[Array, Array, tuple[str, ...]]:
        """Return y, the places of the rows that have one, and any class names, in sorted order."""
        name = repr(goal.name)
        if kind == "quantity" and sum(goal.words.values()) >= len(self) / 2:
            raise ValueError(f"{name} holds text, so it is no quantity: {listed([*goal.words])}.")
        if goal.is_numeric or kind == "quantity":
            y = pd.Series(goal.read_as(goal.number_encoding(self.grid, decimal, notes)))
        else:
            y = pd.Series(goal.labels)
            notes += goal.notes
        if lost := self.rows[y.isna()].tolist():
            notes.append(f"Left out {named('row', lost)}: no usable value in {name}.")
        if (y := y.dropna()).empty:
            raise ValueError(f"No row has a value in {name}{self.grid.in_sheet}.")
        values = np.asarray(y.unique())
        if goal.is_numeric and not kind:
            repeat = len(values) <= len(y) / 2 or {*values[:3]} <= {0, 1}
            few = repeat and looks_like_classes(values[:99])
            kind, other = ("classes", "quantity") if few else ("quantity", "classes")
            cause = f"Read the numbers in {name} as {'classes' if few else 'a quantity'}."
            notes.append(
                advise(cause, "kind", {other: f"if they are {'amounts' if few else 'labels'}"})
            )
        if kind == "quantity":
            return y.to_numpy(float), y.index.to_numpy(), ()
        if len(values) > MOST_CLASSES:
            cause = f"{name} has {len(values):,} different values, and at most {MOST_CLASSES}"
            words = f" It holds text: {listed(list(goal.words), most=3)}." * bool(goal.words)
            raise ValueError(f"{cause} can be classes.{words} Is it the right target?")
        order = sorted(values, key=None if goal.is_numeric else lambda t: (t.casefold(), t))
        classes = tuple(f"{each:.15g}" if goal.is_numeric else each for each in order)
        if len(lone := y.drop_duplicates(keep=False)):
            where = f"{listed(lone.tolist())} ({named('row', self.rows[lone.index].tolist())})"
            notes.append(f"There is only one row of class {where}. Check the spelling.")
        return pd.Index(order).get_indexer(y), y.index.to_numpy(), classes

    def encode(self, encodings: Sequence[Encoding]) -> Array:
        """Return every row's features, made as they were from the table that gave `encodings`."""
        if (
            self.grid.parsed_with
            and not self.grid.marks
            and any(e.decimal == "," for e in encodings)
        ):
            return Table(partial(self._read, parse=False)).encode(encodings)
        names, columns = [each.column for each in encodings], list(self.columns.values())
        if self.grid.names:
            if missing := [name for name in names if not self.called(name)]:
                cause = f"The data has no {named('column', missing)}, which the network takes."
                raise ValueError(f"{cause} If a value is unknown, give None or a blank.")
            columns = list(map(self.find, names))
        elif (given := len(columns)) != len(names):  # The layout of a training file with no names?
            if given == encodings[0].file_columns - 1:
                columns.insert(encodings[0].target_place, columns[0])
            if len(columns) != encodings[0].file_columns:
                raise ValueError(f"A row has {given} values, but needs {named('column', names)}.")
            columns = [columns[int(name.split()[1]) - 1] for name in names]
        columns = [column.measured_in(each.measure) for column, each in zip(columns, encodings)]
        settled = [
            each._replace(decimal=column.decimal_mark(self.grid, [], each.decimal or "."))
            for column, each in zip(columns, encodings)
        ]
        return _features_of(columns, settled, np.arange(len(self)))


def _features_of(columns: list[Column], encodings: Sequence[Encoding], rows: Array) -> Array:
    starts = np.cumsum([0, *(len(each.feature_names) for each in encodings)])
    if (size := len(rows) * starts[-1]) > MOST_NUMBERS:
        cause = f"{starts[-1]:,} features in {len(rows):,} rows is over {MOST_NUMBERS:,} numbers"
        raise ValueError(f"{cause}. Choose fewer features, or fewer rows.")
    is_bulky = size > 10_000_000 and starts[-1] > 1.5 * len(columns)  # with 0s and 1s
    x = np.empty((starts[-1], len(rows)), np.float32 if is_bulky else float)
    for column, each, start, end in zip(columns, encodings, starts, starts[1:]):
        values = column.read_as(each)[rows if len(rows) < len(column.cells) else slice(None)]
        x[start:end] = values == np.arange(end - start)[:, None] if each.categories else values
    return x.T
