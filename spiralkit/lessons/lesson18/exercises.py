"""Lesson 18: real data."""

from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.worksheet import Worksheet

sheet = Worksheet(18)

CHINSTRAPS_FOUND = sheet.goal("chinstraps_found", "recall of 70% and precision of 35%, or more.")

GAP = np.nan


def tables(train_x: list[list[float]], x: list[list[float]]) -> dict[str, Array]:
    return {"train_x": np.array(train_x, float), "x": np.array(x, float)}


@sheet.exercise(
    cases=[
        tables([[3400], [3400], [5000], [5000]], [[4600], [5800]]),
        tables([[180, 3000], [190, 5000], [215, 4600]], [[200, 4000], [170, 3500]]),
        tables([[180, 3000], [190, 5000], [215, 4600]], [[GAP, 4000], [170, GAP], [210, 6000]]),
        tables([[180, GAP], [GAP, 5000], [200, 3000], [205, 4600]], [[200, 4000], [170, 3500]]),
        tables([[2007, 3000], [2007, 5000]], [[2007, 4500], [2009, 3000]]),
    ],
    hints=[
        "Find two rows of numbers from `train_x` alone: `np.nanmean(train_x, axis=0)` and "
        "`np.nanstd(train_x, axis=0)`. Broadcasting applies them to every row of `x`.",
        "`np.where(spread == 0, 1, spread)` swaps a spread of 0 for 1.",
        "Scale first, and the gaps are still NaN. Then `np.where(np.isnan(scaled), 0, scaled)`.",
    ],
)
def standardise(train_x: Array, x: Array) -> Array:
    """Return x in standard units, using each column's mean and spread in train_x.

    Both have one example a row, and either may have gaps (NaN). Gaps count for nothing in the
    mean and spread, and come out as 0. If a column's spread is 0, divide it by 1.
    Leave the arguments unchanged.
    """
    mean = np.nanmean(train_x, axis=0)
    spread = np.nanstd(train_x, axis=0)
    scaled = (x - mean) / np.where(spread == 0, 1, spread)
    return np.where(np.isnan(scaled), 0, scaled)


standardise.wrong_edit(
    "own_ruler",
    "You measured `x` by its own mean or spread. Both must come from `train_x`, or the same bird "
    "would get different numbers in different company.",
    {"train_x": "x"},
    {"nanmean(train_x": "nanmean(x"},
    {"nanstd(train_x": "nanstd(x"},
)
standardise.wrong_edit(
    "pooled",
    "The rows of `x` had a say in the mean and spread. That is a leak. Use `train_x` alone.",
    {"train_x": "np.vstack([train_x, x])"},
)
standardise.wrong_edit(
    "one_ruler_for_all",
    "You took one mean and one spread for the whole table, mixing millimetres with grams. Each "
    "column needs its own: `axis=0`.",
    {", axis=0": ""},
)
standardise.wrong_edit(
    "variance",
    "You divided by the variance. The spread is its square root.",
    {"nanstd": "nanvar"},
)
standardise.wrong_edit(
    "gaps_spread",
    "One gap in `train_x` has spoilt its whole column. `np.nanmean` and `np.nanstd` skip gaps.",
    {"nanmean": "mean", "nanstd": "std"},
    {"nanstd": "std"},
)
standardise.wrong_edit(
    "gaps_left",
    "The gaps are still NaN. Find them with `np.isnan`, since `== np.nan` is never true.",
    {"np.where(np.isnan(scaled), 0, scaled)": "scaled"},
)
standardise.wrong_edit(
    "zero_grams",
    "You put in the 0s before scaling, which makes a bird of 0 grams. Do it afterwards, when 0 "
    "means average.",
    {"(x - mean)": "(np.nan_to_num(x) - mean)"},
    {"(x - mean)": "(np.nan_to_num(x) - mean)", "train_x": "np.nan_to_num(train_x)"},
)
standardise.wrong_edit(
    "mean_in_grams",
    "You filled the gaps with the mean in its old units, among numbers that are already scaled. "
    "In standard units, the mean is 0.",
    {"np.isnan(scaled), 0": "np.isnan(scaled), mean"},
)
standardise.wrong_edit(
    "divides_by_zero",
    "A column that never changes has a spread of 0, and you divided by it. Use 1 there.",
    {"np.where(spread == 0, 1, spread)": "spread"},
    {"np.where(spread == 0, 1, spread)": "(spread + TINY)"},
)
standardise.wrong_edit(
    "filled_before_measuring",
    "You filled the gaps in `train_x` before finding its spread. Values that sit on the mean make "
    "the spread too small. `np.nanstd` skips them instead.",
    {"nanstd(train_x": "nanstd(np.where(np.isnan(train_x), mean, train_x)"},
)
standardise.wrong_edit(
    "constant_column_replaced",
    "Where the spread is 0, you replaced the answer. Replace only the spread, with 1, so that a "
    "new value still shows how far it is from the mean.",
    {"np.isnan(scaled), 0, scaled": "np.isnan(scaled), 0, np.where(spread == 0, 1, scaled)"},
    {"np.isnan(scaled), 0, scaled": "np.isnan(scaled), 0, np.where(spread == 0, 0, scaled)"},
)
standardise.wrong_edit(
    "rows_dropped",
    "You left out every training row that has a gap, and so lost its other columns too. "
    "`np.nanmean` and `np.nanstd` skip only the gaps.",
    {"train_x": "train_x[~np.isnan(train_x).any(axis=1)]"},
)


ISLANDS = ["Biscoe", "Dream", "Torgersen"]


@sheet.exercise(
    cases=[
        {"values": ["Dream", "Biscoe", "Torgersen", "Dream"], "categories": ISLANDS},
        {"values": ["Torgersen"], "categories": ISLANDS},
        {"values": ["male", "NA", "female"], "categories": ["female", "male"]},
        {"values": ["small", "large", "large"], "categories": ["small", "medium", "large"]},
    ],
    hints=[
        "Start with `np.zeros((len(values), len(categories)))`, and visit each row and column.",
        "The entry is 1 where `values[row] == categories[column]`. A value that matches nothing "
        "then needs no special care.",
    ],
)
def category_columns(values: list[str], categories: list[str]) -> Array:
    """Return an array of 0s and 1s, with a row for each value and a column for each category.

    Both arguments are lists of words. Keep the columns in the order of categories.
    A value that is not among the categories gets a row of 0s.
    """
    columns = np.zeros((len(values), len(categories)))
    for row, value in enumerate(values):
        if value in categories:
            columns[row, categories.index(value)] = 1
    return columns


category_columns.wrong_edit(
    "own_categories",
    "Your columns come from the words in `values`. One new bird would then get just one column. "
    "Use `categories`, which the training rows settled.",
    {"categories": "sorted(set(values))"},
)
category_columns.wrong_edit(
    "reordered",
    "You sorted the categories. Keep them as given, since each column has weights of its own.",
    {"categories.index": "sorted(categories).index"},
)
category_columns.wrong_edit(
    "stranger_raises",
    "A word that is not among the categories stops your function. It should get a row of 0s.",
    {"value in categories": "True"},
)
category_columns.wrong_edit(
    "stranger_is_first",
    "A word that is not among the categories was counted as the first one. Give it a row of 0s.",
    {
        "value in categories": "True",
        "categories.index(value)": "np.argmax(np.array(categories) == value)",
    },
)
category_columns.wrong_edit(
    "on_its_side",
    "You have a row for each category. Each example needs a row, so turn it round.",
    {"return columns": "return columns.T"},
)
category_columns.wrong_edit(
    "repeats_lost",
    "A word that comes up again gets a row of 0s. `values.index` always finds its first place, so "
    "count the rows with `enumerate`.",
    {"columns[row,": "columns[values.index(value),"},
)
category_columns.wrong_edit(
    "whole_list_compared",
    "`==` on a plain list compares the whole list, and gives a single False. Compare one word at "
    "a time, or make the list an array first.",
    {"return columns": "return np.zeros(len(categories))"},
    {"return columns": "return np.zeros(len(values))"},
)
category_columns.wrong_edit(
    "one_row_for_all",
    "The 1s pile up, since every value writes into the same row. Make a new row of 0s for each.",
    {"columns[row,": "columns[:,"},
    {"columns[row,": "columns[row:,"},
)
category_columns.wrong_edit(
    "stranger_is_last",
    "A word that is not among the categories was counted as the last one, since an index of -1 "
    "counts from the end. Give it a row of 0s.",
    {
        "value in categories": "True",
        "categories.index(value)": "categories.index(value) if value in categories else -1",
    },
)
category_columns.remind(
    r"only integers|indices must be",
    "A word cannot be an index. `categories.index(word)` gives its column's number.",
)


def ten_birds(threshold: float) -> dict[str, Any]:
    probs = np.array([0.9, 0.7, 0.6, 0.4, 0.3, 0.3, 0.2, 0.1, 0.1, 0.1])
    return {"probs": probs, "y": np.array([1, 0, 1, 1, 0, 0, 1, 0, 0, 0]), "threshold": threshold}


@sheet.exercise(
    cases=[ten_birds(0.5), ten_birds(0.15), ten_birds(0.3), ten_birds(0.95)],
    parts=["precision", "recall"],
    hints=[
        "`flagged = probs >= threshold` is True for each bird that is flagged, and `np.sum` counts "
        "Trues. You need three counts.",
        "The hits are flagged and really are 1: `flagged & (y == 1)`. Both answers are the number "
        "of hits, divided by something.",
    ],
)
def precision_recall(probs: Array, y: Array, threshold: float) -> tuple[float, float]:
    """Return precision, recall: two shares, each from 0 to 1.

    probs and y have shape (examples,). y is 1 for the rare class, and has at least one 1.
    Flag each example whose probability is at least the threshold. If none is, the precision is 0.
    """
    flagged = probs >= threshold
    hits = np.sum(flagged & (y == 1))
    precision = hits / np.sum(flagged) if np.any(flagged) else 0.0
    recall = hits / np.sum(y == 1)
    return precision, recall


precision_recall.wrong_edit(
    "swapped",
    "They are the wrong way round. Precision is out of those flagged, and recall is out of those "
    "that really are 1.",
    {"precision, recall": "recall, precision"},
)
precision_recall.wrong_edit(
    "always_a_half", "You flag at 0.5, whatever `threshold` is.", {"threshold": "0.5"}
)
precision_recall.wrong_edit(
    "on_the_line",
    "A probability that equals the threshold should be flagged too: use `>=`.",
    {">=": ">"},
)
precision_recall.wrong_edit(
    "every_right_answer",
    "Your hits include birds that were rightly left alone. A hit is flagged, and really is 1.",
    {"flagged & (y == 1)": "flagged == y"},
)
precision_recall.wrong_edit(
    "out_of_everyone",
    "Your recall is out of all the examples. It should be out of those that really are 1.",
    {"np.sum(y == 1)": "len(y)"},
)
precision_recall.wrong_edit(
    "nothing_flagged",
    "With nothing flagged, you divide 0 by 0. Return a precision of 0 in that case.",
    {" if np.any(flagged) else 0.0": ""},
)
precision_recall.wrong_edit(
    "unflagged_as_misses",
    "You count every bird that is not flagged as a miss. A miss is one that really is 1, and is "
    "not flagged.",
    {"np.sum(y == 1)": "(hits + np.sum(~flagged))"},
)
precision_recall.wrong_edit(
    "lone_zero",
    "With nothing flagged, you return a single 0. Return two numbers then too: `0, 0`.",
    {"return precision, recall": "return (precision, recall) if np.any(flagged) else 0"},
)


sheet.question(
    "one_new_bird",
    "Your network is trained, and a single new penguin arrives. Which mean and spread do you scale "
    "its measurements by?",
    right=(
        "Those of the training rows, as before.",
        "The weights were learned in those units. So the mean and spread are part of the model, "
        "and must be kept with it.",
    ),
    wrong=[
        (
            "Its own, since it is new data.",
            "One bird is its own mean. Every measurement would become 0, for every new bird.",
        ),
        (
            "Those of the validation rows, which are unseen too.",
            "They would be close, but they are not the units that the weights were learned in.",
        ),
        (
            "None: scaling is only for training.",
            "Then 4,000 grams would arrive at weights that expect a number near 0.",
        ),
    ],
)

sheet.question(
    "spot_the_leak",
    "You want to predict, on the day that patients arrive, which of them have an infection. Which "
    "column of last year's records is a leak?",
    right=(
        "Whether they were given antibiotics later that week.",
        "It follows from the answer, and will not exist yet when you need to predict. It would "
        "score well on validation, because those rows have it too.",
    ),
    wrong=[
        (
            "Their temperature at the door, which gives a lot away.",
            "A strong clue is no leak, so long as you will really have it in time.",
        ),
        (
            "Their weight, which is missing for a third of them.",
            "That column has gaps, which can be filled. It does not give the answer away.",
        ),
        (
            "Their home town, which is a word and not a number.",
            "That is a category. It needs one-hot columns, but you will know it on the day.",
        ),
    ],
)

sheet.question(
    "ninety_nine",
    "One card payment in a hundred is a fraud. A detector is right about 99% of all payments. What "
    "do you know about its recall?",
    right=(
        "Nothing: it could be 0, or 100%.",
        "Never flagging anything scores 99%. So does catching every fraud, with one false alarm "
        "for each. Accuracy cannot tell the two apart.",
    ),
    wrong=[
        (
            "It must be about 99% as well.",
            "Nearly all of that 99% is honest payments, which recall does not count.",
        ),
        (
            "It must be 0, as that is the baseline.",
            "It might be. But the 1% of mistakes could all be false alarms, with no fraud missed.",
        ),
        (
            "It is at least a half.",
            "Try a detector that never flags anything. What is its accuracy?",
        ),
    ],
)
