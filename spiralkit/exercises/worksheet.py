"""How a lesson declares its exercises, questions and goals."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

Function = Callable[..., Any]
Case = Mapping[str, Any]  # one set of arguments, by name


@dataclass
class Mistake:
    """A wrong implementation, and what to tell someone whose answers match its answers."""

    name: str
    function: Function
    diagnosis: str


@dataclass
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

    def faults(self, **diagnoses: str) -> Callable[[Function], Function]:
        """Decorate one long function that goes wrong in whichever way its first argument names."""

        def add(function: Function) -> Function:
            for name, diagnosis in diagnoses.items():
                self.mistakes.append(Mistake(name, partial(function, name), diagnosis))
            return function

        return add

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
