"""Tables in the style of the American Psychological Association, for Word and the clipboard."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import floor, log10
from statistics import median
from typing import NamedTuple

from ..core.formatting import format_coefficient, format_decimal
from ..core.view import Cell, ResultTable
from ..plots.abridged import whole
from .text import printable

MOST_CELLS = 4000
"""A larger table belongs in a spreadsheet."""
_MOST_PLACES = 5
_NUMBER = re.compile(r"−?[\d,]*\.?\d+(×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?")
_INTERVAL = re.compile(r"\[−?[\d.]|−?[\d.,]+ to −?[\d.]")
_WORD = re.compile(r"[^\W\d_]{3}")
_LEADING_ZERO = re.compile(r"(?<![\d,])0(?=\.\d)")
_P_VALUE = re.compile(r"(?<![\w-])p(-value)?(?![\w-])")
_DEGREES_OF_FREEDOM = re.compile(r"\bdf\d?\b")
_SPREAD = re.compile(r"S[DE]\b")
_AT_MOST_ONE = re.compile(
    r"(?<!\w)(r|[Rhuη]²|ω²?|α|ρ|Λ|ε|W|cos²|KMO|MSA|RMSR|RMSEA)(?!\w)"
    r"|(?i:loading|correlation|communality|uniqueness|concurvity)"
)
"""The headings of statistics that cannot exceed 1."""
_OF_CORRELATIONS = re.compile(
    r"(?i)(all |(un)?rotated |factor |cross-|pearson |polychoric )?(loadings|correlations|pattern)"
)
"""The start of the title of a table whose columns may be named after factors or variables."""
_SYMBOL = r"(?<![\w’'-])(?:SD|SE|SS|MS|df|[DFMNRWdfhknprtuz])(?![^\W\d²]|[’'-])"
_IN_A_HEADING = re.compile(f"({_SYMBOL})(?!(?<=F)\\d)")  # F1 is a factor, and not a statistic
_IN_A_SENTENCE = re.compile(f"(“[^”]*”)|({_SYMBOL})(?=²?(?:\\s[=<>]\\s|\\(\\d))")
_REPORTED = re.compile(r"“[^”]*”|(?<!\w)(?:(?:p|r|R²|η²|α|ω)\s[=<>]|[Pp]-values below)\s−?0\.\d")
_CROSSING = re.compile(r"(?<=\S):(?=\S)")


class Run(NamedTuple):
    """A piece of text in one type."""

    text: str
    bold: bool = False
    italic: bool = False


Text = Sequence[Run]


@dataclass(frozen=True)
class ApaTable:
    title: str
    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]
    holds_numbers: Sequence[bool]
    """For each column. Numbers are aligned on the right, and words on the left."""
    note: Text


def plain(text: Text) -> str:
    return "".join(run.text for run in text)


def cell_count(table: ResultTable) -> int:
    return len(table.header) * (len(table.rows) + len(table.footer))


def in_apa_style(
    table: ResultTable, names: Collection[str] = (), *, round_again: bool = False
) -> ApaTable:
    """Return the table with APA's number forms, and its statistical symbols in italics.

    `names` are the user's own, which are never read as symbols. With `round_again`, the numbers
    get about two decimals even if a column's cells already agree in theirs.
    """
    headings = [_in_full(heading) for heading in table.header]
    title, columns = printable(table.caption or table.title), []
    for j, heading in enumerate(headings):
        body, footer = (
            [_in_full(row[j].text) for row in rows] for rows in (table.rows, table.footer)
        )
        if j > 0:
            # An estimate keeps its digits, which are those of the interval beside it.
            has_interval = any(
                _INTERVAL.match(cell.text) for row in table.rows for cell in row[j + 1 : j + 3]
            )
            body = _number_forms(
                "" if heading in names else heading,
                body,
                of_correlations=bool(_OF_CORRELATIONS.match(title)),
                round_again=round_again,
                keep_digits=has_interval and not round_again,
            )
        elif heading == "Term":
            body = [text if text in names else _CROSSING.sub(" × ", text) for text in body]
        columns.append([*body, *footer])
    cells: list[Sequence[Cell]] = [*table.rows, *table.footer]
    return ApaTable(
        title,
        [[Run(printable(text))] if text in names else _heading(text) for text in headings],
        [
            [
                [Run(printable(column[i]), bold=cell.tone == "strong")]
                for cell, column in zip(row, columns, strict=True)
            ]
            for i, row in enumerate(cells)
        ],
        [j > 0 and _holds_numbers(column) for j, column in enumerate(columns)],
        note(table.note),
    )


def note(text: str) -> Text:
    return [Run("Note.", italic=True), *sentences(f" {text}")] if text else []


def sentences(text: str) -> Text:
    """Return running text with its reported statistics in APA's form. Quoted names are left alone.

    >>> [(run.text, run.italic) for run in sentences("With “p = 0.5”, p < 0.001.")]
    [('With “p = 0.5”, ', False), ('p', True), (' < .001.', False)]
    """
    text = _REPORTED.sub(
        lambda found: found[0] if found[0][0] == "“" else _LEADING_ZERO.sub("", found[0]),
        printable(text),
    )
    runs, start = [], 0
    for found in _IN_A_SENTENCE.finditer(text):
        if found[2]:
            runs += [Run(text[start : found.start()]), Run(found[2], italic=True)]
            start = found.end()
    return [*runs, Run(text[start:])]


def _in_full(text: str) -> str:
    """Return a name whole, and a number as it was rounded."""
    return name if isinstance(name := whole(text), str) else text


def _heading(text: str) -> Text:
    pieces = _IN_A_HEADING.split(_P_VALUE.sub("p", printable(text)))
    return [Run(piece, italic=k % 2 == 1) for k, piece in enumerate(pieces) if piece]


def _holds_numbers(texts: Sequence[str]) -> bool:
    return 2 * sum(bool(_WORD.search(text)) for text in texts) < len(texts)


def _value(text: str) -> float | None:
    """Return the exact number behind a cell, if the cell is one plain number."""
    value = whole(text)
    return value if isinstance(value, float) and _NUMBER.fullmatch(text) else None


def _number_forms(
    heading: str,
    texts: Sequence[str],
    *,
    of_correlations: bool,
    round_again: bool,
    keep_digits: bool,
) -> list[str]:
    values = [value for text in texts if (value := _value(text)) is not None]
    is_bounded = all(abs(value) <= 1 + 1e-9 for value in values)
    if _DEGREES_OF_FREEDOM.search(heading):
        return [_degrees_of_freedom(text) for text in texts]
    if _P_VALUE.search(heading) and is_bounded:
        return [_p_value(text) for text in texts]
    decimals = {len(text.partition(".")[2]) for text in texts if _value(text) is not None}
    is_uneven = round_again or (len(decimals) > 1 and not keep_digits)
    if is_bounded and (of_correlations or _AT_MOST_ONE.search(heading)):
        digits = 3 if "W" in heading.split() else 2  # Mauchly's W is often close to 0
        texts = [_to_places(text, digits) for text in texts] if is_uneven else texts
        return [_LEADING_ZERO.sub("", text) for text in texts]
    if is_uneven and (places := _places(values, is_spread=bool(_SPREAD.match(heading)))):
        return [_to_places(text, places) for text in texts]
    return list(texts)


def _degrees_of_freedom(text: str) -> str:
    if len(text.partition(".")[2]) > 2:
        text = _to_places(text, 2)
    return text.replace(",", "") if _NUMBER.fullmatch(text) else text


def _p_value(text: str) -> str:
    if (p := _value(text)) is None:
        return _LEADING_ZERO.sub("", text)
    return "< .001" if p < 0.001 else "> .999" if p > 0.999 else format_coefficient(p, 3)


def _places(values: Sequence[float], *, is_spread: bool) -> int | None:
    """Return two decimals, or more for small or close numbers. None keeps the cells' own.

    Spreads, such as standard errors, are often close, and need not be told apart.
    """
    sizes = [abs(value) for value in values if value]
    if not sizes or max(sizes) >= 1e7 or all(value.is_integer() for value in values):
        return None
    span = max(values) - min(values)
    scale = min(max(sizes), span) if span > 1e-10 * max(sizes) else max(sizes)
    if is_spread:
        scale = max(sizes)
    places = max(2, 1 - floor(log10(scale)), -floor(log10(median(sizes))))
    return places if places <= _MOST_PLACES else None


def _to_places(text: str, places: int) -> str:
    value = _value(text)
    return text if value is None else format_decimal(value, places)
