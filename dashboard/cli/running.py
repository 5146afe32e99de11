"""`smoothlab run`."""

import json
import textwrap
from collections.abc import Collection, Sequence
from pathlib import Path

from ...datasets import Ambiguity, Source
from ...engine import Refusal
from ...engine.errors import listed, quoted
from ..catalogue import lab_named, offer_labs
from ..core.column_settings import ExtraColumn, OfColumns
from ..core.edited_settings import Entries
from ..core.lab import Lab
from ..core.link import Link
from ..core.pinned import PinnedResult
from ..core.plot_settings import AxisNames
from ..core.report import report
from ..core.selection import Selection
from ..core.settings import serialize
from ..core.source import UPLOAD
from ..core.table_settings import RESHAPING
from ..export.figures.stored import StoredEdits
from ..export.files import write_all
from ..export.paper import on_paper
from ..labs import FIRST_LAB, LABS
from ..lessons.library import place_named
from ..lessons.staging import Staged
from ..page.workspace import link_in
from ..page.workspace_file import is_workspace, read_workspace
from .checking import open_course
from .parser import Parser, add_lab_option


def run(words: list[str]) -> None:
    parser = Parser(
        prog="smoothlab run",
        description="Run a lab's analysis without the dashboard, and print its results as JSON.",
        add_help=False,
    )
    parser.add_argument(
        "lab",
        nargs="?",
        metavar="LAB",
        help=f"a lab's name ({listed(list(LABS), 'or')}), or a link copied from the dashboard",
    )
    parser.add_argument(
        "settings",
        nargs="*",
        metavar="NAME=VALUE",
        help="a setting of the lab, as in a link; repeat the name to give a list",
    )
    parser.add_argument(
        "--data",
        type=Path,
        metavar="FILE",
        help="analyse your own data file, or repeat the lab's analysis in a saved workspace",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="also write the exported files to this folder",
    )
    parser.add_argument(
        "--course", type=Path, metavar="DIR", help="use the lessons and tables in this folder"
    )
    add_lab_option(parser)
    parser.add_argument(
        "-h",
        "--help",
        action="store_true",
        help="show this help; after LAB, list that lab's settings",
    )
    options = parser.parse_intermixed_args(words)
    if options.lab is None:
        return (
            parser.print_help()
            if options.help
            else parser.error("give the name of a lab, or a link")
        )

    offer_labs(options.lab_files)
    if options.course:
        open_course(options.course, played=False)
    link = Link.of(options.lab) if "=" in options.lab else Link({}, options.lab)
    file = Source.at(options.data) if options.data else None
    edits = StoredEdits()
    if file and is_workspace(file):
        workspace = read_workspace(file)
        link, file = link if link.fields else link_in(workspace, link.lab), workspace.table
        edits = workspace.figure_edits
    if link.lesson and not link.lab:
        staged = Staged(*place_named(link.lesson))
        link = staged.link(staged.start)
    kind, fields = lab_named(link.lab or FIRST_LAB), link.fields
    if options.help:
        return print(parser.format_usage(), _settings_help(kind), sep="\n")

    given = _settings(options.settings)
    if file and given.setdefault("data", [UPLOAD]) != [UPLOAD]:
        raise Refusal("Give either --data FILE or data=NAME, not both.")
    lab = kind(upload=file)
    if file:
        fields |= {"data": [UPLOAD], "file": [file.name]}
    # The link goes first, so that a setting given beside it acts as it would on the page.
    # But it cannot be applied without the answers that its file needs.
    answers = {name: texts for name, texts in given.items() if name in RESHAPING}
    try:
        problems = lab.apply(fields | answers)
        pinned_result = (
            None if link.pinned_result is None else PinnedResult.of(lab, link.pinned_result)
        )
        if problems := problems + lab.apply(given):
            raise Refusal(problems[0])
        if lab.source.awaits_file:
            raise Refusal(
                "These settings refer to your own data file. Give that file with --data FILE."
            )
        _require_answers(lab, named=[*fields, *given])
        numbers = json.dumps(report(lab, asked=given), allow_nan=False)
    except Refusal as refusal:
        raise Refusal(" ".join([str(refusal), *_remedies(lab)])) from None
    if options.out:
        pinned_result = pinned_result if pinned_result and pinned_result.fits(lab) else None
        write_all(lab, options.out, pinned_result, edits.choices(lab, on_paper(lab, pinned_result)))
    print(numbers, flush=True)


def _settings(words: Sequence[str]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise Refusal(f"{quoted(word)} has no value. Write each setting as NAME=VALUE.")
        fields.setdefault(name, []).append(text)
    return fields


def _remedies(lab: Lab) -> list[str]:
    try:
        return [str(notice) for notice in lab.source.remedies]
    except Refusal:  # there is no table
        return []


def _require_answers(lab: Lab, named: Collection[str]) -> None:
    """Refuse to choose default columns while some are ambiguous, as the choice would be a guess."""
    settings, idle = lab.settings(), lab.idle()
    chooses = any(
        isinstance(setting, OfColumns) and not isinstance(setting, ExtraColumn)
        for name, setting in settings.items()
        if name not in named and name not in idle
    )
    if chooses and lab.table.questions:
        raise Ambiguity(lab.table.questions[0])


def _settings_help(lab: type[Lab]) -> str:
    lines = [f"{lab.title}. {lab.lead}", "", "settings:"]
    for name, setting in lab.settings().items():
        unset = (
            "none"
            if setting.section == "preparation"
            or isinstance(setting, Selection | Entries | AxisNames)
            else "chosen from the data"
        )
        default = unset if setting.default is None else serialize(setting.default)
        text = f"{setting.doc} Values: {setting.expects}. Default: {default}."
        lines += textwrap.wrap(
            text,
            100,
            initial_indent=f"  {name:<12} ",
            subsequent_indent=" " * 15,
            break_on_hyphens=False,
        )
    return "\n".join(lines)
