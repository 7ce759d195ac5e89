"""Lesson 22: a transformer's attention on one example, and the grid that shows it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.labs.experiment import restarts
from spiralkit.lessons._shared.inventing import SequenceRun
from spiralkit.lessons._shared.transformer import Transformer, look_anywhere, starting_weights
from spiralkit.models.targets import PADDING
from spiralkit.nn.autograd import Tensor
from spiralkit.plots.marks import Lettering, Tiles, palette
from spiralkit.plots.panel import Panel


class Look(NamedTuple):
    """What a transformer made of one example."""

    tokens: list[str]
    weights: list[Array]  # for each block
    guesses: list[str]  # for each position, marked right or wrong


@dataclass(eq=False)
class TransformerRun(SequenceRun):
    width: int = restarts(32)
    blocks: int = restarts(1)
    masked: bool = restarts(True)
    uses_positions: bool = restarts(True)
    example: int = 0

    @property
    def vocabulary(self) -> list[str]:
        raise NotImplementedError

    def make_network(self, train: Dataset) -> Any:
        self.transformer = Transformer(**self.borrowed, uses_positions=self.uses_positions)
        if not self.masked:
            self.transformer.causal_mask = look_anywhere
        sizes = len(self.vocabulary), train.x.shape[1], self.width, self.blocks
        return self.transformer.network(starting_weights(*sizes, self.seed))

    def run(self, tokens: Array) -> tuple[Tensor, list[Array]]:
        w = {name: Tensor(array) for name, array in self.trainer.net.weights.items()}
        return self.transformer.run(w, tokens)

    def next_example(self) -> None:
        self.example += 1

    def look(self) -> Look:
        """Run one validation example, as far as its last answer."""
        assert self.val is not None
        x, y = (each[self.example % len(self.val)] for each in (self.val.x, self.val.y))
        logits, weights = self.run(x[None])
        end, words = np.flatnonzero(y != PADDING)[-1] + 1, self.vocabulary
        guesses = [
            "" if label == PADDING else f"{words[guess]} {'✓' if guess == label else '✗'}"
            for guess, label in zip(logits.data[0].argmax(axis=1), y[:end])
        ]
        return Look([words[n] for n in x[:end]], [each[0, :end, :end] for each in weights], guesses)


class WhoLooks(Panel[TransformerRun]):
    """A row for each position that looks, and a column for each that is looked at."""

    square, margins, share = True, (24, 24, 42, 44), 1.3

    def __init__(self, title: str = "Who looks at whom", block: int = -1) -> None:
        self.title, self.block = title, block

    def setup(self, model: TransformerRun) -> None:
        axes, theme = self.axes, self.theme
        axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color=theme.faint)
        self.caption = Lettering(axes, theme.soft, 11)
        self.tiles = Tiles(axes, palette(theme.paper, theme.colour(0)), smooth=False)
        self.tokens, self.guesses = Lettering(axes, theme.ink), Lettering(axes, theme.ink, align=0)

    def update(self, model: TransformerRun) -> None:
        in_use, pixel = self.block < model.blocks, 1 / self.size[0]
        caption = "each row adds up to 1" if in_use else "not in use"
        self.caption.write((0.5, -12 * pixel), [caption])
        self.guesses.write([], [])
        if not in_use:
            self.tiles.show(np.zeros((0, 1, 1)), [])
            self.tokens.write([], [])
            return
        look = model.look()
        self.tiles.show(look.weights[self.block][None], (0, 0, 1, 1))
        middles = (np.arange(len(look.tokens)) + 0.5) / len(look.tokens)
        for lettering in (self.tokens, self.guesses):
            lettering.resize(min(13, 0.8 * self.size[0] / len(middles)))
        left = [(-12 * pixel, 1 - middle) for middle in middles]
        self.tokens.write(left + [(middle, 1 + 10 * pixel) for middle in middles], 2 * look.tokens)
        if self.block in (-1, model.blocks - 1):
            self.guesses.write([(1 + 6 * pixel, 1 - middle) for middle in middles], look.guesses)
