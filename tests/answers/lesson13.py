import numpy as np

from tests.support.answers import right, wrong


@right("three_way_split")
def training_rows_first(x, labels, n_val, n_test, rng):
    order = np.arange(len(x))
    rng.shuffle(order)
    cuts = [len(x) - n_val - n_test, len(x) - n_test]
    return list(zip(np.split(x[order], cuts), np.split(labels[order], cuts)))


@right("three_way_split")
def by_lottery_tickets(x, labels, n_val, n_test, rng):
    tickets = rng.permutation([0] * (len(x) - n_val - n_test) + [1] * n_val + [2] * n_test)
    return tuple((x[tickets == kind], labels[tickets == kind]) for kind in range(3))


@right("three_way_split")
def dealt_into_lists(x, labels, n_val, n_test, rng):
    train, val, test = ([], []), ([], []), ([], [])
    for row in rng.permutation(len(x)):
        hand = val if len(val[0]) < n_val else test if len(test[0]) < n_test else train
        hand[0].append(x[row])
        hand[1].append(labels[row])
    return train, val, test


@wrong("three_way_split", "not_shuffled")
def sliced(x, labels, n_val, n_test, rng):
    cuts = [len(x) - n_val - n_test, len(x) - n_test]
    return list(zip(np.split(x, cuts), np.split(labels, cuts)))


@wrong("three_way_split", "labels_left_behind")
def only_x_shuffled(x, labels, n_val, n_test, rng):
    return sliced(rng.permutation(x), labels, n_val, n_test, rng)


@wrong("three_way_split", "sets_overlap")
def three_draws(x, labels, n_val, n_test, rng):
    sizes = len(x) - n_val - n_test, n_val, n_test
    return [(x[rows], labels[rows]) for rows in (rng.choice(len(x), n, False) for n in sizes)]


@wrong("three_way_split", "training_last")
def in_the_order_cut(x, labels, n_val, n_test, rng):
    hands = np.split(rng.permutation(len(x)), [n_val, n_val + n_test])
    return [(x[rows], labels[rows]) for rows in hands]


@wrong("three_way_split")
def six_arrays(x, labels, n_val, n_test, rng):
    return sum(training_rows_first(x, labels, n_val, n_test, rng), ())


@right("l2_penalty")
def weight_by_weight(layers, l2):
    total = 0
    for layer in layers:
        for w in layer[0].flat:
            total += 0.5 * l2 * w * w
    return total


right("l2_penalty")(lambda layers, l2: sum(np.linalg.norm(W) ** 2 for W, _ in layers) * l2 / 2)
right("l2_penalty")(lambda layers, l2: l2 * np.sum([np.vdot(W, W) for W, _ in layers]) / 2)
wrong("l2_penalty", "half_left_out")(lambda layers, l2: sum(l2 * (W * W).sum() for W, _ in layers))
wrong("l2_penalty", "biases_fined")(
    lambda layers, l2: l2 / 2 * sum((each**2).sum() for layer in layers for each in layer)
)
wrong("l2_penalty", "norms_not_squared")(
    lambda layers, l2: l2 / 2 * sum(np.linalg.norm(W) for W, _ in layers)
)
wrong("l2_penalty", "no_strength")(lambda layers, l2: 1 / 2 * sum((W**2).sum() for W, _ in layers))
wrong("l2_penalty", "strength_of_the_example")(
    lambda layers, l2: 0.05 * sum((W**2).sum() for W, _ in layers)
)

right("l2_gradients")(lambda W, b, dW, db, l2: [W * l2 + dW, db.copy()])
right("l2_gradients")(lambda W, b, dW, db, l2: (dW + l2 / 2 * 2 * W, db + 0 * b))
right("l2_gradients")(
    lambda W, b, dW, db, l2: (dW + l2 / 2 * ((W + 0.01) ** 2 - (W - 0.01) ** 2) / 0.02, list(db))
)
wrong("l2_gradients", "biases_pulled")(lambda W, b, dW, db, l2: (dW + l2 * W, db + l2 * b))
wrong("l2_gradients", "pushes_outwards")(lambda W, b, dW, db, l2: (dW - W * l2, db))
wrong("l2_gradients")(lambda W, b, dW, db, l2: (dW + l2 * W.sum(), db))
wrong("l2_gradients", "strength_of_the_example")(lambda W, b, dW, db, l2: (dW + W / 10, db))
