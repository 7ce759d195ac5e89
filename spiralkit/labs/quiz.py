"""A lesson's quiz. The questions live in its worksheet, so the cell gives nothing away."""

from functools import partial
from hashlib import sha256
from html import escape
from typing import Any

import ipywidgets

from spiralkit.course import progress
from spiralkit.exercises.catalogue import worksheet
from spiralkit.exercises.feedback import as_html
from spiralkit.exercises.worksheet import Question
from spiralkit.labs.cell import box, close_all, close_on_rerun, styled


def shuffled(question: Question) -> list[tuple[str, str]]:
    """The choices, in an order that is always the same and tells nothing."""
    choices = [question.right, *question.wrong]
    return sorted(choices, key=lambda choice: sha256(choice[0].encode()).digest())


class Asked:
    """One question on the page: a button for each choice, and the reason beneath them."""

    def __init__(self, number: int, question: Question) -> None:
        self.question, self.choices = question, shuffled(question)
        self.buttons = [ipywidgets.Button(description=text) for text, _ in self.choices]
        for index, button in enumerate(self.buttons):
            button.on_click(partial(self.choose, index))
        self.why = ipywidgets.HTML(self.reasons(None), _dom_classes=["sk-why"])
        text = ipywidgets.HTML(f"<b>{number}.</b> {as_html(question.text)}")
        self.widget = box("sk-question", [text, *self.buttons, self.why])

    def reasons(self, chosen: int | None) -> str:
        # Every reason takes up its room from the start, so that the page never jumps.
        layers = []
        for index, choice in enumerate(self.choices):
            verdict = "Yes." if choice == self.question.right else "Not quite."
            look = "" if index == chosen else ' style="visibility:hidden"'
            layers.append(f"<div{look}><b>{verdict}</b> {as_html(choice[1])}</div>")
        return f'<div role="status">{"".join(layers)}</div>'

    def choose(self, index: int, button: Any) -> None:
        right = self.choices[index] == self.question.right
        verdict = "right" if right else "wrong"
        button.add_class(f"sk-{verdict}")
        button.description = f"{'✓' if right else '✗'} {self.choices[index][0]}"
        self.why.value = self.reasons(index)
        progress.record("quiz", self.question.lesson, self.question.name, verdict)


class Quiz:
    """All of one lesson's questions."""

    def __init__(self, questions: list[Question]) -> None:
        self.asked = [Asked(number, question) for number, question in enumerate(questions, 1)]
        self.widget = styled("sk-quiz", [asked.widget for asked in self.asked])
        close_on_rerun(partial(close_all, self.widget))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        items = "".join(
            f"<li>{as_html(asked.question.text)}<ul>"
            + "".join(f"<li>{escape(text)}</li>" for text, _ in asked.choices)
            + "</ul></li>"
            for asked in self.asked
        )
        page = f"<ol>{items}</ol><p><i>Run this cell to answer.</i></p>"
        return self.widget._repr_mimebundle_() | {"text/html": page, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<Quiz: {len(self.asked)} questions>"


def quiz(lesson: int) -> Quiz:
    """Ask a lesson's questions."""
    return Quiz(worksheet(lesson).questions)
