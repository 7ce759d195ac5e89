"""The labs. Each has a file named for its lesson; the other files are what they are made of."""

from importlib import import_module
from typing import Any

# A notebook loads only the labs that it opens.
_HOMES = {
    "taste": "lesson00_taste",
    "mover": "lesson00_mover",
    "neuron": "lesson01_neuron",
    "activations": "lesson02_activations",
    "curve_builder": "lesson02_curve_builder",
    "descent": "lesson03_descent",
    "classifier": "lesson04_classifier",
    "loss_race": "lesson04_loss_race",
    "hidden_layer": "lesson05_hidden_layer",
    "backpropagation": "lesson06_backpropagation",
    "own_gradients": "lesson06_own_gradients",
    "step_size": "lesson07_step_size",
    "bug_hunt": "lesson07_bug_hunt",
    "starts": "lesson08_starts",
    "start_race": "lesson08_start_race",
    "gradient_flow": "lesson09_gradient_flow",
    "rescue": "lesson09_rescue",
    "softmax": "lesson10_softmax",
    "logit_descent": "lesson10_logit_descent",
    "batches": "lesson11_batches",
    "spoonfuls": "lesson11_spoonfuls",
    "ravine": "lesson12_ravine",
    "optimizer_race": "lesson12_optimizer_race",
    "parting": "lesson13_overfitting",
    "overfitting": "lesson13_overfitting",
    "digits": "lesson14_digits",
    "draw": "lesson14_draw",
    "blinking": "lesson15_blinking",
    "stopping": "lesson15_stopping",
    "guards": "lesson15_guards",
    "capstone": "lesson16_capstone",
    "playground": "free_play",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"There is no lab called {name!r}. The labs: {', '.join(_HOMES)}.")
    return getattr(import_module(f"spiralkit.labs.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
