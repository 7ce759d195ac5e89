"""What a learner waits for in a kernel: imports, checks and review."""

import re
import subprocess
import sys
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import spiralkit as sk
from benchmarks.checker import run_cell
from benchmarks.classes import write_progress
from benchmarks.table import heading, row
from spiralkit.exercises.catalogue import exercises
from tests.support.course import learner

READY = "import numpy, spiralkit as sk"
FIRST_CHECKS = {
    "right": "def sigmoid(z): return 1 / (1 + numpy.exp(-z))\nsk.check(sigmoid)",
    "wrong": "def sigmoid(z): return z\nsk.check(sigmoid)",
}
OPERATOR = re.compile(r"(?<= )[-+*/@](?= )")
ODD = {
    "returns words": "return 'I do not know'",
    "returns a million numbers": "return np.ones((1000, 1000))",
    "prints 100,000 lines": "for line in range(100_000): print(line)",
    "calls itself for ever": "return {name}(*locals().values())",
    "never ends": "while True: pass",
}


def in_a_new_python(code, before="", folder=None):
    """The best of five, in milliseconds."""
    program = f"{before}\nimport time; began = time.perf_counter()\n{code}\n"
    command = [sys.executable, "-c", f"{program}print(time.perf_counter() - began)"]
    return 1000 * min(float(subprocess.check_output(command, cwd=folder)) for _ in range(5))


def with_slips(exercise, count, rng):
    """The solution, with up to `count` of its operators changed at random."""
    top, quotes, body = exercise.source(solved=True).rpartition('"""')
    places = [match.start() for match in OPERATOR.finditer(body)]
    for place in rng.sample(places, min(count, len(places))):
        body = body[:place] + rng.choice("+-*/".replace(body[place], "")) + body[place + 1 :]
    return top + quotes + body


def with_body(exercise, body):
    top = exercise.source(solved=False).rpartition("\n")[0]
    return f"{top}\n    {body.format(name=exercise.name)}"


def time_checks(label, answers, right=False):
    """`answers` has the source of each, by exercise. Those that are right by luck do not count."""
    times = []
    for name, source in answers.items():
        names = dict(learner())
        run_cell(source, names)
        began = perf_counter()
        result = sk.check(names[name])
        result._repr_html_()
        if result.passed == right:
            times.append((1000 * (perf_counter() - began), name))
    slowest = "{:,.0f} ms, `{}`".format(*max(times))
    row(label, len(times), f"{median(each for each, _ in times):,.0f} ms", slowest)


def main(only):
    heading("In a new Python", "Time", "Beside `import numpy`")
    numpy = in_a_new_python("import numpy")

    def report(label, took):
        row(label, f"{took:.0f} ms", f"{took / numpy:.2f}×")

    for code in ("import spiralkit", "import spiralkit as sk; sk.mlp, sk.Trainer, sk.datasets"):
        report(f"`{code}`", in_a_new_python(code))
    for label, code in FIRST_CHECKS.items():
        report(f"The first check, of a {label} answer", in_a_new_python(code, READY))
    # A kernel has IPython loaded already.
    kernel = f"import os; os.environ['SPIRALKIT_PROGRESS'] = 'on'\n{READY}, ipykernel.zmqshell"
    for lesson, repeats in ((2, 1), (22, 100)):
        with TemporaryDirectory() as folder:
            records = write_progress(folder, Random(0), lesson, repeats)
            for code in ("sk.review()", "sk.course_map()"):
                took = in_a_new_python(code, kernel, folder)
                report(f"`{code}`, with {records:,} records of progress", took)

    heading("A later check, of an answer that", "Answers", "Median", "Slowest")
    rng, every = Random(0), list(exercises().values())
    time_checks("is right", {each.name: each.source(solved=True) for each in every}, right=True)
    for label, count in {"has one random slip": 1, "has up to three": 3}.items():
        time_checks(label, {each.name: with_slips(each, count, rng) for each in every})
    for label, body in ODD.items():
        time_checks(label, {each.name: with_body(each, body) for each in rng.sample(every, 3)})
