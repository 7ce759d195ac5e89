"""Real JupyterLab in real Chromium, for the browser tests and the benchmarks."""

import json
import os
import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import expect, sync_playwright

from spiralkit.course.building.cells import KERNEL
from tests.support.link import Link

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
OFFLINE = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
OFFLINE += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
PATIENCE = 30_000  # milliseconds; a busy machine is slow, and these are not timed tests
expect.set_options(timeout=PATIENCE)


_open_browsers = []


@contextmanager
def chromium():
    """Playwright runs once in a thread, so a second server shares the first one's browser."""
    if _open_browsers:
        yield _open_browsers[0]
        return
    with sync_playwright() as playwright:
        _open_browsers.append(playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET))
        try:
            yield _open_browsers[0]
        finally:
            _open_browsers.clear()


@contextmanager
def jupyterlab(*flags, environment=None, plain=False):
    """Start the course, or a `plain` JupyterLab on its notebooks, and yield a Course."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        scratch = Path(scratch)
        homes = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
        homes += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
        variables = os.environ | {name: str(scratch / name) for name in homes} | (environment or {})
        command = [sys.executable, "-m", "spiralkit", "start", str(scratch / "course")]
        if plain:
            shutil.copytree(NOTEBOOKS, scratch / "course")
            command[2:4] = ["jupyterlab", "--ip=127.0.0.1", "--allow-root", *OFFLINE]
        command += ["--no-browser", "--port=0", "--LabApp.expose_app_in_browser=True", *flags]
        with (scratch / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=scratch, env=variables, stdout=log, stderr=log)
        try:
            while not (details := _server_details(scratch / "JUPYTER_RUNTIME_DIR")):
                assert server.poll() is None, (scratch / "log").read_text()
                time.sleep(0.1)
            with chromium() as browser:
                yield Course(browser, scratch / "course", details, server)
        finally:
            server.terminate()
            server.wait(30)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE / 1000
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)


def _server_details(runtime):
    try:
        details = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        urllib.request.urlopen(f"{details['url']}api", timeout=5).close()
    except (StopIteration, OSError, ValueError):
        return None
    return details


class Course:
    """A running server, its folder, and a browser."""

    def __init__(self, browser, folder, details, server=None):
        self.browser, self.folder, self.details = browser, folder, details
        self.server, self.log = server, folder.with_name("log")
        self.url, self.numbers = details["url"], count()

    @contextmanager
    def through_link(self):
        """Pages that are opened meanwhile reach the server through the Link that this yields."""
        direct = self.url
        with closing(Link(self.details["port"])) as link:
            self.url = f"http://127.0.0.1:{link.port}/"
            try:
                yield link
            finally:
                self.url = direct

    def write(self, *cells):
        """Make a notebook of code cells, and return its name."""
        name = f"scratch{next(self.numbers)}.ipynb"
        cells = [nbformat.v4.new_code_cell(code) for code in cells]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, self.folder / name)
        return name

    @contextmanager
    def open(self, name, width=1280, height=720, ratio=1, run=True, **options):
        """Open a notebook in a page and kernel of its own, run it, and yield a Notebook."""
        size = {"width": width, "height": height}
        context = self.browser.new_context(viewport=size, device_scale_factor=ratio, **options)
        context.set_default_timeout(PATIENCE)
        notebook = Notebook(context.new_page())
        try:
            place = f"lab/workspaces/w{next(self.numbers)}/tree/{name}"
            notebook.page.goto(f"{self.url}{place}?token={self.details['token']}")
            notebook.wait_for_kernel()
            notebook.watch_log()
            if run:
                notebook.run_all()
            yield notebook
        finally:
            notebook.page.evaluate(
                "window.jupyterapp?.shell.currentWidget?.sessionContext?.shutdown()"
            )
            context.close()


class Notebook:
    """One open notebook."""

    PANEL = "jupyterapp.shell.currentWidget"

    def __init__(self, page):
        self.page, self.errors = page, []
        page.on("pageerror", self.note_error)

    def note_error(self, error):
        if "blob:" in (error.stack or ""):  # The screen's script is loaded from a blob.
            self.errors.append(error.stack)

    def wait_for_kernel(self):
        kernel = f"{self.PANEL}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(
            f"window.jupyterapp && {kernel}?.status == 'idle'"
            f" && {kernel}.connectionStatus == 'connected'"
            f" && {self.PANEL}.context.isReady && !document.querySelector('#jupyterlab-splash')"
        )

    def watch_log(self):
        # The Log Console gets what a kernel prints or raises while it handles a widget's message.
        self.page.evaluate(f"""() => {{
            window.logged = [];
            {self.PANEL}.sessionContext.iopubMessage.connect((_, message) => {{
                const output = ["error", "stream"].includes(message.header.msg_type);
                const ofWidget = message.parent_header.msg_type == "comm_msg";
                if (output && ofWidget) logged.push(message.content);
            }});
        }}""")

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands, and wait for it."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def type_in(self, index, code):
        cell = f"{self.PANEL}.content.widgets[{index}]"
        self.page.evaluate(f"(code) => {cell}.model.sharedModel.setSource(code)", code)

    def run_cell(self, index, wait=True):
        self.page.evaluate(f"{self.PANEL}.content.activeCellIndex = {index}")
        self.page.evaluate(f"{self.PANEL}.content.deselectAll()")
        start = "jupyterapp.commands.execute('notebook:run-cell')"
        self.page.evaluate(f"async () => {{ {'await' if wait else ''} {start} }}")

    def ask_kernel(self, expression):
        """Return the repr of a Python expression, worked out in the notebook's kernel."""
        script = f"""async (expression) => {{
            const request = {{code: "", silent: true, user_expressions: {{expression}}}};
            const kernel = {self.PANEL}.sessionContext.session.kernel;
            return (await kernel.requestExecute(request).done).content.user_expressions.expression;
        }}"""
        answer = self.page.evaluate(script, expression)
        assert answer["status"] == "ok", answer
        return answer["data"]["text/plain"]

    def logged(self):
        """What the widgets have sent to this page's Log Console."""
        # A request that was on its way when its lab was closed is no failure.
        messages = self.page.evaluate("window.logged.splice(0)")
        return [each for each in messages if not each.get("text", "").startswith("No such comm")]

    def dark(self):
        self.command("apputils:change-theme", theme="JupyterLab Dark")
        self.page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def show_cell(self, text, number=0):
        """Scroll to a cell that holds this text, and return its element."""
        script = f"""async ([text, number]) => {{
            const notebook = {self.PANEL}.content;
            const holds = ({{model}}) => model.outputs && model.sharedModel.source.includes(text);
            const cell = notebook.widgets.filter(holds)[number];
            await notebook.scrollToCell(cell, "start");
            cell.node.dataset.wanted = cell.model.id;
            return cell.model.id;
        }}"""
        return self.page.locator(f'[data-wanted="{self.page.evaluate(script, [text, number])}"]')

    def lab(self, number=0, text="sk.labs."):
        """Scroll to a lab, wait for its first frame, and return it."""
        lab = LabView(self.show_cell(text, number).locator(".sk-lab").first)
        lab.element.wait_for()
        lab.element.evaluate("lab => lab.scrollIntoView({block: 'end'})")
        lab.at_rest()
        return lab


class LabView:
    """One lab on the page, worked as a learner works it."""

    def __init__(self, element):
        self.element, self.page = element, element.page
        self.canvas, self.notes = element.locator("canvas"), element.locator(".sk-notes")

    def button(self, label):
        return self.element.get_by_role("button", name=label, exact=True)

    def press(self, label):
        self.canvas.evaluate("canvas => delete canvas.dataset.sharp")  # so that at_rest waits anew
        self.button(label).click()

    def dial(self, label):
        named = self.page.locator("label").get_by_text(label, exact=True)
        return self.element.locator(".sk-dials > *").filter(has=named)

    def nudge(self, label, steps):
        """Move a slider with the arrow keys."""
        for _ in range(abs(steps)):
            self.dial(label).get_by_role("slider").press("ArrowRight" if steps > 0 else "ArrowLeft")

    def choose(self, label, option):
        self.dial(label).locator("select").select_option(label=option)

    def unfold(self, title):
        self.element.get_by_text(title, exact=True).click()

    def readout(self, label):
        named = self.page.get_by_text(label, exact=True)
        return self.element.locator(".sk-readouts > div").filter(has=named).locator(".sk-value")

    def number(self, label):
        return float(self.readout(label).inner_text().replace(",", "").rstrip("%"))

    def wait_until(self, label, condition):
        wait_for(lambda: condition(self.number(label)))

    def pixels(self):
        return self.canvas.evaluate("canvas => canvas.toDataURL()")

    def at_rest(self):
        """Wait for the sharp frame that follows the last change."""
        expect(self.canvas).to_have_attribute("data-sharp", "true")
