"""A lesson file, read into its steps. Every part keeps its line, for the sake of mistakes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from ...engine import Refusal
from ...engine.errors import listed, quoted

VERSION = 1
MOST_BYTES, _MOST_STEPS = 200_000, 100
_OF_THE_HEAD = ("version", "title", "about")
_PROSE = ("text", "about", "ask", "choice", "task", "hint", "explain")
_REPEATED = ("choice", "when", "claim", "let")
_OF_A_STEP = (
    *("link", "set", "pin", "controls", "let", "claim"),
    *("ask", "choice", "when", "then", "task", "goal", "solution", "hint", "explain"),
)
_NEEDS = {
    "ask": ("choice", "explain"),
    "choice": ("ask",),
    "then": ("ask",),
    "task": ("goal", "solution", "explain"),
    "goal": ("task",),
    "solution": ("task",),
    "hint": ("task",),
}
_KEY = re.compile(r"(?:(let) +(\w+)|([a-z]+)):(?: +|$)(.*)")
_LIKE_A_KEY = re.compile(r"([A-Za-z]+)( +\w+)? *:")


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
    """That which a `let` gives."""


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
    def choices(self) -> list[tuple[Entry, Entry | None]]:
        """Each with the condition under which it is right, if it has one."""
        following = [*self.entries[1:], None]
        return [
            (entry, after if after and after.key == "when" else None)
            for entry, after in zip(self.entries, following, strict=True)
            if entry.key == "choice"
        ]


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    """As it stands in a link."""
    file: str
    title: str
    about: str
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
        raise Mistake(file, line, "This is not UTF-8. Save the file in that encoding.") from None
    head, *steps = _sections(text, file)
    given = {entry.key: entry for entry in head.entries}
    _check_head(given, file)
    if not 0 < len(steps) <= _MOST_STEPS:
        raise Mistake(
            file, 1, f"A lesson has 1 to {_MOST_STEPS} steps, each under a line like “## Title”."
        )
    for step in steps:
        _check_step(step, file)
    if not steps[0].get("link"):
        raise Mistake(file, steps[0].line, "The first step needs a “link:”.")
    about = " ".join(given["about"].text.split()) if "about" in given else ""
    return Lesson(
        name_of(file), file, given["title"].text, about, steps, list(_near_misses(text, file))
    )


def _numbered(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(map(str.rstrip, re.split(r"\r\n?|\n", text)), start=1)


def _near_misses(text: str, file: str) -> Iterator[Mistake]:
    for number, line in _numbered(text):
        if _KEY.fullmatch(line) or not (found := _LIKE_A_KEY.match(line)):
            continue
        for key in get_close_matches(found[1].lower(), _OF_THE_HEAD + _OF_A_STEP, 1, cutoff=0.8):
            if key == "let" or not found[2]:
                meant = "let NAME: " if key == "let" else f"{key}: "
                yield Mistake(
                    file,
                    number,
                    f"This line is shown as text. If it is a key, start it with {quoted(meant)}, "
                    "in small letters and with a space after the colon. If it is text, put a "
                    "space before it.",
                )


def _sections(text: str, file: str) -> Iterator[Step]:
    """The head, and then the steps."""
    title, start, entries = "", 0, list[Entry]()
    for number, line in _numbered(text):
        if line.startswith("##"):
            yield Step(title, start, entries)
            title, start, entries = line.lstrip("#").strip(), number, []
        elif line.startswith("%"):
            continue
        elif found := _KEY.fullmatch(line):
            key, known = found[1] or found[3], _OF_A_STEP if start else _OF_THE_HEAD
            if key not in known or (key == "let" and not found[2]):
                keys = listed([each.replace("let", "let NAME") for each in known])
                raise Mistake(
                    file,
                    number,
                    f"There is no key {quoted(key)} here, only {keys}. If this is text, put a "
                    "space before it.",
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
            raise Mistake(
                file,
                number,
                f"A lesson starts with “version: {VERSION}” and “title:”, and its text goes under "
                "a line like “## Title”.",
            )
        elif line:
            entries.append(Entry("text", line.strip(), number))
    yield Step(title, start, entries)


def _check_head(given: Mapping[str, Entry], file: str) -> None:
    if "version" not in given or "title" not in given:
        raise Mistake(file, 1, f"A lesson starts with “version: {VERSION}” and a “title:”.")
    if (version := given["version"]).text != str(VERSION):
        problem = (
            f"This Smoothlab reads lessons up to version {VERSION}, not {quoted(version.text)}."
        )
        raise Mistake(file, version.line, problem)


def _check_step(step: Step, file: str) -> None:
    if not step.title:
        raise Mistake(file, step.line, "A step needs a title after “##”.")
    for before, entry in zip([None, *step.entries], step.entries, strict=False):
        if lacking := [key for key in _NEEDS.get(entry.key, ()) if not step.get(key)]:
            raise Mistake(
                file, entry.line, f"{quoted(entry.key)} needs {quoted(*lacking)} in its step."
            )
        if entry.key == "when" and not (before and before.key == "choice"):
            raise Mistake(file, entry.line, "“when” belongs right under its “choice”.")
    for one, other in (("link", "set"), ("ask", "task")):
        if step.get(one) and (second := step.get(other)):
            raise Mistake(
                file, second.line, f"A step has {quoted(one)} or {quoted(other)}, not both."
            )
