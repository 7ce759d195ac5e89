"""The labs. Each lesson's are in the module of its number; the rest is what they are made of."""

from importlib import import_module
from typing import Any

# A notebook loads only the labs that it opens.
_HOMES = {
    "taste": "lesson00",
    "mover": "lesson00",
    "neuron": "lesson01",
    "activations": "lesson02",
    "curve_builder": "lesson02",
    "descent": "lesson03",
    "classifier": "lesson04",
    "loss_race": "lesson04",
    "hidden_layer": "lesson05",
    "backpropagation": "lesson06",
    "own_gradients": "lesson06",
    "step_size": "lesson07",
    "bug_hunt": "lesson07",
    "starts": "lesson08",
    "start_race": "lesson08",
    "gradient_flow": "lesson09",
    "rescue": "lesson09",
    "softmax": "lesson10",
    "logit_descent": "lesson10",
    "batches": "lesson11",
    "spoonfuls": "lesson11",
    "ravine": "lesson12",
    "optimizer_race": "lesson12",
    "parting": "lesson13",
    "overfitting": "lesson13",
    "digits": "lesson14",
    "draw": "lesson14",
    "blinking": "lesson15",
    "stopping": "lesson15",
    "guards": "lesson15",
    "capstone": "lesson16",
    "playground": "free_play",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"There is no lab called {name!r}. The labs: {', '.join(_HOMES)}.")
    return getattr(import_module(f"spiralkit.labs.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
