"""Find what is wrong with a set-up. Each check yields its faults, each fault with its fix.

Nothing outside the standard library is imported until a check runs, since it may be the fault.
"""

import errno
import json
import os
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module, metadata
from pathlib import Path

from spiralkit.course import progress, shell

OLDEST_PYTHON = (3, 13)
KERNEL_MODULES = ("numpy", "matplotlib", "ipywidgets", "anywidget", "ipykernel")
WIDGET_EXTENSIONS = {
    "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets",
    "anywidget": "anywidget",
}
PROBE_BYTES = 1_000_000  # enough to save a lesson

Check = Callable[[], Iterator[str]]


def examine(folder: Path) -> bool:
    """Print the verdict of every check, and return whether all is well."""
    ours = next((at.version for at in metadata.distributions(name="spiralkit")), "not installed")
    print(f"spiralkit {ours}, Python {sys.version.split()[0]} at {sys.executable}")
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
    print("All is well." if healthy else "Fix the first problem, then run this command again.")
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
            "Fix: deal with any fault above, or else install the course in a new environment."
        ]


def _python() -> Iterator[str]:
    if sys.version_info < OLDEST_PYTHON:
        yield (
            f"This is Python {sys.version.split()[0]}.\n"
            f"Fix: install spiralkit under Python {'.'.join(map(str, OLDEST_PYTHON))} or later."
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
        yield f"{fault}\nFix: {shell.install(f'{needed.name}{needed.specifier}')}"
    if reported:
        return  # Whatever depends on those would fail to load too, and be wrongly blamed.
    for module in modules:
        try:
            import_module(module)
        except Exception as error:
            package, reason = module.split(".")[0], str(error).strip().split("\n")[0]
            yield f"{package} does not load: {reason}\nFix: {shell.install(package, again=True)}"
            return


def _kernel() -> Iterator[str]:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import KernelManager

    if "python3" not in KernelSpecManager().find_kernel_specs():
        yield f"JupyterLab has no Python kernel.\nFix: {shell.install('ipykernel', again=True)}"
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
    yield f"{fault}\nFix: {shell.python('-m', 'ipykernel', 'install', '--sys-prefix')}"


def _extensions() -> Iterator[str]:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_page_config

    page = get_page_config(jupyter_path("labextensions"))
    present = {extension["name"] for extension in page["federated_extensions"]}
    for name, package in WIDGET_EXTENSIONS.items():
        if name not in present:
            fault, fix = "is missing", shell.install(package, again=True)
        elif name in page["disabledExtensions"]:
            fault = "is switched off"
            fix = shell.python("-m", "jupyterlab.labextensions", "enable", name)
        else:
            continue
        yield f"JupyterLab's extension {name} {fault}, so no lab can show.\nFix: {fix}"


def _folder(folder: Path) -> Iterator[str]:
    # A folder that is yet to be made needs only a place where it can be.
    for wanted in (folder, folder / progress.STATE):
        place = progress.enclosing(wanted, os.curdir) or wanted
        if error := _cannot_write(place):
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            fix = "free some disk space" if full else "make that folder writable"
            yield (
                f"Nothing can be saved in {place}: {error.strerror}.\n"
                f"Fix: {fix}, or keep the course in another folder."
            )
            return
    for path in sorted(folder.glob("*.py")):
        if path.stem in {*sys.stdlib_module_names, *KERNEL_MODULES, "spiralkit"}:
            yield f"{path} hides the real {path.stem} from your notebooks.\nFix: rename it."
    for path in sorted(folder.glob("[0-9][0-9]_*.ipynb")):
        try:
            json.loads(path.read_bytes())
        except ValueError:
            fix = shell.spiralkit("reset", path.name[:2], "--folder", folder)
            yield f"{path.name} is damaged, and JupyterLab cannot open it.\nFix: {fix}"


def _cannot_write(place: Path) -> OSError | None:
    """Try it with real bytes, since a full disk still has room for an empty file."""
    probe = place / f".{uuid.uuid4().hex[:8]}.probe"
    try:
        with probe.open("wb") as file:
            file.write(os.urandom(PROBE_BYTES))
            os.fsync(file.fileno())  # A network drive may not refuse until now.
    except OSError as error:
        return error
    finally:
        with suppress(OSError):
            probe.unlink()
    return None
