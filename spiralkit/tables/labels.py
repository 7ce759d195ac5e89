"""Labels as people type them: Yes, yes and Y for one answer, or a tick beside blanks."""

import re
from collections import defaultdict

import pandas as pd

from spiralkit.tables.cells import MISSING, tidy
from spiralkit.tables.messages import listed

BLANK = "(blank)"
_ANSWERS = {"y": "yes", "true": "yes", "n": "no", "false": "no", "yes": "yes", "no": "no"}


def read_labels(cells: pd.Categorical, column: str, notes: list[str]) -> pd.Categorical:
    """Give each label its commonest spelling. In a and A, or AaBb and aabb, capitals may matter."""
    counts = cells.value_counts().iloc[::-1].sort_values(ascending=False, kind="stable")
    used = dict.fromkeys(map(tidy, counts.index[counts > 0]))  # A total's label is left over.
    texts = [text for text in used if text.lower() not in MISSING]
    are_answers = all(text.lower() in _ANSWERS for text in texts)
    spellings = defaultdict(list)
    for text in texts:
        spellings[plain(text) if are_answers else text.casefold()].append(text)
    usual = {text: text for text in texts}
    merged: list[str] = []
    apart: list[str] = []
    for group in (each for each in spellings.values() if len(each) > 1):
        if are_answers or all(map(_has_ordinary_capitals, group)):
            usual |= dict.fromkeys(group, group[0])
            merged += group
        else:
            apart += group
    if merged:
        notes.append(f"Merged spellings of the same label in {column!r}: {listed(merged)}.")
    if apart:
        notes.append(f"In {listed(apart)}, only capitals differ. Kept them apart.")
    known = pd.Categorical([usual.get(tidy(cell)) for cell in cells.categories])
    labels = known.take(cells.codes, allow_fill=True)
    is_mark = len(labels.categories) == 1 and (are_answers or len(texts[0]) <= 3)  # not a remark
    if is_mark and is_ticked(labels.notna().sum(), len(labels)):
        notes.append(f"Read the blanks in {column!r} as a label of their own.")
        return labels.add_categories(BLANK).fillna(BLANK)
    return labels


def is_ticked(filled: int, rows: int) -> bool:
    """Do the blanks of a column with one value mean no? A few are more likely to be gaps."""
    return 2 <= filled <= 0.9 * rows


def plain(label: str) -> str | float:
    """True is YES, and 2.0 is 02."""
    if re.fullmatch(r"-?\d+\.?\d*", label):
        return float(label)
    return _ANSWERS.get(label.casefold(), label.casefold())


def _has_ordinary_capitals(label: str) -> bool:
    forms = str.lower, str.upper, str.title, str.capitalize
    is_word = len(set(label.lower())) > 1
    return is_word and all(any(form(word) == word for form in forms) for word in label.split())
