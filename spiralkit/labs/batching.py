"""How many frames of Play should share one reply.

A message costs the kernel and the server as much as a light frame does, so sharing saves time.
But Pause may have to wait for a whole reply, which therefore has limits.
"""

from time import perf_counter
from typing import Any

from spiralkit.labs.clock import work_clock

MOST_FRAMES = 6
MOST_BYTES = 40_000
MOST_WORK, MOST_WAIT = 0.024, 0.12  # seconds of the processor's time, and by the wall clock
HELD_UP = 0.03  # Work that waits this long for the processor shares it with other kernels.
MEMORY = 3  # seconds for which the machine is then taken to be crowded


class Batching:
    """Times the making of one reply after another."""

    crowded_until = 0.0

    def start(self) -> None:
        self.clock = work_clock()
        self.began = self.clock(), perf_counter()

    @property
    def overdue(self) -> bool:
        return perf_counter() - self.began[1] > MOST_WAIT

    def advice(self, frames: int, size: int) -> dict[str, Any]:
        """What to tell the screen, now that these frames and bytes have been made since `start`."""
        now = perf_counter()
        worked, waited = self.clock() - self.began[0], now - self.began[1]
        if waited - worked > HELD_UP:
            self.crowded_until = now + MEMORY
        share = max(worked / MOST_WORK, size / MOST_BYTES) / frames
        batch = max(int(1 / max(share, 1 / MOST_FRAMES)), 1)
        return {"batch": batch, "crowded": now < self.crowded_until}
