"""Outlines of the places on a grid where values are above 0."""

from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from matplotlib.path import Path

from spiralkit.arguments import Array

NOWHERE = Path(np.zeros((1, 2)), [Path.MOVETO])


class Tracer:
    """Traces several sets of values in one call, as tiles that lie one above another.

    An outline may run into the seam above the grid, so the grid must overhang what is on show.
    """

    def __init__(self, across: Array, up: Array) -> None:
        self.across, self.up, self.rises = across, up, np.zeros(0)

    def outlines(self, rows: Array) -> list[Path]:
        """Return a path for each row, which has a finite value for each point of the grid."""
        up = self.up
        if len(self.rises) != len(rows):
            self.rises = (up[-1] - up[0] + up[1] - up[0]) * np.arange(len(rows))
            self.x, self.y = np.meshgrid(self.across, up + self.rises[:, None])
        # `contour_generator` would make this, but its checks take longer than the tracing.
        tiles = SerialContourGenerator(
            self.x,
            self.y,
            rows.reshape(self.x.shape),
            np.array(False),
            corner_mask=False,
            line_type=LineType.Separate,
            fill_type=FillType.ChunkCombinedCode,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
            y_chunk_size=len(up),
        )
        traced: Any = tiles.filled(0, np.inf)
        return [
            NOWHERE if corners is None else Path(corners - (0, rise), codes)
            for corners, codes, rise in zip(*traced, self.rises)
        ]
