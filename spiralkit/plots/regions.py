"""The plane, shaded by the class that a network predicts there, with the data on top."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.container import Container
from matplotlib.patches import Patch, PathPatch

from spiralkit.arguments import Array
from spiralkit.models.mlp import MLP
from spiralkit.nn.network import Network
from spiralkit.plots.contours import NOWHERE, Tracer
from spiralkit.plots.marks import Areas
from spiralkit.plots.points import Points
from spiralkit.plots.protocols import HasData, HasNetwork

SURE = 0.9


def quick_logits(net: Callable[[Array], Array], grid: Array, mask_for: Any = None) -> Array:
    """`net(grid)` in single precision, which is ample for a picture and several times quicker.

    `mask_for` is as in `Network.forward`.
    """
    if not isinstance(net, MLP):
        return net(grid)
    dtype = float if np.abs(net.parameters).max() > 1e4 else np.float32  # That might overflow.
    copy = Network(net.sizes, net.activation, dtype)
    copy.parameters[:] = net.parameters
    rows = net.prepare(grid).astype(dtype)
    # A block that fits the processor's cache also needs no fresh memory from the system.
    block = max(16_384 // max(net.sizes), 1)
    starts = range(0, len(rows), block)
    return np.concatenate([copy.forward(rows[at : at + block], mask_for)[0] for at in starts])


def standing(scores: Array) -> tuple[Array, Array]:
    """For each class at each point: its logit's lead over its best rival, and its log odds.

    The odds are exact for the class in the lead, which is the only one that can be sure.
    """
    logits = np.array(scores.T, np.result_type(scores, np.float32), order="C")
    if not np.abs(logits).max() < 1e12:
        logits = np.nan_to_num(logits).clip(-1e12, 1e12)
    if len(logits) == 1:
        logits = np.vstack([np.zeros_like(logits), logits])
    first, second = logits[0], np.full_like(logits[0], -np.inf)
    for row in logits[1:]:
        first, second = np.maximum(first, row), np.maximum(second, np.minimum(first, row))
    leads = logits - np.where(logits == first, second, first)
    rivals = np.exp(np.minimum(logits - second, 0)).sum(axis=0) - 1
    return leads, leads - np.log(rivals)


class Shading[M: HasData](Points[M]):
    """Shades the plane by the logits that a subclass gives in `scores`."""

    grid: Array

    def __init__(self, title: str = "Predicted class", border: bool = False) -> None:
        super().__init__(title)
        self.border = border  # draw a line round the last class, which with two is the boundary

    def scores(self, model: M, grid: Array) -> Array:
        """The logits at each grid point: a column for each class, or one column for yes or no."""
        raise NotImplementedError

    def is_slow(self, model: M) -> bool:
        """Is `scores` slow enough to need a coarser grid?"""
        return False

    def lay_grid(self, model: M) -> None:
        """Choose where to ask for scores."""
        detail = 32 if self.compact else 48 if self.is_slow(model) else 64
        if len(self.grid) != detail**2:
            # The grid overhangs the axes, so that no outline shows along their edge.
            reach = np.linspace(-0.01, 1.01, detail)
            across, up = (low + (high - low) * reach for low, high in self.extent)
            self.grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
            self.tracer = Tracer(across, up)

    def setup(self, model: M) -> None:
        super().setup(model)
        self.grid = np.zeros(0)
        self.lay_grid(model)
        classes, self.shaded = range(len(self.names)), np.zeros(0)
        tints = [self.theme.tint(index, depth) for index in classes for depth in (0.24, 0.42)]
        self.areas = Areas(self.axes, tints)  # where each class is likeliest, and where it is sure
        self.line = PathPatch(NOWHERE, fill=False, ec=self.theme.ink, lw=1.5, visible=self.border)
        self.axes.add_artist(self.line).set(animated=True, snap=False)

    def kinds(self, model: M) -> list[Any]:
        shades = [Patch(fc=self.theme.tint(index, 0.42)) for index in range(len(self.names))]
        return [*super().kinds(model), Container(shades, f"over {SURE:.0%} sure")]

    def update(self, model: M) -> None:
        super().update(model)
        self.lay_grid(model)
        scores = np.reshape(self.scores(model, self.grid), (len(self.grid), -1))
        if np.array_equal(scores, self.shaded):  # Many dials change nothing until the next step.
            return
        self.shaded = scores.copy()
        leads, log_odds = standing(scores)
        heights = np.stack([leads, log_odds - math.log(SURE / (1 - SURE))], axis=1, dtype=float)
        paths = self.tracer.outlines(heights.reshape(-1, len(self.grid)))
        self.areas.show(paths)
        if self.border:
            self.line.set_path(paths[-2])
            self.line.stale = True  # `set_path` is the one setter that does not mark it.


class Regions[M: HasNetwork](Shading[M]):
    """Shades the plane by the class that the model's network predicts."""

    def scores(self, model: M, grid: Array) -> Array:
        return quick_logits(model.net, grid)

    def is_slow(self, model: M) -> bool:
        # `show.regions` also takes a plain function, which has no parameters.
        return len(getattr(model.net, "parameters", ())) > 3000
