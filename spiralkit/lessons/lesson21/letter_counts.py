"""Lesson 21: invent names from a table of counts."""

from dataclasses import dataclass

import numpy as np
from matplotlib.collections import PolyCollection

from spiralkit.arguments import Array
from spiralkit.labs.controls import Button, Control, Menu, Slider
from spiralkit.labs.lab import Lab
from spiralkit.lessons._shared.inventing import Inventor, NameList, temperature_dial
from spiralkit.lessons._shared.letters import LETTERS, numbered
from spiralkit.nn.losses import softmax
from spiralkit.plots.marks import Lettering
from spiralkit.plots.panel import Panel
from spiralkit.plots.writing import steady

from ._counts import MOST_CONTEXT, counted, last

BARS = 8


@dataclass
class Counting(Inventor):
    context: int = 1
    so_far: str = "mar"

    def next_logits(self, rows: Array) -> Array:
        return np.log(counted(self.context).chances(rows))

    @property
    def row(self) -> Array:
        return numbered([f".{self.so_far}"])

    def chances(self) -> Array:
        return softmax(self.next_logits(self.row) / self.temperature)[0]

    @property
    def message(self) -> str:
        times = counted(self.context).after(self.row).sum()
        if not self.context:
            return f"With no context, every guess rests on the same {times:,} letters."
        seen = "".join(LETTERS[number] for number in last(self.row, self.context)[0])
        return f"The model sees only `{seen}`. Training examples with that context: {times:,}."

    def readouts(self) -> dict[str, str]:
        counts = counted(self.context)
        return {
            "Counts in the table": f"{len(LETTERS) ** (self.context + 1):,}",
            "Training loss": steady(counts.losses[0]),
            "Validation loss": steady(counts.losses[1]),
        }


class Likeliest(Panel[Counting]):
    title, margins = "The likeliest next letters", (12, 4, 4, 26)

    def setup(self, model: Counting) -> None:
        self.bare((-44 / (self.size[0] - 44), 1.3), (BARS - 0.4, -0.6))
        self.bars = PolyCollection([], fc=self.theme.colour(0), linewidths=0, animated=True)
        self.axes.add_collection(self.bars, autolim=False)
        self.letters = Lettering(self.axes, self.theme.ink, 14, align=1)
        self.shares = Lettering(self.axes, self.theme.soft, 12, align=0)

    def update(self, model: Counting) -> None:
        chances = model.chances()
        best = np.argsort(-chances, kind="stable")[:BARS]
        ends = [(p, row) for row, p in enumerate(chances[best])]
        self.bars.set_verts(
            [[(0, y - 0.35), (p, y - 0.35), (p, y + 0.35), (0, y + 0.35)] for p, y in ends]
        )
        labels = [f"{LETTERS[number] if number else 'stop'}  " for number in best]
        self.letters.write([(0, row) for row in range(BARS)], labels)
        self.shares.write(ends, [f" {p:.0%}" for p in chances[best]])


def letter_counts() -> Lab:
    """Predict the next letter by counting, and invent names from the counts."""
    for size in range(MOST_CONTEXT + 1):  # Count now, so that the dial never has to wait.
        counted(size)
    starts = {"(nothing)": ""} | {each: each for each in ("q", "mar", "chris", "zor", "zyl")}
    controls: list[Control] = [
        Button("rethrow", "New darts", main=True),
        Slider("context", "Context", 0, MOST_CONTEXT),
        temperature_dial(),
        Menu("so_far", "The name so far", starts),
    ]
    description = "The likeliest next letters as bars, beside ten invented names"
    panels: list[Panel] = [Likeliest(), NameList()]
    return Lab(description, Counting(), panels, controls, height=280)
