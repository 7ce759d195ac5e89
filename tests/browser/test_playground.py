"""The playground in real JupyterLab: hover, click to add, upload and predict."""

from ast import literal_eval

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

CELL = """
import spiralkit as sk

def pixel(title, find):
    cell = next(cell for cell in lab.picture.cells if cell.panel.title == title)
    x, y = cell.panel.axes.transData.transform(find(cell.panel)) * 72 / cell.figure.dpi
    return {"x": float(cell.left + x), "y": float(cell.top + cell.height - y)}

lab = sk.labs.playground()
lab
"""


@pytest.fixture(scope="module")
def notebook(course):
    with course.open(course.write(CELL), height=900) as opened:
        yield opened
        assert not opened.errors


def pixel(notebook, title, place):
    return literal_eval(notebook.ask_kernel(f"pixel({title!r}, lambda panel: {place})"))


def test_pointing_at_a_neuron_enlarges_it(notebook):
    lab = notebook.lab()
    lab.canvas.hover(position=pixel(notebook, "The network", "panel.centres[2][3]"))
    expect(lab.notes).to_contain_text("neuron 4 of layer 2")
    assert "This neuron" in notebook.ask_kernel("lab.picture.cells[-1].panel.title")
    lab.button("Reset").hover()
    expect(lab.notes).to_contain_text("Point at a neuron")


def test_a_click_adds_a_point_and_a_shift_click_removes_it(notebook):
    lab = notebook.lab()
    lab.press("Show the call")
    call, place = lab.element.locator(".sk-call"), pixel(notebook, "Predicted class", (0.9, -0.9))
    lab.canvas.click(position=place)
    expect(call).to_contain_text("added=")
    (point,) = literal_eval(notebook.ask_kernel("lab.model.settings.added"))
    assert point == pytest.approx((0.9, -0.9, 0), abs=0.02)
    lab.canvas.click(position=place, modifiers=["Shift"])
    expect(call).to_have_text("sk.labs.playground()")


def test_an_upload_larger_than_one_message_arrives_and_its_labels_stay_text(notebook, tmp_path):
    lab, labels = notebook.lab(), ["<b>x</b>", "$5_a$"]
    rows = [f"{n % 7}.5,{n % 11}.5,{'z' * 50_000},{labels[n % 2]}" for n in range(220)]
    file = tmp_path / "$a_1$.csv"
    file.write_text("\n".join(["<i>a</i>,$b_1$,padding,<b>kind</b>", *rows]))
    lab.press("Your table")
    with notebook.page.expect_file_chooser() as chooser:
        lab.press("Open a CSV or xlsx file")
    chooser.value.set_files(file)
    expect(lab.element.locator(".sk-file-notes")).to_contain_text(
        "$a_1$.csv: predicting '<b>kind</b>' from 2 features, in 220 rows."
    )
    expect(lab.dial("Features").locator("option")).to_have_text(["<i>a</i>", "$b_1$", "padding"])
    lab.press("Predict")
    lab.element.locator(".sk-form input").first.fill("3.5")
    lab.element.locator(".sk-form input").first.press("Enter")
    expect(lab.element.locator(".sk-prediction")).to_contain_text("Predicted <b>kind</b>: ")
    lab.press("Show the call")
    expect(lab.element.locator(".sk-call")).to_contain_text("target='<b>kind</b>'")
    for neuron, label in enumerate(sorted(labels)):
        lab.canvas.hover(position=pixel(notebook, "The network", f"panel.centres[-1][{neuron}]"))
        expect(lab.notes).to_contain_text(f"the output {label}")
    assert not lab.element.locator("b, i:not(:empty), mjx-container").count()


def test_the_playground_keeps_its_layout_when_another_lab_brings_its_styles(course):
    boxes = """lab => [...lab.querySelectorAll("*")].map(
        (part) => `${part.className} ${part.offsetLeft} ${part.offsetWidth} ${part.offsetHeight}`
    )"""
    with course.open(course.write(CELL, "pass"), height=1500) as notebook:
        lab = notebook.lab()
        lab.unfold("Your table")
        expect(lab.element.locator(".sk-upload")).to_be_visible()
        alone = lab.element.evaluate(boxes)
        notebook.type_in(1, "sk.labs.capstone()")
        notebook.run_cell(1)
        notebook.lab(1)
        assert lab.element.evaluate(boxes) == alone
