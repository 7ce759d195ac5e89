"""How a column of a table becomes features. A network keeps this, to read new rows alike."""

from typing import NamedTuple


class Encoding(NamedTuple):
    """Numbers make one feature. Categories make one feature each, which is 1 or 0."""

    column: str
    categories: tuple[str, ...] = ()  # empty for numbers
    decimal: str = ""  # the decimal mark, for new rows that do not show theirs
    gaps: tuple[str, ...] = ()  # words that stood in for a number, such as "unknown"
    measure: str = ""  # the unit that may follow a number, such as "cm"
    # A file without column names has only its layout to go by. Both are 0 for any other.
    file_columns: int = 0
    target_place: int = 0

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(f"{self.column}={each}" for each in self.categories) or (self.column,)
