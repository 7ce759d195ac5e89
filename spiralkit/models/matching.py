"""Making a network and its datasets agree: the same columns, classes and units, found by name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spiralkit.arguments import Array
from spiralkit.datasets import Dataset
from spiralkit.datasets.encoding import Encoding
from spiralkit.models.predictor import Predictor
from spiralkit.models.scaling import Scaling, is_unit_sized
from spiralkit.models.targets import SQUARED, targets_for
from spiralkit.tables.messages import listed


def adapt(
    net: Predictor, train: Dataset, val: Dataset | None, loss: str
) -> tuple[Dataset, Dataset | None]:
    """Tell a network what it is about to learn, and return the data as matched to it.

    Trained weights depend on the names and units that they were trained with, so those stay.
    Data that does not fit the network changes nothing.
    """
    if len(train.class_names) == 1 and loss != SQUARED and not net.is_trained:
        raise ValueError(
            f"The training data has only one class, {listed(train.class_names)}, so there is "
            "nothing to tell apart. It needs two or more."
        )
    known, new = (net.encodings, net.class_names), (train.encodings, train.class_names)
    first, second = (known, new) if net.is_trained else (new, known)
    encodings, classes = first[0] or second[0], first[1] or second[1]
    if loss == SQUARED and _as_numbers(classes) is not None:
        classes = ()
    train = matched(train, encodings, classes, loss)
    val = val and matched(val, encodings, classes, loss)
    for data in filter(None, (train, val)):
        net.check_width(data.x)
        targets_for(net, data.y, loss)

    net.encodings, net.class_names, net.loss_name = encodings, classes, loss
    if not net.is_trained:
        net.inputs.scaling = net.inputs.scaling or _scaling(train.x, train.needs_scaling)
    if loss == SQUARED and not net.is_trained:
        y = train.y.reshape(len(train), -1)
        net.target_scaling = net.target_scaling or _scaling(y, train.needs_scaling)
    return train, val


def _scaling(table: Array, wanted: bool | None) -> Scaling | None:
    return Scaling.of(table) if wanted or (wanted is None and not is_unit_sized(table)) else None


def matched(
    data: Dataset, encodings: tuple[Encoding, ...], classes: tuple[str, ...], loss: str
) -> Dataset:
    """Return the data with these columns and these class numbers, wherever both have names."""
    if encodings and data.encodings and data.encodings != encodings:
        names = tuple(name for each in encodings for name in each.feature_names)
        data = replace(data, x=_features(data, encodings), feature_names=names, encodings=encodings)
    if loss == SQUARED:  # A file with few different amounts in it may have been read as classes.
        values = _as_numbers(data.class_names)
        return data if values is None else replace(data, y=values[data.y], class_names=())
    if not classes or classes == data.class_names:
        return data
    present, places = np.unique(data.y, return_inverse=True)
    if data.class_names:
        labels = [data.class_names[int(number)] for number in present]
    elif data.target_name:  # And a short file of numbered classes may have been read as amounts.
        labels = [f"{value:.15g}" for value in present]
    else:
        return data
    numbers, unknown = _places(labels, classes)
    if unknown:
        raise ValueError(
            f"The data has class {listed(unknown)}, which is not among the classes being "
            f"learned: {listed(classes)}. Check the spelling, or train on examples of it."
        )
    return replace(data, y=np.array(numbers)[places], class_names=classes)


def _features(data: Dataset, encodings: tuple[Encoding, ...]) -> Array:
    if data.table is not None:  # By itself, it may have found other categories or left columns out.
        return data.table.encode(encodings)[data.table_rows]
    wanted = [name for each in encodings for name in each.feature_names]
    places, missing = _places(wanted, data.feature_names)
    if missing:
        raise ValueError(
            f"The data has no column {listed(missing)}, which the network takes. "
            f"Its columns are {listed(data.feature_names)}."
        )
    return data.x[:, places]


def _places(wanted: Sequence[str], names: Sequence[str]) -> tuple[list[int], list[str]]:
    """Find each name, in other capitals if need be. Return the places, and the names not found."""
    loose = {name.casefold(): place for place, name in enumerate(names)}
    exact = {name: place for place, name in enumerate(names)}
    places = [exact.get(name, loose.get(name.casefold(), -1)) for name in wanted]
    return places, [name for name, place in zip(wanted, places) if place < 0]


def _as_numbers(class_names: tuple[str, ...]) -> Array | None:
    try:
        return np.array(class_names, dtype=float) if class_names else None
    except ValueError:
        return None
