"""The penguins as plain arrays, and the small network that both labs train on them."""

import csv
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets.penguins import penguins_csv
from spiralkit.models.mlp import mlp
from spiralkit.models.optimizers import Adam
from spiralkit.nn.optimizers import OptimizerState

SPECIES = ("Adelie", "Chinstrap", "Gentoo")
HIDDEN, ADAM, L2 = 8, Adam(0.05), 0.002


class Birds(NamedTuple):
    sizes: Array  # flipper length and body mass, with NaN for a gap
    islands: list[str]
    species: Array


@cache
def birds() -> Birds:
    rows = list(csv.DictReader(penguins_csv().read_text("utf-8").splitlines()))
    cells = np.array([[row["flipper_length_mm"], row["body_mass_g"]] for row in rows])
    species = np.array([SPECIES.index(row["species"]) for row in rows])
    sizes = np.where(cells == "NA", "nan", cells).astype(float)
    return Birds(sizes, [row["island"] for row in rows], species)


def outputs(x: Array, y: Array, rows: Array, classes: int, seeds: Sequence[int]) -> Array:
    """Train a network for each seed, on its `rows` of its own table in `x`. Return all its logits.

    This is `sk.mlp([inputs, 8, classes])` after 50 full-batch steps of Adam, with no scaling. The
    networks are stacked, with a column for each bird, so that five take little longer than one.
    """
    nets = [mlp([x.shape[2], HIDDEN, classes], seed=seed) for seed in seeds]
    w, state = np.stack([net.parameters for net in nets]), OptimizerState()
    # A layer's biases follow its weights, so they are the weights of one more input, which is 1.
    first, second = np.split(w, [(x.shape[2] + 1) * HIDDEN], axis=1)
    W1, W2 = first.reshape(len(w), -1, HIDDEN), second.reshape(len(w), -1, classes)
    inputs = np.concatenate([x, np.ones_like(x[..., :1])], axis=2)
    given = np.take_along_axis(inputs, rows[..., None], axis=1)
    labels = y[rows][:, None] == np.arange(classes)[:, None]
    a = np.ones((len(w), HIDDEN + 1, rows.shape[1]))
    for _ in range(50):
        hidden = np.tanh(W1.mT @ given.mT, out=a[:, :-1])
        logits = W2.mT @ a
        powers = np.exp(logits - logits.max(axis=1, keepdims=True))
        dlogits = (powers / powers.sum(axis=1, keepdims=True) - labels) / rows.shape[1]
        dz = W2[:, :-1] @ dlogits * (1 - hidden**2)
        dW1, dW2 = given.mT @ dz.mT, a @ dlogits.mT
        dW1[:, :-1] += L2 * W1[:, :-1]
        dW2[:, :-1] += L2 * W2[:, :-1]
        ADAM.step(w, np.hstack([each.reshape(len(w), -1) for each in (dW1, dW2)]), state)
    return np.tanh(inputs @ W1) @ W2[:, :-1] + W2[:, -1:]
