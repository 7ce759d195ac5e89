"""The labs at their limits: top speed, a fine display, the heaviest settings."""

import re
from statistics import median
from time import perf_counter, sleep

import numpy as np

import spiralkit as sk
from benchmarks.labs import rate, recipe, workbench
from benchmarks.table import heading, row
from spiralkit.course.solutions import solved
from tests.support.driving import Driver
from tests.support.jupyter import jupyterlab

CAPSTONE = "sk.labs.capstone()"
IDLE = {
    "paused": "watch.button('Pause').click()",
    "scrolled away": "root.style.marginTop = '300vh'",
    "told that its tab is hidden": "void Object.defineProperty(document, 'hidden', {value: true})",
}
HEAVIEST = {
    "Six layers of 64, batch 1": "sk.labs.playground(layers=[64] * 6, batch_size=1, speed=50)",
    "The same, on 200,000 rows": "sk.labs.playground(layers=[64] * 6, batch_size=1, speed=50, "
    "table='long.csv', target='c')",
    "Digits, 256 hidden neurons": "sk.labs.digits(hidden=(256,), speed=50)",
}


def capstone(course):
    click, _, _, play = recipe(course)
    row("The recipe: Train to paint, and Play", f"{click:.0f} ms, {play:.1f} frames a second")
    with workbench(course) as page:
        page.run(CAPSTONE)
        took = page.script("watch.controls(9, '.sk-buttons > button')")["Train"]
        row("Capstone: Train to paint", f"{took:.0f} ms ({click / took:.1f}×)")

        page.play("sk.labs.capstone(speed=50)")
        began, before = perf_counter(), page.epoch()
        frames = page.frames(4)
        epochs = (page.epoch() - before) / (perf_counter() - began)
        row("Capstone at top speed", f"{epochs:,.0f} epochs and {frames:.0f} frames a second")

        page.play("sk.labs.playground(layers=[8] * 4)")
        row("Playground, four layers of 8: Play", rate(page.frames(4), play))


def fine_display(course):
    *_, play = recipe(course, ratio=2)
    with workbench(course, ratio=2) as page:
        page.play(CAPSTONE)
        row("At pixel ratio 2: Play", rate(page.frames(), play))


def heaviest(course):
    x = np.random.RandomState(0).standard_normal((200_000, 2))
    table = np.column_stack([x, x.prod(axis=1) > 0])
    np.savetxt(course.folder / "long.csv", table, "%.5g", ",", header="a,b,c", comments="")
    with workbench(course) as page:
        for name, call in HEAVIEST.items():
            page.run(call)
            pauses = []
            for _ in range(5):
                page.script("watch.button('Play').click()")
                frames = page.frames(1)
                pauses.append(page.script("watch.pause()"))
            dial = max(page.script("watch.controls(3, '.noUi-target')").values())
            took = f"Pause {max(pauses):.0f} ms at worst; slowest slider {dial:.0f} ms"
            row(name, f"{frames:.0f} frames a second; {took}")
    with workbench(course) as page:
        cells = solved(course.folder / "14_ten_digits.ipynb").cells
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        page.play("\n".join([*code, HEAVIEST["Digits, 256 hidden neurons"]]))
        sleep(5)
        memory = page.kernel().memory_info().rss / 1e6
        row("A kernel with lesson 14 run, and 256 neurons playing", f"{memory:.0f} MB")


def idle(course):
    with workbench(course) as page:
        kernel = page.kernel()
        for name, leave in IDLE.items():
            page.play(CAPSTONE)
            sleep(1)
            page.script(leave)
            sleep(1)
            before = sum(kernel.cpu_times()[:2])
            sleep(3)
            row(f"Kernel time in 3 s, {name}", f"{sum(kernel.cpu_times()[:2]) - before:.2f} s")


def long_run(_):
    driver, costs = Driver(sk.labs.capstone(batch_size=None, speed=1)), []
    for epochs in (100, 100_000):
        for _ in range(epochs // 100):
            driver.model.trainer.fit(100)
        driver.press("Play")
        times = []
        for _ in range(90):
            began = perf_counter()
            driver.tick()
            times.append(1000 * (perf_counter() - began))
        driver.press("Play")
        costs.append(f"{median(times):.1f} ms")
    row("A frame in the kernel, after 100 epochs and after 100,000", " and ".join(costs))


def main(only):
    heading("Case", "Result")
    with jupyterlab() as course:
        for case in (capstone, fine_display, heaviest, idle, long_run):
            if re.search(only, case.__name__):
                case(course)
