import numpy as np

from tests.support.answers import right, wrong


@right("softmax_cross_entropy_gradient")
def with_a_list(probs, true_class):
    return [p - (k == true_class) for k, p in enumerate(probs)]


@right("softmax_cross_entropy_gradient")
def with_a_copy(p, k):
    gradient = p.copy()
    gradient[k] -= 1
    return gradient


@right("softmax_cross_entropy_gradient")
def with_the_identity(probs, true_class):
    return -(np.eye(probs.size)[true_class] - probs)


@wrong("softmax_cross_entropy_gradient", "changes_input")
def in_place(probs, true_class):
    probs[true_class] -= 1
    return probs


@wrong("softmax_cross_entropy_gradient")
def always_three_classes(probs, true_class):
    return probs - np.eye(3)[true_class]


@wrong("softmax_cross_entropy_gradient")
def the_loss_instead(probs, true_class):
    return -np.log(probs[true_class])


def gradients(W1, b1, W2, b2, x, labels):
    h = np.tanh(np.dot(x, W1) + b1)
    p = np.exp(h @ W2 + b2)
    p /= p.sum(1)[:, None]
    p[range(len(x)), labels] -= 1
    d = np.einsum("nk,jk->nj", p, W2) / np.cosh(x @ W1 + b1) ** 2
    return x.T @ d / len(x), d.mean(0), h.T @ p / len(x), p.mean(0)


@right("training_step")
def means_at_the_end(W1, b1, W2, b2, x, labels, rate):
    return [p - rate * g for p, g in zip((W1, b1, W2, b2), gradients(W1, b1, W2, b2, x, labels))]


@right("training_step")
def one_example_at_a_time(W1, b1, W2, b2, x, labels, rate):
    new = [W1.copy(), b1.copy(), W2.copy(), b2.copy()]
    for row, label in zip(x, labels):
        for array, gradient in zip(new, gradients(W1, b1, W2, b2, row[None], [label])):
            array -= rate * gradient / len(x)
    return tuple(array.tolist() for array in new)


@right("training_step")
def by_nudging(W1, b1, W2, b2, x, labels, rate):
    arrays = [array.astype(complex) for array in (W1, b1, W2, b2)]

    def loss():
        z = np.tanh(x @ arrays[0] + arrays[1]) @ arrays[2] + arrays[3]
        return np.mean(np.log(np.exp(z).sum(1)) - z[range(len(x)), labels])

    new = [array.real.copy() for array in arrays]
    for array, moved in zip(arrays, new):
        for place in np.ndindex(array.shape):
            array[place] += 1e-20j
            moved[place] -= rate * loss().imag / 1e-20
            array[place] -= 1e-20j
    return new


@wrong("training_step", "moved_too_soon")
def layer_by_layer(W1, b1, W2, b2, x, labels, rate):
    a = np.tanh(x @ W1 + b1)
    p = np.exp(a @ W2 + b2)
    d = (p / p.sum(1, keepdims=True) - np.eye(len(b2))[labels]) / len(x)
    W2, b2 = W2 - rate * a.T @ d, b2 - rate * d.sum(0)
    d = d @ W2.T * (1 - a * a)
    return W1 - rate * x.T @ d, b1 - rate * d.sum(0), W2, b2


@wrong("training_step", "gradients_returned")
def returns_the_gradients(W1, b1, W2, b2, x, labels, rate):
    return gradients(W1, b1, W2, b2, x, labels)


@wrong("training_step")
def weights_only(W1, b1, W2, b2, x, labels, rate):
    return means_at_the_end(W1, b1, W2, b2, x, labels, rate)[::2]


@wrong("training_step", "rate_left_out")
def whole_gradient(W1, b1, W2, b2, x, labels, rate):
    return means_at_the_end(W1, b1, W2, b2, x, labels, 1)


def softmax(z, axis=1):
    powers = np.exp(z - z.max(1)[:, None])
    return powers / powers.sum(axis, keepdims=True)


def step_with(error, use_b1=True, use_b2=True):
    """A step that is right, apart from its forward pass or its `error(logits, one-hot rows)`."""

    def step(W1, b1, W2, b2, x, labels, rate):
        a = np.tanh(x @ W1 + use_b1 * b1)
        d2 = rate * error(a @ W2 + use_b2 * b2, np.eye(len(b2))[labels]) / len(x)
        d1 = d2 @ W2.T * (1 - a * a)
        return W1 - x.T @ d1, b1 - d1.sum(0), W2 - a.T @ d2, b2 - d2.sum(0)

    return step


right("training_step")(step_with(lambda z, y: softmax(z) - y))
wrong("training_step", "b1_left_out")(step_with(lambda z, y: softmax(z) - y, use_b1=False))
wrong("training_step", "b2_left_out")(step_with(lambda z, y: softmax(z) - y, use_b2=False))
wrong("training_step", "one_pie_lowered")(step_with(lambda z, y: softmax(z, None) - y))
wrong("training_step", "sigmoid_for_softmax")(step_with(lambda z, y: 1 / (1 + np.exp(-z)) - y))
wrong("training_step", "class_numbers_subtracted")(
    step_with(lambda z, y: softmax(z) - y.argmax(1)[:, None])
)
