"""Lesson 21's network: look up each letter, lay the rows end to end, and add one hidden layer."""

from collections.abc import Callable, Mapping

import numpy as np

from spiralkit.arguments import Array
from spiralkit.lessons._shared.fused import dense, look_up
from spiralkit.lessons._shared.letters import LETTERS
from spiralkit.models.tensor_network import TensorNetwork
from spiralkit.nn.autograd import Tensor
from spiralkit.streams import stream

HIDDEN = 64


def starting_weights(context: int, size: int, seed: int) -> dict[str, Array]:
    rng, count = stream(seed, "weights"), len(LETTERS)
    table = rng.normal(0, 1, (count, size))
    # On the map, the letters start at shuffled places in a grid, so that none hides another.
    table[:, :2] = 0.6 * (np.transpose(np.divmod(rng.permutation(count), 6)) - (2, 2.5))
    return {
        "table": table,
        "W1": rng.normal(0, (context * size) ** -0.5, (context * size, HIDDEN)),
        "b1": np.zeros(HIDDEN),
        "W2": rng.normal(0, 0.01, (HIDDEN, count)),
        "b2": np.zeros(count),
    }


def quick_embed(table: Tensor, contexts: Array) -> Tensor:
    return look_up(table, contexts, len(contexts))


def letter_network(
    context: int, size: int, seed: int = 0, embed: Callable[..., Tensor] = quick_embed
) -> TensorNetwork:
    def forward(w: Mapping[str, Tensor], x: Array) -> Tensor:
        a = dense(embed(w["table"], x), w["W1"], w["b1"]).tanh()
        return dense(a, w["W2"], w["b2"])

    weights = starting_weights(context, size, seed)
    net = TensorNetwork(forward, weights, (context, len(LETTERS)), np.float32)
    net.rows_at_once = 1024
    return net
