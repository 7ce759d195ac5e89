"""Lesson 20: watch filters being learnt."""

from typing import Any

import numpy as np

from spiralkit.exercises.worksheet import Function
from spiralkit.labs.controls import Control, Menu, Slider
from spiralkit.labs.lab import Lab
from spiralkit.labs.trainer import trainer_lab
from spiralkit.lessons._shared.convolution import convolution
from spiralkit.lessons._shared.paced import curve
from spiralkit.nn.autograd import Tensor
from spiralkit.plots.images import Sheet, pictures
from spiralkit.plots.lines import Lines, Series, epoch_span
from spiralkit.plots.marks import Lettering, Tiles, signed_palette
from spiralkit.plots.panel import Panel

from ._learning import NETWORKS, SLID, DigitLearning, exams
from ._maps import each_largest, signed_shades
from .exercises import STEADY_READER

SHOWN = 8  # filters, or else neurons


class Accuracies(Lines[DigitLearning]):
    def __init__(self) -> None:
        super().__init__(self.percentages, "Validation accuracy, %", "epoch")

    def percentages(self, model: DigitLearning) -> Series:
        centred, slid = model.marks.train_accuracy, model.marks.val_accuracy
        return {"centred": curve(centred, 100), f"slid {SLID} pixels": curve(slid, 100)}

    def setup(self, model: DigitLearning) -> None:
        super().setup(model)
        for line in self.lines:
            line.set(marker="o", markersize=6, markevery=[-1], clip_on=False)

    def update(self, model: DigitLearning) -> None:
        self.limits = (0, epoch_span(model.marks.epochs, least=20)), (0, 100)
        super().update(model)


class FirstLayer(Sheet[DigitLearning]):
    """Each filter above its map of one digit; or, for a dense network, some neurons' weights."""

    title = "The first layer"

    def setup(self, model: DigitLearning) -> None:
        super().setup(model)
        self.weights = Tiles(self.axes, signed_palette(self.theme), smooth=False)
        self.caption = Lettering(self.axes, self.theme.soft, min(12, self.size[0] / 18), align=0)
        top = self.size[1] - 20
        self.neuron_boxes, boxes = self.grid(top, 0, 2, 4), self.grid(top, 0, 4, 4)
        rows = boxes.reshape(2, 2, 4, 4)
        inset = (boxes[0, 2] - boxes[0, 0]) // 6 * np.array([1, 0, -1, -2])
        self.filter_boxes, self.map_boxes = rows[:, 0] + inset, rows[:, 1]
        val = exams()[0]
        self.digit = pictures(val.x[np.argmax(val.y == 3)])[None].astype(np.float32)

    def update(self, model: DigitLearning) -> None:
        w: Any = model.net.weights
        if model.network == "convolutional":
            weights, boxes = w["W1"][:, 0], self.filter_boxes
            scores = convolution(self.digit, Tensor(w["W1"])).data[0]
            maps = np.maximum(scores + w["b1"][:, None, None], 0)
            self.images.show(maps / each_largest(maps).clip(min=1e-6), self.map_boxes)
            caption = "each filter, above its map of a 3"
        else:
            weights, boxes = pictures(w[0].T[:SHOWN]), self.neuron_boxes
            self.images.show(pictures([]), [])
            caption = f"the weights of {SHOWN} neurons"
        self.weights.show(signed_shades(weights, each_largest(weights)), boxes)
        self.caption.write((0, self.size[1] - 7), [caption])


def learning_filters(shift_randomly: Function | None = None) -> Lab:
    """Train a network on the digits. If you give a `shift_randomly`, it moves every batch."""
    model = DigitLearning(own_shift=shift_randomly, shifts=SLID if shift_randomly else 0)
    dials: list[str | Control] = [Menu("network", "Network", list(NETWORKS)), "seed"]
    if shift_randomly:
        dials.insert(1, Slider("shifts", "Largest shift", 0, 4))
        model.goal = STEADY_READER
    panels: list[Panel[DigitLearning]] = [Accuracies(), FirstLayer()]
    description = "Accuracy on centred and on slid digits, beside the first layer's weights"
    return trainer_lab(model, dials, None, panels, description)
