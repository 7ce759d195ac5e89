"""What the shared panels need of a model. Any object with these attributes will do."""

from typing import Protocol

from spiralkit.datasets import Dataset
from spiralkit.models.history import History
from spiralkit.models.mlp import MLP


class HasData(Protocol):
    @property
    def train(self) -> Dataset: ...

    @property
    def val(self) -> Dataset | None: ...


class HasNetwork(HasData, Protocol):
    @property
    def net(self) -> MLP: ...


class HasHistory(Protocol):
    @property
    def history(self) -> History: ...


# A shared panel is generic in one of these, so that a lesson's subclass can name its own model.
