"""Writing on lesson 14's pad, with a real mouse and a real finger."""

import pytest
from playwright.sync_api import expect

from tests.datasets.strokes import strokes

pytestmark = pytest.mark.browser
LEFT, TOP, SIDE = 30, 40, 240  # a square inside the pad, in pixels from the picture's corner


@pytest.fixture(scope="module")
def notebook(course):
    with course.open(
        course.write("import spiralkit as sk\nsk.labs.draw()"), has_touch=True
    ) as page:
        yield page
        assert not page.errors


@pytest.fixture
def pad(notebook):
    lab = notebook.lab()
    lab.press("Clear")
    expect(lab.readout("It reads")).to_have_text("nothing")
    return lab


def on_page(pad, digit, place):
    """The digit's strokes in the page's pixels. Every other point of a curve is enough."""
    box = pad.canvas.bounding_box()
    lines = (line[:1] + line[1:-2:2] + line[-2:] for line in strokes(digit, place, SIDE))
    return [[(box["x"] + LEFT + x, box["y"] + TOP + y) for x, y in line] for line in lines]


@pytest.mark.parametrize(("digit", "place"), [(2, "large"), (4, "small"), (5, "off-centre")])
def test_a_digit_written_with_the_mouse_is_read(pad, digit, place):
    mouse = pad.page.mouse
    for first, *rest in on_page(pad, digit, place):
        mouse.move(*first)
        mouse.down()
        for point in rest:
            mouse.move(*point)
        expect(pad.readout("Probability")).to_contain_text("%")  # before the pen lifts
        mouse.up()
    expect(pad.readout("It reads")).to_have_text(str(digit))


def test_a_digit_written_with_a_finger_is_read_and_the_page_stays_put(pad):
    before, screen = pad.canvas.bounding_box(), pad.page.context.new_cdp_session(pad.page)

    def touch(kind, *points):
        places = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": places})

    for first, *rest in on_page(pad, 6, "large"):
        touch("touchStart", first)
        for point in rest:
            touch("touchMove", point)
        touch("touchEnd")
    expect(pad.readout("It reads")).to_have_text("6")
    assert pad.canvas.bounding_box() == before


def test_the_keyboard_loads_a_digit_and_an_empty_pad_predicts_nothing(pad):
    pad.button("Real digit").press("Enter")
    expect(pad.readout("Probability")).to_contain_text("%")
    pad.button("Clear").press("Enter")
    expect(pad.readout("It reads")).to_have_text("nothing")
    expect(pad.readout("Probability")).to_have_text("–")
