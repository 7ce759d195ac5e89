"""Running notebooks with nobody watching, and with no progress recorded."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import zmq
from nbclient import NotebookClient

from spiralkit.course.environment import CELL_SECONDS, UNATTENDED

MOST_AT_ONCE = 8  # Each takes a kernel, of about 200 MB.


def execute(notebook: Any, folder: Path, **options: Any) -> None:
    """Run a notebook in a new kernel in `folder`. The `options` are nbclient's."""
    options |= {"store_widget_state": False, "record_timing": False}
    client = NotebookClient(notebook, timeout=CELL_SECONDS, **options)
    if zmq.has("curve"):  # Without encryption, each kernel prints a warning about eavesdropping.
        client.config.KernelManager.transport_encryption = "auto"
    client.execute(cwd=folder, env=os.environ | UNATTENDED)


def side_by_side[Job, Done](run: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[Done]:
    """Do a job on each core, and yield the results in order. Each job waits on its own process."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_AT_ONCE)) as pool:
        yield from pool.map(run, jobs)
