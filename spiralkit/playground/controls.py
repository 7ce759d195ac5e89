"""The kinds of control that only the playground needs."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from spiralkit.datasets.encoding import Encoding
from spiralkit.labs.cell import box, close_all
from spiralkit.labs.controls import Act, Dial, Menu
from spiralkit.labs.model import Model
from spiralkit.playground.new_row import NewRow
from spiralkit.plots.explorer import Part


class Choice(Menu):
    """A menu whose choices, as {label: value}, depend on the model."""

    def __init__(self, name: str, label: str, options: Callable[[Any], Mapping[str, Any]]) -> None:
        super().__init__(name, label, ())
        self.options = options

    def refresh(self, model: Model) -> None:
        options = self.options(model) or {"": None}
        self.labels, self.values = list(options), list(options.values())

    def attach(self, model: Model, act: Act) -> ipywidgets.Widget:
        self.refresh(model)
        return super().attach(model, act)

    def follow(self, model: Model) -> None:
        self.refresh(model)
        index = self.index(model.get(self.name))
        if self.widget.options == tuple(self.labels):
            return super().follow(model)
        self.following = True
        try:
            self.widget.options = tuple(self.labels)
            self.widget.index = index
        finally:
            self.following = False


class Notches(Choice):
    """The same, as a slider."""

    kind = ipywidgets.SelectionSlider
    slides = True


class Several(Choice):
    """Any number of the choices, in a list."""

    kind = ipywidgets.SelectMultiple

    def index(self, value: Any) -> Any:
        return tuple(place for place, each in enumerate(self.values) if each in value)

    def make(self, value: Any) -> ipywidgets.Widget:
        widget = super().make(value)
        widget.rows, widget.tooltip = 4, "Hold Ctrl or ⌘, and click, to choose several"
        return widget

    def read(self) -> Any:
        return tuple(self.values[place] for place in self.widget.index)


class Compound(Dial):
    """A dial made of several widgets, each of which calls `changed`."""

    def attach(self, model: Model, act: Act) -> ipywidgets.Widget:
        def changed(_: Any) -> None:
            if not self.following:
                act(lambda: model.set(self.name, self.read()))

        self.changed = changed
        self.widget = self.make(model.get(self.name))
        return self.widget


class Ticks(Compound):
    """Any number of a few choices, each with a box to tick."""

    def __init__(self, name: str, label: str, options: Mapping[str, str]) -> None:
        super().__init__(name, label)
        self.options = options  # {value: label}

    def make(self, value: Any) -> ipywidgets.Widget:
        self.boxes = {
            name: ipywidgets.Checkbox(name in value, description=label)
            for name, label in self.options.items()
        }
        for each in self.boxes.values():
            each.observe(self.changed, "value")
        return box("sk-ticks", [ipywidgets.Label(self.label), *self.boxes.values()])

    def read(self) -> Any:
        return tuple(value for value, each in self.boxes.items() if each.value)

    def show(self, value: Any) -> None:
        for name, each in self.boxes.items():
            each.value = name in value


class Number(Dial):
    """A box to type a number in."""

    shown_for: list[int | None] | None = None

    def make(self, value: Any) -> ipywidgets.Widget:
        return ipywidgets.FloatText(value, description=self.label, step=0.1)

    def follow(self, model: Model) -> None:
        # A weight that kept changing could not be typed over, so in motion it is shown only once.
        chosen = [model.get(name) for name in Part._fields]
        if not model.running or self.shown_for != chosen:
            self.shown_for = chosen
            super().follow(model)


class RowForm(Compound):
    """A box for each column of a NewRow, or a menu if the column has categories."""

    # ipywidgets reads a label as LaTeX and, in version 7, as HTML. These look-alikes stay text.
    INERT = str.maketrans("$\\<&", "＄＼＜＆")

    def make(self, value: NewRow) -> ipywidgets.Widget:
        self.row = value
        return box("sk-dials", [self.entry(each) for each in value.columns]).add_class("sk-form")

    def entry(self, column: Encoding) -> ipywidgets.Widget:
        label = column.column.translate(self.INERT)
        if column.categories:
            entry = ipywidgets.Dropdown(options=["", *column.categories], description=label)
        else:
            entry = ipywidgets.Text(description=label, continuous_update=False)
        entry.observe(self.changed, "value")
        return entry

    def read(self) -> NewRow:
        return replace(self.row, cells=tuple(each.value.strip() for each in self.widget.children))

    def show(self, value: NewRow) -> None:
        """The model changes the row only to a blank one, for new data."""
        old, self.row = self.widget.children, value
        self.widget.children = [self.entry(each) for each in value.columns]
        for entry in old:
            close_all(entry)


class Printout(Dial):
    """Text from the model, shown just as it is."""

    def __init__(self, name: str, label: str, text: Callable[[Any], str]) -> None:
        super().__init__(name, label)
        self.text = text

    def attach(self, model: Model, act: Act) -> ipywidgets.Widget:
        self.widget = ipywidgets.HTML().add_class("sk-printout").add_class(f"sk-{self.name}")
        self.follow(model)
        return self.widget

    def follow(self, model: Model) -> None:
        text = escape(self.text(model))
        self.widget.value = text and f'<pre tabindex="0" aria-label="{self.label}">{text}</pre>'


class Chooser(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("upload.js").read_text(encoding="utf-8")

    label = traitlets.Unicode().tag(sync=True)
    most = traitlets.Int().tag(sync=True)


class Upload(Dial):
    """Sets the model's attribute to (bytes, file name)."""

    def attach(self, model: Model, act: Act) -> ipywidgets.Widget:
        from spiralkit.tables.files import MOST_BYTES, check_size  # Here, since it brings pandas.

        pieces: dict[int, bytes] = {}

        def finish(name: str, size: int) -> None:
            content = b"".join(pieces[start] for start in sorted(pieces))
            pieces.clear()
            check_size(size)
            model.set(self.name, (content, name))

        def receive(_: Any, about: dict[str, Any], buffers: list[Any]) -> None:
            if about["start"] == 0:
                pieces.clear()
            pieces[about["start"]] = b"".join(buffers)
            if about["size"] > MOST_BYTES or sum(map(len, pieces.values())) == about["size"]:
                act(lambda: finish(about["name"], about["size"]))

        self.widget = Chooser(label=self.label, most=MOST_BYTES)
        self.widget.on_msg(receive)
        return self.widget

    def follow(self, model: Model) -> None:
        """The button always looks the same."""
