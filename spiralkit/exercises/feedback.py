"""What the checker hands back, as text and as a box in the notebook."""

import re
from dataclasses import dataclass, field
from html import escape
from textwrap import indent

LOOKS = {
    "correct": ("✓ Correct.", "#009E73"),
    "wrong": ("✗ Not yet.", "#D55E00"),
    "raised": ("✗ It stopped.", "#D55E00"),
    "not started": ("○ Not started.", "#8a949e"),
}
LINES = "Your lines, and what each gave on this case:"


def as_html(text: str) -> str:
    """Escape text for a page, and set what is between `backticks` as code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)).replace("\n", "<br>")


def box(colour: str, inside: str) -> str:
    style = f"border-left:4px solid {colour};background:{colour}14;padding:8px 12px"
    return f'<div style="{style};line-height:1.5;text-align:left">{inside}</div>'


def _code(text: str, margin: str = "8px 0 0") -> str:
    style = f"margin:{margin};background:none;white-space:pre-wrap"
    return f'<pre style="{style}">{escape(text)}</pre>'


@dataclass(repr=False)
class Result:
    """How a check went. `status` is "correct", "wrong", "raised" or "not started"."""

    status: str
    summary: str
    mistakes: list[str] = field(default_factory=list)  # the names of those that were recognised
    facts: list[tuple[str, str]] = field(default_factory=list)  # the most telling failing case
    lines: list[tuple[str, str]] = field(default_factory=list)  # each line, and what it gave
    fix: str = ""  # the learner's lines to change, and what to change them to
    helper: "tuple[str, Result] | None" = None  # an earlier exercise that is at fault
    warning: str = ""  # why the verdict could not be saved

    @property
    def mistake(self) -> str:
        return self.mistakes[0] if self.mistakes else ""

    @property
    def passed(self) -> bool:
        return self.status == "correct"

    @property
    def message(self) -> str:
        lines = "\n".join(
            f"{line}\n{indent(value, ' ' * 8)}".rstrip() for line, value in self.lines
        )
        parts = [
            f"{LOOKS[self.status][0]} {self.summary}",
            self._table(),
            lines and f"{LINES}\n{lines}",
            self.fix and f"A fix:\n{self.fix}",
            self.warning,
        ]
        return "\n".join(filter(None, parts))

    def _table(self) -> str:
        width = max((len(name) for name, _ in self.facts), default=0) + 2
        rows = (name + indent(text, " " * width)[len(name) :] for name, text in self.facts)
        return "\n".join(rows)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        heading, colour = LOOKS[self.status]
        first, *rest = map(as_html, self.summary.split("\n"))
        parts = [f"<b>{heading}</b> {first}"]
        parts += [f'<div style="margin-top:6px">{paragraph}</div>' for paragraph in rest]
        if self.facts:
            parts.append(_code(self._table()))
        if self.lines:
            cell = '<div style="border-top:1px solid #8a949e55">{}</div>'
            cells = "".join(
                cell.format(_code(text, "3px 16px 3px 0")) for row in self.lines for text in row
            )
            grid = "display:grid;grid-template-columns:fit-content(55%) 1fr"
            parts.append(f'<div style="margin:8px 0 4px">{LINES}</div>')
            parts.append(f'<div style="{grid}">{cells}</div>')
        if self.fix:  # Folded, so that the learner can try from the words alone.
            label = '<summary style="cursor:pointer;display:list-item">Show a fix</summary>'
            parts.append(f'<details style="margin-top:6px">{label}{_code(self.fix)}</details>')
        warning = box("#E69F00", escape(self.warning)) if self.warning else ""
        return box(colour, "".join(parts)) + warning


@dataclass(repr=False)
class Note:
    """A few words for the learner, such as hints."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return box("#0072B2", as_html(self.text))
