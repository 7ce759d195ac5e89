"""The course's Trainer, made to restart quickly on long tables and to take new points mid-run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.nn.inputs import Scaling
from spiralkit.nn.network import Network
from spiralkit.nn.training import Trainer

SCORE_ROWS = 1000


@dataclass
class Shuffled:
    """Stands in for an array. It gathers a batch when asked, and never a whole epoch at once."""

    rows: Array
    order: Any = None

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, order: Array, axis: int) -> Shuffled:
        return Shuffled(self.rows, order)

    def __getitem__(self, batch: slice) -> Array:
        return self.rows[batch] if self.order is None else self.rows.take(self.order[batch], axis=0)


class LiveTrainer(Trainer):
    """Given the trainer `before` it, it reuses whatever that one worked out about the same data."""

    _x: Any
    _y: Any

    def __init__(
        self, net: Network, train: Dataset, val: Dataset | None, before: Any, **settings: Any
    ) -> None:
        self.prepared: WeakKeyDictionary[Dataset, tuple[Array, Array]] = WeakKeyDictionary()
        if before and before.train is train and before.net.inputs.features == net.inputs.features:
            net.inputs, net.target_scaling = before.net.inputs, before.net.target_scaling
            self.prepared = before.prepared
        elif train.needs_scaling:  # Rows are prepared only once, so the scaling has to come first.
            self.learn_scaling(net, train)
        super().__init__(net, train, val, score_rows=SCORE_ROWS, **settings)
        self._x, self._y = Shuffled(self._x), Shuffled(self._y)

    @staticmethod
    def learn_scaling(net: Network, train: Dataset) -> None:
        net.inputs.learn_scaling(train.x)
        if not train.class_names:
            net.target_scaling = Scaling.of(train.y.reshape(len(train), -1))

    def _rows(self, data: Dataset) -> tuple[Array, Array]:
        if data not in self.prepared:
            self.prepared[data] = super()._rows(data)
        return self.prepared[data]

    def swap_data(self, train: Dataset, val: Dataset | None) -> None:
        """Carry on from the same weights, history and place in the epoch, on other examples."""
        self.train, self.val = train, val
        self._x, self._y = map(Shuffled, self._rows(train))
        self._scored = [self._rows(data.sample(SCORE_ROWS)) for data in (train, val) if data]
        order = self.shuffle_stream.permutation(len(train))
        self._epoch = self._x.take(order, axis=0), self._y.take(order, axis=0)
        self._position = min(self._position, len(train) - 1)

    def notice_divergence(self) -> None:
        """End the epoch now if the weights are lost. On a long table, its end may be far off."""
        if not np.isfinite(self.net.parameters).all():
            self._close_epoch()

    def scores_of(self, net: Network) -> list[tuple[float, float | None]]:
        """Score another network, such as an earlier copy of this one, on the same data."""
        own, self.net = self.net, net
        try:
            return self.scores()
        finally:
            self.net = own
