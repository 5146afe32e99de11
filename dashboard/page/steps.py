"""From the browser's requests to all that is to be shown. Nothing here touches Panel or Bokeh."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...engine import Refusal
from ...engine.errors import counted
from ...engine.progress import watched
from ..frame.data import MissingFile
from ..frame.lab import Fields, Lab
from ..frame.link import to_query
from ..frame.view import Dial
from ..labs import LABS
from ..plots.marks import Plot
from .captions import caption, heading, sheet
from .controls import describe
from .failures import attempt
from .pointer import pointed
from .upload import Upload
from .visit import Visit

Parts = dict[str, Any]
Request = Mapping[str, Any]


@dataclass
class Step:
    """What the screen is told, and the plots, unless a refusal takes their place."""

    parts: Parts
    plots: Sequence[Plot] | None = None
    scene: Hashable = None

    def refuse(self, refusal: Refusal) -> None:
        wants_file = isinstance(refusal, MissingFile)
        self.parts["refusal"] = {"message": str(refusal), "wants_file": wants_file}


class Stepper:
    """A visit, and what of it is on the screen. One thread at a time may use it."""

    def __init__(self) -> None:
        self.visit, self._upload = Visit(), Upload()
        self.meanwhile: Parts = {}
        """The frame of a lab that was just entered, to show while its first result is awaited."""
        self._framed: Lab | None = None
        self._dials: Mapping[str, Dial] = {}
        self._plots: Mapping[str, Plot] = {}
        self._problems: list[str] = []
        self._cause = ""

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

        step = Step({"reading": "", "formula": "", "notes": [], "refusal": {}})
        dials: dict[str, Dial] = {}
        if failure := attempt(lambda: self._add_result(step, dials)):
            step.refuse(failure)
        if failure := attempt(lambda: step.parts.update(self._frame(dials))):
            self._problems.append(str(failure))
        step.parts["notes"][:0] = [["problem", problem] for problem in self._problems]
        self._dials = dials
        return step

    def shown(self, step: Step) -> None:
        """After a refusal the plots from before still take drags, so one can leave its cause."""
        self._problems, self._cause = [], ""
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
                if table := self._upload.add(request):
                    self._problems += visit.take_upload(table)

    def _set(self, fields: Fields) -> None:
        dials = [self._dials[name] for name in fields if name in self._dials]
        also = {name: texts for dial in dials for name, texts in dial.also.items()}
        self._cause = next(iter(fields))
        self._problems += self.visit.change({**also, **self.visit.lab.along_with(fields), **fields})

    def _add_result(self, step: Step, dials: dict[str, Dial]) -> None:
        lab = self.visit.lab
        dials.update(lab.all_dials())
        view, rows, notices = lab.view(), lab.rows(), [*lab.notices(), *lab.table.notices]
        used = f"{counted(rows.used, 'row')} used"
        used += f"; {rows.dropped:,} with blanks left out." if rows.dropped else "."
        step.parts |= {
            "grid": view.layout,
            "captions": [caption(plot) for plot in view.plots],
            "sheets": [sheet(table) for table in view.sheets],
            "reading": view.reading,
            "formula": view.formula,
            "notes": [["rows", used], *(["notice", notice.message] for notice in notices)],
        }
        step.plots, step.scene = view.plots, lab.scene()

    def _frame(self, dials: Mapping[str, Dial]) -> Parts:
        lab = self.visit.lab
        specs, states = describe(lab, dials)
        return {
            "lab": lab.key,
            "heading": heading(lab),
            "specs": specs,
            "states": states,
            "address": {
                "query": to_query(lab),
                "cause": self._cause,
                "title": f"{lab.title} · Smoothlab",
            },
        }
