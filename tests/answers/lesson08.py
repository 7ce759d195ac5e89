import statistics

import numpy as np

from tests.support.answers import right, wrong

right("spread")(lambda values: np.std(values))
right("spread")(lambda values: statistics.pstdev(values.ravel().tolist()))
right("spread")(lambda v: (np.mean(v * v) - np.mean(v) ** 2) ** 0.5)
wrong("spread", "variance")(lambda v: np.mean((v - np.mean(v)) ** 2))
wrong("spread", "mean_distance")(lambda v: np.mean(np.sqrt((v - v.mean()) ** 2)))
wrong("spread", "halved")(lambda v: v.var() ** 1 / 2)
wrong("spread", "mean_squared")(lambda v: (sum(v.flat - v.mean() ** 2) / v.size) ** 0.5)
wrong("spread", "squared_too_late")(lambda v: np.sqrt(np.mean(v - v.mean()) ** 2))

right("xavier_weights")(lambda i, o, rng: rng.standard_normal((i, o)) / ((i + o) / 2) ** 0.5)
right("xavier_weights")(lambda i, o, rng: rng.normal(scale=np.sqrt(2 / (i + o)), size=(o, i)).T)
right("xavier_weights")(lambda i, o, rng: [-rng.randn(o) * (2 / (i + o)) ** 0.5 for _ in range(i)])
wrong("xavier_weights", "variance_for_spread")(lambda i, o, rng: rng.randn(i, o) * 2 / (i + o))
wrong("xavier_weights", "all_positive")(lambda i, o, rng: rng.rand(i, o) * np.sqrt(2 / (i + o)))
wrong("xavier_weights", "hes_rule")(lambda i, o, rng: rng.randn(i, o) * (2 / i) ** 0.5)
wrong("xavier_weights", "sum_doubled")(lambda i, o, rng: rng.randn(i, o) * (1 / (i + o) / 2) ** 0.5)
wrong("xavier_weights", "no_brackets")(lambda i, o, rng: rng.normal(0, np.sqrt(2 / i + o), (i, o)))
wrong("xavier_weights", "half_of_fan_out")(lambda i, o, rng: rng.randn(i, o) / (i + o / 2) ** 0.5)
wrong("xavier_weights")(lambda i, o, rng: np.tile(rng.randn(i, 1), o) * np.sqrt(2 / (i + o)))

right("he_weights")(lambda i, o, rng: rng.randn(i, o) * np.sqrt(2) / np.sqrt(i))
right("he_weights")(lambda i, o, rng: rng.normal(0, (i / 2) ** -0.5, i * o).reshape(i, o))
right("he_weights")(lambda i, o, rng: np.array([rng.randn(i) * (2 / i) ** 0.5 for _ in range(o)]).T)
wrong("he_weights", "spread_doubled")(lambda i, o, rng: 2 * rng.normal(0, i**-0.5, (i, o)))
wrong("he_weights", "fan_out_for_fan_in")(lambda i, o, rng: rng.randn(i, o) * (2 / o) ** 0.5)
wrong("he_weights")(lambda i, o, rng: rng.normal(np.sqrt(2 / i), 1, (i, o)))
wrong("he_weights")(lambda i, o, rng: rng.normal(0, np.sqrt(2 / i)))
wrong("he_weights", "xaviers_rule")(lambda i, o, rng: rng.randn(i, o) * (2 / (i + o)) ** 0.5)
