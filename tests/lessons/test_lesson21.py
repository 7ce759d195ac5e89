"""What lesson 21 says that the reader will see. Its printed figures are held by nbval."""

import re
from collections import Counter

import numpy as np
import pytest

import spiralkit as sk
from spiralkit.course.lessons import lessons
from spiralkit.lessons._shared.inventing import BEST_COUNTING
from spiralkit.lessons._shared.letters import (
    LETTERS,
    invent,
    numbered,
    split_names,
    throw_darts,
    training_names,
)
from spiralkit.lessons.lesson21._counts import counted, examples
from spiralkit.lessons.lesson21.exercises import embed, letter_examples, pick_letters
from spiralkit.lessons.lesson21.letter_counts import Counting
from spiralkit.lessons.lesson21.letter_map import VOWELS, LetterRun
from spiralkit.nn.losses import softmax
from tests.support.answers import right, wrong
from tests.support.course import learner
from tests.support.driving import Driver

every_seed = pytest.mark.parametrize("seed", range(3))


def test_the_names_are_distinct_and_fit_the_labs():
    names = sk.datasets.names()
    assert len(set(names)) == len(names) == 5163
    assert all(re.fullmatch("[a-z]{2,11}", name) for name in names)
    assert {"mary", "mark", "maria"} < set(names)


def test_the_tally_by_hand():
    tally = Counter(map("".join, zip(*letter_examples(["ann", "anna", "ava"], 1))))
    table = [[tally[before + after] for after in "anv."] for before in ".anv"]
    assert table == [[3, 0, 0, 0], [0, 2, 1, 2], [1, 2, 0, 1], [1, 0, 0, 0]]
    assert -np.log([3 / 3, 1 / 5, 1 / 1, 2 / 5]).mean() == pytest.approx(0.63, abs=0.005)


def test_the_dart_and_the_temperatures_by_hand():
    logits = np.log([[0.6, 0.3, 0.1]])
    assert softmax(logits / 0.5).round(2).tolist() == [[0.78, 0.2, 0.02]]
    assert softmax(logits / 2).round(2).tolist() == [[0.47, 0.33, 0.19]]
    assert [pick_letters(logits, heat, np.array([0.75]))[0] for heat in (1, 0.5)] == [1, 0]


@pytest.mark.parametrize("pick", [pick_letters, throw_darts])
def test_darts_land_on_each_letter_as_often_as_its_probability(pick):
    picked = pick(np.log([[0.6, 0.3, 0.1]] * 100), 1, np.arange(0.005, 1, 0.01))
    assert np.bincount(picked).tolist() == [60, 30, 10]


def test_a_name_ends_at_its_first_stop_or_is_marked_as_cut_short():
    darts = np.array([[1.5, 2.5, 0.5, 3.5], [1.5, 2.5, 3.5, 4.5]]) / 27
    assert invent(lambda rows: np.zeros((2, 27)), darts) == ["ab", "abc…"]


def test_the_labs_counts_are_a_plain_tally():
    tally = Counter(zip(*letter_examples(split_names()[0], 3)))
    assert Counting(3).chances() * (145 + 2.7) - 0.1 == pytest.approx(
        [tally["mar", letter] for letter in LETTERS]
    )


def test_counting_is_best_with_three_letters():
    training, val = np.transpose([counted(size).losses for size in range(1, 6)])
    assert val.round(2).tolist() == [2.35, 2.11, BEST_COUNTING, 2.21, 2.41]
    assert training[2:].max() < 1.7 and round(len(examples()[0]), -3) == 28_000
    assert np.median(counted(5).table.sum(axis=1)) <= 2 and len(counted(5).seen) < 27**5 / 100


def test_a_rare_context_has_a_thin_row_and_an_unseen_one_is_level():
    driver = Driver(sk.labs.letter_counts())
    driver.set("Context", 5)
    assert driver.number("Counts in the table") == 387_420_489
    driver.set("The name so far", "zor")
    assert re.search(r"context: [1-4]\.", driver.notes)
    driver.set("The name so far", "zyl")
    assert "context: 0." in driver.notes and driver.model.chances() == pytest.approx(1 / 27)


@every_seed
def test_cold_names_repeat_and_hot_ones_are_noise(seed):
    model = Counting(2)
    model.throws, before = seed, model.readouts()
    model.set("temperature", 0.1)
    assert len(set(model.invented(100))) < 45 and model.chances().max() > 0.8
    model.set("temperature", 10)
    assert len(set(model.invented(100))) > 90 and model.chances().max() < 2 / 27
    assert model.readouts() == before


def train(model, epochs):
    model.target += epochs
    model.finish()
    return model.marks


def vowel_distance(model):
    """How far a vowel is from the other vowels, beside how far it is from the other letters."""
    gaps = np.linalg.norm(model.places[VOWELS, None] - model.places, axis=2)
    return gaps[:, VOWELS].sum() / 20 / gaps[:, ~VOWELS].mean()


@pytest.mark.parametrize("seed", [0, 1, LetterRun.seed])
def test_the_vowels_gather_but_two_numbers_do_not_beat_counting(seed):
    model = LetterRun(seed=seed)
    before = vowel_distance(model)
    assert BEST_COUNTING < min(train(model, 20).val_loss) < 2.25
    assert vowel_distance(model) < min(0.7, before)
    gaps = np.linalg.norm(model.places - model.places[VOWELS].mean(axis=0), axis=1)
    assert LETTERS.index("y") in np.argsort(gaps)[:9]
    assert sum(bool(re.search("[^aeiouy]{4}", name)) for name in model.invented(100)) < 12


@pytest.mark.parametrize("seed", [0, 1, LetterRun.seed])
def test_with_one_letter_the_network_only_nears_the_counts(seed):
    history = train(LetterRun(seed=seed, size=16, context=1), 8)
    assert 2.35 < min(history.val_loss) < 2.41


@pytest.mark.parametrize("seed", [0, 1, LetterRun.seed])
def test_with_five_letters_the_network_holds_up(seed):
    model = LetterRun(seed=seed, size=16, context=5)
    history = train(model, 15)
    assert model.net.parameters.size == 7371 and 1.95 < min(history.val_loss) < BEST_COUNTING
    assert 0.1 < history.val_loss[-1] - history.train_loss[-1] < 0.4


@pytest.mark.parametrize("seed", [0, 1, LetterRun.seed])
def test_a_lower_rate_meets_the_goal_with_three_letters(seed):
    model = LetterRun(seed=seed, size=16)
    train(model, 10)
    model.set("rate", 0.001)
    train(model, 3)
    assert model.goal_met() and not LetterRun(seed=seed).goal_met()


def test_the_lab_runs_on_the_learners_functions_as_it_does_on_ours():
    ours = sk.labs.letter_map().model
    theirs = sk.labs.letter_map(letter_examples.function, embed.function, pick_letters.function)
    for model in (ours, theirs.model):
        model.trainer.fit(1)
    assert theirs.model.places == pytest.approx(ours.places, abs=1e-3)
    assert theirs.model.invented(3) == ours.invented(3)
    assert [each.has_answered for each in theirs.lent] == [True] * 3


def test_embeddings_that_are_cut_off_from_their_gradient_stay_put():
    model = sk.labs.letter_map(embed=lambda t, x: t.data[x].reshape(len(x), -1)).model
    before = model.places.copy()
    model.trainer.fit(1)
    assert np.array_equal(model.places, before)


def test_the_listing_with_no_lab_invents_names(capsys):
    (text,) = (each.text for each in lessons() if each.number == 21)
    listing = re.findall(r"```python\n(def numbered.*?)```", text, re.DOTALL)[0]
    exec(listing, names := learner() | {"LETTERS": LETTERS, "train_names": split_names()[0]})
    assert re.search(r"([a-z]+\n){10}$", capsys.readouterr().out)
    assert np.mean(names["net"].predict(names["data"].x) == names["data"].y) > 0.3


def test_long_contexts_run_into_gibberish():
    clotted = [
        sum(bool(re.search("[^aeiouy]{4}", name)) for name in Counting(size).invented(100))
        for size in (2, 5)
    ]
    assert clotted[1] > 30 > 2 * clotted[0]


def test_the_table_knows_mar_and_next_to_nothing_of_myr():
    mar, myr = counted(3).after(numbered(["mar", "myr"])).sum(axis=1)
    assert mar > 100 > 5 * myr and round(np.exp(BEST_COUNTING)) == 8


def test_cooler_names_are_more_often_real_and_the_coldest_repeat_among_the_ten_on_show():
    model, real = Counting(2), []
    for temperature in (1, 0.5, 0.1):
        model.set("temperature", temperature)
        real.append(sum(name in training_names() for name in model.invented(200)))
    assert real[1] > 2 * real[0] and len(set(model.names_on_show())) < 8


# Answers written apart from the checker. test_exercises.py marks them.


@right("letter_examples")
def rolling_window(names, size):
    contexts, targets = [], []
    for name in names:
        window = "." * size
        for letter in name + ".":
            contexts, targets = [*contexts, window], [*targets, letter]
            window = window[1:] + letter
    return contexts, targets


@right("letter_examples")
def padded_late(names, size):
    contexts = [name[:i].rjust(size, ".")[-size:] for name in names for i in range(len(name) + 1)]
    return contexts, list(".".join(names) + ".")


right("letter_examples")(lambda names, size: [*map(np.array, padded_late(names, size))])
wrong("letter_examples", "last_name_only")(lambda names, size: padded_late(names[-1:], size))
wrong("letter_examples")(lambda names, size: list(zip(*padded_late(names, size))))


@wrong("letter_examples", "never_stops")
def letters_only(names, size):
    contexts = [("." * size + name)[i : i + size] for name in names for i in range(len(name))]
    return contexts, list("".join(names))


right("embed")(lambda t, x: t[x.ravel()].reshape(x.shape[0], x.shape[1] * t.shape[1]))
right("embed")(lambda t, x: (np.eye(len(t))[x] @ t).reshape((len(x), -1)))
right("embed")(lambda t, x: t[x, :].reshape(-1, x.shape[1] * t.shape[1]))
wrong("embed", "not_joined")(lambda t, x: t[x])
wrong("embed", "off_the_tensor")(lambda t, x: sk.Tensor([t.data[row].ravel() for row in x]))
wrong("embed", "off_the_tensor")(lambda t, x: np.array([t.data[row].ravel() for row in x]))
wrong("embed", "row_for_each_letter")(lambda t, x: t[x.ravel()])


@right("pick_letters")
def walks_along(logits, temperature, darts):
    picked = []
    for row, dart in zip(softmax(logits / temperature), darts):
        letter = 0
        while dart > row[letter]:
            dart, letter = dart - row[letter], letter + 1
        picked.append(letter)
    return picked


def edges(logits):
    return softmax(logits).cumsum(axis=1)


right("pick_letters")(lambda z, t, darts: (darts < edges(z / t).T).argmax(axis=0))
right("pick_letters")(lambda z, t, darts: [*map(np.searchsorted, edges(z / t), darts)])
wrong("pick_letters", "temperature_multiplied")(lambda z, t, d: (d > edges(z * t).T).sum(0))
wrong("pick_letters", "always_the_favourite")(lambda z, t, d: z.argmax(1))
wrong("pick_letters", "no_temperature")(lambda z, t, d: (d > edges(z).T).sum(0))
