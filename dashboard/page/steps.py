"""From the browser's requests to all that is to be shown. Nothing here touches Panel or Bokeh."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial

from ...datasets import Source
from ...engine.progress import Progress, watched
from ..core.annotations import annotated
from ..core.glossary import names_in
from ..core.lab import Lab
from ..plots.marks import Plot
from . import data_page
from .common_labs import render_in_common
from .contents import pictures
from .controls import for_a_lesson
from .data_controls import describe_data
from .downloads import exported, previewed
from .failures import attempt
from .file_menu import with_files
from .footprint import Unmeasured
from .lesson_source import LessonSource
from .notes import notice_note, preparation_notes, refusal_card
from .page_state import DATA_PAGE, HOME, PRESENT, RECAP, PageState
from .pending import Pending
from .rendered_view import Parts, RenderedView
from .rendering import Showing, frame_of, render
from .requests import Request, Requests
from .selection import saved_group_note, selection_bar
from .selection_comparison import comparison
from .sending import recomputed_notes, sent_note
from .shared_views import key_of, shared_views
from .sharing import shared
from .step_preview import form_parts
from .suggested_links import open_file, suggested_links
from .tab_storage import to_store
from .upload import Upload
from .workspace_file import Workspace

_MOST_PROBLEMS = 20
_WITH_LINKS = {"notes", "suggestions", "open_file", "table_link"}
_ON_A_PLOT = ("tap", "drag", "select")


@dataclass
class Answer:
    parts: Parts
    result: RenderedView = field(default_factory=RenderedView)
    """The lab's own share of the view, without what belongs to this visitor."""
    plots: Sequence[Plot] | None = None
    """None after a refusal, and also if the result was computed for somebody else."""
    downloads: Sequence[tuple[str, bytes]] = ()

    @property
    def view(self) -> RenderedView:
        """All that the screen is to show."""
        return replace(self.result, parts=self.parts)


@dataclass
class StepHooks(Unmeasured):
    """Functions that may read or change the state of a page. They run on the step's thread."""

    before_requests: list[Callable[[PageState], None]] = field(default_factory=list)
    after_requests: list[Callable[[PageState], None]] = field(default_factory=list)
    """These run before the view is computed."""


class Stepper:
    """The state of a page, and what of it is on the screen. One thread at a time may use it."""

    def __init__(
        self,
        upload: Source | Workspace | None = None,
        lessons: LessonSource | None = None,
        hooks: StepHooks | None = None,
    ) -> None:
        workspace, file = (
            (upload, upload.table) if isinstance(upload, Workspace) else (None, upload)
        )
        self.page_state = PageState(file, lessons)
        self.meanwhile: Parts = {}
        """The frame of a lab that was just entered, to show while its first result is awaited."""
        self._requests = Requests(self.page_state, workspace)
        self._hooks = hooks or StepHooks()
        self._framed: Lab | None = None
        self._jumps = 0
        self._has_plots = True
        """Whether the requests hold the plots that the visitor sees, which taps and drags need."""
        self._latest_result = RenderedView()
        self._computing_lab: Lab | None = None
        """The visitor's lab, once it has computed a view itself and so holds the stages' values."""
        self._changing = Progress()

    @property
    def has_left(self) -> bool:
        return self._changing.is_dropped

    @property
    def upload(self) -> Upload:
        return self._requests.upload

    @property
    def _pending(self) -> Pending:
        return self._requests.pending

    def leave(self) -> None:
        """Stop even a change that is under way, such as the reading of a file."""
        self._changing.is_dropped = True
        self.upload.stop_reading()

    def release(self) -> None:
        """Free the lab's results. The plots hold on to them too, so they are made again later."""
        self.page_state.session.lab.release()
        self._requests.plots, self._has_plots = {}, False

    def take(self, requests: Sequence[Request]) -> Answer:
        """A newer request can drop the computation, but the changes are made in full."""
        self.meanwhile, page_state, asked = {}, self.page_state, self._requests
        with watched(self._changing):
            earlier_lab = page_state.session.lab
            self._run_hooks(self._hooks.before_requests)
            if requests and page_state.session.lab is not earlier_lab:
                # A hook has opened the lab that the visitor already sees, and acts on.
                self._has_plots = False
                attempt(lambda: setattr(asked, "sliders", page_state.session.lab.sliders()))
            if not self._has_plots and any(each.get("kind") in _ON_A_PLOT for each in requests):
                attempt(self._restore_plots)
            for request in requests:
                self._noting_failure(partial(asked.carry_out, request))
                self._note_page()
            self._run_hooks(self._hooks.after_requests)
        if page_state.session.lab is not self._framed:
            self._framed, asked.sliders, asked.plots = page_state.session.lab, {}, {}
            attempt(lambda: setattr(self, "meanwhile", self._frame()))
        return self._answer()

    def try_out(self, request: Request) -> RenderedView:
        """Return the view to which a change of a setting would lead, and change nothing here."""
        return copy(self).branch_off(request)

    def branch_off(self, request: Request) -> RenderedView:
        """Carry out a request on a state of its own. Only a copy that is then dropped may do so."""
        original, asked = self.page_state, self._requests
        self.page_state = original.copy()
        if self._computing_lab is original.session.lab:
            self._computing_lab = self.page_state.session.lab
        self._requests = Requests(self.page_state)
        self._requests.sliders, self._requests.zooms = asked.sliders, copy(asked.zooms)
        try:
            self._requests.carry_out(request)
            return self._answer().view
        finally:
            self.page_state.session.lab.discard()

    def _answer(self) -> Answer:
        page_state, asked, pending = self.page_state, self._requests, self._pending
        answer = Answer({"reading": "", "formula": "", "notes": [], "refusal": {}, "exports": {}})
        add = self._add_table if page_state.page == DATA_PAGE else self._add_result
        if page_state.has_lab and (failure := attempt(lambda: add(answer))):
            answer.parts["refusal"] = refusal_card(page_state.session.lab, failure)
        self._noting_failure(lambda: self._add_ways_onward(answer))
        self._noting_failure(lambda: self._add_selection(answer))
        if pending.exports is not None and (failure := attempt(lambda: self._export(answer))):
            answer.parts["exports"] = {"problem": str(failure)}
        self._noting_failure(
            lambda: answer.parts.update(self._frame(answer.result), **self._around())
        )
        problems = pending.problems[:_MOST_PROBLEMS]
        offer = preparation_notes(page_state.session) if page_state.has_lab else []
        offer += recomputed_notes(page_state.session.lab, pending.earlier_inputs)
        answer.parts["notes"][:0] = [*(("problem", problem, []) for problem in problems), *offer]
        for name in answer.parts.keys() & _WITH_LINKS:
            answer.parts[name] = page_state.session.row_sets.with_short_links(answer.parts[name])
        answer.downloads = [*answer.downloads, *pending.saved_files]
        asked.sliders = answer.result.sliders
        return answer

    def shown(self, answer: Answer) -> None:
        """After a refusal the plots from before still take drags, so one can leave its cause."""
        self._requests.answered()
        if "tables" in answer.parts:
            self.page_state.session.files.in_tab = {key for key, _ in answer.parts["tables"]}
        if answer.plots is not None:
            self._requests.plots = {plot.name: plot for plot in answer.plots}
        if answer.result.figures is not None:
            self._has_plots, self._latest_result = answer.plots is not None, answer.result

    def _run_hooks(self, hooks: Sequence[Callable[[PageState], None]]) -> None:
        for hook in list(hooks):
            self._noting_failure(partial(hook, self.page_state))

    def _restore_plots(self) -> None:
        lab, asked = self.page_state.session.lab, self._requests
        self._computing_lab = lab
        plots, _ = annotated(asked.zooms.filled(lab.view().plots), lab)
        asked.plots = {plot.name: plot for plot in plots}

    def _noting_failure(self, action: Callable[[], None]) -> None:
        if failure := attempt(action):
            self._pending.problems.append(str(failure))

    def _note_page(self) -> None:
        session = self.page_state.session
        if self.page_state.page == HOME:
            session.note_home_page()
        elif not self.page_state.page:
            session.came_from = session.lab.key

    def _add_result(self, answer: Answer) -> None:
        page_state, session, sent = self.page_state, self.page_state.session, self._pending.sent
        showing = Showing(
            session.lab,
            session.fingerprint,
            page_state.pinned_result,
            self._requests.zooms,
            is_presented=page_state.mode == PRESENT,
            may_send=not (sent or page_state.lesson_progress or page_state.mode),
        )

        key, (cause, _, moved) = key_of(showing), self._pending.cause.partition(" ")

        def render_here() -> RenderedView:
            if key and cause == "setting" and self._computing_lab is not session.lab:
                return render_in_common(showing, moved)
            self._computing_lab = session.lab
            result, answer.plots = render(showing, self._latest_result)
            return result

        answer.result = shared_views.get(key, render_here)
        # A jump, as to a lesson's next state, is no drag: the axes need not hold still for it.
        self._jumps += self._pending.cause == "step"
        answer.parts |= answer.result.parts
        notes = [sent_note(session, sent)] if sent else []
        answer.parts |= {"notes": [*notes, *answer.parts["notes"]], "jumps": self._jumps}

    def _add_table(self, answer: Answer) -> None:
        lab = self.page_state.session.lab
        answer.parts |= {
            "names": lab.source.stages.ask(names_in),
            "table": data_page.window_on(lab, self._requests.window),
            "reading": data_page.summary(lab),
            "notes": [notice_note(lab, doubt) for doubt in lab.source.doubts],
        }
        if draft := self._pending.drafted_step:
            answer.parts |= form_parts(lab, *draft)

    def _add_ways_onward(self, answer: Answer) -> None:
        page, session = self.page_state.page, self.page_state.session
        answer.parts |= {"open_file": None, "suggestions": None}
        if page == HOME:
            answer.parts["pictures"] = pictures()
            answer.parts["open_file"] = open_file(session)
        elif page == DATA_PAGE and not answer.parts["refusal"]:
            answer.parts["suggestions"] = suggested_links(session.lab, session.fingerprint)

    def _add_selection(self, answer: Answer) -> None:
        page_state, lab = self.page_state, self.page_state.session.lab
        answer.parts |= {"selection": {}, "comparison": {}}
        if page_state.has_lab:
            is_analysed = not (page_state.page or answer.parts["refusal"])
            answer.parts["selection"] = selection_bar(lab, is_analysed=is_analysed)
        if group := self._requests.selecting.saved_group:
            answer.parts["notes"].insert(0, saved_group_note(page_state.session, group))

        def compare() -> None:
            answer.parts["comparison"] = lab.source.stages.ask(comparison)

        if self._pending.wants_comparison and (failure := attempt(compare)):
            answer.parts["comparison"] = {"problem": str(failure)}

    def _export(self, answer: Answer) -> None:
        asked, pinned_result = self._pending, self.page_state.pinned_result
        lab, choices = self.page_state.session.lab, asked.figure_choices
        if asked.previewed and not asked.exports:
            answer.parts["exports"] = previewed(lab, pinned_result, choices, asked.previewed)
        else:
            wanted = asked.exports or ()
            answer.parts["exports"], answer.downloads = exported(
                lab, pinned_result, wanted, choices
            )

    def _around(self) -> Parts:
        page_state, base = self.page_state, self._pending.shared_from
        return {
            "refused_upload": self.upload.refused,
            "lesson": page_state.lesson_panel(),
            "share": shared(page_state, base, self._pending.shared_zoom) if base else {},
        }

    def _frame(self, result: RenderedView | None = None) -> Parts:
        page_state, lab = self.page_state, self.page_state.session.lab
        titles = {HOME: "", DATA_PAGE: "Data · ", RECAP: f"{page_state.recap.title} · "}
        title, query = titles.get(page_state.page, f"{lab.title} · "), page_state.query
        parts = {
            "lab": lab.key,
            "display": {
                "page": page_state.page,
                "mode": page_state.mode,
                "is_pinned": bool(page_state.pinned_result),
            },
            "address": {
                "query": query,
                "cause": self._pending.cause,
                "title": f"{title}Smoothlab",
                "reopened": self._pending.reopened_link,
            },
            "reopened_edits": vars(self._pending.reopened_edits),
            **to_store(page_state, query),
        }
        if page_state.page == DATA_PAGE:
            specs, states = with_files(*describe_data(lab), page_state.session)
            title_and_lead = data_page.heading(lab, page_state.session.came_from)
            return parts | {"heading": title_and_lead, "specs": specs, "states": states}
        if not page_state.has_lab:
            return parts | {"specs": [], "states": {}}
        frame = result.parts if result and result.parts else frame_of(lab, {})
        specs, states = with_files(frame["specs"], frame["states"], page_state.session)
        if page_state.lesson_progress:
            specs = for_a_lesson(specs, page_state.lesson_progress.staged.controls)
        return parts | {"heading": frame["heading"], "specs": specs, "states": states}
