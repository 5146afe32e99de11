"""What the export dialog lists, and the files that it asks for."""

import re
from base64 import b64encode
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import Any

from ..core.lab import Lab
from ..core.pinned import PinnedResult
from ..core.source import UPLOAD
from ..export.figures.chosen import FigureChoices, designs_of, problems_of, unedited_designs
from ..export.figures.design import Design, as_fields
from ..export.figures.stored import edits_by_name, figure_key
from ..export.files import File, files_of
from ..export.methods import paragraph
from ..export.paper import on_paper
from ..export.report import apa_tables

_LONGEST_STEM, _PREVIEW_PIXELS = 60, 1100


def figure_choices(request: Mapping[str, Any]) -> FigureChoices:
    return FigureChoices(edits_by_name(request.get("edits")), str(request.get("zoom", "")))


def previewed(
    lab: Lab, pinned_result: PinnedResult | None, choices: FigureChoices, name: str
) -> dict[str, Any]:
    """Return a small picture of one figure, with whatever could not be drawn in it."""
    from ..export.figures.drawing import printed  # Matplotlib is slow to import

    image, problems = "", ["This figure is no longer part of the view."]
    if design := designs_of(lab, pinned_result, choices).get(name):
        dpi = 2.54 * _PREVIEW_PIXELS / max(design.width_cm, design.height_cm)
        png, problems = printed(design, "png", dpi)
        image = f"data:image/png;base64,{b64encode(png).decode()}"
    return {"preview": {"name": name, "image": image, "problems": problems}}


def exported(
    lab: Lab, pinned_result: PinnedResult | None, wanted: Collection[str], choices: FigureChoices
) -> tuple[dict[str, Any], list[tuple[str, bytes]]]:
    files, prefix = list(files_of(lab, pinned_result, choices)), f"{stem_of_data(lab)}-{lab.key}-"
    saved_as = {file.name: prefix + file.name for file in files}
    # The visitor lacks the script's file if it was pasted, or came from a course or a workspace.
    if (source := lab.source.opened_file) and not source.path:
        content, saved_as["table"] = source.content, source.name
        assert isinstance(content, bytes)
        files.append(File("table", "Code", "The data file that the code reads", lambda: content))
    view = on_paper(lab, pinned_result)
    tables = apa_tables(lab, view, pinned_result)
    listing = {
        "files": [[file.section, file.title, file.form, file.name] for file in files],
        "figures": [
            {"name": name, "key": figure_key(lab, design.plot), "fields": as_fields(design)}
            for name, design in unedited_designs(view, choices.zoom).items()
        ],
        "tables": {
            name: vars(table) | {"number": number}
            for number, (name, table) in enumerate(tables.items(), start=1)
        },
        "problems": _problems(designs_of(lab, pinned_result, choices), wanted) if wanted else [],
        "methods": paragraph(lab),
    }
    return listing, [(saved_as[f.name], f.content()) for f in files if f.name in wanted]


def _problems(designs: Mapping[str, Design], wanted: Collection[str]) -> list[str]:
    """Return what could not be drawn in the wanted files, for a user who has seen no preview."""
    saved = [
        design
        for name, design in designs.items()
        if {"report.docx", f"{name}.pdf", f"{name}.png", f"{name}.svg"}.intersection(wanted)
    ]
    return [problem for design in saved for problem in problems_of(design)]


def stem_of_data(lab: Lab) -> str:
    """The data's name, but for the characters that some system's file names cannot hold."""
    name = (
        PurePosixPath(lab.source.file.replace("/", "_")).stem
        if lab.source.data == UPLOAD and lab.source.file
        else lab.source.data
    )
    return re.sub(r'[\x00-\x1f<>:"\\|?*]', "_", name)[:_LONGEST_STEM].strip(". ")
