"""Lesson 11: mini-batches."""

from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.worksheet import Worksheet

sheet = Worksheet(11)

Batches = list[tuple[Array, Array]]
ENOUGH_TO_JUDGE = 20  # With fewer examples, a fair shuffle could leave them in order by luck.


def numbered(examples: int, size: int, column: bool = False) -> dict[str, Any]:
    """Example 3 has inputs (30, 31) and target 3, so it is plain when a pair has come apart."""
    y = np.arange(examples)
    x = 10.0 * y[:, None] + (0, 1)
    targets = y[:, None] if column else y
    return {"x": x, "y": targets, "size": size, "rng": np.random.RandomState(examples)}


def properties(batches: Any, x: Array, y: Array, size: int, rng: Any) -> dict[str, Any]:
    """What every right answer has in common, whichever order its shuffle chose."""
    xs, ys = zip(*((np.asarray(inputs), np.asarray(targets)) for inputs, targets in batches))
    rows = [inputs[:, 0].astype(int) // 10 for inputs in xs]
    places = np.concatenate(rows)
    found: dict[str, Any] = {
        "the sizes of the batches": [len(each) for each in ys],
        "whether each y_batch is flat": all(each.ndim == 1 for each in ys),
        "whether each row of x keeps its own y": all(
            np.array_equal(inputs, x[chosen]) and np.array_equal(targets, y[chosen])
            for inputs, targets, chosen in zip(xs, ys, rows)
        ),
    }
    if len(x) >= ENOUGH_TO_JUDGE:
        found["whether any example comes twice"] = len(set(places)) < len(places)
        found["whether the order has changed"] = bool((np.diff(places) < 0).any())
        mixed = [np.ptp(chosen) >= size for chosen in rows if len(chosen)]
        found["whether neighbours are split up"] = sum(mixed) > 1
    return found


@sheet.exercise(
    cases=[
        numbered(8, 4),
        numbered(10, 4),
        numbered(3, 5),
        numbered(6, 3, column=True),  # as the lab's targets are
        numbered(30, 8),
        numbered(41, 5),
    ],
    summary=properties,
    hints=[
        "Shuffle the row numbers, not the data. Then one order serves both `x` and `y`.",
        "`range(0, len(x), size)` counts out where each batch starts. A slice that runs past the "
        "end stops at the end, so the last batch needs no special care.",
        "Each batch's row numbers are `order[start : start + size]`. Index both arrays with them, "
        "and append the pair to a list.",
    ],
)
def shuffled_batches(x: Array, y: Array, size: int, rng: Any) -> Batches:
    """Return one epoch's batches, as a list of (x_batch, y_batch) pairs.

    Use rng to shuffle the examples. Each appears exactly once, with its own y.
    Every batch has `size` examples, except that the last may have fewer.
    Keep y's layout, whether it is flat or a column. Leave x and y unchanged.
    """
    order = rng.permutation(len(x))
    batches = []
    for start in range(0, len(x), size):
        chosen = order[start : start + size]
        batches.append((x[chosen], y[chosen]))
    return batches


CUT_FIRST = (
    "Each batch is still a run of neighbours, as happens if you cut first and shuffle afterwards. "
    "Shuffle all the examples first."
)


shuffled_batches.wrong_edit(
    "pairs_parted",
    "The inputs have been parted from their targets. Draw one order, and use it for both `x` and "
    "`y`.",
    {"batches = []": "batches, y = [], rng.permutation(y)"},
)
shuffled_batches.wrong_edit(
    "last_dropped",
    "The examples left over at the end are missing. They make one last, short batch.",
    {"len(x), size": "len(x) - size + 1, size"},
)
shuffled_batches.wrong_edit(
    "empty_batch",
    "When the size divides exactly, you add a last batch with nothing in it.",
    {"len(x), size": "len(x) + 1, size"},
)
shuffled_batches.wrong_edit(
    "not_shuffled",
    "The examples are still in their first order. Stir before you taste.",
    {"rng.permutation": "np.arange"},
)
shuffled_batches.wrong_edit(
    "cut_first",
    CUT_FIRST,
    {"rng.permutation": "np.arange", "+ size]": "+ size][::-1]"},
)
shuffled_batches.wrong_edit(
    "batches_shuffled",
    CUT_FIRST,
    {"rng.permutation": "np.arange", "return": "rng.shuffle(batches)\nreturn"},
)
shuffled_batches.wrong_edit(
    "with_repeats",
    "Some examples come twice, and so others never come. Shuffle once, and deal every batch from "
    "that one order.",
    {"rng.permutation(len(x))": "rng.choice(len(x), len(x))"},
)
shuffled_batches.wrong_edit(
    "size_as_count",
    "You made `size` batches. `size` is the number of examples in each.",
    {
        "start in range(0, len(x), size)": "part in np.array_split(order, size)",
        "order[start : start + size]": "part",
    },
)
shuffled_batches.wrong_edit(
    "evened_out",
    "You evened out the batches. Here all but the last should have exactly `size`.",
    {
        "start in range(0, len(x), size)": "part in np.array_split(order, np.ceil(len(x) / size))",
        "order[start : start + size]": "part",
    },
)
shuffled_batches.wrong_edit(
    "first_only",
    "That is only the first batch. Is your `return` inside the loop?",
    {"\nreturn": "\n    return"},
)


X = np.array([[1.0, 2.0], [3.0, -1.0]])
DZ = np.array([[0.5, -0.25], [-1.0, 2.0]])


@sheet.exercise(
    cases=[
        {"x": X, "dz": DZ},
        {"x": np.vstack([X, X]), "dz": np.vstack([DZ, DZ])},
        {"x": np.array([[2.0, 0.0, -1.0]]), "dz": np.array([[0.5, -2.0]])},
        {"x": np.arange(10.0).reshape(5, 2) - 3, "dz": np.arange(15.0).reshape(5, 3) % 4 - 1},
    ],
    parts=["dW", "db"],
    hints=[
        "Lesson 06 went backward through a layer. Start from that, and ask what has to change "
        "when `dz` has not been divided by anything yet.",
        "`x.T @ dz` adds up every example's gradient for the weights. What turns a total into a "
        "mean?",
        "Divide by `len(x)`, once. For the biases, take the mean of `dz` down its columns.",
    ],
)
def mean_gradient(x: Array, dz: Array) -> tuple[Array, Array]:
    """Return dW, db: the gradient of a batch's mean loss, for the layer z = x @ W + b.

    x is (examples, inputs). dz is (examples, outputs), and each of its rows is the gradient
    of that one example's own loss: nothing has been averaged yet.
    dW should be (inputs, outputs) and db should be (outputs,). Leave x and dz unchanged.
    """
    return x.T @ dz / len(x), dz.mean(axis=0)


mean_gradient.wrong_edit(
    "sum_for_mean",
    "Those are totals. The same examples twice over should give the same gradient, and yours "
    "doubles.",
    {" / len(x)": "", "dz.mean": "dz.sum"},
)
mean_gradient.wrong_edit(
    "weights_summed",
    "`db` is a mean, but `dW` is still a total: `@` adds, and never divides.",
    {" / len(x)": ""},
)
mean_gradient.wrong_edit(
    "biases_summed",
    "`dW` is a mean, but `db` is still a total.",
    {"dz.mean": "dz.sum"},
)
mean_gradient.wrong_edit(
    "divided_twice",
    "You divided by the number of examples twice.",
    {"return": "dz = dz / len(x)\nreturn"},
)
mean_gradient.wrong_edit(
    "biases_divided_twice",
    "`db` is divided twice. `.mean` has done the dividing already.",
    {"dz.mean": "1 / len(x) * dz.mean"},
)
mean_gradient.wrong_edit(
    "always_eight",
    "You divided by 8, but a batch can be any size. The ragged one is smaller.",
    {"len(x)": "8", "dz.mean": "1 / 8 * dz.sum"},
)
mean_gradient.wrong_edit(
    "divided_by_columns",
    "You divided by the number of columns. The examples are the rows.",
    {"len(x)": "x.shape[1]", "dz.mean": "1 / x.shape[1] * dz.sum"},
)
mean_gradient.wrong_edit(
    "biases_along_rows",
    "Your `db` has a number for each example. It needs one for each output. Which axis holds the "
    "examples?",
    {"axis=0": "axis=1"},
)
mean_gradient.wrong_edit(
    "one_bias",
    "Your `db` is the mean of the whole table. Each output has a bias of its own, so give `.mean` "
    "an axis.",
    {"axis=0": ""},
)
mean_gradient.wrong_edit(
    "transposed",
    "Your `dW` is on its side. It should have the shape of `W`: (inputs, outputs).",
    {"x.T @ dz": "dz.T @ x"},
)
mean_gradient.wrong_edit(
    "averaged_first",
    "You averaged `x` and `dz` and then multiplied. Each example's `dz` belongs with its own `x`: "
    "multiply first.",
    {"x.T @ dz / len(x)": "np.outer(x.mean(axis=0), dz.mean(axis=0))"},
)


sheet.question(
    "twice_the_batch",
    "You go from batches of 8 to batches of 16, with the same learning rate and the same number "
    "of epochs. What changes?",
    right=(
        "There are half as many updates, and each is less noisy.",
        "An epoch still reads every example once, now in half as many batches. A mean of 16 "
        "strays less from the full gradient than a mean of 8.",
    ),
    wrong=[
        (
            "There are half as many updates, and each is twice as long.",
            "It would be, if we added the examples' gradients. We take their mean, which does not "
            "grow with the batch.",
        ),
        (
            "The network gets to see twice as many examples in all.",
            "Twice as many in each update. But an epoch is one look at every example, whatever "
            "the batch size.",
        ),
        (
            "Nothing much, since the same examples are read either way.",
            "The same are read, but the weights move only half as often while they are.",
        ),
    ],
)

sheet.question(
    "loss_went_up",
    "With batches of 8, one update makes the loss on the whole data a little higher. What should "
    "you conclude?",
    right=(
        "Very little: that step was downhill for its own 8 examples.",
        "A batch's gradient is right on average, not every time. Judge the trend over many "
        "updates.",
    ),
    wrong=[
        (
            "There is a bug, since a step against the gradient goes down.",
            "A small step against the full gradient does. This one followed a rough guess at it.",
        ),
        (
            "Training has begun to diverge, and should be stopped at once.",
            "A diverging loss goes on growing. Single rises happen in healthy runs too.",
        ),
        (
            "At least one of those 8 examples must have the wrong label.",
            "Eight correct examples can still be a lopsided sample: mostly from one arm, say.",
        ),
    ],
)

sheet.question(
    "which_is_faster",
    "A friend reports: “Batch 1 got there in 30 epochs and batch 64 needed 90, so batch 1 is "
    "three times as fast.” What is missing?",
    right=(
        "The time: an epoch of single examples can take far longer.",
        "It has 64 times as many updates, and each has a fixed cost however small its batch. Only "
        "a clock can say which run finished first.",
    ),
    wrong=[
        (
            "Nothing: every epoch reads the same data, so takes as long.",
            "It reads the same data, but one call on 64 rows is much quicker than 64 calls on one.",
        ),
        (
            "The updates: whichever run made fewer of them is the faster.",
            "An update on 64 examples costs more than an update on one, so that count is no clock "
            "either.",
        ),
        (
            "The noise: a noisy run cannot reach as low a loss.",
            "Noise can hold a run up, but your friend says that both got there. The claim was "
            "about speed.",
        ),
    ],
)
