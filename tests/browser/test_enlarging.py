"""A lab beside its experiments, on the whole screen, at the window's edge, and in the dark."""

from ast import literal_eval
from io import BytesIO

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.jupyter import wait_for

pytestmark = pytest.mark.browser

FOLD = "<details><summary>Why</summary>\n\nBecause $x^2$ is steep.\n\n</details>"
FILLER = "\n\n".join(["Words that take up room."] * 30)
CELLS = (
    "import spiralkit as sk",
    f"## Earlier\n\n{FILLER}\n\n## This lab\n\n**1.** Asked before.",
    "lab = sk.labs.capstone(); lab",
    f"{FILLER}\n\n**2.** Asked after.\n\n{FOLD}\n\n## Later\n\n**3.** For the next lab.",
    "pad = sk.labs.playground(); pad",
    "sk.quiz(3)",
)


@pytest.fixture(scope="module")
def notebook(course):
    path = course.folder / course.write(*CELLS)
    written = nbformat.read(path, 4)
    for index in (1, 3):
        written.cells[index] = nbformat.v4.new_markdown_cell(CELLS[index])
    nbformat.write(written, path)
    with course.open(path.name) as opened:
        yield opened
        assert not opened.errors


def test_text_that_is_drawn_after_its_lab_gets_its_button_too(notebook):
    write = "text => jupyterapp.shell.currentWidget.model.cells.get(3).sharedModel.setSource(text)"
    experiment = notebook.page.locator(".jp-MarkdownOutput p", has_text="Asked")
    for text in CELLS[3].replace("after", "again"), CELLS[3]:
        notebook.page.evaluate(write, text)
        last = experiment.filter(has_text="again" if "again" in text else "after")
        expect(last.locator(".sk-shortcut")).to_have_count(1)


def test_an_experiment_is_read_with_its_lab_in_view_and_escape_goes_back(notebook):
    page, lab = notebook.page, notebook.lab()
    experiment = page.locator(".jp-MarkdownOutput p", has_text="Asked after")
    experiment.scroll_into_view_if_needed()
    expect(lab.canvas).not_to_be_in_viewport()
    place = experiment.bounding_box()
    experiment.get_by_role("button", name="Show beside the lab").click()

    beside = page.locator(".sk-text:visible")
    beside.get_by_text("Why").click()
    lab.unfold("More dials")
    lab.press("Train")
    expect(lab.readout("Epoch")).to_have_text("25")
    parts = [lab.canvas, lab.button("Train"), lab.dial("Batch size"), lab.dial("Width")]
    for part in [*parts, beside.get_by_text("Asked after"), beside.locator("mjx-container")]:
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(beside).to_contain_text("Asked before")
    assert "Earlier" not in beside.inner_text() and "next lab" not in beside.inner_text()

    lab.unfold("More dials")
    beside.click()
    page.keyboard.type("dd")  # In the notebook, this deletes a cell.
    page.keyboard.press("Escape")
    expect(beside).to_have_count(0)
    expect(lab.canvas).to_have_css("height", "350px")
    assert experiment.bounding_box() == pytest.approx(place, abs=2)
    assert page.locator(".jp-Cell").count() == len(CELLS)


def test_a_lab_fills_the_screen_sharply_and_the_pointer_still_finds_its_place(notebook):
    notebook.page.set_viewport_size({"width": 1920, "height": 1080})
    lab = notebook.lab(1)
    type_size = lab.readout("Epoch").bounding_box()["height"]
    lab.press("Full screen")
    notebook.page.wait_for_function(
        "canvas => canvas.width > 1850 && canvas.dataset.sharp == 'true'",
        arg=lab.canvas.element_handle(),
    )
    box = lab.canvas.bounding_box()
    assert lab.canvas.evaluate("canvas => canvas.width") == pytest.approx(box["width"], abs=2)
    assert box["height"] > 560 and lab.readout("Epoch").bounding_box()["height"] > 1.7 * type_size
    expect(lab.button("Exit full screen")).to_be_in_viewport(ratio=0.99)

    x, y = 0.85 * box["width"], 0.3 * box["height"]
    notebook.page.mouse.click(box["x"] + x, box["y"] + y)
    zoom = box["width"] / lab.canvas.evaluate("canvas => canvas.offsetWidth")
    meant = f"pad.picture.locate({x / zoom}, {y / zoom})[1:]"
    wait_for(lambda: notebook.ask_kernel("len(pad.model.get('added'))") == "1")
    added = literal_eval(notebook.ask_kernel("pad.model.get('added')[0][:2]"))
    assert added == pytest.approx(literal_eval(notebook.ask_kernel(meant)), abs=0.03)

    lab.press("Exit full screen")
    notebook.page.set_viewport_size({"width": 1280, "height": 720})
    expect(lab.canvas).to_have_css("height", f"{notebook.ask_kernel('pad.screen.height')}px")


def test_play_runs_when_only_the_buttons_are_in_view(notebook):
    lab = notebook.lab()
    lab.press("Reset")
    lab.button("Play").evaluate("button => button.scrollIntoView({block: 'end'})")
    expect(lab.canvas).not_to_be_in_viewport()
    lab.press("Play")
    lab.wait_until("Epoch", lambda epoch: epoch > 3)
    expect(lab.canvas).not_to_be_in_viewport()
    lab.press("Pause")


def test_a_long_message_is_shown_whole(notebook):
    lab = notebook.lab()
    notebook.ask_kernel("lab.act(lambda: float('a long message ' * 30 + 'ends here'))")
    expect(lab.notes).to_contain_text("a long message")
    assert lab.notes.evaluate("notes => notes.scrollHeight <= notes.clientHeight")
    assert lab.notes.bounding_box()["height"] > 40


def brightness(element):
    return np.asarray(Image.open(BytesIO(element.screenshot())).convert("L"))


def assert_dark_and_legible(notebook):
    lab = notebook.lab()
    wait_for(lambda: np.median(brightness(lab.canvas)) < 60)
    menu = brightness(lab.dial("Preset").locator("select"))
    assert np.median(menu) < 60 and menu[5:-5, -20:-4].max() > 200, "the arrow must show"
    question = notebook.show_cell("sk.quiz").locator(".sk-question").first
    for part in question, lab.dial("Batch size").locator("label"):
        assert np.median(brightness(part)) < 60 and brightness(part).max() > 200


def test_labs_and_quizzes_follow_the_class_that_vs_code_sets_for_a_dark_theme(notebook):
    notebook.page.evaluate("document.body.classList.add('vscode-dark')")
    assert_dark_and_legible(notebook)
    notebook.page.evaluate("document.body.classList.replace('vscode-dark', 'vscode-light')")
    canvas = notebook.lab().canvas
    wait_for(lambda: np.median(brightness(canvas)) > 200)


def test_labs_and_quizzes_follow_jupyterlabs_dark_theme(notebook):
    notebook.dark()
    try:
        assert_dark_and_legible(notebook)
    finally:  # The theme is the server's, which other tests share.
        notebook.command("apputils:change-theme", theme="JupyterLab Light")
        notebook.page.wait_for_selector("body[data-jp-theme-light=true]", state="attached")
