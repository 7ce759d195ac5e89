import math

import numpy as np

from tests.support.answers import right, wrong

right("parameter_count")(lambda s: sum((s[i] + 1) * s[i + 1] for i in range(len(s) - 1)))
right("parameter_count")(lambda s: np.dot(s[:-1], s[1:]) + np.sum(s[1:]))
right("parameter_count")(lambda s: sum(np.ones((a + 1, b)).size for a, b in zip(s, s[1:])))
wrong("parameter_count", "weights_only")(lambda s: np.dot(s[:-1], s[1:]))
wrong("parameter_count", "bias_for_each_input")(
    lambda s: sum(s[i] * (s[i + 1] + 1) for i in range(len(s) - 1))
)
wrong("parameter_count")(lambda s: sum(s))


@right("sparse_losses")
def row_by_row(logits, labels):
    losses = []
    for row, label in zip(logits.tolist(), labels):
        top = max(row)
        losses.append(top + math.log(sum(math.exp(z - top) for z in row)) - row[label])
    return losses


@right("sparse_losses")
def with_one_hot_rows(logits, labels):
    z = logits - logits.max(axis=1)[:, None]
    log_p = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
    return -(np.eye(z.shape[1])[labels] * log_p).sum(axis=1)


right("sparse_losses")(lambda z, y: np.logaddexp.reduce(z, axis=1) - z[range(len(y)), y])


@wrong("sparse_losses", "through_probabilities")
def softmax_and_then_log(logits, labels):
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return [-np.log(row[label] / row.sum()) for row, label in zip(powers, labels)]


wrong("sparse_losses", "overflows")(lambda z, y: np.log(np.exp(z).sum(1)) - z[range(len(y)), y])
wrong("sparse_losses", "averaged")(
    lambda z, y: np.mean(np.logaddexp.reduce(z, axis=1) - z[range(len(y)), y])
)
wrong("sparse_losses", "whole_columns")(
    lambda z, y: np.logaddexp.reduce(z, axis=1, keepdims=True) - z[:, y]
)
wrong("sparse_losses", "whole_columns_flat")(
    lambda z, y: np.logaddexp.reduce(z - z.max(1)[:, None], 1) - (z - z.max(1)[:, None])[:, y]
)
wrong("sparse_losses", "half_lowered")(
    lambda z, y: np.logaddexp.reduce(z - z.max(1)[:, None], 1) - z[range(len(y)), y]
)
wrong("sparse_losses")(lambda z, y: np.logaddexp.reduce(z, axis=1) - y)
wrong("sparse_losses", "through_probabilities")(
    lambda z, y: np.log(np.exp(z - z[range(len(y)), y][:, None]).sum(axis=1))
)

right("confusion_matrix")(lambda y, p, k: np.eye(k)[y].T @ np.eye(k)[p])
right("confusion_matrix")(lambda y, p, k: np.bincount(y * k + p, minlength=k * k).reshape(k, k))
right("confusion_matrix")(
    lambda y, p, k: [[np.sum((y == i) & (p == j)) for j in range(k)] for i in range(k)]
)


@wrong("confusion_matrix", "counts_once")
def all_at_once(labels, predicted, classes):
    counts = np.zeros((classes, classes))
    counts[labels, predicted] += 1
    return counts


@wrong("confusion_matrix", "one_row_shared")
def one_row_shared(labels, predicted, classes):
    counts = [[0] * classes] * classes
    for label, guess in zip(labels, predicted):
        counts[label][guess] += 1
    return counts


wrong("confusion_matrix", "transposed")(lambda y, p, k: np.eye(k)[p].T @ np.eye(k)[y])
wrong("confusion_matrix", "every_pairing")(
    lambda y, p, k: sum(np.outer(np.eye(k)[i], np.eye(k)[j]) for i in y for j in p)
)


@wrong("confusion_matrix", "first_example_only")
def returns_from_the_loop(labels, predicted, classes):
    counts = np.zeros((classes, classes))
    for label, guess in zip(labels, predicted):
        counts[label, guess] += 1
        return counts
