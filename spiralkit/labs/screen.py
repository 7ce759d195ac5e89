"""The one custom widget. It shows frames and passes events, and knows nothing of the course."""

from pathlib import Path

import anywidget
import traitlets

from spiralkit.plots.picture import NARROW

# These are joined, because anywidget loads one module.
SCRIPTS = "frames.js", "pacing.js", "screen.js", "enlarge.js"


class Screen(anywidget.AnyWidget):
    """The kernel's end of screen.js, which describes the messages that pass between them."""

    _esm = "".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in SCRIPTS)

    description = traitlets.Unicode().tag(sync=True)  # of the picture, for a screen reader
    height = traitlets.Int(340).tag(sync=True)
    narrow_height = traitlets.Int(340).tag(sync=True)
    narrow_below = traitlets.Int(NARROW).tag(sync=True)  # the width under which that applies
    labels = traitlets.List(traitlets.Unicode()).tag(sync=True)  # of the readouts, to keep room
    note_lines = traitlets.Int(1).tag(sync=True)
    wants_pointer = traitlets.Bool(False).tag(sync=True)
