"""What lesson 18 says that the reader will see. Its printed figures are held by nbval."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.metrics import precision_score, recall_score
from sklearn.preprocessing import StandardScaler

import spiralkit as sk
from spiralkit.datasets.penguins import penguins_csv
from spiralkit.lessons.lesson18._birds import birds, outputs
from spiralkit.lessons.lesson18.exercises import category_columns, precision_recall, standardise
from spiralkit.lessons.lesson18.field_notes import ticks
from spiralkit.lessons.lesson18.lookout import Lookout
from tests.support.answers import right, wrong
from tests.support.driving import Driver

every_seed = pytest.mark.parametrize("seed", range(4))
FEATURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g", "island"]
BIRD = dict(zip(FEATURES, [50, 19, 196, None, "Dream"]))


def notes(seed, **settings):
    model = sk.labs.field_notes().model
    vars(model).update(settings)
    model.set("seed", seed)
    return model


def test_the_facts_about_the_file():
    frame = pd.read_csv(penguins_csv())
    assert len(frame) == 344 and frame.body_mass_g.isna().sum() == 2
    assert set(frame[frame.species == "Chinstrap"].island) == {"Dream"}
    assert (frame.species != frame.species.shift()).sum() == 3
    assert frame.species.iloc[-1] == "Chinstrap"
    assert np.array_equal(birds().sizes, frame[FEATURES[2:4]], equal_nan=True)
    assert (np.tanh(frame[FEATURES[2:4]].dropna() @ [0.5, 0.5]) == 1).all()


def test_the_examples_by_hand():
    four = np.array([[3400], [3400], [5000], [5000]])
    assert standardise(four, np.array([[4600], [3400], [np.nan]])).tolist() == [[0.5], [-1], [0]]
    probs, y, _ = precision_recall.cases[0].values()
    assert precision_recall(probs, y, 0.5) == (2 / 3, 2 / 4)
    assert precision_recall(probs, y, 0.15) == (4 / 7, 1)


def test_the_answers_agree_with_scikit_learn():
    x = birds().sizes
    scaler, imputer = StandardScaler().fit(x[:200]), SimpleImputer().fit(x[:200])
    assert standardise(x[:200], x) == pytest.approx(scaler.transform(imputer.transform(x)))
    model = sk.labs.lookout().model
    for threshold in (0.1, 0.3, 0.5):
        theirs = [f(model.y, model.probs >= threshold) for f in (precision_score, recall_score)]
        assert precision_recall(model.probs, model.y, threshold) == pytest.approx(theirs)


@every_seed
def test_scaling_keeps_the_cloud_and_lifts_the_score_and_the_island_helps(seed):
    raw, scaled, placed = notes(seed), notes(seed, scaled=True), notes(seed, scaled=True, island=1)
    assert raw.scores["validation"] == pytest.approx(raw.scores["baseline"], abs=0.04)
    assert scaled.train.x == pytest.approx(StandardScaler().fit_transform(raw.train.x), abs=0.03)
    assert 0.77 < scaled.scores["validation"] < 0.83
    assert 0.86 < placed.scores["validation"] < 0.91 and placed.inputs == 5


@every_seed
def test_a_gap_is_better_filled_with_the_mean(seed):
    whole, mean, zero = (
        notes(seed, scaled=True, island=True, smudged=share, fill=fill)
        for share, fill in [(0, "mean"), (0.3, "mean"), (0.3, "zero")]
    )
    assert 0 < whole.scores["validation"] - mean.scores["validation"] < 0.06
    assert zero.scores["validation"] < mean.scores["validation"] - 0.06
    assert (mean.train.x == 0).mean() == pytest.approx(0.3, abs=0.07)
    assert zero.train.x[zero.train.x[:, 0] > 0, 0].std() < 0.2


@every_seed
def test_the_row_number_leaks(seed):
    scores = notes(seed, scaled=True, island=True, row_number=True).scores
    assert scores["validation"] > 0.99 and scores["next year"] < 0.6


@pytest.mark.parametrize("seed", range(5))
def test_a_lower_threshold_buys_recall_with_precision_and_accuracy(seed):
    model = Lookout(sk.labs.lookout().model.borrowed, seed=seed)
    assert model.recall < 0.3 and np.mean(model.flagged == model.y) == pytest.approx(0.8, abs=0.04)
    assert not model.goal_met()
    model.set("threshold", 0.1)
    assert model.recall >= 0.9 and model.precision < 0.35 and not model.goal_met()
    assert np.mean(model.flagged == model.y) < 0.65
    met = []
    for hundredths in range(71):
        model.set("threshold", hundredths / 100)
        met += [hundredths] * model.goal_met()
        assert min(model.precision, model.recall) < 0.65
    assert 10 < met[0] <= met[-1] < 50


def test_the_labs_run_the_learners_functions():
    driver = Driver(sk.labs.field_notes(lambda train_x, x: np.nan_to_num(x)))
    driver.set("Standardise", True)
    assert driver.number("Validation") < 50
    driver = Driver(sk.labs.lookout(lambda probs, y, threshold: (0.99, 0.98)))
    assert driver.number("Recall") == 98 and "Goal met" not in driver.notes
    assert driver.model.probs.max() < 0.7  # the end of the axis


@every_seed
def test_table_and_the_trainer_do_what_the_exercises_do(seed):
    data = sk.datasets.table(penguins_csv(), "species", FEATURES, quiet=True)
    islands = category_columns(birds().islands, ["Biscoe", "Dream", "Torgersen"])
    assert np.array_equal(data.x[:, 4:], islands) and np.isnan(data.x[3, :4]).all()
    train, val = data.split(0.2, seed)
    net, by_hand = sk.mlp([7, 8, 3], seed=seed), sk.mlp([7, 8, 3])
    history = sk.Trainer(net, train, val, seed=seed).fit(50)
    by_hand.parameters[:] = net.parameters
    x = np.hstack([standardise(train.x, data.x)[:, :4], islands - train.x[:, 4:].mean(axis=0)])
    assert net(data.x) == pytest.approx(by_hand(x))
    assert len(val) == 69 and history.val_accuracy[-1] > 0.97
    assert net.predict(BIRD, names=True)[0] == "Chinstrap"
    assert net.predict(BIRD | {"bill_length_mm": 38}, names=True)[0] == "Adelie"


def test_the_stacked_networks_are_those_that_a_trainer_would_make():
    rng, y = np.random.RandomState(0), birds().species
    x, rows = rng.normal(size=(2, 344, 4)), rng.randint(344, size=(2, 60))
    for seed, found in enumerate(outputs(x, y, rows, 3, [0, 1])):
        net, data = sk.mlp([4, 8, 3], seed=seed), sk.Dataset(x[seed][rows[seed]], y[rows[seed]])
        data.needs_scaling = False
        sk.Trainer(net, data, optimizer=sk.Adam(0.05), batch_size=None, l2=0.002).fit(50)
        assert found == pytest.approx(net(x[seed]), abs=1e-6)


def test_standardising_moves_the_numbers_on_the_axes_and_not_the_dots():
    driver = Driver(sk.labs.field_notes())
    cloud = driver.lab.picture.cells[0].panel
    before = [each.get_xydata() for each in cloud.dots]
    driver.set("Standardise", True)
    assert np.vstack([each.get_xydata() for each in cloud.dots]) == pytest.approx(np.vstack(before))
    assert ticks(2500, 6500) == {0.125: "3k", 0.375: "4k", 0.625: "5k", 0.875: "6k"}


def answers(*columns):
    """What a network that learned from every other bird says of them all."""
    x = np.column_stack([birds().sizes, *columns])
    rows = np.arange(0, 344, 2)
    return outputs(standardise(x[rows], x)[None], birds().species, rows[None], 3, [0])[0].argmax(1)


def test_most_mistakes_are_between_adelies_and_chinstraps_until_the_island_parts_them():
    species, said = birds().species, answers()
    assert np.mean((species + said)[said != species] == 1) > 0.7
    dream = np.array(birds().islands) == "Dream"
    assert (answers(dream)[~dream & (species == 0)] == 0).mean() > 0.95


def test_a_late_row_number_says_chinstrap_whatever_the_bird():
    rows = np.arange(344)
    late = (rows % 2 == 1) & (birds().species == 0)
    assert (answers(np.where(late, 344 + rows // 4, rows))[late] == 1).mean() > 0.9


def test_one_gap_spoils_every_weight_in_one_step():
    net, x = sk.mlp([2, 8, 3]), np.array([[0.5, 1], [np.nan, 1]])
    logits, records = net.forward(x)
    assert np.isnan(net.backward(x, records, logits - np.eye(3)[:2])).all()


def test_precision_jumps_about_at_high_thresholds():
    model = sk.labs.lookout().model
    jumps = np.abs(np.diff(model.series()["precision"][1]))
    assert jumps[45:].max() > 3 * jumps[:25].max() and np.sum(model.probs >= 0.5) < 15


def test_a_detector_that_is_99_percent_right_can_have_any_recall():
    y = np.arange(100) == 0
    for flagged, recall in ((np.zeros(100), 0), (np.arange(100) < 2, 1)):
        assert np.mean(flagged == y) == 0.99 and precision_recall(flagged, y, 0.5)[1] == recall


def test_table_says_what_it_did_unless_it_is_quiet(capsys):
    sk.datasets.table(penguins_csv(), "species", FEATURES, quiet=True)
    assert not capsys.readouterr().out
    sk.datasets.table(penguins_csv(), "species", FEATURES)
    assert "Gaps" in capsys.readouterr().out


# Answers written apart from the checker. test_exercises.py marks them.


@right("standardise")
def column_by_column(train_x, x):
    result = np.zeros(x.shape)
    for j in range(x.shape[1]):
        known = [value for value in train_x[:, j] if not np.isnan(value)]
        for i, value in enumerate(x[:, j]):
            if not np.isnan(value):
                result[i, j] = (value - np.mean(known)) / (np.std(known) or 1)
    return result


@right("standardise")
def filled_first(train_x, x):
    mean, spread = np.nanmean(train_x, 0), np.sqrt(np.nanvar(train_x, 0))
    spread[spread == 0] = 1
    return (np.where(np.isnan(x), mean, x) - mean) / spread


right("standardise")(lambda t, x: np.nan_to_num(StandardScaler().fit(t).transform(x)))
wrong("standardise", "own_ruler")(lambda t, x: filled_first(x, x))
wrong("standardise", "pooled")(lambda t, x: filled_first(np.concatenate([x, t]), x))
wrong("standardise", "zero_grams")(lambda t, x: filled_first(t, np.nan_to_num(x)))
wrong("standardise", "gaps_left")(lambda t, x: StandardScaler().fit(t).transform(x))

right("category_columns")(lambda values, kinds: [[int(v == k) for k in kinds] for v in values])
right("category_columns")(lambda values, kinds: np.array(values)[:, None] == np.array(kinds))
right("category_columns")(lambda v, kinds: np.column_stack([np.array(v) == k for k in kinds]) * 1.0)
wrong("category_columns", "own_categories")(lambda v, _: np.array(v)[:, None] == np.unique(v))
wrong("category_columns", "on_its_side")(lambda v, kinds: [np.array(v) == k for k in kinds])
wrong("category_columns", "stranger_raises")(
    lambda values, kinds: np.eye(len(kinds))[[kinds.index(v) for v in values]]
)


@right("precision_recall")
def tallied(probs, y, threshold):
    hits = alarms = misses = 0
    for p, label in zip(probs, y):
        hits += p >= threshold and label == 1
        alarms += p >= threshold and label == 0
        misses += p < threshold and label == 1
    return hits / max(hits + alarms, 1), hits / (hits + misses)


right("precision_recall")(
    lambda p, y, t: [y[p >= t].mean() if p.max() >= t else 0, (p[y == 1] >= t).mean()]
)
right("precision_recall")(lambda p, y, t: y @ (p >= t) / np.array([sum(p >= t) or 1, sum(y)]))
wrong("precision_recall", "swapped")(lambda p, y, t: tallied(p, y, t)[::-1])
wrong("precision_recall", "on_the_line")(lambda p, y, t: tallied(p, y, t + 1e-9))
wrong("precision_recall", "nothing_flagged")(
    lambda p, y, t: (y[p >= t].sum() / np.sum(p >= t), (p[y == 1] >= t).mean())
)
