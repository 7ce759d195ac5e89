"""A progress bar that stays out of sight unless a fit is slow."""

import sys
from collections.abc import Iterator
from time import process_time

QUIET_SECONDS = 2.0  # of computing, so that a notebook prints the same on a busy machine
WIDTH = 30


def with_progress_bar(epochs: int) -> Iterator[int]:
    """Count through the epochs, redrawing one line of text a few times a second."""
    due, done, shown = process_time() + QUIET_SECONDS, 0, False

    def draw(end: str) -> None:
        bar = ("█" * (WIDTH * done // epochs)).ljust(WIDTH, "░")
        print(f"\r{bar} epoch {done} of {epochs}", end=end, file=sys.stderr, flush=True)

    try:
        for done in range(1, epochs + 1):
            yield done
            if process_time() >= due:
                draw(end="")
                due, shown = process_time() + 0.2, True
    finally:
        if shown:
            draw(end="\n")
