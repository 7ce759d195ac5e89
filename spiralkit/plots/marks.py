"""Quick stand-ins for the matplotlib artists that are too slow to redraw every frame."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import IdentityTransform

from spiralkit.arguments import Array
from spiralkit.plots.fonts import FAMILIES
from spiralkit.plots.style import Theme

FADE = np.linspace(0, 1).reshape(1, 1, -1)  # one image, for Tiles to show as a colour scale


class Lettering(PathCollection):
    """Many short labels that change, drawn at once. `align` is 0 left, 0.5 centre, 1 right."""

    def __init__(self, axes: Axes, colour: Any, size: float = 12, align: float = 0.5) -> None:
        super().__init__([], [size**2], facecolors=colour, linewidths=0)
        self.set(transform=IdentityTransform(), offset_transform=axes.transData, snap=False)
        self.set(animated=True, clip_on=False, zorder=9)
        self.align = align
        self.written: object = None
        axes.add_collection(self, autolim=False)

    def resize(self, size: float) -> None:
        if self.get_sizes()[0] != size**2:
            self.set_sizes([size**2])

    def write(self, places: Any, labels: Iterable[str]) -> None:
        """Put each label at its (x, y), in the axes' units."""
        paths = [_outline(label, self.align) for label in labels]
        offsets = np.reshape(places, (-1, 2))
        if (written := (paths, offsets.tobytes())) != self.written:
            self.written = written
            self.set_paths(paths)
            self.set_offsets(offsets)


@lru_cache(maxsize=2048)
def _outline(label: str, align: float) -> Path:
    corners: list[Array] = [np.zeros((1, 2))]
    codes, width = [np.array([Path.MOVETO])], 0.0
    for shape, advance in map(_glyph, label):
        if shape is not None:
            corners.append(shape.vertices + np.array([width, 0]))
            codes.append(np.asarray(shape.codes))
        width += advance
    return Path(np.concatenate(corners) - (align * width, 0.36), np.concatenate(codes))


@cache
def _glyph(character: str) -> tuple[Path | None, float]:
    faces = [FontProperties(family=[family]) for family in FAMILIES]
    able = (face for face in faces if get_font(findfont(face)).get_char_index(ord(character)))
    face = next(able, faces[0])
    font = get_font(findfont(face))
    font.set_size(100, 72)
    advance = font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
    if character.isspace():
        return None, advance
    return TextPath((0, 0), character, size=1, prop=face), advance


class Tiles(Artist):
    """Small images of one size that change, copied straight onto the canvas."""

    def __init__(self, axes: Axes, palette: Array, smooth: bool = True) -> None:
        super().__init__()
        self.set(animated=True, zorder=3)
        self.palette, self.smooth = palette.view(np.uint32).ravel(), smooth
        self.images, self.boxes = np.zeros((0, 1, 1), np.float32), np.zeros((0, 2))
        self.coloured: tuple[tuple[int, int], Array] | None = None  # at the size last drawn
        axes.add_artist(self)

    def show(self, images: Array, boxes: Any) -> None:
        """Show images of values from 0 to 1, top row first, in (left, bottom, right, top) boxes."""
        levels = np.rint(255 * np.fmin(np.fmax(images, 0), 1)).astype(np.float32)  # NaN gives 0.
        corners = np.array(boxes).reshape(-1, 2)
        if not (np.array_equal(levels, self.images) and np.array_equal(corners, self.boxes)):
            self.images, self.boxes, self.stale = levels, corners, True
            self.coloured = None

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        if not len(self.images):
            return
        boxes = self.axes.transData.transform(self.boxes).reshape(-1, 2, 2)
        width, height = (boxes[0, 1] - boxes[0, 0]).round().clip(min=1).astype(int).tolist()
        if not self.coloured or self.coloured[0] != (width, height):
            self.coloured = (width, height), self.colour(width, height)
        context = renderer.new_gc()
        for image, corner in zip(self.coloured[1], boxes[:, 0].round().astype(int).tolist()):
            renderer.draw_image(context, *corner, image.reshape(height, width, 4))
        context.restore()

    def colour(self, width: int, height: int) -> Array:
        """The images at this size, as RGBA bytes."""
        _, rows, columns = self.images.shape
        down, across = stretch(rows, height, self.smooth), stretch(columns, width, self.smooth)
        levels = down[::-1] @ self.images @ across.T  # The canvas wants the bottom row first.
        return self.palette.take(levels.astype(np.uint8)).view(np.uint8)


@lru_cache(maxsize=32)
def stretch(before: int, after: int, smooth: bool) -> Array:
    """The matrix that turns `before` pixels in a line into `after`. Smooth blends neighbours."""
    places = ((np.arange(after) + 0.5) * before / after - 0.5).clip(0, before - 1)
    gaps = np.abs((places if smooth else np.floor(places + 0.5))[:, None] - np.arange(before))
    return (1 - gaps).clip(min=0).astype(np.float32)


class Areas(Artist):
    """Areas of flat colour whose outlines change, drawn in the order of their colours."""

    def __init__(self, axes: Axes, colours: Iterable[str]) -> None:
        super().__init__()
        self.set(animated=True, zorder=1)
        self.colours = list(map(to_rgba, colours))
        self.show([])
        axes.add_artist(self)

    def show(self, paths: Sequence[Path]) -> None:
        self.paths, self.stale = paths, True

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        context = renderer.new_gc()
        context.set_clip_rectangle(self.axes.bbox)
        context.set_linewidth(0)
        context.set_snap(False)
        transform = self.axes.transData.get_affine()
        for path, colour in zip(self.paths, self.colours):
            renderer.draw_path(context, path, transform, colour)
        context.restore()


def palette(*colours: str) -> Array:
    """Return 256 colours for Tiles, fading through the given ones."""
    return LinearSegmentedColormap.from_list("fade", colours)(np.arange(256), bytes=True)


def signed_palette(theme: Theme) -> Array:
    """Blue for negative, through paper, to orange for positive."""
    return palette(theme.colour(0), theme.paper, theme.colour(1))
