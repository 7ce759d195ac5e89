"""The whole playground as one plain object, which each dial, button and click changes."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from spiralkit.datasets import Dataset
from spiralkit.labs.model import Pointer
from spiralkit.labs.playback import Playback
from spiralkit.models.history import Scores, amounts
from spiralkit.models.mlp import MLP
from spiralkit.playground.activation import OwnActivation
from spiralkit.playground.data import Data, make_data, with_point, without_point
from spiralkit.playground.new_row import NewRow
from spiralkit.playground.selection import Selection, literal, neuron_names, slot
from spiralkit.playground.settings import DATA, DIALS, EDITS, NETWORK, Settings
from spiralkit.playground.table import OPTIONS, for_dials
from spiralkit.playground.timeline import MOMENTS, Past, Timeline
from spiralkit.playground.trainer import SCORE_ROWS, LiveTrainer, make_network, make_optimizer
from spiralkit.plots.explorer import Explorer, Part
from spiralkit.plots.lines import thinned
from spiralkit.plots.points import Points

DRAG_SPACING = 0.12  # the gap between the points that a drag leaves
PINS = "ABC"


class Pin(NamedTuple):
    settings: Settings
    epochs: list[int]
    losses: list[float]


class Playground(Playback):
    """Whatever new settings need is made before anything is replaced, so a refusal costs nothing.

    The table's dials hold a `draft`, which joins the settings only once all of it works. So when
    a file is refused, its dials are still there to correct it.
    """

    trainer: LiveTrainer
    burst = 1

    def __init__(self, settings: Settings) -> None:
        self.own = OwnActivation(settings.activation) if callable(settings.activation) else None
        self.draft = settings.table
        self.pins: dict[str, Pin] = {}
        self.status = ""  # the answer to the last thing that was done
        self.fold = ""  # the title of the open one
        self.offered: set[str] = set()  # the names of the controls that are not hidden
        self.brush: int | None = 0  # the class or value that a click adds; None removes
        self.pen_x1 = self.pen_x2 = 0.0  # where the keyboard puts a point
        self.stroke: tuple[float, float] | None = None  # where a drag last left one
        self.enlarge = False
        self.file_name = "network.npz"
        self.start(settings, make_data(settings), Part(1, 0))
        self.new_row = NewRow.blank(self.train)

    # The run

    def start(
        self, settings: Settings, data: Data, chosen: Part, last: LiveTrainer | None = None
    ) -> None:
        net = make_network(settings, data, self.own)
        self.trainer = LiveTrainer(net, data, settings, last)
        self.settings, self.data, self.speed = settings, data, settings.speed
        self.timeline, self.selection = Timeline(net), Selection(net.sizes, chosen)
        self.past: Past | None = None
        self.halt()

    def reset(self) -> None:
        self.start(self.settings, self.data, self.selection.chosen, self.trainer)

    def use(self, settings: Settings) -> None:
        """Change to other settings, and keep the weights if they can be kept."""
        before, playing = self.settings, self.playing
        data = make_data(settings) if settings.differs(before, DATA + EDITS) else self.data
        if settings.differs(before, DATA + NETWORK):
            self.start(settings, data, self.selection.chosen, self.trainer)
            self.playing = playing
            return
        if data is not self.data:
            self.trainer.use_data(data.train, data.val)
        if settings.optimizer != before.optimizer:
            self.trainer.optimizer = make_optimizer(settings)
        self.trainer.tune(settings)
        self.settings, self.data, self.speed = settings, data, settings.speed

    def work(self, seconds: float) -> None:
        self.past = None
        super().work(seconds)
        if not np.isfinite(self.net.parameters).all():  # A long table's epoch may end much later.
            self.trainer.close_epoch()
        if self.history.stopped:
            self.halt()
        self.timeline.record(self.trainer.progress)

    # The dials

    def get(self, name: str) -> Any:
        chosen = self.selection.chosen
        if name in OPTIONS:
            return self.draft.get(name)
        if name in DIALS:
            return self.settings.get(name)
        if name in Part._fields:
            return getattr(chosen, name)
        if name == "weight":
            return round(float(slot(self.net, chosen)[0]), 4) if chosen.layer else 0.0
        if name == "moment":
            return self.past.place if self.past else MOMENTS
        return super().get(name)

    def set(self, name: str, value: Any) -> None:
        if name in OPTIONS:
            self.set_table_option(name, value)
        elif name in DIALS:
            self.set_setting(name, value)
        elif name in Part._fields:
            self.selection.choose(self.selection.chosen._replace(**{name: value}))
        elif name == "weight":
            self.set_weight(value)
        elif name == "moment":
            self.halt()
            self.past = self.timeline.at(value)
        else:
            super().set(name, value)

    def set_setting(self, name: str, value: Any) -> None:
        before, settings = self.settings, self.settings.moved(name, value)
        if before.drawn and settings.drawn and "inputs" not in self.offered:
            settings = replace(settings, inputs=before.inputs)  # They could not be ticked again.
        self.use(settings)
        if name != "inputs" and settings.inputs != before.inputs:
            self.status = "The data is new, so the hand-made inputs are off."
        if name in ("shape", "table"):
            self.new_row = NewRow.blank(self.train)
        if name in ("shape", "classes"):
            self.brush = 0 if self.data.classes else 1

    def set_table_option(self, name: str, value: Any) -> None:
        self.draft = self.draft.moved(name, value)
        try:
            self.draft = self.draft.read()
            self.set_setting("table", self.draft)
        except ValueError as error:
            reason = error.args[0] if len(error.args) == 1 else error
            raise ValueError(literal(f"The data has not changed. {for_dials(reason)}")) from None

    def set_weight(self, value: float) -> None:
        if self.past:
            raise ValueError("The past cannot be changed. Slide Look back to the right first.")
        if not (math.isfinite(value) and abs(value) <= 1e6):
            raise ValueError("A weight must lie between minus a million and a million.")
        if self.selection.chosen.layer:
            slot(self.net, self.selection.chosen)[0] = value

    # The buttons

    def new_data(self) -> None:
        self.set("data_seed", self.settings.data_seed + 1)

    def one_batch(self) -> None:
        self.history.stopped = ""
        self.halt()
        self.target += 1e-9  # Any step at all passes this.
        self.step()
        self.halt()

    def pin(self) -> None:
        if not self.history.epochs:
            raise ValueError("There is no curve to pin yet. Press Play first.")
        if len(self.pins) == len(PINS):
            raise ValueError(f"{len(PINS)} runs are pinned already. Press Unpin to clear them.")
        curve = thinned(self.history.val_loss or self.history.train_loss)
        self.pins[PINS[len(self.pins)]] = Pin(self.settings, *curve)

    def unpin(self) -> None:
        self.pins = {}

    def edit_point_at_pen(self) -> None:
        self.edit_point((self.pen_x1, self.pen_x2))

    def undo_points(self) -> None:
        self.use(replace(self.settings, added=(), removed=()))

    def discard_draft(self) -> None:
        self.draft = self.settings.table

    def save(self) -> None:
        """Save the network on show, but never over another file."""
        name = self.file_name.strip()
        if not name:
            raise ValueError("Type a name for the file first.")
        try:
            path = Path(name if name.lower().endswith(".npz") else f"{name}.npz").expanduser()
            if path.exists():
                raise ValueError(f"Not saved: {path} exists already. Choose another name.")
            self.net.save(path)
        except (OSError, RuntimeError) as error:
            raise ValueError(f"Not saved: {error}") from None
        which = f" the network of epoch {epoch_text(self.past.epoch)}" if self.past else ""
        folder = path.absolute().parent
        self.status = f"Saved{which} in {folder}. Open it with `sk.load({str(path)!r})`."

    # The pointer

    def pointer(self, event: Pointer) -> bool:
        selection, panel, place = self.selection, event.panel, (event.x, event.y)
        before, selection.hovered = selection.hovered, None
        if isinstance(panel, Explorer) and event.kind != "leave":
            selection.hovered = panel.part_at(*place)
            if event.kind == "down":
                if selection.hovered and "weight" in self.offered:
                    selection.choose(selection.hovered)
                    self.fold = "Weights"
                elif (layer := panel.caption_at(*place)) is not None:
                    selection.turn_page(layer)
                return True
        elif isinstance(panel, Points) and self.drawable:
            far = self.stroke and math.dist(self.stroke, place) > DRAG_SPACING
            if event.kind == "down" or (event.kind == "drag" and far):
                self.stroke = place
                self.edit_point(place, remove=event.shift)
                return True
        if event.kind != "drag":
            self.stroke = None
        return selection.hovered != before

    def edit_point(self, place: tuple[float, float], remove: bool = False) -> None:
        """Use the brush. Its edits are settings, so Reset keeps them and the call repeats them."""
        if remove or self.brush is None:
            self.use(without_point(self.settings, self.data, place))
        else:
            self.use(with_point(self.settings, self.data, place, self.brush))

    @property
    def drawable(self) -> bool:
        return self.settings.drawn and "brush" in self.offered

    # What the panels show

    @property
    def net(self) -> MLP:
        return self.past.net if self.past else self.trainer.net

    @property
    def train(self) -> Dataset:
        return self.data.train

    @property
    def val(self) -> Dataset | None:
        return self.data.val

    @property
    def first(self) -> list[int]:
        return self.selection.first

    def names(self, layer: int) -> tuple[str, ...]:
        return neuron_names(self.net, layer)

    @property
    def marked(self) -> Part | None:
        """The neuron or link to pick out in the picture."""
        return self.selection.hovered or (self.selection.chosen if self.fold == "Weights" else None)

    @property
    def enlarged(self) -> Part | None:
        hovered = self.selection.hovered
        if not self.data.has_plane:
            return None
        if hovered and hovered.source is None:
            return hovered
        return self.selection.chosen if self.enlarge and self.marked else None

    # The numbers above the picture

    @property
    def between_epochs(self) -> bool:
        """Are the last whole epoch's numbers no use? On a long table, one can take a minute."""
        return bool(self.past) or len(self.train) > 2 * SCORE_ROWS

    def scores(self) -> Scores:
        return self.trainer.scores(self.net) if self.between_epochs else super().scores()

    def readouts(self) -> dict[str, str]:
        shown = super().readouts()
        if self.past or (self.between_epochs and not self.history.stopped):
            shown["Epoch"] = epoch_text(self.past.epoch if self.past else self.trainer.progress)
        if self.data.classes:
            shown["Commonest class"] = f"{self.history.baseline[0]:.1%}"
        else:
            shown["Typical error"] = amounts(self.trainer.typical_error(self.net))
            shown["Guessing the mean"] = amounts(self.history.baseline)
        return {name: "too large" if text == "nan" else text for name, text in shown.items()}


def epoch_text(epoch: float) -> str:
    return f"{round(epoch, 2):,.10g}"
