"""The tally of a question: one row for each answer or range of answers, and a count per round."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

import numpy as np

from .... import engine
from ....engine.errors import counted
from ...lessons.questions import Question
from ...lessons.staging import Paragraph
from .content import prose

Rounds = Sequence[Sequence[str]]
"""The answers of each round, as `Content.read` returned them."""
Row = dict[str, Any]

MOST_NUMBER_ROWS, MOST_TEXTS = 8, 60


def tally(
    question: Question,
    rounds: Rounds,
    *,
    is_marked: bool,
    hidden: Collection[str] = (),
    most_texts: int | None = MOST_TEXTS,
) -> dict[str, Any]:
    """Return the tally. Unless it `is_marked`, nothing in it depends on the right answer."""
    counts, left_out = [Counter(answers) for answers in rounds], 0

    given = sum(counts, Counter[str]())
    is_range = question.kind == "number" and len(given) > MOST_NUMBER_ROWS

    def row(label: Sequence[Paragraph], answers: Collection[str], letter: str = "") -> Row:
        right = [each for each in answers if is_marked and question.is_right(each)]
        return {
            "label": list(label),
            "letter": letter,
            "counts": [sum(count[each] for each in answers) for count in counts],
            "right": [sum(count[each] for each in right) for count in counts],
            "is_right": bool(right) and not is_range,
        }

    if question.kind == "choice":
        numbered = enumerate(question.choices)
        rows = [row(words, [str(k + 1)], ascii_uppercase[k]) for k, words in numbered]
    elif is_range:
        rows = [row(prose(label), answers) for label, answers in _ranges(given, question.in_words)]
    elif question.kind == "number":
        rows = [row(prose(question.in_words(each)), [each]) for each in sorted(given, key=float)]
    else:
        groups = _spellings(given, hidden)
        rows = [row(prose(answers[0]), answers) for answers in groups[:most_texts]]
        left_out = len(groups) - len(rows)
    return {"totals": [len(answers) for answers in rounds], "rows": rows, "left_out": left_out}


def reading(question: Question, rounds: Rounds, *, is_marked: bool) -> list[str]:
    """Return the sentences under a tally: the right answer and its share, or else the median."""
    if not any(rounds):
        return ["Nobody answered."]
    sentences = []
    if is_marked and question.kind == "number" and question.right is not None:
        sentences.append(f"The right answer is {question.right_in_words()}.")
    for number, answers in enumerate(rounds, 1):
        when = f" in round {number}" if len(rounds) > 1 else ""
        if answers and is_marked and question.right is not None:
            right = sum(bool(question.is_right(each)) for each in answers)
            total, verb = counted(len(answers), "answer"), "was" if right == 1 else "were"
            sentences.append(f"{right} of {total}{when} {verb} right.")
        elif answers and question.kind == "number":
            median = question.in_words(f"{np.median([*map(float, answers)]):.12g}")
            sentences.append(f"The median answer{when} is {median}.")
    return sentences


def _ranges(given: Counter[str], in_words: Callable[[str], str]) -> list[tuple[str, list[str]]]:
    """Return the label of each range of numbers, and the different answers in it."""
    edges = engine.answer_bins([float(each) for each in given.elements()], MOST_NUMBER_ROWS)

    def label(low: float, high: float) -> str:
        start, end = (in_words(f"{edge:.13g}") for edge in (low, high))
        if np.isinf(low):
            return f"under {end}"
        return f"{start} or more" if np.isinf(high) else f"{start} to under {end}"

    return [
        (label(low, high), [each for each in given if low <= float(each) < high])
        for low, high in pairwise(edges)
    ]


def _spellings(given: Counter[str], hidden: Collection[str]) -> list[list[str]]:
    """Group the texts that differ only in capitals, with the commonest first.

    Ties are in alphabetical order, so that the list does not tell who answered when.
    """
    groups: dict[str, list[str]] = {}
    for text in sorted(given, key=lambda text: (-given[text], text)):
        groups.setdefault(text.casefold(), []).append(text)
    for text in hidden:
        groups.pop(text.casefold(), None)
    order = sorted(groups, key=lambda key: (-sum(given[each] for each in groups[key]), key))
    return [groups[key] for key in order]
