"""Lesson 17: your own library."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.catalogue import standard_worksheet
from spiralkit.exercises.worksheet import Function, Worksheet
from spiralkit.lessons._shared.cases import network_case

sheet = Worksheet(17)

DIGITS_READ = sheet.goal("digits_read", "read 96% of the validation digits.")

Net = list[Array]
Examples = tuple[Array, Array]


def earlier(lesson: int, name: str) -> Function:
    return next(each.function for each in standard_worksheet(lesson).exercises if each.name == name)


relu, dense, dense_backward = earlier(2, "relu"), earlier(5, "dense"), earlier(6, "dense_backward")
one_hot, softmax = earlier(10, "one_hot"), earlier(10, "softmax")
shuffled_batches, adam_step = earlier(11, "shuffled_batches"), earlier(12, "adam_step")
sparse_losses = earlier(14, "sparse_losses")
dropout, should_stop = earlier(15, "dropout"), earlier(15, "should_stop")


def small_network(examples: int, *sizes: int) -> tuple[Array, Net]:
    x, weights, biases = network_case(examples, *sizes).values()
    return x, [array for layer in zip(weights, biases) for array in layer]


def forward_case(dropout_rate: float, x: Array, net: Net) -> dict[str, Any]:
    return {"x": x, "net": net, "dropout_rate": dropout_rate, "rng": np.random.RandomState(0)}


def trail_properties(
    result: Any, x: Array, net: Net, dropout_rate: float, rng: Any
) -> dict[str, Any]:
    """Without dropout, the numbers. With it, what holds whichever neurons were dropped."""
    inputs, logits = result
    found: dict[str, Any] = {"the length of `inputs`": len(inputs)}
    if not dropout_rate:
        return found | {f"`inputs[{i}]`": a for i, a in enumerate(inputs)} | {"`logits`": logits}
    found["whether `inputs[0]` is `x`, with nothing dropped"] = np.array_equal(inputs[0], x)
    for i in range(1, len(inputs)):
        whole = relu(dense(inputs[i - 1], *net[2 * i - 2 : 2 * i]))
        factors = np.asarray(inputs[i])[whole > 0] / whole[whole > 0]
        found[f"what dropout multiplied `inputs[{i}]` by"] = np.unique(factors.round(4))
    last = dense(inputs[-1], *net[-2:])
    found["whether `inputs[-1]` is what the last layer turned into `logits`"] = np.allclose(
        logits, last
    )
    return found


@sheet.exercise(
    cases=[
        forward_case(0, *small_network(2, 2, 3, 2)),
        forward_case(0, *small_network(2, 3, 2)),
        forward_case(0, *small_network(3, 2, 4, 3, 5, 2)),
        forward_case(0.2, *small_network(40, 2, 6, 5, 3)),
    ],
    summary=trail_properties,
    hints=[
        "`net[0::2]` is the list of weights and `net[1::2]` the list of biases. Lesson 05's "
        "`forward_pass` has the same loop: every layer but the last, and then the last.",
        "Start with `inputs = [x]`. Each hidden layer reads `inputs[-1]`, and appends what it "
        "hands on.",
        "What it hands on is `dense`, then `relu`, then `dropout`. The last layer is `dense` "
        "alone, and its result is not appended.",
    ],
)
def deep_forward(x: Array, net: Net, dropout_rate: float, rng: Any) -> tuple[list[Array], Array]:
    """Go forward through any number of layers. Return inputs, logits.

    net is [W1, b1, W2, b2, ...]. Each layer but the last is followed by ReLU, and then dropout.
    inputs is a list of what each layer was given, so it starts with x and has one array a layer.
    """
    weights, biases = net[0::2], net[1::2]
    inputs = [x]
    for W, b in zip(weights[:-1], biases[:-1]):
        a = relu(dense(inputs[-1], W, b))
        inputs.append(dropout(a, dropout_rate, rng))
    return inputs, dense(inputs[-1], weights[-1], biases[-1])


LAST_LAYER = "dense(inputs[-1], weights[-1], biases[-1])"
deep_forward.wrong_edit(
    "no_relu", "The hidden layers have no bend. Put each one's scores through `relu`.", {"relu": ""}
)
deep_forward.wrong_edit(
    "tanh", "That is lesson 05's tanh. This network uses `relu`.", {"relu": "np.tanh"}
)
deep_forward.wrong_edit(
    "logits_bent",
    "The last layer went through ReLU too. Logits must be free to go below 0.",
    {LAST_LAYER: f"relu({LAST_LAYER})"},
)
deep_forward.wrong_edit(
    "logits_dropped",
    "The logits went through dropout. It is for hidden layers only.",
    {LAST_LAYER: f"dropout({LAST_LAYER}, dropout_rate, rng)"},
)
deep_forward.wrong_edit(
    "no_dropout",
    "`inputs` shows no sign of dropout. Keep each layer's activations as they are after it, since "
    "that is what the next layer is given.",
    {"dropout(a, dropout_rate, rng)": "a"},
)
deep_forward.wrong_edit(
    "x_left_out",
    "`inputs` is one short. The first layer is given `x`, and its gradient will need that.",
    {"return inputs,": "return inputs[1:],"},
)
deep_forward.wrong_edit(
    "logits_kept",
    "`inputs` is one too long. No layer is given the logits, so leave them out.",
    {"return inputs,": f"return [*inputs, {LAST_LAYER}],"},
)
deep_forward.wrong_edit(
    "kept_too_soon",
    "You put each layer's numbers on the trail too soon. The next layer is given them after both "
    "ReLU and dropout, so append them then.",
    {
        "inputs = [x]": "inputs, early = [x], [x]",
        "inputs.append(": "early.append(dense(inputs[-1], W, b))\n    inputs.append(",
        "return inputs,": "return early,",
    },
    {
        "inputs = [x]": "inputs, early = [x], [x]",
        "inputs.append(": "early.append(a)\n    inputs.append(",
        "return inputs,": "return early,",
    },
)
deep_forward.wrong_edit(
    "last_input_left_out",
    "`inputs` is one short. The last layer is given something too, so append that before you work "
    "out the logits.",
    {"return inputs,": "return inputs[:-1],"},
)
deep_forward.remind(
    r"index out of range|to unpack",
    "`net` is one flat list, with two arrays for each layer. So there are `len(net) // 2` layers, "
    "and layer `i` has `net[2 * i]` and `net[2 * i + 1]`.",
)
deep_forward.remind(
    r"matmul|broadcast",
    "Layer `i` has `net[2 * i]` and `net[2 * i + 1]`, since `net` is one flat list. Only the "
    "first layer is given `x`. Each of the others is given what the layer before it handed on.",
)


def backward_case(dropout_rate: float, x: Array, net: Net) -> dict[str, Any]:
    inputs, logits = deep_forward(x, net, dropout_rate, np.random.RandomState(1))
    dlogits = np.random.RandomState(2).choice([-0.3, -0.1, 0.2, 0.4], logits.shape)
    return {"inputs": inputs, "net": net, "dlogits": dlogits, "dropout_rate": dropout_rate}


def by_layer(result: Any, net: Net, **_: Any) -> dict[str, Any]:
    """Name each gradient, from the last layer back, so that the first fault is the one shown."""
    if all(isinstance(each, list | tuple) and np.ndim(each[0]) == 2 for each in result):
        return {"the shapes of the gradients": "a list for each layer"}
    named = {f"`d{'Wb'[i % 2]}{i // 2 + 1}`": each for i, each in enumerate(result)}
    shapes = str([np.shape(each) for each in result])
    return {"the shapes of the gradients": shapes} | dict(reversed(named.items()))


@sheet.exercise(
    cases=[
        backward_case(0, *small_network(2, 3, 2)),
        backward_case(0, *small_network(2, 2, 3, 2)),
        backward_case(0, *small_network(3, 2, 4, 3, 5, 2)),
        backward_case(0.2, *small_network(4, 2, 6, 5, 3)),
    ],
    summary=by_layer,
    hints=[
        "With `dz = dlogits` to start, visit the layers with `for i in "
        "reversed(range(len(inputs)))`. Layer `i` was given `inputs[i]`, and has `net[2 * i]`.",
        "`dense_backward` gives you dW, db and the gradient for `inputs[i]`. You meet the layers "
        "last first, so put each dW and db at the front of your list.",
        "The next `dz` is that third gradient, times `(inputs[i] > 0)`, divided by "
        "`(1 - dropout_rate)`.",
    ],
)
def deep_backward(inputs: list[Array], net: Net, dlogits: Array, dropout_rate: float) -> Net:
    """Go backward through any number of layers. Return [dW1, db1, dW2, db2, ...], to match net.

    inputs came from deep_forward, at this dropout_rate. dlogits is already divided by n.
    Leave the arguments unchanged.
    """
    gradients: list = []
    dz = dlogits
    for i in reversed(range(len(inputs))):
        dW, db, da = dense_backward(inputs[i], net[2 * i], dz)
        gradients = [dW, db] + gradients
        dz = da * (inputs[i] > 0) / (1 - dropout_rate)
    return gradients


deep_backward.wrong_edit(
    "last_layer_first",
    "Your list has the last layer first. It must match `net`, so add each pair at the front.",
    {"[dW, db] + gradients": "gradients + [dW, db]"},
)
deep_backward.wrong_edit(
    "bias_first",
    "Each db comes before its dW. If you reversed the whole list, that turned the pairs round too.",
    {"[dW, db]": "[db, dW]"},
)
deep_backward.wrong_edit(
    "no_gate",
    "The gradient passes back through neurons that put out 0. They should stop it.",
    {" * (inputs[i] > 0)": ""},
    {"> 0": ">= 0"},
)
deep_backward.wrong_edit(
    "gate_on_gradient",
    "You put the gradient through ReLU. The gate is open where the activation was above 0, "
    "whatever the gradient's sign.",
    {"inputs[i] > 0": "da > 0"},
)
deep_backward.wrong_edit(
    "times_activation",
    "You multiplied by the activation. You want its slope, which is the same for all above 0.",
    {"(inputs[i] > 0)": "inputs[i]"},
)
deep_backward.wrong_edit(
    "no_boost",
    "It is right until there is dropout. The survivors were boosted on the way forward, so their "
    "gradients get the same boost.",
    {" / (1 - dropout_rate)": ""},
)
deep_backward.wrong_edit(
    "boost_undone",
    "You multiplied by `1 - dropout_rate`. Going back does not undo a link: it multiplies by the "
    "link's slope, which is the boost itself.",
    {"/ (1 -": "* (1 -"},
)
deep_backward.wrong_edit(
    "divided_again",
    "You divided by the number of examples. `dlogits` has had that done already.",
    {"= dlogits": "= dlogits / len(dlogits)"},
)
deep_backward.wrong_edit(
    "slope_alone",
    "Your `dz` is only the slope through the two gates. Multiply it by the gradient that came "
    "back, the third thing that `dense_backward` returns.",
    {"dz = da * ": "dz = "},
)
deep_backward.wrong_edit(
    "always_the_tables_boost",
    "A boost of 1.25 suits only the table's rate of 0.2. In general it is `1 / (1 - "
    "dropout_rate)`.",
    {"/ (1 - dropout_rate)": "* 1.25"},
)
deep_backward.wrong_edit(
    "in_pairs",
    "You have a pair for each layer. `net` is one flat list, so join each pair on with `+`: `[dW, "
    "db] + gradients`.",
    {"[dW, db] +": "[[dW, db]] +"},
)
deep_backward.wrong_edit(
    "boost_added",
    "Your boost is `1 + dropout_rate`, which is close but not right. At a rate of 0.2 it is 1 / "
    "0.8, or 1.25.",
    {"/ (1 -": "* (1 +"},
)
deep_backward.remind(
    r"index out of range|matmul|broadcast",
    "There are `len(inputs)` layers. Layer `i` was given `inputs[i]`, and its weights are `net[2 "
    "* i]`. The `dx` that it passes back has the shape of `inputs[i]`, which is also what gates "
    "it.",
)


def fit_case(
    rows: list[int], labels: list[int], epochs: int, size: int, dropout_rate: float = 0
) -> dict[str, Any]:
    """Train on these rows of four. Validation has all four, so its loss can turn and climb."""
    x = np.array([[1.0, 2.0], [-1.0, 1.5], [2.0, -1.0], [1.0, 1.0]])
    net = [np.array([[0.5, -0.4, 0.3], [0.2, 0.6, -0.5]]), np.array([0.1, 0.2, 0.3])]
    classes = max(1, *labels) + 1
    W2 = np.array([[-0.6, 0.4, 0.1], [0.5, -0.3, -0.2], [0.2, 0.7, 0.4]])
    net += [W2[:, :classes], np.array([0.1, -0.1, 0.2])[:classes]]
    data = {"net": net, "train": (x[rows], np.array(labels)), "val": (x, np.array([0, 1, 0, 1]))}
    settings = {"epochs": epochs, "size": size, "rate": 0.1, "dropout_rate": dropout_rate}
    patience = 2 if epochs > 12 else epochs
    return data | settings | {"patience": patience, "rng": np.random.RandomState(0)}


def fit_properties(result: Any, **case: Any) -> dict[str, Any]:
    """Where the shuffle and dropout can make no difference, the numbers. Elsewhere, their marks."""
    best, losses = result
    (x, _), (val_x, val_labels) = case["train"], case["val"]
    found: dict[str, Any] = {"the number of `losses`": len(losses)}

    def in_order(order: Array) -> list[float]:
        fixed = SimpleNamespace(permutation=lambda _: order, random=np.ones)
        return fit(**case | {"dropout_rate": 0, "rng": fixed})[1]

    if case["dropout_rate"]:
        unguarded = in_order(np.arange(len(x)))
        found["whether training used dropout"] = not np.allclose(losses, unguarded, 0.01)
    elif case["size"] == 1:
        stale = (
            np.allclose(losses, in_order(np.array(order)), 0.002) for order in ([0, 1], [1, 0])
        )
        found["whether each epoch was shuffled afresh"] = not any(stale)
    else:
        found["`losses`"] = losses
    score = sparse_losses(deep_forward(val_x, best, 0, case["rng"])[1], val_labels).mean()
    label = "whether `best`, with dropout off, scores the lowest of your `losses`"
    return found | {label: np.isclose(score, min(losses))}


@sheet.exercise(
    cases=[
        fit_case([0, 1, 2], [0, 1, 0], epochs=1, size=3),
        fit_case([0, 1, 2], [0, 1, 0], epochs=3, size=3),
        fit_case([0] * 5, [0] * 5, epochs=2, size=2),
        fit_case([0, 1, 2], [0, 1, 0], epochs=20, size=3),
        fit_case([0, 1, 2], [0, 1, 0], epochs=4, size=3, dropout_rate=0.5),
        fit_case([0, 1], [0, 1], epochs=12, size=1),
        fit_case([0, 1, 2], [0, 1, 2], epochs=2, size=3),
    ],
    summary=fit_properties,
    tolerance=2e-3,
    hints=[
        "Before the loops: `net = list(net)`, a list of means and a list of mean squares (each "
        "`[np.zeros(w.shape) for w in net]`), `step = 0` and `losses = []`.",
        "For each batch: `deep_forward`; then `dlogits` is `softmax(logits)` minus "
        "`one_hot(labels, logits.shape[1])`, over `len(x)`; then `deep_backward`; add 1 to `step`.",
        "Then, for each `i` in `range(len(net))`: `net[i], means[i], squares[i] = adam_step(...)`.",
        "After an epoch's batches: go forward on the validation set at a dropout rate of 0, and "
        "append the mean of `sparse_losses`. If it is the lowest yet, `best = list(net)`. Then "
        "`break` if `should_stop` says so.",
    ],
)
def fit(
    net: Net,
    train: Examples,
    val: Examples,
    epochs: int,
    size: int,
    rate: float,
    dropout_rate: float,
    patience: int,
    rng: Any,
) -> tuple[Net, list[Any]]:
    """Train with Adam, on shuffled batches of this size, for at most this many epochs.

    train and val are pairs, (x, labels), where labels holds class numbers. Leave net unchanged.
    Return best, losses. losses has the validation loss after each epoch, with dropout off.
    best is the network as it was at the lowest of them. Stop early when patience runs out.
    """
    net = list(net)
    means = [np.zeros(w.shape) for w in net]
    squares = [np.zeros(w.shape) for w in net]
    step, losses = 0, []
    for _ in range(epochs):
        for x, labels in shuffled_batches(train[0], train[1], size, rng):
            inputs, logits = deep_forward(x, net, dropout_rate, rng)
            dlogits = (softmax(logits) - one_hot(labels, logits.shape[1])) / len(x)
            gradients = deep_backward(inputs, net, dlogits, dropout_rate)
            step += 1
            for i in range(len(net)):
                moved = adam_step(net[i], gradients[i], means[i], squares[i], step, rate)
                net[i], means[i], squares[i] = moved

        inputs, logits = deep_forward(val[0], net, 0, rng)
        losses.append(np.mean(sparse_losses(logits, val[1])))
        if np.argmin(losses) == len(losses) - 1:
            best = list(net)
        if should_stop(losses, patience):
            break
    return best, losses


fit.wrong_edit(
    "step_stuck",
    "Adam is told that every step is the first. Count the batches, across all the epochs.",
    {"step += 1": "step = 1"},
)
fit.wrong_edit(
    "step_is_epoch",
    "Your `step` counts epochs. Adam's correction needs the number of updates: one for each batch.",
    {"step += 1": "step = len(losses) + 1"},
)
fit.wrong_edit(
    "step_for_each_array",
    "Your `step` goes up for every array. They all take the same step, so count once a batch.",
    {"step, rate": "(step - 1) * len(net) + i + 1, rate"},
)
fit.wrong_edit(
    "adam_forgets",
    "Adam's averages are 0 at every step. Keep the two that `adam_step` returns, for each array.",
    {"net[i], means[i], squares[i] = moved": "net[i] = moved[0]"},
)
fit.wrong_edit(
    "climbs",
    "The network is learning to be wrong. `dlogits` is probability minus label, in that order.",
    {"/ len(x)": "/ -len(x)"},
)
fit.wrong_edit(
    "not_divided_by_batch",
    "Divide `dlogits` by the number of examples in this very batch. That is not always `size`, "
    "since the last batch may be short.",
    {" / len(x)": ""},
    {"/ len(x)": "/ size"},
)
fit.wrong_edit(
    "classes_from_labels",
    "You counted the classes from the labels, but some classes may be missing from them. The "
    "logits always have a column for each: `logits.shape[1]`.",
    {"logits.shape[1]": "labels.max() + 1"},
)
fit.wrong_edit(
    "one_list_for_both",
    "Adam's means and mean squares are one list with two names, so each overwrites the other. "
    "Make two lists.",
    {"squares = [np.zeros(w.shape) for w in net]": "squares = means"},
)
fit.wrong_edit(
    "last_not_best",
    "You return the network as it ended, not as it was at its best. `best = net` is only a second "
    "name for a list that goes on changing. `list(net)` makes a new one.",
    {"best = list(net)": "best = net"},
)
fit.wrong_edit(
    "never_stops",
    "It runs every epoch, though patience ran out. Ask `should_stop` after each.",
    {"break": "pass"},
)
fit.wrong_edit(
    "scored_on_training",
    "Those are the training set's losses. Early stopping has to watch the validation set.",
    {"val[0]": "train[0]", "val[1]": "train[1]"},
)
fit.wrong_edit(
    "scored_with_dropout",
    "Dropout is still on when you score. Give `deep_forward` a rate of 0 for the validation set.",
    {"net, 0, rng": "net, dropout_rate, rng"},
)
fit.wrong_edit(
    "trained_without_dropout",
    "`dropout_rate` makes no difference to your training. Pass it forward and backward.",
    {"dropout_rate": "0"},
)
fit.wrong_edit(
    "shuffled_once",
    "Every epoch has the same batches. Call `shuffled_batches` inside the loop over epochs.",
    {
        "step, losses =": "batches = shuffled_batches(*train, size, rng)\nstep, losses =",
        "shuffled_batches(train[0], train[1], size, rng)": "batches",
    },
)
fit.wrong_edit(
    "never_moves",
    "The network never changes. `adam_step` alters nothing, so store what it returns in the lists "
    "themselves: `net[i], means[i], squares[i] = ...`. Assigning to a loop's variable does not "
    "do that.",
    {"net[i], means[i], squares[i] = moved": "pass"},
)
AFRESH = "means, squares = [0 * w for w in net], [0 * w for w in net]"
fit.wrong_edit(
    "adam_restarts",
    "Adam starts afresh in every epoch. Make its averages and its count of steps once, before the "
    "loop over epochs.",
    {"for x, labels in": f"{AFRESH}\n    for x, labels in"},
    {"for x, labels in": f"{AFRESH}\n    step = 0\n    for x, labels in"},
    {"for x, labels in": "step = 0\n    for x, labels in"},
)


sheet.question(
    "what_backward_needs",
    "`deep_forward` keeps every layer's input. When could it throw each one away as soon as the "
    "next had been worked out?",
    right=(
        "When the network is only predicting.",
        "They are kept for the backward pass, where each dW needs its layer's input. That is one "
        "reason why training takes more memory than predicting does.",
    ),
    wrong=[
        (
            "When the dropout rate is 0.",
            "The gate would still need them, and so would every dW.",
        ),
        (
            "When the optimizer is plain SGD.",
            "Every optimizer needs the gradients, and the gradients need the inputs.",
        ),
        (
            "When each batch has just one example in it.",
            "The arrays would be smaller, but dW is still the input times dz.",
        ),
    ],
)

sheet.question(
    "swap_the_optimizer",
    "You want your library to train with momentum in place of Adam. Which of today's functions "
    "must change?",
    right=(
        "Only fit, which takes the steps.",
        "The other two find the gradients, and never learn what is done with them. Parts that "
        "know little about each other are easy to swap.",
    ),
    wrong=[
        (
            "Only deep_backward, for its gradients.",
            "A gradient is a fact about the loss. It is the same whichever optimizer receives it.",
        ),
        (
            "Both fit and deep_backward.",
            "The velocity is built from gradients after `deep_backward` has returned them.",
        ),
        (
            "All three of them.",
            "Look at what `deep_forward` is given. Nothing there has to do with an optimizer.",
        ),
    ],
)

sheet.question(
    "swap_the_bend",
    "You change `relu` to `np.tanh` in `deep_forward`, and touch nothing else. What happens when "
    "you call `fit`?",
    right=(
        "It runs, but with wrong gradients for the hidden layers.",
        "`deep_backward` still uses ReLU's slope. The shapes all fit, so nothing complains. Lesson "
        "07's check would catch it, and lesson 19 makes such a slip impossible.",
    ),
    wrong=[
        (
            "It stops with an error, since the two passes disagree.",
            "NumPy can see only shapes, and those are the same as before.",
        ),
        (
            "It runs correctly, as the backward pass follows the forward one.",
            "Nothing ties them together. You wrote ReLU's slope into `deep_backward` yourself.",
        ),
        (
            "It runs, but no weight ever moves.",
            "The last layer's gradients are still right, and the others are wrong but not 0.",
        ),
    ],
)
