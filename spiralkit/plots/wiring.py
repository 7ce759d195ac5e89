"""A network drawn as neurons and links, with each neuron's own picture of the plane."""

from itertools import pairwise, product

import numpy as np
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.path import Path

from spiralkit.arguments import Array
from spiralkit.models.mlp import MLP
from spiralkit.plots.marks import Lettering, Tiles, signed_palette
from spiralkit.plots.panel import Panel
from spiralkit.plots.protocols import HasNetwork

MOST_NEURONS = 8  # drawn in each layer; the rest are counted beneath it
DETAIL = 20
DASHES = np.array([0, 3, 4, 7, 8, 11, 12, 15, 16, 19]) / 19  # where each starts and ends, on a link
PEN = np.array([Path.MOVETO, Path.LINETO] * 5)


def outputs(net: MLP, rows: Array) -> list[Array]:
    """What each layer puts out for these rows, from the inputs to the logits."""
    x = net.prepare(rows)
    logits, records = net.forward(x)
    return [x, *(a for _, a, _ in records), logits]


class Wiring[M: HasNetwork](Panel[M]):
    """For a network on two inputs. Large weights are wide, negative ones dashed."""

    margins = (4, 22, 4, 26)

    def __init__(self, title: str = "The network", reach: float = 1.15) -> None:
        self.title = title
        side = np.linspace(-reach, reach, DETAIL)
        self.grid = np.stack(np.meshgrid(side, side[::-1]), axis=-1).reshape(-1, 2)

    def setup(self, model: M) -> None:
        width, height = self.size
        self.bare((0, width), (0, height))
        self.links = PathCollection([], facecolors="none", animated=True, snap=False)
        self.frames = PolyCollection([], fc="none", ec=self.theme.soft, lw=1, zorder=4)
        self.frames.set(animated=True, clip_on=False)
        self.axes.add_collection(self.links, autolim=False)
        self.axes.add_collection(self.frames, autolim=False)
        self.tiles = Tiles(self.axes, signed_palette(self.theme))
        self.captions = Lettering(self.axes, self.theme.soft, 11)
        self.signs = to_rgba_array([self.theme.colour(0), self.theme.colour(1)], 0.75)
        negative = Line2D([], [], color=self.signs[0], label="negative", dashes=(4, 2))
        self.legend([negative, Line2D([], [], color=self.signs[1], label="positive")])
        self.sizes: tuple[int, ...] = ()

    def arrange(self, sizes: tuple[int, ...]) -> None:
        """Work out where every neuron and link goes."""
        self.sizes, (width, height) = sizes, self.axes.viewLim.size
        self.counts = [min(size, MOST_NEURONS) for size in sizes]
        pitch = min((height - 20) / max(self.counts), 58)
        half = self.half = min(pitch / 2 - 2, width / len(sizes) / 4)
        columns = np.linspace(half + 12, width - half - 12, len(sizes))
        self.centres = [
            np.array([(x, height / 2 + 10 + pitch * ((count - 1) / 2 - n)) for n in range(count)])
            for x, count in zip(columns, self.counts)
        ]
        self.boxes = np.tile(np.vstack(self.centres), 2) + (-half, -half, half, half)
        self.frames.set_verts(list(self.boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]))
        pairs = [pair for both in pairwise(self.centres) for pair in product(*both)]
        links = np.array(pairs) + [(half, 0), (-half, 0)]
        # Ready-made dashes are quicker than a line style, which would be scaled on every frame.
        dashed = np.array([1 - DASHES, DASHES]).T @ links
        self.shapes = [(Path(broken, PEN), Path(whole)) for broken, whole in zip(dashed, links)]
        captions = [
            f"{count} of {size}" if count < size else "hidden"
            for count, size in zip(self.counts, sizes)
        ]
        self.captions.resize(min(11, (columns[1] - columns[0]) / 4.2))
        self.captions.write([(x, 8) for x in columns], ["input", *captions[1:-1], "output"])

    def drawn(self, model: M) -> list[slice]:
        """Which of each layer's neurons are drawn."""
        return [slice(0, MOST_NEURONS)] * len(model.net.sizes)

    def pictures(self, model: M) -> Array:
        """What each drawn neuron puts out across the plane, scaled to run from -1 to 1."""
        layers = outputs(model.net, self.grid)
        values = np.vstack([layer[:, part].T for layer, part in zip(layers, self.drawn(model))])
        values /= np.abs(values).max(axis=1, keepdims=True).clip(min=1)
        return values.reshape(-1, DETAIL, DETAIL)

    def drawn_weights(self, model: M) -> Array:
        """The weight of each drawn link, in the links' order."""
        parts = pairwise(self.drawn(model))
        return np.concatenate([w[part].ravel() for w, part in zip(model.net.weights, parts)])

    def update(self, model: M) -> None:
        if self.sizes != model.net.sizes:
            self.arrange(model.net.sizes)
        weights = self.drawn_weights(model)
        signs = (weights > 0).astype(int)
        self.links.set_paths([shape[sign] for shape, sign in zip(self.shapes, signs.tolist())])
        self.links.set_edgecolor(self.signs[signs])
        self.links.set_linewidth((3.5 * np.tanh(np.abs(weights) / 3)).tolist())
        self.tiles.show((self.pictures(model) + 1) / 2, self.boxes)
