"""Every lab over slow links, beside another version: `python -m benchmarks.links COMMIT`.

Each cell has that version's figure, and then this one's. The two take turns, a lab at a time.
"""

import argparse
import os
import re
from contextlib import ExitStack
from pathlib import Path

from benchmarks.labs import EVERY_LAB, workbench
from benchmarks.table import heading, row
from benchmarks.versions import unpacked
from tests.support.jupyter import jupyterlab

LOOPBACK, WIFI, DELAY = (float("inf"), 0), (5e6, 0.1), (float("inf"), 0.1)  # bits a second, seconds
SECONDS = 1.5


class Bench:
    """One version's page, the link to its server, and its kernel."""

    def __init__(self, stack, environment):
        course = stack.enter_context(jupyterlab(environment=environment))
        self.link = stack.enter_context(course.through_link())
        self.page = stack.enter_context(workbench(course))
        self.kernel = self.page.kernel()

    def open(self, call, link):
        self.link.bits, self.link.round_trip = LOOPBACK
        self.page.run(call)
        self.link.bits, self.link.round_trip = link

    def counters(self):
        # Linux counts each thread's time in nanoseconds here, and elsewhere in hundredths.
        files = Path(f"/proc/{self.kernel.pid}/task").glob("*/schedstat")
        nanoseconds = sum(int(file.read_text().split()[0]) for file in files)
        return (
            self.link.carried["down"] / 1e3,
            nanoseconds / 1e6,
            self.page.script("watch.paints.length"),
        )

    def costs(self, work):
        """Return the kilobytes and the kernel's milliseconds for each frame of some work."""
        before = self.counters()
        work()
        size, time, frames = (after - was for after, was in zip(self.counters(), before))
        return {"kB a frame": size / frames, "Kernel ms a frame": time / frames}

    def play(self, call):
        page, figures = self.page, {}
        self.open(call, LOOPBACK)
        if not page.script("!!watch.button('Play')"):
            return {}
        page.script("watch.button('Play').click()")
        figures |= self.costs(lambda: page.frames(SECONDS))
        for name, link in ("Wi-Fi", WIFI), ("Delay", DELAY):
            self.open(call, link)
            page.script("watch.button('Play').click()")
            figures[f"{name}: frames"] = page.frames(SECONDS, after=0.7)
            if link is WIFI and page.script("!!watch.button('Pause')"):
                figures["Wi-Fi: ms to stop"] = page.script("watch.pause()")
        return figures

    def drag(self, call):
        page = self.page
        self.open(call, LOOPBACK)
        if not page.script("watch.drag(0.4)"):
            return {}
        figures = self.costs(lambda: page.script("watch.drag(1)"))
        self.link.bits, self.link.round_trip = WIFI
        figures["Wi-Fi: frames"], figures["Wi-Fi: ms to stop"] = page.script("watch.drag(2.5)")
        self.link.bits, self.link.round_trip = DELAY
        figures["Delay: frames"], _ = page.script("watch.drag(2.5)")
        return figures


COLUMNS = "Wi-Fi: frames", "Wi-Fi: ms to stop", "Delay: frames", "kB a frame", "Kernel ms a frame"


def compared(name, old, new):
    if name not in new:
        return ""
    digits = int(name.endswith("a frame"))
    if name not in old:
        return f"{new[name]:.{digits}f}"
    return (
        f"{old[name]:.{digits}f} → {new[name]:.{digits}f}"
        + f" ({old[name] / new[name]:.1f}×)" * digits
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="the version to compare with")
    parser.add_argument("--only", default="", help="keep to labs whose names match this")
    options = parser.parse_args()
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", SPIRALKIT_PROGRESS="off")
    heading("Lab", "Doing", *COLUMNS)
    with ExitStack() as stack:
        old = Bench(stack, {"PYTHONPATH": stack.enter_context(unpacked(options.commit))})
        new = Bench(stack, {})
        for name, call in EVERY_LAB.items():
            if not re.search(options.only, name):
                continue
            is_old = old.page.python(f"hasattr(sk.labs, {name.split()[-1]!r})") == "True"
            for measure in Bench.play, Bench.drag:
                before = measure(old, call) if is_old else {}
                old.page.script("window.watch?.button('Pause')?.click()")
                if after := measure(new, call):
                    row(
                        name, measure.__name__, *(compared(each, before, after) for each in COLUMNS)
                    )
                new.page.script("watch.button('Pause')?.click()")


if __name__ == "__main__":
    main()
