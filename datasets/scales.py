"""Ordered answers in words, such as those of a Likert scale, coded as 1, 2, 3 and so on."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..engine import Refusal
from ..engine.errors import listed, quoted
from .columns import Column, Text
from .table import Table

Scale = tuple[str, ...]
"""The answers from the lowest to the highest."""
MOST_ANSWERS, _FEWEST_IN_A_BLOCK = 12, 3
_NO_ANSWER = re.compile(
    r"n/?a|not applicable|does not apply|(i )?(don't|do not) know|no (answer|opinion|response)"
    r"|(i )?prefer not to (say|answer)|refused|can't say|weiss nicht|keine angabe"
)
_SYNONYMS = {
    r"^(neither .* n?or .*|neither|undecided)$": "neutral",
    r"^(slightly|mildly|tend to|rather) (?=(dis)?agree|(dis)?satisfied|(un)?likely)": "somewhat ",
    r"^(completely|totally) (?=(dis)?agree)": "strongly ",
    r"^((dis)?agree) (strongly|somewhat)$": r"\3 \1",
    r"^unsatisfied$": "dissatisfied",
    r"^seldom$": "rarely",
    r"^frequently$": "often",
}


def _bipolar(low: str, high: str, *extremes: str) -> list[Scale]:
    """The scales that mirror two words, with and without a neutral answer between them."""
    milder = ([""], ["somewhat "], ["", "somewhat "])
    halves = [[""], *([f"{extreme} ", *rest] for extreme in extremes for rest in milder)]
    return [
        (*(word + low for word in half), *middle, *(word + high for word in reversed(half)))
        for half in halves
        for middle in ((), ("neutral",))
    ]


_UNIPOLAR = (
    "never|rarely|sometimes|often",
    "never|sometimes|often|always",
    "never|rarely|sometimes|often|always",
    "never|rarely|sometimes|often|very often",
    "never|rarely|occasionally|often|always",
    "never|rarely|sometimes|usually|always",
    "never|almost never|sometimes|fairly often|very often",
    "never|sometimes|about half the time|most of the time|always",
    "not at all|several days|more than half the days|nearly every day",
    "not at all|a little|moderately|quite a bit|extremely",
    "not at all|slightly|moderately|very|extremely",
    "not at all important|slightly important|moderately important|very important"
    "|extremely important",
    "poor|fair|good|excellent",
    "poor|fair|good|very good|excellent",
    "very poor|poor|fair|good|very good",
    "very poor|poor|average|good|excellent",
    "nie|selten|manchmal|oft|immer",
    "stimme überhaupt nicht zu|stimme nicht zu|weder noch|stimme zu|stimme voll und ganz zu",
    "trifft nicht zu|trifft eher nicht zu|teils/teils|trifft eher zu|trifft zu",
)
_USUAL = sorted(
    [
        *_bipolar("disagree", "agree", "strongly"),
        *_bipolar("dissatisfied", "satisfied", "very", "extremely"),
        *_bipolar("unlikely", "likely", "very", "extremely"),
        *(tuple(scale.split("|")) for scale in _UNIPOLAR),
    ],
    key=len,
)


def with_usual_scales(table: Table) -> Table:
    """Return the table with numeric codes for each column that uses a common answer scale."""
    if table.reading.likert == "words":
        return table
    fitting: dict[str, list[Scale]] = {}
    complete: Counter[Scale] = Counter()
    for name, text in table.texts.items():
        keys = {_usual_key(word) for word in _answers(text)}
        if keys and (scales := [scale for scale in _USUAL if keys <= set(scale)]):
            fitting[name] = scales
            complete[scales[0]] += len(keys) == len(scales[0])
    # An item on which nobody gave some answer takes the scale of the other items, with its codes.
    shortest = {scales[0] for scales in fitting.values()}
    blocks: dict[Scale, list[Text]] = {}
    for name, scales in fitting.items():
        shared = [scale for scale in scales if scale in shortest]
        common = [scale for scale in shared if complete[scale] >= _FEWEST_IN_A_BLOCK]
        blocks.setdefault(common[0] if common else shared[-1], []).append(table.texts[name])

    every, remarks = dict(table.every), list(table.remarks)
    for scale, texts in blocks.items():
        codes = {word: scale.index(_usual_key(word)) + 1 for t in texts for word in _answers(t)}
        if len(set(codes.values())) > 2:  # two words make groups, or a yes-or-no response
            every |= {text.name: _coded(text, codes) for text in texts}
            remarks.append(_remark(texts, codes))
    if len(remarks) == len(table.remarks):
        return table
    reading = replace(table.reading, likert="numbers")
    return replace(table, every=every, remarks=tuple(remarks), reading=reading)


def on_scale(
    columns: Collection[Column | Text], scale: Sequence[str]
) -> tuple[dict[str, Column], str]:
    """Code the columns whose answers are all on a user's scale. Return them and a remark."""
    codes = {word.casefold(): code for code, word in enumerate(scale, start=1)}
    if not 1 < len(codes) == len(scale):
        raise Refusal(
            "ordinal must list at least two different answers from the lowest to the highest, "
            f"such as Bad|Fair|Good, not {quoted('|'.join(scale))}."
        )
    texts, strays = [], []
    for column in columns:
        if isinstance(column, Column) and not column.value_labels:
            continue
        text = column.as_text() if isinstance(column, Column) else column
        others = [word for word in _answers(text) if word.casefold() not in codes]
        if len(others) < len(_answers(text)):
            strays += others
            texts += [] if others else [text]
    if not texts:
        advice = f" Add {quoted(*dict.fromkeys(strays))} to the order." if strays else ""
        raise Refusal(f"No column has all of its answers among {quoted(*scale)}.{advice}")
    words = [*scale, *(word for text in texts for word in text.cells.categories)]
    found = {word: codes[word.casefold()] for word in words if word.casefold() in codes}
    return {text.name: _coded(text, found) for text in texts}, _remark(texts, found)


def possible_items(table: Table) -> dict[str, list[str]]:
    """Return the text columns that could be ordered, with their answers and similar items'."""
    answers = {
        name: words
        for name, text in table.texts.items()
        if 1 < len(words := _answers(text)) < table.rows
    }
    distinct = dict.fromkeys(map(tuple, answers.values()))

    def pooled(own: Sequence[str]) -> list[str]:
        alike = [words for words in distinct if 2 * len({*own} & {*words}) > len(own)]
        return list(dict.fromkeys(word for words in (own, *alike) for word in words))

    return {name: pooled(words) for name, words in answers.items()}


def unordered_items(table: Table) -> tuple[str, ...]:
    """The largest block of text columns that share three or more answers, as items do.

    In a table without numbers, any block counts.
    """
    blocks: dict[frozenset[str], list[str]] = {}
    for name, words in possible_items(table).items():
        if len(words) > 2 or not table.columns:
            blocks.setdefault(frozenset(words), []).append(name)
    largest = max(blocks.values(), key=len, default=[])
    return tuple(largest) if len(largest) >= _FEWEST_IN_A_BLOCK or not table.columns else ()


def _answers(text: Text) -> list[str]:
    """The words of a column that has only a few, without those like “Don't know”."""
    if text.question or text.levels > MOST_ANSWERS:
        return []
    return [word for word in text.cells.categories if not _NO_ANSWER.fullmatch(_plain(word))]


def _plain(word: str) -> str:
    return " ".join(word.casefold().replace("’", "'").replace("_", " ").split())


def _usual_key(word: str) -> str:
    key = _plain(word)
    for pattern, usual in _SYNONYMS.items():
        key = re.sub(pattern, usual, key)
    return key


def _labels(codes: Mapping[str, int]) -> dict[float, str]:
    """The first spelling of each answer, in the order of the codes."""
    return dict(sorted({float(code): word for word, code in reversed([*codes.items()])}.items()))


def _coded(text: Text, codes: Mapping[str, int]) -> Column:
    of_levels = np.array([*(codes.get(word, np.nan) for word in text.cells.categories), np.nan])
    values = of_levels[text.cells.codes]
    return Column(text.name, values, about=text.about, value_labels=_labels(codes))


def _remark(texts: Sequence[Text], codes: Mapping[str, int]) -> str:
    coding = listed([f"{code:.0f} = {quoted(word)}" for code, word in _labels(codes).items()])
    others = dict.fromkeys(w for text in texts for w in text.cells.categories if w not in codes)
    blanks = f", with {quoted(*others)} treated as missing" if others else ""
    return (
        f"The answers in {quoted(*(text.name for text in texts))} were coded as {coding}{blanks}."
    )
