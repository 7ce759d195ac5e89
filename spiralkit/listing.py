"""Source code as a listing in a notebook, and `sk.source`, which lists the package's maths."""

import inspect
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from textwrap import dedent


@dataclass(repr=False)
class Listing:
    """Python source, which a notebook shows in colour."""

    code: str
    caption: str = ""

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        return f"{self.caption}\n\n```python\n{self.code}\n```".lstrip()


def source(*names: str) -> Listing:
    """Show parts of `nn`: a file such as "losses", or a name such as "losses.softmax"."""
    try:
        parts = [inspect.getsource(resolve_name(f"spiralkit.nn.{name}")) for name in names]
    except (AttributeError, ImportError, TypeError, ValueError):
        parts = []
    if not parts:
        files = sorted(path.stem for path in Path(__file__).parent.glob("nn/[!_]*.py"))
        raise ValueError(
            f"Name a file of nn, or something in one, as in sk.source('losses.softmax'). "
            f"The files are {', '.join(files)}."
        )
    return Listing("\n\n\n".join(dedent(part).rstrip() for part in parts))
