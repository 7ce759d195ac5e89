"""Columns that give the answer away: identifiers, and the target in another form."""

import re

import numpy as np
import pandas as pd

from spiralkit.arguments import Array
from spiralkit.tables.cells import YEARS

_ID = re.compile(r"(?i:(^|[\W_])id$|^id[\W_]|^(index|row|unnamed: 0)$)|[a-z]I[dD]$")
# "Student No" and "customerid" number things. "education num" and "paid" do not.
_MAYBE_ID = re.compile(r"(?i:(\b|_)(no|nr|n[°º]|num|key|code)\.?|number|nummer|#|id)$|[a-z]N[or]$")
_WORD = re.compile(r"(?i:(paid|acid|lipid|[lq]uid|solid|[lnr]oid|(\b|_)(a|b|gr|m|hum|cov)id)$)|NO$")
RANK = re.compile(r"(?i)rank|rang(\b|_)")  # It runs 1, 2, 3, and yet measures something.
_TIME = re.compile(r"(?i)(\b|_)((year|month|week|day|hour)s?|time|yr|age|jahr|année|año)(\b|_)")


def is_identifier(name: str, values: Array) -> bool:
    maybe = _MAYBE_ID.search(name) and not _WORD.search(name) and name.count("_") < 3
    named = _ID.search(name) or (maybe and len(pd.unique(values)) > min(50, 0.9 * len(values)))
    return bool(named and not (values % 1).any())


def counter_step(name: str, values: Array) -> int:
    """Return a counter's step, or 0. It may be shuffled, lack some rows, or be pasted in twice."""
    values = values[: 3000 if len(values) > 6000 else None].astype(float)
    if len(values) < 4 or _TIME.search(name) or (values != values.clip(-1e15, 1e15).round()).any():
        return 0
    different, uses = np.unique(values, return_counts=True)
    ties = len(values) - len(different) * (2 if uses.min() == 2 and len(uses) > 20 else 1)
    if ties > len(values) / 10 or YEARS[0] <= different[0] and different[-1] <= YEARS[-1]:
        return 0
    step = np.gcd.reduce(np.diff(different).astype(int))
    in_order = (abs(np.diff(values)) != step).sum() <= (len(values) + 4) // 10
    # Measurements that were packed so tightly would have more ties.
    packed = len(different) * step / np.median(np.diff(different)) > 18 + 8 * ties
    return step if in_order or packed else 0


def is_sorted(y: Array) -> bool:
    """Say whether y rises or falls throughout, or comes in long runs."""
    moves = np.sign(np.diff(y[~np.isnan(y)]))
    return abs(moves).mean() < 0.2 or abs(moves.sum()) > 0.9 * abs(moves).sum()


def restates(values: Array, y: Array, amounts: bool) -> bool:
    """Say whether values name the same classes as y or, as amounts, give it in other units."""
    pairs = np.array([each[:: len(y) // 1000 + 1] for each in (values, y)], float)
    values, y = pairs[:, ~np.isnan(pairs).any(axis=0)]
    own, theirs = np.sign(np.diff(values)), np.sign(np.diff(y))
    if len(y) < 20 or not (own.any() and theirs.any()):  # A few rows may agree by chance.
        return False
    if (abs(own) == abs(theirs)).all() and len(pd.unique(y)) <= len(y) / 5:
        return (pd.factorize(values)[0] == pd.factorize(y)[0]).all()
    if not amounts or abs(own @ theirs) < 0.9 * abs(own) @ abs(theirs):  # They must move together.
        return False
    forms = [(values, y)] + [(np.log(a), b) for a, b in ((values, y), (y, values)) if a.min() > 0]
    return any(abs(np.corrcoef(a, b)[0, 1]) > 0.99999 for a, b in forms)


def summed(columns: dict[str, Array], y: Array) -> list[str]:
    """Name the columns that add up to y exactly, each with a plus or a minus, if some do."""
    if not 1 < len(columns) < 300:
        return []
    rows = np.array([each[:: len(y) // 999 + 1] for each in (*columns.values(), y)], float).T
    rows = rows[~np.isnan(rows).any(axis=1)]
    if len(rows) < len(columns) + 3:  # So few would fit any columns.
        return []
    x, y = rows[:, :-1], rows[:, -1]
    signs = np.linalg.lstsq(x, y)[0].round()
    exact = abs(signs).max() == 1 < abs(signs).sum() and abs(x @ signs - y).max() < y.std() / 1000
    return [name for name, sign in zip(columns, signs) if sign and exact]
