import numpy as np

from tests.support.answers import right, wrong

right("squared_error")(lambda p, y: sum((a - b) ** 2 for a, b in zip(p.ravel(), y)) / len(y))
right("squared_error")(lambda p, y: np.square(y - p.reshape(-1)).mean())
right("squared_error")(lambda p, y: (p.flatten() - y) @ (p.flatten() - y) / y.size)
wrong("squared_error", "every_pair")(lambda p, y: ((y - p) ** 2).mean())
wrong("squared_error", "total_for_mean")(lambda p, y: sum((p.ravel() - y) ** 2))
wrong("squared_error")(lambda p, y: np.mean(p.ravel() ** 2 - y**2))


@right("line_gradient")
def with_a_loop(x, y, w, b):
    dw = db = 0
    for softness, target in zip(x, y):
        error = w * softness + b - target
        dw += 2 * error * softness / len(x)
        db += 2 * error / len(x)
    return dw, db


@right("line_gradient")
def by_nudging(x, y, w, b):
    def loss(w, b):
        return np.mean((w * x + b - y) ** 2)

    return [(loss(w + 1e-4, b) - loss(w, b)) / 1e-4, (loss(w, b + 1e-4) - loss(w, b)) / 1e-4]


right("line_gradient")(lambda x, y, w, b: -2 / len(x) * np.array([x, x**0]) @ (y - w * x - b))
wrong("line_gradient", "error_backwards")(lambda x, y, w, b: np.negative(with_a_loop(x, y, w, b)))
wrong("line_gradient", "summed")(
    lambda x, y, w, b: (2 * (w * x + b - y) @ x, 2 * sum(w * x + b - y))
)
wrong("line_gradient")(
    lambda x, y, w, b: (np.mean(2 * (w * x + b - y) * w), np.mean(2 * (w * x + b - y) * b))
)


@right("descent_step")
def one_at_a_time(x, y, w, b, rate):
    dw, db = with_a_loop(x, y, w, b)
    w -= rate * dw
    b -= rate * db
    return w, b


@wrong("descent_step", "moved_too_soon")
def asks_twice(x, y, w, b, rate):
    w -= rate * with_a_loop(x, y, w, b)[0]
    b -= rate * with_a_loop(x, y, w, b)[1]
    return w, b


right("descent_step")(lambda x, y, w, b, rate: [w, b] - rate * np.array(with_a_loop(x, y, w, b)))
right("descent_step")(
    lambda x, y, w, b, rate: [p - rate * d for p, d in zip((w, b), by_nudging(x, y, w, b))]
)
wrong("descent_step", "uphill")(lambda x, y, w, b, rate: one_at_a_time(x, y, w, b, -rate))
wrong("descent_step")(lambda x, y, w, b, rate: rate * np.subtract((w, b), with_a_loop(x, y, w, b)))
wrong("descent_step", "fixed_rate")(lambda x, y, w, b, rate: one_at_a_time(x, y, w, b, 0.1))
wrong("squared_error", "not_averaged")(lambda p, y: np.square(y - p.ravel()))
wrong("line_gradient", "dw_summed")(
    lambda x, y, w, b: (np.mean(2 * (w * x + b - y) @ x), np.mean(2 * (w * x + b - y)))
)
wrong("squared_error", "every_pair_summed")(lambda p, y: ((y - p) ** 2).sum() / y.size)
wrong("squared_error", "every_row_summed")(lambda p, y: sum((y - p) ** 2) / len(p))
wrong("line_gradient", "error_squared")(
    lambda x, y, w, b: [2 * np.mean((w * x + b - y) ** 2 * link) for link in (x, 1)]
)
