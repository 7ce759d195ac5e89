"""Building a library: start with the course's answers, and swap in each of theirs that works."""

import linecache
from dataclasses import dataclass, field
from functools import cache, partial
from hashlib import sha256
from itertools import count
from typing import Any

import numpy as np

from spiralkit.exercises.attempt import TooSlow, attempt
from spiralkit.exercises.catalogue import exercises
from spiralkit.exercises.gathering.answers import NUMPY, Answer, Notebook, answers
from spiralkit.exercises.gathering.definitions import Definition, is_builtin
from spiralkit.exercises.marking import mark
from spiralkit.exercises.worksheet import Exercise

LAST_FILLED = 17  # After this lesson, a library holds only what the learner has written.

# Each run of parts that has been checked, so that gathering again checks only what is new.
_PROVEN: set[int] = set()


@dataclass
class Part:
    """One exercise's function. `origin` is the notebook that it came from, or "" for ours."""

    exercise: Exercise
    text: str
    origin: str = ""
    helpers: dict[str, str] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)
    note: str = ""  # why this is not the learner's latest version


def run(source: str, names: dict[str, Any]) -> None:
    """Define things in `names`, so that tracebacks and `inspect` can still show their lines."""
    file = f"<library {sha256(source.encode()).hexdigest()[:8]}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)


@cache
def ours() -> dict[str, Definition]:
    filled = (each for each in exercises().values() if each.lesson <= LAST_FILLED)
    return {each.name: Definition(each.name, 0, each.source(solved=True)) for each in filled}


@cache
def callers(name: str) -> set[str]:
    """The course's answers that call this one, however indirectly."""
    direct = {each.name for each in ours().values() if name in each.uses}
    return direct.union(*map(callers, direct))


class Assembly:
    def __init__(self) -> None:
        self.parts = {name: Part(exercises()[name], each.text) for name, each in ours().items()}
        self.taken = {NUMPY.name: NUMPY.text}  # each helper's text, by its name in the library
        self.fingerprint = 0  # of the learner's parts that are in so far
        self.names: dict[str, Any] = {"__name__": "library"}
        run("\n".join([NUMPY.text, *(each.text for each in ours().values())]), self.names)

    def search(self, exercise: Exercise, notebooks: list[Notebook]) -> str:
        """Take the first version that works. If none does, return what is wrong with the first."""
        refusal, refused = "", None
        for notebook in notebooks:
            for answer in answers(exercise, notebook):
                part = self.fitted(answer, exercise, notebook.title)
                trouble = answer.obstacle or self.install(part)
                if not trouble:
                    if refused not in (None, answer.definition.text):
                        part.note = f"This is an earlier version, from {notebook.title}. {refusal}"
                    return ""
                refusal, refused = refusal or trouble, refused or answer.definition.text
        return refusal

    def fitted(self, answer: Answer, exercise: Exercise, origin: str) -> Part:
        """Rename any helper whose name means something else in the library."""
        renames: dict[str, str] = {}

        def text(definition: Definition) -> str:
            return definition.rewritten(renames, answer.libraries)

        def clashes(helper: Definition) -> bool:
            name = renames.get(helper.name, helper.name)
            differs = self.taken.get(name, text(helper)) != text(helper)
            return differs or name in exercises() or is_builtin(name)

        spare = {name: count(exercise.lesson, 100) for name in answer.helpers}
        while clash := next(filter(clashes, answer.helpers.values()), None):
            renames[clash.name] = f"{clash.name}_{next(spare[clash.name]):02}"
        part = Part(exercise, text(answer.definition), origin)
        for name, helper in answer.helpers.items():
            kind = part.imports if helper.is_import else part.helpers
            kind[renames.get(name, name)] = text(helper)
        return part

    def install(self, part: Part) -> str:
        """Put the part in, or else say why not and leave everything as it was."""
        before, extras = dict(self.names), part.imports | part.helpers
        source = "\n".join([*extras.values(), part.text])
        loading, fingerprint = attempt(run, source, self.names), hash((self.fingerprint, source))
        trouble = f"Yours {loading.trouble}" if loading.error else ""
        if not trouble and fingerprint not in _PROVEN:
            trouble = self.fault(part.exercise)
        if trouble:
            self.names.clear()
            self.names.update(before)
        else:
            _PROVEN.add(fingerprint)
            self.fingerprint = fingerprint
            self.taken |= extras
            self.parts[part.exercise.name] = part
        return trouble

    def fault(self, exercise: Exercise) -> str:
        name = exercise.name
        if not mark(exercise, self.names[name], explain=False).passed:
            return "Yours does not pass its check as it stands."
        # A check uses a few small cases, and a library asks more.
        for caller in sorted(callers(name)):
            if not mark(exercises()[caller], self.names[caller], explain=False).passed:
                return (
                    f"Yours passes its check, but `{caller}` fails with it. Does it take arrays of "
                    "any shape, and return arrays?"
                )
        if "fit" in {name, *callers(name)} and (error := self.trial_training()):
            return f"Yours passes its check, but {error}"
        return ""

    def trial_training(self) -> str:
        """Train for a moment at the size of the digits, which loops in Python cannot manage."""
        rng = np.random.RandomState(0)
        data = rng.random((300, 784)), rng.randint(10, size=300)
        net = [rng.normal(0, 0.05, shape) for shape in ((784, 128), 128, (128, 10), 10)]
        call = attempt(partial(self.names["fit"], net, data, data, 1, 100, 0.001, 0.2, 1, rng))
        if isinstance(call.error, TooSlow):
            return "is too slow for the digits. Use whole arrays in place of loops."
        return f"at the size of the digits, training {call.trouble}" if call.error else ""
