import os
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

# Set before NumPy loads, and inherited by every kernel that the tests start.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", SPIRALKIT_PROGRESS="off")

# For a longer search: pytest tests/labs --hypothesis-profile thorough
SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.register_profile("quick", SEEDED, max_examples=3)
settings.register_profile("thorough", SEEDED, max_examples=40)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_collection_modifyitems(items):
    from tests.support.jupyter import CHROMIUM

    for item in items:
        if item.get_closest_marker("browser") and not CHROMIUM:
            item.add_marker(pytest.mark.skip(reason="there is no `chromium` on PATH"))
        if "keras" in item.nodeid and item.path.suffix == ".ipynb" and not find_spec("tensorflow"):
            item.add_marker(pytest.mark.skip(reason="TensorFlow (the `keras` extra) is absent"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report
