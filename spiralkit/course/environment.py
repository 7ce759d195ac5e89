"""The surroundings that the course's commands, server and kernels run in."""

import os
import sys
import sysconfig
from pathlib import Path

# JupyterLab's page settings, and the extension that saves as the learner types.
JUPYTER_FILES = str(Path(__file__).with_name("jupyter"))
# These networks are too small to gain from BLAS threads, which then fight over the cores.
ONE_THREAD = {
    f"{library}_THREADS": "1"
    for library in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM")
}
# For a notebook that a command runs. Whether a progress bar appears depends on the machine's speed.
UNATTENDED = ONE_THREAD | {"SPIRALKIT_PROGRESS": "off", "TQDM_DISABLE": "1"}
CELL_SECONDS = 300


def set_variables() -> None:
    os.environ.update(ONE_THREAD)
    # Otherwise a "python3" kernel that another environment once registered can hide ours.
    _prepend("JUPYTER_PATH", str(Path(sys.prefix, "share", "jupyter")))
    _prepend("JUPYTER_PATH", JUPYTER_FILES)
    _prepend("JUPYTER_CONFIG_PATH", JUPYTER_FILES)
    # So that `spiralkit reset` works in JupyterLab's terminal.
    _prepend("PATH", sysconfig.get_path("scripts"))


def skip_slow_import() -> None:
    """Save the second that jsonschema spends on an optional grammar, which Jupyter never uses."""
    # Importing a module that is None raises ImportError, and jsonschema then does without it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def _prepend(variable: str, place: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [place, os.environ.get(variable)]))
