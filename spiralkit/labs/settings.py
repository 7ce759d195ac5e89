"""Which keywords a lab takes. Any other is refused, so that none is silently ignored."""

import inspect
from collections.abc import Callable, Collection, Iterable
from functools import wraps
from typing import Any

# An experiment's settings, in the groups that labs tend to take or leave together.
SPIRAL = ("classes", "points", "noise", "sweep", "data_seed")
LAYERS = ("width", "depth")
START = ("start", "scale", "seed")
TRAINING = ("optimizer", "rate", "batch_size", "l2", "dropout", "clip", "patience")
PACE = ("speed", "burst")


def takes[Opener: Callable[..., Any]](*settings: str) -> Callable[[Opener], Opener]:
    """Name what a lab's `**settings` may hold. Jupyter's help then lists them too."""

    def declare(opener: Any) -> Any:
        signature, kind = inspect.signature(opener), inspect.Parameter.KEYWORD_ONLY
        *named, _ = signature.parameters.values()
        named += [inspect.Parameter(name, kind, default=...) for name in settings]
        opener.__signature__ = signature.replace(parameters=named)
        return opener

    return declare


def refuse_unknown(given: Iterable[str], known: Collection[str], lab: str) -> None:
    """Raise a ValueError that names the settings which `lab` lacks, and lists those it has."""
    if unknown := [name for name in given if name not in known]:
        raise ValueError(
            f"{lab} has no setting called {' or '.join(map(repr, unknown))}. "
            f"It takes {', '.join(map(repr, known)) or 'none'}."
        )


def refusing_unknown(opener: Callable[..., Any]) -> Callable[..., Any]:
    """Check a lab's keywords against its signature. Python's own error lists no choices."""
    known = inspect.signature(opener).parameters
    if any(each.kind is each.VAR_KEYWORD for each in known.values()):
        return opener  # It checks its own.

    @wraps(opener)
    def checked(*arguments: Any, **settings: Any) -> Any:
        refuse_unknown(settings, known, f"The {opener.__name__} lab")
        return opener(*arguments, **settings)

    return checked
