"""Lesson 05: hidden layers."""

from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.worksheet import Worksheet
from spiralkit.lessons._shared.cases import layer_case, network_case
from spiralkit.lessons._shared.puzzles import CORNERS

sheet = Worksheet(5)

THIN_SPIRAL = sheet.goal(
    "thin_spiral", "95% accuracy on the spiral, with a width of no more than 3."
)


@sheet.exercise(
    cases=[layer_case(1, 2, 2), layer_case(2, 2, 2), layer_case(4, 2, 3), layer_case(2, 3, 1)],
    hints=[
        "Each entry of the answer pairs a row of `x` with a column of `W`: multiply, and add up. "
        "One operator from lesson 00 does that for every pair.",
        "(examples, inputs) @ (inputs, outputs) gives (examples, outputs). Broadcasting will add "
        "`b` to every row.",
    ],
)
def dense(x: Array, W: Array, b: Array) -> Array:
    """Return every neuron's score for every example, with shape (examples, outputs).

    x is (examples, inputs), W is (inputs, outputs) and b is (outputs,). Apply no activation.
    """
    return x @ W + b


@dense.mistake("The biases are missing. Each neuron adds its own.")
def no_biases(x: Array, W: Array, b: Array) -> Array:
    return x @ W


@dense.mistake(
    "You took a row of `W` as a neuron. Here each neuron is a column: `x` goes on the left of "
    "`@`, and `W`, with no `.T`, on the right."
)
def rows_as_neurons(x: Array, W: Array, b: Array) -> Array:
    return x @ W.T + b


@dense.mistake("`@` takes rows from its left and columns from its right. Which has the examples?")
def wrong_way_round(x: Array, W: Array, b: Array) -> Array:
    return W @ x + b


@dense.mistake("`*` multiplies entry by entry, and adds nothing up. Which operator does both?")
def star_for_at(x: Array, W: Array, b: Array) -> Array:
    return x * W + b


@dense.mistake(
    "You squashed the scores. Leave that to the caller: the last layer will not want it."
)
def squashed(x: Array, W: Array, b: Array) -> Array:
    return np.tanh(x @ W + b)


@sheet.exercise(
    cases=[
        network_case(1, 2, 2, 1),
        network_case(3, 2, 4, 3, 1),
        network_case(2, 3, 2),
        network_case(2, 2, 2, 2, 2),  # No shape gives away which layer is the last.
    ],
    hints=[
        "Keep one variable for whatever is flowing through. It starts as `x`, and each layer "
        "replaces it.",
        "`zip(weights, biases)` hands you one layer's `W` and `b` at a time. The last layer is the "
        "odd one out: `weights[:-1]` is all but the last, and `weights[-1]` is the last.",
        "Loop over the hidden layers, with `dense` and then `np.tanh`. After the loop, call "
        "`dense` once more.",
    ],
)
def forward_pass(x: Array, weights: list[Array], biases: list[Array]) -> Array:
    """Return the network's logits, with shape (examples, outputs).

    weights and biases are lists with one W and one b for each layer, first layer first.
    There may be any number of layers. Each but the last is followed by tanh.
    """
    a = x
    for W, b in zip(weights[:-1], biases[:-1]):
        a = np.tanh(dense(a, W, b))
    return dense(a, weights[-1], biases[-1])


NOT_PASSED_ON = "Each layer should get the activations of the one before, and not the original `x`."


forward_pass.wrong_edit(
    "never_squashed",
    "There is no tanh between your layers, so they collapse into one straight line.",
    {"np.tanh": ""},
)
forward_pass.wrong_edit(
    "last_squashed",
    "You put tanh after the last layer too. Logits need to be free to grow large.",
    {"return dense(": "return np.tanh(dense(", "biases[-1])": "biases[-1]))"},
)
forward_pass.wrong_edit(
    "probabilities",
    "Those are probabilities. Stop at the logits, and leave the sigmoid to the loss.",
    {"return dense(": "return 1 / (1 + np.exp(-dense(", "biases[-1])": "biases[-1])))"},
)
forward_pass.wrong_edit(
    "sigmoid_inside",
    "Your hidden layers use the sigmoid. This network uses `np.tanh`.",
    {"np.tanh(dense(a, W, b))": "1 / (1 + np.exp(-dense(a, W, b)))"},
)
forward_pass.wrong_edit(
    "bias_after_squash",
    "You add the bias after the tanh. It belongs inside, in the score.",
    {"W, b))": "W, 0)) + b"},
)
forward_pass.wrong_edit(
    "last_layer_missing",
    "You stop at the last hidden layer. The output layer comes after it.",
    {"dense(a, weights[-1], biases[-1])": "a"},
)
forward_pass.wrong_edit(
    "first_layer_only",
    "You hand back the first layer's scores. Is `return` inside your loop?",
    {"dense(a, weights[-1], biases[-1])": "dense(x, weights[0], biases[0])"},
)
forward_pass.wrong_edit(
    "inputs_squashed",
    "You put tanh on `x` itself. It comes after a layer, and not before the first.",
    {"a = x": "a = np.tanh(x)"},
)
forward_pass.wrong_edit(
    "first_activations",
    "You hand back the first layer's activations. Is `return` inside your loop?",
    {"dense(a, weights[-1], biases[-1])": "np.tanh(dense(x, weights[0], biases[0]))"},
)
forward_pass.wrong_edit("never_passed_on", NOT_PASSED_ON, {"dense(a,": "dense(x,"})
forward_pass.wrong_edit("passed_on_once", NOT_PASSED_ON, {"dense(a, W": "dense(x, W"})
forward_pass.wrong_edit(
    "two_layers_only",
    "That works for exactly two layers. Use a loop, so that any number will do.",
    {"[:-1]": "[:1]", "[-1]": "[1]"},
)


def properties(parameters: Any) -> dict[str, str]:
    """What any right network has in common with any other."""
    W1, b1, W2, b2 = arrays = [np.array(each, dtype=float) for each in parameters]
    shapes = tuple(array.shape for array in arrays)
    found = {"the shapes of W1, b1, W2 and b2": str(shapes)[1:-1]}
    if shapes == ((2, 2), (2,), (2, 1), (1,)):
        logits = forward_pass(CORNERS, [W1, W2], [b1, b2])[:, 0]
        verdicts = ", ".join("on" if logit > 0 else "off" for logit in logits)
        found["the light at (−1, −1), (−1, 1), (1, −1) and (1, 1)"] = verdicts
    return found


@sheet.exercise(
    cases=[{}],
    summary=properties,
    hints=[
        "Work out x₁ + x₂ at each of the four corners. For which totals is the light on?",
        "The total is −2, 0 or 2, and only the middle one is wanted. That is the peach again: too "
        "little, just right, too much.",
        "Give each hidden neuron the same weight for both switches, so that it sees their total. "
        "Choose biases so that one turns over at a total of −1 and the other at 1. The output "
        "neuron can be the peach's. Remember that each neuron is a column.",
    ],
)
def xor_by_hand() -> tuple[Array, Array, Array, Array]:
    """Return W1, b1, W2, b2 for a network with two hidden tanh neurons that works the light.

    Their shapes are (2, 2), (2,), (2, 1) and (1,). Each switch is -1 or 1.
    The logit must be above 0 when the two switches differ, and only then.
    """
    W1 = np.array([[2.0, 2.0], [2.0, 2.0]])
    b1 = np.array([2.0, -2.0])  # "Is at least one up?" and "Are both up?"
    W2 = np.array([[2.0], [-2.0]])
    b2 = np.array([-2.0])
    return W1, b1, W2, b2


xor_by_hand.wrong_edit(
    "inside_out",
    "Your light is on exactly when it should be off. Flip the signs in the last layer.",
    {"W2, b2": "-W2, -b2"},
)
xor_by_hand.wrong_edit(
    "either",
    "The light stays on when both switches are up. One hidden neuron has to spot that case, and "
    "its vote has to count against.",
    {"W2, b2": "[[2], [0]], [0]"},
)
xor_by_hand.wrong_edit(
    "not_both",
    "The light is on when both switches are down. One hidden neuron has to tell that case from "
    "the rest.",
    {"W2, b2": "[[0], [-2]], [0]"},
)
xor_by_hand.wrong_edit(
    "always_on",
    "The light is always on. Print your four logits: if the middle two are the highest, you need "
    "only lower `b2`.",
    {"W2, b2": "W2, [2]"},
)
xor_by_hand.wrong_edit(
    "always_off",
    "The light is never on. Print your hidden neurons' outputs at the four corners. Do the two "
    "ever disagree? If not, change `b1`. If so, try larger weights, or a higher `b2`.",
    {"W2, b2": "[[0], [0]], [-1]"},
)
xor_by_hand.wrong_edit(
    "flat_last_layer",
    "`W2` is a table too, with a row for each hidden neuron and one column. Write it as "
    "`np.array([[first], [second]])`.",
    {"W2, b2": "W2.ravel(), b2"},
)


sheet.question(
    "where_the_curve_comes_from",
    "A trained network draws a loop round the middle of the ring. What is its output neuron doing?",
    right=(
        "Making one straight cut, among points that the hidden layer has moved.",
        "It is the neuron of lesson 01, with activations for inputs. The cut looks curved only "
        "when it is traced back onto the original map.",
    ),
    wrong=[
        (
            "Drawing a curve, which it can do because it has more than two inputs.",
            "More inputs give it more directions to tilt in, but a weighted sum still makes a "
            "flat cut.",
        ),
        (
            "Picking the best hidden neuron, and passing on that neuron's answer.",
            "No one hidden neuron has the answer, since each sees only a straight border. The "
            "output adds up all their votes.",
        ),
        (
            "Bending a straight line into a loop, by means of its sigmoid.",
            "The sigmoid changes how sure it is, and never which side a point is on.",
        ),
    ],
)

sheet.question(
    "depth_without_a_bend",
    "A network has ten hidden layers of 100 neurons each, and no activation function. Which "
    "boundaries can it draw in the plane?",
    right=(
        "A straight line, as one neuron can.",
        "A weighted sum of weighted sums is a weighted sum. All those weights multiply out to "
        "two, and a bias.",
    ),
    wrong=[
        (
            "Any line with up to ten corners in it.",
            "Corners need something that bends, such as a ReLU. These layers can only stretch, "
            "turn and slide the plane.",
        ),
        (
            "Almost any, if it is trained for long enough.",
            "It has plenty of parameters, but every setting of them gives the same kind of sum.",
        ),
        (
            "None, since its scores are never squashed.",
            "It still puts out a logit, and there is still a boundary where that logit is 0.",
        ),
    ],
)

sheet.question(
    "shapes_of_a_layer",
    "You pass 50 examples, each with 2 inputs, through a dense layer of 8 neurons. Then you pass "
    "500. Which shapes change?",
    right=(
        "Those of x and z, which have a row for each example.",
        "They go from (50, 2) and (50, 8) to (500, 2) and (500, 8). `W` stays (2, 8) and `b` "
        "stays (8,).",
    ),
    wrong=[
        (
            "Those of x, z and b, since each example gets its own bias.",
            "A bias belongs to a neuron. Broadcasting adds the same 8 biases to every row.",
        ),
        (
            "Those of x and W, since @ needs their sizes to match.",
            "The size that has to match is the number of inputs, and that is still 2.",
        ),
        (
            "Only that of x, since the layer always has 8 outputs.",
            "It has 8 outputs for each example, so `z` gains rows just as `x` does.",
        ),
    ],
)
