"""Lesson 21: a language model that only counts."""

from functools import cache

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.lessons._shared.letters import LETTERS, numbered, split_names

from .exercises import letter_examples

MOST_CONTEXT = 5
HEAD_START = 0.1  # added to every count


def as_dataset(contexts: list[str], targets: list[str]) -> Dataset:
    return Dataset(numbered(contexts), numbered(targets)[:, 0])


@cache
def examples() -> list[Dataset]:
    """The training and validation examples, with the longest context."""
    return [as_dataset(*letter_examples(names, MOST_CONTEXT)) for names in split_names()]


def last(rows: Array, size: int) -> Array:
    """The last `size` letters of each row, with full stops in front if it is too short."""
    stops = np.zeros((len(rows), size), dtype=int)
    return np.hstack([stops, rows])[:, rows.shape[1] :]


class Counts:
    """How often each letter followed each context of `size` letters in the training names."""

    def __init__(self, size: int) -> None:
        self.size, (train, val) = size, examples()
        self.seen, places = np.unique(self.code(train.x), return_inverse=True)
        self.table = np.zeros((len(self.seen), len(LETTERS)), dtype=np.int16)
        np.add.at(self.table, (places, train.y), 1)
        self.losses = [
            -np.log(self.chances(data.x)[np.arange(len(data)), data.y]).mean()
            for data in (train, val)
        ]

    def code(self, rows: Array) -> Array:
        """One number for each context, since a table of every context would be too large."""
        return last(rows, self.size) @ len(LETTERS) ** np.arange(self.size)

    def after(self, rows: Array) -> Array:
        codes = self.code(rows)
        places = np.searchsorted(self.seen, codes).clip(max=len(self.seen) - 1)
        return self.table[places] * (self.seen[places] == codes)[:, None]

    def chances(self, rows: Array) -> Array:
        counts = self.after(rows) + HEAD_START
        return counts / counts.sum(axis=1, keepdims=True)


counted = cache(Counts)
