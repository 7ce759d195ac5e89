import math

import numpy as np

from tests.support.answers import right, wrong

right("one_hot")(lambda labels, classes: np.eye(classes)[labels])
right("one_hot")(lambda labels, classes: labels[:, None] == np.arange(classes))
right("one_hot")(lambda labels, classes: [[int(k == n) for k in range(classes)] for n in labels])
wrong("one_hot", "classes_from_labels")(lambda labels, classes: np.eye(max(labels) + 1)[labels])
wrong("one_hot", "on_its_side")(lambda labels, classes: np.eye(classes)[:, labels])
wrong("one_hot")(lambda labels, classes: np.eye(len(set(labels)))[labels])


@right("softmax")
def row_by_row(logits):
    rows = [[math.exp(z - max(row)) for z in row] for row in logits]
    return [[power / sum(row) for power in row] for row in rows]


@right("softmax")
def turned_on_its_side(logits):
    powers = np.exp(logits.T - logits.max(axis=1))
    return (powers / powers.sum(axis=0)).T


right("softmax")(lambda z: np.exp(z - np.logaddexp.reduce(z, axis=-1)[:, None]))
wrong("softmax", "overflows")(lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True))
wrong("softmax", "down_columns")(lambda z: np.exp(z) / np.exp(z).sum(axis=0))
wrong("softmax", "one_total")(lambda z: np.exp(z) / np.exp(z).sum())
wrong("softmax", "unshifted_and_not_kept")(lambda z: np.exp(z) / np.exp(z).sum(axis=1))


@wrong("softmax")
def shifts_by_the_mean(logits):
    powers = np.exp(logits - logits.mean(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@right("softmax_cross_entropy")
def one_example_at_a_time(logits, y):
    total = 0
    for row, label in zip(logits, y):
        total += max(row) + math.log(sum(math.exp(z - max(row)) for z in row)) - row @ label
    return total / len(y)


@right("softmax_cross_entropy")
def log_probabilities(logits, y):
    z = logits - logits.max(axis=1)[:, None]
    return -np.sum(y * (z - np.log(np.exp(z).sum(axis=1))[:, None])) / len(y)


loss = "softmax_cross_entropy"
right(loss)(lambda z, y: (np.logaddexp.reduce(z, axis=1) - z[y == 1]).mean())
wrong(loss, "log_of_zero")(lambda z, y: -np.log(turned_on_its_side(z)[y == 1]).mean())
wrong(loss, "mean_of_entries")(lambda z, y: -np.mean(y * np.log(turned_on_its_side(z))))
wrong(loss)(lambda z, y: -np.log(turned_on_its_side(z)[y == 1] + 1e-12).mean())
