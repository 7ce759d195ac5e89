import numpy as np

from tests.support.answers import right, wrong

right("relu")(lambda z: np.where(z < 0, 0, z))
right("relu")(lambda z: z * (z > 0))
right("relu")(lambda z: (z + abs(z)) / 2)
wrong("relu", "one_decision")(lambda z: max(0, z))
wrong("relu", "yes_or_no")(lambda z: np.where(z > 0, 1, 0))
wrong("relu", "flat_arrays_only")(lambda z: np.array([t if t > 0 else 0 for t in z]))
wrong("relu")(lambda z: np.clip(z, 0, 1))

right("leaky_relu_slope")(lambda z: np.where(z < 0, 0.1, 1))
right("leaky_relu_slope")(lambda z: 0.1 + 0.9 * (z > 0))
right("leaky_relu_slope")(lambda z: np.maximum(np.sign(z), 0.1))
wrong("leaky_relu_slope")(lambda z: np.maximum(z, z / 10) / z)
wrong("leaky_relu_slope", "height_for_slope")(lambda z: np.maximum(z, 0.1 * z))
wrong("leaky_relu_slope", "height_on_the_right")(lambda z: np.where(z > 0, z, 0.1))
wrong("leaky_relu_slope", "one_slope")(lambda z: 0.1 if z < 0 else 1)
wrong("leaky_relu_slope", "flat_slopes_only")(lambda z: np.array([0.1 if t < 0 else 1 for t in z]))

right("tanh_slope")(lambda a: (1 - a) * (1 + a))
right("tanh_slope")(lambda a: 1 / np.cosh(np.arctanh(a)) ** 2)
right("tanh_slope")(lambda a: (np.tanh(np.arctanh(a) + 0.0001) - a) / 0.0001)
wrong("tanh_slope", "tanh_twice")(lambda a: (np.tanh(a + 0.0001) - np.tanh(a)) / 0.0001)
wrong("tanh_slope")(lambda a: 1 - abs(a) / 2)
wrong("tanh_slope", "doubled")(lambda a: 1 - a * 2)


@wrong("leaky_relu_slope", "fractions_lost")
def filled_in(z):
    slopes = np.ones_like(z)
    slopes[z <= 0] = 0.1
    return slopes
