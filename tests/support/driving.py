"""Working a lab with no browser: the same messages, passed by hand."""

import zlib

import ipywidgets
import numpy as np

from spiralkit.labs.controls import Button


class Canvas:
    """What a page holds: the latest picture of each size, as rows of RGB pixels."""

    def __init__(self):
        self.held = {}

    def apply(self, frame, data):
        width, height = size = tuple(frame["size"])
        if frame["base"] is None:
            picture = np.tile(np.array([frame["paper"]], "<u4").view("u1")[:3], (height, width, 1))
        else:
            number, picture = self.held[size]
            assert number == frame["base"]
        body, shapes = np.frombuffer(zlib.decompress(data), "u1"), frame["lists"]
        parts = np.split(body, np.prod(shapes, axis=1).cumsum())
        skips, lengths, palette, colours = (
            256 ** np.arange(shape[0]) @ part.reshape(shape) for part, shape in zip(parts, shapes)
        )
        places = np.arange(lengths.sum()) + np.repeat(skips.cumsum(), lengths)
        picture.reshape(-1, 3)[places] = palette[colours.repeat(lengths), None] >> [0, 8, 16] & 255
        self.held[size] = frame["number"], picture
        return picture


class Driver:
    """Holds a lab, and the last frame that it sent."""

    def __init__(self, lab, width=820, dark=False, ratio=1):
        self.lab, self.model, self.frames = lab, lab.model, 0
        self.canvas = Canvas()
        lab.screen.send = self.receive
        lab.answer({"ask": "view", "width": width, "ratio": ratio, "dark": dark})

    def receive(self, reply, buffers=None):
        self.running = reply["running"]
        if "notes" in reply:
            self.notes = " ".join(text for _, text in reply["notes"])
        for frame, data in zip(reply["frames"], buffers or ()):
            self.pixels, self.readouts = self.canvas.apply(frame, data), dict(frame["readouts"])
            self.frames += 1

    @property
    def image(self):
        """The picture that the page comes to rest on, as bytes."""
        self.lab.answer({"ask": "sharp"})
        return self.pixels.tobytes()

    def press(self, label, times=1):
        """Click a button. Unless that sets the lab playing, let it finish what it started."""
        for _ in range(times):
            self.lab[label].click()
            while self.running and not self.model.playing:
                self.tick()

    def set(self, label, value):
        """Move a dial. A menu or a stepped slider takes the text of its choice."""
        widget = self.lab[label]
        widget.value = str(value) if hasattr(widget, "options") else value

    def slide(self, label, position):
        """Drag a slider's handle to a place, and keep hold of it."""
        event = {"kind": "slide", "slider": self.lab[label].model_id, "position": position}
        self.lab.answer({"ask": "next", "events": [event]})

    def tick(self, frames=1):
        for _ in range(frames):
            self.lab.answer({"ask": "next", "steps": 1})

    def point(self, kind, panel, x, y, shift=False):
        """Send a pointer event at (x, y) in a panel's own units."""
        (cell,) = (cell for cell in self.lab.picture.cells if cell.panel is panel)
        across, up = panel.axes.transData.transform((x, y)) * 72 / cell.figure.dpi
        event = {"kind": kind, "x": cell.left + across, "y": cell.top + cell.height - up}
        self.lab.answer({"ask": "next", "events": [event | {"shift": shift}]})

    def number(self, label):
        return float(self.readouts[label].replace(",", "").replace("−", "-").rstrip("%"))

    def usable(self):
        """The buttons, sliders, menus, switches and number boxes that are on show."""
        kinds = (ipywidgets.Button, ipywidgets.Checkbox, ipywidgets.FloatText, ipywidgets.Dropdown)
        kinds += (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.SelectionSlider)
        return [
            control
            for control in self.lab.controls
            if isinstance(control.widget, kinds)
            and "sk-away" not in control.widget._dom_classes
            and control.name != "save"  # That one writes a file.
        ]

    def moves(self):
        """Every button press, and every dial at each end, as (label, value or None)."""
        for control in self.lab.controls:
            widget = control.widget
            if isinstance(control, Button):
                yield control.label, None
            elif isinstance(widget, ipywidgets.Dropdown):
                yield from ((control.label, option) for option in widget.options)
            elif hasattr(widget, "options"):
                yield from ((control.label, widget.options[end]) for end in (0, -1))
            elif hasattr(widget, "min"):
                yield from ((control.label, end) for end in (widget.min, widget.max))
            elif isinstance(widget, ipywidgets.Checkbox):
                yield from ((control.label, end) for end in (True, False))
