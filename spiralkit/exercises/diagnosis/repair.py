"""Searching for the few small changes that make a learner's code give the right answers.

A change that works is proof of where the mistake is, and of what kind it is.
"""

import ast
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import islice
from time import process_time

from spiralkit.exercises.answers import Trial, agree, answer
from spiralkit.exercises.attempt import TooSlow
from spiralkit.exercises.diagnosis.changes.expressions import tokens
from spiralkit.exercises.diagnosis.changes.ranking import ANYWHERE, ranked_changes
from spiralkit.exercises.diagnosis.closeness import Closeness, outcome, variety
from spiralkit.exercises.diagnosis.program import Change, Program
from spiralkit.exercises.diagnosis.run import Run, assigned

SECONDS = 2.5  # of the processor's time, so that a busy machine gives the same diagnosis
MOST_CHANGES = 4
MOST_ROUNDS = 10
LEADS_KEPT = 4
GUARDS = ("tiny_number", "clipped")
REMOVALS = ("extra_step", "rounded", *GUARDS)
# Several large changes would be a new answer, and no diagnosis of this one.
COSTLIEST_OF_SEVERAL = 8.5
LARGEST_OF_SEVERAL = 10


@dataclass
class Step:
    """A change, with the program before it and after it, and how much it seemed to help."""

    change: Change
    before: Program
    after: Program
    gain: float = 0

    @property
    def promise(self) -> float:
        return self.gain - self.change.cost / 3


class Search:
    """Tries single changes, likeliest first. If none is enough, builds on those that help most."""

    def __init__(self, trial: Trial, program: Program) -> None:
        self.trial, self.exercise = trial, trial.exercise
        self.solution = Program.of(self.exercise.function)
        self.program = program.with_tools_of(self.solution)
        self.deadline = process_time() + SECONDS
        self.tried: set[str] = set()
        self.guards: list[Step] = []  # take out a clip or a tiny number that alters the answer
        self.leads: list[Step] = []  # first changes that help, though they are not enough

    def one_change(self) -> list[Step]:
        fix, self.leads = self._round(self.program, first=True)
        return [fix] if fix else []

    def several_changes(self) -> list[Step]:
        """Carry on from `one_change`. [] if nothing is found in time."""
        paths = [[lead] for lead in self.leads]
        for _ in range(MOST_ROUNDS):
            if not paths:
                break
            paths.sort(key=lambda path: sum(step.promise for step in path))
            path = paths.pop()
            fix, leads = self._round(path[-1].after.tidied(), first=False)
            if fix and _keeps_its_variables(self.program, fix.after):
                whole = Step(path[0].change, self.program, fix.after)
                if not self._bypasses(whole, self.trial):
                    return [*path, fix]
            if len(path) + 1 < MOST_CHANGES:
                paths += [[*path, lead] for lead in leads]
        return []

    def trial_of(self, program: Program) -> Trial | None:
        function = program.function()
        return self.trial.of(function) if function else None

    def _round(self, program: Program, first: bool) -> tuple[Step | None, list[Step]]:
        """Return a change that makes everything right, or else those that help most."""
        trial = self.trial_of(program) if process_time() < self.deadline else None
        if trial is None or not trial.failed:
            return None, []
        at = max(trial.failed, key=lambda at: variety(trial.expected[at]))
        expected = trial.expected[at]
        solution = Run(self.exercise, self.solution, expected.case) if self.solution else None
        closeness = Closeness(self.exercise, expected, solution)
        so_far, costliest = closeness(trial.answers[at]), 100 if first else COSTLIEST_OF_SEVERAL
        leads: dict[Hashable, Step] = {}
        changes = ranked_changes(Run(self.exercise, program, expected.case), solution)
        for change in changes:
            if change.cost > costliest or process_time() > self.deadline:
                break
            if not first and _size(change, program) > LARGEST_OF_SEVERAL:
                continue
            after = program.changed(change)
            if after.text in self.tried or not (function := after.function()):
                continue
            self.tried.add(after.text)
            got = answer(self.exercise, function, expected.case, trial.most_steps)
            if isinstance(got.call.error, TooSlow):
                continue
            step = Step(change, program, after, closeness(got) - so_far)
            if agree(got, expected, self.exercise.tolerance) and (again := self.trial_of(after)):
                if (
                    not again.failed
                    and self._holds_elsewhere(again, trial)
                    and not self._bypasses(step, trial)
                ):
                    return self._or_removal(step, changes, trial), []
                # Fixing this case by breaking others is no help.
                step.gain = step.gain + 3 if set(again.failed) < set(trial.failed) else 0
            if first and change.name in GUARDS and outcome(got) != outcome(trial.answers[at]):
                self.guards.append(step)
            step.gain += 100 * change.certain
            if (
                step.gain > 0.1
                and change.cost < COSTLIEST_OF_SEVERAL
                and _size(change, program) <= LARGEST_OF_SEVERAL
            ):
                _keep(leads, (outcome(got), step.gain), step)
                # After so clear a gain, much less likely changes are not worth the time.
                if step.gain >= 2 and (change.cost < ANYWHERE or not first):
                    costliest = min(costliest, change.cost + 3)
        best = sorted(leads.values(), key=lambda step: -step.promise)
        return None, list(islice(filter(_keeps_its_arguments, best), LEADS_KEPT))

    def _or_removal(self, fix: Step, changes: list[Change], before: Trial) -> Step:
        """A fix may work only by disabling what is round it. Then taking that out is the fix."""
        if fix.change.cost <= ANYWHERE or fix.change.name in REMOVALS:
            return fix
        program = fix.before
        for change in changes:
            if (
                change.name == "extra_step"
                and change.at is not fix.change.at
                and fix.change.at in ast.walk(change.at)
            ):
                after = self.trial_of(program.changed(change))
                if after and not after.failed and self._holds_elsewhere(after, before):
                    return Step(change, program, program.changed(change))
        return fix

    def _bypasses(self, step: Step, before: Trial) -> bool:
        """Does a piece of the solution do the job of a later line, which then does nothing?"""
        if step.change.name not in ("missing_step", "wrong_formula"):
            return False
        after = step.after.tidied()
        if len(after.lines) != len(step.before.lines):
            return False
        lines = (each.nodes(ast.Assign | ast.AugAssign) for each in (step.before, after))
        for old, new in zip(*lines):
            if old.lineno > step.change.at.lineno:
                now, was = self.trial_of(after.without(new)), None
                if now and not now.failed:
                    was = self.trial_of(step.before.without(old))
                if was and list(map(outcome, was.answers)) != list(map(outcome, before.answers)):
                    return True
        return False

    def _holds_elsewhere(self, after: Trial, before: Trial) -> bool:
        """Among a thousand changes one may pass by luck, or by spoiling an argument."""
        for new, old in zip(after.answers, before.answers):
            if new.changed and not old.changed and not old.call.error:
                return False
        for expected in self.trial.further:
            got = answer(self.exercise, after.function, expected.case, after.most_steps)
            if not agree(got, expected, self.exercise.tolerance):
                return False
        return True


def _size(change: Change, program: Program) -> int:
    """The most names, numbers and operators that the change adds in one place."""
    if not isinstance(change.at, ast.expr):
        return 0
    return max((tokens(new) - tokens(program.text[a:b])).total() for a, b, new in change.spans)


def _keeps_its_arguments(step: Step) -> bool:
    """To throw an argument away and then bring it back is to start again."""
    after = step.after.tidied()
    return all(after.reads(name) or not step.before.reads(name) for name in after.arguments)


def _keeps_its_variables(before: Program, after: Program) -> bool:
    """A repair that leaves the learner's own work unused has only gone round it."""
    after = after.tidied()
    still_set = {
        name
        for each in after.nodes(ast.Assign | ast.AugAssign, after.main)
        for name in assigned(each)
    }
    return all(after.reads(name) or not before.reads(name) for name in still_set)


def _keep(leads: dict[Hashable, Step], effect: Hashable, step: Step) -> None:
    """Keep one change for each effect. Taking a step out is plainer than cancelling it."""
    earlier = leads.get(effect)
    if earlier is None or (
        step.change.name == "extra_step"
        and earlier.change.cost > 1.4
        and earlier.change.name != "extra_step"
    ):
        leads[effect] = step
