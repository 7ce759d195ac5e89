"""What an instructor waits for. Each command is timed whole, in a process of its own."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat

from benchmarks.classes import write_progress
from benchmarks.table import heading, row
from benchmarks.waiting import with_slips
from spiralkit.course import hand_in
from spiralkit.course.lessons import current
from spiralkit.exercises.catalogue import find
from tests.support.room import running_room

HOMEWORK = current().find("12").path
READ_PROGRESS = """
import json, pathlib, sys, zipfile
for path in pathlib.Path(sys.argv[1]).iterdir():
    with zipfile.ZipFile(path) as archive:
        files = [archive.read(name) for name in archive.namelist() if "progress-" in name]
    [json.loads(line) for file in files for line in file.splitlines()]
"""


def seconds(scratch, *words):
    began = perf_counter()
    run = subprocess.run([sys.executable, *words], cwd=scratch, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    return perf_counter() - began


def command(scratch, words, label="", baseline=""):
    """Time `spiralkit WORDS`. `baseline` is a name and the seconds that it took."""
    took = seconds(scratch, "-m", "spiralkit", *words.split())
    beside = f"{took / baseline[1]:.2f}× {baseline[0]}" if baseline else ""
    row(label or f"`{words}`", f"{took:.1f} s", beside)


def write_class(scratch, count):
    """Hand-ins from learners who are at various lessons. A third of their answers have a slip."""
    rng, notebook = Random(count), nbformat.read(HOMEWORK, 4)
    for number in range(count):
        (folder := scratch / "learners" / str(number)).mkdir(parents=True)
        write_progress(folder, rng, rng.randint(10, 16), rng.randint(1, 3))
        for cell in notebook.cells:
            if name := cell.metadata.get("exercise"):
                cell.source = with_slips(find(name), rng.choice([0, 0, 1]), rng)
        (folder / HOMEWORK.name).write_text(nbformat.v4.writes(notebook), "utf-8")
        hand_in.write(folder, f"Learner {number}", scratch / f"class-{count}" / f"{number}.zip")
    shutil.rmtree(scratch / "learners")


def own_course(scratch):
    command(scratch, "new-course week-1")
    command(scratch, "verify week-1")
    command(scratch, "pack week-1")
    command(scratch, "init ana --course week-1.zip", "A learner takes that course")
    command(scratch, "init ana", "And each later start refreshes it")
    command(scratch, "assignment huber marking --course week-1")
    command(scratch, "slides decks 4")
    seconds(scratch, "-m", "spiralkit", "init", "ben")
    command(scratch, "hand-in --folder ben --name Ben", "`hand-in`, of every notebook")


def classes(scratch):
    shutil.copy(HOMEWORK, scratch)
    one_run = seconds(scratch, "-m", "jupyter", "execute", HOMEWORK.name)
    for count in (1, 30, 300):
        write_class(scratch, count)
        parsing = "parsing their JSON", seconds(scratch, "-c", READ_PROGRESS, f"class-{count}")
        command(scratch, f"report class-{count} --csv out", f"`report`, of {count}", parsing)
        if count <= 30:  # It takes a kernel for each, so 300 would take ten times as long.
            running = "`jupyter execute` on each", count * one_run
            command(scratch, f"mark 12 class-{count} --csv out", f"`mark`, of {count}", running)


def room(scratch):
    """benchmarks/room.py times a room that is in use."""
    began = perf_counter()
    with running_room(scratch / "room", "--port=0"):
        row("`room`, until it listens", f"{perf_counter() - began:.1f} s", "")


def site(scratch):
    seconds(scratch, "-m", "spiralkit", "new-course", "short")
    command(scratch, "site small --course short", "`site`, of the example course")
    command(scratch, "site whole", "`site`, of every lesson")
    command(scratch, "site whole", "`site`, again in the same folder")


def main(only):
    heading("Command", "Time", "Ratio")
    with TemporaryDirectory() as scratch:
        for part in (own_course, classes, room, site):
            if re.search(only, part.__name__):
                part(Path(scratch))
