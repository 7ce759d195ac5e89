"""Rows that are not examples: totals and averages, known by their numbers, and remarks."""

import re
from collections.abc import Callable

import numpy as np

from spiralkit.arguments import Array
from spiralkit.tables.cells import tidy
from spiralkit.tables.columns import FREE_TEXT, Column

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average|summe|gesamt):?", re.IGNORECASE)


def not_examples(columns: list[Column]) -> Array:
    """Return True for each row that is a remark, a subtotal, or a summary at either end."""
    found = np.all([each.cells.isin([each.name]) for each in columns[:2]], axis=0)  # names again
    numeric = [each for each in columns if each.is_numeric]
    for row in {0, *range(len(found))[-5:]} if len(found) > 3 else ():
        filled = [each for each in columns[:50] if not each.cells.iloc[[row]].hasnans]
        words = [tidy(each.cells.iloc[row]) in each.words for each in filled if each.is_numeric]
        is_remark = all(words) and (len(words) > 1 or len(filled) == 1 < len(columns) - 1)
        for cells in (each.cells for each in filled[:1]):
            if is_remark or (row and _TOTAL.fullmatch(tidy(cells.iloc[row]))):
                found[row] |= (cells == cells.iloc[row]).sum() == 1
    if not numeric:
        return found
    x = np.array([each.numbers for each in numeric[:4] + numeric[4:][-4:]], float).T
    odd = np.zeros(len(x), bool)  # Does it stand out, by a blank or by a label of its own?
    for each in columns[:3]:
        stands_out = np.isnan(each.numbers) if each.is_numeric else each.cells.isna()
        if not (each.is_numeric or each.unsuitable):
            stands_out |= ~each.cells.duplicated(keep=False)
        odd |= np.asarray(stands_out) & (stands_out.mean() < 0.4)
    # How readily to believe that a row is a mean. An example with no label may equal it too.
    belief = np.where(odd, 20, any(each.unsuitable == FREE_TEXT for each in columns[:2]))
    spread = 2 * np.nanstd(x[:: len(x) // 2000 + 1], axis=0) + 1e-12
    for search in (_subtotals, _closing):
        for way in (1, -1):  # A summary may stand under its rows, or over them.
            rows = np.flatnonzero(~found)[::way]
            rest = x[rows] if found.any() else x[::way]
            found[rows[search(rest, spread, belief[rows])]] = True
    return found


def _chance(rows: Array, tallies: Array, spread: Array, belief: Array) -> Array:
    """Estimate how likely an example is to match so well the sums, or the means, of other rows.

    A column that matches to its last digit is strong evidence. One that misses weakens it.
    """
    sums, filled, sizes, squares = tallies
    terms = sizes**2 / np.maximum(squares, 1e-99)  # Those that are near 0 hardly count.
    unit = 0.1 ** sum(abs(rows.round(places) - rows) > 1e-9 for places in range(6))
    chances = []
    for wanted, count in ((sums, terms * (terms > 1.05)), (sums / np.maximum(filled, 1), 1)):
        rounding = 0.501 * unit * np.where(unit < 1, np.sqrt(count + 1), 1) + 1e-12 * abs(rows)
        luck = np.minimum(unit / spread / np.maximum(count, 1) ** 2, 1)
        luck[(abs(rows) < 1e-6) | (count < 1)] = 1
        each = np.where(abs(rows - wanted) <= rounding, luck, np.where(belief > 1, 3, 30)[:, None])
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
    end, chance = start, 1.0
    while len(group := x[end : end + (100 + 5 * end // len(found) if found else 2000)]) > 2:
        first_odd = belief[end + 1 : end + len(group)] > 1
        first_odd &= first_odd.cumsum() == 1
        chances = _chance(group[1:], _tally(group[:-1], np.cumsum), spread, 20 * first_odd)
        if not (hits := np.flatnonzero(chances <= 0.05)).size:
            break
        found.append(end + 1 + hits[0])
        end, chance = found[-1] + 1, chance * 10 * chances[hits[0]] * 20 ** first_odd[hits[0]]
    if len(found) > 1 and end > 0.7 * len(x) and chance < 0.01:
        return found
    return [] if start else _subtotals(x, spread, belief, start=1)  # past a grand total


def _closing(x: Array, spread: Array, belief: Array) -> list[int]:
    """Find last rows among which is the sum or mean of all the others, such as Min, Max, Mean."""
    whole = sum(map(_tally, np.array_split(x, len(x) // 10_000 + 1)))  # in parts, for speed
    for count in range(1, min(8, len(x) - 2)):
        others = whole - _tally(x[-count:])
        chances = _chance(x[-count:], others, spread, belief[-count:])
        is_summary = chances < np.where(belief[-count:], 1e-3, 2e-4) / count**2
        if is_summary.any() and (is_summary | (belief[-count:] > 0)).all():
            return list(range(-count, 0))
    return []
