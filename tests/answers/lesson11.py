import numpy as np

from tests.support.answers import right, wrong


@right("shuffled_batches")
def a_generator(x, y, size, rng):
    order = np.arange(len(x))
    rng.shuffle(order)
    while len(order):
        yield x[order[:size]], y[order[:size]]
        order = order[size:]


@right("shuffled_batches")
def plain_lists(x, y, size, rng):
    pairs = list(zip(x.tolist(), y.tolist()))
    rng.shuffle(pairs)
    groups = [pairs[start : start + size] for start in range(0, len(pairs), size)]
    return [[[row for row, _ in group], [label for _, label in group]] for group in groups]


@right("shuffled_batches")
def split_and_zipped(x, y, size, rng):
    order, cuts = np.argsort(rng.random(len(x))), range(size, len(x), size)
    return zip(np.split(x[order], cuts), np.split(y[order], cuts))


@wrong("shuffled_batches", "pairs_parted")
def two_shuffles(x, y, size, rng):
    x, y = rng.permutation(x), rng.permutation(y)
    return [(x[at : at + size], y[at : at + size]) for at in range(0, len(x), size)]


@wrong("shuffled_batches", "last_dropped")
def whole_batches_only(x, y, size, rng):
    order = rng.permutation(len(x))
    groups = [order[number * size : (number + 1) * size] for number in range(len(x) // size)]
    return [(x[group], y[group]) for group in groups]


@wrong("shuffled_batches", "cut_first")
def batches_shuffled_whole(x, y, size, rng):
    batches = [(x[at : at + size], y[at : at + size]) for at in range(0, len(x), size)]
    full = batches[:-1]
    rng.shuffle(full)
    return [*full, batches[-1]]


@wrong("shuffled_batches", "batches_shuffled")
def ragged_batch_anywhere(x, y, size, rng):
    starts = rng.permutation(range(0, len(x), size))
    return [(x[at : at + size], y[at : at + size]) for at in starts]


@wrong("shuffled_batches", "not_shuffled")
def order_never_used(x, y, size, rng):
    rng.permutation(len(x))
    return [(x[at : at + size], y[at : at + size]) for at in range(0, len(x), size)]


@wrong("shuffled_batches", "pairs_parted")
def only_x_shuffled(x, y, size, rng):
    x = rng.permutation(x)
    return [(x[at : at + size], y[at : at + size]) for at in range(0, len(x), size)]


@wrong("shuffled_batches")
def y_as_the_last_column(x, y, size, rng):
    table = rng.permutation(np.column_stack([x, y]))
    return [(rows[:, :-1], rows[:, -1]) for rows in np.split(table, range(size, len(x), size))]


@wrong("shuffled_batches", "cut_first")
def a_random_starting_place(x, y, size, rng):
    order = np.roll(np.arange(len(x)), rng.randint(1, len(x)))
    return [(x[rows], y[rows]) for rows in np.split(order, range(size, len(x), size))]


@right("mean_gradient")
def example_by_example(x, dz):
    return sum(np.outer(row, slopes) for row, slopes in zip(x, dz)) / len(x), sum(dz) / len(x)


right("mean_gradient")(lambda x, dz: [x.T @ (dz / len(dz)), (dz / len(dz)).sum(0)])
right("mean_gradient")(lambda x, dz: ((x[:, :, None] * dz[:, None]).mean(0), np.mean(dz, 0)))
wrong("mean_gradient", "weights_summed")(lambda x, dz: (x.T @ dz, dz.mean(axis=0)))
wrong("mean_gradient", "one_bias")(lambda x, dz: (x.T @ dz / len(x), dz.mean()))
wrong("mean_gradient")(lambda x, dz: (x.T @ dz / x.size, dz.mean(axis=0)))
