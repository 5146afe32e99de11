"""A step with the engine behind it: its states, its text with the numbers in, and its answers."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...engine import Refusal
from ...engine.errors import quoted
from ...engine.lazy import cached_property
from ..catalogue import lab_named
from ..core.formatting import format_decimal, format_significant
from ..core.lab import Lab
from ..core.link import Link, from_query, to_query, version_of
from ..core.migrations import migrated_change
from ..core.plot_settings import LABELLING
from ..core.source import DATA_SETTINGS
from .expressions import evaluate, holds
from .reading import Entry, Lesson, Mistake

State = tuple[Entry, ...]
"""A link, and the changes that are made after it, in turn."""
Paragraph = list[tuple[str, str]]
"""Runs of text, each with its style: "", "em" or "strong"."""

_STATES_KEPT = 128
_ASSUMED_VERSION = 1
"""Of a lesson's link that states none. Its claims must hold when today's defaults are gone."""
_PIECES = re.compile(r"(\{\{|\}\}|\{[^{}]*\}|\*\*?|\n\n+)")
_STYLES = {"*": "em", "**": "strong"}


class Staged:
    """Any fault of the lesson's is raised as a `Mistake`, with its line."""

    def __init__(self, lesson: Lesson, index: int) -> None:
        self.lesson, self.index, self.step = lesson, index, lesson.steps[index]
        self._truths: dict[Entry, bool] = {}
        self._filled: dict[Entry, list[Paragraph]] = {}
        """The page asks for these two at every move of a slider."""

    @property
    def start(self) -> State:
        """Without a link of its own, a step goes on from where the one before ends."""
        if link := self.step.get("link"):
            return (link,)
        return (*Staged(self.lesson, self.index - 1).end, *self.step.every("set"))

    @property
    def end(self) -> State:
        return (*self.start, *self.step.every("then"), *self.step.every("solution"))

    @property
    def pinned(self) -> State | None:
        return (*self.start, pin) if (pin := self.step.get("pin")) else None

    def lab(self, state: State) -> Lab:
        return _lab(self.lesson.file, state)

    def link(self, state: State) -> Link:
        return Link.of(_query(self.lesson.file, state))

    def results(self, state: State) -> Mapping[str, Any]:
        return _results(self.lesson.file, state)

    def is_true(self, condition: Entry, now: Lab | None = None) -> bool:
        truths = {} if now else self._truths
        if condition not in truths:
            with blamed_on(self.lesson.file, condition.line):
                truths[condition] = holds(condition.text, self._names(now))
        return truths[condition]

    def number(self, expression: Entry) -> float:
        with blamed_on(self.lesson.file, expression.line):
            value = evaluate(expression.text, self._names(None))
            if not _is_number(value):
                raise Refusal(f"{quoted(expression.text.strip())} is not one number.")
        return float(value)

    def right_choice(self) -> int:
        conditions = [choice.when for choice in self.step.choices]
        right = [k for k, when in enumerate(conditions) if when and self.is_true(when)]
        if len(right) != 1:
            [ask] = self.step.every("ask")
            problem = f"Exactly one choice must have a true “when”, but {len(right)} have."
            raise Mistake(self.lesson.file, ask.line, problem)
        return right[0]

    def is_set_by(self, lab: Lab) -> bool:
        """Whether a visitor's lab still poses the task: it differs only where the solution may."""
        (key, fixed), fields = self._posed, lab.fields()
        return lab.key == key and all(fields.get(name) == texts for name, texts in fixed.items())

    @cached_property
    def _posed(self) -> tuple[str, Mapping[str, Sequence[str] | None]]:
        """The key of a task's lab, and the settings that an answer must leave as they are."""
        own, [solution] = self.lab(self.start), self.step.every("solution")
        free = {*from_query(solution.text), *self.controls, "selection", *LABELLING}
        names, fields = {*DATA_SETTINGS, "show", *own.column_settings()} - free, own.fields()
        return own.key, {name: fields.get(name) for name in names}

    @property
    def controls(self) -> list[str]:
        return self._names_after("controls")

    @property
    def plots(self) -> list[str]:
        """The plot that the step is about, and then any other that it is about once answered."""
        return self._names_after("plot")

    @property
    def solution_changes_view(self) -> bool:
        return any("show" in from_query(entry.text) for entry in self.step.every("solution"))

    def _names_after(self, key: str) -> list[str]:
        entry = self.step.get(key)
        return entry.text.replace(",", " ").split() if entry else []

    def prose(self, *entries: Entry, now: Lab | None = None) -> list[Paragraph]:
        filled = {} if now else self._filled
        if lacking := [entry for entry in entries if entry not in filled]:
            names = self._names(now)
            filled |= {entry: _filled(self.lesson.file, entry, names) for entry in lacking}
        return [part for entry in entries for part in filled[entry]]

    def _names(self, now: Lab | None) -> Mapping[str, Any]:
        states = {entry.name: (*self.start, entry) for entry in self.step.every("let")}
        states |= {key: self.end for key in ("then", "solution") if self.step.get(key)}
        others: dict[str, Callable[[], Mapping[str, Any]]] = {
            name: partial(self.results, state) for name, state in states.items()
        }
        if now:
            others["now"] = lru_cache(partial(results_of, now))
        return _Names(partial(self.results, self.start), others)


class _Names(Mapping[str, Any]):
    """A state's results, and other states by name. Each is computed only if it is asked for."""

    def __init__(
        self, own: Callable[[], Mapping[str, Any]], others: Mapping[str, Callable[[], Any]]
    ) -> None:
        self._own, self._others = own, others

    def __getitem__(self, name: str) -> Any:
        return self._others[name]() if name in self._others else self._own()[name]

    def __iter__(self) -> Iterator[str]:
        return iter({**self._others, **self._own()})

    def __len__(self) -> int:
        return len({**self._others, **self._own()})


@contextmanager
def blamed_on(file: str, line: int) -> Iterator[None]:
    try:
        yield
    except Mistake:
        raise
    except Refusal as refusal:
        raise Mistake(file, line, refusal) from None


def recap_of(lesson: Lesson) -> list[Paragraph]:
    """Return the sentences of the recap. It belongs to no step, so it has no results to quote."""
    for entry in lesson.recap:
        if re.search(r"[{}]", re.sub(r"\{\{|\}\}", "", entry.text)):
            problem = "A recap cannot hold an {expression}. To show a brace, write it twice."
            raise Mistake(lesson.file, entry.line, problem)
    return [part for entry in lesson.recap for part in _filled(lesson.file, entry, {})]


def results_of(lab: Lab) -> Mapping[str, Any]:
    around = {"settings": lab.used(), "n": lab.rows().used}
    return {**around, "notices": [notice.code for notice in lab.get("notices")], **lab.results()}


@lru_cache(maxsize=_STATES_KEPT)
def _results(file: str, state: State) -> Mapping[str, Any]:
    """A whole class asks for the same few states, and none holds a visitor's data."""
    with blamed_on(file, state[-1].line):
        return results_of(_lab(file, state))


@lru_cache(maxsize=_STATES_KEPT)
def _query(file: str, state: State) -> str:
    return to_query(_lab(file, state))


def _lab(file: str, state: State) -> Lab:
    with blamed_on(file, state[0].line):
        version = version_of(state[0].text, _ASSUMED_VERSION)
        link = Link.of(state[0].text, version)
        if not link.lab:
            raise Refusal("The link must name a lab, like ?lab=density&data=faithful.")
        lab = lab_named(link.lab)()
    stated = from_query(state[0].text)
    for entry in state:
        fields = link.fields
        if entry is not state[0]:
            if not (change := from_query(entry.text)) and entry.text:
                problem = "Settings are written as in a link: NAME=VALUE&NAME=VALUE."
                raise Mistake(file, entry.line, problem)
            fields = migrated_change(version, link.lab, stated, change)
            stated |= change
        if problems := lab.apply(fields):
            raise Mistake(file, entry.line, problems[0])
        if lab.source.awaits_file:
            raise Mistake(
                file,
                entry.line,
                "A lesson cannot use an uploaded file. Put the table in the course’s folder, and "
                "give its name as data=NAME.",
            )
    return lab


def _filled(file: str, entry: Entry, names: Mapping[str, Any]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = [[]]
    line, style = entry.line, ""
    for piece in _PIECES.split(entry.text):
        with blamed_on(file, line):
            if piece.startswith("\n\n"):
                paragraphs.append([])
            elif piece in _STYLES:
                style = "" if style else _STYLES[piece]
            elif piece:
                paragraphs[-1].append((style, _spelled(piece, names)))
        line += piece.count("\n")
    if style:
        raise Mistake(file, line, "A * is never closed. For “times”, write ×.")
    return [paragraph for paragraph in paragraphs if paragraph]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number) and bool(np.isfinite(value))


def _spelled(piece: str, names: Mapping[str, Any]) -> str:
    if piece in ("{{", "}}"):
        return piece[0]
    if not (piece.startswith("{") and piece.endswith("}")):
        if {*piece} & {*"{}"}:
            raise Refusal("A brace is not matched. To show a brace, write it twice.")
        return piece.replace("\n", " ")
    expression, _, form = piece[1:-1].partition("|")
    value = evaluate(expression, names)
    if isinstance(value, str):
        return str(value)
    if not _is_number(value):
        raise Refusal(f"{quoted(expression.strip())} is not one number or word.")
    if not (found := re.fullmatch(r"\s*(\d?)(%?)\s*", form)):
        raise Refusal(f"After |, write the decimal places, a % or both, not {quoted(form)}.")
    number, (places, sign) = float(value), found.groups()
    if sign or places:
        return format_decimal(number * (100 if sign else 1), int(places or 0)) + sign
    is_round = number == float(f"{number:.3g}") or number.is_integer()
    return (
        re.sub(r"\.0+$|(\.\d*[1-9])0+$", r"\1", format_significant(number))
        if is_round
        else format_significant(number)
    )
