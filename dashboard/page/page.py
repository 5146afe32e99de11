"""One visitor's page: a request comes in, the lab changes, and one message goes out."""

import logging
import traceback
from collections.abc import Callable, Mapping
from typing import Any

import panel as pn

from ...datasets import MOST_BYTES
from ...engine import Refusal
from ...engine.errors import counted
from ..frame.data import MissingFile
from ..frame.lab import Fields
from ..frame.link import to_query
from ..frame.view import Dial
from ..labs import LABS
from ..plots.marks import Plot
from .captions import caption, heading, sheet
from .components import Screen
from .controls import describe
from .figures import Figures
from .pointer import pointed
from .shell import shell
from .upload import Upload
from .visit import Visit

log = logging.getLogger("smoothlab")

UNEXPECTED = (
    "Something went wrong in Smoothlab itself, not in your data. Nothing is lost: change a setting "
    "or go back. The server's log has the details for a bug report."
)

Parts = dict[str, Any]


class Page:
    """The screen and the figures, kept in step with a visit."""

    def __init__(self, link: str) -> None:
        self.visit, self._upload = Visit(), Upload()
        self.screen, self.figures = Screen(self.receive), Figures()
        self._dials: Mapping[str, Dial] = {}
        self._plots: Mapping[str, Plot] = {}
        labs = [{"key": lab.key, "title": lab.short_title or lab.title} for lab in LABS.values()]
        parts = self._step(lambda: self.visit.open_link(link), cause="")
        self.screen.tell(labs=labs, most_bytes=MOST_BYTES, **parts)

    def template(self) -> pn.Template:
        return shell(screen=self.screen, board=self.figures.board)

    def receive(self, request: Mapping[str, Any]) -> None:
        """Deal with one of the browser's requests, and tell it so whatever happens."""
        visit, parts = self.visit, {}
        with pn.io.hold():
            match request:
                case {"kind": "set", "lab": visit.lab.key, "name": str(name), "texts": [_, *_]}:
                    parts = self._step(self._setting({name: request["texts"]}), cause=name)
                # After a refusal these are the plots from before, so a drag can leave its cause.
                case {"kind": "tap" | "drag", "lab": visit.lab.key, "name": str(name)}:
                    plot = self._plots.get(name)
                    if plot and (fields := pointed(request, plot, visit.lab, self._dials)):
                        parts = self._step(self._setting(fields), cause=next(iter(fields)))
                case {"kind": "lab", "key": str(key)} if key in LABS:
                    parts = self._step(lambda: visit.switch_to(key), cause="lab")
                case {"kind": "link", "query": str(query)}:
                    parts = self._step(lambda: visit.open_link(query), cause="")
                case {"kind": "afresh"}:
                    parts = self._step(visit.start_afresh, cause="data")
                case {"kind": "file"}:
                    parts = self._step(lambda: self._take_piece(request), cause="data")
            self.screen.tell(**parts, answered=request["id"])

    def _setting(self, fields: Fields) -> Callable[[], list[str]]:
        dials = [self._dials[name] for name in fields if name in self._dials]
        also = {name: texts for dial in dials for name, texts in dial.also.items()}
        return lambda: self.visit.change({**also, **self.visit.lab.along_with(fields), **fields})

    def _take_piece(self, piece: Mapping[str, Any]) -> list[str]:
        table = self._upload.add(piece)
        return self.visit.take_upload(table) if table else []

    def _step(self, change: Callable[[], list[str]], cause: str) -> Parts:
        """Make a change, draw the figures, and return the rest of what is to be shown."""
        problems: list[str] = []
        parts: Parts = {"reading": "", "formula": "", "notes": [], "refusal": {}}
        self._dials = {}
        if failure := _attempt(lambda: problems.extend(change())):
            problems.append(str(failure))
        if failure := _attempt(lambda: parts.update(self._result())):
            wants_file = isinstance(failure, MissingFile)
            parts["refusal"] = {"message": str(failure), "wants_file": wants_file}
        if failure := _attempt(lambda: parts.update(self._frame(cause))):
            problems.append(str(failure))
        parts["notes"][:0] = [["problem", problem] for problem in problems]
        return parts

    def _result(self) -> Parts:
        lab = self.visit.lab
        self._dials = lab.all_dials()
        view, rows, notices = lab.view(), lab.rows(), [*lab.notices(), *lab.table.notices]
        self.figures.show(view.plots, lab.scene())
        self._plots = {plot.name: plot for plot in view.plots}
        used = f"{counted(rows.used, 'row')} used"
        used += f"; {rows.dropped:,} with blanks left out." if rows.dropped else "."
        return {
            "grid": view.layout,
            "captions": [caption(plot) for plot in view.plots],
            "sheets": [sheet(table) for table in view.sheets],
            "reading": view.reading,
            "formula": view.formula,
            "notes": [["rows", used], *(["notice", notice.message] for notice in notices)],
        }

    def _frame(self, cause: str) -> Parts:
        lab = self.visit.lab
        specs, states = describe(lab, self._dials)
        return {
            "lab": lab.key,
            "heading": heading(lab),
            "specs": specs,
            "states": states,
            "address": {
                "query": to_query(lab),
                "cause": cause,
                "title": f"{lab.title} · Smoothlab",
            },
        }


def _attempt(action: Callable[[], None]) -> Refusal | None:
    """Run one part of a step. No failure may take the page down, or a user's data to the log."""
    try:
        action()
    except Refusal as refusal:
        return refusal
    except Exception as error:
        # The exception's own message can quote the data, so only its type and place are logged.
        place = "".join(traceback.format_tb(error.__traceback__))
        log.error("Unexpected %s at\n%s", type(error).__name__, place)
        return Refusal(UNEXPECTED)
    return None
