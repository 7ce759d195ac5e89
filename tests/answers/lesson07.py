import math

import numpy as np

from tests.support.answers import right, wrong


@right("numerical_gradient")
def nudge_and_put_back(f, x):
    x = x.astype(float)
    slopes = np.zeros_like(x)
    for index in np.ndindex(x.shape):
        x[index] += 1e-5
        above = f(x)
        x[index] -= 2e-5
        slopes[index] = (above - f(x)) / 2e-5
        x[index] += 1e-5
    return slopes


@right("numerical_gradient")
def with_an_identity(f, x):
    nudges = 1e-5 * np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([(f(x + nudge) - f(x - nudge)) / 2e-5 for nudge in nudges], x.shape)


@right("numerical_gradient")
def two_copies_and_a_longer_step(f, x):
    slopes = []
    for at in range(x.size):
        up, down = x * 1.0, x * 1.0
        up.flat[at] += 1e-4
        down.flat[at] -= 1e-4
        slopes.append((f(up) - f(down)) / 2e-4)
    return np.reshape(slopes, x.shape)


@wrong("numerical_gradient", "whole_number_nudge")
def plain_copies(f, x):
    slopes = np.zeros_like(x)
    for index in np.ndindex(x.shape):
        up, down = x.copy(), x.copy()
        up[index] += 1e-5
        down[index] -= 1e-5
        slopes[index] = (f(up) - f(down)) / 2e-5
    return slopes


@wrong("numerical_gradient", "nudge_left_in")
def never_put_back(f, x):
    x, slopes = x.astype(float), np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        x[index] += 1e-5
        above = f(x)
        x[index] -= 2e-5
        slopes[index] = (above - f(x)) / 2e-5
    return slopes


@wrong("numerical_gradient")
def one_side_with_a_tiny_step(f, x):
    nudges = 1e-8 * np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([(f(x + nudge) - f(x)) / 1e-8 for nudge in nudges], x.shape)


@wrong("numerical_gradient", "half_as_steep")
def one_step_up_and_one_down(f, x):
    x, slopes = x.astype(float), np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        x[index] += 1e-5
        above = f(x)
        x[index] -= 1e-5
        slopes[index] = (above - f(x)) / 2e-5
    return slopes


@wrong("numerical_gradient", "same_point")
def two_names_for_one_array(f, x):
    slopes = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        up = down = x.astype(float)
        up[index] += 1e-5
        down[index] -= 1e-5
        slopes[index] = (f(up) - f(down)) / 2e-5
    return slopes


@wrong("numerical_gradient", "nudges_pile_up")
def one_nudge_array_for_all(f, x):
    slopes, nudge = np.zeros(x.shape), np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        nudge[index] = 1e-5
        slopes[index] = (f(x + nudge) - f(x - nudge)) / 2e-5
    return slopes


wrong("numerical_gradient", "all_at_once")(lambda f, x: (f(x + 1e-5) - f(x - 1e-5)) / 2e-5)

norm = np.linalg.norm
right("relative_error")(lambda a, b: norm(a - b) / (norm(a) + norm(b) or 1))
right("relative_error")(lambda a, b: norm(b - a) / max(norm(a) + norm(b), 1e-300))


@right("relative_error")
def without_numpy(a, b):
    if (a == b).all():
        return 0
    return math.dist(a.flat, b.flat) / (math.hypot(*a.flat) + math.hypot(*b.flat))


wrong("relative_error", "zero_by_zero")(lambda a, b: norm(a - b) / (norm(a) + norm(b)))
wrong("relative_error", "padded")(lambda a, b: norm(a - b) / (norm(a) + norm(b) + 1e-8))
wrong("relative_error", "no_brackets")(lambda a, b: norm(a - b) / norm(a) + norm(b))
wrong("relative_error")(lambda a, b: np.max(abs(a - b) / (abs(a) + abs(b))))


def zero_when(test):
    return lambda a, b: 0 if test(a, b) else norm(a - b) / (norm(a) + norm(b))


wrong("relative_error", "either_zero")(zero_when(lambda a, b: norm(a) == 0 or norm(b) == 0))
wrong("relative_error")(zero_when(lambda a, b: norm(a) == 0))
wrong("relative_error")(zero_when(lambda a, b: norm(b) == 0))
wrong("relative_error")(zero_when(lambda a, b: a.sum() == 0 and b.sum() == 0))
wrong("relative_error")(zero_when(lambda a, b: a.all() == 0 and b.all() == 0))
wrong("relative_error")(zero_when(lambda a, b: a.max() == 0 and b.max() == 0))
wrong("relative_error")(zero_when(lambda a, b: a.min() == 0 and b.min() == 0))
wrong("relative_error")(zero_when(lambda a, b: norm(a - b) <= 1e-7 * norm(a)))
wrong("relative_error")(lambda a, b: round(norm(a - b) / (norm(a) + norm(b) or 1), 8))
