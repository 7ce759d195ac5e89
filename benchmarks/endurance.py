"""Memory over ten minutes of Play, and over a hundred runs of one lab's cell."""

from time import sleep

import psutil

from benchmarks.labs import workbench
from benchmarks.strain import CAPSTONE
from benchmarks.table import heading, row
from tests.support.jupyter import jupyterlab


def report(page, when):
    page.send("HeapProfiler.collectGarbage")
    family = psutil.Process().children(recursive=True)
    pages = [each for each in family if "--type=renderer" in " ".join(each.cmdline())]
    sizes = [page.kernel().memory_info().rss, page.send("Runtime.getHeapUsage")["usedSize"]]
    sizes.append(max(each.memory_info().rss for each in pages))
    signatures = int(page.python("len(get_ipython().kernel.session.digest_history)"))
    row(when, *(f"{size / 1e6:.0f} MB" for size in sizes), f"{signatures:,}")


def main(_):
    heading("After", "Kernel", "The page's JavaScript", "The page's process", "Signatures")
    with jupyterlab() as course, workbench(course) as page:
        page.play(CAPSTONE)
        for minute in range(1, 11):
            sleep(60)
            if minute in (1, 2, 5, 10):
                report(page, f"{minute} min of Play, at epoch {page.epoch():,.0f}")
        for run in range(1, 101):
            page.run(CAPSTONE)
            if run in (10, 50, 100):
                report(page, f"{run} runs of the cell")
