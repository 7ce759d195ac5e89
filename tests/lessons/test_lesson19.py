"""What lesson 19 says that the reader will see."""

import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import spiralkit as sk
from spiralkit.course.lessons import lessons
from spiralkit.exercises.borrowed import borrow
from spiralkit.exercises.marking import mark
from spiralkit.lessons.lesson19 import exercises
from spiralkit.lessons.lesson19._graph import EXAMPLES, Graph
from spiralkit.lessons.lesson19._value import Value
from tests.support.answers import cell, right, wrong
from tests.support.driving import Driver

(TEXT,) = (lesson.text for lesson in lessons() if lesson.number == 19)
LISTINGS = re.findall(r"```python\n(.*?)```", TEXT, re.DOTALL)
BOX = "Expression (type, and press Enter)"


def listing(*parts):
    return "\n".join(next(each for each in LISTINGS if part in each) for part in parts)


def typed(text, *functions, **dials):
    driver = Driver(sk.labs.expression(*functions))
    for name, value in {**dials, BOX: text}.items():
        driver.set(name, value)
    driver.press("To the end")
    assert not driver.lab.trouble
    return driver


def gradients(driver):
    return [driver.model.gradient(name) for name in "abc"]


def test_next_follows_the_two_tables_and_back_retraces_them():
    driver, said, images = Driver(sk.labs.expression()), [], []
    driver.press("To the start")
    for _ in range(7):
        images.append(driver.image)
        driver.press("Next")
        said.append(driver.notes)
    assert said[0] == "Made h, which is 6. It notes a slope of 3 for a, and 2 for b."
    assert said[5] == "It is the turn of k, which sends 1 × 4 = 4 to h, and 1 × 6 = 6 to c."
    assert said[6].endswith("5 × 3 = 15 to a, and 5 × 2 = 10 to b. That is all. Nudging agrees.")
    assert list(driver.readouts.values()) == ["15 | 15", "10 | 10", "6 | 6"]
    for image in reversed(images):
        driver.press("Back")
        assert driver.image == image


def test_the_three_experiments():
    driver = typed(EXAMPLES["by hand"])
    driver.set("Wait for every path", False)
    assert gradients(driver) == [3, 2, 6] and "disagrees about a, b." in driver.notes
    driver = typed(EXAMPLES["a square"])
    assert gradients(driver) == [4, None, None]
    driver.set("Add up the paths", False)
    assert gradients(driver)[0] == 2 and "disagrees" in driver.notes
    driver = typed(EXAMPLES["a sigmoid"], a=0)
    assert gradients(driver)[0] == 0.25
    assert [each.inputs[-1][1] for each in driver.model.values if each.inputs] == [-1, 1, 1, -0.25]
    assert "disagrees" in typed("relu(a)", a=0).notes


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "c", "2", "-0.5"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds("{}({})".format, st.sampled_from(["tanh", "exp", "log", "-"]), inner)
        | st.builds("({}) ** {}".format, inner, st.sampled_from([2, -1, 0.5, 0]))
    ),
    max_leaves=5,
)


@given(st.lists(EXPRESSIONS, min_size=5, max_size=5))
def test_any_expression_gets_a_tensors_gradients_or_a_reason(texts):
    graph = Graph(borrow(exercises, times=None, backward_order=None))
    graph.a, graph.b, graph.c = 0.5, 1.5, -1
    for text in texts:
        graph.set("text", text)
        graph.finish()
        assert graph.message
        if graph.cards:
            names = {"a": sk.Tensor(0.5), "b": sk.Tensor(1.5), "c": sk.Tensor(-1)}
            for name in ("tanh", "exp", "log"):
                names[name] = lambda x, name=name: getattr(sk.Tensor(0) + x, name)()
            with np.errstate(all="ignore"):
                (sk.Tensor(0) + eval(text, names)).backward()
            expected = [float(names[name].grad) for name in "abc"]
            assert [graph.gradient(name) or 0 for name in "abc"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "Type an expression"),
        ("2a", "write every product with *"),
        ("(a + b", "brackets"),
        ("x * a", "no number called x"),
        ("sin(a)", "does not know sin(a)"),
        ("print('hello')", "does not know"),
        ("import math", "not arithmetic"),
        ("a ** b", "plain number"),
        ("a = 1; a", "new name"),
        ("1e999 * a", "a million or less"),
        ("a ** 999999", "no value or no slope"),
        ("exp(a * 10)", "over a million"),
        ("log(a - 2)", "log is given 0"),
        ("b / (a - 2)", "given 3 and 0"),
        ("a" + "+a" * 20, "too large to draw"),
        ("(" * 5000, "100 characters"),
    ],
)
def test_an_expression_that_will_not_do_gets_its_reason_and_is_never_run(text, says, capsys):
    driver = typed(text)
    assert says in driver.notes and not capsys.readouterr().out
    driver.set("Example", "a square")
    driver.press("To the end")
    assert gradients(driver)[0] == 4


def test_school_spellings_are_understood():
    assert gradients(typed(" A^2 × b − ln(c) + a²")) == [16, 4, -0.25]


def test_the_listings_agree_with_the_tables_and_the_learners_own_class_drives_the_lab(capsys):
    source = listing("class Value", "def backward", "def starting_numbers")
    answers = [exercises.times.source(True), exercises.backward_order.source(True)]
    names = cell("\n".join([source, *answers]))
    assert capsys.readouterr().out.endswith("15 10 6\n[2, 3, 2, 3, 4]\n")
    driver = typed(EXAMPLES["by hand"], names["times"], names["backward_order"])
    assert gradients(driver) == [15, 10, 6] and "check yet" not in driver.notes
    assert "course's version" not in driver.notes


def test_the_lab_shows_what_a_wrong_function_does():
    assert gradients(typed("a * b", slopes_swapped)) == [2, 3, None]
    assert "disagrees" in typed(EXAMPLES["by hand"], None, every_path).notes


@pytest.mark.parametrize(("seed", "deeper"), [(0, False), (1, False), (2, False), (0, True)])
def test_the_spiral_is_learned_with_no_backward_code(seed, deeper, capsys):
    source = listing("class Node", "def cross_entropy", "range(4000)", "The same gradients")
    source = source.replace("RandomState(0)", f"RandomState({seed})")
    if deeper:
        source = source.replace("16, (16, 3)", "16, (16, 16), 16, (16, 3)")
        source = source.replace("W2, b2)", "W2, b2, W3, b3)").replace("return (x @", "return ((x @")
        source = source.replace("@ W2 + b2", "@ W2 + b2).tanh() @ W3 + b3")
    cell(source, sk=sk)
    accuracy, same = re.findall(r": (\w+)", capsys.readouterr().out)
    assert int(accuracy) >= 95 and same == "True"


def trained(design, seed, sine=None):
    model = sk.labs.forward_only(sine).model
    model.set("design", design)
    model.set("seed", seed)
    start = {name: each.copy() for name, each in model.net.weights.items()}
    return model, start, model.trainer.fit(500)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("design", ["one layer", "two layers", "a product"])
def test_each_design_learns(design, seed):
    assert trained(design, seed)[2].val_accuracy[-1] >= 0.9


@pytest.mark.parametrize("seed", range(3))
def test_a_rule_of_zero_freezes_the_first_layer_with_no_error(seed):
    model, start, history = trained(
        "one layer", seed, lambda z: sk.Tensor(np.sin(z.data), (z, lambda g: 0 * g))
    )
    assert "does not pass" in model.borrowed["sine"].note[1]
    assert all(np.array_equal(model.net.weights[name], start[name]) for name in ("W1", "b1"))
    assert history.train_loss[-1] < history.train_loss[0] and history.val_accuracy[-1] < 0.85


@pytest.mark.parametrize("rule", [lambda g: 1 / 0, lambda g: None, np.ones(3)])
def test_a_broken_rule_is_found_before_training_starts(rule):
    driver = Driver(sk.labs.forward_only(lambda z: sk.Tensor(np.sin(z.data), (z, rule))))
    assert "has a rule that" in driver.notes and "course's version" in driver.notes


def test_a_tensor_made_of_data_is_cut_off():
    z, w = sk.Tensor([[0.5]]), sk.Tensor([[2.0]])
    (np.tanh(z.data) @ w).sum().backward()
    assert w.grad.all() and not z.grad.any()


def test_a_copy_of_an_input_is_no_link_to_it():
    def copies(a, b):
        return Value(a.data * b.data, (Value(a.data), b.data), (Value(b.data), a.data))

    assert mark(exercises.times, copies).mistake == "forgets"


def test_nudging_is_too_coarse_beside_a_cliff():
    assert "disagrees" in typed("log(a - 1.99999)").notes
    assert "Nudging agrees" in typed("log(a - 1)").notes


def test_listing_values_as_they_are_met_puts_h_ahead_of_k():
    (loss,) = exercises.backward_order.cases[3].values()
    assert [each.name[0] for each in exercises.listed_on_arrival(loss)] == list("Lhabkc")


def test_a_second_trip_through_the_same_values_adds_to_their_gradients():
    names = cell(listing("class Value", "def backward"))
    names["backward"]([names[each] for each in "Lkhabc"])
    assert names["c"].grad > 6


def test_numpys_functions_refuse_a_tensor():
    with pytest.raises(TypeError):
        np.tanh(sk.Tensor([0.5]))


# Answers written apart from the checker. test_exercises.py marks them.

right("times")(lambda a, b: Value(b.data * a.data, (b, a.data), (a, b.data)))
right("times")(lambda a, b: Value(math.prod([a.data, b.data]), [a, b.data], [b, a.data]))
right("times")(lambda a, b: Value(a.data * b.data, *zip((a, b), (b.data, a.data))))
wrong("times", "forgets")(lambda a, b: Value(a.data * b.data, (a.data, b.data), (b.data, a.data)))
wrong("times", "value_for_slope")(lambda a, b: Value(a.data * b.data, (a, b), (b, a)))
wrong("times")(lambda a, b: a.data * b.data)
wrong("times")(lambda a, b: Value(a * b, (a, b.data), (b, a.data)))


@wrong("times", "own_values")
def slopes_swapped(a, b):
    return Value(a.data * b.data, (b, b.data), (a, a.data))


@wrong("backward_order", "listed_twice")
def every_path(loss):
    return [loss] + [value for each, _ in loss.inputs for value in every_path(each)]


@right("backward_order")
def last_mention_counts(loss):
    return list(dict.fromkeys(every_path(loss)[::-1]))[::-1]


@right("backward_order")
def tallest_first(loss):
    def height(value):
        return 1 + max((height(each) for each, _ in value.inputs), default=0)

    return sorted(set(every_path(loss)), key=height, reverse=True)


@right("backward_order")
def moved_to_the_end(loss):
    order, waiting = [], [loss]
    while waiting:
        value = waiting.pop(0)
        order = [each for each in order if each is not value] + [value]
        waiting += [each for each, _ in value.inputs]
    return order


wrong("backward_order", "forward_order")(lambda loss: tallest_first(loss)[::-1])
wrong("backward_order", "listed_on_arrival")(lambda loss: list(dict.fromkeys(every_path(loss))))
wrong("backward_order", "not_values")(lambda loss: [value.data for value in tallest_first(loss)])


@right("sine")
def with_a_named_rule(z):
    def rule(g):
        return np.cos(z.data) * g

    return sk.Tensor(np.sin(z.data), (z, rule))


right("sine")(lambda z: sk.Tensor(np.sin(z.data), (z, lambda g: g * np.sin(z.data + np.pi / 2))))
right("sine")(lambda z: sk.Tensor(np.sin(z.data), (z, np.cos(z.data).__mul__)))
wrong("sine", "no_link")(lambda z: sk.Tensor(np.sin(z.data), (z.data, lambda g: g)))
wrong("sine", "slope_alone")(lambda z: sk.Tensor(np.sin(z.data), (z, lambda g: np.cos(z.data))))
wrong("sine", "slope_for_rule")(lambda z: sk.Tensor(np.sin(z.data), (z, np.cos(z.data))))
wrong("sine")(lambda z: np.sin(z.data))
wrong("sine")(lambda z: np.sin(z))
