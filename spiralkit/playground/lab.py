"""The playground on the page. A fold's widgets are made when it is first opened."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import ipywidgets

from spiralkit.labs.cell import box, style_sheet
from spiralkit.labs.controls import Button, Control
from spiralkit.labs.lab import Frame, Lab
from spiralkit.labs.model import Model
from spiralkit.models.mlp import MLP
from spiralkit.playground.call import call_for
from spiralkit.playground.controls import Printout
from spiralkit.playground.dials import BUTTONS, MAIN, applies, offered
from spiralkit.playground.model import Playground
from spiralkit.playground.notes import data_notes, pin_note, remark
from spiralkit.playground.picture import Board

STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
DESCRIPTION = "A network, with its loss curves on the left and its predictions on the right"


def mark(widget: ipywidgets.Widget, kind: str, wanted: bool) -> None:
    """Give a widget one of the style sheet's classes, or take it away."""
    (widget.add_class if wanted else widget.remove_class)(kind)


class Tab(Button):
    """Opens its fold, or closes it."""

    def __init__(self, title: str) -> None:
        super().__init__(title, title)

    def press(self, model: Model) -> None:
        model.set("fold", "" if model.get("fold") == self.name else self.name)

    def follow(self, model: Model) -> None:
        mark(self.widget, "sk-open", model.get("fold") == self.name)


class PlaygroundLab(Lab):
    """`net` is the network on show, and `call` is the code that opens these settings again."""

    model: Playground

    def __init__(self, model: Playground) -> None:
        places = offered(model.settings)
        model.offered = {control.name for controls in places.values() for control in controls}
        first = [*places.pop(BUTTONS), *places.pop(MAIN)]
        super().__init__(DESCRIPTION, model, Board(model), first, message_lines=2)

        self.unopened = {title: controls for title, controls in places.items() if controls}
        self.folds: dict[str, ipywidgets.Box] = {}
        notes = Printout("file-notes", "Notes on your table", data_notes)
        self.drawer = box("sk-drawer", [])
        self.widget.add_class("sk-playground")
        self.widget.children += (
            style_sheet(STYLE),
            self.add("sk-tabs", [Tab(title) for title in self.unopened]),
            self.drawer,
            self.add("sk-footer", [notes]),
        )
        self.arrange()

    @property
    def net(self) -> MLP:
        return self.model.net

    @property
    def call(self) -> str:
        return call_for(self.model.settings)

    def add(self, kind: str, controls: list[Control]) -> ipywidgets.Box:
        self.controls += controls
        return self.group(kind, controls)

    def group(self, kind: str, controls: Sequence[Control]) -> ipywidgets.Box:
        group = super().group(kind, controls)
        for control in controls:
            mark(control.widget, "sk-look-back", control.name == "moment")
        return group

    def arrange(self) -> None:
        """Show the open fold, and only the controls that apply."""
        title, wanted = self.model.fold, applies(self.model)
        if title in self.unopened:
            self.folds[title] = self.add("sk-dials", self.unopened.pop(title))
            self.drawer.children += (self.folds[title],)
        for each, fold in self.folds.items():
            mark(fold, "sk-away", each != title)
        for control in self.controls:
            mark(control.widget, "sk-away", not wanted.get(control.name, True))

    def change(self, change: Callable[[], Any]) -> None:
        self.model.status = ""
        super().change(change)

    def react(self, event: Mapping[str, Any]) -> bool:
        if event["kind"] == "down":
            self.trouble = self.model.status = ""
        return super().react(event)

    def send(self, reply: dict[str, Any], frames: list[Frame] | None) -> None:
        super().send(reply, frames)
        if frames is not None:
            self.arrange()

    def notes(self) -> list[tuple[str, str]]:
        model, notes = self.model, [("warning", self.trouble)] if self.trouble else []
        if model.own and callable(model.settings.activation):
            notes.append(model.own.note)
        notes.append(("plain", remark(model)))
        return [*notes, ("goal", pin_note(model))] if model.pins else notes
