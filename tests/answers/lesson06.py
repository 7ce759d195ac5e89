import numpy as np

from tests.support.answers import right, wrong

right("tanh_backward")(lambda a, da: da - da * a * a)
right("tanh_backward")(lambda a, da: (1 - a) * (1 + a) * da)
right("tanh_backward")(lambda a, da: [d * (1 - row**2) for row, d in zip(a, da)])
wrong("tanh_backward", "tanh_twice")(lambda a, da: da / np.cosh(a) ** 2)
wrong("tanh_backward", "bracket_squared")(lambda a, da: da * (1 - a) ** 2)
wrong("tanh_backward")(lambda a, da: a * (1 - da**2))

right("dense_backward")(lambda x, W, dz: ((dz.T @ x).T, sum(dz), (W @ dz.T).T))
right("dense_backward")(lambda x, W, dz: [np.dot(x.T, dz), np.ones(len(x)) @ dz, np.dot(dz, W.T)])
right("dense_backward")(
    lambda x, W, dz: (sum(map(np.outer, x, dz)), dz.sum(0), [W @ row for row in dz])
)
wrong("dense_backward", "weights_on_their_side")(lambda x, W, dz: (dz.T @ x, dz.sum(0), dz @ W.T))
wrong("dense_backward", "bias_mean")(lambda x, W, dz: (x.T @ dz, sum(dz) / len(x), dz @ W.T))
wrong("dense_backward", "input_first")(lambda x, W, dz: (dz @ W.T, x.T @ dz, sum(dz)))
wrong("dense_backward")(lambda x, W, dz: (x * dz, dz, W * dz))


def forward(x, W1, b1, W2, b2):
    a = np.tanh(x @ W1 + b1)
    return a, 1 / (1 + np.exp(-(a @ W2 + b2)))


@right("backward_pass")
def written_out(x, y, W1, b1, W2, b2):
    a, p = forward(x, W1, b1, W2, b2)
    dlogits = (p - y) / len(y)
    da = dlogits * W2.T
    dz = da - da * a * a
    return dlogits, a.T @ dlogits, dlogits.sum(0), da, dz, x.T @ dz, dz.sum(0)


@right("backward_pass")
def with_nothing_cancelled(x, y, W1, b1, W2, b2):
    a, p = forward(x, W1, b1, W2, b2)
    dlogits = np.where(y == 1, -1 / p, 1 / (1 - p)) * p * (1 - p) / len(x)
    da = np.dot(dlogits, W2.T)
    dz = da / np.cosh(x @ W1 + b1) ** 2
    return [dlogits, (dlogits.T @ a).T, sum(dlogits), da, dz, (dz.T @ x).T, sum(dz)]


@right("backward_pass")
def example_by_example(x, y, W1, b1, W2, b2):
    a, p = forward(x, W1, b1, W2, b2)
    dlogits = [(guess - label) / len(x) for guess, label in zip(p, y)]
    da = [W2 @ each for each in dlogits]
    dz = [each * (1 - row**2) for each, row in zip(da, a)]
    dW2, dW1 = sum(map(np.outer, a, dlogits)), sum(map(np.outer, x, dz))
    return dlogits, dW2, sum(dlogits), da, dz, dW1, sum(dz)


@wrong("backward_pass", "not_divided")
def divides_at_the_end(x, y, W1, b1, W2, b2):
    return [len(x) * part for part in written_out(x, y, W1, b1, W2, b2)]


@wrong("backward_pass", "slope_left_out")
def straight_through(x, y, W1, b1, W2, b2):
    dlogits, dW2, db2, da, *_ = written_out(x, y, W1, b1, W2, b2)
    return dlogits, dW2, db2, da, da, x.T @ da, da.sum(0)


wrong("backward_pass")(lambda *given: written_out(*given)[::-1])
wrong("backward_pass")(lambda x, y, *rest: written_out(x, y.ravel(), *rest))
wrong("backward_pass", "last_bias_left_out")(lambda *given: written_out(*given[:-1], 0))


@wrong("backward_pass", "every_entry_counted")
def size_for_len(x, *rest):
    return [part * len(x) / x.size for part in written_out(x, *rest)]


@wrong("backward_pass", "no_brackets")
def only_the_label_divided(x, y, *rest):
    return [len(x) * part for part in written_out(x, y / len(x), *rest)]


@wrong("backward_pass", "swapped")
def gradient_handed_over_first(x, y, W1, b1, W2, b2):
    dlogits, dW2, db2, da, *_ = written_out(x, y, W1, b1, W2, b2)
    dz = np.tanh(x @ W1 + b1) * (1 - da**2)
    return dlogits, dW2, db2, da, dz, x.T @ dz, dz.sum(0)


@wrong("backward_pass", "divided_late")
def means_at_the_end(x, *rest):
    dlogits, dW2, db2, da, dz, dW1, db1 = written_out(x, *rest)
    return dlogits * len(x), dW2, db2, da * len(x), dz * len(x), dW1, db1


@wrong("backward_pass", "sigmoid_mirrored")
def no_minus_in_the_sigmoid(x, y, W1, b1, W2, b2):
    a = np.tanh(x @ W1 + b1)
    dlogits = (1 / (1 + np.exp(a @ W2 + b2)) - y) / len(x)
    da = dlogits @ W2.T
    dz = da * (1 - a**2)
    return dlogits, a.T @ dlogits, dlogits.sum(0), da, dz, x.T @ dz, dz.sum(0)
