"""Whatever happens to the messages, the canvas ends up as a fresh drawing would be."""

import base64
import hashlib
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from spiralkit.labs import screen
from tests.support.jupyter import wait_for

pytestmark = pytest.mark.browser

SETUP = """import hashlib, spiralkit as sk
lab = sk.labs.capstone(burst=3)
send, losing = lab.screen.send, []

def lossy(reply, buffers=None):
    if not (buffers and losing and losing.pop()):
        send(reply, buffers)

def fresh():
    for cell in lab.picture.cells:
        cell.built_for = None
    picture = lab.picture.draw(lab.model, lab.width, lab.theme, lab.ratio)
    return hashlib.sha256(picture.convert("RGB").tobytes()).hexdigest()

lab.screen.send = lossy"""


def assert_comes_to_a_fresh_drawing(notebook, lab):
    def on_canvas():
        png = base64.b64decode(lab.pixels().partition(",")[2])
        return hashlib.sha256(Image.open(BytesIO(png)).convert("RGB").tobytes()).hexdigest()

    wait_for(lambda: repr(on_canvas()) == notebook.ask_kernel("fresh()"))


def play_for(lab, epochs):
    start = lab.number("Epoch")
    lab.press("Play")
    lab.wait_until("Epoch", lambda epoch: epoch > start + epochs)
    lab.press("Pause")
    expect(lab.button("Play")).to_be_visible()


def test_no_lost_message_second_page_reload_or_drag_leaves_a_stale_patch(course):
    name = course.write(SETUP, "lab  # shown")
    with course.through_link() as link, course.open(name, ratio=2) as notebook:
        lab = notebook.lab(text="# shown")
        link.bits, link.round_trip = 5e6, 0.1
        play_for(lab, 10)
        assert_comes_to_a_fresh_drawing(notebook, lab)

        # Replies go missing in the middle of Play.
        notebook.ask_kernel("losing.extend([1, 1, 1, 0, 0, 0, 1, 0, 0, 0])")
        play_for(lab, 30)
        assert_comes_to_a_fresh_drawing(notebook, lab)

        # The only answer to a click goes missing, so no later patch can show the gap.
        notebook.ask_kernel("losing.clear() or losing.append(1)")
        lab.press("Reset")
        expect(lab.readout("Epoch")).to_have_text("0")
        assert_comes_to_a_fresh_drawing(notebook, lab)

        # A drag reaches the kernel before the handle is let go, and the two then agree.
        handle = lab.dial("Batch size").get_by_role("slider")
        handle.hover()
        mouse, place = notebook.page.mouse, handle.bounding_box()
        mouse.down()
        mouse.move(place["x"] + 600, place["y"], steps=8)
        wait_for(lambda: notebook.ask_kernel("lab.model.batch_size") == "None")
        assert notebook.ask_kernel("lab['Batch size'].value") == "'8'"
        mouse.up()
        wait_for(lambda: notebook.ask_kernel("lab['Batch size'].value") == "'full'")

        # A second page, which has missed every patch so far, joins in and then reloads.
        link.bits, link.round_trip = float("inf"), 0
        notebook.command("docmanager:save")
        with course.open(name, ratio=2, run=False) as other:
            play_for(other.lab(text="# shown"), 5)
            assert_comes_to_a_fresh_drawing(notebook, lab)
            other.page.reload()
            other.wait_for_kernel()
            lab.press("Train")
            for page in notebook, other:
                assert_comes_to_a_fresh_drawing(page, page.lab(text="# shown"))
            assert not notebook.errors and not other.errors


def test_on_a_slow_link_a_second_click_on_pause_does_not_play_again(course):
    name = course.write(SETUP, "lab  # shown")
    with course.through_link() as link, course.open(name) as notebook:
        lab = notebook.lab(text="# shown")
        lab.press("Play")
        lab.wait_until("Epoch", lambda epoch: epoch > 0)
        link.round_trip = 0.5
        lab.button("Pause").dblclick()
        assert notebook.ask_kernel("lab.model.playing") == "False"


CROWDED = """import time
asked, advise = [], lab.batching.advice

def crowded(*made):
    asked.append(time.monotonic())
    return advise(*made) | {"rest": 500}

lab.batching.advice = crowded"""


def test_a_kernel_that_asks_for_a_rest_gets_it_and_still_hears_pause(course):
    with course.open(course.write(SETUP, CROWDED, "lab  # shown")) as notebook:
        play_for(notebook.lab(text="# shown"), 12)
        # The first requests set out before any advice had come back.
        rests = "min(later - first for first, later in zip(asked[2:], asked[3:]))"
        assert float(notebook.ask_kernel(rests)) >= 0.5


def test_a_link_that_cannot_keep_up_gets_a_coarse_picture_until_it_rests(course):
    # The capstone's frames are too light to be worth making coarse (HEAVY, in pacing.js).
    name = course.write(SETUP.replace("capstone(burst=3)", "playground()"), "lab  # shown")
    with course.through_link() as link, course.open(name) as notebook:
        lab = notebook.lab(text="# shown")
        link.bits, link.round_trip = 6e5, 0.1
        lab.press("Play")
        wait_for(lambda: lab.canvas.evaluate("canvas => canvas.width < 0.6 * canvas.offsetWidth"))
        lab.press("Pause")
        assert_comes_to_a_fresh_drawing(notebook, lab)


# A minute of wanting a frame at every refresh, on its own clock. The link may change halfway.
SIMULATION = """([script, bytes, links]) => {
    let now = 0, free = 0, frames = 0, longest = 0, coarse = 0;
    const Requests = Function("performance", `${script}; return Requests`)({ now: () => now });
    const requests = new Requests();
    const replies = [];
    for (; now < 60000; now++) {
        const [bits, delay] = links[Number(now >= 30000)], settled = now >= 32000;
        while (replies[0]?.due <= now) {
            const { id, sent, size } = replies.shift();
            requests.answered({ id, took: 3, frames: [{}] }, size);
            if (settled) [frames, longest] = [frames + 1, Math.max(longest, now - sent)];
            if (settled) coarse += requests.strained;
        }
        if (now % 17 === 0 && requests.hasRoom()) {
            const changes = requests.count % 40 > 0; // as when a slider rests at its end
            const size = changes ? (requests.strained ? 0.4 * bytes : bytes) : 500;
            free = Math.max(free, now + delay / 2 + 3) + (8000 * size) / bits;
            replies.push({ id: requests.add("next"), sent: now, size, due: free + delay / 2 });
        }
    }
    return [frames / 28, longest, coarse / frames];
}"""
QUICK, WIFI, DISTANT = (1e9, 1), (5e6, 100), (1e9, 100)


@pytest.mark.parametrize(
    ("size", "links", "least", "coarse"),
    [
        (6_000, [WIFI, WIFI], 55, False),
        (18_000, [WIFI, WIFI], 30, False),
        (18_000, [QUICK, WIFI], 30, False),
        (18_000, [DISTANT, WIFI], 30, False),
        (55_000, [WIFI, WIFI], 25, True),
        (35_000, [WIFI, WIFI], 40, True),
        (18_000, [WIFI, DISTANT], 55, False),
        (55_000, [QUICK, DISTANT], 55, False),
    ],
)
def test_requests_fill_a_link_and_build_no_queue(course, size, links, least, coarse):
    script = Path(screen.__file__).with_name("pacing.js").read_text("utf-8")
    with course.browser.new_page() as page:
        frames, longest, share_coarse = page.evaluate(SIMULATION, [script, size, links])
    assert frames >= least and longest <= 260 and share_coarse == coarse
