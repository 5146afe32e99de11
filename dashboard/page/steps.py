"""From the browser's requests to all that is to be shown. Nothing here touches Panel or Bokeh."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...datasets import Source
from ...engine import Refusal
from ...engine.progress import watched
from ..frame.captions import heading, view_parts
from ..frame.lab import Fields, Lab
from ..frame.table_settings import PREPARATION
from ..frame.view import Dial
from ..labs import LABS
from ..plots.marks import Plot
from . import data_page
from .controls import describe
from .data_controls import describe_data
from .downloads import exported
from .failures import attempt
from .notes import notice_note, refusal_card, rows_note
from .pointer import pointed
from .upload import Upload
from .visit import DATA_PAGE, Visit

Parts = dict[str, Any]
Request = Mapping[str, Any]


@dataclass
class Step:
    """What the screen is told, and the plots, unless a refusal takes their place."""

    parts: Parts
    plots: Sequence[Plot] | None = None
    scene: Hashable = None
    downloads: Sequence[tuple[str, bytes]] = ()


class Stepper:
    """A visit, and what of it is on the screen. One thread at a time may use it."""

    def __init__(self, upload: Source | None = None) -> None:
        self.visit, self._upload, self._window = Visit(upload), Upload(), data_page.Window()
        self.meanwhile: Parts = {}
        """The frame of a lab that was just entered, to show while its first result is awaited."""
        self._framed: Lab | None = None
        self._dials: Mapping[str, Dial] = {}
        self._plots: Mapping[str, Plot] = {}
        self._problems: list[str] = []
        self._cause = ""
        self._exporting: list[str] | None = None
        """The files that are asked for, or an empty list for only their names."""

    def take(self, requests: Sequence[Request]) -> Step:
        """The computation can be dropped, but the changes are always made in full."""
        self.meanwhile = {}
        with watched(None):
            for request in requests:
                if failure := attempt(partial(self._change, request)):
                    self._problems.append(str(failure))
        if self.visit.lab is not self._framed:
            self._framed, self._dials, self._plots = self.visit.lab, {}, {}
            attempt(lambda: setattr(self, "meanwhile", self._frame({})))

        step = Step({"reading": "", "formula": "", "notes": [], "refusal": {}, "exports": {}})
        dials: dict[str, Dial] = {}
        add = self._add_table if self.visit.page == DATA_PAGE else self._add_result
        if failure := attempt(lambda: add(step, dials)):
            self.refuse(step, failure)
        if self._exporting is not None and (failure := attempt(lambda: self._export(step))):
            step.parts["exports"] = {"problem": str(failure)}
        if failure := attempt(lambda: step.parts.update(self._frame(dials))):
            self._problems.append(str(failure))
        step.parts["notes"][:0] = [("problem", problem, []) for problem in self._problems]
        self._dials = dials
        return step

    def refuse(self, step: Step, refusal: Refusal) -> None:
        step.parts["refusal"] = refusal_card(self.visit.lab, refusal)

    def shown(self, step: Step) -> None:
        """After a refusal the plots from before still take drags, so one can leave its cause."""
        self._problems, self._cause, self._exporting = [], "", None
        if step.plots is not None:
            self._plots = {plot.name: plot for plot in step.plots}

    def _change(self, request: Request) -> None:
        visit = self.visit
        match request:
            case {"kind": "set", "lab": visit.lab.key, "name": str(name), "texts": [_, *_]}:
                self._set({name: request["texts"]})
            case {"kind": "tap" | "drag", "lab": visit.lab.key, "name": str(name)}:
                plot = self._plots.get(name)
                if plot and (fields := pointed(request, plot, visit.lab, self._dials)):
                    self._set(fields)
            case {"kind": "lab", "key": str(key)} if key in LABS:
                self._cause = "lab"
                self._problems += visit.switch_to(key)
            case {"kind": "link", "query": str(query)}:
                self._cause = ""
                self._problems += visit.open_link(query)
            case {"kind": "afresh"}:
                self._cause = "data"
                self._problems += visit.start_afresh()
            case {"kind": "file"}:
                self._cause = "data"
                if source := self._upload.add(request):
                    self._problems += visit.take_upload(source)
                    self._window = data_page.Window()
            case {"kind": "data page"}:
                self._cause, visit.page = "lab", DATA_PAGE
            case {"kind": "browse", "row": int(row), "column": int(column)}:
                self._window = data_page.Window(row, column)
            case {"kind": "add", "name": str(name), "texts": [*texts]} if name in PREPARATION:
                self._cause = "data"
                self._problems += visit.add_steps(name, texts)
            case {"kind": "remove", "name": str(name), "text": str(text)} if name in PREPARATION:
                self._cause = "data"
                self._problems += visit.remove_step(name, text)
            case {"kind": "export", "names": [*names]}:
                self._exporting, visit.page = [*(self._exporting or ()), *names], ""
            case {"kind": "leave out"}:
                self._cause = "data"
                self._problems += visit.leave_out_picked()

    def _set(self, fields: Fields) -> None:
        dials = [self._dials[name] for name in fields if name in self._dials]
        also = {name: texts for dial in dials for name, texts in dial.also.items()}
        self._cause = next(iter(fields))
        self._problems += self.visit.change({**also, **self.visit.lab.along_with(fields), **fields})

    def _add_result(self, step: Step, dials: dict[str, Dial]) -> None:
        lab = self.visit.lab
        dials.update(lab.all_dials())
        # An open question may be why the lab has too few columns, so it shows beside a refusal too.
        step.parts["notes"] = [notice_note(lab, question) for question in lab.table.questions]
        view = lab.view()
        notes = [rows_note(lab), *(notice_note(lab, notice) for notice in lab.all_notices())]
        step.parts |= view_parts(view) | {"notes": notes}
        step.plots, step.scene = view.plots, lab.scene()

    def _add_table(self, step: Step, _: dict[str, Dial]) -> None:
        lab = self.visit.lab
        step.parts |= {
            "table": data_page.window_on(lab, self._window),
            "reading": data_page.summary(lab),
            "notes": [notice_note(lab, doubt) for doubt in lab.doubts],
        }

    def _export(self, step: Step) -> None:
        step.parts["exports"], step.downloads = exported(self.visit.lab, self._exporting or ())

    def _frame(self, dials: Mapping[str, Dial]) -> Parts:
        lab, is_data = self.visit.lab, self.visit.page == DATA_PAGE
        specs, states = describe_data(lab) if is_data else describe(lab, dials)
        return {
            "lab": lab.key,
            "page": self.visit.page,
            "heading": data_page.heading(lab) if is_data else heading(lab),
            "specs": specs,
            "states": states,
            "address": {
                "query": self.visit.query,
                "cause": self._cause,
                "title": f"{'Data' if is_data else lab.title} · Smoothlab",
            },
        }
