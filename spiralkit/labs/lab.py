"""A lab: a model, its picture and its controls, kept in step.

There is no thread and no loop. Each event from the browser makes one bounded change to the model
and gets one reply, so a lab that nobody is watching does nothing at all.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from time import perf_counter
from typing import Any

import ipywidgets
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from spiralkit.course import progress
from spiralkit.labs.batching import Batching
from spiralkit.labs.cell import box, close_all, close_on_rerun, live_view, styled
from spiralkit.labs.controls import Button, Control, Dial, Play
from spiralkit.labs.model import Model, Pointer
from spiralkit.labs.patches import Patcher
from spiralkit.labs.screen import Screen
from spiralkit.plots.picture import LOCK, Layout, Picture
from spiralkit.plots.still import RATIO, Still
from spiralkit.plots.style import DARK, LIGHT

NARROWEST, WIDEST, TALLEST = 320, 1600, 900  # in page pixels, before any zoom
MOST_RATIO = 4  # enough for a lab that fills a 4K screen
COARSE = 0.5  # the share of its width that a moving frame keeps, on a link that cannot carry it all

Frame = tuple[dict[str, Any], bytes]  # what the screen is told about a patch, and the patch


class Lab:
    """`description` says what the picture shows. `folds` hide more controls under titles."""

    def __init__(
        self,
        description: str,
        model: Model,
        panels: Layout | Picture,
        controls: Sequence[Control],
        folds: Mapping[str, Sequence[Control]] | None = None,
        height: int = 340,
        message_lines: int = 1,
    ) -> None:
        self.description, self.model = description, model
        self.picture = panels if isinstance(panels, Picture) else Picture(panels, height)
        self.width, self.theme = 820, LIGHT
        self.zoom = self.ratio = 1.0  # real pixels to one of the picture's: in motion, and at rest
        self.patcher, self.batching, self.detail = Patcher(), Batching(), 1.0
        self.trouble, self.goal_met = "", False
        self.goal_holds = False  # for the numbers on show, and not just at some time
        self.unsaved = ""  # why the goal that was met has not reached the disk yet

        self.lent = [each for each in model.borrowed.values() if each.function]
        folds = folds or {}
        self.controls = [*controls, *(control for fold in folds.values() for control in fold)]
        self.screen = Screen(
            description=description,
            height=self.picture.height,
            narrow_height=self.picture.narrow_height,
            labels=list(model.readouts()),
            note_lines=message_lines + bool(model.goal) + len(self.lent),
            wants_pointer=type(model).pointer is not Model.pointer,
        )
        self.screen.on_msg(lambda _, request, __: self.answer(request))
        buttons = [control for control in controls if isinstance(control, Button)]
        dials = [control for control in controls if control not in buttons]
        parts = [self.group("sk-buttons", buttons)] if buttons else []
        parts += [self.screen, self.group("sk-dials", dials)]
        if folds:
            parts.append(self.accordion(folds))
        self.widget = box("sk-lab", parts)
        self.frame = styled("sk-frame", [self.widget])  # what fills the screen, in enlarge.js
        close_on_rerun(self.close)

    def group(self, kind: str, controls: Sequence[Control]) -> ipywidgets.Box:
        return box(kind, [control.attach(self.model, self.act) for control in controls])

    def accordion(self, folds: Mapping[str, Sequence[Control]]) -> ipywidgets.Accordion:
        groups = [self.group("sk-dials", fold) for fold in folds.values()]
        accordion = ipywidgets.Accordion(groups, selected_index=None)
        for index, title in enumerate(folds):
            accordion.set_title(index, title)
        return accordion.add_class("sk-fold")

    def __getitem__(self, label: str) -> ipywidgets.Widget:
        """Return the widget of the control with this label."""
        return {control.label: control.widget for control in self.controls}[label]

    def act(self, change: Callable[[], Any]) -> None:
        """Make a change that a control asked for, and show the result."""
        with LOCK:
            self.change(change)
            self.send({}, self.capture())

    def change(self, change: Callable[[], Any]) -> None:
        self.trouble = ""
        self.guarded(change)

    def answer(self, request: Mapping[str, Any]) -> None:
        """Reply to one of the screen's requests."""
        reply, began = {"asker": request.get("asker"), "id": request.get("id")}, perf_counter()
        with LOCK:
            self.detail = COARSE if request.get("coarse") else 1
            if request["ask"] == "view":
                self.suit(request)
            changed = sum(map(self.react, request.get("events", ()))) > 0
            frames: list[Frame] | None
            if request["ask"] != "next":
                frames = self.capture(sharp=True)
            elif not (self.model.running and request.get("steps")):
                frames = self.capture() if changed else None
            elif changed:  # Someone is waiting to see this one.
                frames, _ = self.advance(1)
            else:
                frames, advice = self.advance(request["steps"])
                reply |= advice
            self.send(reply | {"took": round(1000 * (perf_counter() - began), 1)}, frames)

    def advance(self, steps: int) -> tuple[list[Frame], dict[str, Any]]:
        """Return the next frames of a run, and advice on how to ask for more."""
        frames: list[Frame] = []
        made = 0
        self.batching.start()
        while self.model.running and made < steps:
            self.guarded(self.model.step)
            frames += self.capture()
            made += 1
            if self.batching.overdue:
                break
        return frames, self.batching.advice(made, sum(len(data) for _, data in frames))

    def suit(self, view: Mapping[str, Any]) -> None:
        """Take on the size, the sharpness and the theme that the screen asks for."""
        self.width = min(max(int(view["width"]), NARROWEST), WIDEST)
        self.picture.height = min(int(view.get("height", self.picture.height)), TALLEST)
        zoom = float(view.get("zoom", 1))
        self.zoom = min(max(zoom, 1), MOST_RATIO)
        self.ratio = min(max(zoom * float(view["ratio"]), 1), MOST_RATIO)
        self.theme = DARK if view["dark"] else LIGHT
        # The page may be a new one, which has no picture yet and no drag under way.
        self.patcher.forget()
        for dial in self.sliders:
            dial.dragged = ()

    def react(self, event: Mapping[str, Any]) -> bool:
        """Pass on Pause, or a move of a slider or the pointer, and say whether to redraw."""
        if event["kind"] == "pause":
            for button in self.controls:
                if isinstance(button, Play) and button.widget.description == "Pause":
                    self.change(partial(button.press, self.model))
            return True
        if event["kind"] == "slide":
            dial = next(each for each in self.sliders if each.widget.model_id == event["slider"])
            self.change(lambda: dial.slide(self.model, event["position"]))
            return True
        place = self.picture.locate(event["x"], event["y"])
        pointer = Pointer(event["kind"], *place, event["shift"])
        return self.guarded(lambda: bool(self.model.pointer(pointer))) is not False

    @property
    def sliders(self) -> list[Dial]:
        return [each for each in self.controls if isinstance(each, Dial) and each.slides]

    def guarded(self, work: Callable[[], Any]) -> Any:
        """Do the work. If it fails, say so in the lab: Jupyter would bury it in a log."""
        try:
            with np.errstate(all="ignore"):
                return work()
        except KeyboardInterrupt:
            self.trouble = "Interrupted."
        except ValueError as error:
            self.trouble = str(error)
        except Exception as error:
            self.trouble = f"The lab hit a fault: {type(error).__name__}: {error}"
        self.model.halt()
        return None

    def capture(self, sharp: bool = False) -> list[Frame]:
        """Return the picture with its numbers, so that they cannot disagree, unless that fails."""

        def frame() -> list[Frame]:
            ratio = self.ratio if sharp else self.zoom * self.detail
            pixels = self.picture.pixels(self.model, self.width, self.theme, ratio, exact=sharp)
            about = {"width": self.width, "height": self.picture.height, "sharp": sharp}
            readouts = {"readouts": list(self.model.readouts().items())}
            self.notice_goal()
            header, data = self.patcher.patch(pixels, exact=sharp)
            return [(about | readouts | header, data)]

        return self.guarded(frame) or []

    def send(self, reply: dict[str, Any], frames: list[Frame] | None) -> None:
        """Send the frames, and bring the notes and the dials up to date. None means no change."""
        reply |= {"running": self.model.running, "latest": self.patcher.count, "frames": []}
        if frames is None:
            return self.screen.send(reply)
        reply |= {"frames": [about for about, _ in frames], "notes": self.notes()}
        self.screen.send(reply, [data for _, data in frames])
        for control in self.controls:
            control.follow(self.model)

    def notice_goal(self) -> None:
        goal = self.model.goal
        self.goal_holds = bool(goal) and self.model.goal_met()
        if goal and self.goal_holds and not self.goal_met:
            self.goal_met = True
            self.unsaved = progress.record("goal", goal.lesson, goal.name)
        elif self.unsaved and progress.is_saved():
            self.unsaved = ""

    def notes(self) -> list[tuple[str, str]]:
        """The lines under the picture, each as (its kind, its text), most urgent first."""
        model = self.model
        notes = [("warning", text) for text in (self.trouble, self.unsaved) if text]
        notes += sorted((each.note for each in self.lent), reverse=True)
        if model.goal:
            met = "good", f"✓ Goal met{'' if self.goal_holds else ' earlier'}: {model.goal.text}"
            notes.append(met if self.goal_met else ("goal", f"Goal: {model.goal.text}"))
        return [*notes, ("plain", model.message)] if model.message else notes

    def close(self) -> None:
        """Stop, and free the widgets and the picture. IPython remembers every output it shows."""
        with LOCK:
            self.model.halt()
            close_all(self.frame)
            self.patcher.forget()
            vars(self).pop("picture", None)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if not self.widget.comm:
            return {"text/plain": "This lab was closed when its cell was run again."}, {}
        # The still picture is what a saved notebook shows, once the kernel has gone.
        picture = self.picture.draw(self.model, self.width, ratio=RATIO)
        image = Image.new("RGB", (picture.width, picture.height + 40), LIGHT.faint)
        image.paste(picture)
        caption = "This is a still picture. Run the cell, and those above it, to start the lab."
        place, font = (picture.width / 2, picture.height + 20), ImageFont.load_default(20)
        ImageDraw.Draw(image).text(place, caption, LIGHT.ink, font, anchor="mm")
        data, details = Still(image, f"Lab: {self.description}. {caption}")._repr_mimebundle_()
        # On Colab, anywidget's metadata names the manager that can show a custom widget.
        _, manager = self.screen._repr_mimebundle_() or ({}, {})
        return live_view(self.frame) | data, manager | details

    def __repr__(self) -> str:
        return f"<Lab: {self.description}>"
