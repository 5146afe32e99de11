"""From the browser's requests to all that is to be shown. Nothing here touches Panel or Bokeh."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ...datasets import Source
from ...engine import Refusal
from ...engine.progress import Progress, watched
from ..core.annotations import annotated
from ..core.captions import heading, view_parts
from ..core.glossary import names_in
from ..core.lab import Lab
from ..core.row_details import RowDetails
from ..core.view import SliderRange
from ..plots.marks import Plot
from ..plots.selecting import with_selection
from ..plots.styling import emboldened
from . import data_page
from .contents import pictures
from .controls import describe, for_a_lesson
from .data_controls import describe_data
from .downloads import exported, previewed
from .failures import attempt
from .file_menu import with_files
from .notes import notice_note, pinned_note, preparation_notes, refusal_card, rows_note
from .page_state import DATA_PAGE, HOME, PRESENT, RECAP, PageState
from .requests import Request, Requests
from .selection import saved_group_note, selection_bar
from .selection_comparison import comparison
from .sending import recomputed_notes, sending_offers, sent_note
from .sharing import shared
from .step_preview import form_parts
from .suggested_links import link_to_lab, open_file, suggested_links
from .tab_storage import to_store
from .workspace_file import Workspace

Parts = dict[str, Any]
_MOST_PROBLEMS = 20
_WITH_LINKS = {"notes", "suggestions", "open_file", "table_link"}
_ON_A_PLOT = ("tap", "drag", "select")


@dataclass
class Step:
    """What the screen is told, and the plots, unless a refusal takes their place."""

    parts: Parts
    plots: Sequence[Plot] | None = None
    scene: Hashable = None
    details: RowDetails | None = None
    downloads: Sequence[tuple[str, bytes]] = ()


class Stepper:
    """The state of a page, and what of it is on the screen. One thread at a time may use it."""

    def __init__(self, upload: Source | Workspace | None = None) -> None:
        workspace, file = (
            (upload, upload.table) if isinstance(upload, Workspace) else (None, upload)
        )
        self.page_state = PageState(file)
        self.meanwhile: Parts = {}
        """The frame of a lab that was just entered, to show while its first result is awaited."""
        self._requests = Requests(self.page_state, workspace)
        self._framed: Lab | None = None
        self._jumps = 0
        self._is_released = False
        self._changing = Progress()

    @property
    def has_left(self) -> bool:
        return self._changing.is_dropped

    def leave(self) -> None:
        """Stop even a change that is under way, such as the reading of a file."""
        self._changing.is_dropped = True

    def release(self) -> None:
        """Free the lab's results. The plots hold on to them too, so they are made again later."""
        self.page_state.session.lab.release()
        self._requests.plots, self._is_released = {}, True

    def take(self, requests: Sequence[Request]) -> Step:
        """A newer request can drop the computation, but the changes are made in full."""
        self.meanwhile, page_state, asked = {}, self.page_state, self._requests
        with watched(self._changing):
            if self._is_released and any(each.get("kind") in _ON_A_PLOT for each in requests):
                attempt(self._restore_plots)
            for request in requests:
                self._noting_failure(partial(asked.carry_out, request))
                self._note_page()
        if page_state.session.lab is not self._framed:
            self._framed, asked.sliders, asked.plots = page_state.session.lab, {}, {}
            attempt(lambda: setattr(self, "meanwhile", self._frame({})))

        step = Step({"reading": "", "formula": "", "notes": [], "refusal": {}, "exports": {}})
        sliders: dict[str, SliderRange] = {}
        add = self._add_table if page_state.page == DATA_PAGE else self._add_result
        if page_state.has_lab and (failure := attempt(lambda: add(step, sliders))):
            self.refuse(step, failure)
        self._noting_failure(lambda: self._add_ways_onward(step))
        self._noting_failure(lambda: self._add_selection(step))
        if asked.exports is not None and (failure := attempt(lambda: self._export(step))):
            step.parts["exports"] = {"problem": str(failure)}
        self._noting_failure(lambda: step.parts.update(self._frame(sliders), **self._around()))
        problems = asked.problems[:_MOST_PROBLEMS]
        offer = preparation_notes(page_state.session) if page_state.has_lab else []
        offer += recomputed_notes(page_state.session.lab, asked.earlier_inputs)
        step.parts["notes"][:0] = [*(("problem", problem, []) for problem in problems), *offer]
        for name in step.parts.keys() & _WITH_LINKS:
            step.parts[name] = page_state.session.row_sets.with_short_links(step.parts[name])
        step.downloads = [*step.downloads, *asked.saved_files]
        asked.sliders = sliders
        return step

    def refuse(self, step: Step, refusal: Refusal) -> None:
        step.parts["refusal"] = refusal_card(self.page_state.session.lab, refusal)

    def shown(self, step: Step) -> None:
        """After a refusal the plots from before still take drags, so one can leave its cause."""
        self._requests.answered()
        if "tables" in step.parts:
            self.page_state.session.files.in_tab = {key for key, _ in step.parts["tables"]}
        if step.plots is not None:
            self._requests.plots = {plot.name: plot for plot in step.plots}
            self._is_released = False

    def _restore_plots(self) -> None:
        lab, asked = self.page_state.session.lab, self._requests
        plots, _ = annotated(asked.zooms.filled(lab.view().plots), lab)
        asked.plots = {plot.name: plot for plot in plots}

    def _noting_failure(self, action: Callable[[], None]) -> None:
        if failure := attempt(action):
            self._requests.problems.append(str(failure))

    def _note_page(self) -> None:
        session = self.page_state.session
        if self.page_state.page == HOME:
            session.note_home_page()
        elif not self.page_state.page:
            session.came_from = session.lab.key

    def _add_result(self, step: Step, sliders: dict[str, SliderRange]) -> None:
        lab, fingerprint = self.page_state.session.lab, self.page_state.session.fingerprint
        # An open question may be why the lab has too few columns, so it shows beside a refusal too.
        doubts = [*lab.table.questions, *lab.source.remedies]
        step.parts["notes"] = [notice_note(lab, doubt) for doubt in doubts]
        step.parts["names"] = lab.source.stages.ask(names_in)
        sliders.update(lab.sliders())
        view = lab.view()
        view = replace(view, plots=self._requests.zooms.filled(view.plots))
        notes = [rows_note(lab)] if lab.reads_table else []
        notes += [notice_note(lab, notice, fingerprint) for notice in lab.notices()]
        if sent := self._requests.sent:
            notes.insert(0, sent_note(self.page_state.session, sent))
        elif not (self.page_state.lesson_progress or self.page_state.mode) and lab.reads_table:
            notes[0][2].extend(sending_offers(lab))
        if pinned_result := self.page_state.pinned_result:
            try:
                view = pinned_result.drawn_in(view, lab)
                notes.insert(1, pinned_note(lab, pinned_result))
            except Refusal as refusal:
                notes.insert(1, ("notice", str(refusal), []))
        plots, refused = annotated(with_selection(view.plots, lab.source.selection), lab)
        view, step.details = replace(view, plots=plots), RowDetails(lab, plots)
        notes += [("notice", sentence, []) for sentence in refused]
        step.parts["annotations"] = {
            "labelled": lab.source.labelled.numbers.tolist() if lab.source.labelled else [],
            "log_axes": list(lab.value("log_axes") or ()),
        }
        step.parts |= view_parts(view) | {"notes": notes}
        if view.has_links:
            step.parts["table_link"] = link_to_lab(lab, fingerprint, lab.key, {})
        step.plots = (
            list(map(emboldened, view.plots)) if self.page_state.mode == PRESENT else view.plots
        )
        # A jump, as to a lesson's next state, is no drag: the axes need not hold still for it.
        self._jumps += self._requests.cause == "step"
        step.scene = lab.scene(), self._jumps

    def _add_table(self, step: Step, _: dict[str, SliderRange]) -> None:
        lab = self.page_state.session.lab
        step.parts |= {
            "names": lab.source.stages.ask(names_in),
            "table": data_page.window_on(lab, self._requests.window),
            "reading": data_page.summary(lab),
            "notes": [notice_note(lab, doubt) for doubt in lab.source.doubts],
        }
        if draft := self._requests.drafted_step:
            step.parts |= form_parts(lab, *draft)

    def _add_ways_onward(self, step: Step) -> None:
        page, session = self.page_state.page, self.page_state.session
        step.parts |= {"open_file": None, "suggestions": None}
        if page == HOME:
            step.parts["pictures"] = pictures()
            step.parts["open_file"] = open_file(session)
        elif page == DATA_PAGE and not step.parts["refusal"]:
            step.parts["suggestions"] = suggested_links(session.lab, session.fingerprint)

    def _add_selection(self, step: Step) -> None:
        page_state, lab = self.page_state, self.page_state.session.lab
        step.parts |= {"selection": {}, "comparison": {}}
        if page_state.has_lab:
            is_analysed = not (page_state.page or step.parts["refusal"])
            step.parts["selection"] = selection_bar(lab, is_analysed=is_analysed)
        if group := self._requests.selecting.saved_group:
            step.parts["notes"].insert(0, saved_group_note(page_state.session, group))

        def compare() -> None:
            step.parts["comparison"] = lab.source.stages.ask(comparison)

        if self._requests.wants_comparison and (failure := attempt(compare)):
            step.parts["comparison"] = {"problem": str(failure)}

    def _export(self, step: Step) -> None:
        asked, pinned_result = self._requests, self.page_state.pinned_result
        lab, choices = self.page_state.session.lab, asked.figure_choices
        if asked.previewed and not asked.exports:
            step.parts["exports"] = previewed(lab, pinned_result, choices, asked.previewed)
        else:
            wanted = asked.exports or ()
            step.parts["exports"], step.downloads = exported(lab, pinned_result, wanted, choices)

    def _around(self) -> Parts:
        page_state, base = self.page_state, self._requests.shared_from
        return {
            "refused_upload": self._requests.upload.refused,
            "lesson": page_state.lesson_panel(),
            "share": shared(page_state, base, self._requests.shared_zoom) if base else {},
        }

    def _frame(self, sliders: Mapping[str, SliderRange]) -> Parts:
        page_state, lab = self.page_state, self.page_state.session.lab
        titles = {HOME: "", DATA_PAGE: "Data · ", RECAP: "Recap · "}
        title = titles.get(page_state.page, f"{lab.title} · ")
        parts = {
            "lab": lab.key,
            "display": {
                "page": page_state.page,
                "mode": page_state.mode,
                "is_pinned": bool(page_state.pinned_result),
            },
            "address": {
                "query": page_state.query,
                "cause": self._requests.cause,
                "title": f"{title}Smoothlab",
                "reopened": self._requests.reopened_link,
            },
            "reopened_edits": vars(self._requests.reopened_edits),
            **to_store(page_state),
        }
        if page_state.page == DATA_PAGE:
            specs, states = with_files(*describe_data(lab), page_state.session)
            title_and_lead = data_page.heading(lab, page_state.session.came_from)
            return parts | {"heading": title_and_lead, "specs": specs, "states": states}
        if not page_state.has_lab:
            return parts | {"specs": [], "states": {}}
        specs, states = with_files(*describe(lab, sliders), page_state.session)
        if page_state.lesson_progress:
            specs = for_a_lesson(specs, page_state.lesson_progress.staged.controls)
        return parts | {"heading": heading(lab), "specs": specs, "states": states}
