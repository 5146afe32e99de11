"""The links from a table to the labs that suit it, for the home page and the data page."""

from urllib.parse import urlencode

from ...engine import Refusal
from ..core.lab import Lab
from ..core.migrations import VERSION
from ..core.settings import Fields
from ..core.source import DATA_SETTINGS
from ..labs.overview.lab import OverviewLab
from .controls import Plain
from .data_page import size_of
from .lab_session import LabSession
from .suggestions import first_look, suggestions


def suggested_links(lab: Lab, fingerprint: str) -> list[Plain]:
    """Return a link to the overview and to each suggested lab, on the table as it is prepared."""
    ask = lab.source.stages.ask
    return [
        {
            "title": title,
            "reason": reason,
            "link": link_to_lab(lab, fingerprint, key, columns),
            "is_main": key == OverviewLab.key,
        }
        for key, title, reason, columns in (*ask(first_look), *ask(suggestions))
    ]


def open_file(session: LabSession) -> Plain | None:
    """Return what the home page says of the visitor's latest file, if they have opened one."""
    if not (lab := session.on_latest_file()):
        return None
    fingerprint = session.files.latest
    card = {
        "title": session.files.labels[fingerprint],
        "link": link_to_lab(lab, fingerprint, lab.key, {"page": ["data"]}),
    }
    try:
        about = f"Your open table has {size_of(lab.table)}."
    except Refusal:
        return card | {"about": "Smoothlab needs your help to read this file.", "labs": None}
    return card | {"about": about, "labs": suggested_links(lab, fingerprint)}


def link_to_lab(lab: Lab, fingerprint: str, key: str, more: Fields) -> str:
    """Return a link to the lab `key`, on the table as `lab` reads and prepares it."""
    data = {name: texts for name, texts in lab.fields().items() if name in DATA_SETTINGS}
    file = {"fingerprint": fingerprint} if fingerprint else {}
    return "?" + urlencode({"v": VERSION, "lab": key, **data, **more, **file}, doseq=True)
