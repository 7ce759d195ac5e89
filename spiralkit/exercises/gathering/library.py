"""The finished library: its source, its file, and the report on whose each part is."""

from html import escape
from itertools import count, groupby
from pathlib import Path
from typing import Any

from spiralkit.course import progress
from spiralkit.course.lesson_folder import PACKAGE
from spiralkit.course.lessons import available
from spiralkit.exercises.catalogue import exercises
from spiralkit.exercises.describing import listed
from spiralkit.exercises.feedback import as_html, box
from spiralkit.exercises.gathering.answers import NUMPY, saved, this_kernel
from spiralkit.exercises.gathering.assembly import Assembly, Part, run
from spiralkit.exercises.gathering.definitions import PORTABLE

HEADER = '''"""A neural network library, gathered from my answers to the spiralkit course.

It needs only NumPy. A function marked "Ours" is the course's, and stands in for one of mine.
"""'''
OURS, YOURS = "# Ours: the course's answer.", "# Yours."
UNSAVED = "Yours passed once, but is not in a saved notebook here. Save it, and gather again."


class Library:
    """Each function is an attribute, as in a module. `source` is the text of the file."""

    def __init__(self, parts: dict[str, Part], remarks: list[str]) -> None:
        self.parts, self.remarks = parts, remarks
        self.source = _source(list(parts.values()))
        self.names: dict[str, Any] = {"__name__": "library"}
        run(self.source, self.names)

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("names", ()):
            return self.names[name]
        raise AttributeError(f"Your library has no function called {name!r}.")

    def __dir__(self) -> list[str]:
        return [*self.parts, "source"]

    def _summary(self) -> list[str]:
        yours = sum(bool(part.origin) for part in self.parts.values())
        total = len(self.parts)
        notes = (
            f"`{name}`{' is ours' * (not part.origin)}. {part.note}"
            for name, part in self.parts.items()
            if part.note
        )
        return [
            f"{total} functions: {yours} yours and {total - yours} ours.",
            *self.remarks,
            *notes,
        ]

    def __repr__(self) -> str:
        return "\n".join(self._summary())

    def _repr_html_(self) -> str:
        headline, *rest = self._summary()
        rows = []
        for lesson, parts in groupby(self.parts.values(), lambda part: part.exercise.lesson):
            names = (
                f"<b>✓&nbsp;{part.exercise.name}</b>" if part.origin else part.exercise.name
                for part in parts
            )
            rows.append(f"{lesson:02}&ensp;{', '.join(names)}")
        listing = f"<summary>Every function (✓ is yours)</summary>{'<br>'.join(rows)}"
        lines = "<br>".join([f"<b>{escape(headline)}</b>", *map(as_html, rest)])
        return box("#0072B2", f'{lines}<details style="cursor:pointer">{listing}</details>')


def gather(
    file: str | Path | None = None, *, digits: bool = False, folder: str | Path | None = None
) -> Library:
    """Collect your answers that pass their checks into one library, with ours in the gaps.

    Given a `file`, write the library there. If that name is taken, it gets a number: nothing is
    overwritten. `digits=True` puts a copy of the digits beside it. `folder` holds your notebooks.
    """
    if file is not None and (Path(file).suffix != ".py" or not Path(file).stem.isidentifier()):
        raise ValueError(f"Python could not import {str(file)!r}. Use a name like my_network.py.")
    if file is not None and Path(file).stem in PORTABLE:
        raise ValueError(f"Python already has a module called {Path(file).stem}. Use another name.")
    if digits and file is None:
        raise ValueError(
            'The digits go beside the file, so name one: gather("my_network.py", ...).'
        )
    home = progress.learner_folder() if folder is None else Path(folder).expanduser()
    if not home.is_dir():
        raise ValueError(f"There is no folder called {home}.")
    library = _collect(home, live=folder is None)
    if file is not None:
        path = _write_new(Path(file).expanduser(), library.source.encode())
        taken = f" {Path(file).name} was already there, and is unchanged."
        library.remarks.append(f"Saved as {path}.{taken * (path.name != Path(file).name)}")
        if digits:
            ours = (PACKAGE / "datasets" / name for name in ("digits.npz", "digits.NOTICE.txt"))
            copies = (_write_new(path.with_name(each.name), each.read_bytes()) for each in ours)
            library.remarks.append(f"Beside it: {listed(each.name for each in copies)}.")
    return library


def _collect(folder: Path, live: bool) -> Library:
    assembly, passed = Assembly(), progress.read(folder).passed
    kernel = [this_kernel()] if live else []
    notebooks = {lesson.number: saved(folder, lesson.number) for lesson in available()}
    for name, exercise in exercises().items():
        refusal = assembly.search(exercise, [*kernel, *notebooks[exercise.lesson]])
        part = assembly.parts.get(name)
        if part and not part.origin:
            part.note = refusal or UNSAVED * ((exercise.lesson, name) in passed)
    remarks = [each.trouble for found in notebooks.values() for each in found if each.trouble]
    return Library(assembly.parts, remarks)


def _source(parts: list[Part]) -> str:
    imports = {NUMPY.text, *(text for part in parts for text in part.imports.values())}
    titles = {lesson.number: lesson.title for lesson in available()}
    blocks, written = [], set()
    for lesson, group in groupby(parts, lambda part: part.exercise.lesson):
        blocks.append(f"# ---- Lesson {lesson:02}: {titles[lesson]} ".ljust(79, "-"))
        for part in group:
            blocks += (text for name, text in part.helpers.items() if name not in written)
            written |= set(part.helpers)
            blocks.append(f"{YOURS if part.origin else OURS}\n{part.text}")
    return "\n\n\n".join([f"{HEADER}\n\n" + "\n".join(sorted(imports)), *blocks]) + "\n"


def _write_new(wanted: Path, content: bytes) -> Path:
    """Write under the first name that is free, unless one already holds just this."""
    numbered = (wanted.with_stem(f"{wanted.stem}_{number}") for number in count(2))
    path = wanted
    while True:
        try:
            with path.open("xb") as file:
                file.write(content)
            return path
        except FileExistsError:
            if path.is_file() and path.read_bytes() == content:
                return path
            path = next(numbered)
        except OSError as error:
            raise ValueError(f"{path} cannot be written: {error.strerror}.") from None
