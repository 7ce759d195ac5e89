"""A training run whose scores take longer than a frame, so they are worked out a part at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from spiralkit.datasets import Dataset
from spiralkit.labs.clock import time_limit
from spiralkit.labs.experiment import Experiment
from spiralkit.labs.playback import compact
from spiralkit.lessons._shared.fused import cross_entropy_gradient
from spiralkit.models.examples import Examples
from spiralkit.models.history import History, Scores
from spiralkit.models.trainer import Trainer
from spiralkit.plots.lines import thinned
from spiralkit.plots.writing import steady

RESTING_SECONDS = 0.005  # a frame's share of scoring after a dial moves, since it may move again
PENDING = "…"

_PREPARED: WeakKeyDictionary[Dataset, Examples] = WeakKeyDictionary()


class PacedTrainer(Trainer):
    """Quick to set up. It scores only a few rows, which is enough to notice divergence."""

    def __init__(self, model: "PacedRun", net: Any) -> None:
        super().__init__(net, model.train.take(slice(8)), seed=model.seed)
        self.train, self.examples = model.train, self.prepared(model.train)
        self.loss = self.loss._replace(gradient=cross_entropy_gradient)
        compact(self.history)

    def prepared(self, data: Dataset) -> Examples:
        """These runs never scale their inputs, so what suited one network suits the next."""
        if data not in _PREPARED:
            _PREPARED[data] = super().prepared(data)
        return _PREPARED[data]


@dataclass(eq=False)
class PacedRun(Experiment):
    """The weights wait while they are scored: at the start, after each epoch, and on Pause.

    `marks` has the scores of each whole epoch. A subclass's `make_data` and `exams` should return
    the same datasets each time, so that a new network need not prepare them again.
    """

    trainer_class: ClassVar[type] = PacedTrainer

    def __post_init__(self) -> None:
        super().__post_init__()
        self.finish()

    def exams(self) -> Sequence[Dataset]:
        """The two datasets to score, which `marks` keeps as training and validation."""
        raise NotImplementedError

    def reset(self) -> None:
        super().reset()
        self.marks = History()
        compact(self.marks)
        self.latest: Scores = []
        self.scored_at = 0.0  # the epoch that `latest` belongs to
        self.scoring: Iterator[bool] | None = self.score()

    def score(self) -> Iterator[bool]:
        """Score the network, pausing after each block of rows."""
        trainer, net, scores = self.trainer, self.net, []
        for exam in map(trainer.prepared, self.exams()):
            parts, answers = [], []
            for start in range(0, len(exam.x), net.rows_at_once):
                block = Examples(*(each[start : start + net.rows_at_once] for each in exam))
                parts.append(block.score(net.logits(block.x), net, trainer.loss))
                answers.append(block.labels[block.counted].size)
                yield True
            loss, accuracy = np.average(np.array(parts), axis=0, weights=answers).tolist()
            scores.append((loss, round(accuracy, 9)))  # so that 970 of 1,000 is not just under 97%
        self.latest, self.scored_at = scores, trainer.progress
        if self.marks.epochs < self.history.epochs:
            self.marks.add(scores)

    def work(self, seconds: float) -> None:
        trainer = self.trainer
        is_new = not (self.training or self.latest)
        time_left = time_limit(min(seconds, RESTING_SECONDS) if is_new else seconds)
        while (self.scoring or trainer.progress < self.target) and time_left():
            if self.scoring:
                if not next(self.scoring, False):
                    self.scoring = None
                continue
            if self.marks.epochs == self.history.epochs:
                trainer.step()
            if self.history.stopped:
                self.halt()
            elif self.marks.epochs < self.history.epochs:
                self.scoring = self.score()

    def finish(self) -> None:
        """Do all the work that has been asked for, with no frames in between."""
        while self.scoring or self.trainer.progress < self.target:
            self.work(1)

    @property
    def training(self) -> bool:
        return super().running

    @property
    def running(self) -> bool:
        return self.training or self.scoring is not None

    def halt(self) -> None:
        super().halt()
        self.scoring = None

    def play(self) -> None:
        super().play()
        if not (self.playing or (self.latest and self.scored_at == self.trainer.progress)):
            self.scoring = self.score()

    def scores(self) -> Scores:
        return self.latest

    def shown(self, exam: int) -> tuple[str, str]:
        """The latest loss and accuracy on one of the exams, as readouts."""
        if not self.latest:
            return PENDING, PENDING
        loss, accuracy = self.latest[exam]
        return steady(loss), f"{accuracy:.1%}"

    def readouts(self) -> dict[str, str]:
        return {"Epoch": f"{round(self.scored_at, 2):,.10g}"}


def curve(values: Sequence[float], scale: float = 1) -> tuple[Any, Any]:
    """One of a run's `marks` as a line, which is empty until the first is in."""
    epochs, heights = thinned(values) if values else ([0], [np.nan])
    return epochs, scale * np.array(heights)
