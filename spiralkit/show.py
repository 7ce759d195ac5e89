"""Still pictures for a notebook, drawn by the same panels as the labs."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.models.trainer import Trainer
from spiralkit.plots.images import LayerValues, Page, Specimens
from spiralkit.plots.lines import Curves, Lines
from spiralkit.plots.panel import Panel
from spiralkit.plots.picture import Picture
from spiralkit.plots.points import Points
from spiralkit.plots.regions import Regions
from spiralkit.plots.still import RATIO, Still

__all__ = ["digits", "layers", "lines", "points", "regions", "training"]


def points(train: Dataset, val: Dataset | None = None, title: str = "The data") -> Still:
    """Show labelled points in the plane."""
    model = SimpleNamespace(train=train, val=val)
    return panels([Points(title)], model, f"{title}: labelled points in the plane", width=380)


def regions(
    net: Any, train: Dataset, val: Dataset | None = None, title: str = "Predicted class"
) -> Still:
    """Shade the plane by predicted class. `net` is a network, or any function that gives logits."""
    model = SimpleNamespace(net=net, train=train, val=val)
    return panels([Regions(title)], model, f"{title}: the plane, shaded by class", width=380)


def training(trainer: Trainer) -> Still:
    """Show a run's loss curves and, if its classes lie in a plane, the regions it has learned."""
    if trainer.train.x.shape[1] != 2 or not trainer.history.train_accuracy:
        return panels([Curves()], trainer, "The loss, epoch by epoch", width=480)
    return panels([Regions(), Curves()], trainer, "The predicted regions, beside the loss curves")


def lines(
    x: Any,
    ys: Mapping[str, Any],
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    log: str = "",
    dots: bool = False,
) -> Still:
    """Draw each of `ys` against `x`. `log` names axes in powers of ten: "x", "y" or "xy"."""
    across: Array = np.asarray(x, dtype=float)
    for label, y in ys.items():
        if np.shape(y) != across.shape:
            raise ValueError(f"{label!r} has shape {np.shape(y)}, but x has shape {across.shape}.")
    series = {label: (across, np.asarray(y, dtype=float)) for label, y in ys.items()}
    title = title or " and ".join(ys)
    ends = float(across.min()), float(across.max())
    panel = Lines[None](lambda _: series, title, xlabel, ylabel, ends, (None, None), log, dots)
    return panels([panel], None, f"A graph: {title}", width=520, height=280)


def digits(data: Dataset) -> Still:
    """Show four examples of each digit, or of each class in other images of 28 by 28 pixels."""
    kind = "digit" if "".join(data.class_names) == "0123456789" else "class"
    return panels(
        [Specimens(f"Four of each {kind}")], data, f"Four examples of each {kind}", 612, 270
    )


def layers(x: Array, values: Mapping[str, Array]) -> Still:
    """Show one digit, and then the values that it gives rise to in each of the named layers."""
    row: list[Panel] = [Page("x"), *(LayerValues(*layer) for layer in values.items())]
    description = f"One digit, and bars for its {', '.join(values)}"
    return panels(row, SimpleNamespace(seen=x), description, height=280)


def panels[M](
    row: list[Panel[M]], model: M, description: str, width: int = 760, height: int = 340
) -> Still:
    """Draw any panels once."""
    return Still(Picture(row, height).draw(model, width, ratio=RATIO), description)
