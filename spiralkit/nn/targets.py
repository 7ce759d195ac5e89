"""From a dataset's `y` to the table that a loss compares with the network's outputs."""

import numpy as np

from spiralkit.arguments import Array


def as_targets(y: Array, outputs: int, loss: str) -> Array:
    """Return `y` with shape (examples, outputs), or say why it does not suit this loss."""
    if loss == "softmax_cross_entropy":
        return one_hot(y, outputs)
    targets = y.reshape(len(y), -1)
    if targets.shape[1] != outputs:
        raise ValueError(
            f"y has {targets.shape[1]} value(s) an example, but the network has {outputs} "
            f"output(s). For {loss}, make the last size {targets.shape[1]}."
        )
    if loss == "binary_cross_entropy" and not np.isin(targets, (0, 1)).all():
        raise ValueError(
            "binary_cross_entropy needs labels that are all 0 or 1. For more classes, use "
            "softmax_cross_entropy with one output a class."
        )
    return targets


def one_hot(labels: Array, classes: int) -> Array:
    """Turn label 1 of 3 into the row [0, 1, 0]."""
    if classes == 1:
        raise ValueError(
            "Softmax needs one output a class, and this network has only one. Add outputs, or "
            "pass loss='binary_cross_entropy' (yes or no) or loss='squared_error' (a quantity)."
        )
    if labels.ndim != 1:
        raise ValueError(
            f"y needs one class number an example, but its shape is {labels.shape}. "
            "Use y.ravel() for a column, or y.argmax(axis=1) for one-hot rows."
        )
    if (labels % 1).any():
        raise ValueError("Labels must be whole numbers. For a quantity, pass loss='squared_error'.")
    if labels.min() < 0 or labels.max() >= classes:
        raise ValueError(
            f"The labels run from {labels.min():g} to {labels.max():g}, but {classes} outputs "
            f"stand for classes 0 to {classes - 1}. Count from 0, with one output a class."
        )
    return labels[:, None] == np.arange(classes)
