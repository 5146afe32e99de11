"""Reads a lesson file into steps. Each entry keeps its line number, for reports of mistakes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Literal

from ...engine import Refusal
from ...engine.errors import quoted

VERSION = 2
MOST_BYTES, _MOST_STEPS = 200_000, 100
_OF_THE_HEAD = ("version", "title", "about", "recap")
_OF_A_STEP = (
    *("link", "set", "plot", "pin", "controls", "let", "claim"),
    *("ask", "choice", "when", "feedback", "then", "task", "goal", "solution", "hint", "explain"),
    *("number", "within", "unit", "write"),
)
_ADDED_IN = dict.fromkeys(("recap", "plot", "feedback", "number", "within", "unit", "write"), 2)
"""The version that brought each newer key. In an older file, the word is not a key."""
_PROSE = ("text", "about", "recap", "ask", "choice", "feedback", "write", "task", "hint", "explain")
_REPEATED = ("recap", "choice", "when", "feedback", "claim", "let")
_NEEDS = {
    "ask": ("choice", "explain"),
    "choice": ("ask",),
    "number": ("ask", "within"),
    "within": ("number",),
    "unit": ("number",),
    "then": ("ask",),
    "task": ("goal", "solution", "explain"),
    "goal": ("task",),
    "solution": ("task",),
    "hint": ("task",),
}
_STANDS_IN_FOR = {"choice": "number", "ask": "write"}
"""Where an `ask` needs choices, a number will do. Where a `then` needs a question, any will do."""
_EXCLUSIVE = (
    *(("link", "set"), ("ask", "task"), ("choice", "number")),
    *((other, "write") for other in ("ask", "choice", "number", "task")),
)
_FOLLOWS = {"when": ("choice",), "feedback": ("choice", "when", "number", "within", "unit")}
_KEY = re.compile(r"(?:(let) +(\w+)|([a-z]+)):(?: +|$)(.*)")
_LIKE_A_KEY = re.compile(r"([A-Za-z]+)( +\w+)? *:")
_HOW_TO_START = (
    f"A lesson starts with “version: {VERSION}” and a “title:”. Its text goes under a line like "
    "“## Title”."
)

Kind = Literal["choice", "number", "text", "task"]
_KIND_OF_KEY: dict[str, Kind] = {
    "choice": "choice",
    "number": "number",
    "write": "text",
    "task": "task",
}


class Mistake(Refusal):
    def __init__(self, file: str, line: int, problem: object) -> None:
        super().__init__(f"{file}:{line}: {problem}")


@dataclass(frozen=True)
class Entry:
    """What stands after one key. Prose may run over several lines."""

    key: str
    text: str
    line: int
    name: str = ""
    """The name that a `let` defines."""


@dataclass(frozen=True)
class Choice:
    words: Entry
    when: Entry | None = None
    """The condition under which this choice is right."""
    feedback: Entry | None = None


@dataclass(frozen=True)
class Step:
    title: str
    line: int
    entries: Sequence[Entry] = field(hash=False)

    def get(self, key: str) -> Entry | None:
        return next(iter(self.every(key)), None)

    def every(self, key: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.key == key]

    @property
    def kind(self) -> Kind | None:
        """The kind of answer that the step asks for, if it asks for one."""
        return next((kind for key, kind in _KIND_OF_KEY.items() if self.get(key)), None)

    @property
    def choices(self) -> list[Choice]:
        choices: list[Choice] = []
        for entry in self.entries:
            if entry.key == "choice":
                choices.append(Choice(entry))
            elif entry.key == "when":
                choices[-1] = replace(choices[-1], when=entry)
            elif entry.key == "feedback" and choices:
                choices[-1] = replace(choices[-1], feedback=entry)
        return choices


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    """As it stands in a link."""
    file: str
    title: str
    about: str
    recap: Sequence[Entry]
    steps: Sequence[Step]
    near_misses: Sequence[Mistake]
    """Lines that were read as text, although they look like keys."""


def name_of(file: str) -> str:
    """A number before the name only orders the files, so that links outlive a new order.

    >>> name_of("03-Bias and variance.lesson")
    'bias-and-variance'
    """
    stem = file.lower().removesuffix(".lesson")
    return re.sub(r"\W+", "-", re.sub(r"^\d+[-_ .]+(?=\w)", "", stem)).strip("-")


def read_lesson(content: bytes, file: str) -> Lesson:
    if len(content) > MOST_BYTES:
        raise Mistake(file, 1, f"A lesson can have up to {MOST_BYTES // 1000} kB.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Mistake(file, line, "This file is not UTF-8. Save it in that encoding.") from None
    version = _version_of(text, file)
    head, *steps = _sections(text, file, version)
    if not (title := head.get("title")):
        raise Mistake(file, 1, _HOW_TO_START)
    if not 0 < len(steps) <= _MOST_STEPS:
        raise Mistake(
            file, 1, f"A lesson has 1 to {_MOST_STEPS} steps, each under a line like “## Title”."
        )
    for step in steps:
        _check_step(step, file)
    if not steps[0].get("link"):
        raise Mistake(file, steps[0].line, "The first step needs a “link:”.")
    about = " ".join(word for entry in head.every("about") for word in entry.text.split())
    near_misses = list(_near_misses(text, file, version))
    return Lesson(name_of(file), file, title.text, about, head.every("recap"), steps, near_misses)


def _numbered(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(map(str.rstrip, re.split(r"\r\n?|\n", text)), start=1)


def _version_of(text: str, file: str) -> int:
    """Return the version that the file's head states. It decides which words are keys."""
    for number, line in _numbered(text):
        if line.startswith("##"):
            break
        if (found := _KEY.fullmatch(line)) and found[3] == "version":
            if found[4] in map(str, range(1, VERSION + 1)):
                return int(found[4])
            problem = (
                f"This Smoothlab reads lessons up to version {VERSION}, not {quoted(found[4])}."
            )
            raise Mistake(file, number, problem)
    raise Mistake(file, 1, _HOW_TO_START)


def _is_too_new(key: str, version: int) -> bool:
    return _ADDED_IN.get(key, 1) > version


def _needs_version(key: str) -> str:
    return f"To use the key {quoted(key)}, start the file with “version: {_ADDED_IN[key]}”."


def _near_misses(text: str, file: str, version: int) -> Iterator[Mistake]:
    keys = [key for key in _OF_THE_HEAD + _OF_A_STEP if not _is_too_new(key, version)]
    for number, line in _numbered(text):
        if (exact := _KEY.fullmatch(line)) and _is_too_new(exact[3], version):
            problem = f"This line is shown as text. {_needs_version(exact[3])}"
            yield Mistake(file, number, f"{problem} If it is text, put a space before it.")
        if exact or not (found := _LIKE_A_KEY.match(line)):
            continue
        for key in get_close_matches(found[1].lower(), keys, 1, cutoff=0.8):
            if key == "let" or not found[2]:
                meant = "let NAME: " if key == "let" else f"{key}: "
                yield Mistake(
                    file,
                    number,
                    f"This line is shown as text. If it is a key, start it with {quoted(meant)}, "
                    "in small letters and with a space after the colon. If it is text, put a "
                    "space before it.",
                )


def _sections(text: str, file: str, version: int) -> Iterator[Step]:
    """Yield the head, and then each step."""
    title, start, entries = "", 0, list[Entry]()
    for number, line in _numbered(text):
        if line.startswith("##"):
            yield Step(title, start, entries)
            title, start, entries = line.lstrip("#").strip(), number, []
        elif line.startswith("%"):
            continue
        elif (found := _KEY.fullmatch(line)) and not _is_too_new(found[3], version):
            key, here = found[1] or found[3], _OF_A_STEP if start else _OF_THE_HEAD
            known = [each for each in here if not _is_too_new(each, version)]
            if key not in known or (key == "let" and not found[2]):
                keys = ", ".join("let NAME" if each == "let" else each for each in known)
                raise Mistake(
                    file,
                    number,
                    f"There is no key {quoted(key)} here. The keys are: {keys}. If this line is "
                    "text, put a space before it.",
                )
            if key not in _REPEATED and any(entry.key == key for entry in entries):
                raise Mistake(file, number, f"{quoted(key)} is given twice.")
            entries.append(Entry(key, found[4], number, found[2] or ""))
        elif entries and (last := entries[-1]).key in _PROSE:
            # Blank lines keep their place, so that a mistake within the prose has the right line.
            gap = "\n" * (number - last.line - last.text.count("\n"))
            entries[-1] = (
                Entry(last.key, last.text + gap + line.strip(), last.line) if line else last
            )
        elif line and not start:
            raise Mistake(file, number, _needs_version(found[3]) if found else _HOW_TO_START)
        elif line:
            entries.append(Entry("text", line.strip(), number))
    yield Step(title, start, entries)


def _check_step(step: Step, file: str) -> None:
    if not step.title:
        raise Mistake(file, step.line, "A step needs a title after “##”.")
    keys = {entry.key for entry in step.entries}
    for before, entry in zip([None, *step.entries], step.entries, strict=False):
        needed = _NEEDS.get(entry.key, ())
        if lacking := [key for key in needed if not {key, _STANDS_IN_FOR.get(key)} & keys]:
            raise Mistake(
                file, entry.line, f"{quoted(entry.key)} needs {quoted(*lacking)} in its step."
            )
        if entry.key in _FOLLOWS and not (before and before.key in _FOLLOWS[entry.key]):
            raise Mistake(
                file,
                entry.line,
                f"{quoted(entry.key)} is out of place. Directly under a “choice” come first its "
                "“when” and then its “feedback”, once each. A “number” can have a “feedback” too.",
            )
    for one, other in _EXCLUSIVE:
        if step.get(one) and (second := step.get(other)):
            raise Mistake(
                file, second.line, f"A step has {quoted(one)} or {quoted(other)}, not both."
            )
