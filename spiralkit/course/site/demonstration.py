"""Working any lab as a visitor might: press Play, or else press a button and move the dials."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from time import thread_time

import numpy as np
from PIL import Image

from spiralkit.labs.controls import Button, Dial, Menu, Play, Slider, Switch
from spiralkit.labs.lab import Lab

WIDTH, RATIO = 820, 1.25
PLAY_FRAMES, PLAY_STEPS, PLAY_SECONDS = 40, 600, 4
MOST_FRAMES = 40
QUICK, SLOW = 130, 1400  # milliseconds: for smooth motion, and for a state that has to be read


@dataclass
class Frame:
    """The lab at one moment, and what had just been done to it."""

    picture: Image.Image
    action: str
    readouts: str
    message: str
    milliseconds: int


def demonstrate(lab: Lab) -> list[Frame]:
    """Return the lab as it opens, and after each move that changes what it shows."""
    with np.errstate(all="ignore"):
        frames = [_frame(lab, "As it opens", SLOW)]
        if any(isinstance(control, Play) for control in lab.controls):
            return frames + list(_play(lab))
        buttons = [control for control in lab.controls if isinstance(control, Button)]
        for button in sorted(buttons, key=lambda each: not each.main):
            presses = _changes(frames[-1], _press(lab, button))
            if len(presses) > 1:  # One that acts only once, such as Clear, makes a dull recording.
                frames += presses
                break
        for control in lab.controls:
            if isinstance(control, Dial) and len(frames) < MOST_FRAMES:
                frames += _changes(frames[-1], _move(lab, control))
    return frames


def _changes(last: Frame, frames: Iterator[Frame]) -> list[Frame]:
    """The frames whose picture differs from the one before."""
    return [new for old, new in pairwise([last, *frames]) if new.picture != old.picture]


def _frame(lab: Lab, action: str, milliseconds: int) -> Frame:
    model = lab.model
    picture = lab.picture.draw(model, WIDTH, ratio=RATIO).convert("RGB")
    unbroken = (f"{name}: {text}".replace(" ", "\xa0") for name, text in model.readouts().items())
    return Frame(picture, action, "   ".join(unbroken), model.message, milliseconds)


def _play(lab: Lab) -> Iterator[Frame]:
    """A time-lapse that gathers speed, since most of what happens happens early."""
    model, steps, spent = lab.model, 0, 0.0
    model.play()
    for number in range(1, PLAY_FRAMES + 1):
        started = thread_time()
        while model.running and steps < number + PLAY_STEPS * (number / PLAY_FRAMES) ** 2:
            model.step()
            steps += 1
        spent += thread_time() - started
        yield _frame(lab, "Play, speeded up", QUICK)
        if not model.running or spent > PLAY_SECONDS:
            break
    model.halt()


def _press(lab: Lab, button: Button) -> Iterator[Frame]:
    for _ in range(12 if button.main else 4):
        button.press(lab.model)
        for _ in range(PLAY_STEPS):
            if lab.model.running:
                lab.model.step()
        yield _frame(lab, f"Press {button.label}", SLOW)


def _move(lab: Lab, dial: Dial) -> Iterator[Frame]:
    """Take a slider towards its further end, or through a few choices, and then put it back."""
    start = lab.model.get(dial.name)
    stops: list[tuple[str, object]] = []
    if isinstance(dial, Slider):
        low, high, step = (dial.range[name] for name in ("min", "max", "step"))
        reach = 0.7 * max(high - start, low - start, key=abs)
        values = (start + step * round(reach * share / 8 / step) for share in (*range(1, 9), 0))
        stops = [(f"{round(value, 9):g}", value) for value in values]
    elif isinstance(dial, Menu):
        here = dial.index(start)
        choices = list(zip(dial.labels, dial.values))
        stops = choices[here + 1 :] + choices[:here]
        stops = [*stops[:: len(stops) // 6 + 1], choices[here]]
    elif isinstance(dial, Switch):
        stops = [("on" if value else "off", value) for value in (not start, start)]
    for label, value in stops:
        lab.model.set(dial.name, value)
        yield _frame(lab, f"{dial.label}: {label}", 2 * QUICK if isinstance(dial, Slider) else SLOW)
