"""Run axe-core over every output of every notebook, light and dark.

npm install --prefix SOMEWHERE axe-core
python -m tests.support.audit SOMEWHERE/node_modules/axe-core/axe.min.js [NAME ...]
"""

import sys
from collections import Counter
from pathlib import Path

from tests.support.jupyter import jupyterlab

AUDIT = """async () => {
    const cells = jupyterapp.shell.currentWidget.content.widgets, found = [];
    for (const cell of cells.filter((cell) => cell.model.outputs?.length)) {
        await cell.parent.scrollToCell(cell, "start");
        cell.node.querySelectorAll(".jupyter-widget-Collapse-header").forEach((fold) => fold.click());
        const outputs = [...cell.node.querySelectorAll(".jp-OutputArea-output")];
        // A playground shows one fold at a time.
        for (const tab of [null, ...cell.node.querySelectorAll(".sk-tabs button")]) {
            tab?.click();
            await new Promise((done) => setTimeout(done, cell.node.querySelector(".sk-lab") ? 900 : 50));
            for (const { id, impact, nodes } of (await axe.run(outputs)).violations) {
                if (["serious", "critical"].includes(impact)) found.push(...nodes.map((node) => `${id}: ${node.html}`));
            }
        }
    }
    return found;
}"""

if __name__ == "__main__":
    script, *names = sys.argv[1:]
    total = 0
    with jupyterlab() as course:
        for path in sorted(course.folder.glob("*.ipynb")):
            if path.stem == "bonus_keras" or not path.name.startswith(tuple(names) or ""):
                continue
            with course.open(path.name) as notebook:
                notebook.page.add_script_tag(content=Path(script).read_text("utf-8"))
                found = notebook.page.evaluate(AUDIT)
                notebook.dark()
                found += notebook.page.evaluate(AUDIT)
            total += len(found)
            print(f"{path.stem}: {len(found)} serious or critical", flush=True)
            for fault, times in Counter(each[:200] for each in found).most_common(12):
                print(f"  {times} × {fault}")
    sys.exit(bool(total))
