"""Keeping the search for a fix from harming the learner's kernel."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import psutil

MOST_BYTES = 1_000_000_000  # beyond what the process has already


@contextmanager
def limited_memory() -> Iterator[None]:
    """Make a huge allocation raise MemoryError. Nothing else can stop a single NumPy call."""
    if sys.platform == "win32":  # It has no such limit, but never promises memory that it lacks.
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    limit = psutil.Process().memory_info().vms + MOST_BYTES
    if soft != resource.RLIM_INFINITY:
        limit = min(limit, soft)
    resource.setrlimit(resource.RLIMIT_AS, (limit, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


@contextmanager
def random_state_kept() -> Iterator[None]:
    state = np.random.get_state()
    try:
        yield
    finally:
        np.random.set_state(state)
