"""Random numbers. Each purpose has its own stream, so that one dial changes one thing."""

from __future__ import annotations

import numpy as np

from spiralkit.arguments import whole

PURPOSES = ("data", "split", "weights", "shuffle", "dropout")


def stream(seed: int, purpose: str) -> np.random.RandomState:
    """Return the random numbers that `seed` gives for one of the PURPOSES."""
    # NumPy promises that RandomState never changes, so a seed means the same on every install.
    return np.random.RandomState([whole(seed, "seed", least=0), PURPOSES.index(purpose)])
