"""Saves a visitor's work on their present table as a workspace, and opens it again."""

from dataclasses import replace
from urllib.parse import urlencode

from ...engine import Refusal
from ..core.link import Link, from_query
from ..core.source import UPLOAD
from ..export.figures.stored import StoredEdits
from .downloads import stem_of_data
from .opened_files import fingerprint_of
from .page_state import PageState
from .workspace_file import SUFFIX, Workspace, as_bytes


def workspace_of(page_state: PageState, zoom: str = "") -> Workspace:
    """Return the present table and all that was done with it. Other tables stay private."""
    session = page_state.session
    source, data = session.lab.source, session.place.data
    if source.awaits_file:
        raise Refusal("A workspace contains its table, so open your file before you save one.")
    # A course's table becomes the user's own file, so that the workspace opens without the course.
    file = {"data": [UPLOAD], "file": [source.opened_file.name]} if source.opened_file else {}

    def portable(link: str) -> str:
        fields = from_query(session.row_sets.in_full(link)) | file
        fields.pop("fingerprint", None)
        return "?" + urlencode(fields, doseq=True)

    address = page_state.query + zoom if page_state.has_lab else session.query
    return Workspace(
        address=portable(address),
        links=[portable(link) for link in session.left.links_on(data)],
        columns=session.columns_chosen_in(data),
        table=source.opened_file,
    )


def saved(page_state: PageState, zoom: str, figure_edits: StoredEdits) -> tuple[str, bytes]:
    """Return the name and the content of the workspace file."""
    lab, workspace = page_state.session.lab, workspace_of(page_state, zoom)
    workspace = replace(workspace, figure_edits=figure_edits.on_table(lab))
    return stem_of_data(lab) + SUFFIX, as_bytes(workspace)


def reopen(page_state: PageState, workspace: Workspace) -> list[str]:
    """Show a workspace in place of any other work on its table. Other tables keep their work."""
    session, table = page_state.session, workspace.table
    fingerprint = fingerprint_of(table) if table else ""
    ending = f"&fingerprint={fingerprint}" if table else ""
    *links, address = (
        session.row_sets.shortened(link) + ending for link in (*workspace.links, workspace.address)
    )
    shown = Link.of(address)  # a link from a later release is refused before anything changes
    session.replace_work(shown, table, links, workspace.columns)
    problems = page_state.open_link(address)
    session.is_data_chosen = True
    return problems


def link_in(workspace: Workspace, lab: str) -> Link:
    """Return the link that the page would have after opening a workspace and going to a lab."""
    page_state = PageState()
    problems = reopen(page_state, workspace)
    if lab != page_state.session.lab.key:
        problems += page_state.switch_lab(lab)
    if problems:
        raise Refusal(problems[0])
    # In full, the sets of rows could be longer than a link may be.
    link, restored = Link.of(page_state.query), page_state.session.row_sets.restored
    pinned = link.pinned_result and restored(link.pinned_result)
    return replace(link, fields=restored(link.fields), pinned_result=pinned)
