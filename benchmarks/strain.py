"""The labs at their limits: top speed, a fine display, a slow line, the heaviest settings."""

import re
from statistics import median
from time import perf_counter

import numpy as np
import psutil

import spiralkit as sk
from benchmarks.labs import SECONDS, rate, recipe, workbench
from benchmarks.table import heading, row
from tests.support.driving import Driver
from tests.support.jupyter import jupyterlab

CAPSTONE = "sk.labs.capstone()"
DELAY = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 100) };
}"""
HIDE = "Object.defineProperty(document, 'hidden', {value: true})"
HEAVIEST = {
    "Six layers of 64, batch 1": "sk.labs.playground(layers=[64] * 6, batch_size=1, speed=50)",
    "The same, on 200,000 rows": "sk.labs.playground(layers=[64] * 6, batch_size=1, speed=50, "
    "table='long.csv', target='c')",
    "Digits, 256 hidden neurons": "sk.labs.digits(hidden=(256,), speed=50)",
}


def kernel_of(notebook):
    return psutil.Process(int(notebook.ask_kernel("__import__('os').getpid()")))


def playing(open_lab, call):
    watch = open_lab(call)
    watch.button("Play").click()
    return watch


def capstone(course):
    click, _, _, play = recipe(course)
    row("The recipe: Train to paint, and Play", f"{click:.0f} ms, {play:.1f} frames a second")
    with workbench(course) as open_lab:
        watch = open_lab(CAPSTONE)
        took = median(watch("click", watch.button("Train")) for _ in range(9))
        row("Capstone: Train to paint", f"{took:.0f} ms ({click / took:.1f}×)")
        row("Capstone: Play", rate(playing(open_lab, CAPSTONE)("framesASecond", SECONDS), play))

        watch, lab = playing(open_lab, "sk.labs.capstone(speed=50)"), open_lab.notebook
        epoch = watch.root.locator(".sk-value").first
        began, before = perf_counter(), float(epoch.inner_text().replace(",", ""))
        frames = watch("framesASecond", 2 * SECONDS)
        epochs = (float(epoch.inner_text().replace(",", "")) - before) / (perf_counter() - began)
        row("Capstone at top speed", f"{epochs:,.0f} epochs and {frames:.0f} frames a second")

        watch = playing(open_lab, "sk.labs.playground(layers=[8] * 4)")
        row("Playground, four layers of 8: Play", rate(watch("framesASecond", 2 * SECONDS), play))

        watch = playing(open_lab, CAPSTONE)
        lab.page.evaluate(DELAY)
        frames, pause = watch("framesASecond", 5 * SECONDS), watch("pause", watch.button("Pause"))
        row(
            "With 100 ms of delay", f"{frames:.0f} frames a second; then Pause takes {pause:.0f} ms"
        )


def fine_display(course):
    *_, play = recipe(course, ratio=2)
    with workbench(course, ratio=2) as open_lab:
        frames = playing(open_lab, CAPSTONE)("framesASecond", SECONDS)
        row("At pixel ratio 2: Play", rate(frames, play))


def heaviest(course):
    x = np.random.RandomState(0).standard_normal((200_000, 2))
    table = np.column_stack([x, x.prod(axis=1) > 0])
    np.savetxt(course.folder / "long.csv", table, "%.5g", ",", header="a,b,c", comments="")
    with workbench(course) as open_lab:
        for name, call in HEAVIEST.items():
            watch, pauses = playing(open_lab, call), []
            for _ in range(5):
                frames = watch("framesASecond", 1)
                pauses.append(watch("pause", watch.button("Pause")))
                watch.button("Play").click()
            watch.button("Pause").click()
            dial = max(watch.to_paint(repeats=3).values())
            took = f"Pause {max(pauses):.0f} ms at worst; slowest control {dial:.0f} ms"
            row(name, f"{frames:.0f} frames a second; {took}")
    with course.open("14_ten_digits.ipynb") as notebook:
        lab = notebook.lab()
        lab.choose("Hidden neurons", "256")
        lab.press("Play")
        notebook.page.wait_for_timeout(5000)
        memory = kernel_of(notebook).memory_info().rss / 1e6
        row("Lesson 14's kernel, all run, 256 neurons playing", f"{memory:.0f} MB")


def idle(course):
    with workbench(course) as open_lab:
        page, kernel = open_lab.notebook.page, kernel_of(open_lab.notebook)
        ways = {
            "paused": lambda watch: watch.button("Pause").click(),
            "scrolled away": lambda watch: watch.root.evaluate(
                "lab => lab.style.marginTop = '300vh'"
            ),
            "in a hidden tab": lambda _: page.evaluate(f"() => {{ {HIDE} }}"),
        }
        for name, leave in ways.items():
            leave(playing(open_lab, CAPSTONE))
            page.wait_for_timeout(1000)
            before = sum(kernel.cpu_times()[:2])
            page.wait_for_timeout(3000)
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
