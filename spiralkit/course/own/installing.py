"""Keeping a copy of the course in a learner's folder, so that its zip can come and go."""

import os
import shutil
from pathlib import Path

from spiralkit.course import folder, progress
from spiralkit.course.lessons import INSTALLED, VARIABLE, current, installed_in, originals

STANDARD = "standard"  # what to give --course to go back to the standard course
SOURCE = f"{progress.STATE}/course-source"  # holds the path that the copy came from


def prepare(learner: Path, named: str | None = None) -> list[str]:
    """Bring a learner's folder up to date with the course `named`, or with the one it follows."""
    # The variable is taken away so that kernels follow the folder's copy.
    by_variable = os.environ.pop(VARIABLE, None)
    named, news = by_variable if named is None else named, []
    if named == STANDARD:
        (learner / SOURCE).unlink(missing_ok=True)
        if installed_in(learner):
            shutil.rmtree(learner / INSTALLED)
    elif named is not None:
        source = Path(named).expanduser().absolute()
        news.append(f"This folder now follows the course: {install(source, learner)}")
        (learner / SOURCE).write_bytes(os.fsencode(source))
    else:
        news += _refresh(learner)
    return news + folder.prepare(learner, originals(learner))


def _refresh(learner: Path) -> list[str]:
    """Take the course's latest version. Failing that, fit the copy to this spiralkit's lessons."""
    sources = [installed_in(learner)]
    news: list[str] = []
    if (learner / SOURCE).is_file():
        sources.insert(0, Path(os.fsdecode((learner / SOURCE).read_bytes())))
    for source in (each for each in sources if each and os.path.exists(each)):  # noqa: PTH110
        try:
            install(source, learner)
            break
        except (ValueError, OSError) as error:
            news = news or [f"Kept the course as it was, because it cannot be updated. {error}"]
    return news


def install(source: Path, learner: Path) -> str:
    """Replace the folder's copy of the course, if the new one is sound. Returns its title."""
    # This loads NumPy and matplotlib, which the standard course starts without.
    from spiralkit.course.own.staging import staged

    place = learner / INSTALLED
    new, old = place.with_suffix(".new"), place.with_suffix(".old")
    with staged(source, for_learners=True) as copy:
        folder.make_folder(learner, copy)
        progress.state_folder(learner)
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        shutil.copytree(copy, new, ignore=shutil.ignore_patterns("__pycache__"))
        title = current().title
    if place.exists():
        place.rename(old)
    new.rename(place)
    shutil.rmtree(old, ignore_errors=True)
    return title
