"""Rows that are not examples: totals and averages, known by their numbers, and remarks."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from spiralkit.arguments import Array
from spiralkit.tables.cells import tidy
from spiralkit.tables.columns import FREE_TEXT, Column

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average|summe|gesamt):?", re.IGNORECASE)


def not_examples(columns: list[Column]) -> Array:
    """Return True for each row that is a remark, a subtotal, or a summary at either end."""
    found = np.all([each.cells.isin([each.name]) for each in columns[:2]], axis=0)  # names again
    numeric = [each for each in columns if each.is_numeric]
    for row in (0, 1, *range(len(found))[-5:]) if len(found) > 3 else ():
        found[row] |= (row != 1 or found[0]) and _is_remark(columns[:50], row)
    if not numeric:
        return found
    x = np.array([each.numbers for each in numeric[:4] + numeric[4:][-4:]], float).T
    x.clip(-1e100, 1e100, out=x)  # Or their squares would overflow.
    odd = np.zeros(len(x), bool)  # Does it stand out, by a blank or by a label of its own?
    for each in columns[:3]:
        stands_out = np.isnan(each.numbers) if each.is_numeric else each.cells.isna()
        if not (each.is_numeric or each.unsuitable):
            stands_out |= ~each.cells.duplicated(keep=False)
        odd |= np.asarray(stands_out) & (stands_out.mean() < 0.4)
    # How readily to believe that a row is a mean. An example with no label may equal it too.
    belief = np.where(odd, 20, any(each.unsuitable == FREE_TEXT for each in columns[:2]))
    # Without the extremes, or a total would make every near miss look like a match.
    low, high = pd.DataFrame(x[:: len(x) // 2000 + 1]).quantile([0.05, 0.95]).fillna(0).to_numpy()
    spread = high - low + 1e-12
    for search in (_subtotals, _closing):
        for way in (1, -1):  # A summary may stand under its rows, or over them.
            rows = np.flatnonzero(~found)[::way]
            rest = x[rows] if found.any() else x[::way]
            found[rows[search(rest, spread, belief[rows])]] = True
    return found


def _is_remark(columns: list[Column], row: int) -> bool:
    """Its first cell is unique, and it says "Total", is sparse, or has words for numbers."""
    filled = [each for each in columns if not each.cells.iloc[[row]].hasnans]
    if not filled:
        return False
    words = [tidy(each.cells.iloc[row]) in each.words for each in filled if each.is_numeric]
    is_sparse = len(filled) < len(columns) / 2 and (len(filled) == 1 or any(words))
    start = filled[0].cells.iloc[row]
    is_odd = all(words) and (len(words) > 1 or is_sparse)
    is_total = row > 1 and _TOTAL.fullmatch(tidy(start))
    return bool(is_odd or is_total) and (filled[0].cells == start).sum() == 1


def _chance(rows: Array, tallies: Array, spread: Array, belief: Array) -> Array:
    """Estimate how likely an example is to match so well the sums, or the means, of other rows.

    A column that matches to its last digit is strong evidence, and one that is only within
    rounding is less so. One that misses weakens it.
    """
    sums, filled, sizes, squares = tallies
    terms = sizes**2 / np.maximum(squares, 1e-99)  # Those that are near 0 hardly count.
    unit = 0.1 ** sum(abs(rows.round(places) - rows) > 1e-9 for places in range(6))
    means, mean_square = np.array([sums, squares]) / np.maximum(filled, 1)
    variance = np.maximum(mean_square - means**2, 0)
    varies = variance > 1e-9 * mean_square  # Any example equals a constant's mean.
    height = sums**2 / np.maximum(squares, 1e-99)  # of a sum over its terms, unless they cancel
    chances = []
    for wanted, count, rarity, scatter in (
        (sums, terms * (terms > 1.05), height**2, mean_square),
        (means, varies, 1, variance),
    ):
        rounding = 0.501 * unit * np.where(unit < 1, np.sqrt(count + 1), 1) + 1e-12 * abs(rows)
        # A placeholder such as 999999 in some other row makes this match no rarer.
        width = np.minimum(spread, 4 * np.sqrt(scatter) + 1e-12)
        miss = abs(rows - wanted)
        luck = np.minimum((unit + 2 * miss) / width / np.maximum(rarity, 1), 1)
        luck[(abs(rows) < 1e-6) | (count < 1)] = 1
        each = np.where(miss <= rounding, luck, np.where(belief > 1, 3, 30)[:, None])
        chances.append(np.where(np.isnan(rows), 1, each).prod(axis=1))
    return np.minimum(chances[0], np.where(belief, chances[1], np.inf)) / np.maximum(belief, 1)


def _tally(x: Array, add: Callable = np.sum) -> Array:
    """Add up each column's numbers, how many it has, their sizes and their squares."""
    known = ~np.isnan(x)
    x = np.where(known, x, 0)
    return np.array([add(part, 0) for part in (x, known, abs(x), x**2)])


def _subtotals(x: Array, spread: Array, belief: Array, start: int = 0) -> list[int]:
    """One row may equal the sum of those above it by chance. Group after group does not."""
    found: list[int] = []
    end, doubts = start, []
    while len(group := x[end : end + (100 + 5 * end // len(found) if found else 2000)]) > 2:
        first_odd = belief[end + 1 : end + len(group)] > 1
        first_odd &= first_odd.cumsum() == 1
        chances = _chance(group[1:], _tally(group[:-1], np.cumsum), spread, 20 * first_odd)
        if chances[best := chances.argmin()] > 0.05:
            break
        found.append(end + 1 + int(best))
        # The more rows were tried, the likelier it is that one of them matched by chance.
        doubts.append(chances[best] * (200 if first_odd[best] else max(10, best)))
        end = found[-1] + 1
    # The surest one alone may be a grand total, after a row that matched by chance.
    if end > 0.7 * len(x) and np.prod(doubts) < 0.01 and np.prod(sorted(doubts)[1:]) < 0.05:
        return found
    return [] if start else _subtotals(x, spread, belief, start=1)  # past a grand total


def _closing(x: Array, spread: Array, belief: Array) -> list[int]:
    """Find last rows among which is the sum or mean of all the others, such as Min, Max, Mean."""
    body, end = x[:-7], x[-7:]
    above = sum(map(_tally, np.array_split(body, len(x) // 10_000 + 1)))  # in parts, for speed
    for count in range(1, min(len(end) + 1, len(x) - 2)):
        # Taking a huge last row back out of a tally would leave only its rounding error.
        others = above + _tally(end[:-count])
        chances = _chance(x[-count:], others, spread, belief[-count:])
        is_summary = chances < np.where(belief[-count:], 1e-3, 2e-4) / count**2
        if is_summary.any() and (is_summary | (belief[-count:] > 0)).all():
            return list(range(-count, 0))
    return []
