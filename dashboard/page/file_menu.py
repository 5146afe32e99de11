"""The visitor's own files, at the head of the Data menu."""

from ..core.source import UPLOAD
from .controls import Plain
from .lab_session import LabSession
from .left_labs import upload_named
from .opened_files import title_of


def with_files(
    specs: list[Plain], states: dict[str, Plain], session: LabSession
) -> tuple[list[Plain], dict[str, Plain]]:
    """Return the controls, with the files in the Data menu and a word on how long one is kept."""
    lab, labels = session.lab, session.files.labels
    options = [[upload_named(key), labels[key]] for key in sorted(labels, key=labels.__getitem__)]
    if lab.source.awaits_file:
        options.append([UPLOAD, f"{title_of(lab.source.file or 'Your file')} (not open)"])
    if not options or "data" not in states:
        return specs, states
    specs = [
        spec | {"groups": [["Your files", options], *spec["groups"]]}
        if spec["name"] == "data"
        else spec
        for spec in specs
    ]
    if lab.source.data != UPLOAD or not lab.source.opened_file:
        return specs, states
    if lab.source.opened_file.path:
        kept = ""
    elif session.fingerprint in dict(session.files.to_store()):
        kept = "This browser tab keeps the table until you close it."
    else:
        kept = (
            "This table is too large for the browser tab to keep, so you must open it again after "
            "a reload."
        )
    about = f"{states['data']['about']} {kept}".strip()
    return specs, states | {"data": {"text": upload_named(session.fingerprint), "about": about}}
