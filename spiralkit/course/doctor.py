"""Find what is wrong with a set-up. Each check yields its faults, each fault with its cure.

Nothing outside the standard library is imported until a check runs, since it may be the fault.
"""

import json
import os
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path

from spiralkit.course import progress

OLDEST_PYTHON = (3, 11)
KERNEL_MODULES = ("numpy", "matplotlib", "ipywidgets", "anywidget", "ipykernel")
WIDGET_EXTENSIONS = {
    "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets",
    "anywidget": "anywidget",
}
PYTHON = f'"{sys.executable}"' if " " in sys.executable else sys.executable

Check = Callable[[], Iterator[str]]


def examine(folder: Path) -> bool:
    """Print the verdict of every check, and return whether all is well."""
    ours = next((at.version for at in metadata.distributions(name="spiralkit")), "not installed")
    print(f"spiralkit {ours}, Python {sys.version.split()[0]} at {PYTHON}")
    checks: dict[str, Check] = {
        "Python": _python,
        "Packages": lambda: _packages((*KERNEL_MODULES, "jupyterlab.labapp")),
        "Kernel and JupyterLab share an environment": _kernel,
        "Widget extensions": _extensions,
        f"Folder {folder}": lambda: _folder(folder),
    }
    healthy = True
    for title, check in checks.items():
        faults = _faults(check)
        print(f"{'FAIL' if faults else 'ok':4}  {title}")
        for line in "\n".join(faults).splitlines():
            print(f"      {line}")
        healthy &= not faults
    print("All is well." if healthy else "Mend the first fault, then run spiralkit doctor again.")
    return healthy


def check_setup() -> None:
    """Check this kernel from inside a notebook. Prints one line if all is well."""
    checks: list[Check] = [
        _python,
        lambda: _packages(KERNEL_MODULES),
        _extensions,
        lambda: _folder(progress.learner_folder()),
    ]
    faults = [fault for check in checks for fault in _faults(check)]
    print("\n\n".join(faults) or "All set: Python, the packages, the widgets and your folder.")


def _faults(check: Check) -> list[str]:
    try:
        return list(check())
    except Exception as error:  # A broken package can raise anything.
        return [
            f"This could not be checked: {type(error).__name__}: {error}\n"
            "Cure: mend any fault above, or else install the course in a new environment."
        ]


def _install(package: str, again: bool = False) -> str:
    """The command that installs `package` in this environment."""
    # conda mends what it installed, but it may not have a release that is new enough.
    if again and Path(sys.prefix, "conda-meta").is_dir():
        tool = f'conda install --prefix "{sys.prefix}" --channel conda-forge'
    elif find_spec("pip"):
        tool = f"{PYTHON} -m pip install"
    else:
        tool = f"uv pip install --python {PYTHON}"
    return f'{tool}{" --force-reinstall" * again} "{package}"'


def _python() -> Iterator[str]:
    if sys.version_info < OLDEST_PYTHON:
        yield (
            f"This is Python {sys.version.split()[0]}.\n"
            f"Cure: install spiralkit under Python {'.'.join(map(str, OLDEST_PYTHON))} or later."
        )


def _packages(modules: tuple[str, ...]) -> Iterator[str]:
    from packaging.requirements import Requirement

    reported = set()
    for needed in map(Requirement, metadata.requires("spiralkit") or []):
        if needed.marker and not needed.marker.evaluate({"extra": ""}):
            continue
        try:
            found = metadata.version(needed.name)
            if needed.specifier.contains(found, prereleases=True):
                continue
            fault = f"{needed.name} {found} is installed, but the course needs {needed}."
        except metadata.PackageNotFoundError:
            fault = f"{needed.name} is not installed."
        reported.add(needed.name)
        yield f"{fault}\nCure: {_install(str(needed))}"
    if reported:
        return  # Whatever depends on those would fail to load too, and be wrongly blamed.
    for module in modules:
        try:
            import_module(module)
        except Exception as error:
            package, reason = module.split(".")[0], str(error).strip().split("\n")[0]
            yield f"{package} does not load: {reason}\nCure: {_install(package, again=True)}"
            return


def _kernel() -> Iterator[str]:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import KernelManager

    home = KernelSpecManager().find_kernel_specs().get("python3")
    if home is None:
        yield f"JupyterLab has no Python kernel.\nCure: {_install('ipykernel', again=True)}"
        return
    try:
        program = KernelManager(kernel_name="python3").format_kernel_cmd()[0]
        ask = [program, "-c", "import json, sys; print(json.dumps(sys.prefix))"]
        prefix = json.loads(subprocess.check_output(ask, stderr=subprocess.DEVNULL, timeout=30))
        if Path(prefix).samefile(sys.prefix):
            return
        fault = f"Notebooks would run in {prefix}, but the course is in {sys.prefix}."
    except (OSError, ValueError, LookupError, subprocess.SubprocessError) as error:
        fault = f"The Python kernel does not start: {error}"
    if Path(home).is_relative_to(sys.prefix):
        yield f"{fault}\nCure: {PYTHON} -m ipykernel install --sys-prefix"
    else:
        yield f"{fault}\nCure: rename the folder {home} to python3-other"


def _extensions() -> Iterator[str]:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_page_config

    page = get_page_config(jupyter_path("labextensions"))
    present = {extension["name"] for extension in page["federated_extensions"]}
    for name, package in WIDGET_EXTENSIONS.items():
        if name not in present:
            fault, cure = "is missing", _install(package, again=True)
        elif name in page["disabledExtensions"]:
            fault, cure = "is switched off", f"{PYTHON} -m jupyterlab.labextensions enable {name}"
        else:
            continue
        yield f"JupyterLab's extension {name} {fault}, so no lab can show.\nCure: {cure}"


def _folder(folder: Path) -> Iterator[str]:
    # A folder that is yet to be made needs only a place where it can be.
    for wanted in (folder, folder / progress.STATE):
        place = progress.enclosing(wanted, os.curdir) or wanted
        try:
            (probe := place / f".{uuid.uuid4().hex[:8]}.probe").touch()
            probe.unlink()
        except OSError as error:
            yield (
                f"Nothing can be saved in {place}: {error.strerror}.\n"
                "Cure: make it writable, or choose another folder: spiralkit start FOLDER"
            )
            return
    for path in sorted(folder.glob("*.py")):
        if path.stem in {*sys.stdlib_module_names, *KERNEL_MODULES, "spiralkit"}:
            yield f"{path} hides the real {path.stem} from your notebooks.\nCure: rename it."
    for path in sorted(folder.glob("[0-9][0-9]_*.ipynb")):
        try:
            json.loads(path.read_bytes())
        except ValueError:
            cure = f'spiralkit reset {path.name[:2]} --folder "{folder}"'
            yield f"{path.name} is damaged, and JupyterLab cannot open it.\nCure: {cure}"
