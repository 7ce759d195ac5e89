"""For each notebook, the wait until its first lab is drawn, and for Run All."""

import re
from time import perf_counter

import nbformat

from benchmarks.table import heading, row
from tests.support.jupyter import jupyterlab


def main(only):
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
