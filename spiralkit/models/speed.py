"""Work that training can skip, with no change to its result beyond rounding."""

from copy import copy
from dataclasses import replace

import numpy as np

from spiralkit.arguments import Array
from spiralkit.models.mlp import MLP
from spiralkit.nn.network import Network
from spiralkit.nn.optimizers import OptimizerState
from spiralkit.nn.training import GradientDescent

AVERAGES = ("velocity", "mean", "mean_square")


def flush_subnormals(state: OptimizerState) -> None:
    """Zero the averages that have all but died away, since processors are slow with those."""
    for name in AVERAGES:
        if isinstance(values := getattr(state, name), np.ndarray):
            values[np.abs(values) < 1e-25] = 0


class WithoutBlankInputs:
    """Trains a narrower copy of a network, which lacks the inputs that are 0 in every example.

    Their weights get no gradient, and the blank margins of pictures are a sixth of the work.
    """

    def __init__(self, net: Network, x: Array) -> None:
        used = x.any(axis=0)
        self.x = x.compress(used, axis=1)
        self.kept = np.ones(net.parameters.size, dtype=bool)
        self.kept[: net.layers[0].weights.size] = np.repeat(used, net.sizes[1])

    @staticmethod
    def pays(x: Array) -> bool:
        return x.shape[1] >= 100 and 0.1 < 1 - float(x.any(axis=0).mean()) < 1

    def narrowed(self, whole: Network) -> MLP:
        net = MLP([self.x.shape[1], *whole.sizes[1:]], whole.activation, self.x.dtype)
        net.parameters[:], net.dropout = whole.parameters[self.kept], whole.dropout
        return net

    def run_epoch(self, descent: GradientDescent, y: Array) -> None:
        whole, net, narrow = descent.net, self.narrowed(descent.net), copy(descent)
        averages = {name: getattr(descent.state, name) for name in AVERAGES}
        begun = {name: values[self.kept] for name, values in averages.items() if np.ndim(values)}
        narrow.net, narrow.state = net, replace(descent.state, **begun)

        narrow.run(self.x, y, epochs=1)

        whole.parameters[self.kept] = net.parameters
        descent.state = narrow.state
        for name in AVERAGES:
            if np.ndim(values := getattr(narrow.state, name)):
                widened = np.zeros_like(whole.parameters)
                widened[self.kept] = values
                setattr(descent.state, name, widened)
