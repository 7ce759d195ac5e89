"""Any Jupyter in any browser, through Selenium. Playwright cannot drive Debian's Firefox."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from spiralkit.course.building.cells import KERNEL
from tests.support.jupyter import CHROMIUM, PATIENCE, QUIET

NAME = "labs.ipynb"
LOOPBACK = ["--ip=127.0.0.1", "--allow-root"]
# For each editor: the arguments of `python -m`, its page, whether it is ready, and Run All.
LAB_KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
LAB = (
    f"{LAB_KERNEL}?.status == 'idle' && !document.querySelector('#jupyterlab-splash')",
    "jupyterapp.commands.execute('notebook:run-all-cells')",
)
EDITORS = {
    "lab": (["spiralkit", "start", ".", "--LabApp.expose_app_in_browser=True"], "lab/tree", *LAB),
    "notebook7": (["notebook", *LOOPBACK, "--expose-app-in-browser"], "notebooks", *LAB),
    "notebook6": (
        ["notebook", *LOOPBACK],
        "notebooks",
        "window.Jupyter?.notebook?.kernel?.widget_manager && !Jupyter.notebook.kernel_busy"
        " && Jupyter.notebook.kernel.is_connected()",
        # The widget manager starts by asking the kernel for its widgets, and then wipes those of
        # any cell that ran meanwhile. A second asking ends after the first.
        "Jupyter.notebook.kernel.widget_manager._loadFromKernel()"
        ".then(() => Jupyter.notebook.execute_all_cells())",
    ),
}


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in ("--headless", "--no-sandbox", *QUIET):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = "/usr/lib/firefox-esr/firefox-esr"
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    """Safari's engine, as GTK has it. It needs a display, such as xvfb-run's."""
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program("WebKitWebDriver")))


BROWSERS = {"chromium": chromium, "firefox": firefox, "webkit": webkit}


def program(name):
    """Given no driver, Selenium would try to download one."""
    assert (path := shutil.which(name)), f"there is no `{name}` on PATH"
    return path


def text(element):
    """What an element shows. WebKit's driver gives "" for the `.text` of a lab's numbers."""
    return element.get_property("innerText").strip()


@contextmanager
def opened(cells, browser, editor="lab", python=sys.executable):
    """Serve these cells from `python`'s environment, run them in a browser, and yield a Page."""
    arguments, place, ready, run_all = EDITORS[editor]
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "course")
        folder.mkdir()
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, folder / NAME)
        homes = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
        variables = os.environ | {name: str(Path(scratch, name)) for name in homes}
        command = [python, "-m", *arguments, "--no-browser"]
        server = subprocess.Popen(command, cwd=folder, env=variables)
        try:
            with BROWSERS[browser]() as driver:
                page = Page(driver, folder)
                files = Path(variables["JUPYTER_RUNTIME_DIR"])
                written = page.wait(
                    lambda: "".join(map(Path.read_text, files.glob("*server-*.json")))
                )
                details = json.loads(written)
                driver.set_window_size(1280, 900)
                driver.get(f"{details['url']}{place}/{NAME}?token={details['token']}")
                page.wait(lambda: driver.execute_script(f"return Boolean({ready})"))
                driver.execute_script(run_all)
                yield page
        finally:
            server.terminate()
            server.wait(30)


class Page:
    """An open notebook. Its methods act within the lab or quiz that was last shown."""

    def __init__(self, driver, folder):
        self.driver, self.folder, self.within = driver, folder, driver

    def wait(self, condition):
        passing = NoSuchElementException, StaleElementReferenceException
        return WebDriverWait(self.driver, PATIENCE / 1000, 0.1, passing).until(
            lambda _: condition()
        )

    def show(self, selector, number=0):
        found = self.wait(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector)[number:])
        self.within = found[0]
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.within)
        time.sleep(0.5)  # The cells around it are drawn only now, and may move it.

    def show_lab(self, number):
        self.show(".sk-frame", number)
        self.find("canvas[data-sharp=true]")

    def find(self, selector):
        return self.wait(lambda: self.within.find_element(By.CSS_SELECTOR, selector))

    def labelled(self, path):
        return self.wait(lambda: self.within.find_element(By.XPATH, path))

    def press(self, label):
        self.labelled(f'.//button[normalize-space()="{label}"]').click()

    def readout(self, label):
        return text(self.labelled(f'.//*[@class="sk-name" and .="{label}"]/following-sibling::*'))

    def drag(self, element, start, *steps):
        """Press at an offset from an element's centre, move by each step, and let go."""
        actions = webdriver.ActionChains(self.driver, duration=30)
        actions.move_to_element_with_offset(element, *start).click_and_hold()
        for step in steps:
            actions.move_by_offset(*step)
        actions.release().perform()
