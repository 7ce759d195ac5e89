"""From pen strokes to a picture like MNIST's. A network reads only what looks like its lessons."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from spiralkit.arguments import Array, rows

SIDE = 28  # of the picture, in pixels
BOX = 20  # the digit's longer side
PEN = 2.5  # gives about as much ink as MNIST's digits have
ZOOM = 6  # drawing large and then shrinking makes the grey edges


def as_digit(strokes: Sequence[Sequence[Sequence[float]]]) -> Array | None:
    """Return the 784 pixels for strokes of (x, y) points, or None if there is no ink.

    y runs down the page. The drawing's size and position make no difference.
    """
    lines = [rows(stroke, "A stroke").astype(float) for stroke in strokes if len(stroke)]
    if not lines:
        return None
    if any(line.shape[1] != 2 for line in lines):
        raise ValueError("Each stroke must be a list of (x, y) points.")
    return _centred(_drawn(lines)).ravel()


def _drawn(lines: list[Array]) -> Array:
    """Fit the lines to the box first and ink them after, so that the pen is always as thick."""
    points = np.concatenate(lines)
    low, high = points.min(axis=0), points.max(axis=0)
    longest = (high - low).max() or 1.0  # A single dot has no size.
    width = round(PEN * ZOOM)
    page = Image.new("L", (BOX * ZOOM, BOX * ZOOM))
    pen = ImageDraw.Draw(page)
    for line in lines:
        fitted = (line - (low + high) / 2) / longest * (BOX * ZOOM - width) + (BOX * ZOOM - 1) / 2
        path = [(x, y) for x, y in np.rint(fitted.round(6)).tolist()]
        pen.line(path, fill=255, width=width)
        for point in set(path):  # A round nib, at the ends and at every bend.
            pen.circle(point, width // 2, fill=255)
    return np.asarray(page.reduce(ZOOM), dtype=np.float32) / 255


def _centred(box: Array) -> Array:
    """Move the box by whole pixels, to put its centre of mass on pixel (14, 14) as MNIST does."""
    picture = np.zeros((SIDE, SIDE), np.float32)
    centre = np.array([box.sum(axis=1), box.sum(axis=0)]) @ np.arange(BOX) / box.sum()
    # A very lopsided drawing stops at the edge, so that none of it is cut off.
    top, left = np.rint(SIDE / 2 - centre).clip(0, SIDE - BOX).astype(int)
    picture[top : top + BOX, left : left + BOX] = box
    return picture
