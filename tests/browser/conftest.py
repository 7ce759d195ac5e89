import pytest

from tests.support.jupyter import jupyterlab


@pytest.fixture(scope="session")
def course():
    # The learner's folder is a scratch one, so progress can be on, as it is for a learner.
    with jupyterlab(environment={"SPIRALKIT_PROGRESS": "on"}) as running:
        yield running
