"""Categories, files without column names, and new rows read as the training rows were."""

import pickle

import numpy as np
import pandas as pd
import pytest

import spiralkit as sk
from spiralkit.datasets.encoding import Encoding
from spiralkit.playground.table import for_dials
from spiralkit.tables.table import read_rows, read_table, table

CARS = """doors,Sold,price,kind
2,yes,"$1,200",van
5more,no,$950,car
4,Yes,$-,van
2,no,unknown,car
5more,,$80,van
4,yes,$700,car
2,no,$15,car
4,no,$16,van
"""
FIRST = [1, 0, 0, 0, 1, 1200]


def read(text, target="kind", **options):
    return table((text.encode(), "mine.csv"), target, **options)


def test_categories_and_gaps_cost_no_row():
    data = read(CARS)
    names = "doors=2", "doors=4", "doors=5more", "Sold=no", "Sold=yes", "price"
    assert (data.feature_names, len(data)) == (names, 8)
    expected = [FIRST, [0, 0, 1, 1, 0, 950], [0, 1, 0, 0, 1, 0], [1, 0, 0, 1, 0, np.nan]]
    np.testing.assert_array_equal(data.x[:5], [*expected, [0, 0, 1, 0, 0, 80]])
    assert pickle.loads(pickle.dumps(data)).feature_names == names


@pytest.mark.parametrize("tick", ["Y", "✓", "1"])
def test_a_column_of_ticks_and_blanks_is_yes_or_no(tick):
    ticked = np.arange(30) % 4 == 0
    rows = (f"{n % 7}.5,{tick * bool(each)},{'ab'[n % 3 > 0]}\n" for n, each in enumerate(ticked))
    text = "x,member,kind\n" + "".join(rows)
    data = read(text)
    assert data.feature_names[1:] == ("member=(blank)", f"member={tick}")
    assert np.array_equal(data.x[:, 1:].T, [~ticked, ticked])
    new = read_rows([{"x": 1, "member": None}, {"x": 1, "member": tick}], data.encodings)
    assert new[:, 1:].tolist() == [[1, 0], [0, 1]]
    assert read(text, "member").y.tolist() == ticked.tolist()


ROW = {"price": "$1,200", " sold": "YES", "doors": 2.0, "extra": "x"}


@pytest.mark.parametrize(
    "rows",
    [ROW, [ROW], pd.Series(ROW), pd.DataFrame([ROW]), {k: [v] for k, v in ROW.items()}]
    + [[["2", "yes", 1200]], ["2", "yes", 1200]],
    ids=lambda rows: type(rows).__name__,
)
def test_one_new_row_in_any_form(rows):
    assert read_rows(rows, read(CARS).encodings).tolist() == [FIRST]


def test_new_rows_from_a_file_with_or_without_its_target(tmp_path):
    data, path = read(CARS), tmp_path / "new.csv"
    path.write_text(CARS)
    np.testing.assert_array_equal(read_rows(path, data.encodings), data.x)
    path.write_text("price;doors;sold\n1200;2;yes\n")
    assert read_rows(path, data.encodings).tolist() == [FIRST]


def test_what_new_rows_lack():
    encodings = read(CARS).encodings
    x = read_rows({"doors": 3, "sold": None, "price": None}, encodings)
    np.testing.assert_array_equal(x, [[0, 0, 0, 0, 0, np.nan]])
    with pytest.raises(ValueError, match="no columns 'Sold', 'price'.*give None"):
        read_rows({"doors": 3}, encodings)
    with pytest.raises(ValueError, match="'price' must hold numbers, but it holds text: 'dear'"):
        read_rows({**ROW, "price": "dear"}, encodings)
    with pytest.raises(ValueError, match="has 2 values, but needs columns 'doors', "):
        read_rows([["2", "yes"]], encodings)


def test_every_new_row_gets_features_even_a_total_or_an_empty_one():
    values = [120.5, 310.25, 95, 400, np.nan, 925.75]
    np.testing.assert_array_equal(read_rows({"x": values}, [Encoding("x")]).ravel(), values)


def test_new_rows_take_the_training_files_decimal_mark(tmp_path):
    encodings = read("x;kind\n1,5;a\n1.200;b\n2;a\n9;b\n").encodings
    (tmp_path / "new.csv").write_text("x\n1.200\n")
    for rows in ({"x": "1.200"}, tmp_path / "new.csv"):
        assert read_rows(rows, encodings).tolist() == [[1200]]


NAMELESS = [
    ["b", "1.5", "red"], ["a", "?", "blue"], ["b", "7", "blue"],
    ["a", "4", "red"], ["b", "2.25", "red"], ["a", "3", "blue"],
]  # fmt: skip


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " ", "    "])
def test_a_file_without_names_is_read_by_position(separator):
    data = read("\n".join(map(separator.join, NAMELESS)), 0)
    assert data.feature_names == ("column 2", "column 3=blue", "column 3=red")
    assert (data.y.tolist(), data.x[0].tolist()) == ([1, 0] * 3, [1.5, 0, 1])


def test_new_rows_by_position_with_or_without_the_unused_columns():
    encodings = read("\n".join(map(",".join, NAMELESS)), 0, features=[-1]).encodings
    for row in (["red"], ["7", "red"], ["a", "7", "red"]):
        assert read_rows([row], encodings).tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("colour,kind\n" + "red,a\nblue,b\n" * 3, ["colour", "kind"]),
        ("red,a\nblue,b\nred,b\n" * 2, ["column 1", "column 2"]),
        ("kind,2019,2020\n" + "a,5,7\nb,3,1\n" * 3, ["kind", "2019", "2020"]),
        ("# x y\n" + "5.5 2\n9 3.5\n" * 3, ["x", "y"]),
        (
            "".join(f"{n % 2}\t{7 * n}\tflat {n} b\n" for n in range(6)),
            [f"column {n}" for n in "123"],
        ),
        ("1850,1860,1900,1950\n" + "5.5,2,7,1\n9,3.5,1,4\n" * 3, ["1850", "1860", "1900", "1950"]),
        ("e1971,e1970\n" + "5.5,2\n9,3.5\n" * 3, ["e1971", "e1970"]),
        ("red,a\n" * 3 + "blue,b\n" * 3, ["column 1", "column 2"]),
        ("".join(f"6{n},Alto {n % 2}\n" for n in range(6)), ["column 1", "column 2"]),
        ("7,,,\n8,2,,\n" + "5.5,2,7,1\n9,3.5,1,4\n" * 2, [f"column {n}" for n in "1234"]),
        ("0,1,2\n" + "5.5,2,7\n9,3.5,1\n" * 3, ["0", "1", "2"]),
        ("Flowers of 1936\n" + "5.5,2,a\n9,3.5,b\n" * 3, ["column 1", "column 2", "column 3"]),
        ("who\tscore\n" + "".join(f"Ann {n}00\t{n % 2}\n" for n in range(6)), ["who", "score"]),
    ],
)
def test_names_are_told_from_examples(text, names):
    found = read_table((text.encode(), "mine.csv"))
    assert (list(found.columns), len(found)) == (names, 6)


def test_a_data_frame_of_any_types():
    frame = pd.DataFrame(
        {
            "n": pd.array([4, None, 9, 1], dtype="Int64"),
            "ok": [True, False, True, False],
            "size": pd.Categorical([*"SLLS"]),
            "day": pd.to_datetime(["2020-01-01", "2020-01-02"] * 2),
            "tags": [["a"], ["b", "c"], [], ["d"]],
            "kind": [b"x", b"x", b"y", b"y"],
        },
        index=[7, 7, 2, 0],
    )
    data = table(frame, -1)
    assert data.feature_names == ("n", "ok=False", "ok=True", "size=L", "size=S")
    np.testing.assert_array_equal(data.x[:2], [[4, 0, 1, 0, 1], [np.nan, 1, 0, 1, 0]])
    assert data.class_names == ("x", "y")


def test_a_long_table_keeps_only_its_commonest_categories():
    towns = np.random.default_rng(0).zipf(1.5, 40_000) % 900
    data = table(pd.DataFrame({"town": [f"t{n}" for n in towns], "y": towns % 3}), "y")
    assert data.x.shape == (40_000, 60) and "town=t1" in data.feature_names


def test_only_a_bulky_table_of_categories_is_kept_in_single_precision():
    towns = np.random.default_rng(0).integers(0, 60, 170_000)
    frame = pd.DataFrame(
        {"town": pd.Categorical(towns).rename_categories("t{}".format), "y": towns % 3}
    )
    x = table(frame, "y").x
    assert x.dtype == np.float32 and (x.sum(axis=1) == 1).all()
    assert table(frame[:1000], "y").x.dtype == float


def test_a_small_second_file_may_have_one_class_or_one_row_of_one():
    assert read("x,kind\n1.5,good\n7,good\n").class_names == ("good",)
    assert "one row of class 'vgood'" in read("x,kind\n1.5,good\n2,good\n7,vgood\n").notes[-1]
    with pytest.raises(ValueError, match="one class"):
        sk.Trainer(sk.mlp([1, 2]), read("x,kind\n1.5,good\n3,good\n"))


def test_advice_can_be_worded_for_a_screen():
    with pytest.raises(ValueError) as refusal:
        read('x,kind\n"1,234",a\n2,b\n')
    assert for_dials(refusal.value.args[0]).endswith(
        "1234 or 1.234. Set Decimal to '.' for the first or Decimal to ',' for the second."
    )


def test_the_likely_target_is_the_last_usable_column():
    frame = pd.DataFrame({"x": [1.5, 2, 7, 3], "kind": [*"abab"], "who": [*"pqrs"]})
    assert read_table(frame).likely_target() == "kind"


def sizes(cells):
    rows = [f"{cell};{'ab'[place % 3 == 0]}" for place, cell in enumerate(cells)]
    return "\n".join(["size;kind", *rows]).encode(), "sizes.csv"


@pytest.mark.parametrize("form", ["{} cm", "{}kg", "{} Years ", "{}°C", "{} km/h", "{}m"])
@pytest.mark.parametrize("count", [40, 3000])
def test_numbers_typed_with_one_unit_are_numbers(form, count):
    values = np.random.RandomState(0).uniform(-90, 900, count).round(2)
    source = sizes(form.format(str(value).replace(".", ",")) for value in values)
    assert sk.datasets.table(source, "kind").x[:, 0] == pytest.approx(values)
    assert sk.datasets.table(source, "size").y == pytest.approx(values)


@pytest.mark.parametrize(
    "cells",
    [
        [f"{n}A" for n in range(40)],
        [f"{n} {'GB' if n % 3 else 'TB'}" for n in range(40)],
        [f"{n}k" if n % 4 else f"{n + 500}" for n in range(40)],
        ["36 months", "60 months"] * 20,
    ],
)
def test_codes_mixed_units_and_a_few_labels_are_not_taken_for_measurements(cells):
    assert not sk.datasets.read_table(sizes(cells)).columns["size"].is_numeric


def test_a_saved_network_takes_its_own_unit_or_none_and_refuses_another(tmp_path):
    values = np.random.RandomState(0).randint(150, 200, 60)
    data, net = sk.datasets.table(sizes(f"{n} cm" for n in values), "kind"), sk.mlp([1, 2])
    sk.Trainer(net, data).fit(1)
    net.save(tmp_path / "net.npz")
    net = sk.load(tmp_path / "net.npz")
    for cell in 170, "170", "170 cm", "170CM":
        assert net.probabilities({"size": cell}) == pytest.approx(net.probabilities([[170]]))
    with pytest.raises(ValueError, match="must hold numbers"):
        net.predict([{"size": f"{n} in"} for n in values])


@pytest.mark.parametrize("form", ["{}", "${}", "{} cm"])
def test_the_nul_padding_of_a_fixed_width_export_is_ignored(form):
    values = np.random.RandomState(0).uniform(1, 900, 40).round(2)
    cells = [form.format(value) + "\0" * (place == 1) for place, value in enumerate(values)]
    frame = pd.DataFrame({"size": cells, "kind": ["a", "a\0", "b", "b\0\0"] * 10})
    for source in frame, sizes(cells):
        data = sk.datasets.table(source, "kind")
        assert data.x[:, 0] == pytest.approx(values) and data.class_names == ("a", "b")
