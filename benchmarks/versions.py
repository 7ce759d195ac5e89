"""Another version of the project, to measure beside this one."""

import subprocess
import tarfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def unpacked(commit):
    """Yield a folder that holds the commit's files, for PYTHONPATH."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=Path(__file__).parents[1])
    with TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder)
        yield folder
