"""Film the real capstone in JupyterLab, for the README: `python -m docs.record_capstone`."""

from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.support.jupyter import jupyterlab

BURST, FRAMES = 5, 48

with jupyterlab() as course:
    cells = "import spiralkit as sk", f"sk.labs.capstone(burst={BURST})"
    with course.open(course.write(*cells), height=900) as notebook:
        lab, frames = notebook.lab(), []
        for number in range(1, FRAMES + 1):
            frames.append(Image.open(BytesIO(lab.element.screenshot())).convert("RGB"))
            lab.button("Train").dispatch_event("click")
            expect(lab.readout("Epoch")).to_have_text(str(number * BURST))
            lab.at_rest()

# With one palette for every frame, the parts that stand still are stored only once.
colours = frames[-1].quantize(128)
first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
pauses = [900, *[130] * (FRAMES - 2), 2500]
first.save(Path(__file__).with_name("capstone.gif"), append_images=rest, duration=pauses, loop=0)
