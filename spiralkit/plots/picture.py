"""Panels side by side, redrawn many times a second."""

from collections.abc import Hashable, Sequence
from threading import RLock
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from spiralkit.arguments import Array
from spiralkit.plots.layers import Layers, words
from spiralkit.plots.panel import Panel
from spiralkit.plots.style import DPI, LIGHT, Theme

# Some JupyterLab versions deliver widget messages on threads, and matplotlib is not thread-safe.
LOCK = RLock()
BACKGROUNDS_KEPT = 8
NARROW = 540  # In fewer pixels than this, three panels have no room for their labels side by side.

Layout = Sequence[Panel] | Sequence[Sequence[Panel]]


class Cell:
    """One panel on its own canvas, so that a new background for it costs the others nothing."""

    def __init__(self, panel: Panel) -> None:
        self.panel = panel
        self.left = self.top = self.width = self.height = 0
        self.built_for: Hashable = None

    def build(self, model: object, theme: Theme) -> None:
        panel = self.panel
        left, bottom, right, top = panel.margins
        width, height = max(self.width - left - right, 20), max(self.height - bottom - top, 20)
        if panel.square:
            side = min(width, height)
            left, bottom = left + (width - side) // 2, bottom + height - side
            width = height = side
        with theme.settings():
            self.figure = Figure((self.width / DPI, self.height / DPI), DPI)
            self.canvas = FigureCanvasAgg(self.figure)
            across, up = self.width, self.height
            box = left / across, bottom / up, width / across, height / up
            panel.axes, panel.theme = self.figure.add_axes(box), theme
            panel.axes.set_title(panel.title)
            panel.setup(model)
            self.fit_title()
        self.moving = Layers(each for each in panel.axes.get_children() if each.get_animated())
        self.backgrounds: dict[Hashable, Any] = {}
        self.view: Hashable = None  # the scale and the axis limits of what is on the canvas

    def fit_title(self) -> None:
        """In a narrow pane, start a long title further left, and then make it smaller."""
        axes = self.panel.axes
        title = axes.set_title(axes.get_title("left"), pad=self.panel.margins[3] - 19)
        length = title.get_window_extent().width
        if axes.bbox.x0 + length > self.width - 8:
            title.set_x((max(self.width - 8 - length, 2) - axes.bbox.x0) / axes.bbox.width)
            title.set_fontsize(13 * min(1.0, (self.width - 12) / length))

    def draw(self, model: object, theme: Theme, ratio: float, exact: bool = True) -> Array | None:
        """Return the panel's pixels or, if they need not be `exact` and have not changed, None."""
        needs = self.width, self.height, theme, self.panel.key(model)
        if needs != self.built_for:
            self.built_for = None  # If the set-up fails, the next frame tries again.
            self.build(model, theme)
            self.built_for = needs
        if self.figure.dpi != DPI * ratio:
            self.figure.set_dpi(DPI * ratio)
        self.panel.update(model)

        view = ratio, self.panel.axes.viewLim.bounds
        changed = self.moving.changed()
        if view != self.view:
            self.moving.forget()
        elif not (exact or changed):
            return None
        self.view = None  # If the drawing fails, the next frame tries again.
        if view in self.backgrounds:
            self.canvas.restore_region(self.backgrounds[view])
        else:
            # Hinting would push the tiny letters of a coarse frame out of shape.
            with theme.settings(), rc_context({"text.hinting": "none"} if ratio < 1 else {}):
                self.canvas.draw()
            if len(self.backgrounds) >= BACKGROUNDS_KEPT:
                del self.backgrounds[next(iter(self.backgrounds))]
            self.backgrounds[view] = self.canvas.copy_from_bbox(self.figure.bbox)
        renderer = self.canvas.get_renderer()
        self.moving.draw(renderer, changed, exact)
        self.view = view
        return words(renderer)


class Picture:
    """A row of panels, or a list of rows of equal height.

    In a narrow pane, a single row of three or four becomes two rows, and is `narrow_height` high.
    """

    def __init__(self, panels: Layout, height: int = 340) -> None:
        rows: Any = [panels] if isinstance(panels[0], Panel) else panels
        self.rows = [[Cell(panel) for panel in row] for row in rows]
        self.cells = [cell for row in self.rows for cell in row]
        self.wraps = len(self.rows) == 1 and len(self.cells) in (3, 4)
        self.height, self.narrow_height = height, round(1.75 * height) if self.wraps else height
        self.layout: object = None

    def draw(
        self, model: object, width: int, theme: Theme = LIGHT, ratio: float = 1
    ) -> Image.Image:
        """Draw the model, `width` page pixels wide, with `ratio` real pixels to each of those."""
        pixels = self.pixels(model, width, theme, ratio, exact=True)
        return Image.frombytes("RGBX", pixels.shape[::-1], pixels.tobytes())

    def pixels(self, model: object, width: int, theme: Theme, ratio: float, exact: bool) -> Array:
        """The same, as one RGBA word a pixel, in an array that the next call writes over.

        Unless `exact`, what has not changed since the last call is not drawn again.
        """
        self.arrange(width)
        shape = round(self.height * ratio), round(width * ratio)
        places = [(cell, cell.left, cell.top, cell.width, cell.height) for cell in self.cells]
        layout = shape, theme, places
        if layout != self.layout:
            paper = np.frombuffer(bytes.fromhex(f"{theme.paper[1:]}ff"), np.uint32)
            self.layout, self.page = layout, np.full(shape, paper)
            for cell in self.cells:
                cell.view = None
        # A network that has diverged is still drawn, and without a stream of overflow warnings.
        with LOCK, np.errstate(all="ignore"):
            for cell in self.cells:
                if (drawn := cell.draw(model, theme, ratio, exact)) is not None:
                    room = self.page[round(cell.top * ratio) :, round(cell.left * ratio) :]
                    room[: len(drawn), : drawn.shape[1]] = drawn[: len(room), : room.shape[1]]
        return self.page

    def arrange(self, width: int) -> None:
        rows = self.rows
        if self.wraps and width < NARROW:  # The widest panel gets a row to itself.
            widest = max(reversed(self.cells), key=lambda cell: cell.panel.share)
            others = [cell for cell in self.cells if cell is not widest]
            rows = [[widest], others] if widest is self.cells[0] else [others, [widest]]
        height = self.height // len(rows)
        for number, row in enumerate(rows):
            left, shares = 0, sum(cell.panel.share for cell in row)
            for cell in row:
                cell.left, cell.top = left, number * height
                cell.width, cell.height = int(width * cell.panel.share / shares), height
                left += cell.width

    def locate(self, x: float, y: float) -> tuple[Panel | None, float, float]:
        """Find the panel whose axes hold a page pixel, and that place in the axes' own units."""
        for cell in self.cells:
            if cell.built_for is not None:
                scale, axes = cell.figure.dpi / DPI, cell.panel.axes
                point = (x - cell.left) * scale, (cell.top + cell.height - y) * scale
                if axes.bbox.contains(*point):
                    across, up = axes.transData.inverted().transform(point)
                    return cell.panel, float(across), float(up)
        return None, 0.0, 0.0
