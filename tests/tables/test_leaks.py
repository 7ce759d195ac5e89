"""Summary rows and give-away columns stay out, and honest ones that resemble them stay in."""

import numpy as np
import pandas as pd
import pytest

from spiralkit.tables.table import read_table, table


def saved(frame):
    return frame.to_csv(index=False).encode(), "mine.csv"


def shops(seed, rows=24):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "region": np.repeat(["north", "south", "east"], rows // 3),
            "shop": [f"shop {n}" for n in range(rows)],
            "staff": rng.integers(2, 40, rows),
            "sales": rng.uniform(100, 900, rows).round(2),
        }
    )


def summary(frame, how, label):
    """A row of figures. No label here is one that the reader has heard of."""
    figures = frame.select_dtypes("number").agg(how).round(2)
    return pd.DataFrame([{frame.columns[0]: label, **figures}])


def grouped(frame, how, label, way=1):
    groups = np.split(np.arange(len(frame)), 3)
    pairs = ([frame.iloc[rows], summary(frame.iloc[rows], how, label)] for rows in groups)
    return [part for pair in pairs for part in pair[::way]]


SUMMARIES = {
    "total": lambda f: [f, summary(f, "sum", "Yhteensä")],
    "no label": lambda f: [f, summary(f, "sum", "")],
    "on top": lambda f: [summary(f, "sum", "All"), f],
    "mean": lambda f: [f, summary(f, "mean", "Avg")],
    "mean on top": lambda f: [summary(f, "mean", "平均"), f],
    "one column only": lambda f: [f, summary(f, "sum", "Razem").drop(columns="staff")],
    "several": lambda f: [f, *(summary(f, how, how[1:]) for how in ["min", "max", "sum", "mean"])],
    "subtotals": lambda f: grouped(f, "sum", "Osuus"),
    "subtotals and total": lambda f: [*grouped(f, "sum", ""), summary(f, "sum", "Итого")],
    "subtotals above": lambda f: [summary(f, "sum", "All"), *grouped(f, "sum", "Part", way=-1)],
    "group means": lambda f: grouped(f, "mean", ""),
}


@pytest.mark.parametrize("way", SUMMARIES)
@pytest.mark.parametrize("unused", [[], ["region"], ["shop"]], ids=str)
def test_a_summary_is_known_by_its_numbers(way, unused):
    for seed in range(3):
        frame = shops(seed).drop(columns=unused)
        content = saved(pd.concat(SUMMARIES[way](frame))[frame.columns])
        assert table(content, "sales", "staff").y.tolist() == frame.sales.tolist()


def test_a_summarys_label_is_no_category():
    frame = shops(0).drop(columns="shop")
    content = saved(pd.concat(SUMMARIES["total"](frame)))
    assert table(content, "sales").feature_names == table(frame, "sales").feature_names


HONEST = {
    "a row at the mean": {"x": [10, 250, 400, 20, 170], "y": [1, 9, 2, 8, 5], "k": [*"ababa"]},
    "nearly a sum": {"x": [1276, 0, 0, 1276, 0.5], "k": [*"ababa"]},
    "a centre point": {"heat": [100, 300] * 4 + [200], "time": [10, 10, 90, 90] * 2 + [50]},
    "a straight line": {"x": np.arange(1, 10) * 10, "y": np.arange(1, 10) * 25},
    "doubling": {"x": np.arange(12) / 2, "y": 2 ** np.arange(12)},
    "Fibonacci": {"x": np.arange(9) / 2, "y": [1, 1, 2, 3, 5, 8, 13, 21, 34]},
    "every row twice": pd.concat([shops(0)] * 2).sort_index(),
    "a gap where each animal's weighings start": {
        "weight": np.random.default_rng(0).uniform(20, 90, 120).round(1),
        "feed": np.where(np.arange(120) % 6, np.arange(120) % 6 * 7.3, np.nan),
        "animal": np.repeat(np.arange(4601, 4621), 6),
        "diet": np.repeat([1, 2, 3, 1] * 5, 6),
    },
    "a column that is blank in most of a long table": {
        "x": np.arange(4000) % 7,
        "y": np.where(np.arange(4000) == 1, 2.5, np.nan),
    },
    "a shop called Total": shops(0).assign(region=["Total", "Shell"] * 12),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("way", HONEST)
def test_an_example_that_resembles_a_summary_stays(way):
    frame = pd.DataFrame(HONEST[way])
    assert len(read_table(saved(frame))) == len(frame)


def test_random_tables_keep_every_row():
    rng = np.random.default_rng(0)
    for _ in range(150):
        rows, columns, most = rng.integers(8, 60), rng.integers(1, 4), rng.choice([3, 10, 1000])
        numbers = pd.DataFrame(rng.integers(0, most, (rows, columns))).add_prefix("x")
        frame = numbers.mask(rng.random(numbers.shape) < 0.05).assign(k=rng.choice([*"ab"], rows))
        assert len(read_table(frame)) == rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("placeholder", [-9999, 999_999_999, 3.5753191337745616e16, 1.7e308])
@pytest.mark.parametrize("places", [[0], [-1], [-2], [0, 4, -1]], ids=str)
def test_a_placeholder_far_from_the_other_numbers_costs_no_row(placeholder, places):
    rng = np.random.default_rng(0)
    for rows in (6, 9, 12, 40):
        frame = pd.DataFrame(rng.normal(5, 1, (rows, 2)).round(1), columns=["x", "y"])
        frame.iloc[places, 0] = placeholder
        for each in frame, frame.drop(columns="y"):
            each = each.assign(name=[f"plot {row}" for row in range(rows)]).iloc[:, ::-1]
            assert len(read_table(each)) == rows


def test_a_running_sum_that_wanders_about_zero_has_no_subtotals():
    for seed in range(100):
        numbers = np.random.default_rng(seed).normal(size=300).round(2)
        assert len(read_table(pd.DataFrame({"x": numbers, "k": [*"ab"] * 150}))) == 300


@pytest.mark.parametrize("seed", range(20))
def test_numbers_about_zero_have_no_subtotals_until_some_are_added(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(300, 2)).round(2), columns=["x", "y"])
    assert len(read_table(frame)) == 300
    frame = frame.assign(n=rng.integers(1, 90, 300))
    parts = [
        each for _, part in frame.groupby(frame.index // 75) for each in (part, part.agg(["sum"]))
    ]
    for summed in pd.concat(parts), pd.concat([frame, frame.agg(["sum"])]):
        assert table(summed, "n").y.tolist() == frame.n.tolist()


RNG = np.random.default_rng(1)
NOISE = pd.DataFrame({"noise": RNG.normal(size=60), "kind": np.repeat(["a", "b"], 30)})
SCATTERED = np.sort(RNG.choice(10**6, 60, replace=False))
LEAKS = [
    ("n", np.delete(np.arange(61), 17)),
    ("n", np.arange(60, 0, -1)),
    ("rank", np.arange(60, 0, -1)),
    ("n", np.sort(RNG.choice(100, 60, replace=False))),
    ("n", RNG.permutation(60) + 500),
    ("n", np.arange(10, 610, 10)),
    ("n", np.delete(np.arange(5, 315, 5), [9, 40])),
    *((name, SCATTERED) for name in ["Student No", "Nr.", "customerid", "ID", "Order #"]),
    ("alive", np.repeat(["no", "yes"], 30)),
    ("saved", np.repeat(["x", ""], 30)),
    ("label", np.repeat([1, 0], 30)),
    ("ticket", [f"PC {n}" if n % 4 == 0 else str(n) for n in SCATTERED]),
]
FEATURES = [
    ("year", np.arange(1960, 2020)),
    ("day", np.arange(1, 61)),
    ("rank", np.random.default_rng(0).permutation(60) + 1),
    ("age", np.arange(18, 78)),
    *((name, SCATTERED) for name in ["paid", "acid", "area", "No. of visitors"]),
    ("height", np.sort(RNG.integers(150, 200, 60))),
    ("education-num", RNG.integers(1, 16, 60)),
    ("month", np.arange(60) % 12 + 1),
    ("colour", ["red"] * 29 + ["blue"] * 31),
]


@pytest.mark.parametrize(("name", "values"), LEAKS, ids=[name for name, _ in LEAKS])
def test_a_column_that_gives_the_answer_away_stays_out(name, values):
    data = table(saved(NOISE.assign(**{name: values})), "kind")
    assert (data.feature_names, len(data)) == (("noise",), 60)
    assert data.notes[0].startswith(f"Left out column {name!r}")


@pytest.mark.parametrize(("name", "values"), FEATURES, ids=[name for name, _ in FEATURES])
def test_an_honest_column_stays_in(name, values):
    found = read_table(saved(NOISE.assign(**{name: values})))
    assert found.usual_features("kind") == ["noise", name]


def test_even_steps_stay_out_only_if_the_target_is_sorted_by_them():
    frame = NOISE.assign(n=np.arange(10, 610, 10), price=np.sort(RNG.lognormal(size=60)))
    assert "n" not in table(frame.sample(frac=1, random_state=0), "price").feature_names
    assert "n" in table(frame, "noise").feature_names


def test_a_counter_stays_out_of_a_table_pasted_in_twice():
    assert table(pd.concat([NOISE.assign(n=range(60))] * 2), "kind").feature_names == ("noise",)


def test_a_perfect_predictor_stays_in_a_tiny_table_or_when_it_is_all_there_is():
    tiny = NOISE[26:34].assign(wings=[1] * 4 + [0] * 4)
    assert table(tiny, "kind").feature_names == ("noise", "wings")
    heat = pd.DataFrame({"C": NOISE.noise, "F": NOISE.noise * 1.8 + 32})
    assert table(heat, "F").feature_names == ("C",)


def test_a_quantity_in_other_units_stays_out_and_its_parts_are_pointed_out():
    frame = shops(0)[["staff", "sales"]].assign(tips=SCATTERED[:24][::-1] % 97, heat=NOISE.noise)
    frame["takings"] = frame.sales + frame.tips
    data = table(frame.assign(k=frame.takings / 1000, log=np.log(frame.takings)), "takings")
    assert data.feature_names == ("staff", "sales", "tips", "heat")
    assert "exact sum or difference of 'sales', 'tips'." in data.notes[-1]
