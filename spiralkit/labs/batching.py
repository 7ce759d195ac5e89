"""How many frames of Play should share one reply, and how long to rest before the next.

A message costs the kernel and the server as much as a light frame does, so sharing saves time.
But Pause may have to wait for a whole reply, which therefore has limits.

When many kernels want the processor at once, all that they do is slow, Pause included. If each
rests between replies, they take turns: they make as many frames, and a click finds a short queue.
"""

from time import perf_counter
from typing import Any

from spiralkit.labs.clock import work_clock

MOST_FRAMES = 6
MOST_BYTES = 40_000
MOST_WORK, MOST_WAIT = 0.04, 0.12  # seconds of the processor's time, and by the wall clock
HELD_UP = 0.03  # A reply may wait this long for the processor even on a learner's own machine.
REST, LONGEST_REST = 3, 0.6  # seconds of rest for each further second of waiting, and at most
MEMORY = 8  # replies, over which the waiting is averaged


class Batching:
    """Times the making of one reply after another."""

    held_up = 0.0  # how long a reply has waited for the processor, lately

    def start(self) -> None:
        self.clock = work_clock()
        self.began = self.clock(), perf_counter()

    @property
    def overdue(self) -> bool:
        return perf_counter() - self.began[1] > MOST_WAIT

    def advice(self, frames: int, size: int) -> dict[str, Any]:
        """What to tell the screen, now that these frames and bytes have been made since `start`."""
        worked, waited = self.clock() - self.began[0], perf_counter() - self.began[1]
        self.held_up += (waited - worked - self.held_up) / MEMORY
        rest = min(REST * max(self.held_up - HELD_UP, 0), LONGEST_REST)
        share = max(worked / MOST_WORK, size / MOST_BYTES) / frames
        batch = max(int(1 / max(share, 1 / MOST_FRAMES)), 1)
        return {"batch": batch, "rest": round(1000 * rest)}
