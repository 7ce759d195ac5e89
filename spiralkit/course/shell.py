"""What differs between shells: expanding a *, and spelling a command that can be pasted."""

import glob
import os
import re
import shlex
import shutil
import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path


def expand(patterns: list[str]) -> list[str]:
    """Windows leaves a * for the program to expand. A pattern that matches nothing stays."""
    paths = []
    for pattern in patterns:
        matches = [] if os.path.lexists(pattern) else sorted(glob.glob(pattern))  # noqa: PTH207
        paths += matches or [pattern]
    return paths


def command(program: str, *arguments: str | Path) -> str:
    """One line for a POSIX shell or, on Windows, for both PowerShell and cmd."""
    words = [program, *map(str, arguments)]
    if os.name != "nt":
        return shlex.join(words)
    line = " ".join(word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"' for word in words)
    # PowerShell takes a quoted program for a string unless `&` comes first, which cmd refuses.
    # Both can hand the line to cmd. `call` keeps cmd from stripping the outer quotes.
    return f"cmd /c call {line}" if line.startswith('"') else line


def python(*arguments: str | Path) -> str:
    """This environment's Python, which need not be on the PATH."""
    return command(sys.executable, *arguments)


def spiralkit(*arguments: str | Path) -> str:
    return python("-m", "spiralkit", *arguments)


def install(*packages: str, again: bool = False) -> str:
    """The command that installs these packages in this environment."""
    # PowerShell keeps the quotes that protect a `>` only if there is a space inside them.
    packages = tuple(re.sub(r"(?=[<>])", " ", package, count=1) for package in packages)
    force = ["--force-reinstall"] * again
    # conda repairs what it installed, but it may not have a release that is new enough.
    conda = os.environ.get("CONDA_EXE") or os.environ.get("MAMBA_EXE")
    if again and conda and Path(sys.prefix, "conda-meta").is_dir():
        where = ["--prefix", sys.prefix, "--channel", "conda-forge"]
        return command(conda, "install", *where, *force, *packages)
    if find_spec("pip"):
        # A virtual environment refuses --user, which some Pythons turn on by default.
        here = ["--no-user"] * (sys.prefix != sys.base_prefix)
        return python("-m", "pip", "install", *here, *force, *packages)
    if uv := os.environ.get("UV") or shutil.which("uv"):  # `uv run` says where it is.
        return command(uv, "pip", "install", "--python", sys.executable, *force, *packages)
    return python("-m", "ensurepip")  # Asked again, this will find pip.


def install_extra(extra: str) -> str:
    """The command that adds one of the course's extras, such as "keras", to this environment."""
    needs = (need.partition(";") for need in metadata.requires("spiralkit") or ())
    return install(*(name.strip() for name, _, when in needs if extra in re.findall(r"\w+", when)))
