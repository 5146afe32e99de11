"""From the browser's requests to all that is to be shown. Nothing here touches Panel or Bokeh."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...datasets import Source
from ...engine import Refusal
from ...engine.progress import Progress, watched
from ..core.captions import heading, view_parts
from ..core.lab import Lab
from ..core.view import SliderRange
from ..plots.marks import Plot
from ..plots.styling import emboldened
from . import data_page
from .controls import describe, for_a_lesson
from .data_controls import describe_data
from .downloads import exported
from .failures import attempt
from .file_menu import with_files
from .notes import notice_note, preparation_notes, refusal_card, rows_note
from .requests import Request, Requests
from .room import DATA_PAGE, HOME, PRESENT, Room
from .sharing import shared
from .tab_storage import to_store

Parts = dict[str, Any]
_MOST_PROBLEMS = 20


@dataclass
class Step:
    """What the screen is told, and the plots, unless a refusal takes their place."""

    parts: Parts
    plots: Sequence[Plot] | None = None
    scene: Hashable = None
    downloads: Sequence[tuple[str, bytes]] = ()


class Stepper:
    """A room, and what of it is on the screen. One thread at a time may use it."""

    def __init__(self, upload: Source | None = None) -> None:
        self.room = Room(upload)
        self.meanwhile: Parts = {}
        """The frame of a lab that was just entered, to show while its first result is awaited."""
        self._requests = Requests(self.room)
        self._framed: Lab | None = None
        self._jumps = 0
        self._changing = Progress()

    @property
    def has_left(self) -> bool:
        return self._changing.is_dropped

    def leave(self) -> None:
        """Stop even a change that is under way, such as the reading of a file."""
        self._changing.is_dropped = True

    def take(self, requests: Sequence[Request]) -> Step:
        """A newer request can drop the computation, but the changes are made in full."""
        self.meanwhile, room, asked = {}, self.room, self._requests
        with watched(self._changing):
            for request in requests:
                self._noting_failure(partial(asked.carry_out, request))
        if room.visit.lab is not self._framed:
            self._framed, asked.dials, asked.plots = room.visit.lab, {}, {}
            attempt(lambda: setattr(self, "meanwhile", self._frame({})))

        step = Step({"reading": "", "formula": "", "notes": [], "refusal": {}, "exports": {}})
        dials: dict[str, SliderRange] = {}
        add = self._add_table if room.page == DATA_PAGE else self._add_result
        if room.page != HOME and (failure := attempt(lambda: add(step, dials))):
            self.refuse(step, failure)
        if asked.exports is not None and (failure := attempt(lambda: self._export(step))):
            step.parts["exports"] = {"problem": str(failure)}
        self._noting_failure(lambda: step.parts.update(self._frame(dials), **self._around()))
        problems = asked.problems[:_MOST_PROBLEMS]
        offer = preparation_notes(room.visit) if room.page != HOME else []
        step.parts["notes"][:0] = [*(("problem", problem, []) for problem in problems), *offer]
        asked.dials = dials
        return step

    def refuse(self, step: Step, refusal: Refusal) -> None:
        step.parts["refusal"] = refusal_card(self.room.visit.lab, refusal)

    def shown(self, step: Step) -> None:
        """After a refusal the plots from before still take drags, so one can leave its cause."""
        self._requests.answered()
        if "tables" in step.parts:
            self.room.visit.files.in_tab = {key for key, _ in step.parts["tables"]}
        if step.plots is not None:
            self._requests.plots = {plot.name: plot for plot in step.plots}

    def _noting_failure(self, action: Callable[[], None]) -> None:
        if failure := attempt(action):
            self._requests.problems.append(str(failure))

    def _add_result(self, step: Step, dials: dict[str, SliderRange]) -> None:
        lab = self.room.visit.lab
        # An open question may be why the lab has too few columns, so it shows beside a refusal too.
        doubts = [*lab.table.questions, *lab.source.remedies]
        step.parts["notes"] = [notice_note(lab, doubt) for doubt in doubts]
        dials.update(lab.sliders())
        view = lab.view()
        notes = [rows_note(lab)] if lab.reads_table else []
        notes += [notice_note(lab, notice) for notice in lab.notices()]
        if ghost := self.room.ghost:
            try:
                view = ghost.drawn_in(view, lab)
                notes.insert(1, ("pinned", ghost.said(lab), []))
            except Refusal as refusal:
                notes.insert(1, ("notice", str(refusal), []))
        step.parts |= view_parts(view) | {"notes": notes}
        step.plots = list(map(emboldened, view.plots)) if self.room.mode == PRESENT else view.plots
        # A jump, as to a lesson's next state, is no drag: the axes need not hold still for it.
        self._jumps += self._requests.cause == "step"
        step.scene = lab.scene(), self._jumps

    def _add_table(self, step: Step, _: dict[str, SliderRange]) -> None:
        lab = self.room.visit.lab
        step.parts |= {
            "table": data_page.window_on(lab, self._requests.window),
            "reading": data_page.summary(lab),
            "notes": [notice_note(lab, doubt) for doubt in lab.source.doubts],
        }

    def _export(self, step: Step) -> None:
        room, wanted = self.room, self._requests.exports or ()
        step.parts["exports"], step.downloads = exported(room.visit.lab, room.ghost, wanted)

    def _around(self) -> Parts:
        room, base = self.room, self._requests.shared_from
        return {
            "refused_upload": self._requests.upload.refused,
            "lesson": room.sitting.panel() if room.sitting else {},
            "share": shared(room, base, self._requests.shared_zoom) if base else {},
        }

    def _frame(self, dials: Mapping[str, SliderRange]) -> Parts:
        room, lab = self.room, self.room.visit.lab
        title = {HOME: "", DATA_PAGE: "Data · "}.get(room.page, f"{lab.title} · ")
        parts = {
            "lab": lab.key,
            "room": {"page": room.page, "mode": room.mode, "is_pinned": bool(room.ghost)},
            "address": {
                "query": room.query,
                "cause": self._requests.cause,
                "title": f"{title}Smoothlab",
            },
            **to_store(room),
        }
        if room.page == DATA_PAGE:
            specs, states = with_files(*describe_data(lab), room.visit)
            return parts | {"heading": data_page.heading(lab), "specs": specs, "states": states}
        if room.page == HOME:
            return parts | {"specs": [], "states": {}}
        specs, states = with_files(*describe(lab, dials), room.visit)
        if room.sitting:
            specs = for_a_lesson(specs, room.sitting.staged.controls)
        return parts | {"heading": heading(lab), "specs": specs, "states": states}
