"""The model behind every lab that trains a network: settings, a trainer, and a clock."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

from spiralkit import datasets
from spiralkit.arguments import amount, choose, whole
from spiralkit.datasets import Dataset
from spiralkit.labs.playback import Playback, compact
from spiralkit.models.mlp import MLP, mlp
from spiralkit.models.optimizers import SGD, Adam
from spiralkit.models.trainer import Trainer
from spiralkit.nn.optimizers import Optimizer

OPTIMIZERS = {"sgd": SGD, "momentum": lambda rate: SGD(rate, momentum=0.9), "adam": Adam}
SHAPES = {name: getattr(datasets, name) for name in ("spiral", "circle", "xor", "blobs")}
DATA_SETTINGS = ("shape", "classes", "points", "noise", "sweep", "held_out", "data_seed")


def restarts(default: Any) -> Any:
    """Declare a setting that the weights cannot survive: changing it starts the run again."""
    return field(default=default, metadata={"restarts": True})


class LabTrainer[E: Experiment](Trainer):
    """A trainer that can see its experiment, so a lesson can hand one step to the learner."""

    def __init__(self, model: E, net: MLP, **settings: Any) -> None:
        self.model = model
        super().__init__(net, model.train, model.val, loss=model.loss, seed=model.seed, **settings)
        compact(self.history)


@dataclass(eq=False)
class Experiment(Playback):
    """One training run. Every field is a setting, which a dial or a keyword can change."""

    shape: str = restarts("spiral")
    classes: int = restarts(3)
    points: int = restarts(100)
    noise: float = restarts(0.2)
    sweep: float = restarts(5.0)
    held_out: float = restarts(0.2)
    data_seed: int = restarts(0)

    width: int = restarts(8)
    depth: int = restarts(1)  # hidden layers
    activation: Any = restarts("tanh")
    start: str | None = restarts(None)
    scale: float = restarts(1.0)
    loss: str = restarts("softmax_cross_entropy")
    seed: int = restarts(0)

    optimizer: str = "sgd"
    rate: float = 0.2
    batch_size: int | None = 8
    l2: float = 0
    dropout: float = 0
    clip: float | None = None
    patience: int | None = None
    speed: float = 0.5  # epochs a frame, while playing
    burst: int = 25  # epochs for one press of Train

    trainer_class: ClassVar[type] = LabTrainer
    has_rate_dial = True

    def __post_init__(self) -> None:
        self.reset()

    # A lesson that needs other data or another network overrides these.

    def make_data(self) -> tuple[Dataset, Dataset | None]:
        extra = {"sweep": self.sweep} if self.shape == "spiral" else {}
        make = choose(self.shape, "shape", SHAPES)
        data = make(
            self.classes, points=self.points, noise=self.noise, seed=self.data_seed, **extra
        )
        return self.split(data)

    def split(self, data: Dataset) -> tuple[Dataset, Dataset | None]:
        return data.split(self.held_out, self.data_seed) if self.held_out else (data, None)

    def make_network(self, train: Dataset) -> MLP:
        widths = {"softmax_cross_entropy": self.classes, "binary_cross_entropy": 1}
        outputs = choose(self.loss, "loss for classes", widths)
        hidden = [self.width] * whole(self.depth, "depth", least=0)
        sizes = [train.x.shape[1], *hidden, outputs]
        return mlp(sizes, self.activation, start=self.start, scale=self.scale, seed=self.seed)

    def make_optimizer(self) -> Optimizer:
        make: Any = choose(self.optimizer, "optimizer", OPTIMIZERS)
        return make(self.rate)

    def reset(self) -> None:
        """Go back to epoch 0, with the settings as they stand."""
        self.train, self.val = self.make_data()
        self.trainer = self.trainer_class(self, self.make_network(self.train))
        self.trainer.optimizer = self.make_optimizer()
        self.halt()
        self.tune()

    def tune(self) -> None:
        """Hand over the settings that act in the middle of a run."""
        trainer = self.trainer
        trainer.optimizer.rate, trainer.net.dropout = self.rate, self.dropout
        trainer.batch_size, trainer.l2 = self.batch_size, self.l2
        trainer.clip, trainer.patience = self.clip, self.patience
        trainer.check_settings()
        amount(self.speed, "speed")
        whole(self.burst, "burst")

    def set(self, name: str, value: Any) -> None:
        before, playing = getattr(self, name), self.playing
        setattr(self, name, value)
        try:
            if any(each.name == name and each.metadata for each in fields(self)):
                self.reset()
                self.playing = playing
            elif name == "optimizer":
                self.trainer.optimizer = self.make_optimizer()
            self.tune()
        except ValueError:
            setattr(self, name, before)
            self.tune()
            raise

    @property
    def diverged(self) -> bool:
        return self.history.stopped.startswith("Training diverged")

    @property
    def message(self) -> str:
        if not self.diverged:
            return super().message
        advice = "Lower the learning rate, and press" if self.has_rate_dial else "Press"
        return (
            f"Training diverged in epoch {self.history.epochs + 1:,}: the numbers grew too large "
            f"to hold. {advice} Reset to start again."
        )
