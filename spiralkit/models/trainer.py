"""`sk.Trainer`: the loop of nn/training.py, with checks, scores and a way to pause around it."""

import warnings
from collections import deque
from functools import cached_property
from typing import Any

import numpy as np

from spiralkit.arguments import Array, amount, whole
from spiralkit.datasets import Dataset
from spiralkit.models.checkpoints import Checkpoints
from spiralkit.models.examples import Examples
from spiralkit.models.history import History, Scores
from spiralkit.models.losses import choose_loss
from spiralkit.models.matching import adapt, matched
from spiralkit.models.optimizers import SGD, Adam, as_optimizer
from spiralkit.models.predictor import Predictor
from spiralkit.models.progress_bar import with_progress_bar
from spiralkit.models.speed import WithoutBlankInputs, flush_subnormals
from spiralkit.nn.optimizers import OptimizerState
from spiralkit.nn.training import GradientDescent, shuffled_batches
from spiralkit.streams import stream


class Trainer(GradientDescent):
    """Trains a network in place. Its settings are attributes, and may change between fits.

    The loss and the optimizer are chosen to suit the data, unless you give them. `batch_size=None`
    is the full batch. `l2` and `l1` penalise weights, not biases. `clip` is the maximum gradient
    norm. With `patience`, training stops after that many epochs with no better validation loss,
    and a fit always ends with the best weights. `score_rows` scores each epoch on at most that
    many rows of each set, for data too long to score whole.
    """

    net: Any  # a Predictor, of whichever kind was given

    def __init__(
        self,
        net: Any,
        train: Dataset,
        val: Dataset | None = None,
        *,
        optimizer: Any = None,
        loss: Any = None,
        batch_size: int | None = 8,
        l2: float = 0.0,
        l1: float = 0.0,
        clip: float | None = None,
        patience: int | None = None,
        score_rows: int | None = None,
        seed: int = 0,
    ) -> None:
        if not (isinstance(train, Dataset) and isinstance(val, Dataset | None)):
            raise ValueError("Wrap the arrays in a dataset: Trainer(net, sk.Dataset(x, y)).")
        loss, loss_name = choose_loss(loss, net, train)
        streams = stream(seed, "shuffle"), stream(seed, "dropout")
        super().__init__(net, loss, SGD(0.1), *streams, batch_size, l2, l1, clip)
        self.optimizer = self.update_rule if optimizer is None else optimizer
        self.train, self.val, self.patience, self.score_rows = train, val, patience, score_rows
        self.check_settings()

        train, val = adapt(net, train, val, loss_name)
        if optimizer is None and (net.inputs.scaling or net.target_scaling):
            self.optimizer = Adam(0.001)  # Real tables have outliers, which throw SGD(0.1) about.
        self._position = 0  # how many of this epoch's examples `step` has used
        self._prepare_data(train, val)
        with np.errstate(all="ignore"):
            self.checkpoints = Checkpoints(net.parameters, self.scores())
            self.history = self.checkpoints.history
            self._describe_data()

    @property
    def optimizer(self) -> Any:
        return self._optimizer

    @optimizer.setter
    def optimizer(self, optimizer: Any) -> None:
        self.update_rule, self.state = as_optimizer(optimizer), OptimizerState()
        self._optimizer = optimizer

    def fit(self, epochs: int) -> History:
        """Train for `epochs` more passes over the data, and return the history of the whole run."""
        self.check_settings()
        epochs = whole(epochs, "epochs", least=0)
        self.history.stopped = ""
        if self._position == 0:
            self.checkpoints.resume()
        with np.errstate(all="ignore"):  # Overflow is caught and explained at the epoch's end.
            try:
                for _ in with_progress_bar(epochs):
                    self._finish_epoch()
                    if self.history.stopped:
                        break
            except KeyboardInterrupt:  # It can land anywhere, even halfway through an update.
                self._position, self.state = 0, OptimizerState()
                self.checkpoints.interrupt()
                raise
            else:
                if self.patience:
                    self.checkpoints.hold_best()
            finally:
                self.history.error = self.typical_error()
        if self.history.stopped.startswith("Training diverged"):
            warnings.warn(self.history.stopped, RuntimeWarning, stacklevel=2)
        return self.history

    def _finish_epoch(self) -> None:
        if self._position:
            while self._position:
                self.step()
            return
        # A penalty, or a learner's own rule, may move a weight that has no gradient.
        if not (self.l1 or self.l2) and self.update_rule is self.optimizer and self._narrower:
            self._narrower.run_epoch(self, self.examples.y)
        else:
            self.run(self.examples.x, self.examples.y, epochs=1)
        self.close_epoch()

    @cached_property
    def _narrower(self) -> WithoutBlankInputs | None:
        x = self.examples.x
        pays = self.net.layers and WithoutBlankInputs.pays(x)
        return WithoutBlankInputs(self.net, x) if pays else None

    def step(self) -> None:
        """Do just the next batch of `run`, so that a lab can draw or change a dial in between."""
        x, y, _ = self.examples
        if not self._position:
            self._deal(np.arange(len(x)))
        elif self._dealt_size != self.batch_size:
            self._deal(np.concatenate(self._batches))
        chosen = self._batches.popleft()
        self.update(x.take(chosen, axis=0), y.take(chosen, axis=0))
        self._position += len(chosen)
        if not self._batches:
            self.close_epoch()

    def _deal(self, rows: Array) -> None:
        """Cut the row numbers that this epoch has yet to use into batches."""
        batches = shuffled_batches(rows, rows, self.batch_size, self.shuffle_stream)
        self._batches: deque[Array] = deque(chosen for chosen, _ in batches)
        self._dealt_size: int | None = self.batch_size

    def close_epoch(self) -> None:
        """Keep score. If that brings back earlier weights, the optimizer starts afresh."""
        self._position = 0
        flush_subnormals(self.state)
        if not self.checkpoints.accepts(self.scores(), self.patience):
            self.state = OptimizerState()

    @property
    def progress(self) -> float:
        """Epochs done, counting part of one as a fraction."""
        return self.history.epochs + self._position / len(self.examples.x)

    def scores(self, net: Predictor | None = None) -> Scores:
        """The loss and accuracy, as of now, on the training data and then any validation data."""
        net = net or self.net
        return [each.score(self._logits(each, net), net, self.loss) for each in self._scored]

    def _logits(self, examples: Examples, net: Any) -> Array:
        narrower = vars(self).get("_narrower")  # Scoring alone does not repay a copy of x.
        if examples is self.examples and narrower:
            return narrower.narrowed(net).logits(narrower.x)
        return net.logits(examples.x)

    def typical_error(self, net: Predictor | None = None) -> tuple[float, ...]:
        """What `history.error` would be as of now. It is empty for classes."""
        net, judged = net or self.net, self._scored[-1]
        if net.loss_name != "squared_error":
            return ()
        return judged.typical_error(net.decide(net.logits(judged.x)))

    def use_data(self, train: Dataset, val: Dataset | None) -> None:
        """Carry on with these examples, from the same weights and the same place in the epoch."""
        names = self.net.encodings, self.net.class_names, self.net.loss_name
        self._prepare_data(matched(train, *names), val and matched(val, *names))
        self._describe_data()
        vars(self).pop("_narrower", None)
        if self._position:
            self._position = min(self._position, len(train) - 1)
            self._deal(self.shuffle_stream.permutation(len(train))[self._position :])

    def _prepare_data(self, train: Dataset, val: Dataset | None) -> None:
        self.train, self.val = train, val
        self.examples = self.prepared(self.train)
        samples = [data.sample(self.score_rows) for data in (self.train, self.val) if data]
        self._scored = [self.examples if s is self.train else self.prepared(s) for s in samples]

    def prepared(self, data: Dataset) -> Examples:
        return Examples.of(data, self.net)

    def _describe_data(self) -> None:
        judged = self._scored[-1]
        self.history.baseline = judged.baseline(self.examples, self.net)
        self.history.error = self.typical_error()
        self.history.notes = judged.notes(self.examples, self.net) if self.val else ()

    def check_settings(self) -> None:
        """Raise a ValueError for the first setting that makes no sense."""
        if isinstance(self.optimizer, SGD | Adam):
            amount(self.optimizer.rate, "The learning rate")
        amount(self.net.dropout, "dropout", below=1)
        amount(self.l2, "l2")
        amount(self.l1, "l1")
        if (self.l1 or self.l2 or self.net.dropout) and not self.net.layers:
            raise ValueError("l1, l2 and dropout act on the dense layers of sk.mlp, and no others.")
        if self.batch_size is not None:
            whole(self.batch_size, "batch_size (or None, for the full batch)")
        if self.clip is not None:
            amount(self.clip, "clip")
        if self.patience is not None and whole(self.patience, "patience") and self.val is None:
            raise ValueError("Early stopping watches validation data: Trainer(net, train, val).")
