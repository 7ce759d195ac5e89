"""With default settings, a user's arrays and files get scores that can be believed."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_iris, load_wine
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

import spiralkit as sk

IRIS = load_iris(as_frame=True)
FLOWERS = IRIS.data.assign(species=IRIS.target_names[IRIS.target]).sample(frac=1, random_state=0)


def fitted(train, val=None, outputs=3, epochs=60, **settings):
    trainer = sk.Trainer(sk.mlp([train.x.shape[1], 16, outputs]), train, val, **settings)
    return trainer.net, trainer.fit(epochs)


@pytest.fixture
def table(tmp_path):
    def read(frame, target="species"):
        frame.to_csv(tmp_path / "table.csv", index=False)
        return sk.datasets.table(tmp_path / "table.csv", target=target, quiet=True)

    return read


def test_arrays_in_ordinary_units_learn_exactly_as_the_same_numbers_in_a_file(table):
    wine = load_wine(as_frame=True)
    _, arrays = fitted(*sk.Dataset(wine.data.to_numpy(), wine.target).split())
    _, file = fitted(*table(wine.frame, "target").split())
    assert arrays.val_loss == pytest.approx(file.val_loss) and arrays.val_accuracy[-1] > 0.94


@pytest.mark.parametrize(("factor", "offset"), [(1e-4, 0), (1e6, 0), (0.1, 2000), (0.02, 1)])
def test_the_units_of_one_column_make_no_difference(factor, offset):
    data = sk.datasets.xor()
    _, history = fitted(*sk.Dataset(data.x * [factor, 1] + [offset, 0], data.y).split(), 2, 150)
    assert history.val_accuracy[-1] > 0.9


def test_pixels_from_0_to_255_are_read():
    digits = sk.datasets.digits()
    data = sk.Dataset((255 * digits.x).round().astype(np.uint8), digits.y)
    assert fitted(*data.split(), 10, epochs=3)[1].val_accuracy[-1] > 0.86


def test_data_near_unit_size_is_left_as_it_is_and_trains_by_plain_descent():
    digits, normal = sk.datasets.digits(), np.random.RandomState(0).normal(size=(5000, 3))
    shapes = "spiral", "blobs", "circle", "xor", "plane", "bumps"
    sets = [getattr(sk.datasets, shape)() for shape in shapes]
    sets += [digits, digits.take(digits.y < 2), sk.Dataset(normal, normal[:, 0])]
    for data in sets:
        net = sk.mlp([data.x.shape[1], 1 if data.y.dtype == float else 10])
        trainer = sk.Trainer(net, data)
        assert net.inputs.scaling is net.target_scaling is None
        assert repr(trainer.optimizer) == repr(sk.SGD(0.1))


def test_a_quantity_is_scored_in_its_own_units_beside_guessing_the_mean():
    train, val = sk.Dataset(*load_diabetes(return_X_y=True)).split()
    net, history = fitted(train, val, outputs=1, epochs=30)
    error = root_mean_squared_error(val.y, net.predict(val.x))
    guessing = root_mean_squared_error(val.y, np.full(len(val), train.y.mean()))
    line = root_mean_squared_error(val.y, LinearRegression().fit(train.x, train.y).predict(val.x))
    assert (*history.error, *history.baseline) == pytest.approx((error, guessing))
    assert f"error {error:.3g} (always guessing the mean: {guessing:.3g})" in repr(history)
    assert error < 1.05 * line


@pytest.mark.parametrize("outputs", [1, 2])
def test_accuracy_stands_beside_the_commonest_classs_share(outputs):
    data = sk.Dataset(np.arange(100)[:, None], np.arange(100) >= 30)
    assert "commonest class: 70%)" in repr(fitted(*data.split(), outputs, epochs=1)[1])


def test_a_class_with_no_validation_row_is_named():
    data = sk.Dataset(np.arange(102)[:, None], ["ant"] * 50 + ["bee"] * 50 + ["wasp"] * 2)
    assert "No validation row is of class 'wasp'" in repr(fitted(*data.split(), epochs=1)[1])
    assert not fitted(*data.split(0.5), epochs=1)[1].notes


X = np.random.RandomState(0).normal(size=(6, 2))
IMPLIED = [
    ([0, 1, 2, 0, 1, 2], 3, "softmax_cross_entropy"),
    ([[0], [1], [2], [0], [1], [2]], 3, "softmax_cross_entropy"),
    (np.eye(3)[[0, 1, 2, 0, 1, 2]], 3, "softmax_cross_entropy"),
    (["no", "yes"] * 3, 2, "softmax_cross_entropy"),
    (["no", "yes"] * 3, 1, "binary_cross_entropy"),
    ([[0, 1], [1, 1], [0, 0]] * 2, 2, "binary_cross_entropy"),
    (X[:, 0], 1, "squared_error"),
    (X, 2, "squared_error"),
    ([150_000, 99_000, 420_000] * 2, 1, "squared_error"),
]


@pytest.mark.parametrize(("y", "outputs", "loss"), IMPLIED)
def test_the_loss_is_worked_out(y, outputs, loss):
    net, data = sk.mlp([2, 3, outputs]), sk.Dataset(X, y)
    assert sk.gradient_check(net, data) == sk.gradient_check(net, data, loss) < 1e-7
    assert sk.Trainer(net, data).loss.name == loss


def test_a_loaded_network_keeps_its_loss_and_its_units(tmp_path):
    data = sk.Dataset(X, [0, 1] * 3)
    fitted(data, outputs=1, loss="squared_error")[0].save(tmp_path / "net")
    net = sk.load(tmp_path / "net")
    before = net.predict(X)
    assert sk.Trainer(net, sk.Dataset(100 * X, data.y)).loss.name == "squared_error"
    np.testing.assert_array_equal(net.predict(X), before)


SECOND_FILES = {
    "a class is absent": lambda test: test[test.species != "setosa"],
    "another order": lambda test: test[test.columns[::-1]],
    "more columns": lambda test: test.assign(height=np.sin(np.arange(len(test)))),
    "other capitals": lambda test: test.assign(species=test.species.str.upper()),
    "a column never changes": lambda test: test[test["petal width (cm)"] == 1.8],
}


@pytest.mark.parametrize("change", SECOND_FILES.values(), ids=SECOND_FILES)
def test_a_second_file_is_matched_by_name(table, change):
    test = change(pd.concat([FLOWERS[75:]] * 2))
    net, history = fitted(table(FLOWERS[:75]), table(test))
    guesses = net.predict(test[IRIS.data.columns].to_numpy(), names=True)
    assert history.val_accuracy[-1] == np.mean(guesses == test.species.str.lower()) > 0.7


def test_more_training_on_a_second_file_keeps_the_networks_own_classes(table):
    net, _ = fitted(table(FLOWERS))
    later = table(FLOWERS[FLOWERS.species != "setosa"][FLOWERS.columns[::-1]])
    assert sk.Trainer(net, later).history.train_accuracy[0] > 0.85
    assert net.class_names == ("setosa", "versicolor", "virginica")


def test_what_a_second_file_lacks_or_adds_is_named(table):
    with pytest.raises(ValueError, match="sepal width"):
        fitted(table(FLOWERS), table(FLOWERS.drop(columns="sepal width (cm)")))
    with pytest.raises(ValueError, match="class 'setosa', which is not among"):
        fitted(table(FLOWERS[FLOWERS.species != "setosa"]), table(FLOWERS), outputs=2)


def test_amounts_that_were_read_as_classes_are_predicted_as_amounts(table):
    marks = table(IRIS.data.assign(mark=10 * IRIS.target + 50), "mark")
    net, _ = fitted(marks, outputs=1, loss="squared_error")
    assert marks.class_names and net.predict(IRIS.data[:1]) == pytest.approx(50, abs=3)


def test_a_frames_columns_are_found_by_name_also_after_loading(tmp_path):
    fitted(sk.Dataset(FLOWERS[IRIS.data.columns], FLOWERS.species))[0].save(tmp_path / "net")
    net = sk.load(tmp_path / "net")
    expected = net.predict(FLOWERS[IRIS.data.columns].to_numpy(), names=True).tolist()
    assert np.mean(expected == FLOWERS.species) > 0.9
    FLOWERS[FLOWERS.columns[::-1]].to_csv(tmp_path / "new.csv", index=False)
    forms = FLOWERS[FLOWERS.columns[::-1]], FLOWERS.to_dict("list"), FLOWERS.to_dict("records")
    for rows in (*forms, tmp_path / "new.csv", pd.DataFrame(FLOWERS.to_numpy()[:, :4])):
        assert net.predict(rows, names=True).tolist() == expected
    for row in (FLOWERS.iloc[0], FLOWERS.iloc[0].to_dict()):
        assert net.predict(row, names=True).tolist() == expected[:1]
    with pytest.raises(ValueError, match="sepal width"):
        net.predict(FLOWERS.drop(columns="sepal width (cm)"))


def test_gaps_are_filled_from_the_training_rows_alone_and_categories_survive_saving(
    table, tmp_path
):
    rng = np.random.RandomState(0)
    homes = pd.DataFrame(
        {"area": rng.uniform(40, 200, 200), "town": rng.choice(["Ayr", "Ely"], 200)}
    )
    homes["price"] = 1000 * homes.area + 50_000 * (homes.town == "Ely") + rng.normal(0, 999, 200)
    homes.loc[::10, "area"] = np.nan
    train, val = table(homes, "price").split()
    fitted(train, val, outputs=1)[0].save(tmp_path / "net")
    net, usual = sk.load(tmp_path / "net"), np.nanmean(train.x[:, 0])
    assert len(train) + len(val) == 200
    rows = {"town": ["Ely", "Ely", "Ayr", "Looe"], "area": [None, usual, 100, 100]}
    gap, filled, ayr, unseen = net.predict(rows)
    assert gap == pytest.approx(filled) and ayr == pytest.approx(100_000, rel=0.1)
    assert 50_000 < unseen < 200_000
