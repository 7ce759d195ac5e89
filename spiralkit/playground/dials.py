"""Every control that the playground has, where it goes, and when it applies."""

from collections.abc import Callable
from typing import Any

from spiralkit.arguments import choose
from spiralkit.labs.controls import Button, Control, Menu, Play, Slider, Steps, Switch, Words
from spiralkit.labs.trainer import BENDS, DIALS, L2S
from spiralkit.playground.call import call_for
from spiralkit.playground.controls import (
    Choice,
    Notches,
    Number,
    Printout,
    RowForm,
    Several,
    Ticks,
    Upload,
)
from spiralkit.playground.model import Playground
from spiralkit.playground.selection import INPUT_NAMES
from spiralkit.playground.settings import (
    DEEPEST,
    LARGEST_BATCH,
    LAYERS,
    MOST_CLASSES,
    USUAL,
    VIEWS,
    WIDEST,
    Settings,
)
from spiralkit.playground.timeline import MOMENTS

BUTTONS, MAIN = "buttons", "main"
STARTS = {"to suit": None, "Xavier": "xavier", "He": "he", "normal": "normal", "zero": "zero"}
KINDS = {"automatic": None, "classes": "classes", "quantity": "quantity"}
DECIMALS = {"automatic": None, "point: 1.5": ".", "comma: 1,5": ","}


def shapes(model: Playground) -> dict[str, str]:
    labels = {"xor": "XOR", "plane": "plane (a quantity)", "bumps": "bumps (a quantity)"}
    own = {"your table": "table"} if model.settings.table.table is not None else {}
    return {labels.get(shape, shape): shape for shape in USUAL} | own


def widths(model: Playground) -> dict[str, int]:
    notches = [1, 2, 3, 4, 5, 6, 8, 12, 16, 32, WIDEST]
    if not model.get("width"):  # The notch for mixed widths is beside the widest layer's.
        notches.insert(sum(width < max(model.settings.layers) for width in notches), 0)
    return {str(width or "mixed"): width for width in notches}


def shares(model: Playground) -> dict[str, float]:
    held = sorted(
        {model.settings.held_out, *(tenths / 10 for tenths in range(1, 10))}, reverse=True
    )
    return {f"{100 * (1 - share):g}%": share for share in held}


def activations(model: Playground) -> dict[str, str | Callable[..., Any]]:
    return {**BENDS, **({model.own.activation.name: model.own.function} if model.own else {})}


def brushes(model: Playground) -> dict[str, int | None]:
    classes = {f"adds class {number}": number for number in range(model.data.classes)}
    values = {"adds a 1": 1, "adds a 0": 0, "adds a −1": -1}
    return {**(classes if model.data.classes else values), "removes": None}


def numbered(names: Any) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def layers(model: Playground) -> dict[str, int]:
    hidden = (f"layer {number + 1}" for number in range(model.get("depth")))
    return numbered(["inputs", *hidden, "outputs"])


def sources(model: Playground) -> dict[str, int | None]:
    layer = model.selection.chosen.layer
    names = model.names(layer - 1) if layer else ()
    return {"its bias": None, **numbered(f"from {name}" for name in names)}


def columns(model: Playground) -> dict[str, str]:
    return {name: name for name in model.draft.found.columns} if model.draft.found else {}


def features(model: Playground) -> dict[str, str]:
    return {name: name for name in columns(model) if name != model.draft.target}


def row_number(text: str) -> int | str | None:
    text = text.strip()
    if text.lower() in ("none", "0"):
        return False
    return int(text) if text.isdecimal() else text or None


def catalogue() -> dict[str, list[Control]]:
    """The controls under each title. They make no widgets until they are attached."""
    return {
        BUTTONS: [
            Play(),
            Button("train_burst", "+1 epoch"),
            Button("reset", "Reset"),
            Button("pin", "Pin"),
            Button("unpin", "Unpin"),
        ],
        MAIN: [
            Choice("shape", "Data", shapes),
            Slider("depth", "Hidden layers", 0, DEEPEST),
            Notches("width", "Width", widths),
            Choice("activation", "Activation", activations),
            DIALS["rate"](),
            Slider("moment", "Look back", 0, MOMENTS),
        ],
        "Points": [
            Slider("classes", "Classes", 2, MOST_CLASSES),
            Steps("points", "How many", [10, 25, 50, 75, 100, 150, 200, 300]),
            Steps("noise", "Noise", [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6]),
            Steps("sweep", "Sweep", [1, 2, 3, 4, 5, 6, 8, 10, 12]),
            Notches("held_out", "Training share", shares),
            Button("new_data", "New data"),
            Choice("brush", "A click", brushes),
            Number("pen_x1", "Or at x₁"),
            Number("pen_x2", "and x₂"),
            Button("edit_point_at_pen", "Click there"),
            Button("undo_points", "Undo clicks"),
        ],
        "Network": [
            Ticks("inputs", "Inputs", INPUT_NAMES),
            *(Slider(name, f"Layer {name[-1]}", 1, WIDEST) for name in LAYERS),
            Menu("start", "Start", STARTS),
            DIALS["scale"](),
            Steps("seed", "Seed", range(10)),
        ],
        "Training": [
            DIALS["optimizer"](),
            Steps("batch_size", "Batch size", [2**n for n in range(LARGEST_BATCH.bit_length())]),
            Steps("l1", "L1", L2S),
            *(DIALS[name]() for name in ("l2", "dropout", "patience", "speed")),
            Menu("view", "Large picture", VIEWS),
            Button("one_batch", "+1 batch"),
        ],
        "Weights": [
            Choice("layer", "Layer", layers),
            Choice("neuron", "Neuron", lambda model: numbered(model.names(model.get("layer")))),
            Choice("source", "Weight", sources),
            Number("weight", "Value"),
            Switch("enlarge", "Enlarge it"),
        ],
        "Your table": [
            Upload("table", "Open a CSV or xlsx file"),
            Choice("target", "Target", columns),
            Several("features", "Features", features),
            Menu("kind", "Kind", KINDS),
            Menu("decimal", "Decimal", DECIMALS),
            Words("encoding", "Encoding", lambda text: text.strip() or None),
            Words("sheet", "Sheet", lambda text: text or None),
            Words("header_row", "Header row", row_number),
            Button("discard_draft", "Discard"),
        ],
        "Predict": [
            RowForm("new_row", "A new row"),
            Printout("prediction", "The prediction", lambda m: m.new_row.prediction(m.net)),
        ],
        "Save": [Words("file_name", "File name"), Button("save", "Save it")],
        "Show the call": [
            Printout("call", "The call for these settings", lambda m: call_for(m.settings))
        ],
    }


def applies(model: Playground) -> dict[str, bool]:
    """Whether each control that is sometimes pointless has a point just now."""
    settings, drawn = model.settings, model.settings.drawn
    return {
        **dict.fromkeys(["points", "noise", *GROUPS["added"]], drawn),
        **dict.fromkeys(["target", "features", "kind", "decimal"], bool(model.draft.found)),
        **dict.fromkeys(
            ["encoding", "sheet", "header_row"], isinstance(model.draft.table, str | tuple)
        ),
        **dict.fromkeys(["inputs", "enlarge", "view"], model.data.has_plane),
        **dict.fromkeys(["source", "weight"], model.selection.chosen.layer > 0),
        **{name: place < len(settings.layers) for place, name in enumerate(LAYERS)},
        "classes": drawn and model.data.classes > 0,
        "sweep": settings.shape == "spiral",
        "discard_draft": model.draft is not settings.table,
        "unpin": bool(model.pins),
    }


# What `hide` and `show` call the controls that are not named after their keyword.
GROUPS = {
    "step": ["train_burst", "one_batch"],
    "layers": ["depth", "width", *LAYERS],
    "pin": ["pin", "unpin"],
    "look_back": ["moment"],
    "data_seed": ["new_data"],
    "added": ["brush", "pen_x1", "pen_x2", "edit_point_at_pen", "undo_points"],
    "weights": [control.name for control in catalogue()["Weights"]],
    "table": [control.name for control in catalogue()["Your table"]],
    "predict": ["new_row", "prediction"],
    "save": ["file_name", "save"],
}


def offered(settings: Settings) -> dict[str, list[Control]]:
    """The catalogue, less what is hidden. With `show`, only those dials, and none folded away."""
    places = catalogue()
    grouped = {name for group in GROUPS.values() for name in group}
    names = {c.name: [c.name] for each in places.values() for c in each if c.name not in grouped}
    names |= GROUPS | {"depth": ["depth"], "width": ["width"]}
    names |= {title: [c.name for c in places[title]] for title in list(places)[2:]}

    def named(chosen: Any) -> list[str]:
        return [name for each in chosen or () for name in choose(each, "control", names)]

    if settings.show is not None:
        every = {c.name: c for title in list(places)[1:] for c in places[title]}
        shown = [every[name] for name in dict.fromkeys(named(settings.show)) if name in every]
        places = {BUTTONS: places[BUTTONS], MAIN: shown}
    hidden = named(settings.hide)
    return {title: [c for c in each if c.name not in hidden] for title, each in places.items()}
