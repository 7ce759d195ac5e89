"""A network in a file: NumPy arrays and a JSON description in one .npz, and never a pickle."""

from __future__ import annotations

import json
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from spiralkit.arguments import Array, choose, existing_file, numbers, whole
from spiralkit.datasets.encoding import Encoding
from spiralkit.files import replacing
from spiralkit.models.predictor import Predictor
from spiralkit.models.scaling import Scaling
from spiralkit.nn.activations import ACTIVATIONS, Activation
from spiralkit.nn.losses import LOSSES
from spiralkit.nn.network import parameter_counts

VERSION = 2
MOST_PARAMETERS = 50_000_000
MARK = "spiralkit_network"  # the array that holds the description
MOST_BYTES = 8 * MOST_PARAMETERS + 50_000_000


def write(net: Predictor, activation: Activation, path: str | os.PathLike[str]) -> None:
    """Write the network to `path`. If that fails part-way, any earlier file there is untouched."""
    path = Path(path).expanduser().resolve()
    arrays = _arrays(net, activation)
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder {path.parent}. Make it, or save somewhere else.")
    if path.exists() and not _is_network(path):
        raise ValueError(f"{path.name} exists and is not a saved network. Choose another name.")
    with replacing(path) as draft, draft.open("xb") as file:
        np.savez(file, **arrays)


def _is_network(path: Path) -> bool:
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return False
    with zipfile.ZipFile(path) as archive:
        return f"{MARK}.npy" in archive.namelist()


def read[Net: Predictor](path: str | os.PathLike[str], build: Callable[..., Net]) -> Net:
    """Open a file that `write` wrote. `build` makes a network, from the arguments of `mlp`."""
    path = existing_file(path)
    with path.open("rb") as file:
        try:
            if path.stat().st_size > MOST_BYTES:
                raise _Refusal(_TOO_LARGE)
            if file.read(2) != b"PK":
                raise _Refusal(_FOREIGN if file.tell() == 2 else "is empty or cut short.")
            with zipfile.ZipFile(file) as archive:
                return _network(archive, build)
        except _Refusal as refusal:
            raise ValueError(f"{path.name} {refusal}") from None
        except Exception as error:  # Damage can trip zipfile, NumPy or json, each in several ways.
            raise ValueError(
                f"{path.name} is damaged or cut short. Copy it or save it again."
            ) from error


class _Refusal(Exception):
    """Why a file that may be whole cannot be opened."""


_FOREIGN = "is not a spiralkit network. sk.load opens only what net.save wrote."
_TOO_LARGE = f"holds over {MOST_BYTES // 10**6} MB, which is more than any spiralkit network."


def _arrays(net: Predictor, activation: Activation) -> dict[str, Any]:
    if activation not in ACTIVATIONS.values():
        raise ValueError(
            f"This network uses your own activation, {activation.name!r}, and a saved file "
            f"holds no code. Only these can be saved: {', '.join(ACTIVATIONS)}."
        )
    if not np.isfinite(net.parameters).all():
        raise ValueError("Some weights are NaN or infinity. Train again at a lower learning rate.")
    scalings = {"input_scaling": net.inputs.scaling, "target_scaling": net.target_scaling}
    arrays = {name: scaling for name, scaling in scalings.items() if scaling is not None}
    description = {
        "version": VERSION,
        "sizes": net.sizes,
        "activation": activation.name,
        "dropout": float(net.dropout),
        "features": net.inputs.features,
        "loss": net.loss_name,
        "class_names": [str(name) for name in net.class_names],
        "columns": [encoding._asdict() for encoding in net.encodings],
        "scalings": list(arrays),  # so that a lost one is noticed
    }
    return {MARK: json.dumps(description).encode(), "parameters": net.parameters, **arrays}


def _network[Net: Predictor](archive: zipfile.ZipFile, build: Callable[..., Net]) -> Net:
    def array(name: str) -> Array:
        with archive.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    def scaling(name: str, columns: int) -> Scaling | None:
        if name not in about["scalings"]:
            return None
        centre, spread = numbers(array(name), name).reshape(2, columns)
        if not (spread > 0).all():
            raise ValueError("A spread must be more than 0.")
        return Scaling(centre, spread)

    if f"{MARK}.npy" not in archive.namelist():
        raise _Refusal(_FOREIGN)
    if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
        raise _Refusal(_TOO_LARGE)
    about = json.loads(array(MARK).item())
    if whole(about["version"], "version") > VERSION:
        raise _Refusal(
            f"comes from a newer spiralkit: it is in format {about['version']}, and this one "
            f"reads up to {VERSION}. Upgrade spiralkit to open it."
        )
    parameters, sizes = numbers(array("parameters"), "parameters"), about["sizes"]
    if parameters.shape != (sum(parameter_counts(sizes)),):
        raise ValueError("The parameters do not fit the sizes.")
    net = build(
        sizes,
        about["activation"],
        dropout=about["dropout"],
        features=about["features"],
        dtype=parameters.dtype.name,
    )
    net.parameters[:] = parameters
    net.loss_name = choose(about["loss"], "loss", LOSSES).name
    net.class_names = tuple(map(str, about["class_names"]))
    if about["version"] == 1:  # Every column held plain numbers.
        about["columns"] = [{"column": name} for name in about["feature_names"]]
    net.encodings = tuple(map(_encoding, about["columns"]))
    net.inputs.scaling = scaling("input_scaling", 2 if net.inputs.features else sizes[0])
    net.target_scaling = scaling("target_scaling", sizes[-1])
    return net


def _encoding(stored: dict[str, Any]) -> Encoding:
    # JSON has lists, and no tuples.
    fields: Any = {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}
    return Encoding(**fields)
