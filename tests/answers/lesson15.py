import numpy as np

from tests.support.answers import right, wrong


@right("dropout")
def one_at_a_time(activations, rate, rng):
    return [[0 if rng.random() < rate else a / (1 - rate) for a in row] for row in activations]


right("dropout")(lambda a, rate, rng: a * rng.binomial(1, 1 - rate, a.shape) * (1 / (1 - rate)))
right("dropout")(lambda a, rate, rng: np.where(rng.rand(*a.shape) < 1 - rate, a / (1 - rate), 0))
wrong("dropout", "no_boost")(lambda a, rate, rng: a * rng.binomial(1, 1 - rate, a.shape))
wrong("dropout", "keeps_the_rate")(
    lambda a, rate, rng: a * rng.binomial(1, rate, a.shape) / (1 - rate)
)
wrong("dropout", "shared_mask")(
    lambda a, rate, rng: a * (rng.random((len(a), 1)) > rate) / (1 - rate)
)
wrong("dropout", "shared_mask")(lambda a, rate, rng: a * (rng.random() >= rate) / (1 - rate))
wrong("dropout", "boost_of_the_example")(lambda a, r, rng: a * (rng.random(a.shape) > r) * 1.25)
wrong("dropout")(lambda a, rate, rng: a * (rng.random(a.shape) > 0.5) * 2)
wrong("dropout", "bell_curve")(lambda a, rate, rng: a * (rng.randn(*a.shape) > rate) / (1 - rate))
wrong("dropout", "mask_returned")(lambda a, rate, rng: (rng.rand(*a.shape) > rate) / (1 - rate))


@right("should_stop")
def with_a_counter(val_losses, patience):
    best, waited = float("inf"), 0
    for loss in val_losses:
        best, waited = (loss, 0) if loss < best else (best, waited + 1)
    return waited >= patience


right("should_stop")(lambda losses, wait: len(losses) - losses.index(min(losses)) > wait)
right("should_stop")(
    lambda losses, wait: len(losses) > wait and min(losses[-wait:]) >= min(losses[:-wait])
)
wrong("should_stop", "one_epoch_early")(lambda v, wait: len(v) - np.argmin(v) >= wait)
wrong("should_stop", "tie_counts_as_better")(lambda v, wait: min(v) not in v[-wait:])
wrong("should_stop")(lambda v, wait: len(v) > wait and v[-1] > v[-1 - wait])
wrong("should_stop", "compares_with_one_epoch")(
    lambda v, wait: len(v) > wait and v[-1] >= v[-1 - wait]
)


@wrong("should_stop", "stops_in_the_past")
def returns_from_the_loop(val_losses, patience):
    return any(with_a_counter(val_losses[: n + 1], patience) for n in range(len(val_losses)))


@wrong("should_stop")
def record_starts_at_one(val_losses, patience):
    return with_a_counter([1, *val_losses], patience)


@right("best_weights")
def every_epoch_copied(train_one_epoch, epochs):
    kept = [(loss, np.array(w)) for w, loss in (train_one_epoch() for _ in range(epochs))]
    return min(kept, key=lambda pair: pair[0])[1]


@right("best_weights")
def by_loss_in_a_dictionary(train_one_epoch, epochs):
    seen = {}
    for _ in range(epochs):
        weights, loss = train_one_epoch()
        seen[loss] = list(weights)
    return seen[min(seen)]


@right("best_weights")
def first_epoch_apart(train_one_epoch, epochs):
    weights, record = train_one_epoch()
    best = weights + 0
    for _ in range(epochs - 1):
        if (loss := train_one_epoch()[1]) < record:
            record, best[:] = loss, weights
    return best


@wrong("best_weights", "kept_by_reference")
def copied_too_late(train_one_epoch, epochs):
    return min((train_one_epoch() for _ in range(epochs)), key=lambda pair: pair[1])[0].copy()


@wrong("best_weights", "kept_by_reference")
def sliced_like_a_list(train_one_epoch, epochs):
    kept = {loss: w[:] for w, loss in (train_one_epoch() for _ in range(epochs))}
    return kept[min(kept)]


wrong("best_weights")(lambda train, epochs: min(train()[1] for _ in range(epochs)))
