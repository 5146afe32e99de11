"""Tables for a paper, rounded as on the screen: in LaTeX and in Markdown."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

import pandas as pd

from ..frame.record import Numbers
from ..frame.view import Cell, Sheet
from ..frame.words import decimal, figure
from ..plots.abridged import whole

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # after \\, these would be read as its options
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {'"': r"\textquotedbl{}", "'": r"\textquotesingle{}"}
    | {"−": "$-$", "×": r"$\times$", "≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "∞": r"$\infty$"}
)
_LONE_GREEK = re.compile(r"(?<![^\W\d_²])[α-ξπρσ-ωΓΔΘΛΞΠΣΦΨΩ](?![^\W\d_²])")
_RAISED, _LOWERED = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+"), re.compile("[₀-₉]+")


def rounded(table: Numbers) -> Sheet:
    """A table of numbers, with four digits of each."""

    def text(value: Any) -> str:
        if pd.isna(value):
            return ""
        if isinstance(value, float):
            is_whole = value.is_integer() and abs(value) < 1e9
            return decimal(value, 0) if is_whole else figure(value, 4)
        return str(value).removesuffix(" 00:00:00") if isinstance(value, date) else str(value)

    columns = [
        map(text, pd.Series(values, dtype=object if isinstance(values, list) else None))
        for _, values in table.columns
    ]
    rows = [[Cell(cell) for cell in row] for row in zip(*columns, strict=True)]
    return Sheet(table.name, table.title, [heading for heading, _ in table.columns], rows)


def as_latex(sheet: Sheet) -> str:
    def lines(rows: Sequence[Sequence[str]]) -> list[str]:
        return [f"    {' & '.join(row)} \\\\" for row in rows]

    header, body, footer = _texts(sheet, latex, r"\textbf{{{}}}")
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}, and XeLaTeX or LuaLaTeX for other scripts than Latin.",
            r"\begin{table}",
            r"  \centering",
            rf"  \caption{{{latex(sheet.caption or sheet.title)}}}",
            rf"  \begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
            r"    \toprule",
            *lines([header]),
            r"    \midrule",
            *lines(body),
            *([r"    \midrule", *lines(footer)] if footer else []),
            r"    \bottomrule",
            r"  \end{tabular}",
            "\\end{table}\n",
        ]
    )


def as_markdown(sheet: Sheet) -> str:
    header, body, footer = _texts(sheet, markdown, "**{}**")
    rule = [":--", *["--:"] * (len(header) - 1)]
    lines = (f"| {' | '.join(row)} |\n" for row in (header, rule, *body, *footer))
    return f"{markdown(sheet.caption or sheet.title)}\n\n{''.join(lines)}"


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
    sheet: Sheet, escaped: Callable[[str], str], strong: str
) -> tuple[list[str], list[list[str]], list[list[str]]]:
    def spelled(text: str, tone: str = "") -> str:
        # A name is given whole, and a number as it was rounded.
        words = escaped(name if isinstance(name := whole(text), str) else text)
        return strong.format(words) if words and tone == "strong" else words

    body, footer = (
        [[spelled(cell.text, cell.tone) for cell in row] for row in rows]
        for rows in (sheet.rows, sheet.footer)
    )
    return [spelled(heading) for heading in sheet.header], body, footer
