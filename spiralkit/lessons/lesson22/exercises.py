"""Lesson 22: attention weights, the mask, and the second half of a block."""

from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.worksheet import Worksheet
from spiralkit.nn.autograd import Tensor

sheet = Worksheet(22)

BELOW_TWO = sheet.goal("below_two", "a validation loss below 2, with no peeking.")


def attention_case(queries: Any, keys: Any, mask: Any) -> dict[str, Any]:
    return {"queries": Tensor(queries), "keys": Tensor(keys), "mask": np.array(mask, float)}


def tenths(seed: int, *shape: int) -> Array:
    return np.random.RandomState(seed).randint(-15, 16, shape) / 10


@sheet.exercise(
    cases=[
        attention_case([[[1, 0], [0, 2]]], [[[2, 1], [0, -1]]], [[0, 0], [0, 0]]),
        attention_case(
            tenths(0, 2, 3, 4), tenths(1, 2, 3, 4), np.triu(np.full((3, 3), -np.inf), 1)
        ),
        attention_case([[[900], [-1000]]], [[[1], [1.001]]], [[0, 0], [0, 0]]),
        attention_case([[[900], [1]]], [[[1], [3]]], [[0, -np.inf], [0, 0]]),
    ],
    hints=[
        "There are four stages: multiply the queries by the keys, divide, add the mask, and take "
        "the softmax of each row. The size is `keys.shape[-1]`.",
        "`keys.swapaxes(-1, -2)` transposes each example's table. A row lies along the last axis, "
        "so the softmax needs `axis=-1, keepdims=True`.",
        "A tensor has `.exp()` and `.sum()`, but no `.max()`. Take the largest from `scores.data`. "
        "It makes no difference to the softmax, so it needs no gradient.",
    ],
)
def attention_weights(queries: Tensor, keys: Tensor, mask: Array) -> Tensor:
    """Return how much each position looks at each other: a Tensor whose rows add up to 1.

    queries and keys are Tensors of shape (examples, positions, size). mask is a plain array of
    shape (positions, positions), to add to the scores. The result has shape
    (examples, positions, positions), with a row for each query. Scores may be huge.
    """
    scores = queries @ keys.swapaxes(-1, -2) / keys.shape[-1] ** 0.5 + mask
    powers = (scores - scores.data.max(axis=-1, keepdims=True)).exp()
    return powers / powers.sum(axis=-1, keepdims=True)


attention_weights.wrong_edit(
    "not_scaled",
    "Your scores are too large. Divide them by the square root of the size, before the softmax.",
    {" / keys.shape[-1] ** 0.5": ""},
)
attention_weights.wrong_edit(
    "no_root",
    "You divided by the size. The scores' spread grows only as its square root.",
    {" ** 0.5": ""},
)
attention_weights.wrong_edit(
    "scaled_by_positions",
    "You divided by the root of the number of positions or examples. The size is the length of "
    "one key: the last axis.",
    {"shape[-1]": "shape[1]"},
    {"shape[-1]": "shape[0]"},
)
attention_weights.wrong_edit(
    "always_32",
    "Not every key has 32 numbers. Read the size from the last axis of `keys`.",
    {"keys.shape[-1]": "32"},
)
attention_weights.wrong_edit(
    "row_for_each_key",
    "You have a row for each key. The queries do the looking, so they go on the left of the `@`.",
    {"queries @ keys.": "keys @ queries."},
)
attention_weights.wrong_edit(
    "down_the_columns",
    "Your columns add up to 1, and it is the rows that should. With three axes, `axis=1` runs down "
    "a column. Use `axis=-1`.",
    {"axis=-1": "axis=1"},
)
attention_weights.wrong_edit(
    "mask_unused",
    "Positions that are masked still get some weight. Add `mask` to the scores before the softmax.",
    {" + mask": ""},
)
attention_weights.wrong_edit(
    "overflows",
    "Huge scores overflow in `exp`. Take off each row's largest first, as in lesson 10. You can "
    "find it in `scores.data`.",
    {" - scores.data.max(axis=-1, keepdims=True)": ""},
)
attention_weights.wrong_edit(
    "one_largest",
    "You took off the largest score of all, so a row of low scores becomes 0 divided by 0. Take "
    "off each row's own largest.",
    {"max(axis=-1, keepdims=True)": "max()"},
)
attention_weights.wrong_edit(
    "off_the_tensor",
    "The numbers are right, but no gradient can get back to the queries and keys, so the network "
    "could never learn where to look. Use `.data` only to find the largest score.",
    {"powers / powers.": "powers.data / powers.data."},
)
attention_weights.wrong_edit(
    "no_softmax",
    "Those are the scores. The softmax turns each row of them into weights that add up to 1.",
    {"powers / powers.sum(axis=-1, keepdims=True)": "scores"},
)
attention_weights.wrong_edit(
    "masked_too_late",
    "You found each row's largest score before adding the mask. If that one is hidden, the rest "
    "can all round to 0. Add the mask first.",
    {" + mask": "", ")).exp()": ") + mask).exp()"},
)
attention_weights.wrong_edit(
    "mask_after_softmax",
    "You added the mask to the weights, which leaves minus infinity in them. Add it to the "
    "scores, before the softmax.",
    {" + mask": "", "sum(axis=-1, keepdims=True)": "sum(axis=-1, keepdims=True) + mask"},
)
attention_weights.remind(
    r"no attribute 'max'",
    "Take the largest from the plain array: `scores.data.max(axis=-1, keepdims=True)`. Lesson "
    "10's `softmax` is for plain tables, so write this one out.",
)


@sheet.exercise(
    cases=[{"length": 2}, {"length": 3}, {"length": 5}, {"length": 1}],
    hints=[
        "Write it out for a length of 3. Row 0 may look only at column 0. What may row 1 look at?",
        "Start from `np.zeros((length, length))`, and put `-np.inf` wherever the column's number "
        "is greater than the row's. Loops are fine.",
    ],
)
def causal_mask(length: int) -> Array:
    """Return a plain array of shape (length, length), to add to the scores.

    An entry is 0 if that row's position may look at that column's, and -np.inf if it may not.
    A position may look at itself and at earlier ones.
    """
    places = np.arange(length)
    return np.where(places > places[:, None], -np.inf, 0.0)


causal_mask.wrong_edit(
    "hides_the_past",
    "You have hidden the past and left the future on show. The row does the looking, so hide the "
    "columns to the right of the diagonal.",
    {"places >": "places <"},
)
causal_mask.wrong_edit(
    "hides_itself",
    "A position may look at itself: it holds the latest letter, and not the answer. As it is, the "
    "first row has nowhere to look at all.",
    {"places >": "places >="},
)
causal_mask.wrong_edit(
    "ones_and_zeros",
    "This mask is added to the scores, so 1s and 0s would only nudge them. It takes `-np.inf` to "
    "bring a weight down to 0.",
    {"-np.inf, 0.0": "0.0, 1.0"},
    {"-np.inf": "1.0"},
)
causal_mask.wrong_edit(
    "plus_infinity",
    "A score of plus infinity would take all the attention. You want `-np.inf`.",
    {"-np.inf": "np.inf"},
)
causal_mask.wrong_edit(
    "zero_times_infinity",
    "0 times infinity is NaN, so the mask cannot be made by multiplying. Use `np.where`, or set "
    "the hidden entries directly.",
    {"-np.inf, 0.0)": "1, 0) * -np.inf"},
)
causal_mask.wrong_edit(
    "only_the_next",
    "You hide only the very next position. Hide every later one.",
    {"places > places[:, None]": "places == places[:, None] + 1"},
)
causal_mask.wrong_edit(
    "merely_large",
    "A large negative number would usually do, but a large enough score could outweigh it. Use "
    "`-np.inf`.",
    {"-np.inf": "-1e9"},
    {"-np.inf": "-1e10"},
    {"-np.inf": "-1e6"},
)


def block_case(x: Any, hidden: int) -> dict[str, Any]:
    width = np.shape(x)[-1]
    W1, b1, W2 = tenths(2, width, hidden), tenths(3, hidden), tenths(4, hidden, width)
    return {"x": Tensor(x), "W1": Tensor(W1), "b1": Tensor(b1), "W2": Tensor(W2)}


@sheet.exercise(
    cases=[
        block_case([[1, 1, 5, 5], [0, 3, -2, 1]], 3),
        block_case(tenths(5, 2, 4, 3), 5),
        block_case([[2, 2, 2], [0.01, 0, 0.02]], 4),
    ],
    hints=[
        "Normalise first, under a new name, since you will need the original `x` at the end. Each "
        "row has its own mean: `x.mean(axis=-1, keepdims=True)`.",
        "The variance is the mean of the squared distances from the mean. A tensor takes its "
        "square root with `** 0.5`.",
        "Then a dense layer with `W1` and `b1`, `.relu()`, and `@ W2`. Add the result to `x`.",
    ],
)
def feed_forward(x: Tensor, W1: Tensor, b1: Tensor, W2: Tensor) -> Tensor:
    """Return x, plus what a small network makes of the normalised x. All four are Tensors.

    Normalise along the last axis, adding 1e-5 to the variance before you take its square root.
    The network is a ReLU layer with W1 and b1, and then W2, with no bias or activation.
    """
    centred = x - x.mean(axis=-1, keepdims=True)
    variance = (centred**2).mean(axis=-1, keepdims=True)
    tidy = centred / (variance + 1e-5) ** 0.5
    return x + (tidy @ W1 + b1).relu() @ W2


feed_forward.wrong_edit(
    "no_residual",
    "That is the correction alone. Add it to `x`, so that there is a path straight through.",
    {"return x + ": "return "},
)
feed_forward.wrong_edit(
    "added_to_normalised",
    "You added the correction to the normalised rows. The residual path carries `x` just as it "
    "came in, so give the normalised copy a name of its own.",
    {"return x": "return tidy"},
)
feed_forward.wrong_edit(
    "not_normalised",
    "The network is reading `x` itself. Give it the normalised copy.",
    {"(tidy @": "(x @"},
)
feed_forward.wrong_edit(
    "across_the_rows",
    "You normalised down the columns, which mixes up the positions. Each row has its own mean and "
    "spread, along `axis=-1`.",
    {"axis=-1": "axis=0"},
)
feed_forward.wrong_edit(
    "second_axis",
    "That works for one table, but with three axes `axis=1` runs over the positions. The last "
    "axis is `axis=-1`, however many there are.",
    {"axis=-1": "axis=1"},
)
feed_forward.wrong_edit(
    "no_root", "You divided by the variance. The spread is its square root.", {" ** 0.5": ""}
)
feed_forward.wrong_edit(
    "no_epsilon",
    "A row of equal numbers has a variance of 0, and gives 0 divided by 0. Add 1e-5 to it first.",
    {" + 1e-5": ""},
)
feed_forward.wrong_edit(
    "epsilon_outside",
    "Your 1e-5 comes after the square root, as Adam's tiny number did. Here it goes underneath, "
    "since the root's slope at 0 is infinite.",
    {"(variance + 1e-5) ** 0.5": "(variance**0.5 + 1e-5)"},
)
feed_forward.wrong_edit(
    "no_relu",
    "With no ReLU between them, the two layers are no better than one.",
    {".relu()": ""},
)
feed_forward.wrong_edit(
    "spread_off_the_tensor",
    "The numbers are right, but the spread came from `.data`, so the gradient misses the path "
    "through it. Work out the variance with the tensor's own `mean`.",
    {"(centred**2)": "(centred.data**2)"},
)
feed_forward.wrong_edit(
    "added_to_centred",
    "You added the correction to `x` with its mean taken off. The residual path carries `x` just "
    "as it came in, so give the centred copy a name of its own.",
    {"return x": "return centred"},
)
feed_forward.wrong_edit(
    "variance_about_zero",
    "Your variance is the mean of the squares of `x` itself. Take off the row's mean before you "
    "square.",
    {"(centred**2)": "(x**2)"},
)
feed_forward.remind(
    r"no attribute '(std|var)'",
    "The variance is the mean of the squared distances from the row's mean, and the spread is its "
    "`** 0.5`.",
)
feed_forward.remind(
    r"name 'normali[sz]e'",
    "`normalise` is not provided: writing it is part of this exercise.",
)

sheet.question(
    "weights_that_change",
    "Training is over. You give the transformer a different name to read. Which of these changes?",
    right=(
        "The attention weights, but not Wq, Wk or Wv.",
        "Wq, Wk and Wv are parameters, and only training moves them. The attention weights are "
        "worked out afresh from each input, as activations are.",
    ),
    wrong=[
        (
            "Wq, Wk and Wv, but not the attention weights.",
            "Those three are parameters. What they produce from the input is what varies.",
        ),
        (
            "Neither, since weights only change in training.",
            "The name misleads. Attention weights are results, and not parameters.",
        ),
        (
            "Both, since it adapts itself to every name.",
            "No gradient is worked out when it reads, so no parameter moves.",
        ),
    ],
)

sheet.question(
    "twice_as_long",
    "You rebuild the transformer for texts that are twice as long. What happens to the attention?",
    right=(
        "There are four times as many scores, and Wq keeps its size.",
        "Every position scores every position. But they all share one Wq, Wk and Wv, so only the "
        "table of positions needs more parameters.",
    ),
    wrong=[
        (
            "There are twice as many scores, and Wq keeps its size.",
            "There are twice as many queries, and each has twice as many keys to score.",
        ),
        (
            "There are four times as many scores, and Wq doubles in size.",
            "Wq turns one position's row into a query, however many positions there are.",
        ),
        (
            "There are just as many scores, and Wq doubles in size.",
            "Lesson 21's first layer would double. Attention grows in work, and not in weights.",
        ),
    ],
)

sheet.question(
    "correction_of_zero",
    "One block in a deep stack has Wv and W2 all 0. What becomes of the gradient going back?",
    right=(
        "It passes through that block to the earlier ones, unchanged.",
        "Both corrections are 0, so the block hands on `x` as it is. The residual path has a "
        "slope of 1, whatever the layers beside it are doing.",
    ),
    wrong=[
        (
            "It stops there, so the earlier blocks cannot learn.",
            "In lesson 06 a weight of 0 did that, because there was only one path. Here there are "
            "two, and they add.",
        ),
        (
            "It is halved, since one of its two paths is closed.",
            "A gradient is not shared out at a sum. Each side gets the whole of it.",
        ),
        (
            "It explodes, because normalisation has to divide by 0.",
            "Normalisation reads `x`, which is not 0. It never sees the correction alone.",
        ),
    ],
)
