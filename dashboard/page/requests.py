"""What each of the browser's requests does to the state of the page."""

from collections.abc import Mapping
from typing import Any

from ...datasets import Source
from ..catalogue import all_labs
from ..core.settings import Fields
from ..core.table_settings import PREPARATION
from ..core.view import SliderRange
from ..export.figures.stored import StoredEdits
from ..plots.marks import Plot
from ..plots.zooming import Zooms
from . import table_steps
from .before_file import BeforeFile
from .controls import by_hand, edited
from .data_page import TableWindow
from .downloads import figure_choices
from .page_state import DATA_PAGE, HOME, PRESENT, PageState
from .pending import Pending
from .pointer import pointed, windows_of
from .selection import Selecting
from .sending import inputs_of_results
from .tab_storage import resume
from .upload import Upload
from .workspace import reopen, saved
from .workspace_file import Workspace, is_workspace, read_workspace

Request = Mapping[str, Any]


class Requests:
    """Carries out requests. What they leave for the answer to do is in `pending`."""

    def __init__(self, page_state: PageState, workspace: Workspace | None = None) -> None:
        """A new tab opens on the `workspace`, if the server was started with one."""
        self._first_workspace = workspace
        self._page_state, self.upload = page_state, Upload()
        self._before_file: BeforeFile | None = None
        self.sliders: Mapping[str, SliderRange] = {}
        self.plots: Mapping[str, Plot] = {}
        """These two are what the visitor has before them."""
        self.window, self.zooms = TableWindow(), Zooms()
        self.selecting = Selecting(page_state.session)
        self.answered()

    def answered(self) -> None:
        self.pending = Pending()
        self.selecting.answered()

    def carry_out(self, request: Request) -> None:
        session, pending = self._page_state.session, self.pending
        match request:
            case {"kind": "set", "lab": session.lab.key, "name": str(name), "texts": [_, *_]}:
                self._set({name: request["texts"]})
            case {"kind": "tap" | "drag", "lab": session.lab.key, "name": str(name)}:
                plot = self.plots.get(name)
                if plot and (fields := pointed(request, plot, session.lab, self.sliders)):
                    self._set(fields)
            case {"kind": "select", "lab": session.lab.key, "name": str(name)}:
                if plot := self.plots.get(name):
                    pending.cause = "selection"
                    self.selecting.in_plot(request, plot)
            case {"kind": "select", "rows": str()}:
                pending.cause = "selection"
                self.selecting.in_table(request)
            case {"kind": "zoom", "windows": dict(windows)}:
                self.zooms.windows = windows_of(windows)
            case {"kind": "refresh"}:
                pass  # the server asked for this, because its hooks have something to change
            case {"kind": "compare"}:
                pending.wants_comparison = True
            case {"kind": "edit", "lab": session.lab.key, "name": str(name)}:
                if fields := edited(session.lab, name, request):
                    self._set(fields)
            case {"kind": "link", "query": str(query)}:
                pending.cause = ""
                pending.problems += self._page_state.open_link(query)
            case {"kind": "resume", "query": "", "visit": ""} if self._first_workspace:
                pending.cause = ""
                pending.problems += self._reopen(self._first_workspace)
            case {"kind": "resume", "query": str(query)}:
                pending.cause = ""
                pending.problems += resume(self._page_state, request, query)
            case {"kind": "check"} if self._page_state.lesson_progress:
                pending.cause = ""  # Back undoes the attempt, and its verdict with it
                pending.problems += self._page_state.check_task()
            case {"kind": "browse", "row": int(row), "column": int(column)}:
                self.window = TableWindow(row, column, request.get("only_selected") is True)
            case {"kind": "preview", "text": str(text), "replaces": str(old)}:
                pending.drafted_step = text, old
            case {"kind": "export", "names": [*names]}:
                pending.exports, self._page_state.page = [*(pending.exports or ()), *names], ""
                pending.figure_choices = figure_choices(request)
                pending.previewed = str(request.get("preview", ""))
            case {"kind": "save", "zoom": str(zoom)}:
                edits = StoredEdits.read(request.get("figure_edits"))
                pending.saved_files = [saved(self._page_state, zoom, edits)]
            case {"kind": "share", "base": str(base)}:
                pending.shared_from, pending.shared_zoom = base, str(request.get("zoom", ""))
            case _:
                pending.cause = "step"
                pending.problems += (
                    self._move(request) or self._prepare(request) or self._teach(request)
                )

    def _set(self, fields: Fields) -> None:
        session = self._page_state.session
        self.pending.cause = "step" if "data" in fields else f"setting {next(iter(fields))}"
        self.pending.problems += session.change(by_hand(session.lab, fields, self.sliders))

    def _reopen(self, workspace: Workspace) -> list[str]:
        problems = reopen(self._page_state, workspace)
        self.pending.reopened_link = workspace.address
        self.pending.reopened_edits = workspace.figure_edits
        return problems

    def _move(self, request: Request) -> list[str]:
        page_state = self._page_state
        match request:
            case {"kind": "lab", "key": str(key)} if key in all_labs():
                return page_state.switch_lab(key)
            case {"kind": "page", "page": page} if page in (HOME, DATA_PAGE):
                page_state.page, page_state.unopened = page, ""
                if page == HOME:
                    page_state.leave_lesson()
            case {"kind": "afresh"}:
                return page_state.session.start_afresh()
        return []

    def _prepare(self, request: Request) -> list[str]:
        session = self._page_state.session
        if request.get("kind") in ("add", "remove", "replace", "remove column"):
            self.pending.earlier_inputs = self.pending.earlier_inputs or inputs_of_results(
                session.lab
            )
        match request:
            case {"kind": "file"} if source := self.upload.add(request):
                self._before_file = BeforeFile(self._page_state, request.get("upload"))
                with self.upload.opening(source):
                    return self._open_file(source)
            case {"kind": "cancel file", "upload": int(number)}:
                self.upload.discard()
                if self._before_file and self._before_file.upload == number:
                    return self._before_file.restore()
            case {"kind": "add", "name": str(name), "texts": [*texts]} if name in PREPARATION:
                problems = table_steps.add(session, name, texts)
                if name == "steps" and not problems:
                    self._show_last_columns()
                return problems
            case {"kind": "replace", "replaces": str(old), "text": str(text)}:
                return table_steps.replace(session, old, text)
            case {"kind": "remove", "name": str(name), "text": str(text)} if name in PREPARATION:
                return table_steps.undo(session, name, text)
            case {"kind": "remove column", "name": str(name)}:
                return table_steps.remove_column(session, name)
            case {"kind": "send"}:
                self.pending.sent = table_steps.send_results(session)
                self._show_last_columns()
            case {"kind": "same preparation"}:
                return session.take_offered_steps()
            case {"kind": "use selection", "step": str(step), "group": str(group)}:
                return self.selecting.as_step(step, group)
        return []

    def _open_file(self, source: Source) -> list[str]:
        if is_workspace(source):
            problems = self._reopen(read_workspace(source))
        else:
            problems = self._page_state.take_upload(source)
        self.window = TableWindow()
        return problems

    def _show_last_columns(self) -> None:
        self.window = TableWindow(column=len(self._page_state.session.lab.table.every))

    def _teach(self, request: Request) -> list[str]:
        page_state = self._page_state
        match request:
            case {"kind": "pin"}:
                page_state.toggle_pin()
            case {"kind": "present"}:
                page_state.mode = "" if page_state.mode else PRESENT
            case {"kind": "lesson", "place": ""}:
                page_state.leave_lesson()
            case {"kind": "lesson", "place": str(place)}:
                return page_state.go_to_step(place)
            case {"kind": "forget", "lesson": str(lesson)}:
                page_state.forget_answers(lesson)
            case {"kind": "choose", "index": int(index)}:
                return page_state.answer(str(index + 1))
            case {"kind": "reply", "text": str(text)}:
                return page_state.answer(text)
            case {"kind": "solution"}:
                return page_state.show_solution()
        return []
