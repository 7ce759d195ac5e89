"""Lesson 19: automatic differentiation."""

# A solution is shown to the learner as it stands, so its inner function has no annotations.
# mypy: allow-untyped-defs, allow-untyped-calls

from numbers import Real
from typing import Any

import numpy as np

import spiralkit as sk
from spiralkit.exercises.worksheet import Worksheet
from spiralkit.nn.autograd import Tensor

from ._value import Value

sheet = Worksheet(19)

SLOPES = [f"the slope that it notes for `{name}` itself" for name in "ab"]


def what_it_remembers(result: Any, a: Value, b: Value) -> dict[str, Any]:
    found: dict[str, Any] = {"the result's `data`": float(result.data)}
    if any(hasattr(link, "inputs") for link in result.inputs):
        return found | dict.fromkeys(SLOPES, "none: its links are not pairs")
    if any(isinstance(first, Real) and hasattr(last, "inputs") for first, last in result.inputs):
        return found | dict.fromkeys(SLOPES, "it comes before the input")
    if any(isinstance(slope, tuple) for _, slope in result.inputs):
        return found | dict.fromkeys(SLOPES, "none: the pairs are wrapped in something else")
    if any(hasattr(slope, "inputs") for _, slope in result.inputs):
        return found | dict.fromkeys(SLOPES, "a Value")
    for name, label in zip("ab", SLOPES):
        slopes = [slope for each, slope in result.inputs if getattr(each, "name", "") == name]
        found[label] = float(sum(slopes)) if slopes else "none: there is no link"
    return found


@sheet.exercise(
    cases=[
        {"a": Value(a, name="a"), "b": Value(b, name="b")}
        for a, b in ((2, 3), (-1.5, 4), (0, 5), (0.5, 0.5))
    ],
    summary=what_it_remembers,
    hints=[
        "Follow the form of `plus`: the number first, and then a pair for each input.",
        "If `a` rises by 1, how much does `a * b` rise? Each side gets the other's value.",
        "In each pair, the first thing is a `Value`, such as `a`. The second is a plain number, "
        "such as `b.data`.",
    ],
)
def times(a: Value, b: Value) -> Value:
    """Return a Value for a times b, with an (input, slope) pair for each of them.

    a and b are Values. A slope is a plain number.
    """
    return Value(a.data * b.data, (a, b.data), (b, a.data))


PAIRS = "(a, b.data), (b, a.data)"
times.wrong_edit(
    "own_values",
    "Each input has its own value as its slope. If `a` rises by 1, how much does `a * b` rise?",
    {PAIRS: "(a, a.data), (b, b.data)"},
)
times.wrong_edit(
    "value_for_slope",
    "A slope is a plain number, and you gave a whole `Value`. Its number is in `.data`.",
    {PAIRS: "(a, b), (b, a)"},
)
times.wrong_edit(
    "slopes_of_a_sum",
    "Slopes of 1 belong to a sum. In a product, each side's slope depends on the other side.",
    {PAIRS: "(a, 1), (b, 1)"},
)
times.wrong_edit(
    "still_adds", "The slopes are a product's, but the number is still a sum.", {"* b": "+ b"}
)
times.wrong_edit(
    "forgets",
    "The result has no link to `a` or `b`, so no gradient can reach them. Give it a pair for each, "
    "and start each pair with the `Value` itself, not with its `data`.",
    {f", {PAIRS}": ""},
)
times.wrong_edit(
    "one_input", "Only `a` is remembered. `b` needs a pair too.", {", (b, a.data)": ""}
)
times.wrong_edit(
    "grad_for_slope",
    "Your slopes are 0, as `grad` is until the way back. A slope comes from the other side's "
    "value, its `data`.",
    {"(a, b.data), (b, a.data)": "(a, b.grad), (b, a.grad)"},
)
times.wrong_edit(
    "always_the_tables_slopes",
    "Slopes of 3 and 2 suit only the table's numbers. Each side's slope is the other's `data`, "
    "whatever that is.",
    {"(a, b.data), (b, a.data)": "(a, 3), (b, 2)"},
)
times.wrong_edit(
    "pairs_wrapped",
    "The two pairs are inside one list or tuple. Give each as an argument of its own, as `plus` "
    "does.",
    {"(a, b.data), (b, a.data)": "[(a, b.data), (b, a.data)]"},
)
times.wrong_edit(
    "slope_first",
    "Each pair is the wrong way round. The input comes first, and then its slope.",
    {"(a, b.data), (b, a.data)": "(b.data, a), (a.data, b)"},
)
times.wrong_edit(
    "no_slopes",
    "The result notes `a` and `b`, but not their slopes. Each link is a pair, (input, slope), as "
    "in `plus`.",
    {"(a, b.data), (b, a.data)": "a, b"},
)
times.remind(
    r"'Value' and|and 'Value'",
    "A `Value` has no arithmetic of its own. Its number is in `.data`.",
)


class Named(Value):
    def __repr__(self) -> str:
        return self.name


def graph(shown: str, **made_from: str) -> dict[str, Value]:
    """A graph of one-letter names. Only its links matter, so its numbers mean nothing."""
    values: dict[str, Value] = {}
    for name, inputs in made_from.items():
        links = [(values.setdefault(each, Named(1, name=each)), 1) for each in inputs]
        values[name] = Named(ord(name) * 7 % 11, *links, name=name)
    values["L"].name = shown
    return {"loss": values["L"]}


def how_it_is_ordered(order: Any, loss: Value) -> dict[str, Any]:
    if not isinstance(order, list | tuple):
        return {}
    listed = "which values are in the list (here sorted by name)"
    if not all(hasattr(value, "name") for value in order):
        return {listed: "things that are not the graph's own Values"}
    names = " ".join(sorted(value.name[0] for value in order))
    if len(set(order)) < len(order):
        return {listed: names}
    early = {
        each.name[0]
        for at, value in enumerate(order)
        for each, _ in value.inputs
        if any(each is other for other in order[:at])
    }
    return {
        listed: names,
        "which values come before one that they feed": " ".join(sorted(early)) or "none",
    }


@sheet.exercise(
    cases=[
        graph("L = a + b", L="ab"),
        graph("L = a * a", L="aa"),
        graph("L = h + c, h = a * b", h="ab", L="hc"),
        graph("L = h+k, k = h*c, h = a*b", h="ab", k="hc", L="hk"),
        graph("L = k+h, k = h*c, h = a*b", h="ab", k="hc", L="kh"),
        graph("L = h+m, m=k*b, k=h*h, h=a*b", h="ab", k="hh", m="kb", L="hm"),
    ],
    summary=how_it_is_ordered,
    hints=[
        "It is easier to build the list the other way round, with every value after its inputs, "
        "and then to reverse it with `order[::-1]`.",
        "Start with an empty list. Inside your function, define a helper, `visit(value)`, which "
        "calls itself on each input, as `starting_numbers` does. Then call `visit(loss)`.",
        "`visit` should do nothing if the value is in the list already. Otherwise it visits every "
        "input first, and only then appends the value.",
    ],
)
def backward_order(loss: Value) -> list[Value]:
    """Return a list of the loss and of every Value that it was made from, however far back.

    Each appears once, and comes before all of its own inputs. So the loss is first.
    """
    order = []

    def visit(value):
        if value not in order:
            for each, _ in value.inputs:
                visit(each)
            order.append(value)

    visit(loss)
    return order[::-1]


backward_order.wrong_edit(
    "forward_order",
    "That is a good order for the forward pass. Going backward, the loss must come first.",
    {"order[::-1]": "order"},
)
backward_order.wrong_edit(
    "listed_twice",
    "A value that is used twice is listed twice, so it would pass its gradient back twice. Skip "
    "one that is in the list already.",
    {"if value not in order:": "if True:"},
)
backward_order.wrong_edit(
    "no_starting_numbers",
    "The starting numbers, which have no inputs, are missing. List them too.",
    {"if value not in order:": "if value.inputs and value not in order:"},
)
backward_order.wrong_edit(
    "not_values",
    "List the `Value`s themselves, and not their `data` or their (input, slope) pairs.",
    {"order[::-1]": "[value.data for value in order[::-1]]"},
)
backward_order.wrong_edit(
    "loss_left_out",
    "The loss itself is missing. It takes the first turn, so it must be in the list.",
    {"order[::-1]": "order[::-1][1:]"},
)
backward_order.wrong_edit(
    "never_started",
    "The list is empty. If you defined a helper, it does nothing until you call it on the loss.",
    {"\nvisit(loss)": ""},
)
backward_order.wrong_edit(
    "only_the_loss",
    "Only the loss is listed. If your function calls itself, keep what each call returns, as "
    "`starting_numbers` does with `+=`.",
    {"order[::-1]": "[loss]"},
)
backward_order.remind(
    r"which values are in",
    "Every value must be listed just once. Visit all of a value's inputs, with no `return` until "
    "that loop has ended, and then append the value itself.",
)
backward_order.remind(
    r"come before one",
    "Another path may still owe a value some gradient when the first one reaches it. Try listing "
    "each value after all of its inputs, and then reversing the list.",
)
TOO_SOON = (
    "A value is listed as soon as one path reaches it, but another path may still owe it some "
    "gradient. Try listing each value after all of its inputs, and then reversing the list."
)


@backward_order.mistake(TOO_SOON)
def listed_on_arrival(loss: Value) -> list[Value]:
    order = [loss]
    for each, _ in loss.inputs:
        order += [value for value in listed_on_arrival(each) if value not in order]
    return order


@backward_order.mistake(f"Going by distance from the loss is not enough. {TOO_SOON}")
def nearest_first(loss: Value) -> list[Value]:
    order = [loss]
    for value in order:
        order += dict.fromkeys(each for each, _ in value.inputs if each not in order)
    return order


@backward_order.mistake("That goes back one link, and stops. The inputs have inputs of their own.")
def one_link_only(loss: Value) -> list[Value]:
    return [loss, *(each for each, _ in loss.inputs)]


def forward_and_back(result: Any, z: Tensor) -> dict[str, Any]:
    if not isinstance(result, Tensor):
        return {"the result's `data`": "none: it is not a Tensor"}
    g = np.arange(2.0, z.data.size + 2).reshape(z.shape)
    back: Any = "not a function"
    if all(callable(rule) for _, rule in result.inputs):
        try:
            back = sum((rule(g) for _, rule in result.inputs), np.zeros(z.shape))
        except Exception as error:
            back = "an error, over a tensor" if "Tensor" in str(error) else repr(error)
    return {
        "the result's `data`": result.data,
        "what its rule returns when `g` holds 2, 3, 4 and so on": back,
    }


@sheet.exercise(
    cases=[
        {"z": Tensor([[1.0]])},
        {"z": Tensor([[0.0, 0.5], [-2.0, 3.0]])},
        {"z": Tensor([[0.3, -1.2, 4.0]])},
    ],
    summary=forward_and_back,
    hints=[
        "Follow the form of `tanh` in `Node`, with `sk.Tensor` in place of `Node`. NumPy's "
        "functions want the plain array, `z.data`.",
        "Return `sk.Tensor(result, (z, rule))`. The rule takes `g`, and applies Rule 1.",
        "Tanh's slope came from its output. Sine's is `np.cos` of its input.",
    ],
)
def sine(z: Tensor) -> Tensor:
    """Return an sk.Tensor that holds the sine of each number in the tensor z.

    Give it a rule, so that gradients can flow back to z. The slope of sin(z) is cos(z).
    """
    return sk.Tensor(np.sin(z.data), (z, lambda g: g * np.cos(z.data)))


sine.wrong_edit(
    "slope_alone",
    "The rule returns sine's own slope. Multiply it by `g`, the gradient that has arrived.",
    {"g * np.cos": "np.cos"},
)
sine.wrong_edit(
    "slope_for_rule",
    "That link holds a slope, as a `Value`'s did. A tensor's holds a function: `lambda g: ...`.",
    {"lambda g: g * np.cos": "np.cos"},
)
sine.wrong_edit(
    "slope_of_output",
    "You took the cosine of the result. Unlike tanh's, this slope comes from the input.",
    {"np.cos(z.data)": "np.cos(np.sin(z.data))"},
)
sine.wrong_edit(
    "cosine_of_g",
    "You took the cosine of `g`. The slope depends on `z`, and `g` is multiplied by it.",
    {"g * np.cos(z.data)": "np.cos(g)"},
    {"g * np.cos(z.data)": "g * np.cos(g)"},
)
sine.wrong_edit(
    "no_link",
    "The numbers are right, but the result has no link to `z`, so no gradient can get back. Add "
    "the pair `(z, rule)`, with the tensor `z` itself and not `z.data`.",
    {", (z, lambda g: g * np.cos(z.data))": ""},
)
sine.wrong_edit(
    "minus_cosine", "The slope has the wrong sign. Sine is rising at 0.", {"g * np": "-g * np"}
)
sine.wrong_edit(
    "tensor_in_rule",
    "Your rule uses the tensor itself. A rule works on plain arrays, so give NumPy `z.data`.",
    {"np.cos(z.data)": "np.cos(z)"},
)
sine.wrong_edit(
    "plain_array",
    "That is a plain array, which remembers nothing. Return `sk.Tensor(numbers, (z, rule))`.",
    {"sk.Tensor(np.sin(z.data), (z, lambda g: g * np.cos(z.data)))": "np.sin(z.data)"},
)
sine.wrong_edit(
    "tanhs_slope",
    "`1 - a**2` is tanh's slope. Sine's is the cosine of its input.",
    {"np.cos(z.data)": "(1 - np.sin(z.data) ** 2)"},
)
sine.remind(
    r"unpack",
    "After the numbers, `sk.Tensor` takes one pair for each input, in brackets: `(z, rule)`.",
)


sheet.question(
    "how_it_knows",
    "You write a forward pass that nobody has written before. How does `backward` get its "
    "gradients?",
    right=(
        "It chains the slopes that each small operation noted as it ran.",
        "The whole may be new, but it is made of old operations, and each knows its own slope. The "
        "two rules join them up.",
    ),
    wrong=[
        (
            "It nudges each weight in turn, and runs the forward pass again.",
            "That is lesson 07's check, and it costs two forward passes for every weight. "
            "`backward` nudges nothing, and crosses each link once.",
        ),
        (
            "It reads your code, and works out a formula by algebra.",
            "It never sees your code. It has only the values that were made, and their links.",
        ),
        (
            "It uses the gradients of the most similar network that it knows.",
            "It knows no networks at all: only sums, products and a few functions.",
        ),
    ],
)

sheet.question(
    "through_data",
    "A forward pass has the line `a = np.tanh(z.data)`, where `z` is a tensor. The later layers "
    "use `a`. What happens in training?",
    right=(
        "The later layers learn, but the weights that made z never move.",
        "`z.data` is a plain array, which remembers nothing, so the graph is cut there. There is "
        "no error, and the loss may even fall, which makes this bug easy to miss.",
    ),
    wrong=[
        (
            "Everything learns as usual, since the numbers are just the same.",
            "The forward pass is the same. But `a` has no link to `z`, and gradients travel only "
            "along links.",
        ),
        (
            "There is an error, since an array cannot be mixed with tensors.",
            "It can: the inputs `x` are a plain array. An array counts as a constant.",
        ),
        (
            "Every weight moves, but tanh's slope is left out on the way.",
            "That would need a link with the wrong rule. Here there is no link at all.",
        ),
    ],
)

sheet.question(
    "what_it_costs",
    "The gradients are not quite free. What does a very deep network pay for them?",
    right=(
        "Memory, since each step's values are kept for the way back.",
        "A rule needs the numbers from its forward step, so none can be thrown away until the "
        "backward pass has been by.",
    ),
    wrong=[
        (
            "Accuracy, since each slope is only an estimate of the true one.",
            "Each slope comes from its exact formula. The only errors are the computer's rounding, "
            "which your own backward pass had too.",
        ),
        (
            "One backward pass for every weight that it has.",
            "One trip back fills in every gradient, as it did in lesson 06.",
        ),
        (
            "Time that doubles at every fork, since each path is followed apart.",
            "A value waits for all of its paths, and then passes on their total. So each link is "
            "crossed only once.",
        ),
    ],
)
