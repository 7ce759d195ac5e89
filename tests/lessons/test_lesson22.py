"""What lesson 22 says that the reader will see. Its printed figures are held by nbval."""

import re

import numpy as np
import pytest

import spiralkit as sk
from spiralkit.course.lessons import lessons
from spiralkit.lessons._shared.fused import normalise
from spiralkit.lessons._shared.letters import training_names, whole_names
from spiralkit.lessons._shared.transformer import Transformer, starting_weights
from spiralkit.lessons.lesson22._puzzles import PuzzleRun
from spiralkit.lessons.lesson22.name_transformer import NameTransformer
from tests.support.answers import right, wrong
from tests.support.course import learner

every_seed = pytest.mark.parametrize("seed", range(3))


def softmax(scores):
    powers = (scores - scores.data.max(axis=-1, keepdims=True)).exp()
    return powers / powers.sum(axis=-1, keepdims=True)


def test_the_sums_by_hand():
    shares = softmax(sk.Tensor([[0, 2, 0], [0, 2, -np.inf]])).data
    assert shares.round(2).tolist() == [[0.11, 0.79, 0.11], [0.12, 0.88, 0]]
    assert round(shares[0] @ [10, 20, 50]) == 22
    tidy = normalise(sk.Tensor([[1, 1, 5, 5], [10, 10, 50, 50]])).data
    assert np.allclose(tidy, [-1, -1, 1, 1], atol=1e-5)


def test_a_name_is_its_own_target_one_place_on():
    data = whole_names(["anna"])
    assert data.x[0, :5].tolist() == [0, 1, 14, 14, 1]
    assert data.y[0].tolist() == [1, 14, 14, 1, 0] + [-1] * 7


def test_the_listing_is_the_labs_transformer_and_never_sees_the_future():
    (text,) = (each.text for each in lessons() if each.number == 22)
    listing = re.findall(r"```python\n(def transformer.*?)```", text, re.DOTALL)[0]
    exec(listing, names := learner() | {"normalise": normalise})
    x, found = whole_names(["anna", "annie"]).x, []
    for forward in (Transformer(), lambda w, x: names["transformer"](w, x, 2)):
        w = {name: sk.Tensor(a) for name, a in starting_weights(27, 12, blocks=2).items()}
        logits = forward(w, x)
        (logits**2).sum().backward()
        found.append(np.concatenate([logits.data, *(each.grad for each in w.values())], axis=None))
        assert np.allclose(*logits.data[:, :4]) and not np.allclose(*logits.data[:, 4])
    assert np.allclose(*found)


def trained(epochs, kind=PuzzleRun, **settings):
    model = kind(**settings)
    model.target = epochs
    model.finish()
    return model, model.marks, model.run(model.val.x)[1]


@every_seed
def test_reversing_draws_a_diagonal_and_needs_positions(seed):
    assert np.abs(trained(0, seed=seed)[2][0] - 1 / 6).mean() < 0.05
    _, history, (weights,) = trained(2, seed=seed)
    assert history.val_accuracy[-1] > 0.99 and weights[:, range(6), range(5, -1, -1)].mean() > 0.9
    assert 0.3 < trained(3, seed=seed, uses_positions=False)[1].val_accuracy[-1] < 0.42


@every_seed
def test_attention_follows_the_cards_where_a_dense_network_cannot(seed):
    model, history, (weights,) = trained(4, seed=seed, puzzle="look up", uses_positions=False)
    letters = (model.val.x - 10) // 11
    assert history.val_accuracy[-1] > 0.8
    assert weights[:, 4:, :4][letters[:, 4:, None] == letters[:, None, :4]].mean() > 0.6

    def dense(w, x):
        return ((w["t"][x].reshape(len(x), -1) @ w["a"]).tanh() @ w["b"]).reshape(len(x), 6, 10)

    for run, epochs, low, high in ((model, 20, 0.1, 0.5), (PuzzleRun(), 3, 0.95, 1)):
        draw = np.random.RandomState(seed).normal
        w = {"t": draw(0, 1, (54, 8)), "a": draw(0, 0.14, (48, 64)), "b": draw(0, 0.01, (64, 60))}
        net = sk.TensorNetwork(dense, w, (6, 10), every_position=True)
        trainer = sk.Trainer(net, run.train, run.val, optimizer=sk.Adam(0.005), batch_size=32)
        assert low < trainer.fit(epochs).val_accuracy[-1] <= high


@every_seed
def test_torn_cards_take_two_blocks(seed):
    torn = {"seed": seed, "puzzle": "torn", "masked": True}
    assert 0.18 < trained(5, **torn)[1].val_accuracy[-1] < 0.32
    model, history, (first, second) = trained(5, blocks=2, **torn)
    assert history.val_accuracy[1] < 0.32 and history.val_accuracy[-1] > 0.97
    assert first[:, [1, 3, 5, 7], [0, 2, 4, 6]].mean() > 0.7
    assert second[:, 8:, :8][model.val.y[:, 8:, None] == model.val.x[:, None, :8]].mean() > 0.9


@pytest.mark.parametrize("seed", range(2))
def test_names_hardly_need_attention(seed):
    model, one, _ = trained(15, NameTransformer, seed=seed)
    deeper, two, _ = trained(15, NameTransformer, seed=seed, blocks=2)
    assert model.net.parameters.size == 9371 and 1.98 < one.val_loss[-1] < 2.05
    assert 0 < min(one.val_loss) - min(two.val_loss) < 0.06
    assert 3 < len(set(model.invented(100)) & training_names()) < 50
    while not deeper.goal_met():
        deeper.target += 1
        deeper.finish()
        assert deeper.target < 25


@every_seed
def test_with_no_mask_it_copies_the_answer_and_invents_rubbish(seed):
    model, history, (weights,) = trained(3, NameTransformer, seed=seed, masked=False)
    assert history.val_loss[-1] < 0.1 and weights[:, range(4), range(1, 5)].mean() > 0.7
    assert len(set(model.invented(100)) & training_names()) <= 3 and not model.goal_met()


def test_the_learners_attention_decides_where_the_transformer_looks():
    def evenly(queries, keys, mask):
        return learner()["attention_weights"](0 * queries, keys, mask)

    (weights,) = sk.labs.name_transformer(evenly).model.look().weights
    assert weights[2, :4] == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])


def test_a_long_dot_product_spreads_by_the_root_of_its_size_and_residual_slopes_survive():
    products = np.prod(np.random.RandomState(0).normal(size=(2, 5000, 32)), axis=0)
    assert products.sum(axis=1).std() / products.std() == pytest.approx(32**0.5, rel=0.03)
    x = y = sk.Tensor(1.0)
    for _ in range(10):
        y = y + 0.01 * y
    y.backward()
    assert round(float(x.grad), 1) == 1.1


def test_some_seeds_find_nearly_every_card_and_some_settle_for_less():
    runs = (trained(8, seed=seed, puzzle="look up", uses_positions=False) for seed in range(5))
    ends = [history.val_accuracy[-1] for _, history, _ in runs]
    assert max(ends) > 0.96 and 0.8 < min(ends) < 0.95


def test_a_block_of_zero_corrections_hands_the_gradient_on_unchanged():
    x, found = whole_names(["anna"]).x, []
    weights = starting_weights(27, 12, blocks=2)
    weights["Wv.1"][:] = weights["W2.1"][:] = 0
    for kept in (weights, [name for name in weights if not name.endswith(".1")]):
        w = {name: sk.Tensor(weights[name]) for name in kept}
        (Transformer()(w, x) ** 2).sum().backward()
        found.append(w["W1.0"].grad)
    assert found[0].any() and np.allclose(*found)


def test_only_the_positions_grow_with_the_length_of_the_text():
    short, long = (starting_weights(27, length) for length in (12, 24))
    assert [name for name in short if short[name].shape != long[name].shape] == ["positions"]


def test_a_mask_that_lets_it_peek_does_not_meet_the_goal():
    model = sk.labs.name_transformer(causal_mask=lambda n: np.zeros((n, n))).model
    model.target = 1
    model.finish()
    assert model.loss_is_below(2) and not model.goal_met()


# Answers written apart from the checker. test_exercises.py marks them.


def scores(q, k):
    return q @ k.swapaxes(1, 2) / np.sqrt(q.shape[2])


@right("attention_weights")
def through_the_logarithm(q, k, mask):
    z = mask + scores(q, k)
    z -= np.max(z.data, axis=2)[..., None]
    return (z - z.exp().sum(2, True).log()).exp()


right("attention_weights")(lambda q, k, mask: softmax(scores(q, k) + mask))
right("attention_weights")(lambda q, k, mask: softmax(scores(k, q).swapaxes(1, 2) + mask))
wrong("attention_weights", "row_for_each_key")(lambda q, k, mask: softmax(scores(k, q) + mask))
wrong("attention_weights", "mask_unused")(lambda q, k, mask: softmax(scores(q, k)))
wrong("attention_weights", "off_the_tensor")(lambda q, k, m: softmax(scores(q, k) + m).data)
wrong("attention_weights")(lambda q, k, mask: np.exp(q @ k.T))

right("causal_mask")(lambda n: np.triu(np.full((n, n), -np.inf), k=1))
right("causal_mask")(lambda n: [[0] * (i + 1) + [-np.inf] * (n - i - 1) for i in range(n)])
right("causal_mask")(lambda n: np.log(np.tri(n)))
wrong("causal_mask", "hides_itself")(lambda n: np.triu(np.full((n, n), -np.inf)))
wrong("causal_mask", "ones_and_zeros")(lambda n: np.tri(n))
wrong("causal_mask", "zero_times_infinity")(lambda n: (1 - np.tri(n)) * -np.inf)


@right("feed_forward")
def mean_square_less_square_mean(x, W1, b1, W2):
    mean = x.mean(-1, True)
    z = (x - mean) * ((x * x).mean(-1, True) - mean**2 + 1e-5) ** -0.5 @ W1 + b1
    return z.relu() @ W2 + x


def correction(x, W1, b1, W2):
    return (x @ W1 + b1).relu() @ W2


right("feed_forward")(lambda x, *w: correction(normalise(x), *w) + x)
right("feed_forward")(lambda x, W1, b1, W2: x + ((z := normalise(x) @ W1 + b1) * (z.data > 0)) @ W2)
wrong("feed_forward", "no_residual")(lambda x, *w: correction(normalise(x), *w))
wrong("feed_forward", "not_normalised")(lambda x, *w: x + correction(x, *w))
wrong("feed_forward", "added_to_normalised")(lambda x, *w: (t := normalise(x)) + correction(t, *w))


@wrong("attention_weights", "masked_too_late")
def largest_first(q, k, mask):
    powers = ((z := scores(q, k)) - z.data.max(-1, keepdims=True) + mask).exp()
    return powers / powers.sum(-1, True)
