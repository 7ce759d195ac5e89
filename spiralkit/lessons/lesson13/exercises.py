"""Lesson 13: overfitting and L2."""

from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.worksheet import Worksheet

sheet = Worksheet(13)

JUST_ENOUGH = sheet.goal(
    "just_enough", "on 75 points, a validation loss under 0.38 at epoch 1,000 or later."
)

Pair = tuple[Array, Array]


def split_case(examples: int, n_val: int, n_test: int) -> dict[str, Any]:
    """The rows all differ, so each can be traced. They come sorted by class, as real ones may."""
    x = np.arange(2.0 * examples).reshape(examples, 2)
    labels = 3 * np.arange(examples) // examples
    rng = np.random.RandomState(examples)
    return {"x": x, "labels": labels, "n_val": n_val, "n_test": n_test, "rng": rng}


def properties(sets: Any, x: Array, labels: Array, **_: Any) -> dict[str, Any]:
    """What all fair splits have in common, whichever way their shuffles fell."""
    numbers = {tuple(row): number for number, row in enumerate(x)}
    dealt = [[numbers[tuple(row)] for row in rows] for rows, _ in sets]
    every_row = sorted(sum(dealt, []))
    found: dict[str, Any] = {"the sizes of the three sets": [len(hand) for hand in dealt]}
    found["whether every example is in exactly one set"] = every_row == list(range(len(x)))
    found["whether every row still has its own label"] = all(
        np.array_equal(labels[hand], given) for hand, (_, given) in zip(dealt, sets)
    )
    if len(x) >= 30:  # A few rows can land side by side through luck.
        found["whether the rows were shuffled before they were cut"] = all(
            max(hand) - min(hand) >= len(hand) for hand in dealt if hand
        )
    return found


@sheet.exercise(
    cases=[split_case(10, 3, 2), split_case(60, 10, 15)],
    summary=properties,
    hints=[
        "Shuffle the row numbers, not the rows. Then one list can pick from both arrays.",
        "`order = rng.permutation(len(x))` holds every row number once. Cut it into three slices "
        "that do not overlap.",
        "`order[:n_val]` can be the validation rows, the next `n_test` the test rows, and the rest "
        "the training rows. For each, the pair is `(x[rows], labels[rows])`.",
    ],
)
def three_way_split(
    x: Array, labels: Array, n_val: int, n_test: int, rng: Any
) -> tuple[Pair, Pair, Pair]:
    """Deal the examples at random, using rng, into three sets. Return train, val, test.

    Each set is a pair, (its rows of x, their labels). val gets n_val examples, test gets
    n_test, and train gets all the rest. Leave x and labels unchanged.
    """
    order = rng.permutation(len(x))
    val, test, train = order[:n_val], order[n_val : n_val + n_test], order[n_val + n_test :]
    return (x[train], labels[train]), (x[val], labels[val]), (x[test], labels[test])


three_way_split.wrong_edit(
    "not_shuffled",
    "You cut the rows in the order that they came. These are sorted by class, so a whole class "
    "can end up in one set. Shuffle first.",
    {"rng.permutation": "np.arange"},
)
three_way_split.wrong_edit(
    "labels_left_behind",
    "The rows have parted from their labels. Shuffle once, and use the same row numbers on both "
    "arrays.",
    {"return": "labels = rng.permutation(labels)\nreturn"},
)
three_way_split.wrong_edit(
    "sets_overlap",
    "The sizes are right, but some examples are in two sets, so the network would be examined on "
    "rows that it had studied. Shuffle once, and let each slice start where the last one ended.",
    {"n_val : n_val + n_test": ":n_test"},
)
three_way_split.wrong_edit(
    "trains_on_everything",
    "Your training set still holds every example. Held-out rows have to be taken out of it.",
    {"order[n_val + n_test :]": "order"},
)
three_way_split.wrong_edit(
    "test_left_in_training",
    "You took the validation rows out of the training set, but left the test rows in.",
    {"n_val + n_test :": "n_val:"},
)
three_way_split.wrong_edit(
    "val_and_test_swapped",
    "The second and third sets have each other's sizes. The order is train, val, test.",
    {"val, test, train =": "test, val, train ="},
)
three_way_split.wrong_edit(
    "training_last",
    "Your training set comes last. The order is train, val, test.",
    {"val, test, train =": "train, val, test ="},
)
three_way_split.wrong_edit(
    "count_for_end",
    "Your test set is too small. A slice needs the place where it ends, and `n_test` is only its "
    "length.",
    {": n_val + n_test": ": n_test"},
)


ONE_LAYER = (np.array([[3.0], [-1.0]]), np.array([2.0]))
FIRST_OF_TWO = (np.array([[1.0, -2.0, 0.5], [0.0, 4.0, -1.5]]), np.array([1.0, -3.0, 0.5]))
LAST_OF_TWO = (np.array([[2.0], [-0.5], [1.0]]), np.array([-4.0]))


@sheet.exercise(
    cases=[
        {"layers": [ONE_LAYER], "l2": 0.1},
        {"layers": [FIRST_OF_TWO, LAST_OF_TWO], "l2": 0.003},
        {"layers": [ONE_LAYER], "l2": 0},
        {"layers": [FIRST_OF_TWO, LAST_OF_TWO, (np.array([[0.5, 6.0]]), np.ones(2))], "l2": 0.5},
    ],
    hints=[
        "`for W, b in layers:` visits each layer. Keep a running total. Do you need `b` at all?",
        "`W**2` squares every entry, and `np.sum` adds up a whole array. Scale the grand total "
        "once, after the loop.",
    ],
)
def l2_penalty(layers: list[Pair], l2: float) -> float:
    """Return the L2 penalty of a whole network, as one number.

    layers is a list with one (W, b) pair of arrays for each layer. Leave them unchanged.
    """
    return l2 / 2 * sum(np.sum(W**2) for W, b in layers)


l2_penalty.wrong_edit(
    "half_left_out",
    "That is twice the penalty. What is `l2` divided by?",
    {" / 2": ""},
)
l2_penalty.wrong_edit(
    "biases_fined",
    "You fined the biases too. A bias slides a boundary without making it any sharper, so it goes "
    "free.",
    {" for": " + np.sum(b**2) for"},
)
l2_penalty.wrong_edit(
    "squares_the_sum",
    "You added up and then squared, so a weight of 3 and a weight of −3 would cancel. Square each "
    "weight first.",
    {"W**2)": "W) ** 2"},
)
l2_penalty.wrong_edit(
    "mean_for_sum",
    "You took the mean of the squares. The loss is a mean over examples, but the penalty is a sum "
    "over weights.",
    {"np.sum": "np.mean"},
)
l2_penalty.wrong_edit(
    "first_layer_only",
    "Only the first layer is counted. Is `return` inside your loop?",
    {"layers": "layers[:1]"},
)
l2_penalty.wrong_edit(
    "last_layer_only",
    "Only the last layer is counted. Does your loop add to the total, or replace it?",
    {"layers": "layers[-1:]"},
)
l2_penalty.wrong_edit(
    "norms_not_squared",
    "A norm ends with a square root. The penalty is the sum of the squares, with no root.",
    {"np.sum(W**2)": "np.linalg.norm(W)"},
)
l2_penalty.wrong_edit(
    "no_strength",
    "The strength is missing. It is the argument `l2`: the letter L, then a 2.",
    {"l2": "1"},
)
l2_penalty.wrong_edit(
    "strength_of_the_example",
    "0.1 was only the example's strength. Use the `l2` that you are given.",
    {"l2": "0.1"},
)
l2_penalty.wrong_edit(
    "sizes_not_squares",
    "You added up the weights' sizes. That is a different guard, called L1. L2 squares them.",
    {"W**2": "abs(W)"},
)


def gradient_case(layer: Pair, l2: float) -> dict[str, Any]:
    (W, b), rng = layer, np.random.RandomState(0)
    dW, db = (rng.uniform(-1, 1, each.shape).round(1) for each in layer)
    return {"W": W, "b": b, "dW": dW, "db": db, "l2": l2}


@sheet.exercise(
    cases=[
        gradient_case(ONE_LAYER, 0.1),
        gradient_case(FIRST_OF_TWO, 0.03),
        gradient_case(LAST_OF_TWO, 0),
    ],
    parts=["dW", "db"],
    hints=[
        "Look at the nudging cell above. With `l2` at 0.1, how do you get from each weight to its "
        "slope? Try that cell with another `l2`.",
        "The slope of a sum is the sum of the slopes, so add the penalty's slope to `dW`. Does the "
        "penalty change at all when a bias does?",
    ],
)
def l2_gradients(W: Array, b: Array, dW: Array, db: Array, l2: float) -> Pair:
    """Return one layer's new dW and db: the gradients of the loss plus the L2 penalty.

    The dW and db that you are given come from backpropagation, and are for the loss alone.
    Leave the arguments unchanged.
    """
    return dW + l2 * W, db


l2_gradients.wrong_edit(
    "twice_too_strong",
    "The pull is twice too strong. The slope of w² is 2w, but the penalty has a half in it.",
    {"l2": "2 * l2"},
)
l2_gradients.wrong_edit(
    "half_as_strong",
    "The pull is half what it should be. The penalty has a half in it, but the slope of w² is 2w.",
    {"l2": "l2 / 2"},
)
l2_gradients.wrong_edit(
    "biases_pulled",
    "`dW` is right, but you pulled on the biases too. They are not in the penalty.",
    {"db": "db + l2 * b"},
)
l2_gradients.wrong_edit(
    "pushes_outwards",
    "Your sign makes the weights grow. The step subtracts the gradient, so the gradient itself "
    "should point away from zero.",
    {"dW +": "dW -"},
)
l2_gradients.wrong_edit(
    "loss_forgotten",
    "That is the penalty's gradient alone, so the network would shrink and never learn. Where did "
    "`dW` go?",
    {"dW + ": ""},
)
l2_gradients.wrong_edit(
    "scales_the_gradient",
    "You added a share of `dW`. The penalty depends on the weights, and knows nothing of the data.",
    {"* W": "* dW"},
)
l2_gradients.wrong_edit(
    "adds_the_penalty",
    "You added the penalty itself, with its square. The gradient needs its slope.",
    {"* W": "* W**2 / 2"},
)
l2_gradients.wrong_edit(
    "strength_of_the_example",
    "0.1 was only the example's strength. Use the `l2` that you are given.",
    {"l2": "0.1"},
)


sheet.question(
    "loss_up_accuracy_level",
    "Over 1,000 epochs the validation loss triples, while validation accuracy stays at 85%. What "
    "has changed?",
    right=(
        "The network has grown surer of its wrong answers.",
        "Accuracy asks only which class came top. The loss asks how much probability the true "
        "class got, and on the missed points that keeps falling.",
    ),
    wrong=[
        (
            "The network is getting more of the points wrong.",
            "Then the accuracy would fall. It misses about as many as before, so each miss must "
            "be costing more.",
        ),
        (
            "The learning rate is too high, and training has diverged.",
            "Diverging shows in the training loss too. Here the optimizer is doing its job very "
            "well. It is the job that is not quite what we want.",
        ),
        (
            "The network has begun to memorise the validation points.",
            "It never learns from them. If it did, their loss would fall.",
        ),
    ],
)

sheet.question(
    "both_losses_high",
    "A three-class network ends with a training loss of 0.80 and a validation loss of 0.82. Its "
    "L2 is 0.03. What would you try next?",
    right=(
        "Less L2, since it cannot even fit the points that it has seen.",
        "Blind guessing scores 1.1, so 0.8 is poor, and there is no gap to close. It is "
        "underfitting. Loosen the guard.",
    ),
    wrong=[
        (
            "More L2, since the validation loss is the higher of the two.",
            "It usually is a little higher. Look at the size of the gap, and then at the size of "
            "the losses.",
        ),
        (
            "Nothing, since losses this close mean the job is done.",
            "A network that ignores its inputs has no gap either. We want a low validation loss, "
            "and a small gap does not promise one.",
        ),
        (
            "More data, since that is the best cure for overfitting.",
            "It is, but this network is not overfitting. It does badly on the data it already has.",
        ),
    ],
)

sheet.question(
    "choosing_l2",
    "You train five networks, each with a different L2. How do you pick one?",
    right=(
        "By the lowest validation loss.",
        "That is what the validation set is for. Then score the winner once on the test set, and "
        "report that figure.",
    ),
    wrong=[
        (
            "By the lowest training loss.",
            "That favours the least L2, since the penalty gets in the way of fitting the training "
            "points. It cannot see overfitting.",
        ),
        (
            "By the lowest loss on the test set.",
            "Then the test set has had a say, and no set is left to give the winner a fair score.",
        ),
        (
            "By the smallest sum of squared weights.",
            "That favours the most L2. A network of zeros would win, and it knows nothing.",
        ),
    ],
)
