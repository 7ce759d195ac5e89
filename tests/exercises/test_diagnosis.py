"""The diagnoses that need no listed mistake, and how listed ones combine."""

import dataclasses
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import spiralkit as sk
from spiralkit.course import progress
from spiralkit.exercises import diagnosis
from spiralkit.exercises.catalogue import exercises, find
from spiralkit.exercises.comparing import shown_apart
from spiralkit.exercises.diagnosis import repair
from spiralkit.exercises.diagnosis.general import GENERAL, meaning
from spiralkit.exercises.helpers import mark_with_helpers
from spiralkit.exercises.marking import mark
from spiralkit.exercises.source import edited
from spiralkit.exercises.worksheet import Worksheet
from tests.support.answers import cell


def written(name, body, before=""):
    """A notebook's answer to an exercise, with the other exercises solved."""
    header = find(name).source(solved=False).splitlines()[0]
    lines = "".join(f"\n    {line}" for line in body.splitlines())
    return cell(f"{before}\n{header}{lines}\n", **exercises())[name]


def checked(name, body, before=""):
    return mark_with_helpers(find(name), written(name, body, before), exercises())


def unlisted(name, body, before=""):
    """Mark an answer as if the exercise had no mistakes of its own, as an instructor's may not."""
    return mark(dataclasses.replace(find(name), mistakes=[]), written(name, body, before))


def slipped(name, edit):
    return edited(find(name).body, edit)


@pytest.mark.parametrize(
    ("name", "body", "mistake", "says"),
    [
        ("dense", "return x @ W", "unused_argument", "never use `b`"),
        ("dense", "return x @ w + b", "undefined_name", "`w` is not defined. Use `W`"),
        (
            "weighted_sum",
            ("sum = 0\nsum = sum + sum(x * w)\nreturn sum + b"),
            "shadowed_name",
            "`sum`",
        ),
        (
            ("parameter_count"),
            slipped("parameter_count", {"\nreturn": "\n    return"}),
            "return_in_loop",
            "Unindent",
        ),
        ("parameter_count", slipped("parameter_count", {"+=": "="}), "not_accumulated", "`+=`"),
        ("halfway", "return (a + b) // 2", "integer_truncation", "`//`"),
        (
            "leaky_relu_slope",
            ("s = np.ones_like(z)\ns[z < 0] = 0.1\nreturn s"),
            "integer_truncation",
            "`np.ones_like(z)`",
        ),
        (
            "shuffled_batches",
            slipped("shuffled_batches", {"permutation(len(x))": ("shuffle(np.arange(len(x)))")}),
            "call_returns_none",
            "`rng.permutation`",
        ),
        (
            "gradient_norms",
            ("n = []\nfor g in gradients:\n    n = n.append(np.linalg.norm(g))\nreturn n"),
            "call_returns_none",
            "`n.append`",
        ),
        (
            "squared_error",
            ("predictions.ravel()\nreturn np.mean((predictions - y) ** 2)"),
            "result_discarded",
            "`predictions =`",
        ),
        ("best_weights", slipped("best_weights", {".copy()": ""}), "missing_copy", "`.copy()`"),
        ("centred", "return x - x.mean(axis=1)", "wrong_axis", "`axis=0`"),
        (
            "one_hot",
            slipped("one_hot", {("((len(labels), classes))"): "(len(labels), classes)"}),
            "call_syntax",
            "one tuple",
        ),
        ("sigmoid", "return 1 / 1 + np.exp(-z)", "wrong_brackets", "`1 / (1 + np.exp(-z))`"),
        ("should_stop", slipped("should_stop", {">=": ">"}), "wrong_comparison", "`>=`"),
        (
            "clip_gradient",
            slipped("clip_gradient", {"/ norm": ("/ (norm + 1e-6)")}),
            "tiny_number",
            "`1e-6`",
        ),
        (
            "spread",
            ("gaps = values - values.mean()\nreturn np.mean(gaps * gaps)"),
            "missing_step",
            "`np.sqrt`",
        ),
        (
            "tanh_backward",
            ("slope = a * (1 - a)\nreturn da * slope"),
            "wrong_formula",
            "`1 - a ** 2`",
        ),
    ],
)
def test_a_mistake_in_the_code_is_named_with_no_list_to_look_in(name, body, mistake, says):
    result = unlisted(name, body)
    assert result.mistakes == [mistake] and says in result.summary and result.fix, result


@pytest.mark.parametrize(
    ("name", "body", "before"),
    [
        ("dense", "return X @ W + b", "X = np.ones((4, 2))"),
        ("l2_gradients", "return dW + strength * W, db", "strength = 0.1"),  # as a listed one does
        (
            "gradient_norms",
            "for g in gradients:\n    n.append(np.linalg.norm(g))\nreturn n",
            "n = []",
        ),
    ],
)
def test_a_variable_from_an_earlier_cell_is_named(name, body, before):
    result = checked(name, body, before)
    assert result.mistakes == ["global_variable"] and f"`{before.split()[0]}`" in result.summary


def test_a_builtin_hidden_by_an_earlier_cell_is_named():
    result = checked("weighted_sum", "return sum(x * w) + b", "sum = 0")
    assert result.mistakes == ["shadowed_name"] and "`del sum`" in result.summary


def test_a_fault_is_found_inside_a_helper_of_the_learners_own():
    result = checked(
        "softmax",
        "return share(np.exp(logits - logits.max(1)[:, None]))",
        "def share(p):\n    return p / p.sum(1)",
    )
    assert "`return p / p.sum(1)`" in result.summary and "keepdims=True" in result.fix


@pytest.mark.parametrize(
    ("name", "spoil", "mistake", "says"),
    [
        ("centred", lambda right, x: -right, "wrong_sign", "flipped"),
        ("centred", lambda right, x: 2 * right, "constant_factor", "the right ones times 2"),
        ("centred", lambda right, x: right / len(x), "constant_factor", "divided by `len(x)`"),
        ("centred", lambda right, x: right.T, "transposed", "Rows and columns"),
        ("centred", lambda right, x: x - x.mean(axis=1), "wrong_axis", "`axis=0`"),
        ("centred", lambda right, x: np.vstack([right[:1], x[1:]]), "first_row_only", "first row"),
        ("centred", lambda right, x: x, "input_unchanged", "`x` unchanged"),
        ("centred", lambda right, x: right.astype(x.dtype), "integer_truncation", "integers"),
        (
            "momentum_step",
            lambda right, *given: (given[0] - right[1], right[1]),
            "constant_factor",
            ("divided by `rate`"),
        ),
        (
            "mean_gradient",
            lambda right, x, dz: (right[0] * len(x), right[1]),
            "constant_factor",
            ("`db` is right on every case"),
        ),
    ],
)
def test_a_mistake_is_named_from_the_numbers_when_there_is_no_source(name, spoil, mistake, says):
    exercise = dataclasses.replace(find(name), mistakes=[])
    result = mark(exercise, lambda *given: spoil(exercise(*given), *given))
    assert result.mistakes == [mistake] and says in result.summary, result


@pytest.mark.parametrize("tiny", ["1e-7", "3e-11", "np.finfo(float).eps", "1e-300"])
@pytest.mark.parametrize(
    "guard", ["{p} + {tiny}", "np.clip({p}, {tiny}, 1)", "np.maximum({p}, {tiny})"]
)
@pytest.mark.parametrize(
    ("name", "body", "p"),
    [
        (
            "binary_cross_entropy",
            "return -np.mean(np.log({}))",
            ("np.where(y, sigmoid(logits), 1 - sigmoid(logits))"),
        ),
        ("softmax_cross_entropy", "return -np.sum(y * np.log({})) / len(y)", "softmax(logits)"),
        ("sparse_losses", "return -np.log({})[range(len(labels)), labels]", "softmax(logits)"),
    ],
)
def test_a_padded_logarithm_is_named_whatever_its_epsilon(name, body, p, guard, tiny):
    function = written(name, f"eps = {tiny}\n" + body.format(guard.format(p=p, tiny="eps")))
    assert mark(find(name), lambda *given: function(*given)).status == "wrong"
    assert mark(find(name), function).mistakes == ["probabilities_padded"]


@pytest.mark.parametrize("has_source", [True, False])
def test_two_listed_mistakes_together_are_both_named(has_source):
    function = written(
        "training_step", slipped("training_step", {" / len(x)": "", " * (1 - a**2)": ""})
    )
    result = mark(
        find("training_step"), function if has_source else lambda *given: function(*given)
    )
    assert sorted(result.mistakes) == ["slope_left_out", "sum_for_mean"]


def test_a_listed_mistake_and_a_general_one_are_both_named():
    result = checked(
        "dense_backward", "return X.T @ dz, dz.mean(axis=0), dz @ W.T", "X = np.eye(2)"
    )
    assert sorted(result.mistakes) == ["bias_mean", "global_variable"]


@pytest.mark.parametrize(
    ("edit", "line"),
    [({"sum(axis=1, keepdims=True)": "sum(axis=1)"}, "probs ="), ({"W2.T": "W2"}, "dz =")],
)
def test_a_shape_mistake_in_the_capstone_is_shown_on_its_own_line(edit, line):
    result = checked("training_step", slipped("training_step", edit))
    assert result.summary.count(f"`{line}") == 2 and "`W1`" not in result.summary


def test_when_nothing_is_recognised_the_lines_are_shown_with_their_values(monkeypatch):
    monkeypatch.setattr(repair, "SECONDS", -1)  # Given time, it would find a fix even for this.
    body = (
        "a = x @ w\nz = a + b\nodd = np.sinc(z)\nu = np.cos(odd)\nv = np.sin(u)\nt = np.cbrt(v)\n"
        "return np.arctan(t)"
    )
    result = checked("neuron", body)
    assert not result.mistakes and "until `odd = " in result.summary
    assert result.lines[1] == ("  z = a + b", "z = [2, 1.5], shape (2,)")
    assert result.lines[2][0].startswith("→") and "z = [2, 1.5]" in result._repr_html_()


def test_a_broken_helper_is_blamed_and_recorded_in_place_of_its_caller(monkeypatch):
    events = []
    monkeypatch.setattr(progress, "record", lambda *event: events.append(event[2:]))
    wrong_sigmoid = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"
    result = sk.check(written("neuron", "return sigmoid(x @ w + b)", wrong_sigmoid))
    assert "`neuron` itself is right" in result.summary and "runs backwards" in result.summary
    assert events == [("neuron", "broken_helper"), ("sigmoid", "sign_flipped")]

    result = sk.check(written("neuron", "return sigmoid(x @ w)", wrong_sigmoid))
    assert result.mistakes == ["bias_left_out"] and "calls your `sigmoid`" in result.summary


def test_a_helper_that_only_shares_an_exercises_name_is_not_blamed():
    own = "def sigmoid(z, b):\n    return 1 / (1 + np.exp(-z - b))"
    assert "calls your" not in checked("neuron", "return sigmoid(-x @ w, b)", own).summary


def test_the_search_leaves_the_notebook_and_the_disk_alone(tmp_path):
    function = written("halfway", "seen.append(a)\nreturn np.random.rand() + b", "seen = []")
    np.random.seed(0)
    mark(find("halfway"), function)
    cases = len(find("halfway").cases)
    assert len(function.__globals__["seen"]) == cases
    assert np.random.rand() == np.random.RandomState(0).rand(cases + 1)[-1]

    log = tmp_path / "log"
    mark(
        find("halfway"),
        written("halfway", f"with open({str(log)!r}, 'a') as f:\n    f.write('.')\nreturn a"),
    )
    assert len(log.read_text()) < 5 * cases


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("centred", "table = pd.DataFrame(x)\nreturn table - table.mean()"),
        ("neuron", "return pd.Series(sigmoid(x @ w + b))"),
        ("one_hot", "return pd.get_dummies(pd.Categorical(labels, range(classes)))"),
        ("mean_gradient", "return pd.DataFrame(x.T @ dz / len(x)), pd.DataFrame(dz).mean()"),
        (
            "dropout",
            (
                "return pd.DataFrame(activations * (rng.random(activations.shape) >= rate) / (1 - "
                "rate))"
            ),
        ),
    ],
)
def test_a_right_answer_passes_as_a_dataframe_or_a_series(name, body):
    function = written(name, body)
    function.__globals__["pd"] = pd
    assert sk.check(function).passed


@pytest.mark.parametrize("places", [3, 6, 8])
@pytest.mark.parametrize("name", ["tanh_slope", "line_gradient", "sigmoid", "he_weights", "spread"])
def test_a_rounded_answer_does_not_pass(name, places):
    result = mark(find(name), lambda *given: np.round(find(name)(*given), places))
    assert not result.passed and (places < 6 or result.mistake == "rounded")


def test_adam_with_epsilon_under_the_root_does_not_pass():
    body = slipped("adam_step", {"(size + 1e-8)": "np.sqrt(size**2 + 1e-8)"})
    assert checked("adam_step", body).mistakes == ["epsilon_under_root"]


def test_expected_and_actual_never_print_the_same():
    facts = dict(
        checked("clip_gradient", slipped("clip_gradient", {"/ norm": "/ (norm + 1e-6)"})).facts
    )
    assert facts["expected"] != facts["yours"]
    long = np.zeros((30, 30))
    long[15, 7] = 1
    assert shown_apart(long, 0 * long, 1e-6)[1][1].startswith("at [15]")


def test_an_instructors_exercise_gets_diagnoses_and_may_return_a_dictionary():
    sheet = Worksheet(30)

    @sheet.exercise(cases=[{"text": "abca"}, {"text": "zz"}], hints=[])
    def letter_counts(text):
        """Count each letter."""
        return {letter: text.count(letter) for letter in text}

    source = (
        "def letter_counts(text):\n    n = {}\n    for c in text:\n        n[c] = n.get(c, %d) + "
        "1\n    return n"
    )
    assert mark(letter_counts, cell(source % 0)["letter_counts"]).passed
    assert "n.get(c, 0)" in mark(letter_counts, cell(source % 1)["letter_counts"]).fix


def test_every_name_that_can_be_stored_has_words_for_the_report():
    code = "".join(
        path.read_text("utf-8") for path in Path(diagnosis.__file__).parents[1].rglob("*.py")
    )
    names = re.findall(r'(?:yield|Finding\(|[cC]hange\()\s*\(?\s*"([a-z_]+)",', code)
    assert len(set(names)) > 25 and set(names) <= set(GENERAL)
    assert "ceiling" in meaning(find("softmax_cross_entropy"), "floor_at_12_places")


def test_a_diagnosis_calls_nothing_right_that_a_second_mistake_spoils():
    edit = {"+ b)": "- b)", "x.T @ dz": "x.T @ (p - y)"}
    result = checked("neuron_gradient", slipped("neuron_gradient", edit))
    assert sorted(result.mistakes) == ["bias_backwards", "weights_summed"]
    assert "is right" not in result.summary


def test_a_default_list_that_outlives_the_call_is_named():
    source = """
def backward_order(loss, done=[]):
    if loss not in done:
        for each, _ in loss.inputs:
            backward_order(each, done)
        done.append(loss)
    return done[::-1]
"""
    assert mark(find("backward_order"), cell(source)["backward_order"]).mistakes == [
        "mutable_default"
    ]
    advised = source.replace("done=[]):", "done=None):\n    if done is None: done = []")
    assert mark(find("backward_order"), cell(advised)["backward_order"]).passed


def test_no_fix_wraps_a_call_in_the_same_call():
    body = "return sk.Tensor(np.sin(z.data), (z, np.cos(z.data)))"
    result = checked("sine", body, "import spiralkit as sk")
    assert result.mistakes == ["slope_for_rule"] and "Tensor(sk.Tensor" not in result.fix


@pytest.mark.parametrize(
    ("name", "body", "says"),
    [
        (
            "xavier_weights",
            slipped(
                "xavier_weights",
                {"return ": "return np.maximum(0, ", "fan_in, fan_out))": "fan_in, fan_out)))"},
            ),
            "`maximum` is a step too many",
        ),
        (
            "descent_step",
            "for _ in range(5):\n    dw, db = line_gradient(x, y, w, b)\n    w, b = w - rate "
            "* dw, b - rate * db\nreturn w, b",
            "Take the loop away",
        ),
    ],
)
def test_a_step_too_many_is_taken_out_and_not_disabled(name, body, says):
    assert says in unlisted(name, body).summary


def test_an_if_on_an_array_is_told_to_use_where():
    result = unlisted("relu", "if z < 0:\n    z = 0 * z\nreturn z")
    assert "Use `np.where`" in result.summary and "np.where(z < 0, 0 * z, z)" in result.fix


def test_no_line_is_blamed_when_only_the_gradients_are_wrong():
    body = (
        "mean = x.data.mean(axis=-1, keepdims=True)\n"
        "variance = x.data.var(axis=-1, keepdims=True)\n"
        "return x + ((x - mean) / (variance + 1e-5) ** 0.5 @ W1 + b1).relu() @ W2"
    )
    said = checked("feed_forward", body).summary
    assert "the gradient for `x`" in said and "Start looking" not in said


def test_the_line_of_a_fix_is_not_called_the_line_of_a_listed_mistake():
    body = (
        "spread = np.nanstd(train_x, axis=0)\n"
        "spread[spread == 0] = 1\n"
        "z = (x - np.nanmean(train_x, axis=0)) / spread\n"
        "z[z == np.nan] = 0\n"
        "return z"
    )
    said = checked("standardise", body).summary
    assert "`np.isnan`" in said and "One fix is on the line" in said and "The line is" not in said


def test_a_right_formula_that_gives_numpy_a_tensor_is_not_called_wrong():
    body = (
        "c = x - x.mean(axis=-1, keepdims=True)\n"
        "tidy = c / np.sqrt((c * c).mean(axis=-1, keepdims=True) + 1e-5)\n"
        "return x + (tidy @ W1 + b1).relu() @ W2"
    )
    assert checked("feed_forward", body).summary.startswith("`np.sqrt` does not take a tensor")


def test_an_array_of_tensors_is_told_from_a_tensor():
    said = checked("embed", "return np.array([table[row].reshape(-1) for row in contexts])").summary
    assert "not plain numbers, where a Tensor of shape" in said


def test_right_logits_are_not_blamed_for_a_wrong_list_of_inputs():
    body = (
        "inputs = [x]\n"
        "for W, b in zip(net[0:-2:2], net[1:-2:2]):\n"
        "    h = relu(dense(x, W, b))\n"
        "    inputs.append(h)\n"
        "    x = dropout(h, dropout_rate, rng)\n"
        "return inputs, dense(x, net[-2], net[-1])"
    )
    said = checked("deep_forward", body).summary
    assert "on the trail too soon" in said and "logits" not in said


def test_a_temperature_in_the_wrong_place_is_not_said_to_have_no_effect():
    body = (
        "powers = np.exp(logits - logits.max(axis=1, keepdims=True))\n"
        "probs = powers / powers.sum(axis=1, keepdims=True) / temperature\n"
        "return (np.cumsum(probs, axis=1) > darts[:, None]).argmax(axis=1)"
    )
    said = checked("pick_letters", body).summary
    assert "before the softmax" in said and "no difference" not in said


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit for a process to set")
@pytest.mark.parametrize("make", ["np.zeros(size)", "bytes(8 * size)"])
def test_no_trial_change_is_given_gigabytes_in_one_call(make):
    import resource

    # Only a changed copy gets past the test. Memory that is never written to costs nothing.
    body = f"size = 2_000_000_000\nif a is None:\n    given.extend([len({make})])\nreturn a"
    function, before = written("halfway", body), resource.getrlimit(resource.RLIMIT_AS)
    tried = function.__globals__["given"] = Lengths()
    mark(find("halfway"), function)
    assert tried.asked and not tried.got
    assert resource.getrlimit(resource.RLIMIT_AS) == before


class Lengths(list):
    """Notes what each copy of a function adds to it."""

    def __init__(self):
        self.asked, self.got = [], []

    @property
    def extend(self):
        self.asked.append(True)
        return self.got.extend
