"""Tables for a paper, rounded as on the screen: in LaTeX and in Markdown."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import product
from math import floor, isfinite, log10
from typing import Any

import pandas as pd

from ..core.formatting import format_decimal, format_significant
from ..core.record import ExportedTable
from ..core.view import Cell, ResultTable
from ..plots.abridged import whole
from . import paging

_MOST_FLOATS = 16
"""LaTeX holds only so many tables that wait for a page."""
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # after \\, these would be read as its options
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {'"': r"\texttt{\symbol{34}}", "'": r"\textquotesingle{}"}  # LaTeX's first font lacks "
    | {"−": "$-$", "×": r"$\times$", "≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "∞": r"$\infty$"}
)
_LONE_GREEK = re.compile(r"(?<![Ά-ώ])[α-ξπρσ-ωΓΔΘΛΞΠΣΦΨΩ](?![Ά-ώ])")
_RAISED, _LOWERED = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+"), re.compile("[₀-₉]+")


def rounded(table: ExportedTable) -> ResultTable:
    """A table of numbers, with four digits of each, or more where a column's numbers are close."""

    def text(value: Any, digits: int) -> str:
        if pd.isna(value):
            return ""
        if isinstance(value, float):
            is_whole = value.is_integer() and abs(value) < 1e9
            return format_decimal(value, 0) if is_whole else format_significant(value, digits)
        return str(value).removesuffix(" 00:00:00") if isinstance(value, date) else str(value)

    columns = []
    for _, values in table.columns:
        cells = list(pd.Series(values, dtype=object if isinstance(values, list) else None))
        digits = _digits([cell for cell in cells if isinstance(cell, float) and isfinite(cell)])
        columns.append([text(cell, digits) for cell in cells])
    rows = [[Cell(cell) for cell in row] for row in zip(*columns, strict=True)]
    header = [heading for heading, _ in table.columns]
    return ResultTable(table.name, table.title, header, rows, note=table.note)


def _digits(values: Sequence[float]) -> int:
    """Enough to tell 2006.2 from 2006.9, but not 1 from its rounding errors."""
    size, span = max(map(abs, values), default=0), max(values, default=0) - min(values, default=0)
    return 4 + max(floor(log10(size / span)), 0) if span > 1e-10 * size and isfinite(span) else 4


def as_latex(result_table: ResultTable) -> str:
    """A table that is too wide or too long for a page goes on in further ones."""
    header, body, footer = _texts(result_table, str, "{}")
    headings, blocks = paging.across(header, [*body, *footer])
    size = "" if paging.fits([header, *body, *footer]) else paging.SMALL
    header = [_stacked(lines) for lines in headings]
    _, body, footer = _texts(result_table, latex, r"\textbf{{{}}}")
    spare = len(footer) + max(map(len, headings)) + paging.lines_of(result_table.note)
    pieces = paging.down(len(body), spare)
    lines = [
        r"% This table needs \usepackage{booktabs}. For non-Latin text, use XeLaTeX or LuaLaTeX."
    ]
    for k, (block, piece) in enumerate(product(blocks, pieces)):
        parts = [[header], body[piece], footer if piece == pieces[-1] else []]
        caption = latex(result_table.caption or result_table.title)
        lines += [r"\begin{table}", r"  \centering"]
        if k > 0:
            caption += " (continued)"
            lines.append(r"  \addtocounter{table}{-1}")
        lines += [
            rf"  \caption{{{caption}}}",
            rf"  \smallskip{size}",
            *_tabular([[[row[j] for j in block] for row in rows] for rows in parts if rows]),
        ]
        if result_table.note and (block, piece) == (blocks[-1], pieces[-1]):
            note = rf"\emph{{Note.}} {latex(result_table.note)}"
            lines.append(rf"  \par\smallskip\parbox{{\linewidth}}{{\footnotesize{note}}}")
        lines.append(r"\end{table}")
        if (k + 1) % _MOST_FLOATS == 0:
            lines.append(r"\clearpage")
    return "\n".join(lines) + "\n"


def _stacked(lines: Sequence[str]) -> str:
    joined = r"\\".join(map(latex, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{joined}\end{{tabular}}" if lines[1:] else joined


def _tabular(parts: Sequence[Sequence[Sequence[str]]]) -> Iterator[str]:
    yield rf"  \begin{{tabular}}{{l{'r' * (len(parts[0][0]) - 1)}}}"
    for k, rows in enumerate(parts):
        yield r"    \midrule" if k else r"    \toprule"
        yield from (f"    {' & '.join(row)} \\\\" for row in rows)
    yield from (r"    \bottomrule", r"  \end{tabular}")


def as_markdown(result_table: ResultTable) -> str:
    header, body, footer = _texts(result_table, markdown, "**{}**")
    rule = [":--", *["--:"] * (len(header) - 1)]
    lines = (f"| {' | '.join(row)} |\n" for row in (header, rule, *body, *footer))
    note = f"\n*Note.* {markdown(result_table.note)}\n" if result_table.note else ""
    return f"{markdown(result_table.caption or result_table.title)}\n\n{''.join(lines)}{note}"


def latex(text: str) -> str:
    r"""Text that LaTeX prints as it is.

    >>> print(latex("50% & up"), latex("χ² of a_1"))
    50\% \& up $\chi$\textsuperscript{2} of a\_1
    """

    def greek(found: re.Match[str]) -> str:
        name = unicodedata.name(found[0]).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.lower() if found[0].islower() else name.capitalize()}$"

    def moved(command: str) -> Callable[[re.Match[str]], str]:
        return lambda found: f"\\{command}{{{latex(unicodedata.normalize('NFKC', found[0]))}}}"

    text = re.sub("-(?=-)", "-{}", " ".join(text.split()).translate(_LATEX))
    text = _RAISED.sub(moved("textsuperscript"), _LONE_GREEK.sub(greek, text))
    return _LOWERED.sub(moved("textsubscript"), text)


def markdown(text: str) -> str:
    r"""Text that Markdown shows as it is.

    >>> print(markdown("<b>x</b> | $y$"))
    \<b\>x\</b\> \| \$y\$
    """
    return re.sub(r"([\\`*_\[\]<>|$&~#^])", r"\\\1", " ".join(text.split()))


def _texts(
    result_table: ResultTable, escaped: Callable[[str], str], strong: str
) -> tuple[list[str], list[list[str]], list[list[str]]]:
    def spelled(text: str, tone: str = "") -> str:
        # A name is given whole, and a number as it was rounded.
        words = escaped(name if isinstance(name := whole(text), str) else text)
        return strong.format(words) if words and tone == "strong" else words

    body, footer = (
        [[spelled(cell.text, cell.tone) for cell in row] for row in rows]
        for rows in (result_table.rows, result_table.footer)
    )
    return [spelled(heading) for heading in result_table.header], body, footer
