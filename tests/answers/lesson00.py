import numpy as np

from tests.support.answers import right, wrong

right("halfway")(lambda a, b: a + (b - a) / 2)
right("halfway")(lambda a, b: 0.5 * a + 0.5 * b)
right("halfway")(lambda a, b: np.mean([a, b]))
wrong("halfway", "only_b_halved")(lambda a, b: a + b / 2)
wrong("halfway")(lambda a, b: a + abs(b - a) / 2)
wrong("halfway", "rounded_down")(lambda a, b: int((a + b) / 2))

right("centred")(lambda x: x - x.sum(axis=0) / len(x))
right("centred")(lambda x: [row - np.mean(x, 0) for row in x])
right("centred")(lambda x: np.array([column - column.mean() for column in x.T]).T)
wrong("centred", "row_means")(lambda x: x - np.average(x, 1))
wrong("centred")(lambda x: x - (x.max(axis=0) + x.min(axis=0)) / 2)
wrong("centred")(lambda x: x - [x[:, 0].mean(), x[:, 1].mean()])

right("stretch_and_turn")(lambda x, stretch, turn: np.dot(stretch * x, turn))
right("stretch_and_turn")(lambda x, stretch, turn: x @ np.diag(stretch) @ turn)
right("stretch_and_turn")(lambda x, stretch, turn: [turn.T @ (row * stretch) for row in x])
wrong("stretch_and_turn", "turned_first")(lambda x, stretch, turn: x @ turn * stretch)
wrong("stretch_and_turn", "turned_backwards")(lambda x, s, turn: [turn @ (row * s) for row in x])
wrong("stretch_and_turn")(lambda x, stretch, turn: (x + stretch) @ turn)
wrong("stretch_and_turn", "not_stretched")(lambda x, stretch, turn: np.dot(x, turn))


@wrong("centred", "fractions_lost")
def into_a_copy(x):
    moved = x.copy()
    for column in range(x.shape[1]):
        moved[:, column] = x[:, column] - x[:, column].mean()
    return moved


@wrong("centred", "fractions_refused")
def from_a_copy(x):
    moved = x.copy()
    moved -= np.mean(x, 0)
    return moved
