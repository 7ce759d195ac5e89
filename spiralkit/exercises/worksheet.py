"""How a lesson declares its exercises, questions and goals."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from textwrap import dedent, indent
from typing import Any

from spiralkit.exercises.source import REBUILT, Edit, Function, edited

Case = Mapping[str, Any]  # one set of arguments, by name


@dataclass
class Mistake:
    """A wrong implementation, and what to tell someone whose answers match its answers.

    One that was declared as edits to the solution has a body for each of them in `bodies`, and
    `function` runs the first. `formerly` holds older names for it, which progress files may have.
    """

    name: str
    function: Function
    diagnosis: str
    edits: Sequence[Edit] = ()
    bodies: Sequence[str] = ()
    formerly: Sequence[str] = ()


@dataclass(eq=False)
class Exercise:
    """One real function. The blank, the shown solution and the expected values all come from it.

    `cases` go from the smallest to the largest, and `hints` from a nudge to nearly the answer.
    `parts` names the values of a function that returns several. Where right answers can differ,
    as random ones do, `summary(result, **case)` returns the named properties that they share.
    """

    lesson: int
    function: Function
    cases: Sequence[Case]
    hints: Sequence[str]
    parts: Sequence[str] = ()
    summary: Function | None = None
    tolerance: float = 1e-6
    mistakes: list[Mistake] = field(default_factory=list)
    reminders: dict[str, str] = field(default_factory=dict)
    withheld = False  # Is the solution absent, as in a learner's copy of a homework?

    @property
    def name(self) -> str:
        return self.function.__name__

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.function(*arguments, **named)

    def mistake(self, diagnosis: str) -> Callable[[Function], Function]:
        """Decorate a wrong implementation with its diagnosis."""

        def add(function: Function) -> Function:
            self.mistakes.append(Mistake(function.__name__, function, diagnosis))
            return function

        return add

    def wrong_edit(
        self, name: str, diagnosis: str, *edits: Edit, formerly: Sequence[str] = ()
    ) -> None:
        """Add a mistake as an edit: {text in the solution: what a learner writes in its place}.

        Further edits are other ways to make the same mistake. `TINY` stands for any small number.
        Two mistakes whose edits do not overlap are also recognised together.
        """
        bodies = [body for edit in edits if (body := edited(self.body, edit))]
        if not edits or len(bodies) < len(edits):
            raise ValueError(f"The mistake `{name}` must replace text that is in `{self.name}`.")
        function = partial(self.run, bodies[0], 1e-12)
        self.mistakes.append(Mistake(name, function, diagnosis, edits, bodies, formerly))

    def remind(self, clue: str, fact: str) -> None:
        """State a fact when a failure's description matches the pattern, and no cause is proved.

        Many slips raise the same error, so the fact must be true whichever of them was made.
        """
        self.reminders[clue] = fact

    @cached_property
    def body(self) -> str:
        """The solution's lines, after its docstring."""
        lines = dedent(inspect.getsource(self.function)).splitlines()
        definition: Any = ast.parse("\n".join(lines)).body[0]
        start = definition.body[0].end_lineno if ast.get_docstring(definition) else None
        return dedent("\n".join(lines[start or definition.body[0].lineno - 1 :]))

    def run(self, body: str, tiny: float, *arguments: Any) -> Any:
        """Call the solution with another body, in which `TINY` is `tiny`."""
        return _with_body(self.function, body)(tiny, *arguments)

    def source(self, solved: bool) -> str:
        """The function as a learner sees it: no annotations, and either its body or a gap."""
        lines = inspect.getsource(self.function).splitlines()
        definition: Any = ast.parse("\n".join(lines)).body[0]
        for argument in definition.args.args:
            argument.annotation = None
        docstring = definition.body[0]
        header = f"def {self.name}({ast.unparse(definition.args)}):"
        body = lines[docstring.end_lineno :] if solved else ["    ...  # your code here"]
        return "\n".join([header, *lines[docstring.lineno - 1 : docstring.end_lineno], *body])


@cache
def _with_body(function: Function, body: str) -> Function:
    names = dict(function.__globals__)
    parameters = ", ".join(["TINY", *inspect.signature(function).parameters])
    exec(compile(f"def wrong({parameters}):\n{indent(body, '    ')}", REBUILT, "exec"), names)
    return names["wrong"]


@dataclass
class Question:
    """A question, with an explanation for the right choice and for each wrong one."""

    lesson: int
    name: str
    text: str
    right: tuple[str, str]
    wrong: Sequence[tuple[str, str]]


@dataclass
class Goal:
    """Something to achieve in a lab."""

    lesson: int
    name: str
    text: str


class Worksheet:
    """Everything that one lesson asks of the learner."""

    def __init__(self, lesson: int) -> None:
        self.lesson = lesson
        self.exercises: list[Exercise] = []
        self.questions: list[Question] = []
        self.goals: list[Goal] = []

    def exercise(self, **details: Any) -> Callable[[Function], Exercise]:
        """Decorate the solution. The details are the fields of an Exercise."""

        def add(function: Function) -> Exercise:
            self.exercises.append(Exercise(self.lesson, function, **details))
            return self.exercises[-1]

        return add

    def question(
        self, name: str, text: str, right: tuple[str, str], wrong: Sequence[tuple[str, str]]
    ) -> None:
        """Add a question. Each choice is (what it says, why it is right or wrong)."""
        self.questions.append(Question(self.lesson, name, text, right, wrong))

    def goal(self, name: str, text: str) -> Goal:
        self.goals.append(Goal(self.lesson, name, text))
        return self.goals[-1]
