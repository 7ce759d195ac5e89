"""Facts that the checker adds when an error has many possible causes, and none is proved."""

import numpy as np
import pytest

import spiralkit as sk
from spiralkit.exercises.catalogue import exercises
from spiralkit.exercises.marking import mark


@pytest.mark.parametrize(
    ("name", "function", "says"),
    [
        ("deep_forward", lambda x, net, rate, rng: net[2 * len(net)], "`len(net) // 2` layers"),
        ("category_columns", lambda v, kinds: np.eye(3)[v[0]], "A word cannot be an index"),
        ("precision_recall", lambda p, y, t: p >= t & y == 1, "its own brackets"),
        ("sine", lambda z: sk.Tensor(0, print), "one pair for each input"),
        ("convolve", lambda image, w: np.ones((2, 7)) * w, "the filter's shape"),
        ("attention_weights", lambda q, k, mask: q.max(), "from the plain array"),
    ],
)
def test_an_unexplained_error_brings_a_fact_that_bears_on_it(name, function, says):
    assert says in mark(exercises()[name], function).message


def test_a_proved_cause_needs_no_reminder():
    def max_pool(feature_map):
        rows, columns = feature_map.shape[0] // 2, feature_map.shape[1] // 2
        return feature_map.reshape(rows, 2, columns, 2).max(axis=(1, 4))

    result = mark(exercises()["max_pool"], max_pool)
    assert "out of bounds" in result.message and "half as large" not in result.message


def test_a_fixed_size_in_a_reshape_is_not_called_a_wrong_sign():
    def embed(table, contexts):
        return table[contexts].reshape(len(contexts), 2 * contexts.shape[1])

    result = mark(exercises()["embed"], embed)
    assert result.mistake == "wrong_size" and "reshape(len(contexts), -1)" in result.fix


def test_infinity_is_not_called_a_fault_where_the_answer_holds_it():
    result = mark(exercises()["causal_mask"], lambda n: np.full((n, n), -np.inf))
    assert not result.passed and "NaN or infinity" not in result.message
