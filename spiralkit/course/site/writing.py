"""Putting the site together: `spiralkit site FOLDER`."""

import shutil
from dataclasses import replace
from itertools import compress, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from sphinx.cmd.build import build_main

from spiralkit.course.build import build, workers
from spiralkit.course.folder import copy_beside_notebooks
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.site.lesson_page import RECORDINGS, lesson_page
from spiralkit.course.site.manual import contents, manual_pages, relink

WRITTEN = ".spiralkit-site"  # lists the files that we wrote, which alone may be replaced


def write_site(folder: Path, course: list[Lesson], repository: str = "") -> None:
    """Write the site to a folder that is new, is empty, or holds an earlier build of it."""
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder.")
    if any(folder.glob("[!.]*")) and not (folder / WRITTEN).exists():
        raise ValueError(f"{folder} has files in it already. Name a new folder for the site.")
    if repository and not repository.startswith(("https://", "http://")):
        raise ValueError(f"The repository's address must start with https://, not {repository!r}.")
    folder.mkdir(parents=True, exist_ok=True)
    print("Recording the labs. The first time, this can take a few minutes.", flush=True)
    with TemporaryDirectory() as scratch:
        source, html, cache = (Path(scratch, name) for name in ("source", "html", "cache"))
        _write_sources(source, html, folder, course, repository)
        settings = ["--conf-dir", str(Path(__file__).parent), "--doctree-dir", str(cache)]
        if build_main([*settings, "--quiet", "--fail-on-warning", str(source), str(html)]):
            raise ValueError("The site was not written, because of the faults listed above.")
        _install(html, folder)


def _write_sources(
    source: Path, html: Path, earlier: Path, course: list[Lesson], repository: str
) -> None:
    """Write what Sphinx reads to `source`, and the downloads and recordings to `html`."""
    for folder in (source / "docs", source / "notebooks", html / "notebooks" / RECORDINGS):
        folder.mkdir(parents=True)
    manual = manual_pages(course, repository)
    names = [f"notebooks/{lesson.path.name}" for lesson in course]
    pages = {*manual, *names}
    for name, text in manual.items():
        navigation = contents(course, manual) if name == "index.md" else ""
        (source / name).write_text(relink(text, name, pages, source) + navigation, "utf-8")
    for place in (source, html):
        copy_beside_notebooks(course[0].path.parent, place / "notebooks")
    unrun = [not (lesson.bundled and lesson.path.exists()) for lesson in course]
    course = [
        lesson if lesson.path.exists() else replace(lesson, path=source / name)
        for name, lesson in zip(names, course)
    ]
    with workers() as pool:
        # An instructor's notebook has no outputs until it is run.
        list(pool.map(build, compress(course, unrun), repeat(course)))
        folders = html / "notebooks", earlier / "notebooks"
        jobs = [pool.submit(lesson_page, lesson, course, *folders) for lesson in course]
        for name, lesson, job in zip(names, course, jobs):
            if job.exception():
                pool.shutdown(cancel_futures=True)
            notebook = job.result()
            for cell in notebook.cells:
                if cell.cell_type == "markdown":
                    cell.source = relink(cell.source, name, pages, source)
            nbformat.write(notebook, source / name)
            print(lesson.heading, flush=True)


def _install(html: Path, folder: Path) -> None:
    """Copy the site into `folder`, and remove what only an earlier build had."""
    record = folder / WRITTEN
    earlier = set(record.read_text("utf-8").splitlines()) if record.exists() else set()
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        if path.relative_to(folder).as_posix() in earlier:
            path.unlink()
    files = (path.relative_to(html).as_posix() for path in html.rglob("*") if path.is_file())
    record.write_text("\n".join(sorted(files)), "utf-8")
    shutil.copytree(html, folder, dirs_exist_ok=True)
