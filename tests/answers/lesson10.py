import math

import numpy as np

from tests.support.answers import right, wrong

right("one_hot")(lambda labels, classes: np.eye(classes)[labels])
right("one_hot")(lambda labels, classes: labels[:, None] == np.arange(classes))
right("one_hot")(lambda labels, classes: [[int(k == n) for k in range(classes)] for n in labels])
wrong("one_hot", "classes_from_labels")(lambda labels, classes: np.eye(max(labels) + 1)[labels])
wrong("one_hot", "on_its_side")(lambda labels, classes: np.eye(classes)[:, labels])
wrong("one_hot", "first_only")(lambda ls, n: [np.eye(n)[ls[0]], *np.zeros((len(ls) - 1, n))])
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


def powers(z, pick=np.max):
    return np.exp(z - pick(z, axis=1, keepdims=True))


wrong("softmax", "mean_taken_off")(
    lambda z: powers(z, np.mean) / powers(z, np.mean).sum(1)[:, None]
)
wrong("softmax")(lambda z: np.exp(z - z[:, :1]) / np.exp(z - z[:, :1]).sum(1)[:, None])
wrong("softmax", "rows_shifted_one_total")(lambda z: powers(z) / powers(z).sum())
wrong("softmax", "top_only_shifted")(lambda z: powers(z) / np.exp(z).sum(axis=1, keepdims=True))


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
wrong(loss, "floor_at_12_places")(
    lambda z, y: -np.log(turned_on_its_side(z)[y == 1] + 1e-12).mean()
)
wrong(loss, "floor_at_8_places")(
    lambda z, y: -np.sum(y * np.log(turned_on_its_side(z) + 1e-8)) / len(y)
)
wrong(loss, "one_total")(
    lambda z, y: np.mean(np.log(powers(z).sum()) - (z - z.max(axis=1)[:, None])[y == 1])
)
wrong(loss)(lambda z, y: np.mean(np.log(np.exp(z - z[:, :1]).sum(1)) - (z - z[:, :1])[y == 1]))
wrong(loss, "log_of_zero")(lambda z, y: np.log(np.exp(z - z[y == 1][:, None]).sum(1)).mean())


@wrong("softmax", "whole_numbers")
def into_zeros_like(logits):
    probs = np.zeros_like(logits)
    for place, row in enumerate(logits):
        probs[place] = np.exp(row - row.max()) / np.exp(row - row.max()).sum()
    return probs
