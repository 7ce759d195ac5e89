"""Calling a learner's function so that nothing it does can harm the caller."""

import io
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import islice
from time import monotonic
from types import FrameType
from typing import Any

import numpy as np

from spiralkit.exercises.error_tips import tip_for
from spiralkit.exercises.source import Function

SECONDS = 2.0
MOST_PRINTED = 600
MOST_YIELDED = 100_000

# Printing is redirected for the whole process, so two attempts must never overlap.
_ONE_AT_A_TIME = threading.RLock()


class TooSlow(BaseException):
    """Not an Exception, so that an `except Exception` in the learner's loop does not swallow it."""


class Printed(io.StringIO):
    """Keeps the start of what is printed, however much that is."""

    def __init__(self) -> None:
        super().__init__()
        self.thread, self.screen = threading.current_thread(), sys.stdout

    def write(self, text: str) -> int:
        if threading.current_thread() is not self.thread:  # A cell is running beside the lab.
            return self.screen.write(text)
        super().write(text[: MOST_PRINTED - self.tell()])
        return len(text)

    def flush(self) -> None:
        if threading.current_thread() is not self.thread:
            self.screen.flush()

    def __getattr__(self, name: str) -> Any:
        # The kernel calls `set_parent` on sys.stdout to say which cell is printing.
        return getattr(self.screen, name)


@dataclass
class Attempt:
    """What one call did."""

    value: Any = None
    error: BaseException | None = None
    printed: str = ""
    steps: int = 0  # roughly, how many lines it ran
    frame: FrameType | None = None  # holds its variables, as it left them

    @property
    def trouble(self) -> str:
        """Say what stopped the call, and on which of the learner's lines."""
        assert self.error is not None
        frames = traceback.extract_tb(self.error.__traceback__)[1:]
        own = [frame for frame in frames if frame.filename == frames[0].filename and frame.line]
        where = f" on the line `{own[-1].line}`" if own else ""
        if isinstance(self.error, TooSlow):
            return (
                f"was still running after {SECONDS:g} seconds{where}. Each pass of a `while` loop "
                "must change something that its test depends on."
            )
        if isinstance(self.error, KeyboardInterrupt):
            return f"was interrupted{where}."
        said = str(self.error).strip().rstrip(".")[:300]
        tip = tip_for(said)
        return f"raised {type(self.error).__name__}{where}{': ' * bool(said)}{said}. {tip}".rstrip()


def attempt(function: Function, *arguments: Any, most_steps: float = np.inf) -> Attempt:
    """Call the function, catching what it raises and prints, and stopping it if it never ends.

    `most_steps` is for code that the checker has changed, and also limits the size of its values.
    """
    with _ONE_AT_A_TIME:
        return _attempt(function, arguments, monotonic() + SECONDS, most_steps)


def _attempt(
    function: Function, arguments: tuple[Any, ...], deadline: float, most_steps: float
) -> Attempt:
    # Interrupt cannot reach a widget's thread in every JupyterLab. A trace function can.
    def watch(frame: FrameType, event: str, _: Any) -> Any:
        outcome.steps += 1
        if monotonic() > deadline or outcome.steps > most_steps:
            raise TooSlow
        if most_steps < np.inf and outcome.steps % 3 == 0 and _holds_a_huge_value(frame):
            raise TooSlow
        if event == "call":
            if frame.f_globals is not module:
                return None
            outcome.frame = outcome.frame or frame
        return watch

    module = getattr(function, "__globals__", None)
    outcome, printed, earlier = Attempt(), Printed(), sys.gettrace()
    with (
        redirect_stdout(printed),
        np.errstate(all="ignore"),
        warnings.catch_warnings(action="ignore"),
    ):
        sys.settrace(watch)
        try:
            outcome.value = function(*arguments)
            if isinstance(outcome.value, Iterator):  # One that yields does its work only when read.
                outcome.value = list(islice(outcome.value, MOST_YIELDED))
        except BaseException as error:
            outcome.error = error
        finally:
            sys.settrace(earlier)
    outcome.printed = printed.getvalue()
    return outcome


def _holds_a_huge_value(frame: FrameType) -> bool:
    """Changed code can double a value on each pass, and fill the memory in very few steps."""
    return any(
        sys.getsizeof(value) > (10_000 if isinstance(value, int) else 16_000_000)
        for value in frame.f_locals.values()
        if isinstance(value, int | str | list | tuple | np.ndarray)
    )
