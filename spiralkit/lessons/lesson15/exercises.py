"""Lesson 15: dropout and early stopping."""

from collections.abc import Callable
from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.worksheet import Worksheet

sheet = Worksheet(15)


def dropout_case(examples: int, neurons: int, rate: float) -> dict[str, Any]:
    """No activation is 0 to begin with, so every 0 in the answer was dropped."""
    rng = np.random.RandomState(neurons)
    activations = rng.choice([-0.5, 0.2, 0.6, 1.0, 3.0], (examples, neurons))
    return {"activations": activations, "rate": rate, "rng": rng}


def properties(result: Any, activations: Array, rate: float, rng: Any) -> dict[str, Any]:
    """What every right answer has in common, whichever activations it happened to drop."""
    found: dict[str, Any] = {"the shape of the result": str(np.shape(result))}
    if np.shape(result) != activations.shape:
        return found
    factors = np.asarray(result) / activations
    dropped = factors == 0
    if rate:
        own = bool(np.ptp(1 * dropped, axis=0).any() and np.ptp(1 * dropped, axis=1).any())
        found["whether each activation gets its own random number"] = own
        if not own:  # So few draws were made that the share could be anything.
            return found
    # Among 12,000 draws, luck moves the share by about 0.004: far less than this rounding does.
    found["the share of zeros, to the nearest 0.05"] = round(20 * dropped.mean()) / 20
    boosts = np.unique(factors[~dropped].round(5))
    found["what the survivors were multiplied by"] = boosts[0] if len(boosts) == 1 else boosts
    return found


@sheet.exercise(
    cases=[dropout_case(120, 100, 0.2), dropout_case(80, 150, 0.75), dropout_case(2, 3, 0.0)],
    summary=properties,
    tolerance=1e-4,
    hints=[
        "`rng.random(activations.shape)` gives every activation its own number from 0 to 1. What "
        "share of those numbers fall below `rate`?",
        "A comparison makes an array of True and False, which multiply like 1 and 0. Make it True "
        "for the survivors.",
        "A share `1 - rate` survives. Divide by that share, and the average is what it was.",
    ],
)
def dropout(activations: Array, rate: float, rng: Any) -> Array:
    """Return the activations, shape (examples, neurons), as dropout leaves them in training.

    Each entry has its own chance, rate, of becoming 0: use rng to decide. Boost the survivors by
    a factor worked out from rate, so that on average every entry is what it was.
    rate is the dropout rate: at least 0, and less than 1.
    Leave activations unchanged.
    """
    kept = rng.random(activations.shape) >= rate
    return activations * kept / (1 - rate)


dropout.wrong_edit(
    "keeps_the_rate",
    "You keep a share `rate`, and drop the rest. `rate` is the chance of being dropped, so an "
    "entry survives with a chance of `1 - rate`.",
    {">=": "<"},
)
dropout.wrong_edit(
    "rate_means_keep",
    "You treat `rate` as the share that survives, in the mask and in the boost. It is the share "
    "that is dropped.",
    {">=": "<", "(1 - rate)": "rate"},
)
dropout.wrong_edit(
    "no_boost",
    "The right share is dropped, but the survivors are as they were, so the next layer gets less "
    "in training than it will afterwards.",
    {" / (1 - rate)": ""},
)
dropout.wrong_edit(
    "divides_by_rate",
    "You divided by `rate`, the share that was dropped. The survivors need dividing by the share "
    "that is left.",
    {"(1 - rate)": "rate"},
)
dropout.wrong_edit(
    "shrinks_survivors",
    "You multiplied by `1 - rate`, which makes the survivors smaller still. They have to make up "
    "for the missing ones.",
    {"/ (1 - rate)": "* (1 - rate)"},
)
dropout.wrong_edit(
    "boosts_by_rate",
    "You multiplied by `1 + rate`, which is not quite enough. If a quarter survive, how many "
    "times louder must each one be?",
    {"/ (1 - rate)": "* (1 + rate)"},
)
dropout.wrong_edit(
    "boost_of_the_example",
    "5/4 is the boost for a rate of 0.2 only. Work it out from `rate`.",
    {"/ (1 - rate)": "* 5 / 4"},
)
dropout.wrong_edit(
    "bell_curve",
    "You drew from the bell curve, so the wrong share falls below `rate`. `rng.random` draws "
    "evenly from 0 to 1.",
    {"rng.random": "rng.standard_normal"},
)
dropout.wrong_edit(
    "mask_returned",
    "That is what each activation should be multiplied by. Now multiply.",
    {"activations * ": ""},
)
dropout.wrong_edit(
    "shared_mask",
    "Whole rows, whole columns or the whole batch share one fate. Draw a random number for every "
    "entry: ask `rng` for an array of `activations.shape`.",
    {"activations.shape": "activations.shape[1]"},
)


@sheet.exercise(
    cases=[
        {"val_losses": [0.9], "patience": 1},
        {"val_losses": [1.4, 1.2], "patience": 2},
        {"val_losses": [0.9, 0.5, 0.6], "patience": 2},
        {"val_losses": [0.9, 0.5, 0.6, 0.7], "patience": 2},
        {"val_losses": [0.9, 0.5, 0.7, 0.6], "patience": 2},
        {"val_losses": [0.9, 0.5, 0.5, 0.5], "patience": 2},
        {"val_losses": [0.9, 0.8, 0.7, 0.6], "patience": 2},
        {"val_losses": [0.6, 0.8, 0.7, 0.5], "patience": 2},
        {"val_losses": [0.5, 0.6, 0.7, 0.8], "patience": 2},
        {"val_losses": [0.5, 0.9, 0.8, 0.7, 0.6], "patience": 3},
        {"val_losses": [0.9, 0.7, 0.8, 0.6, 0.8, 0.7], "patience": 3},
    ],
    hints=[
        "You need two epoch numbers: the latest, and the one that set the record. How far apart "
        "are they?",
        "The latest epoch is `len(val_losses) - 1`. `np.argmin` gives the position of the "
        "smallest entry, and the first such position if there is a tie.",
    ],
)
def should_stop(val_losses: list[float], patience: int) -> bool:
    """Return True if at least `patience` epochs have gone by since the best one, or else False.

    val_losses is a list of the validation losses so far, from epoch 0 to the latest.
    The best epoch has the lowest loss. Matching the record later does not count as beating it.
    """
    waited = len(val_losses) - 1 - np.argmin(val_losses)
    return bool(waited >= patience)


should_stop.wrong_edit(
    "one_epoch_early",
    "You stop one epoch early. The list starts at epoch 0, so what is the number of its last "
    "epoch?",
    {" - 1": ""},
)
should_stop.wrong_edit(
    "one_epoch_late",
    "You stop one epoch late. Having waited exactly `patience` epochs is enough.",
    {">=": ">"},
)
should_stop.wrong_edit(
    "misses_overdue",
    "You stop only when the wait is exactly `patience`. A longer wait counts too.",
    {">=": "=="},
)
should_stop.wrong_edit(
    "tie_counts_as_better",
    "A loss that only matches the record starts your count again, so a run that had gone flat "
    "would never stop.",
    {"len(val_losses) - 1 - np.argmin(val_losses)": "np.argmin(val_losses[::-1])"},
)
should_stop.wrong_edit(
    "compares_with_previous",
    "You count rises from one epoch to the next. A loss can dip and still be worse than the "
    "record, so compare with the best so far.",
    {"waited >= patience": "np.sum(np.diff(val_losses)[-patience:] > 0) == patience"},
)
should_stop.wrong_edit(
    "compares_with_one_epoch",
    "You compare the latest loss with the one `patience` epochs before it. That need not be the "
    "record, so find the best epoch first.",
    {
        "waited >= patience": (
            "len(val_losses) > patience and val_losses[-1] >= val_losses[-1 - patience]"
        )
    },
)
should_stop.wrong_edit(
    "no_patience",
    "You stop as soon as the latest loss is not the best. Where does `patience` come in?",
    {">= patience": "> 0"},
)
should_stop.wrong_edit(
    "count_never_restarts",
    "You count every epoch that failed to set a record. A new record starts the count again.",
    {"waited >=": "np.sum(np.diff(np.minimum.accumulate(val_losses)) == 0) >="},
)
should_stop.wrong_edit(
    "stops_in_the_past",
    "You answer True for a long wait that a later record has ended. Count only from the best "
    "epoch of the whole list.",
    {"waited >=": "max(n - np.argmin(val_losses[: n + 1]) for n in range(len(val_losses))) >="},
)
should_stop.wrong_edit(
    "highest_is_best",
    "You count from the highest loss. The best loss is the lowest.",
    {"argmin": "argmax"},
)


class PretendTraining:
    """Stands in for a trainer. Like the real one, it has a single array that it keeps changing."""

    def __init__(self, *losses: float) -> None:
        self.losses, self.weights = list(losses), np.zeros(2)
        self.__doc__ = f"gives losses {self.losses} and weights [1, -1], [2, -2] and so on"

    def __call__(self) -> tuple[Array, float]:
        if not self.losses:
            raise ValueError(
                "train_one_epoch was called more than `epochs` times. Each call trains for an "
                "epoch, so call it once on each pass of the loop, and keep both of its results"
            )
        self.weights += (1, -1)
        return self.weights, self.losses.pop(0)


@sheet.exercise(
    cases=[
        {"train_one_epoch": PretendTraining(*losses), "epochs": len(losses)}
        for losses in [(0.9, 0.4, 0.7), (0.3, 0.8, 0.6, 0.7), (2.5, 3.0, 2.2, 2.4, 1.8)]
    ],
    hints=[
        "Loop `epochs` times, and call `train_one_epoch()` once each time round. Keep two things: "
        "the lowest loss so far, and the weights that went with it.",
        "Start the record at `np.inf`, which is infinity, so that any first loss beats it.",
        "`best = weights` gives the same array a second name, and the next epoch changes it. You "
        "want `weights.copy()`.",
    ],
)
def best_weights(train_one_epoch: Callable[[], tuple[Array, float]], epochs: int) -> Array:
    """Train for all the epochs. Return the weights as they were when the loss was lowest.

    Each call of train_one_epoch() returns (weights, val_loss). As in a real network, weights
    is the same array every time, with new numbers in it.
    """
    record = np.inf
    for _ in range(epochs):
        weights, val_loss = train_one_epoch()
        if val_loss < record:
            record, best = val_loss, weights.copy()
    return best


best_weights.wrong_edit(
    "kept_by_reference",
    "Those are the last epoch's weights. Saving with `=`, `[:]` or `append` gives only another "
    "name for the live array, so save a copy. If you did, check that you update the record, and "
    "that it is the copy that you return.",
    {".copy()": ""},
)
best_weights.wrong_edit(
    "compares_with_previous",
    "You keep any epoch that beats the one before it. Change the record only when it is broken.",
    {"\nreturn": "\n    record = val_loss\nreturn"},
)
best_weights.wrong_edit(
    "keeps_the_worst",
    "You kept the epoch with the highest loss. Lower is better.",
    {"np.inf": "-np.inf", "<": ">"},
)
best_weights.wrong_edit(
    "gives_up_at_first_rise",
    "You left the loop at the first rise, and a better epoch came later. Train for all the epochs.",
    {"\nreturn": "\n    else:\n        break\nreturn"},
)


sheet.question(
    "dropout_after_training",
    "A network was trained with dropout at 0.4. You now ask it about the same picture twice. "
    "What happens?",
    right=(
        "The same answer twice, from all of its neurons.",
        "Dropout is for training only. Afterwards nothing is dropped and nothing is boosted, so "
        "nothing is left to chance.",
    ),
    wrong=[
        (
            "Two different answers, from two different teams.",
            "That is what you would see if dropout had been left on by mistake, and it is a good "
            "way to catch that bug.",
        ),
        (
            "The same answer twice, from the 60% that survived.",
            "No neuron is lost. Each one sits out for one example, and may be back for the next.",
        ),
        (
            "The same answer twice, with every activation boosted.",
            "The boost makes up for missing neurons. With all of them present, it would make "
            "the next layer's inputs too large.",
        ),
    ],
)

sheet.question(
    "which_epoch_is_kept",
    "With a patience of 20, early stopping halts a run at epoch 70. Which weights should you keep?",
    right=(
        "Epoch 50's, which had the lowest validation loss.",
        "It stopped because 20 epochs had failed to beat the record, so the record was set at "
        "epoch 50. That is why a copy was made then.",
    ),
    wrong=[
        (
            "Epoch 70's, which have had the most training.",
            "The last 20 epochs were only a search for something better, and they found nothing.",
        ),
        (
            "Epoch 69's, from just before the loss began to rise.",
            "That would be right with a patience of 1. Here the run had already waited 19 epochs.",
        ),
        (
            "Epoch 20's, since that is what the patience is set to.",
            "Patience is not an epoch number. It is how long to wait after each new record.",
        ),
    ],
)

sheet.question(
    "one_point_better",
    "On 150 validation points, one run with a guard gets 86.7% and one without gets 85.3%. What "
    "can you conclude?",
    right=(
        "Very little: it is two examples, and a new seed can move as many.",
        "It is 130 right against 128. Try several seeds, and look at the loss too, before you "
        "give the guard the credit.",
    ),
    wrong=[
        (
            "The guard will be about 1.4% better on any new data as well.",
            "Count the points behind those figures. Then move the Seed dial in the race, and see "
            "how far the unguarded network moves by itself.",
        ),
        (
            "The guard is useless, since accuracy has hardly moved.",
            "It may have cut the loss by more than half. Accuracy cannot see how sure the network "
            "is of its mistakes.",
        ),
        (
            "A guard twice as strong would gain about twice as much.",
            "Every guard can be overdone. Past some strength the network underfits, and both "
            "figures get worse.",
        ),
    ],
)
