"""Lesson 22's transformer: one head, normalisation before each half of a block, and no gains."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from spiralkit.arguments import Array
from spiralkit.lessons._shared import fused
from spiralkit.models.tensor_network import TensorNetwork
from spiralkit.nn.autograd import Tensor
from spiralkit.streams import stream


def starting_weights(
    tokens: int, length: int, width: int = 32, blocks: int = 1, seed: int = 0
) -> dict[str, Array]:
    """The named weights. A block's names end in its number, from 0: "Wq.0", "Wq.1" and so on."""
    rng = stream(seed, "weights")

    def matrix(inputs: int, outputs: int, scale: float = 1.0) -> Array:
        return rng.normal(0, scale / inputs**0.5, (inputs, outputs))

    w = {"tokens": rng.normal(0, 0.5, (tokens, width))}
    w["positions"] = rng.normal(0, 0.5, (length, width))
    for n in range(blocks):
        w |= {f"{name}.{n}": matrix(width, width, 0.5) for name in ("Wq", "Wk", "Wv")}
        w |= {f"W1.{n}": matrix(width, 2 * width), f"b1.{n}": np.zeros(2 * width)}
        w[f"W2.{n}"] = matrix(2 * width, width, 0.5)
    return w | {"W": matrix(width, tokens, 0.1), "b": np.zeros(tokens)}


def look_back(length: int) -> Array:
    return np.triu(np.full((length, length), -np.inf), 1)


def look_anywhere(length: int) -> Array:
    return np.zeros((length, length))


@dataclass
class Transformer:
    """A forward pass: `Transformer()(w, tokens)`. A lab swaps in the learner's own parts."""

    attention_weights: Callable[..., Tensor] = fused.attention_weights
    causal_mask: Callable[[int], Array] = look_back
    feed_forward: Callable[..., Tensor] = fused.feed_forward
    uses_positions: bool = True
    masks: dict[int, Array] = field(default_factory=dict, init=False)  # by length

    def __call__(self, w: Mapping[str, Tensor], tokens: Array) -> Tensor:
        return self.run(w, tokens)[0]

    def run(self, w: Mapping[str, Tensor], tokens: Array) -> tuple[Tensor, list[Array]]:
        """Return the logits at every position, and each block's attention weights."""
        examples, length = tokens.shape
        # One long table, with a row for each position, makes each product a single quick one.
        x = fused.look_up(w["tokens"], tokens, examples * length)
        if self.uses_positions:
            x = fused.add_positions(x, w["positions"], length)
        if length not in self.masks:
            self.masks[length] = self.causal_mask(length).astype(x.data.dtype)
        looks = []
        for n in range(sum(name.startswith("Wq") for name in w)):
            tidy = fused.normalise(x)
            queries, keys, values = (
                fused.project(tidy, w[f"{name}.{n}"], examples) for name in ("Wq", "Wk", "Wv")
            )
            weights = self.attention_weights(queries, keys, self.masks[length])
            x = fused.add_blend(x, weights, values)
            x = self.feed_forward(x, w[f"W1.{n}"], w[f"b1.{n}"], w[f"W2.{n}"])
            looks.append(weights.data)
        logits = fused.dense(fused.normalise(x), w["W"], w["b"])
        return logits.reshape(examples, length, -1), looks

    def network(self, weights: Mapping[str, Array]) -> TensorNetwork:
        sizes = len(weights["positions"]), len(weights["b"])
        net = TensorNetwork(self, weights, sizes, np.float32, every_position=True)
        net.rows_at_once = 64
        return net
