import gc
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Set before NumPy loads, and inherited by every kernel that the tests start.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", SPIRALKIT_PROGRESS="off")

# Containers often switch bytecode off. Each kernel and server would then compile all that it
# imports, so keep theirs in pytest's own cache, away from the sources.
if os.environ.pop("PYTHONDONTWRITEBYTECODE", ""):
    bytecode = str(Path(__file__).parents[1] / ".pytest_cache/bytecode")
    os.environ["PYTHONPYCACHEPREFIX"] = sys.pycache_prefix = bytecode
    sys.dont_write_bytecode = False

# For a longer search: pytest tests/labs --hypothesis-profile thorough
SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.register_profile("quick", SEEDED, max_examples=3)
settings.register_profile("thorough", SEEDED, max_examples=40)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_configure(config):
    config.addinivalue_line("markers", "requires(module): needs a module from an optional extra")


def pytest_collection_modifyitems(items):
    from spiralkit.course.lessons import everything
    from tests.support.jupyter import CHROMIUM

    requirements = {lesson.path: lesson.requires for lesson in everything()}
    for item in items:
        if item.get_closest_marker("browser") and not CHROMIUM:
            item.add_marker(pytest.mark.skip(reason="there is no `chromium` on PATH"))
        if module := requirements.get(item.path):
            item.add_marker(pytest.mark.requires(module))
        if (marker := item.get_closest_marker("requires")) and not find_spec(*marker.args):
            item.add_marker(pytest.mark.skip(reason=f"the optional `{marker.args[0]}` is absent"))


def pytest_collection_finish():
    gc.freeze()  # What is imported by now lives to the end, so no collection need go through it.


@pytest.fixture(autouse=True, scope="module")
def close_widgets():
    """An open widget keeps its lab and figures, and thousands of those slow every later test."""
    yield
    if ipywidgets := sys.modules.get("ipywidgets"):
        ipywidgets.Widget.close_all()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # PyTorch is too large to install everywhere, so .ci/torch runs what needs it.
    needs_torch = any(marker.args == ("torch",) for marker in item.iter_markers("requires"))
    if report.skipped and item.config.getoption("--no-skips") and not needs_torch:
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report
