"""What one column of a table holds, and how it becomes features."""

import re
from functools import cached_property, partial

import numpy as np
import pandas as pd

from spiralkit.arguments import Array
from spiralkit.datasets.encoding import Encoding
from spiralkit.tables.cells import NO_NUMBER, decimal_marks, read_numbers, tidy
from spiralkit.tables.labels import BLANK, is_ticked, plain, read_labels
from spiralkit.tables.layout import UNNAMED, Grid
from spiralkit.tables.leaks import RANK, counter_step, is_identifier, is_sorted, restates
from spiralkit.tables.measures import shared_measure, without_measure
from spiralkit.tables.messages import advise, listed

FREE_TEXT = "names, codes or free text"
COUNTER, RESTATEMENT = "counts the rows", "restates the target"
_NO_TEXT = pd.Series(dtype=str)
_DATE = r"\d{1,4}([-/. ])(\d\d?|[^\W\d]{3,9})\1\d{1,4}(?![-/.]?\d)|\d\d?:\d\d|\w+ \d\d?,? \d{4}"
_CODE = re.compile(r"[A-Z].*\d|\d{3}[A-Z]")


class Column:
    """One column. `unsuitable` says why it is not a feature by default, or is empty if it is."""

    def __init__(self, name: str, cells: pd.Series, measure: str | None = None) -> None:
        self.name, self.cells = name, cells
        self.measure = measure or ""  # the unit after its numbers, found below unless it is given
        self.marks: set[str] = set()  # the decimal marks that it uses beyond doubt
        self.units: set[str] = set()
        self._sample, self._varied = _NO_TEXT, False
        self.notes: list[str] = []
        self.numbers = self.with_commas = np.broadcast_to(np.nan, len(cells))
        if pd.api.types.is_any_real_numeric_dtype(cells):
            self.numbers = self.with_commas = _finite(cells.to_numpy())
            self.words = {}  # There is no need to look for any.
        else:  # A sample spares a long column of names from being read in full.
            self._sample = cells.iloc[:: len(cells) // 2000 + 1].dropna().astype(str)
            self._varied = self._sample.nunique() > max(500, 0.7 * len(self._sample))
            if not self._varied:
                are_plain = all(map(pd.api.types.is_hashable, cells.head(99)))
                self.cells = (cells if are_plain else cells.map(tidy)).astype("category")
            some = self._sample.unique()[:100]
            self.measure = shared_measure(some) if measure is None else measure
            if self.measure or any(map(decimal_marks, some)):
                self._read_numbers()
        self.is_numeric = self._holds_numbers()

    def measured_in(self, measure: str) -> "Column":
        """Return the column as it reads if only this unit may follow a number."""
        return self if measure == self.measure else Column(self.name, self.cells, measure)

    def _read_numbers(self) -> None:
        """Read each cell under either decimal mark. The two differ only at cells such as 1,234."""
        cells = self.cells if self._varied else self.cells.cat.categories
        places = slice(-1) if self._varied else self.cells.cat.codes  # A gap's code is -1.
        if self.measure:
            cells = cells.map(partial(without_measure, unit=self.measure))
        values, self.marks, self.units = read_numbers(np.append(cells.to_numpy(object), ""))
        self.numbers, self.with_commas = (_finite(each)[places] for each in values)

    @cached_property
    def words(self) -> dict[str, int]:
        """Count the cells that are neither a number nor a gap."""
        others = self.cells[np.isnan(self.numbers)].value_counts().rename(tidy)
        return {word: n for word, n in others.items() if n and word.lower() not in NO_NUMBER}

    def _holds_numbers(self) -> bool:
        """Numbers with a few stray words count. Codes do not, nor does 2, 3, 4, 5more."""
        values = _known(self.numbers)
        if len(values) in (0, len(self.cells)):
            return len(values) > 0
        if not (words := self.words):
            return not (is_ticked(len(values), len(self.cells)) and (values == 1).all())
        different = len(pd.unique(values))
        are_labels = different <= min(10, len(values) / 2) and max(words.values()) > 1
        are_codes = sum(map(bool, map(_CODE.search, words))) > different / 50
        are_few = len(words) <= max(2, different / 4)
        are_strays = are_few and (len(values) > sum(words.values()) or different > 10)
        return are_strays and not are_labels and not (are_codes and not (values % 1).any())

    @cached_property
    def labels(self) -> pd.Categorical:
        return read_labels(pd.Categorical(self.cells), self.name, self.notes)

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """Return a column of text's labels. Of very many, only the commonest are kept."""
        if self.is_numeric:
            return ()
        most = max(60, 2_000_000 // len(self.cells))
        return tuple(sorted(self.labels.value_counts().nlargest(most).index))

    @cached_property
    def step(self) -> int:
        return counter_step(self.name, _known(self.numbers))

    @cached_property
    def unsuitable(self) -> str:
        if self.name.endswith(UNNAMED):
            return "no name"
        if self.is_numeric:
            values = _known(self.numbers)
            filled, varies = len(values), values.min() < values.max()
            if is_identifier(self.name, values):
                return "looks like an identifier"
            if self.step == 1 and not RANK.search(self.name):
                return COUNTER
        elif self.cells.count():
            if self._sample[:20].map(tidy).str.match(_DATE).mean() > 0.5:
                return "dates or times"
            if self._varied:
                return FREE_TEXT
            counts = self.labels.value_counts()
            filled, varies = counts.sum(), len(counts) > 1
            kept = counts[list(self.categories)]
            if kept[kept > 1].sum() < filled / 2 or len(counts) > max(20, filled / 4):
                return FREE_TEXT
        else:
            return "empty"
        if filled < len(self.cells) / 2:
            return "most values are missing"
        return "" if varies else "the same in every row"

    def gives_away(self, y: Array, amounts: bool) -> str:
        """Say how the column would let a network cheat at a target, if it would."""
        if self.step and is_sorted(y[np.argsort(self.numbers)]):  # Else 10, 20, 30 may be doses.
            return COUNTER
        return RESTATEMENT if restates(self.figures(), y, amounts and self.is_numeric) else ""

    def figures(self) -> Array:
        """Return the numbers, or else a number for each category."""
        return self.numbers if self.is_numeric else self.read_as(Encoding("", self.categories))

    def decimal_mark(self, grid: Grid, notes: list[str], usual: str = "") -> str:
        """Settle 1,234: by the column's other numbers, its currency, the file, then `usual`."""
        point, comma = self.numbers, self.with_commas
        if point is comma or not (unclear := abs(point - comma) > 0).any():
            return max(self.marks or grid.marks or ".")
        row = unclear.argmax()
        cell = tidy(self.cells.iloc[row])
        marks = self.marks
        dear = (abs(point[~unclear]) >= 100).any() or ("," in cell and "€" not in self.units)
        if not marks and self.units - {"", "%"} and dear:  # Only small prices have three decimals.
            marks = {"."} if "," in cell else {","}
        marks = marks or grid.marks or set(usual)
        if not marks and "." in cell and grid.separator != ";":
            cause, marks = f"Read {cell} in {self.name!r} as a decimal.", {"."}
            notes.append(advise(cause, "decimal", {",": "if it is not"}))
        if len(marks) == 1:
            return min(marks)
        cause = f"Row {self.cells.index[row]} of {self.name!r}{grid.in_sheet} has {cell}, which "
        cause += f"could be {point[row]:g} or {comma[row]:g}."
        raise ValueError(advise(cause, "decimal", {".": "for the first", ",": "for the second"}))

    def read_as(self, encoding: Encoding) -> Array:
        """Return each row's number, or its place among the categories, with NaN for neither."""
        if not encoding.categories:
            if words := [word for word in self.words if word not in encoding.gaps]:
                cause = f"Column {self.name!r} must hold numbers, but it holds text"
                raise ValueError(f"{cause}: {listed(words, most=3)}.")
            return self.with_commas if encoding.decimal == "," else self.numbers
        exact = {label: place for place, label in enumerate(encoding.categories)}
        loose = {plain(label): place for label, place in exact.items()}
        places = [exact.get(t, loose.get(plain(t), np.nan)) for t in self.labels.categories]
        return np.append(places, exact.get(BLANK, np.nan))[self.labels.codes]

    def encoding(self, grid: Grid, decimal: str | None, notes: list[str]) -> Encoding:
        """Decide how the column is read, and note anything that may come as a surprise."""
        if self.is_numeric:
            return self.number_encoding(grid, decimal, notes)
        if not (count := len(self.categories)):
            raise ValueError(f"Column {self.name!r} is empty, so there is nothing to learn.")
        if self.unsuitable == FREE_TEXT:
            some = listed(list(self.words), most=3)
            notes.append(f"Read {self.name!r} as {count:,} categories, for its text: {some}.")
        if count < len(self.labels.categories):
            notes.append(f"Kept the {count:,} commonest categories of {self.name!r}.")
        notes += self.notes
        return Encoding(self.name, self.categories)

    def number_encoding(self, grid: Grid, decimal: str | None, notes: list[str]) -> Encoding:
        if len(self.units - {""}) > 1 or {"", "%"} <= self.units:
            raise ValueError(f"Column {self.name!r} mixes units: {listed(sorted(self.units))}.")
        if unit := max(self.units, default=""):
            how = "shares: 50% is 0.5" if unit == "%" else f"plain numbers, without the {unit} sign"
            notes.append(f"Read {self.name!r} as {how}.")
        if self.measure:
            notes.append(f"Read {self.name!r} as plain numbers, without {self.measure!r}.")
        if self.words:
            notes.append(f"Read {listed(list(self.words), most=3)} in {self.name!r} as missing.")
        decimal = decimal or self.decimal_mark(grid, notes)
        return Encoding(self.name, (), decimal, tuple(self.words), self.measure)


def _known(values: Array) -> Array:
    return values[~gaps] if (gaps := np.isnan(values)).any() else values


def _finite(values: Array) -> Array:
    return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values
