"""What courses and hand-ins share about zip files."""

import lzma
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from spiralkit.files import replacing

# How zipfile reports a damaged file, a password, or a kind of compression that it lacks.
UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


def write_zip(path: Path, files: Mapping[str, bytes], marker: str) -> None:
    """Write the files, by name. Only an earlier zip with a `marker` file in it is replaced."""
    if path.exists() and not _holds(path, marker):
        raise ValueError(f"That would replace {path}. Give the zip another name with --to.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, zipfile.ZipFile(draft, "x", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


def _holds(path: Path, marker: str) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(name.endswith(marker) for name in archive.namelist())
