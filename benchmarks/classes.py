"""Invented learners, for the benchmarks."""

from pathlib import Path

from spiralkit.course import progress
from tests.support.room import history


def write_progress(folder, rng, lesson, repeats=1):
    """Progress as far as `lesson`, from `repeats` kernels. Returns the number of records."""
    state, records = progress.state_folder(Path(folder)), 0
    Path(folder, progress.MANIFEST).touch()
    for kernel in range(repeats):
        lines = history(rng, lesson)
        (state / f"progress-{kernel}.jsonl").write_text("\n".join(lines))
        records += len(lines)
    return records
