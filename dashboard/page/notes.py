"""Under the plots: the count of rows, and notices with the buttons that resolve them."""

from dataclasses import replace
from typing import Any

from ...datasets import Ambiguity, Hint, Question, Referral
from ...engine import Notice, Refusal
from ...engine.errors import counted, quoted
from ..core.lab import Lab
from ..core.pinned import PinnedResult
from ..core.source_stages import MissingFile
from ..core.table_settings import PREPARATION
from ..plots.arranging import shortened
from .lab_session import LabSession
from .opened_files import PASTED_NAME
from .suggested_links import link_to_lab

Offer = tuple[str, dict[str, Any]]
"""A button's label, and the request that it makes."""
Note = tuple[str, str, list[Offer]]
"""A tone, a sentence and some buttons."""
_CELLS_SHOWN, _LONGEST_CELL = 12, 24


def rows_note(lab: Lab) -> Note:
    rows, by_hand = lab.rows(), len(lab.source.without or ())
    counts = {
        f"left out for {rows.fault}": rows.dropped,
        "filtered out": lab.table.rows_filtered_out,
        "left out by hand": lab.table.rows_left_out,
    }
    words = [
        f"{counted(rows.used, 'row')} used",
        *(f"{n:,} {how}" for how, n in counts.items() if n),
    ]
    offers: list[Offer] = []
    if by_hand:
        offers.append((f"Restore {counted(by_hand, 'row')}", _set(lab, "without", "")))
    elif (last := (lab.source.steps or [""])[-1]).startswith(("only:", "without:")):
        offers.append(("Restore the rows", {"kind": "remove", "name": "steps", "text": last}))
    return "rows", f"{'; '.join(words)}.", offers


def notice_note(lab: Lab, notice: Notice, fingerprint: str = "") -> Note:
    if isinstance(notice, Referral):
        fields = {name: [text] for name, text in notice.settings.items()}
        request = {"kind": "link", "query": link_to_lab(lab, fingerprint, notice.lab, fields)}
        return "notice", notice.message, [(_label(notice.meaning), request)]
    return "notice", notice.message, _offers(lab, notice)


def pinned_note(lab: Lab, pinned_result: PinnedResult) -> Note:
    comparison, offers = pinned_result.comparison(lab), []
    if comparison and comparison.remedy:
        label, name, text = comparison.remedy
        offers.append((label, _set(lab, name, text)))
    return "pinned", pinned_result.said(lab), offers


def preparation_notes(session: LabSession) -> list[Note]:
    """Say so if a file may be taken for another one, whose preparation it did not get."""
    if not (other := session.other_table) or session.lab.source.preparation:
        return []
    name = "the pasted table" if other.file == PASTED_NAME else f"the earlier {quoted(other.file)}"
    words = (
        f"This table differs from {name}, so that table’s filters and other preparation were not "
        "applied."
    )
    if other.has_rows_left_out:
        words += " Rows that were left out by hand must be selected again."
    offers: list[Offer] = [("Prepare it in the same way", {"kind": "same preparation"})]
    return [("notice", words, offers if other.steps else [])]


def refusal_card(lab: Lab, refusal: Refusal) -> dict[str, Any]:
    if isinstance(refusal, Ambiguity):
        return _question_card(lab, refusal)
    if isinstance(refusal, MissingFile) and lab.source.file == PASTED_NAME:
        message = (
            "This view uses a pasted table, which is not open in this browser tab. Paste that "
            "table again to restore the view."
        )
        return {"message": message, "wants_file": False}
    return {"message": str(refusal), "wants_file": isinstance(refusal, MissingFile)}


def _question_card(lab: Lab, doubt: Ambiguity) -> dict[str, Any]:
    """A question about the row of names shows the file's first lines, and a click picks one."""
    question = doubt.question
    lines = [
        (number, [shortened(cell, _LONGEST_CELL) for cell in cells[:_CELLS_SHOWN]])
        for number, cells in question.lines.items()
    ]
    if lines:
        message = f"{question.message} Click the line that contains the column names."
        question = replace(question, message=message, answers={"0": "there are no column names"})
    asked = (question, *doubt.others)
    return {
        "message": " ".join(each.message for each in asked),
        "answers": [offer for each in asked for offer in _offers(lab, each)],
        "lines": lines,
    }


def _offers(lab: Lab, notice: Notice) -> list[Offer]:
    if isinstance(notice, Hint):
        request = {"kind": "add", "name": notice.option, "texts": notice.values}
        if notice.option not in PREPARATION:
            request = _set(lab, notice.option, *lab.fields().get(notice.option, ()), *notice.values)
        return [(_label(notice.meaning), request)]
    if isinstance(notice, Question):
        answers = notice.answers.items()
        return [(_label(meaning), _set(lab, notice.option, value)) for value, meaning in answers]
    return []


def _label(meaning: str) -> str:
    return shortened(meaning[:1].upper() + meaning[1:], 70)


def _set(lab: Lab, name: str, *texts: str) -> dict[str, Any]:
    return {"kind": "set", "lab": lab.key, "name": name, "texts": list(texts)}
