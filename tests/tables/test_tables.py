"""Tables as people save them give the same numbers as a clean one, or say why not."""

import io
import re
import subprocess
import sys
import unicodedata

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spiralkit as sk
from spiralkit.playground.table import OwnTable
from spiralkit.tables.table import read_table, table

CLEAN = "length,Größe,kind\n1.5,1200,Käfer\n-2.25,30.5,Möwe\n3.125,4,Käfer\n0.5,7,Möwe\n"
X = [[1.5, 1200], [-2.25, 30.5], [3.125, 4], [0.5, 7]]
CELLS = [["length", "Größe", "kind"], *([*x, kind] for x, kind in zip(X, ["Käfer", "Möwe"] * 2))]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content, target="kind", features=None, **options):
    content = content.encode() if isinstance(content, str) else content
    return table((content, "mine.csv"), target, features, **options)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def column(*cells, separator="\t"):
    """A table whose one feature has these cells."""
    rows = [f"{cell}{separator}{'ab'[row % 2]}\n" for row, cell in enumerate(cells)]
    return f"x{separator}kind\n" + "".join(rows)


def labelled(*labels):
    return "x,kind\n" + "".join(f"{row}.5,{label}\n" for row, label in enumerate(labels))


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "thousands": GERMAN.replace("1200", "1.200"),
    "separator hint": "sep=;\n" + GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "all quoted": re.sub(r"[^;\n]+", r'"\g<0>"', GERMAN).replace(";", ","),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r").encode("mac-roman"),
    "utf-16": GERMAN.replace(";", "\t").encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "split accents": unicodedata.normalize("NFD", CLEAN),
    "title": "Animals, by size\nMeasured;2024\n\n" + GERMAN,
    "title with a number": "Year,2024,\n" + CLEAN,
    "empty rows and columns": re.sub(r"(?m)^(.+?),(.+)$", r",\1,,\2,\n,,,,,\n", CLEAN),
    "stray spaces": CLEAN.replace(",", " ,\u00a0").replace("\n", " \n"),
    "units under the names": CLEAN.replace("kind\n", "kind\ncm,g,\n"),
    "totals and a footnote": CLEAN + "Total,1241.5,\nSource: my garden\n",
    "two rows under the names": CLEAN.replace("kind\n", "kind\ncm,g,\n,,class\n"),
    "names in single quotes": CLEAN.replace("length,Größe,kind", "'length','Größe','kind'"),
    "names on two lines": CLEAN.replace("length", '"\t\nlength\n"'),
    "names repeated": CLEAN.replace("3.125", "length,Größe,kind\n3.125"),
    "pandas index": "".join(f"{i},{row}\n" for i, row in zip(["", 7, 2, 5, 1], CLEAN.split())),
    "R's row names": '"length" "Größe" "kind"\n'
    + "".join(f'"{n}" {a} {b} "{c}"\n' for n, (a, b, c) in enumerate(CELLS[1:], start=1)),
    "R's row names and commas": re.sub(r"\n(?=(.))", r'\n"car \1",', CLEAN),
    "labels in capitals": CLEAN.replace("7,Möwe", "7,MÖWE"),
    "full-width letters": CLEAN.replace("7,Möwe", "7,Ｍöｗｅ"),
    "xlsx": workbook(data=CELLS),
    "xlsx with a cover": workbook(cover=[["Hello"]], data=[["Title"], [], *CELLS]),
    "xlsx with text for numbers": workbook(data=[*CELLS[:4], ["0,5", " 7", "Möwe"]]),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_the_result_is_the_same(way):
    data = read(SAVED[way], " KIND")
    assert (data.x.tolist(), data.y.tolist()) == (X, [0, 1, 0, 1])
    assert (data.feature_names, data.class_names) == (("length", "Größe"), ("Käfer", "Möwe"))


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", ("niño", "señor")),
        ("cp1252", ("blåbær", "rød")),
        ("cp1253", ("γάτα", "σκύλος")),
        ("cp932", ("アヤメ", "桜の花")),
        ("utf-8", ("$5_a$", "<b>x</b>")),
        ("utf-8", ("FALSE", "TRUE")),
        ("utf-8", ("None", "قطة")),
    ],
)
def test_labels_stay_as_written(encoding, labels):
    data = read(labelled(*labels * 3).encode(encoding))
    assert data.class_names == labels
    assert bool(data.notes) == (encoding != "utf-8")


def test_a_late_accent_and_a_named_encoding():
    marked = SAVED["all quoted"].encode("utf-8-sig")
    assert read(marked, encoding="utf-8").feature_names == ("length", "Größe")
    late = labelled(*["x" * 100] * 2500, "café", "café")
    assert read(late).class_names[0] == "café"
    for encoding, labels in (("cp1250", ("łoś", "żółw")), ("cp1251", ("кошка", "собака"))):
        content = labelled(*labels * 2).encode(encoding)
        assert read(content, encoding=encoding).class_names == labels


@pytest.mark.parametrize("rows", [4, 300])
@pytest.mark.parametrize(
    ("encoding", "name", "sign", "labels"),
    [
        ("cp1252", "price (£)", "£", ("cake", "tea")),
        ("cp1252", "cost", "€", ("cake", "tea")),
        ("cp1252", "Größe", "£", ("Müsli", "Äpfel")),
        ("cp1250", "imię", "", ("MICHAŁ", "Ł. Nowak")),
        ("cp1251", "длина", "", ("кошка", "собака")),
    ],
)
def test_a_windows_file_keeps_its_money_and_its_letters(encoding, name, sign, labels, rows):
    lines = (f"{sign}{2.5 + row * 0.37:.2f},{labels[row % 2]}" for row in range(rows))
    data = read("\r\n".join([f"{name},kind", *lines]).encode(encoding))
    assert (data.feature_names, data.class_names, data.x[0, 0]) == ((name,), labels, 2.5)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "1,234", "12,34,567", "1e3"], [1234.5, 1234, 1234567, 1000]),
        (["1.234,5", "1.234", "1\u202f234,5", "1'234"], [1234.5, 1234, 1234.5, 1234]),
        (["1,234", "0,500", "-3,125", "4,000"], [1.234, 0.5, -3.125, 4]),
        (["1.234", "1.500", "-3.125", "4.000"], [1.234, 1.5, -3.125, 4]),
        (["1.5", "2,5", ".5", "+5."], [1.5, 2.5, 0.5, 5]),
        (["−1.5", "(2)", "3.5-", "－４．５"], [-1.5, -2, -3.5, -4.5]),
        (["$1,200.50", "-$3", "($4)", "5"], [1200.5, -3, -4, 5]),
        (["50%", "12,5 %", "100%", "0%"], [0.5, 0.125, 1, 0]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    assert read(column(*cells)).x.ravel().tolist() == values


@pytest.mark.parametrize(
    "stray", ["1_0", "10²", "inf", "1e999", "1.2.3", "e5", "3-4", "<5", "#DIV/0!", "?"]
)
def test_what_is_not_a_number_is_a_gap_and_its_row_stays(stray):
    data = read(column(stray, 9, 7, 5, 3))
    np.testing.assert_array_equal(data.x.ravel(), [np.nan, 9, 7, 5, 3])
    assert data.notes[-1] == "Gaps in column 'x' will be filled from the training rows."


@settings(max_examples=60)
@given(
    st.lists(
        st.floats(-1e18, 1e18).filter(lambda value: value % 1 or value > 1e16),
        min_size=4,
        max_size=8,
        unique=True,
    ),
    st.sampled_from([",.", ";,"]),
)
def test_any_numbers_survive_being_written(values, style):
    cells = [repr(value).replace(".", style[1]) for value in [*values, 0.5]]
    data = read(column(*cells, separator=style[0]), features="x")
    assert data.x.ravel().tolist() == pytest.approx([*values, 0.5], rel=1e-12, abs=1e-15)


@pytest.mark.parametrize(
    "content",
    [
        column("1,234", "2,500", 3, 9),
        column("1.234", "2.500", 3, 9, separator=";"),
        workbook(data=[["x", "kind"], ["1,234", "a"], [2.5, "b"], [3, "a"], [9, "b"]]),
    ],
    ids=["tabs", "semicolons", "xlsx"],
)
def test_an_ambiguous_number_stops_until_the_mark_is_given(content):
    with pytest.raises(ValueError, match=r"Row 2 of .x. .*has 1.234, which could be .*decimal='.'"):
        read(content)
    assert {read(content, decimal=mark).x[0, 0] for mark in ".,"} == {1.234, 1234}


def test_a_point_that_may_mark_thousands_is_noted():
    data = read(workbook(data=[["x", "kind"], ["4.773", "a"], [950, "b"], [3, "a"], [9, "b"]]))
    assert data.x[0, 0] == 4.773 and data.notes[0].startswith("Read 4.773 in 'x' as a decimal")


MESSY = """Survey
n,PatientID,name,same,rare,blank,a,b,kind
1,907,Ann,1,,,1.5,2,x
2,311,"Bo
Peep",1,,,NA,3,y

3,458,Cy,1,4,,2.5,9,
4,120,Di,1,,,3.5,1,y
5,777,Ed,1,,,4.5,8,x
6,640,Flo,1,,,5.5,4,y
Total,,,,,,17.5,27,
"""


def test_nothing_is_left_out_silently(capsys):
    data = read(MESSY)
    np.testing.assert_array_equal(data.x, [[1.5, 2], [np.nan, 3], [3.5, 1], [4.5, 8], [5.5, 4]])
    assert list(data.notes) == capsys.readouterr().out.splitlines()
    assert data.notes == (
        "Left out row 1: above the table.",
        "Left out row 10: totals, averages or remarks, not examples.",
        "Left out column 'n': counts the rows.",
        "Left out column 'PatientID': looks like an identifier.",
        "Left out column 'name': names, codes or free text.",
        "Left out column 'same': the same in every row.",
        "Left out column 'rare': most values are missing.",
        "Left out column 'blank': empty.",
        "Left out row 6: no usable value in 'kind'.",
        "Gaps in column 'a' will be filled from the training rows.",
    )
    read(MESSY, quiet=True)
    assert not capsys.readouterr().out


def test_one_reading_serves_any_choice_of_columns():
    found = read_table((memoryview(MESSY.encode()), "survey.csv"))
    assert list(found.columns) == MESSY.split()[1].split(",") and len(found) == 6
    assert found.usual_features("b") == ["a", "kind"]
    assert found.dataset("kind", ["B", "n"]).x.tolist() == [[2, 1], [3, 2], [1, 4], [8, 5], [4, 6]]
    assert found.dataset("a", "b").y.tolist() == [1.5, 2.5, 3.5, 4.5, 5.5]


def test_a_lone_column_of_years_is_a_feature():
    data = read("year,sales\n2001,5.5\n2002,7\n2003,6\n2004,9\n", "sales")
    assert data.feature_names == ("year",)


def test_a_target_of_numbers_is_classes_or_a_quantity_and_can_be_overruled():
    few, many = labelled(10, 2, "2.0", 10), labelled(*list(range(12)) * 2)
    assert (read(few).class_names, read(few).y.tolist()) == (("2", "10"), [1, 0, 0, 1])
    assert read(few, kind="quantity").y.tolist() == [10, 2, 2, 10]
    assert read(many).class_names == () and "as a quantity" in read(many).notes[0]
    assert len(read(many, kind="classes").class_names) == 12
    assert read(labelled(*[1, 2, "3+"] * 2)).class_names == ("1", "2", "3+")
    assert read(labelled(*[1, 2, "3+"] * 2), kind="quantity").y.tolist() == [1, 2, 1, 2]


@pytest.mark.parametrize("labels", [("A", "a"), ("AA", "Aa", "aa"), ("AABB", "AaBb", "aabb")])
def test_capitals_that_may_matter_are_kept(labels):
    data = read(labelled(*labels * 2))
    assert data.class_names == labels and "only capitals differ" in data.notes[0]


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["yes", "no", "Y", "n", "TRUE", "No", "yes", "no"], ("no", "yes")),
        (
            ["25 to Life", "None", "25 to life", "none", "25 to Life", "None"],
            ("25 to Life", "None"),
        ),
        (["y", "n", "yes", "w"] * 2, ("n", "w", "y", "yes")),
    ],
)
def test_spellings_of_one_answer_are_one_class(labels, classes):
    assert read(labelled(*labels)).class_names == classes


def test_a_remark_that_spills_into_a_column_of_numbers_is_no_example():
    rows = [f"{n}.5,{n % 3},{'ab'[n % 2]},{n % 5},{n % 4}" for n in range(12)]
    data = read("\n".join(["v,w,kind,x,y", *rows, ",measured in,2024,,"]))
    assert (len(data), data.class_names) == (12, ("a", "b"))


def test_long_rows_with_spaces_in_their_text_are_split_at_the_commas():
    values = np.random.RandomState(0).uniform(1, 9, (30, 50))
    rows = [f"Births per woman in all,{','.join(map(str, row))}" for row in values.tolist()]
    names = ",".join(["What is counted here", *map(str, range(1960, 2010))])
    assert read("\n".join([names, *rows]), "2009").x == pytest.approx(values[:, :-1])


def test_only_gaps_in_rows_that_are_used_get_a_note():
    data = read("x,kind\n1.5,a\n,\t\n?,NA\n2.5,b\n4,a\n")
    assert not np.isnan(data.x).any() and not any("Gaps" in note for note in data.notes)


@pytest.mark.parametrize(
    ("form", "reason"),
    [("2016-02-15T10:{:02}:00Z", "dates or times"), ("1005-00-073-94{:02}", "names, codes")],
)
def test_dates_are_told_from_codes(form, reason):
    found = read_table((column(*map(form.format, range(30))).encode(), "mine.csv"))
    assert found.columns["x"].unsuitable.startswith(reason)


def test_text_among_numbers_is_shown_when_such_a_column_is_asked_for():
    content = column(*(f"{n}.5" if n % 3 else f"[{n}]" for n in range(120)))
    assert "120 categories, for its text: '[" in read(content, features="x").notes[0]
    with pytest.raises(ValueError, match=r"It holds text: '\["):
        read(content, "x", "kind")


def test_the_sheet_and_the_header_row_can_be_chosen():
    content = workbook(big=CELLS, small=[["kind", 2019], *[["a", 5], ["b", 8]] * 2])
    assert read(content).notes == (
        "Read the largest sheet, 'big', and left out 'small'. Pass sheet='small' for that one.",
    )
    assert read(content, features=[2019], sheet="small", header_row=1).x.sum() == 26


@pytest.mark.parametrize("name", ["price", "Price (£)"])
@pytest.mark.parametrize("price", ["£{}.50", "{}.50 €"])
def test_money_in_a_windows_file(name, price):
    rows = "".join(f"{price.format(n)},{'ab'[n % 2]}\n" for n in (2, 9, 4, 7))
    data = read(f"{name},kind\n{rows}".encode("cp1252"))
    assert (data.feature_names, data.x.ravel().tolist()) == ((name,), [2.5, 9.5, 4.5, 7.5])


def test_a_sheet_past_the_limits_does_not_block_another():
    content = workbook(log=[["a"], *[[]] * 2000, {"XFD": 1}], data=CELLS)
    assert read(content).x.tolist() == X and "sheet 'log'" in read(content).notes[0]
    with pytest.raises(ValueError, match="sheet 'log'. The table spans over"):
        read(content, sheet="log")


def test_the_sheet_with_the_target_is_the_one_read():
    content = workbook(log=[["a", "b"], *[[1.5, 2]] * 20], data=CELLS)
    assert read(content).x.tolist() == X
    assert OwnTable((content, "mine.xlsx"), "kind").read().dataset.x.tolist() == X


@pytest.mark.parametrize("wild", [-1e20, 1e20, 3e9])
@pytest.mark.parametrize("style", ["yyyy-mm-dd", "[h]:mm:ss"])
def test_an_impossible_date_costs_nothing(wild, style, capfd):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(data=CELLS))), io.BytesIO()
    for row, value in enumerate(["when", 45000, wild, 45002, 45009], start=1):
        book.active.cell(row, 4, value).number_format = style
    book.save(file)
    assert read(file.getvalue()).x.tolist() == X and not capfd.readouterr().err


def test_a_fault_far_down_a_long_file_is_found():
    rows = "x,y,kind\n" + "1.5,2,a\n2.5,7,b\n" * 300
    with pytest.raises(ValueError, match="Row 602 has 4 cells"):
        read(rows + "1,5,2,a\n")
    with pytest.raises(ValueError, match="Row 602 has a quote"):
        read(rows + '1,2,"a\n3,4,b\n5,6,"a"\n')


REFUSED = [
    ("% Iris\n@RELATION iris\n@DATA\n1,a\n", {}, "This is ARFF. Pass pandas.DataFrame("),
    ('[{"x": 1}]', {}, "This is JSON"),
    ("", {}, "file is empty"),
    ("x,kind\n", {}, "no rows under them"),
    ("1," * 20_000, {}, "over 16,384 columns"),
    ("kind\na\nb\n", {}, "only one column"),
    (CLEAN.replace("30.5", "30,5"), {}, "Row 3 has 4 cells, but the table has 3 columns"),
    ("x,kind\n1,5,a\n2,25,b\n7,5,a\n", {}, "Row 2 has 3 cells, but the table has 2 columns"),
    ("x;kind\n1,5;a;p\n2,25;b;q\n7,5;a;r\n", {}, "Row 2 has 3 cells"),
    (CLEAN.replace("30.5", '"30.5'), {}, 'Row 3 has a quote (") that is never closed'),
    (CLEAN.replace("length", "kind"), {}, "'kind (column 1)', 'Größe', 'kind (column 3)'"),
    (CLEAN, {"target": "knid"}, "The columns are 'length', 'Größe', 'kind'"),
    (CLEAN, {"target": None}, "Pass target='kind'"),
    (CLEAN, {"features": ["kind"]}, "cannot also be a feature"),
    (CLEAN, {"features": []}, "no column to learn from"),
    (CLEAN, {"kind": "quantity"}, "'kind' holds text, so it is no quantity"),
    (CLEAN, {"kind": "regression"}, "'classes', 'quantity'"),
    (CLEAN, {"decimal": ";"}, "no decimal mark called"),
    (CLEAN, {"header_row": 0}, "header_row must be"),
    (CLEAN, {"encoding": "ascii"}, "cannot be read as ascii"),
    (MESSY, {"features": ["blank"]}, "'blank' is empty"),
    (column("$1", "€2", "$5", "$3"), {}, "mixes units"),
    (column("1%", "0.2", "5%", "3%"), {}, "mixes units"),
    (labelled(*(f"p{n}" for n in range(101))), {}, "at most 100 can be classes"),
    (SAVED["xlsx"], {"sheet": "other"}, "no filled sheet 'other' among ['data']"),
    (SAVED["xlsx"][:900], {}, "damaged"),
    (b"\xd0\xcf\x11\xe0" + bytes(99), {}, "old .xls file"),
    (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "not a CSV, TSV or xlsx"),
    (workbook(data=[*CELLS, *[[]] * 2000, {"XFD": 1}]), {}, "spans over 25,000,000 cells"),
]


@pytest.mark.parametrize(("content", "options", "words"), REFUSED, ids=[r[2] for r in REFUSED])
def test_a_refusal_names_the_cause(content, options, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        read(content, **options)


def test_the_limits(tmp_path):
    longest = "x,kind\n" + "1,a\n2,b\n" * 100_000
    assert len(read(longest)) == 200_000
    with pytest.raises(ValueError, match="over 200,000 rows"):
        read(longest + "3,a\n")
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(50_000_001)
    for source in (tmp_path / "big.csv", (bytes(50_000_001), "big.csv")):
        with pytest.raises(ValueError, match="over 50 MB"):
            table(source, "kind")


@pytest.mark.parametrize(
    ("limit", "words"),
    [("layout.MOST_CELLS", "cells"), ("workbook.MOST_UNPACKED_BYTES", "unpacks")],
)
def test_a_workbook_past_a_limit_is_refused(monkeypatch, limit, words):
    monkeypatch.setattr(f"spiralkit.tables.{limit}", 50)
    with pytest.raises(ValueError, match=words):
        read(workbook(data=CELLS * 40))


def test_from_a_file_of_prices_to_a_saved_network_that_answers_in_them(tmp_path):
    area, age = np.random.RandomState(0).randint([30, 0], [300, 90], (200, 2)).T
    rows = [f"{a},{b},{50_000 + 2000 * a - 500 * b}\n" for a, b in zip(area, age)]
    (tmp_path / "homes.csv").write_text("area,age,price\n" + "".join(rows))
    net, data = sk.mlp([2, 8, 1]), table(tmp_path / "homes.csv", target="price")
    sk.Trainer(net, *data.split(), loss="squared_error").fit(40)
    net.save(tmp_path / "net.npz")
    assert sk.load(tmp_path / "net.npz").predict([[150, 40]]) == pytest.approx([330_000], rel=0.05)


def test_the_readers_are_imported_only_when_used():
    readers = "{'pandas', 'chardet', 'python_calamine', 'PIL'}"
    code = f"import sys, spiralkit; print({readers} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_short_row_is_pointed_out_since_its_values_may_have_slipped():
    data = read("kind,x,y,remark\na,1,5,\nb,7,\na,4,2,\nb,9,3,\nb,6,6,\n", features="x")
    assert data.notes == ("Too few cells in row 3: took the last to be empty.",)
