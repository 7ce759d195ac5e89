"""Memory over ten minutes of Play, and over a hundred runs of one lab's cell."""

import psutil

from benchmarks.labs import workbench
from benchmarks.strain import CAPSTONE, kernel_of, playing
from benchmarks.table import heading, row
from tests.support.jupyter import jupyterlab


def main(_):
    with jupyterlab() as course, workbench(course) as open_lab:
        notebook = open_lab.notebook
        kernel, tools = kernel_of(notebook), notebook.page.context.new_cdp_session(notebook.page)

        def report(when):
            tools.send("HeapProfiler.collectGarbage")
            heap = tools.send("Runtime.getHeapUsage")["usedSize"]
            family = psutil.Process().children(recursive=True)
            pages = [each for each in family if "--type=renderer" in " ".join(each.cmdline())]
            sizes = kernel.memory_info().rss, heap, max(page.memory_info().rss for page in pages)
            row(when, *(f"{size / 1e6:.0f} MB" for size in sizes))

        heading("After", "Kernel", "The page's JavaScript", "The page's process")
        watch = playing(open_lab, CAPSTONE)
        for minute in range(1, 11):
            notebook.page.wait_for_timeout(60_000)
            if minute in (1, 5, 10):
                report(f"{minute} min of Play")
        assert watch("framesASecond", 1) > 0, "it should still be playing"
        for run in range(1, 101):
            open_lab(CAPSTONE)
            if run in (10, 50, 100):
                report(f"{run} runs of the cell")
