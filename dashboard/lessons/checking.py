"""Plays a lesson against the engine, to find its mistakes before a class does."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from importlib.resources.abc import Traversable
from itertools import chain
from typing import Any

from ...engine.errors import quoted
from ..core.lab import Lab
from ..core.link import to_query
from ..core.settings import IN_THE_PANEL
from .library import files_in, lesson_at, misnamed_in
from .questions import question_of
from .reading import Entry, Lesson, Mistake, name_of
from .staging import Staged, State, blamed_on, recap_of, results_of

_MOST_DIGITS = 7
"""A numeric question must accept its own answer, rounded to this many significant digits."""


def mistakes_in(folder: Traversable, *, played: bool = True) -> Iterator[Mistake]:
    """Yield the mistakes in a folder's lessons. Unless `played`, they are only read, for speed."""
    names: dict[str, str] = {}
    for name in misnamed_in(folder) if played else ():
        yield Mistake(name, 1, "This file is not read. Rename it so that it ends in .lesson.")
    for path in files_in(folder):
        if (first := names.setdefault(name_of(path.name), path.name)) != path.name:
            yield Mistake(
                path.name, 1, f"In a link, this lesson has the same name as {quoted(first)}."
            )
        try:
            lesson = lesson_at(path)
        except Mistake as mistake:
            yield mistake
        else:
            yield from mistakes_of(lesson) if played else ()


class _Rehearsed(Staged):
    """Nobody changes its labs, so all states with the same settings can share one, and its work."""

    def __init__(self, lesson: Lesson, index: int, labs: dict[str, Lab]) -> None:
        super().__init__(lesson, index)
        self._labs = labs
        self._of_state: dict[State, Lab] = {}

    def lab(self, state: State) -> Lab:
        if state not in self._of_state:
            lab = super().lab(state)
            self._of_state[state] = self._labs.setdefault(to_query(lab), lab)
        return self._of_state[state]

    def results(self, state: State) -> Mapping[str, Any]:
        with blamed_on(self.lesson.file, state[-1].line):
            return results_of(self.lab(state))


def mistakes_of(lesson: Lesson) -> list[Mistake]:
    found = {str(mistake): mistake for mistake in lesson.near_misses}
    labs: dict[str, Lab] = {}
    steps = (_Rehearsed(lesson, index, labs) for index in range(len(lesson.steps)))
    of_the_head: list[Callable[[], object]] = [partial(recap_of, lesson)]
    for check in chain(of_the_head, chain.from_iterable(map(_checks, steps))):
        try:
            check()
        except Mistake as mistake:
            found.setdefault(str(mistake), mistake)
    return list(found.values())


def first_mistake(lesson: Lesson, indices: Sequence[int]) -> Mistake | None:
    """Return a mistake in some of a lesson's steps, as soon as one is found."""
    labs: dict[str, Lab] = {}
    try:
        for index in indices:
            for check in _checks(_Rehearsed(lesson, index, labs)):
                check()
    except Mistake as mistake:
        return mistake
    return None


def _checks(staged: Staged) -> Iterator[Callable[[], object]]:
    step = staged.step
    for state in dict.fromkeys(filter(None, (staged.start, staged.end, staged.pinned))):
        yield partial(_shows, staged, state)
    for entry in step.entries:
        if entry.key in ("text", "ask", "choice", "feedback", "write", "task", "explain"):
            yield partial(staged.prose, entry)
        if check := _OF_A_KEY.get(entry.key):
            yield partial(check, staged, entry)
    if step.choices:
        yield staged.right_choice


def _shows(staged: Staged, state: State) -> None:
    with blamed_on(staged.lesson.file, state[-1].line):
        staged.lab(state).view()


def _claim(staged: Staged, claim: Entry) -> None:
    if not staged.is_true(claim):
        raise Mistake(staged.lesson.file, claim.line, f"This claim is false: {claim.text}")


def _ask(staged: Staged, ask: Entry) -> None:
    if len(staged.step.choices) == 1:
        raise Mistake(staged.lesson.file, ask.line, "A question needs two choices or more.")


def _within(staged: Staged, within: Entry) -> None:
    question = question_of(staged)
    if question and not question.is_right(f"{question.right:.{_MOST_DIGITS}g}"):
        problem = f"Nobody could type {question.right:.12g} so exactly. Give a wider tolerance."
        raise Mistake(staged.lesson.file, within.line, problem)


def _goal(staged: Staged, goal: Entry) -> None:
    if staged.is_true(goal, staged.lab(staged.start)):
        raise Mistake(
            staged.lesson.file, goal.line, "The goal is already met when the step starts."
        )
    if not staged.is_true(goal, staged.lab(staged.end)):
        raise Mistake(staged.lesson.file, goal.line, "The solution does not meet the goal.")


def _hint(staged: Staged, hint: Entry) -> None:
    staged.prose(hint, now=staged.lab(staged.start))


def _controls(staged: Staged, entry: Entry) -> None:
    settings = staged.lab(staged.start).settings()
    known = [name for name, setting in settings.items() if setting.section in IN_THE_PANEL]
    if unknown := [name for name in staged.controls if name not in known]:
        problem = f"This lab has no control {quoted(unknown[0])}. It has: {', '.join(known)}."
        raise Mistake(staged.lesson.file, entry.line, problem)


def _plot(staged: Staged, entry: Entry) -> None:
    names, changes_state = staged.plots, staged.end != staged.start
    if not (len(names) == 1 or (len(names) == 2 and changes_state)):
        problem = "Name one plot. A second name is only for the state after “then” or “solution”."
        raise Mistake(staged.lesson.file, entry.line, problem)
    for name, state, which in (
        (names[0], staged.start, "The step’s view"),
        (names[-1], staged.end, "After the answer, the view"),
    ):
        with blamed_on(staged.lesson.file, state[-1].line):
            known = staged.lab(state).view().names
        if name not in known:
            problem = f"{which} has no plot {quoted(name)}. It has: {', '.join(known)}."
            raise Mistake(staged.lesson.file, entry.line, problem)


def _feedback(staged: Staged, entry: Entry) -> None:
    choices = staged.step.choices
    if choices and choices[staged.right_choice()].feedback == entry:
        problem = "This choice is the right one, so its “feedback” is never shown. Use “explain”."
        raise Mistake(staged.lesson.file, entry.line, problem)


def _let(staged: Staged, entry: Entry) -> None:
    staged.lab((*staged.start, entry))


_OF_A_KEY = {
    "ask": _ask,
    "within": _within,
    "claim": _claim,
    "goal": _goal,
    "hint": _hint,
    "controls": _controls,
    "plot": _plot,
    "feedback": _feedback,
    "let": _let,
}
