import numpy as np

from tests.support.answers import right, wrong

right("dense")(lambda x, W, b: b + np.dot(x, W))
right("dense")(lambda x, W, b: (W.T @ x.T).T + b)
right("dense")(lambda x, W, b: [[row @ w + bias for w, bias in zip(W.T, b)] for row in x])
wrong("dense", "rows_as_neurons")(lambda x, W, b: (W @ x.T).T + b)
wrong("dense")(lambda x, W, b: x @ (W + b))
wrong("dense")(lambda x, W, b: (x @ W).sum(axis=1) + b)


@right("forward_pass")
def counting(x, weights, biases):
    for i in range(len(weights)):
        x = x @ weights[i] + biases[i]
        if i < len(weights) - 1:
            x = np.tanh(x)
    return x


@right("forward_pass")
def keeping_the_last_score(x, weights, biases):
    for W, b in zip(weights, biases):
        z = x @ W + b
        x = np.tanh(z)
    return z


@right("forward_pass")
def calling_itself(x, weights, biases):
    z = x @ weights[0] + biases[0]
    return calling_itself(np.tanh(z), weights[1:], biases[1:]) if weights[1:] else z


@wrong("forward_pass", "last_squashed")
def every_layer_alike(x, weights, biases):
    for W, b in zip(weights, biases):
        x = np.tanh(x @ W + b)
    return x


wrong("forward_pass", "two_layers_only")(lambda x, W, b: np.tanh(x @ W[0] + b[0]) @ W[1] + b[1])
wrong("forward_pass", "never_passed_on")(lambda x, Ws, bs: [x @ W + b for W, b in zip(Ws, bs)][-1])

right("xor_by_hand")(lambda: ([[3, -3], [-3, 3]], [-3, -3], [[1], [1]], [1]))
right("xor_by_hand")(lambda: ([[1, -1], [1, -1]], [1, 1], [[5], [5]], [-4]))
right("xor_by_hand")(lambda: [np.full((2, 2), 4), np.array([2, -2]), np.array([[2], [-2]]), [-2]])
wrong("xor_by_hand", "always_on")(lambda: ([[1, 1], [1, 1]], [1, -1], [[1], [-1]], [0]))
wrong("xor_by_hand", "flat_last_layer")(lambda: ([[1, 1], [1, 1]], [1, -1], [1, -1], [-1]))
wrong("xor_by_hand")(lambda: ([[3, 3], [-3, -3]], [3, 3], [[1], [1]], [-1]))


@wrong("forward_pass")
def last_layer_known_by_its_shape(x, weights, biases):
    for W, b in zip(weights, biases):
        x = x @ W + b if W.shape == weights[-1].shape else np.tanh(x @ W + b)
    return x


@wrong("forward_pass", "inputs_squashed")
def squash_and_then_weigh(x, weights, biases):
    for W, b in zip(weights, biases):
        x = np.tanh(x) @ W + b
    return x


@wrong("forward_pass", "first_layer_only")
def return_indented_too_far(x, weights, biases):
    for W, b in zip(weights, biases):
        return x @ W + b


@wrong("forward_pass", "first_activations")
def squashed_and_returned_at_once(x, weights, biases):
    for W, b in zip(weights, biases):
        return np.tanh(x @ W + b)


@wrong("forward_pass", "passed_on_once")
def x_for_a_in_the_loop(x, weights, biases):
    a = x
    for W, b in zip(weights[:-1], biases[:-1]):
        a = np.tanh(x @ W + b)
    return a @ weights[-1] + biases[-1]
