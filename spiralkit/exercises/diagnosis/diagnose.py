"""The order in which explanations are sought, from the best proved to the least."""

import re

from spiralkit.exercises.answers import Trial
from spiralkit.exercises.behaviour import bad_behaviour, changes_input
from spiralkit.exercises.describing import describe
from spiralkit.exercises.diagnosis import known
from spiralkit.exercises.diagnosis.general import Finding
from spiralkit.exercises.diagnosis.guards import limited_memory, random_state_kept
from spiralkit.exercises.diagnosis.omissions import (
    broken_properties,
    missing_parts,
    mutable_default,
    no_result,
    unused_arguments,
    wrong_layout,
)
from spiralkit.exercises.diagnosis.patterns import patterns
from spiralkit.exercises.diagnosis.program import Program
from spiralkit.exercises.diagnosis.repair import Search, Step
from spiralkit.exercises.diagnosis.walkthrough import walk_through
from spiralkit.exercises.diagnosis.wording import changed_lines, findings_of, in_general_words
from spiralkit.exercises.feedback import Result
from spiralkit.exercises.worksheet import Mistake


def diagnose(trial: Trial) -> Result:
    """Say what went wrong, and why if that can be shown."""
    # A repair would do the homework, and there would be no solution to prove it against.
    result = describe(trial)
    program = None if trial.exercise.withheld else Program.of(trial.function)
    search, pointer = Search(trial, program) if program else None, ""
    with limited_memory(), random_state_kept():  # The learner's code is run many times.
        findings, result.fix = _full_explanation(trial, search)
        if not findings:
            findings = _partial_explanation(trial, search)
            if program:
                pointer, result.lines = walk_through(trial, program)
    if findings and not result.fix:
        findings += _also(changes_input(trial))
    result.mistakes = list(dict.fromkeys(each.name for each in findings))
    paragraphs = [
        *dict.fromkeys(each.among_others if len(findings) > 1 else each.words for each in findings),
        result.summary,
        _reminder(trial, result),
        pointer,
    ]
    result.summary = "\n".join(filter(None, paragraphs))
    return result


def _reminder(trial: Trial, result: Result) -> str:
    if set(result.mistakes) - {"wrong_formula", "wrong_layout", "unused_argument"}:
        return ""  # Those three say where to look, but not what to do.
    reminders = trial.exercise.reminders.items()
    return next((fact for clue, fact in reminders if re.search(clue, result.summary)), "")


def _full_explanation(trial: Trial, search: Search | None) -> tuple[list[Finding], str]:
    """Mistakes that account for every wrong answer, and the fix if one was proved."""
    program = search.program if search else None
    if plain := no_result(trial, program) or missing_parts(trial) or mutable_default(program):
        return [plain], ""
    if search and (steps := search.one_change()):
        return _repaired(steps, search)
    causes = _root_causes(search) if search else []
    listed = (
        known.one_mistake(trial) or known.two_mistakes(trial) or known.mistake_and_overflow(trial)
    )
    if listed and not causes:
        return _as_findings(listed), ""
    if search is None:
        return [], ""
    # A fault in its own right, after which what is left is a listed mistake.
    for step in causes + search.guards:
        rest = search.trial_of(step.after)
        if rest and (listed := known.one_mistake(rest)):
            return [in_general_words(step), *_as_findings(listed)], ""
    steps = search.several_changes()
    return _repaired(steps, search) if steps else ([], "")


def _repaired(steps: list[Step], search: Search) -> tuple[list[Finding], str]:
    findings, repaired = findings_of(steps, search), search.trial_of(steps[-1].after)
    findings += _also(bad_behaviour(repaired)) if repaired else []
    return findings, changed_lines(search.program, steps[-1].after)


def _also(fault: Result | None) -> list[Finding]:
    return [] if fault is None else [Finding(fault.mistake, f"Also, {fault.summary}")]


def _partial_explanation(trial: Trial, search: Search | None) -> list[Finding]:
    """What is certainly wrong, though it may not be all that is."""
    findings = wrong_layout(trial) or patterns(trial) or broken_properties(trial)
    if search is None:
        return findings
    if not re.search(r"int|//|floor|trunc|_like|copy", search.program.text):  # Whole by chance.
        findings = [each for each in findings if each.name != "integer_truncation"]
    steps = _root_causes(search) or _partial_fixes(search)
    return (
        list(map(in_general_words, steps)) or unused_arguments(trial, search.program)
    ) + findings


def _root_causes(search: Search) -> list[Step]:
    """Changes that undo a sure fault, even though the function still fails afterwards."""
    certain = [each for each in search.leads if each.change.certain]
    outside = [
        each for each in search.leads if each.change.name in ("global_variable", "undefined_name")
    ]
    return certain or [each for each in outside[:1] if each.gain >= 1]


def _partial_fixes(search: Search) -> list[Step]:
    """A change that makes one of several results right on every case, and spoils none."""
    before = search.trial
    if before.exercise.parts and not any(got.call.error for got in before.answers):
        for lead in search.leads:
            after = search.trial_of(lead.after)
            if after and set(after.wrong_parts) < set(before.wrong_parts):
                return [lead]
    return []


def _as_findings(mistakes: list[Mistake]) -> list[Finding]:
    return [Finding(each.name, each.diagnosis) for each in mistakes]
