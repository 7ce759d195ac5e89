"""The wording that the reader's notes and errors share."""

from collections.abc import Sequence
from typing import Any


class Advice(str):
    """A message that suggests an option. Its parts let a screen name a control instead."""

    parts: tuple[str, str, dict[Any, str]]  # the cause, the option, and what each value is for


def advise(cause: str, option: str, choices: dict[Any, str]) -> Advice:
    ways = " or ".join(f"{option}={value!r} {purpose}" for value, purpose in choices.items())
    advice = Advice(f"{cause} Pass {ways}.")
    advice.parts = cause, option, choices
    return advice


def listed(items: Sequence[object], most: int = 10) -> str:
    """Quote the first few items, and count the rest."""
    shown = ", ".join(repr(item[:60] if isinstance(item, str) else item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def named(noun: str, items: Sequence[object]) -> str:
    return f"{noun}{'s' * (len(items) > 1)} {listed(items)}"
