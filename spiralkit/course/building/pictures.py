"""The pictures inside a notebook: drawing its diagrams, and storing each picture small."""

import json
import re
from base64 import b64decode, b64encode
from contextlib import suppress
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from PIL import Image, ImageChops

from spiralkit.course.building.cells import DIAGRAM
from spiralkit.course.lesson_folder import Lesson
from spiralkit.plots.still import image_tag
from spiralkit.plots.style import DPI, LIGHT

PNG = re.compile(r"(?<=data:image/png;base64,)[A-Za-z0-9+/=]+")
DIAGRAM_RATIO = 2  # Diagrams are mostly lettering, and small enough to store at full sharpness.


def draw_diagrams(notebook: Any, lesson: Lesson) -> None:
    """Replace each `![words](diagram:name)` with that figure from the lesson's diagrams.py."""

    def draw(match: re.Match[str]) -> str:
        description, name = match.groups()
        if name not in lesson.diagrams:
            raise ValueError(f"{lesson.folder / 'diagrams.py'} has no {name!r} in its DIAGRAMS.")
        png = BytesIO()
        with LIGHT.settings(), matplotlib.rc_context({"text.parse_math": True}):
            figure = lesson.diagrams[name]()
            figure.savefig(png, format="png", dpi=DPI * DIAGRAM_RATIO)
        return image_tag(png.getvalue(), description, figure.get_figwidth() * DPI)

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = DIAGRAM.sub(draw, cell.source)


def shrink(notebook: Any, before: str) -> None:
    """Store each picture in 256 colours, or as it was `before` if nobody could tell them apart."""
    old: list[str] = []
    with suppress(ValueError):  # There is no earlier notebook, or a merge has left it damaged.
        old = PNG.findall(json.dumps(json.loads(before)))

    def stored(match: re.Match[str]) -> str:
        image = _open(match[0])
        small = _in_256_colours(image)
        if small in old:
            return small
        return next((each for each in old if look_alike(_open(each), _open(small))), small)

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = PNG.sub(stored, cell.source)
        for output in cell.get("outputs", ()):
            if "text/html" in output.get("data", ()):
                output.data["text/html"] = PNG.sub(stored, output.data["text/html"])


def look_alike(first: Image.Image, second: Image.Image) -> bool:
    """Do they differ only as rounding makes them, with no mark moved and no area recoloured?"""
    if first.size != second.size:
        return False
    gaps = np.asarray(ImageChops.difference(first.reduce(2), second.reduce(2)))
    return bool(gaps.max() <= 24 and gaps.mean() <= 0.5)


def _open(encoded: str) -> Image.Image:
    return Image.open(BytesIO(b64decode(encoded))).convert("RGB")


def _in_256_colours(image: Image.Image) -> str:
    png = BytesIO()
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(png, "PNG", optimize=True)
    return b64encode(png.getvalue()).decode()
