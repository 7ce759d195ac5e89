"""What the playground says under its picture."""

from spiralkit.playground.call import contrast
from spiralkit.playground.model import Playground
from spiralkit.playground.selection import describe, literal
from spiralkit.playground.table import for_dials
from spiralkit.playground.trainer import SCORE_ROWS
from spiralkit.plots.wiring import MOST_NEURONS


def remark(model: Playground) -> str:
    """The one thing most worth saying just now."""
    if hovered := model.selection.hovered:
        editable = "weight" in model.offered and hovered.layer and model.fold != "Weights"
        bands = not model.data.has_plane and hovered.source is None
        return (
            describe(model.net, hovered)
            + " Its picture runs down the examples, in order of target." * bands
            + " Click to change it." * bool(editable)
        )
    if model.status:
        return model.status
    if model.past:
        return f"Looking back. Play carries on from epoch {model.history.epochs:,}."
    if model.history.stopped:
        return model.history.stopped
    if model.marked:
        return describe(model.net, model.marked)
    hint = "Point at a neuron or a link to look closer."
    if max(model.net.sizes) > MOST_NEURONS:
        hint = "Click a ▸ under the network for that layer's other neurons."
    return hint + " Click the map to add a point; Shift-click removes one." * model.drawable


def data_notes(model: Playground) -> str:
    """What is being learned, what the scores cannot show, and what was left out of a table."""
    if model.settings.drawn:
        return "\n".join(model.history.notes)
    table = model.settings.table
    notes = [table.summary(), *model.history.notes, *map(for_dials, table.dataset.notes)]
    if model.net.inputs.features:
        notes[0] += f" The network sees only these hand-made inputs: {', '.join(model.names(0))}."
    if max(len(model.train), len(model.val or ())) > SCORE_ROWS:
        notes.append(f"Every row is used, but each score is from a sample of {SCORE_ROWS:,}.")
    return "\n".join(notes)


def pin_note(model: Playground) -> str:
    pins = model.pins.items()
    notes = (f"Pin {letter}: {contrast(pin.settings, model.settings)}." for letter, pin in pins)
    return literal(" ".join(notes))
