"""The share dialog: a link, its QR code, and the state as a step for a lesson."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import segno

from ...engine import Refusal
from ..core.link import LONGEST_LINK, to_query
from ..core.source import UPLOAD
from ..core.table_settings import PREPARATION
from .page_state import PageState

_LONGEST_IN_A_CODE = 1200
"""Beyond this a phone cannot read the code from a screen."""


def shared(page_state: PageState, base: str, zoom: str) -> dict[str, Any]:
    """`base` is the page's address as the visitor's browser has it, and `zoom` its fields."""
    lab, (query, cautions) = page_state.session.lab, _for_others(page_state)
    link = base + query + zoom
    is_lab = not page_state.page
    return {
        "link": link,
        "code": qr_code(link) if len(link) <= _LONGEST_IN_A_CODE else None,
        "lacks_file": lab.source.data == UPLOAD and page_state.has_lab,
        "cautions": cautions,
        "step": _as_step(page_state) if is_lab else "",
    }


def _for_others(page_state: PageState) -> tuple[str, list[str]]:
    """Return a query that needs nothing from this tab, and a sentence on anything that it lacks.

    Other sets of rows are written in full, since the results depend on them.
    """
    query, dropped = re.subn(r"&selection=~\w+", "", page_state.shared_query)
    query, cautions = page_state.session.row_sets.in_full(query), []
    if dropped:
        cautions.append("The link does not contain your selection, which is too large for a link.")
    if len(query) > LONGEST_LINK:
        cautions.append("This link will not open, because it names too many single rows.")
    return query, cautions


def qr_code(link: str) -> list[str]:
    """Rows of 0 and 1, with the quiet border."""
    rows = segno.make_qr(link, error="L").matrix_iter(border=4)
    return ["".join("01"[bool(dark)] for dark in row) for row in rows]


def _as_step(page_state: PageState) -> str:
    lab = page_state.session.lab
    lines = [f"## {lab.title}", f"link: {to_query(lab)}"]
    with suppress(Refusal):
        main, *others = lab.view().names
        lines.append(f"plot: {main}")
        if others:
            lines.append(f"% This view also has: {', '.join(others)}")
    if page_state.pinned_result:
        pairs = [
            text.partition("=")[::2]
            for text in page_state.pinned_result.to_texts(lab)
            if "=" in text or text in PREPARATION
        ]
        lines.append(f"pin: {urlencode(pairs)}".strip())
    return "\n".join([*lines, "", "Write here what the students should look at.", ""])
