"""One calm look for every picture, in a light and a dark theme."""

from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.colors import to_hex, to_rgb

from spiralkit.plots.fonts import FAMILIES

# Okabe and Ito's colours, chosen by them to stay distinct under colour blindness.
# A marker shape or a dash pattern goes with each, so that colour is never the only clue.
COLOURS = (
    "#0072B2",  # blue
    "#E69F00",  # orange
    "#009E73",  # green
    "#CC79A7",  # pink
    "#56B4E9",  # sky blue
    "#D55E00",  # rust
)
# Each marker has the size that makes it look as large as the circle.
MARKERS = (("o", 1.0), ("s", 0.95), ("^", 1.15), ("D", 0.82), ("v", 1.15), ("P", 1.25))
DASHES: tuple[Any, ...] = (
    "-",
    (0, (3.5, 1.5)),
    (0, (1, 1.2)),
    (0, (5, 1.2, 1, 1.2)),
    (0, (8, 2)),
    (0, (3, 1, 1, 1, 1, 1)),
)
DPI = 72  # so that one point of matplotlib's is one pixel of the page's


@dataclass(frozen=True)
class Theme:
    """The background, and three strengths of mark to make on it."""

    paper: str
    ink: str
    soft: str
    faint: str
    lift: float  # how much white a colour needs to stand out on this paper

    def colour(self, index: int) -> str:
        """The colour of class, or line, number `index`."""
        return mix(COLOURS[index % len(COLOURS)], "white", self.lift)

    def tint(self, index: int, strength: float) -> str:
        """That colour, thinned with paper: 0 is bare paper and 1 is full strength."""
        return mix(self.paper, self.colour(index), strength)

    def line(self, index: int) -> dict[str, Any]:
        """Keywords that give line number `index` its colour and its dashes."""
        return {"color": self.colour(index), "linestyle": DASHES[index % len(DASHES)]}

    def settings(self) -> Any:
        """A `with` block, inside which new artists take on this look."""
        look: Any = {
            "figure.autolayout": False,
            "figure.constrained_layout.use": False,
            "figure.facecolor": self.paper,
            "axes.facecolor": self.paper,
            "axes.edgecolor": self.soft,
            "axes.labelcolor": self.soft,
            "axes.labelpad": 2,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "axes.titlelocation": "left",
            "axes.titlesize": 13,
            "axes.titleweight": "bold",
            "axes.titley": 1.0,
            "axes.titlepad": 7,
            "text.color": self.ink,
            "text.parse_math": False,  # A label such as $5_a$ is shown as typed.
            "text.usetex": False,
            "font.family": FAMILIES,
            "font.size": 12,
            "xtick.color": self.soft,
            "ytick.color": self.soft,
            "xtick.labelsize": 11,
            "ytick.labelsize": 11,
            "grid.color": self.faint,
            "lines.linewidth": 2.2,
            "legend.frameon": False,
            "legend.fontsize": 11.5,
            "legend.columnspacing": 1.1,
            "legend.handletextpad": 0.4,
            "legend.labelspacing": 0.3,
            "legend.borderaxespad": 0,
        }
        return matplotlib.rc_context(look)


def mix(first: str, second: str, share: float) -> str:
    """Return `first` with a `share` of `second` stirred in."""
    red, green, blue = (a + share * (b - a) for a, b in zip(to_rgb(first), to_rgb(second)))
    return to_hex((red, green, blue))


LIGHT = Theme(paper="#ffffff", ink="#1f2933", soft="#59636e", faint="#e4e7eb", lift=0.0)
DARK = Theme(paper="#111111", ink="#eceff1", soft="#a9b1ba", faint="#30353b", lift=0.18)
