"""A table for the clipboard. Word and Google Docs paste its HTML as a table that can be edited."""

from collections.abc import Sequence
from html import escape

from .apa import ApaTable, Text, plain

_FONT = "font-family:'Times New Roman',serif;color:#000"
_RULE = "0.75pt solid #000"


def as_rich_text(table: ApaTable, number: int) -> str:
    """Return HTML with a style on every cell, because word processors read no style sheets."""
    rows = [
        _row(table, cells, "td", ["bottom"] if i == len(table.rows) - 1 else [])
        for i, cells in enumerate(table.rows)
    ]
    note = f'<p style="{_FONT};font-size:10pt">{_marked_up(table.note)}</p>' if table.note else ""
    return (
        '<meta charset="utf-8">'
        f'<p style="{_FONT};font-size:12pt"><b>Table {number}</b></p>'
        f'<p style="{_FONT};font-size:12pt"><i>{escape(table.title)}</i></p>'
        '<table style="border-collapse:collapse;border:none">'
        f"<thead>{_row(table, table.header, 'th', ['top', 'bottom'])}</thead>"
        f"<tbody>{''.join(rows)}</tbody></table>{note}"
    )


def as_plain_text(table: ApaTable, number: int) -> str:
    """Return the same table with tabs between its cells, for programs that take no HTML."""
    lines = ["\t".join(map(plain, cells)) for cells in (table.header, *table.rows)]
    return "\n".join([f"Table {number}", table.title, *lines, plain(table.note)]).rstrip("\n")


def _row(table: ApaTable, cells: Sequence[Text], tag: str, ruled: Sequence[str]) -> str:
    rules = "".join(f";border-{side}:{_RULE}" for side in ruled)
    style = f"{_FONT};font-size:11pt;font-weight:normal;padding:2pt 5pt;border:none{rules}"
    marked_up = (
        f'<{tag} style="{style};text-align:{"right" if is_number else "left"}">'
        f"{_marked_up(cell)}</{tag}>"
        for cell, is_number in zip(cells, table.holds_numbers, strict=True)
    )
    return f"<tr>{''.join(marked_up)}</tr>"


def _marked_up(text: Text) -> str:
    pieces = []
    for run in text:
        piece = f"<i>{escape(run.text)}</i>" if run.italic else escape(run.text)
        pieces.append(f"<b>{piece}</b>" if run.bold else piece)
    return "".join(pieces)
