"""Putting a repair into words: what each change shows, and the lines that it alters."""

import ast
from dataclasses import replace
from difflib import unified_diff
from textwrap import shorten

from spiralkit.exercises.diagnosis import known
from spiralkit.exercises.diagnosis.changes.expressions import text
from spiralkit.exercises.diagnosis.general import Finding
from spiralkit.exercises.diagnosis.program import Program
from spiralkit.exercises.diagnosis.repair import Search, Step

# A listed mistake may give the same numbers as one of these, but its words would mislead.
ROOT_CAUSES = {"global_variable", "undefined_name", "shadowed_name", "call_returns_none"}
ROOT_CAUSES |= {"result_discarded", "call_syntax", "not_updated"}


def findings_of(steps: list[Step], search: Search) -> list[Finding]:
    """Use the lesson's own words for each fault that, by itself, is a listed mistake."""
    findings, steps = [], _merged(steps)
    for step in steps:
        alone = search.trial if len(steps) == 1 else None
        if len(steps) > 1 and (program := _with_only(step, steps[-1].after)):
            alone = search.trial_of(program)
        if alone and not alone.failed:  # The other changes made this one needless.
            continue
        listed = known.one_mistake(alone) if alone and step.change.name not in ROOT_CAUSES else []
        if alone and not listed and step.change.name == "wrong_formula":
            listed = known.two_mistakes(alone)
        # A listed mistake is known by its answers, and a fix may make up for it on another line.
        where = _where(step, "One fix is on the line")
        findings += [Finding(each.name, each.diagnosis + where) for each in listed] or [
            _numpy_on_a_tensor(step, search) or in_general_words(step)
        ]
    return findings


def _numpy_on_a_tensor(step: Step, search: Search) -> Finding | None:
    """The formula may well be right, if the call that was replaced only refused a tensor."""
    refused = any(
        "'Tensor' does not support" in str(got.call.error) for got in search.trial.answers
    )
    match step.change.at:
        case ast.Call(ast.Attribute(ast.Name("np"), name)) if refused:
            words = f"`np.{name}` does not take a tensor. Use a tensor's own methods or arithmetic."
            return Finding("wrong_function", words + _where(step))
    return None


def in_general_words(step: Step) -> Finding:
    change, before, after = step.change, step.before, step.after.tidied()
    words, name = change.words[0].upper() + change.words[1:] + _where(step), change.name
    now_used = [each for each in before.arguments if not before.reads(each) and after.reads(each)]
    if now_used and name not in ROOT_CAUSES:
        words, name = f"You never use `{now_used[0]}`. {words}", "unused_argument"
    return Finding(name, words)


def _where(step: Step, opening: str = "The line is") -> str:
    program, node = step.before, step.change.at
    if isinstance(node, ast.Name | ast.Constant) and len(step.change.spans) == 1:
        twins = [
            each
            for each in program.nodes(type(node), program.around(node))
            if each.lineno == node.lineno and text(each) == text(node)
        ]
        if len(twins) > 1 and isinstance(program.parents[node], ast.BinOp | ast.Call | ast.Compare):
            return f" It is the one in `{text(program.parents[node])}`."
    line = shorten(program.line(node), 70, placeholder=" …")
    return f" {opening} `{line}`." if len(step.before.lines) > 2 else ""


def _merged(steps: list[Step]) -> list[Step]:
    """Where a later step rewrites a line, an earlier change to it is beside the point."""
    merged = steps[:1]
    for step in steps[1:]:
        last = merged[-1]
        line = step.before.lines[step.change.at.lineno - 1]
        kinds = {last.change.name, step.change.name}
        rewrites = (
            "wrong_formula" in kinds or kinds == {"extra_step", "missing_step"} or len(steps) > 2
        )
        if rewrites and line not in last.before.lines:
            words = "the formula is not right. Work this line out again."
            change = replace(last.change, name="wrong_formula", words=words)
            merged[-1] = Step(change, last.before, step.after)
        else:
            merged.append(step)
    return merged


def _with_only(step: Step, repaired: Program) -> Program | None:
    """The repaired program, with this one step undone. None if later steps built on it."""
    if step.after is repaired:
        return step.before
    before, after, final = (each.tidied().lines for each in (step.before, step.after, repaired))
    if not len(before) == len(after) == len(final):
        return None
    if any(old != new != last for old, new, last in zip(before, after, final)):
        return None
    lines = (old if old != new else last for old, new, last in zip(before, after, final))
    return replace(repaired, text="\n".join(lines))


def changed_lines(before: Program, after: Program) -> str:
    """Each line to take out after a `-`, and each to put in after a `+`."""
    old, new = (
        [line.removeprefix("    ") for line in each.tidied().lines if line.strip() != "pass"]
        for each in (before, after)
    )

    def lines(context: int) -> list[str]:
        return [each for each in list(unified_diff(old, new, n=context))[2:] if each[0] != "@"]

    # A line that is moved or added means nothing without its neighbours.
    gone, added = ({each[1:].strip() for each in lines(0) if each[0] == sign} for sign in "-+")
    shown = lines(1 if gone & added or not gone else 0)
    return "\n".join(f"{each[0]} {each[1:]}".replace("e-0", "e-") for each in shown)
