import math

import numpy as np

from tests.support.answers import right, wrong


@right("weighted_sum")
def with_a_loop(x, w, b):
    for value, weight in zip(x, w):
        b += value * weight
    return b


right("weighted_sum")(lambda x, w, b: float(np.sum(x * w)) + b)
right("weighted_sum")(lambda inputs, weights, bias: bias + np.dot(weights, inputs))
wrong("weighted_sum", "bias_for_each_input")(lambda x, w, b: sum(p * q + b for p, q in zip(x, w)))
wrong("weighted_sum")(lambda x, w, b: np.mean(x * w) + b)
wrong("weighted_sum")(lambda x, w, b: x @ w - b)

right("sigmoid")(lambda z: np.exp(z) / (1 + np.exp(z)))
right("sigmoid")(lambda z: (1 + np.tanh(z / 2)) / 2)
right("sigmoid")(lambda z: (1 + math.e**-z) ** -1)
wrong("sigmoid", "sign_flipped")(lambda z: np.exp(-z) / (1 + np.exp(-z)))
wrong("sigmoid", "flat_arrays_only")(lambda z: np.array([1 / (1 + math.exp(-t)) for t in z]))
wrong("sigmoid", "rounded_e")(lambda z: 1 / (1 + 2.718**-z))
wrong("sigmoid")(lambda z: np.clip(z, 0, 1))

right("neuron")(lambda x, w, b: [1 / (1 + math.exp(-(row @ w + b))) for row in x])
right("neuron")(lambda x, w, b: 1 / (1 + np.exp(-(x * w).sum(axis=1) - b)))
right("neuron")(lambda x, w, b: 1 / (1 + np.exp(-(w @ x.T + b))))
wrong("neuron", "wrong_axis")(lambda x, w, b: 1 / (1 + np.exp(-np.sum(w * x, 0) - b)))
wrong("neuron", "bias_backwards")(lambda x, w, b: 1 / (1 + np.exp(-x @ w + b)))
wrong("neuron")(lambda x, w, b: x @ w + b > 0)
wrong("neuron", "bias_after_squash")(lambda x, w, b: b + 1 / (1 + np.exp(-x @ w)))

wrong("weighted_sum")(lambda x, w, b: round(x @ w + b, 2))
wrong("weighted_sum")(lambda x, w, b: round(x @ w + b, 4))
wrong("sigmoid", "no_brackets")(lambda z: 1 + np.exp(-z))


@wrong("weighted_sum", "first_input_only")
def return_indented_too_far(x, w, b):
    for value, weight in zip(x, w):
        b += value * weight
        return b


@wrong("weighted_sum", "last_input_only")
def total_overwritten(x, w, b):
    for value, weight in zip(x, w):
        total = value * weight
    return total + b
