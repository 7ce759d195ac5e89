import numpy as np

from tests.support.answers import right, wrong


@right("momentum_step")
def weight_by_weight(w, gradient, velocity, rate, momentum):
    new = [momentum * v + g for v, g in zip(velocity, gradient)]
    return [weight - rate * v for weight, v in zip(w, new)], new


right("momentum_step")(lambda w, g, v, rate, m: (w - rate * g - rate * m * v, g + m * v))
right("momentum_step")(lambda w, g, v, rate, m: np.array([w - rate * (m * v + g), m * v + g]))
wrong("momentum_step", "old_velocity")(lambda w, g, v, rate, m: (w - rate * v, m * v + g))
wrong("momentum_step", "rate_and_minus_inside")(
    lambda w, g, v, rate, m: (w + m * v - rate * g, m * v - rate * g)
)
wrong("momentum_step", "swapped")(lambda w, g, v, rate, m: (m * v + g, w - rate * (m * v + g)))
wrong("momentum_step", "nothing_kept")(lambda w, g, v, rate, m: (w - rate * g, m * 0 + g))
wrong("momentum_step", "no_rate")(lambda w, g, v, rate, m: (w - m * v - g, m * v + g))


def averages(gradient, mean, square):
    return mean + (gradient - mean) / 10, square + (gradient * gradient - square) / 1000


@right("adam_step")
def correction_in_the_rate(w, gradient, mean, square, step, rate):
    mean, square = averages(gradient, mean, square)
    rate *= (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
    return w - rate * mean / (square**0.5 + 1e-8), mean, square


@right("adam_step")
def epsilon_under_the_root(w, gradient, mean, square, step, rate):
    mean, square = averages(gradient, mean, square)
    size = np.sqrt(square / (1 - 0.999**step) + 1e-8)
    return [w - rate * mean / (1 - 0.9**step) / size, mean, square]


@right("adam_step")
def one_weight_at_a_time(w, gradient, mean, square, step, rate):
    rows = []
    for weight, *rest in zip(w, gradient, mean, square):
        m, s = averages(*rest)
        size = (s / (1 - 0.999**step)) ** 0.5 + 1e-8
        rows.append((weight - rate * m / (1 - 0.9**step) / size, m, s))
    return tuple(zip(*rows))


@wrong("adam_step", "corrected_returned")
def names_reused(w, gradient, mean, square, step, rate):
    mean, square = averages(gradient, mean, square)
    mean, square = mean / (1 - 0.9**step), square / (1 - 0.999**step)
    return w - rate * mean / (np.sqrt(square) + 1e-8), mean, square


@wrong("adam_step", "no_correction")
def uncorrected(w, gradient, mean, square, step, rate):
    mean, square = averages(gradient, mean, square)
    return w - rate * mean / (np.sqrt(square) + 1e-8), mean, square


@wrong("adam_step", "one_correction")
def one_correction_for_both(w, gradient, mean, square, step, rate):
    mean, square = averages(gradient, mean, square)
    filled = 1 - 0.9**step
    return w - rate * mean / filled / (np.sqrt(square / filled) + 1e-8), mean, square


@wrong("adam_step", "power_outside")
def brackets_round_the_share(w, gradient, mean, square, step, rate):
    mean, square = averages(gradient, mean, square)
    size = np.sqrt(square / (1 - 0.999) ** step) + 1e-8
    return w - rate * mean / (1 - 0.9) ** step / size, mean, square


@wrong("adam_step", "root_too_soon")
def size_corrected(w, gradient, mean, square, step, rate):
    mean, square = averages(gradient, mean, square)
    size = np.sqrt(square) / (1 - 0.999**step) + 1e-8
    return w - rate * mean / (1 - 0.9**step) / size, mean, square
