"""What lesson 20 says that the reader will see. Only one test makes the full 20-epoch run."""

import re

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

import spiralkit as sk
from spiralkit.course.lessons import lessons
from spiralkit.lessons._shared.convolution import convolution, convolutional_network
from spiralkit.lessons._shared.digits import ready_made, split_digits
from spiralkit.lessons.lesson20 import diagrams, exercises
from spiralkit.lessons.lesson20._learning import DigitLearning, exams, ready_made_convolutions
from spiralkit.lessons.lesson20.stencil import PLACES
from tests.support.answers import cell, right, with_other_luck, wrong
from tests.support.driving import Driver

(TEXT,) = (lesson.text for lesson in lessons() if lesson.number == 20)
LISTINGS = re.findall(r"```python\n(.*?)```", TEXT, re.DOTALL)


@pytest.fixture(autouse=True)
def no_champion(monkeypatch):
    monkeypatch.setattr(DigitLearning, "champion", None)


def listing(part):
    return next(each for each in LISTINGS if part in each)


def marks(net):
    return np.array([np.mean(net.predict(data.x) == data.y) for data in exams()])


def trained(epochs, **settings):
    model = DigitLearning(**settings)
    model.trainer.fit(epochs)
    return model.net


@pytest.mark.parametrize("seed", range(3))
def test_lesson_14s_network_loses_its_way(seed):
    net = sk.mlp([784, 25, 15, 10], "relu", dtype="float32", seed=seed)
    sk.Trainer(net, split_digits()[0], optimizer=sk.Adam(), batch_size=32, seed=seed).fit(12)
    assert marks(net) == pytest.approx([0.92, 0.39], abs=0.05)


def test_the_map_worked_by_hand(capsys):
    names = cell(listing("the L"))
    assert capsys.readouterr().out.endswith("scores 3.0\n")
    assert np.array_equal(names["image"], diagrams.IMAGE)
    found = exercises.convolve(names["image"], names["weights"])
    assert found.tolist() == [[3, 0, -3], [3, 1, -2], [2, 1, -1]]


def test_each_edge_filter_finds_one_arm_of_a_plus():
    driver = Driver(sk.labs.stencil())
    driver.model.load([[(0.5, 0.1), (0.5, 0.9)], [(0.1, 0.5), (0.9, 0.5)]])
    for name, turned in (("left edges", np.asarray), ("top edges", np.transpose)):
        driver.set("Filter", name)
        found = turned(driver.model.map)
        assert found[7].max() > 2 and found[7].argmax() < found[7].argmin()
        assert np.abs(found[:, 7]).max() < 0.2


def test_the_map_slides_with_the_digit_and_pooling_keeps_its_highest_score():
    driver = Driver(sk.labs.stencil(exercises.convolve.function, exercises.max_pool.function))
    for _ in range(5):
        driver.set("Slide sideways", 0)
        driver.press("Real digit")
        before = driver.readouts
        row, column = map(int, before["Found at row, column"].split(","))
        driver.set("Slide sideways", 2)
        assert driver.readouts["Found at row, column"] == f"{row}, {column + 2}"
        assert driver.readouts["Highest score"] == before["Highest score"]
    driver.set("Pool the map", True)
    assert driver.readouts["Map"] == "13 by 13"
    assert driver.readouts["Highest score"] == before["Highest score"]


def test_clicks_build_a_filter_for_bottom_edges():
    driver = Driver(sk.labs.stencil())
    driver.set("Filter", "top edges")
    top_edges = driver.model.map
    driver.set("Filter", "blank")
    for row in (0.5, 2.5, 2.5):
        for column in (0.5, 1.5, 2.5):
            driver.point("down", driver.lab.picture.cells[2].panel, column, row)
    assert driver.model.map == pytest.approx(-top_edges)
    assert driver.lab["Filter"].value == "your own" and driver.lab[PLACES[-1]].value == -1


def test_the_table_of_parameters():
    sizes = [each.size for each in convolutional_network().weights.values()]
    assert np.reshape(sizes, (3, 2)).sum(axis=1).tolist() == [208, 6432, 5130]
    assert round(DigitLearning(network="dense 256").net.parameters.size / sum(sizes)) == 17


@pytest.mark.parametrize("seed", [0, 1])
def test_without_shifts_the_slid_digits_lag_and_the_filters_gather_into_bands(seed):
    def likeness(net):
        """How much each weight resembles its neighbours, filter by filter."""
        W = net.weights["W1"][:, 0]
        pairs = (W[:, 1:] * W[:, :-1]).sum(axis=(1, 2)), (W[..., 1:] * W[..., :-1]).sum(axis=(1, 2))
        return np.maximum(*pairs) / (W**2).sum(axis=(1, 2))

    net = trained(5, seed=seed)
    centred, slid = marks(net)
    assert centred > 0.96 and 0.73 < slid < 0.87
    assert (likeness(net) > 0.4).sum() >= 5 > (likeness(convolutional_network(seed)) > 0.4).sum()
    assert marks(trained(10, network="dense 25-15", seed=seed))[1] < 0.5


def test_two_presses_of_train_meet_the_goal_and_that_network_reads_the_pad():
    driver = Driver(sk.labs.learning_filters(exercises.shift_randomly.function), width=560)
    driver.lab["Train"].click()
    driver.lab["Train"].click()
    while driver.model.running:
        driver.model.step()
    driver.lab.answer({"ask": "sharp"})
    assert driver.readouts["Epoch"] == "20" and "Goal met:" in driver.notes
    shown = [driver.number(label) for label in ("Validation accuracy", "Slid 3 pixels")]
    assert shown == pytest.approx(100 * marks(driver.model.net), abs=0.15)
    assert driver.number("Validation accuracy") >= 97 and driver.number("Slid 3 pixels") >= 95
    assert "you trained" in Driver(sk.labs.two_readers()).notes


@pytest.mark.parametrize("seed", [0, 1])
def test_more_data_rivals_a_cleverer_network(seed):
    wide = {"network": "dense 256", "seed": seed}
    assert marks(trained(20, shifts=3, **wide)) == pytest.approx([0.96, 0.95], abs=0.018)
    centred, slid = marks(trained(5, **wide))
    assert 0.92 < centred < 0.96 and 0.38 < slid < 0.57
    narrow = [marks(trained(10, network="dense 25-15", shifts=n, seed=seed))[0] for n in (0, 3)]
    assert narrow[1] < narrow[0] - 0.015


def test_on_the_pad_only_the_dense_network_is_thrown_by_a_slide_and_both_fall_for_scribbles():
    model, val = sk.labs.two_readers().model, split_digits()[1]
    held, sure = [], []
    for row in range(0, 1000, 25):
        model.load([], val.x[row])
        model.set("slide", 4)
        held.append(model.answers.argmax(axis=1) == val.y[row])
    assert np.mean(held, axis=0)[0] < 0.4 and np.mean(held, axis=0)[1] > 0.8
    for _ in range(20):
        model.scribble()
        model.set("slide", 0)
        sure.append(model.answers[1].max() > 0.8)
    assert sum(sure) >= 5
    for net, probs in zip((ready_made().net, ready_made_convolutions()), model.answers):
        assert probs == pytest.approx(net.probabilities(model.seen[None])[0], abs=1e-4)


def test_the_listing_is_the_labs_network_gradients_and_all():
    ours, x = convolutional_network(dtype="float64"), split_digits()[0].x[:3].astype(float)
    theirs = sk.TensorNetwork(cell(listing("def pooling"))["forward"], ours.weights, (784, 10))
    found = []
    for net in (ours, theirs):
        logits, record = net.forward(x + np.random.RandomState(0).uniform(0, 0.1, x.shape))
        found.append(np.append(logits, net.backward(x, record, np.cos(logits))))
    assert found[0] == pytest.approx(found[1])


def test_the_listing_learns():
    names = cell(listing("def pooling") + listing("TensorNetwork("), sk=sk)
    assert np.mean(names["net"].predict(names["few"].x) == names["few"].y) > 0.78


def test_nine_ones_blur():
    driver = Driver(sk.labs.stencil())
    driver.press("Real digit")
    for place in PLACES:
        driver.set(place, 1)
    image, blurred = driver.model.seen.reshape(28, 28), driver.model.map / 9
    assert blurred.sum() == pytest.approx(image.sum(), rel=0.02)
    assert np.count_nonzero(blurred) > 1.3 * np.count_nonzero(image)
    assert np.abs(np.diff(blurred)).max() < 0.5 * np.abs(np.diff(image)).max()


def test_pooling_forgets_where_in_its_square_a_number_was():
    for place in np.ndindex(2, 2):
        square = np.zeros((2, 2))
        square[place] = 3
        assert exercises.max_pool(square).tolist() == [[3]]


def test_one_press_of_train_makes_under_half_of_lesson_14s_mistakes():
    centred, slid = marks(trained(DigitLearning.burst))
    assert 0.965 < centred < 0.98 and 0.75 < slid < 0.86
    assert 1 - centred < 0.42 * (1 - ready_made().accuracy)
    assert ready_made().net.parameters.size == 20_175


def accuracy_after(net, x, y, val_x, epochs):
    data = sk.Dataset(np.reshape(x, (-1, 784)), y)
    sk.Trainer(net, data, optimizer=sk.Adam(0.005), batch_size=32, score_rows=10).fit(epochs)
    return np.mean(net.predict(val_x) == split_digits()[1].y)


def test_jumbled_pixels_trouble_only_the_convolutional_network():
    (train, val), drops = split_digits(), []
    for make in (convolutional_network, lambda: sk.mlp([784, 25, 15, 10], "relu", dtype="float32")):
        plain, jumbled = (
            accuracy_after(make(), train.x[:2000, order], train.y[:2000], val.x[:, order], 3)
            for order in (np.arange(784), np.random.RandomState(0).permutation(784))
        )
        drops.append(plain - jumbled)
    assert drops[0] > 0.05 and abs(drops[1]) < 0.03


def test_tilting_is_harmless_and_the_other_three_changes_are_not():
    (train, val), rng = split_digits(), np.random.RandomState(0)
    images, labels = np.tile(train.x[:500], (8, 1)).reshape(-1, 28, 28), np.tile(train.y[:500], 8)
    changes = [
        lambda image: image,
        lambda image: Image.fromarray(image).rotate(rng.uniform(-8, 8), Image.BILINEAR),
        lambda image: np.flip(image) if rng.random() < 0.5 else image,
        lambda image: np.fliplr(image) if rng.random() < 0.5 else image,
        lambda image: exercises.shift_randomly(image[None], 20, rng)[0],
    ]
    plain, tilted, *others = (
        accuracy_after(convolutional_network(), [*map(change, images)], labels, val.x, 1)
        for change in changes
    )
    assert tilted > plain - 0.02 and max(others) < plain - 0.035


def test_larger_pictures_need_no_more_weights():
    filters = sk.Tensor(convolutional_network().weights["W1"])
    shapes = [convolution(np.ones((1, 1, side, side)), filters).shape for side in (28, 56)]
    assert filters.data.size == 200 and shapes == [(1, 8, 24, 24), (1, 8, 52, 52)]


# Answers written apart from the checker. test_exercises.py marks them.


def windows(image, size):
    return sliding_window_view(image, (size, size))


right("convolve")(lambda image, w: np.einsum("rcij,ij->rc", windows(image, len(w)), w))
right("convolve")(lambda image, w: [[np.vdot(p, w) for p in r] for r in windows(image, len(w))])
right("convolve")(lambda image, w: (windows(image, len(w)) * w).sum(axis=(2, 3)))
wrong("convolve", "one_short")(lambda image, w: np.tensordot(windows(image, len(w)), w)[:-1, :-1])
wrong("convolve", "at_for_star")(lambda image, w: (windows(image, len(w)) @ w).sum(axis=(2, 3)))
wrong("convolve", "flipped")(lambda image, w: np.tensordot(windows(image, len(w)), np.flip(w)))
wrong("convolve")(lambda image, w: np.tensordot(windows(image, 3), w))


def by_place(image, filters):
    patches = windows(image, filters.shape[1])
    table = patches.reshape(-1, filters[0].size) @ filters.reshape(len(filters), -1).T
    return table, (len(filters), *patches.shape[:2])


PATCHES = "convolve_by_patches"
right(PATCHES)(lambda image, f: by_place(image, f)[0].T.reshape(by_place(image, f)[1]))
right(PATCHES)(lambda image, f: [exercises.convolve(image, each) for each in f])
right(PATCHES)(lambda image, f: np.einsum("rcij,fij->frc", windows(image, f.shape[1]), f))
wrong(PATCHES, "maps_shuffled")(lambda image, f: np.reshape(*by_place(image, f)))
wrong(PATCHES, "left_unrolled")(lambda image, f: by_place(image, f)[0])
wrong(PATCHES)(lambda image, f: exercises.convolve(image, f[0]))

right("max_pool")(lambda m: m.reshape(len(m) // 2, 2, -1, 2).max(axis=(1, 3)))
right("max_pool")(lambda m: windows(m, 2)[::2, ::2].max(axis=(2, 3)))
right("max_pool")(lambda m: np.max([m[r::2, c::2] for r in (0, 1) for c in (0, 1)], axis=0))
wrong("max_pool", "corner_only")(lambda m: m[::2, ::2])
wrong("max_pool", "mean_for_max")(lambda m: windows(m, 2)[::2, ::2].mean(axis=(2, 3)))
wrong("max_pool")(lambda m: m.reshape(-1, 4).max(axis=1).reshape(len(m) // 2, -1))


def moved(image, down, across):
    rows, columns = image.shape
    return np.roll(np.pad(image, 9), (down, across), (0, 1))[9 : 9 + rows, 9 : 9 + columns]


@right("shift_randomly")
def one_at_a_time(images, most, rng):
    return [moved(each, *rng.randint(-most, most + 1, 2)) for each in images]


@right("shift_randomly")
def drawn_beforehand(images, most, rng):
    downs, acrosses = rng.choice(range(-most, most + 1), (2, len(images)))
    return np.array(list(map(moved, images, downs, acrosses)))


for wasted in (1, 50, 333):
    right("shift_randomly")(with_other_luck(exercises.shift_randomly, wasted))


@wrong("shift_randomly", "wraps_round")
def rolled(images, most, rng):
    return [np.roll(each, rng.randint(-most, most + 1, 2), (0, 1)) for each in images]


@wrong("shift_randomly", "one_move_for_all")
def drawn_once(images, most, rng):
    move = rng.randint(-most, most + 1, 2)
    return [moved(each, *move) for each in images]


@wrong("shift_randomly", "one_end_missed")
def stops_short(images, most, rng):
    return [moved(each, *rng.randint(-most, most, 2)) for each in images]


@wrong("shift_randomly")
def sideways_only(images, most, rng):
    return [moved(each, 0, rng.randint(-most, most + 1)) for each in images]


@wrong("shift_randomly")
def always_the_first_image(images, most, rng):
    return [moved(images[0], *rng.randint(-most, most + 1, 2)) for _ in images]
