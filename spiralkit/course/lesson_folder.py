"""One lesson. It is a folder, of the same form wherever it lies.

Only the top of its `lesson.md` is parsed. Its Python is imported when it is asked for.
"""

import re
import sys
from dataclasses import dataclass
from hashlib import sha256
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import yaml

PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED = PACKAGE / "lessons"
# A wheel carries the notebooks and the manual inside the package. In a checkout they are beside it.
ROOT = PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent
NOTEBOOKS = ROOT / "notebooks"

MAP_HEADING = "Your course map"
FRONT_MATTER = re.compile(r"---\n(.*?)\n---\n\s*(# +(.+?) *\n.*)", re.DOTALL)
# Each detail, as the pattern that its text must match and the words for that.
DETAILS = {
    "notebook": (r"[\w-]+", "a file name with no ending, such as 05_hidden_layers"),
    "minutes": (r"\d+", "a whole number"),
    "summary": (r".+", "a few words"),
    "part": (r"[12]", "1 or 2"),
    "needs": (r"\[('\d+'(, )?)*\]", "a list of lesson numbers, such as [6, 16]"),
    "requires": (r"\w+", "the name of one module, such as torch"),
}


@dataclass(frozen=True)
class Lesson:
    """One lesson folder. Those outside the sequence, such as the playground, have no number."""

    folder: Path
    path: Path  # of the notebook that is built from it
    heading: str
    text: str
    minutes: int
    summary: str
    part: int
    needs: tuple[int, ...]
    requires: str = ""  # a module that the course does not install

    @property
    def can_run(self) -> bool:
        return not self.requires or find_spec(self.requires) is not None

    @property
    def numbered(self) -> bool:
        return self.path.stem.split("_")[0].isdecimal()

    @property
    def number(self) -> int:
        return int(self.path.stem.split("_")[0])

    @property
    def title(self) -> str:
        return self.heading.split(" · ", 1)[-1]

    @property
    def bundled(self) -> bool:
        return self.folder.parent == BUNDLED

    @property
    def has_map(self) -> bool:
        return f"# {MAP_HEADING}\n" in self.text

    def is_called(self, name: str) -> bool:
        """People name a lesson by its number, its notebook or its folder."""
        if name.isdecimal() and self.numbered and int(name) == self.number:
            return True
        return name in (self.path.name, self.path.stem, self.folder.name)

    @property
    def needs_listed(self) -> str:
        return ", ".join(f"{number:02}" for number in self.needs)

    @property
    def labs(self) -> list[str]:
        """A lab is the function that has the name of its file."""
        files = sorted(self.folder.glob("[!_.]*.py"))
        return [file.stem for file in files if file.stem not in ("exercises", "diagrams", "review")]

    def has(self, module: str) -> bool:
        return (self.folder / f"{module}.py").exists()

    def load(self, module: str) -> ModuleType:
        """Import one of the folder's files. The folder is a package, wherever it lies."""
        if self.bundled:
            return import_module(f"spiralkit.lessons.{self.folder.name}.{module}")
        package = f"lesson_{sha256(bytes(self.folder)).hexdigest()[:12]}"
        spec = ModuleSpec(package, None)
        spec.submodule_search_locations = [str(self.folder)]
        sys.modules.setdefault(package, module_from_spec(spec))
        return import_module(f"{package}.{module}")

    def text_of(self, name: str) -> str:
        """The text of one of the folder's files, or "" if it has no such file."""
        path = self.folder / name
        return path.read_text("utf-8-sig") if path.exists() else ""

    @property
    def diagrams(self) -> dict[str, Any]:
        return self.load("diagrams").DIAGRAMS if self.has("diagrams") else {}

    @property
    def exercises(self) -> tuple[str, ...]:
        return self._names("exercises")

    @property
    def questions(self) -> tuple[str, ...]:
        return self._names("questions")

    @property
    def goals(self) -> tuple[str, ...]:
        return self._names("goals")

    def _names(self, kind: str) -> tuple[str, ...]:
        tasks = getattr(self.load("exercises").sheet, kind) if self.has("exercises") else ()
        return tuple(task.name for task in tasks)


def read(folder: Path, notebooks: Path = NOTEBOOKS) -> Lesson:
    """Return the lesson in `folder`, whose notebook belongs in `notebooks`."""
    source = folder / "lesson.md"
    try:
        parts = FRONT_MATTER.fullmatch(source.read_text("utf-8-sig"))
        if not parts:
            raise ValueError("it must begin with details between two --- lines, then a # heading.")
        # The base loader keeps every value as text. The usual one reads lesson 010 as eight.
        details = _checked(yaml.load(parts[1], yaml.BaseLoader))
    except (ValueError, yaml.YAMLError) as error:
        raise ValueError(f"{source}: {error}") from None
    return Lesson(
        folder.resolve(),
        notebooks / f"{details['notebook']}.ipynb",
        heading=parts[3],
        text=parts[2],
        minutes=int(details.get("minutes", 0)),
        summary=str(details.get("summary", "")),
        part=int(details.get("part", 1)),
        needs=tuple(map(int, details.get("needs", ()))),
        requires=details.get("requires", ""),
    )


def _checked(details: Any) -> dict[str, Any]:
    if not isinstance(details, dict) or "notebook" not in details:
        raise ValueError("its details must include a line such as `notebook: 05_hidden_layers`.")
    for name, value in details.items():
        if name not in DETAILS:
            raise ValueError(f"`{name}` is not one of a lesson's details: {', '.join(DETAILS)}.")
        pattern, wanted = DETAILS[name]
        if not re.fullmatch(pattern, str(value)):
            raise ValueError(f"`{name}` must be {wanted}, not {value!r}.")
    return details
