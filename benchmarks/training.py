"""Training speed against the peers, each in a process of its own, and how it scales."""

import json
import re
import subprocess
import sys
import tracemalloc
from importlib.util import find_spec
from timeit import repeat

from benchmarks.peers import Job, invented, jobs, spiralkit
from benchmarks.table import heading, row

PEERS = {"scikit_learn": "sklearn", "pytorch": "torch", "keras": "tensorflow", "jax": "jax"}


def times(name):
    command = [sys.executable, "-m", "benchmarks.peers", name]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout.splitlines()[-1])


def main(only):
    names = [name for name, module in PEERS.items() if find_spec(module) and re.search(only, name)]
    if absent := [name for name, module in PEERS.items() if not find_spec(module)]:
        print(f"Not installed: {', '.join(absent)}. See docs/performance.md.")
    ours, theirs = times("spiralkit"), [times(name) for name in names]
    for part, title, unit in ((0, "An epoch, warm", "ms"), (1, "The whole job, from cold", "s")):
        heading(title, "spiralkit", *names)
        for job, mine in ours.items():
            ratios = (f"{peer[job][part] / mine[part]:.1f}×" for peer in theirs)
            row(job, f"{mine[part]:.3g} {unit}", *ratios)
    heading("Validation accuracy", "spiralkit", *names)
    for job in jobs():
        row(job, *(f"{each[job][2]:.0%}" for each in (ours, *theirs)))

    heading("Rows", "Building and one epoch", "Peak memory, as a multiple of the data")
    for rows in (2_000, 20_000, 200_000):
        job = Job(invented(rows, 20, 5, float), (64, 64), "relu", "adam", 0.001, 32, 1)
        seconds = min(repeat(lambda job=job: spiralkit(job)(1), number=1, repeat=3))
        tracemalloc.start()
        spiralkit(job)(1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        row(f"{rows:,}", f"{1000 * seconds:.3g} ms", f"{peak / job.data.x.nbytes:.1f}×")
