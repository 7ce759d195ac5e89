"""The course's Trainer, made to restart quickly on long tables."""

from typing import Any
from weakref import WeakKeyDictionary

from spiralkit.datasets import Dataset
from spiralkit.nn.network import Network
from spiralkit.nn.targets import Examples
from spiralkit.nn.training import Trainer

SCORE_ROWS = 1000


class LiveTrainer(Trainer):
    """Given the trainer `before` it, it reuses whatever that one worked out about the same data."""

    def __init__(
        self, net: Network, train: Dataset, val: Dataset | None, before: Any, **settings: Any
    ) -> None:
        self.ready: WeakKeyDictionary[Dataset, Examples] = WeakKeyDictionary()
        if before and before.train is train and before.net.inputs.features == net.inputs.features:
            net.inputs, net.target_scaling = before.net.inputs, before.net.target_scaling
            self.ready = before.ready
        super().__init__(net, train, val, score_rows=SCORE_ROWS, **settings)

    def prepared(self, data: Dataset) -> Examples:
        if data not in self.ready:
            self.ready[data] = super().prepared(data)
        return self.ready[data]
