"""What every panel has in common."""

from collections.abc import Hashable, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from spiralkit.plots.style import DPI, Theme


class Panel[M]:
    """One set of axes that shows one side of a model, whose type is `M`.

    `setup` draws everything once, and marks what will move with `animated=True`. `update` then
    only changes those artists. The rest is kept as a ready-made background, which is redrawn
    if `update` changes the axis limits, and set up afresh if `key` changes.
    In motion, only the artists that matplotlib has marked `stale` are taken to have changed.
    """

    title = ""
    share = 1.0  # of its row's width, beside the other panels' shares
    square = False
    margins = (46, 58, 14, 26)  # left, bottom, right and top, in pixels
    axes: Axes
    theme: Theme

    def setup(self, model: M) -> None:
        raise NotImplementedError

    def update(self, model: M) -> None:
        """Bring the moving artists up to date."""

    def key(self, model: M) -> Hashable:
        """Whatever `setup` depends on that can change."""
        return None

    def bare(self, x: tuple[float, float] = (0, 1), y: tuple[float, float] = (0, 1)) -> None:
        """Hide the frame and the ticks, for a panel that is a drawing and not a graph."""
        self.axes.set(xlim=x, ylim=y)
        self.axes.set_axis_off()

    @property
    def size(self) -> tuple[float, float]:
        """The width and height of the axes, in the page's pixels."""
        box, scale = self.axes.bbox, DPI / self.axes.figure.dpi
        return box.width * scale, box.height * scale

    def legend(self, handles: Sequence[Artist], **options: Any) -> None:
        """Put a legend under the axes, above any earlier one, in as few rows as will fit."""
        figure = self.axes.figure
        floor = max((earlier.get_window_extent().y1 for earlier in figure.legends), default=0)
        options |= {"handles": handles, "loc": "lower center", "borderpad": 0.2}
        for rows in range(1, len(handles) + 1):
            legend = figure.legend(ncols=-(-len(handles) // rows), **options)
            box = legend.get_window_extent()
            if box.width <= figure.bbox.width or rows == len(handles):
                break
            legend.remove()
        # Centred under the axes if there is room, and otherwise pushed back inside the panel.
        half, centre = box.width / 2, self.axes.bbox.intervalx.mean()
        anchor = min(max(centre, half), figure.bbox.width - half), floor
        legend.set_bbox_to_anchor(tuple(figure.transFigure.inverted().transform(anchor)))
        ticks = 36 if self.axes.get_xlabel() else 22 * self.axes.axison
        self.make_room(floor + box.height + ticks)

    def make_room(self, bottom: float) -> None:
        """Shorten the axes if that is needed to leave `bottom` pixels free beneath them."""
        figure, box = self.axes.figure, self.axes.get_position()
        lack = bottom / figure.bbox.height - box.y0
        if lack > 0:
            narrower = box.width * lack / box.height if self.square else 0
            self.axes.set_position(
                (box.x0 + narrower / 2, box.y0 + lack, box.width - narrower, box.height - lack)
            )
