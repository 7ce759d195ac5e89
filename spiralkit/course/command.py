"""The `spiralkit` command.

Each action imports what it needs when it runs, so that `doctor` works in a broken environment.
"""

import argparse
import io
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from spiralkit.course import environment, folder, shell, teaching

AUTOSAVE_SECONDS = 2  # An open tab has saved its last edit by then.
COURSE = "an instructor's course, as a folder or a zip"
ROOM = "~/spiralkit-room"


def main(argv: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    words = sys.argv[1:] if argv is None else argv
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["start", *words]
    parser = _parser()
    options, unknown = parser.parse_known_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A learner's name may have letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    if unknown and options.action is not _start:
        parser.error(f"unrecognised arguments: {' '.join(unknown)}")
    options.for_jupyterlab = unknown
    environment.skip_slow_import()
    try:
        with teaching.following(options.follow, for_learners=options.action is _site):
            return options.action(options) or 0
    except KeyboardInterrupt:
        return 130  # as a shell reports Ctrl+C
    except (ValueError, OSError) as error:
        print(f"spiralkit: {error}", file=sys.stderr)
    except ImportError as error:
        print(
            f"spiralkit: {error}. To find the fix, run: {shell.spiralkit('doctor')}",
            file=sys.stderr,
        )
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="spiralkit", description="A course in neural networks. With no action: start."
    )
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    usual = f"default: the learner's folder that you are in, or else ./{folder.DEFAULT}"

    def add(
        action: Callable[[argparse.Namespace], int | None], course: bool = False
    ) -> argparse.ArgumentParser:
        """With `course`, the action takes --course, and runs on that course."""
        name, summary = action.__name__.strip("_").replace("_", "-"), action.__doc__
        subparser = actions.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(action=action, follow=None)
        if course:
            subparser.add_argument("--course", dest="follow", metavar="PATH", help=COURSE)
        return subparser

    start = add(_start)
    start.usage = "spiralkit start [FOLDER] [--course PATH] [--join LINE] [JupyterLab's flags]"
    start.epilog = f"FOLDER's {usual}. Flags such as --no-browser and --port=9000 are passed on."
    start.add_argument("--join", metavar="LINE", help="share your progress with this room")
    start.add_argument("--name", help="your name in the room; without it, you are asked")
    init = add(_init)
    init.add_argument("folder", metavar="FOLDER", nargs="?", help=usual)
    for each in (start, init):
        each.add_argument("--course", metavar="PATH", help=f"{COURSE}; or else: standard")
    reset = add(_reset)
    reset.add_argument("lesson", metavar="LESSON", help="a number or a name: 6, playground")
    reset.add_argument("--folder", help=usual)
    add(_doctor).add_argument("folder", metavar="FOLDER", nargs="?", help=usual)
    add(_solutions, course=True).add_argument("folder", metavar="FOLDER", help="a new folder")
    site = add(_site, course=True)
    site.add_argument("folder", metavar="FOLDER", help="a new folder, or an earlier site")
    site.add_argument("--repository", metavar="URL", default="", help="where to get the course")
    report = add(_report, course=True)
    report.add_argument(
        "folders", metavar="FOLDER", nargs="+", help="learners' folders or hand-ins"
    )
    report.add_argument("--csv", metavar="FOLDER", type=Path, help="also write the tables here")
    room = add(_room, course=True)
    room.add_argument("folder", metavar="FOLDER", nargs="?", default=ROOM, help=f"default: {ROOM}")
    room.add_argument("--ip", default="", help="default: every network, or 127.0.0.1 on a hub")
    room.add_argument("--port", type=int, help="default: the same as last time, or else 8642")
    room.add_argument("--address", metavar="HOST", default="", help="the host for the join line")
    add(_leave).add_argument("folder", metavar="FOLDER", nargs="?", help=usual)
    teaching.add_actions(add, usual)
    return parser


def _start(options: argparse.Namespace) -> None:
    """Copy the lessons to your folder and open them in JupyterLab."""
    from spiralkit.course import launch

    if options.name and options.join is None:
        raise ValueError("--name is your name in a room, so it needs --join.")
    launch.start(options.for_jupyterlab, options.course, options.join, options.name)


def _init(options: argparse.Namespace) -> None:
    """Copy or refresh the lessons, and open nothing."""
    from spiralkit.course.own.installing import prepare

    root = folder.locate(options.folder)
    print("\n".join(prepare(root, options.course)) or f"{root} is up to date.")


def _reset(options: argparse.Namespace) -> None:
    """Get a fresh copy of a lesson, keeping yours as a backup."""
    from spiralkit.course.lessons import originals

    root = folder.locate(options.folder)
    print(folder.reset(root, originals(root), options.lesson, AUTOSAVE_SECONDS))


def _doctor(options: argparse.Namespace) -> int:
    """Check the set-up, and say how to fix it."""
    from spiralkit.course import doctor

    environment.set_variables()  # What matters is what `start` would find.
    return 0 if doctor.examine(folder.locate(options.folder)) else 1


def _solutions(options: argparse.Namespace) -> None:
    """Write the lessons with every exercise solved."""
    import nbformat

    from spiralkit.course.lessons import chosen, current
    from spiralkit.course.own.installing import install
    from spiralkit.course.solutions import solved

    root, notebooks = folder.locate(options.folder), current().notebooks
    answers = {
        path.name: nbformat.writes(solved(path)).encode() for path in notebooks.glob("*.ipynb")
    }
    folder.write_solutions(root, notebooks, answers)
    if course := chosen():
        install(course, root)
    print(f"The solved notebooks are in {root}")


def _site(options: argparse.Namespace) -> None:
    """Write the course and the manual as a static website."""
    if not all(map(find_spec, ["furo", "latex2mathml", "myst_nb"])):
        fix = shell.install_extra("site")
        raise ValueError(f"The website needs the `site` extra. To install it, run:\n{fix}")
    from spiralkit.course.lessons import everything
    from spiralkit.course.site.writing import write_site

    root = folder.locate(options.folder)
    environment.set_variables()
    write_site(root, everything(), options.repository)
    print(f"The site starts at {root / 'index.html'}")


def _report(options: argparse.Namespace) -> int:
    """Show how a class is getting on."""
    from spiralkit.course import report, summary
    from spiralkit.course.collecting import collect

    learners, problems = collect(options.folders)
    report.show(report.tabulate(learners, problems), options.csv)
    if warning := summary.other_lessons(learners.values()):
        print(f"\n{warning}")
    return 1 if problems else 0


def _room(options: argparse.Namespace) -> None:
    """Run a live view of the class, for the projector."""
    from spiralkit.course.lessons import lessons
    from spiralkit.course.room.hosting import host

    host(folder.locate(options.folder), lessons(), options.ip, options.port, options.address)


def _leave(options: argparse.Namespace) -> None:
    """Stop sharing your progress with a room."""
    from spiralkit.course.room.joining import leave

    print(leave(folder.usual(options.folder)))
