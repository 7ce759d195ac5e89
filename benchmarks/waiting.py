"""Everything else that a learner waits for: imports, checks, a first lab and Run All."""

import re
import subprocess
import sys
from time import perf_counter

import nbformat

import spiralkit as sk
from benchmarks.table import heading, row
from spiralkit.exercises.catalogue import exercises
from tests.support.course import learner
from tests.support.jupyter import jupyterlab

FIRST_CHECK = "def sigmoid(z): return z\nsk.check(sigmoid)"


def in_a_new_python(code, before=""):
    program = f"{before}\nimport time; began = time.perf_counter()\n{code}\n"
    command = [sys.executable, "-c", f"{program}print(time.perf_counter() - began)"]
    return 1000 * min(float(subprocess.check_output(command)) for _ in range(7))


def slowest_check():
    functions = [learner()[name] for name in exercises()]
    for exercise in exercises().values():
        wrong = exercise.mistakes[-1].function  # The last to be tried takes longest to recognise.
        functions.append(lambda *arguments, wrong=wrong: wrong(*arguments))
        functions[-1].__name__ = exercise.name
    times = []
    for function in functions:
        began = perf_counter()
        sk.check(function)
        times.append((1000 * (perf_counter() - began), function.__name__))
    return max(times)


def main(only):
    heading("Waiting for", "Time")
    numpy = in_a_new_python("import numpy")
    row("`import numpy`", f"{numpy:.0f} ms")
    for code in ("import spiralkit", "import spiralkit as sk; sk.mlp, sk.Trainer, sk.datasets"):
        took = in_a_new_python(code)
        row(f"`{code}`", f"{took:.0f} ms, {took / numpy:.2f}× NumPy")
    first = in_a_new_python(FIRST_CHECK, before="import numpy, spiralkit as sk")
    row("The first check in a kernel", f"{first:.0f} ms")
    row("The slowest later check", "{:.0f} ms, `{}`".format(*slowest_check()))

    heading("Notebook", "Its cells up to the first lab, until that is drawn", "Run All")
    with jupyterlab() as course:
        for path in sorted(course.folder.glob("*.ipynb")):
            cells = [
                cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"
            ]
            labs = [place for place, code in enumerate(cells) if "sk.labs." in code]
            if not labs or not re.search(only, path.name):
                continue
            with course.open(course.write(*cells[: labs[0] + 1]), run=False) as notebook:
                notebook.show_cell("sk.labs.")
                notebook.page.wait_for_timeout(1000)
                to_lab = notebook.page.evaluate("""async () => {
                    const began = performance.now();
                    jupyterapp.commands.execute("notebook:run-all-cells");
                    await new Promise((done) => document.addEventListener("sk-paint", done));
                    return (performance.now() - began) / 1000;
                }""")
            with course.open(path.name, run=False) as notebook:
                notebook.page.wait_for_timeout(2000)
                began = perf_counter()
                notebook.run_all()
                row(path.stem, f"{to_lab:.1f} s", f"{perf_counter() - began:.1f} s")
