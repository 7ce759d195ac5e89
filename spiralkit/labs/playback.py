"""Running a trainer a frame at a time: Play, Pause, Train, and the numbers above the picture."""

from array import array

from spiralkit.labs.clock import time_limit
from spiralkit.labs.model import Model
from spiralkit.models.history import History
from spiralkit.models.mlp import MLP
from spiralkit.models.trainer import Trainer
from spiralkit.plots.writing import steady

FRAME_SECONDS = 0.012  # the longest that one frame spends on training
CLICK_SECONDS = 0.003  # the same, for the frame that answers a click


def compact(history: History) -> None:
    """Play can run for a million epochs, and an array takes a quarter of the room of a list."""
    for name in ("train_loss", "train_accuracy", "val_loss", "val_accuracy"):
        setattr(history, name, array("d", getattr(history, name)))


class Playback(Model):
    """A model that trains. Whoever gives it a new trainer then calls `halt`."""

    trainer: Trainer
    speed: float  # epochs a frame, while playing
    burst: int  # epochs for one press of Train

    @property
    def net(self) -> MLP:
        return self.trainer.net

    @property
    def history(self) -> History:
        return self.trainer.history

    @property
    def message(self) -> str:
        return self.history.stopped

    @property
    def running(self) -> bool:
        return self.playing or self.trainer.progress < self.target

    def halt(self) -> None:
        self.playing, self.target = False, self.trainer.progress

    def play(self) -> None:
        playing = self.playing
        self.halt()
        self.playing = not playing
        if self.playing:
            self.history.stopped = ""

    def train_burst(self) -> None:
        """Train for `burst` epochs. If one frame cannot hold them, the next frames finish them."""
        self.history.stopped = ""
        self.target = int(self.target) + self.burst
        self.playing = False
        self.work(CLICK_SECONDS)
        # If the end is near, it is worth waiting for: more frames would cost more than they show.
        if self.target - self.trainer.progress < 0.92 * self.burst:
            self.work(11 * CLICK_SECONDS)

    def step(self) -> None:
        if self.playing:  # Work that did not fit in earlier frames is dropped, not owed.
            self.target = min(self.target, self.trainer.progress) + self.speed
        self.work(FRAME_SECONDS)

    def work(self, seconds: float) -> None:
        """Train towards the target, for about this long at most."""
        trainer, time_left = self.trainer, time_limit(seconds)
        while trainer.progress < self.target and time_left():
            trainer.step()
            if trainer.history.stopped:
                self.halt()

    def scores(self) -> list[tuple[float, float | None]]:
        """Loss and accuracy on the training set and then, if there is one, the validation set.

        At rest they are measured afresh, so they belong to the very weights on show. In motion
        they are the last whole epoch's, which costs nothing.
        """
        if not self.running:
            return self.trainer.scores()
        history = self.history
        sets = (
            (history.train_loss, history.train_accuracy),
            (history.val_loss, history.val_accuracy),
        )
        return [(loss[-1], right[-1] if right else None) for loss, right in sets if loss]

    def readouts(self) -> dict[str, str]:
        epoch = self.history.epochs if self.running else round(self.trainer.progress, 2)
        shown = {"Epoch": f"{epoch:,.10g}"}
        if self.history.stopped and self.history.held_epoch != epoch:
            # The run has gone back to earlier weights, and the scores are theirs.
            shown["Epoch"] = f"{self.history.held_epoch:,} of {epoch:,.10g}"
        scores = dict(zip(("Training", "Validation"), self.scores()))
        shown |= {f"{name} loss": steady(loss) for name, (loss, _) in scores.items()}
        name, (_, accuracy) = scores.popitem()
        if accuracy is not None:
            shown[f"{name} accuracy"] = f"{accuracy:.1%}"
        return shown
