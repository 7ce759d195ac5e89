import math

import numpy as np

from tests.support.answers import right, wrong


def squash(z):
    return 1 / (1 + np.exp(-z))


right("binary_accuracy")(lambda z, y: sum(int(a > 0) == b for a, b in zip(z, y)) / len(y))
right("binary_accuracy")(lambda z, y: 1 - np.abs(np.where(z > 0, 1, 0) - y).mean())
right("binary_accuracy")(lambda z, y: ((squash(z) > 0.5) == y).sum() / len(z))
wrong("binary_accuracy", "cut_at_half")(lambda z, y: (np.where(z > 0.5, 1, 0) == y).mean())
wrong("binary_accuracy", "share_wrong")(lambda z, y: np.abs((z > 0) - y).mean())
wrong("binary_accuracy", "no_brackets")(lambda z, y: np.mean(z > 0 == y))


@right("binary_cross_entropy")
def one_at_a_time(logits, y):
    total = 0
    for z, label in zip(logits, y):
        total += np.logaddexp(0, -z) if label == 1 else np.logaddexp(0, z)
    return total / len(y)


@wrong("binary_cross_entropy", "through_probability")
def from_the_textbook(logits, y):
    p = squash(logits)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@wrong("binary_cross_entropy", "math_overflows")
def with_math(logits, y):
    return np.mean([math.log(1 + math.exp(-z if label else z)) for z, label in zip(logits, y)])


right("binary_cross_entropy")(lambda z, y: np.mean(np.logaddexp(0, z) - y * z))
right("binary_cross_entropy")(
    lambda z, y: np.mean(y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z))
)
wrong("binary_cross_entropy", "all_labelled_one")(lambda z, y: np.logaddexp(0, -z).mean())
wrong("binary_cross_entropy", "all_labelled_zero")(lambda z, y: np.logaddexp(0, z).mean())
wrong("binary_cross_entropy", "label_for_sign")(lambda z, y: np.logaddexp(0, -y * z).mean())


@right("neuron_gradient")
def column_by_column(x, y, w, b):
    dz = squash(x @ w + b) - y
    return [np.mean(dz * x[:, i]) for i in range(len(w))], np.mean(dz)


@right("neuron_gradient")
def peach_by_peach(x, y, w, b):
    dw, db = 0, 0
    for row, label in zip(x, y):
        dz = squash(row @ w + b) - label
        dw, db = dw + dz * row, db + dz
    return dw / len(x), db / len(x)


def errors(x, y, w, b):
    return squash(x @ w + b) - y


right("neuron_gradient")(lambda x, *a: (errors(x, *a) @ x / len(x), errors(x, *a).mean()))
wrong("neuron_gradient", "weights_summed")(lambda x, *a: (errors(x, *a) @ x, errors(x, *a).mean()))
wrong("neuron_gradient")(lambda x, *a: (np.mean(errors(x, *a) * x), errors(x, *a).mean()))
wrong("neuron_gradient", "averaged_too_soon")(
    lambda x, *a: (errors(x, *a).mean() * x.mean(0), errors(x, *a).mean())
)
wrong("neuron_gradient", "along_the_rows")(
    lambda x, *a: (np.mean(errors(x, *a) * x, axis=0), errors(x, *a).mean())
)
wrong("neuron_gradient", "one_number")(
    lambda x, *a: (np.mean(x.T @ errors(x, *a)), errors(x, *a).mean())
)
wrong("neuron_gradient", "verdict_for_p")(
    lambda x, y, w, b: (((x @ w > -b) - y) @ x / len(x), np.mean((x @ w > -b) - y))
)
wrong("binary_accuracy", "only_ones")(lambda z, y: np.sum((z > 0) & (y == 1)) / len(y))
wrong("binary_cross_entropy", "one_decision")(lambda z, y: np.mean(np.logaddexp(0, -z if y else z)))
wrong("binary_cross_entropy", "one_decision_not_averaged")(
    lambda z, y: np.logaddexp(0, z) if y == 0 else np.logaddexp(0, -z)
)


@right("neuron_gradient")
def by_nudging(x, y, w, b):
    def rise(w_nudge, b_nudge):
        return one_at_a_time(x @ (w + w_nudge) + b + b_nudge, y) - one_at_a_time(x @ w + b, y)

    return [rise(nudge, 0) / 0.0001 for nudge in 0.0001 * np.eye(len(w))], rise(0, 0.0001) / 0.0001
