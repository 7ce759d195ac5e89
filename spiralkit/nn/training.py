"""The training loop: shuffle, cut into batches, find the gradient, step, and keep score."""

from __future__ import annotations

import math
import warnings
from copy import deepcopy
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np

from spiralkit.arguments import Array, amount, choose, whole
from spiralkit.nn.history import History
from spiralkit.nn.inputs import Scaling
from spiralkit.nn.layers import dropout_mask
from spiralkit.nn.losses import LOSSES
from spiralkit.nn.network import Network
from spiralkit.nn.optimizers import SGD, Optimizer, clip
from spiralkit.nn.targets import as_targets
from spiralkit.progress_bar import with_progress_bar
from spiralkit.streams import stream

if TYPE_CHECKING:
    from spiralkit.datasets import Dataset

# The trainer that last took each optimizer, by the optimizer's id.
_HOLDERS: WeakValueDictionary[int, Trainer] = WeakValueDictionary()


class Trainer:
    """Trains a network in place. Its settings are attributes, and may change between fits.

    `batch_size=None` is the full batch. `l2` and `l1` penalise weights, not biases. `clip` is the
    longest gradient allowed. After `patience` epochs with no better validation loss, training
    stops and the best weights come back. `score_rows` scores each epoch on at most that many rows
    of each set, for data too long to score whole.
    """

    def __init__(
        self,
        net: Network,
        train: Dataset,
        val: Dataset | None = None,
        *,
        optimizer: Optimizer | None = None,
        loss: str = "softmax_cross_entropy",
        batch_size: int | None = 8,
        l2: float = 0.0,
        l1: float = 0.0,
        clip: float | None = None,
        patience: int | None = None,
        score_rows: int | None = None,
        seed: int = 0,
    ) -> None:
        self.net, self.train, self.val = net, train, val
        self.optimizer = SGD(0.1) if optimizer is None else optimizer
        self.loss = choose(loss, "loss", LOSSES)
        self.batch_size, self.clip, self.patience = batch_size, clip, patience
        self.l2, self.l1 = l2, l1
        self.check_settings()
        self.shuffle_stream, self.dropout_stream = stream(seed, "shuffle"), stream(seed, "dropout")

        sets = [train] if val is None else [train, val]
        for data in sets:  # A wrong shape is refused before the network is changed in any way.
            self._rows(data)
        net.loss_name = loss
        net.class_names = train.class_names or net.class_names
        net.feature_names = train.feature_names or net.feature_names
        if train.needs_scaling and net.inputs.scaling is None:
            net.inputs.learn_scaling(train.x)
        if train.needs_scaling and net.target_scaling is None and loss == "squared_error":
            net.target_scaling = Scaling.of(train.y.reshape(len(train), -1))
        self._take_optimizer()

        self._x, self._y = self._rows(train)
        self._scored = [self._rows(data.sample(score_rows)) for data in sets]
        self._position = 0  # how many of this epoch's examples have been used
        self._waited = 0  # epochs since the validation loss last improved
        self.best_parameters = net.parameters.copy()
        self._safe = 0, self.best_parameters  # the last epoch that ended well, and its parameters
        self.history = History()
        with np.errstate(all="ignore"):
            self._record(self.scores())

    def gradient(self, x: Array, y: Array) -> Array:
        """Return the gradient of one batch's loss, penalties included, for every parameter."""
        logits, records = self.net.forward(x, self.mask if self.net.dropout else None)
        gradient = self.net.backward(x, records, self.loss.gradient(logits, y))
        if self.l2:
            for layer in self.net.layers:
                layer.weight_gradient += self.l2 * layer.weights
        if self.l1:
            for layer in self.net.layers:
                layer.weight_gradient += self.l1 * np.sign(layer.weights)
        return gradient

    def mask(self, a: Array) -> Array:
        """Choose which of a hidden layer's activations to drop."""
        return dropout_mask(a, self.net.dropout, self.dropout_stream)

    def update(self, x: Array, y: Array) -> None:
        """Learn from one batch. Every gradient is finished before any weight moves."""
        gradient = self.gradient(x, y)
        if self.clip is not None:
            clip(gradient, self.clip)
        self.optimizer.step(self.net.parameters, gradient)

    def step(self) -> None:
        """Learn from the next batch, and close the epoch if that was its last."""
        start, examples = self._position, len(self._x)
        end = start + (self.batch_size or examples)
        if start == 0:
            self._epoch = self._x, self._y
            if end < examples:
                order = self.shuffle_stream.permutation(examples)
                self._epoch = self._x.take(order, axis=0), self._y.take(order, axis=0)
        x, y = self._epoch
        self.update(x[start:end], y[start:end])
        self._position = end if end < examples else 0
        if self._position == 0:
            self._close_epoch()

    def fit(self, epochs: int) -> History:
        """Train for `epochs` more passes over the data, and return the history of the whole run."""
        self.check_settings()
        self.history.stopped = ""
        if self._position == 0 and np.isfinite(self.net.parameters).all():
            self._safe = self.history.epochs, self.net.parameters.copy()  # Keeps edits by hand.
        try:
            with np.errstate(all="ignore"):  # Overflow is caught and explained at the epoch's end.
                for _ in with_progress_bar(whole(epochs, "epochs", least=0)):
                    self.step()
                    while self._position:
                        self.step()
                    if self.history.stopped:
                        break
        except KeyboardInterrupt:  # It can land anywhere, even halfway through an update.
            epoch, parameters = self._safe
            self.history.cut_after(epoch)
            self._note_best()
            self._go_back(parameters, f"Interrupted: the weights from epoch {epoch} are kept.")
            raise
        if self.history.stopped.startswith("Training diverged"):
            warnings.warn(self.history.stopped, RuntimeWarning, stacklevel=2)
        return self.history

    @property
    def progress(self) -> float:
        """Epochs done, counting part of one as a fraction."""
        return len(self.history.train_loss) - 1 + self._position / len(self._x)

    def scores(self) -> list[tuple[float, float | None]]:
        """The loss and accuracy, as of now, on the training data and then any validation data."""
        return [self._score(x, y) for x, y in self._scored]

    def check_settings(self) -> None:
        """Raise a ValueError for the first setting that makes no sense."""
        given = self.train, self.train if self.val is None else self.val
        if not all(hasattr(data, "needs_scaling") for data in given):
            raise ValueError("Wrap the arrays in a dataset: Trainer(net, sk.Dataset(x, y)).")
        if not all(hasattr(self.optimizer, part) for part in ("rate", "step", "forget")):
            raise ValueError("optimizer must be one such as sk.SGD(0.1) or sk.Adam(0.001).")
        amount(self.optimizer.rate, "The learning rate")
        amount(self.net.dropout, "dropout", below=1)
        amount(self.l2, "l2")
        amount(self.l1, "l1")
        if self.batch_size is not None:
            whole(self.batch_size, "batch_size (or None, for the full batch)")
        if self.clip is not None:
            amount(self.clip, "clip")
        if self.patience is not None and whole(self.patience, "patience") and self.val is None:
            raise ValueError("Early stopping watches validation data: Trainer(net, train, val).")

    def _take_optimizer(self) -> None:
        """An optimizer remembers one run. If another trainer has this one, leave it a copy."""
        holder = _HOLDERS.get(id(self.optimizer))
        if holder is not None and holder.optimizer is self.optimizer:
            holder.optimizer = deepcopy(self.optimizer)
        _HOLDERS[id(self.optimizer)] = self
        self.optimizer.forget()

    def _rows(self, data: Dataset) -> tuple[Array, Array]:
        x, y = self.net.prepare(data.x), as_targets(data.y, self.net.sizes[-1], self.loss.name)
        if self.net.target_scaling and self.loss.name == "squared_error":
            y = self.net.target_scaling.apply(y)
        return x, y.astype(x.dtype)

    def _score(self, x: Array, y: Array) -> tuple[float, float | None]:
        logits = self.net.logits(x)
        if self.loss.name == "squared_error":
            return self.loss.value(logits, y), None
        right = self.net.decide(logits) == self.net.decide(y)
        return self.loss.value(logits, y), int(np.count_nonzero(right)) / right.size

    def _record(self, scores: list[tuple[float, float | None]]) -> None:
        history = self.history
        lists = (
            (history.train_loss, history.train_accuracy),
            (history.val_loss, history.val_accuracy),
        )
        for (loss, accuracy), (losses, accuracies) in zip(scores, lists):
            losses.append(loss)
            if accuracy is not None:
                accuracies.append(accuracy)

    def _close_epoch(self) -> None:
        history, parameters = self.history, self.net.parameters
        scores = self.scores()
        if not (np.isfinite(parameters).all() and all(math.isfinite(loss) for loss, _ in scores)):
            self._go_back(
                self._safe[1],
                f"Training diverged in epoch {history.epochs + 1}: the numbers grew too large to "
                "hold. The last finite weights are kept. Try a lower learning rate.",
            )
            return
        self._record(scores)
        self._safe = history.epochs, parameters.copy()
        self._waited += 1
        self._note_best()
        if self.patience and self._waited >= self.patience:
            self._go_back(
                self.best_parameters,
                f"Stopped early: validation loss was lowest at epoch {history.best_epoch}, "
                "and the weights from that epoch are restored.",
            )

    def _note_best(self) -> None:
        losses = self.history.val_loss
        if losses and losses[-1] < losses[self.history.best_epoch]:
            self.history.best_epoch, self.best_parameters = self._safe
            self._waited = 0

    def _go_back(self, parameters: Array, reason: str) -> None:
        self.net.parameters[:] = parameters
        self._safe = self.history.epochs, parameters
        self._position = self._waited = 0
        self.optimizer.forget()
        self.history.stopped = reason
