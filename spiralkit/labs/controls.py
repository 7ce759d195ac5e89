"""Dials and buttons: ordinary ipywidgets, each tied to one name on a lab's model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets

from spiralkit.labs.model import Model

Act = Callable[[Callable[[], Any]], None]
Options = Mapping[str, Any] | Sequence[Any]
BRIEF_FRAMES = 12  # Work that ends sooner than this is over before anyone could pause it.
# screen.js passes on the drags of version 8's sliders. Version 7's are left to send their own.
CONTINUOUS = ipywidgets.__version__.startswith("7.")


class Dial:
    """Shows the model's attribute `name`, and sets it when moved."""

    widget: ipywidgets.Widget
    trait = "value"
    slides = False

    def __init__(self, name: str, label: str) -> None:
        self.name, self.label = name, label
        self.following = False
        self.dragged: tuple[Any, ...] = ()  # the value under a handle that has not been let go

    def make(self, value: Any) -> ipywidgets.Widget:
        raise NotImplementedError

    def read(self) -> Any:
        return self.widget.value

    def show(self, value: Any) -> None:
        self.widget.value = value

    def at(self, position: float) -> Any:
        """The value at a place along a slider's track."""
        raise NotImplementedError

    def slide(self, model: Model, position: float) -> None:
        """Follow a drag. The widget hears of it only when the handle is let go."""
        value = self.at(position)
        self.dragged = (value,)
        if value != model.get(self.name):
            model.set(self.name, value)

    def differs(self, held: Any) -> bool:
        """Does the widget show something other than this value?"""
        return self.read() != held

    def attach(self, model: Model, act: Act) -> ipywidgets.Widget:
        """Make the widget. `act` runs a change to the model, and then redraws."""

        def moved(_: Any) -> None:
            self.dragged = ()
            if not self.following and self.differs(model.get(self.name)):
                value = self.read()
                act(lambda: model.set(self.name, value))

        self.widget = self.make(model.get(self.name))
        self.widget.observe(moved, self.trait)
        if self.slides:
            self.widget.continuous_update = CONTINUOUS
            self.widget.add_class(f"sk-slider-{self.widget.model_id}")  # how the page names it
        return self.widget

    def follow(self, model: Model) -> None:
        """Catch up, if a preset or a button has changed the model."""
        value = model.get(self.name)
        if self.dragged == (value,):  # To move the handle now would pull it from under the pointer.
            return
        self.dragged = ()
        if self.differs(value):
            self.following = True
            try:
                self.show(value)
            finally:
                self.following = False


class Slider(Dial):
    """Any number in a range. It is a whole number if `step` is."""

    slides = True

    def __init__(self, name: str, label: str, low: float, high: float, step: float = 1) -> None:
        super().__init__(name, label)
        self.range = {"min": low, "max": high, "step": step}

    def reach(self, value: float) -> None:
        """Widen the range to take in a value that was typed in code."""
        self.range.update(min=min(self.range["min"], value), max=max(self.range["max"], value))

    def show(self, value: Any) -> None:
        self.reach(value)
        self.widget.min, self.widget.max = self.range["min"], self.range["max"]
        self.widget.value = value

    def at(self, position: float) -> Any:
        return round(position) if isinstance(self.range["step"], int) else round(float(position), 9)

    def differs(self, held: Any) -> bool:
        # A browser answers a slider that code has moved by sending back nearly the same value.
        return abs(self.read() - held) > 1e-6 * self.range["step"]

    def make(self, value: Any) -> ipywidgets.Widget:
        self.reach(value)
        step = self.range["step"]
        if isinstance(step, int):
            return ipywidgets.IntSlider(value, description=self.label, **self.range)
        form = f".{len(f'{step:f}'.rstrip('0').partition('.')[2])}f"
        return ipywidgets.FloatSlider(
            value, description=self.label, readout_format=form, **self.range
        )


class Menu(Dial):
    """One of several choices, given as values or as {label: value}."""

    kind: type[ipywidgets.Widget] = ipywidgets.Dropdown
    # ipywidgets takes a value of None to mean "nothing chosen", so we keep the values.
    trait = "index"

    def __init__(self, name: str, label: str, options: Options) -> None:
        super().__init__(name, label)
        self.labels = [str(option) for option in options]
        self.values = list(options.values() if isinstance(options, Mapping) else options)

    def index(self, value: Any) -> int:
        """Find a value among the choices. One that was typed in code is slotted in among them."""
        if value not in self.values:
            smaller = (
                place + 1
                for place, other in enumerate(self.values)
                if isinstance(value, int | float)
                and isinstance(other, int | float)
                and other < value
            )
            place = max(smaller, default=int(self.values[0] is None))
            self.values.insert(place, value)
            self.labels.insert(place, str(value))
        return self.values.index(value)

    def make(self, value: Any) -> ipywidgets.Widget:
        index = self.index(value)
        return self.kind(options=self.labels, index=index, description=self.label)

    def read(self) -> Any:
        return self.at(self.widget.index)

    def at(self, position: float) -> Any:
        return self.values[round(position)]

    def show(self, value: Any) -> None:
        index = self.index(value)
        if len(self.widget.options) != len(self.labels):
            self.widget.options = tuple(self.labels)
        self.widget.index = index


class Steps(Menu):
    """A slider that stops only at the given choices."""

    kind = ipywidgets.SelectionSlider
    slides = True


class Switch(Dial):
    """On or off."""

    def make(self, value: Any) -> ipywidgets.Widget:
        return ipywidgets.Checkbox(value, description=self.label, indent=False)


class Words(Dial):
    """A box to type text in. `parse` turns what is typed into the setting."""

    def __init__(self, name: str, label: str, parse: Callable[[str], Any] = str) -> None:
        super().__init__(name, label)
        self.parse = parse

    def make(self, value: Any) -> ipywidgets.Widget:
        hint = "automatic" if self.parse("") is None else ""
        return ipywidgets.Text(
            typed(value), description=self.label, placeholder=hint, continuous_update=False
        )

    def read(self) -> Any:
        return self.parse(self.widget.value)

    def show(self, value: Any) -> None:
        self.widget.value = typed(value)


def typed(value: Any) -> str:
    return "" if value is None else "none" if value is False else str(value)


class Button:
    """Calls the model's method `name`. The `main` button is the one to press first."""

    def __init__(self, name: str, label: str, main: bool = False) -> None:
        self.name, self.label, self.main = name, label, main

    def attach(self, model: Model, act: Act) -> ipywidgets.Widget:
        self.widget = ipywidgets.Button(description=self.label)
        if self.main:
            self.widget.add_class("sk-main")
        self.widget.on_click(lambda _: act(lambda: self.press(model)))
        return self.widget

    def press(self, model: Model) -> None:
        getattr(model, self.name)()

    def follow(self, model: Model) -> None:
        """A plain button always looks the same."""


class Play(Button):
    """Reads Play or Pause, whichever a press will do. It also pauses a burst that takes a while."""

    def __init__(self, main: bool = True) -> None:
        super().__init__("play", "Play", main)
        self.busy_frames = 0

    def press(self, model: Model) -> None:
        if self.widget.description == "Pause" and not model.playing:
            model.halt()
        else:
            model.play()

    def follow(self, model: Model) -> None:
        self.busy_frames = self.busy_frames + 1 if model.running and not model.playing else 0
        label = "Pause" if model.playing or self.busy_frames > BRIEF_FRAMES else "Play"
        if self.widget.description != label:
            self.widget.description = label


Control = Dial | Button
