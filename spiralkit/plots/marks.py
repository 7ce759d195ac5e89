"""Quick stand-ins for the two matplotlib artists that are too slow to redraw every frame."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import IdentityTransform
from PIL import Image

from spiralkit.arguments import Array
from spiralkit.plots.style import Theme

FONT = FontProperties(family=["DejaVu Sans"])


class Lettering(PathCollection):
    """Many short labels that change, drawn at once. `align` is 0 left, 0.5 centre, 1 right."""

    def __init__(self, axes: Axes, colour: Any, size: float = 12, align: float = 0.5) -> None:
        super().__init__([], [size**2], facecolors=colour, linewidths=0)
        self.set(transform=IdentityTransform(), offset_transform=axes.transData, snap=False)
        self.set(animated=True, clip_on=False, zorder=9)
        self.align = align
        axes.add_collection(self, autolim=False)

    def write(self, places: Any, labels: Iterable[str]) -> None:
        """Put each label at its (x, y), in the axes' units."""
        self.set_paths([_outline(label, self.align) for label in labels])
        self.set_offsets(np.reshape(places, (-1, 2)))


@lru_cache(maxsize=2048)
def _outline(label: str, align: float) -> Path:
    corners, codes, width = [np.zeros((1, 2))], [np.array([Path.MOVETO])], 0.0
    for shape, advance in map(_glyph, label):
        if shape is not None:
            corners.append(shape.vertices + np.array([width, 0]))
            codes.append(np.asarray(shape.codes))
        width += advance
    return Path(np.concatenate(corners) - (align * width, 0.36), np.concatenate(codes))


@cache
def _glyph(character: str) -> tuple[Path | None, float]:
    font = get_font(findfont(FONT))
    font.set_size(100, 72)
    advance = font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
    if character.isspace():
        return None, advance
    return TextPath((0, 0), character, size=1, prop=FONT), advance


def signed(value: float, digits: int = 2) -> str:
    """Write a number with a true minus sign, and never as minus zero."""
    return f"{value:z.{digits}f}".replace("-", "−")


class Tiles(Artist):
    """Small images that change, copied straight onto the canvas."""

    def __init__(self, axes: Axes, palette: Array, smooth: bool = True) -> None:
        super().__init__()
        self.set(animated=True, zorder=3)
        self.palette = palette.view(np.uint32).ravel()
        self.resample = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
        self.show(np.zeros((0, 1, 1)), np.zeros((0, 4)))
        axes.add_artist(self)

    def show(self, images: Array, boxes: Any) -> None:
        """Show images of values from 0 to 1, top row first, in (left, bottom, right, top) boxes."""
        self.images = (255 * np.nan_to_num(images).clip(0, 1) + 0.5).astype(np.uint8)
        self.boxes = np.reshape(boxes, (-1, 2))

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        context = renderer.new_gc()
        boxes = self.axes.transData.transform(self.boxes).round().astype(int).reshape(-1, 4)
        for image, (left, bottom, right, top) in zip(self.images, boxes.tolist()):
            size = max(right - left, 1), max(top - bottom, 1)
            levels = np.asarray(Image.fromarray(image).resize(size, self.resample))
            colours = self.palette[levels[::-1]].view(np.uint8).reshape(*levels.shape, 4)
            renderer.draw_image(context, left, bottom, colours)
        context.restore()


def palette(*colours: str) -> Array:
    """Return 256 colours for Tiles, fading through the given ones."""
    return LinearSegmentedColormap.from_list("fade", colours)(np.arange(256), bytes=True)


def signed_palette(theme: Theme) -> Array:
    """Blue for negative, through paper, to orange for positive."""
    return palette(theme.colour(0), theme.paper, theme.colour(1))
