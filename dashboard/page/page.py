"""One visitor's page: a request comes in, the lab changes, and one message goes out."""

import logging
import traceback
from collections.abc import Callable, Mapping
from typing import Any

import panel as pn

from ...engine import Refusal
from ...engine.errors import counted
from ..frame.data import MissingFile
from ..frame.link import to_query
from ..frame.view import Dial
from ..labs import LABS
from .components import Board, Controls, Courier, Navigation, Notes, Reading
from .controls import describe, nearest
from .figures import Figures
from .shell import shell
from .upload import Upload
from .visit import Visit

log = logging.getLogger("smoothlab")

UNEXPECTED = (
    "Something went wrong in Smoothlab itself, not in your data. Nothing is lost: change a setting "
    "or go back. The server's log has the details for a bug report."
)


class Page:
    """The parts of the page, kept in step with a visit."""

    def __init__(self, link: str) -> None:
        self.visit, self._upload = Visit(), Upload()
        self._dials: Mapping[str, Dial] = {}
        fitted: dict[str, Any] = {"sizing_mode": "stretch_width", "margin": 0}
        labs = [{"key": lab.key, "title": lab.title} for lab in LABS.values()]
        self.courier = Courier(self.receive)
        self.navigation = Navigation(labs=labs, **fitted)
        self.controls = Controls(**fitted)
        self.board = Board(sizing_mode="stretch_both", margin=0)
        self.reading, self.notes = Reading(**fitted), Notes(**fitted)
        self.figures = Figures(self.board, self._tapped)
        self._step(lambda: self.visit.open_link(link), cause="")

    def template(self) -> pn.Template:
        names = ("courier", "navigation", "controls", "board", "reading", "notes")
        return shell(**{name: getattr(self, name) for name in names})

    def receive(self, request: Mapping[str, Any]) -> None:
        """Deal with one of the courier's requests, and tell it so whatever happens."""
        visit = self.visit
        with pn.io.hold():
            match request:
                case {
                    "kind": "set",
                    "lab": visit.lab.key,
                    "name": str(name),
                    "texts": [_, *_] as texts,
                }:
                    self._step(lambda: visit.change({name: texts}), cause=name)
                case {"kind": "lab", "key": str(key)} if key in LABS:
                    self._step(lambda: visit.switch_to(key), cause="lab")
                case {"kind": "link", "query": str(query)}:
                    self._step(lambda: visit.open_link(query), cause="")
                case {"kind": "afresh"}:
                    self._step(visit.start_afresh, cause="data")
                case {"kind": "file"}:
                    self._step(lambda: self._take_piece(request), cause="data")
            self.courier.answered = request["id"]

    def _take_piece(self, piece: Mapping[str, Any]) -> list[str]:
        table = self._upload.add(piece)
        return self.visit.take_upload(table) if table else []

    def _tapped(self, name: str, position: float) -> None:
        if dial := self._dials.get(name):
            text = nearest(self.visit.lab.settings()[name], dial, position)
            with pn.io.hold():
                self._step(lambda: self.visit.change({name: [text]}), cause=name)

    def _step(self, change: Callable[[], list[str]], cause: str) -> None:
        problems: list[str] = []
        notes: list[tuple[str, str]] = []
        self._dials = {}
        if failure := _attempt(lambda: problems.extend(change())):
            problems.append(str(failure))
        if failure := _attempt(lambda: notes.extend(self._draw_result())):
            self.board.refusal = {
                "message": str(failure),
                "wants_file": isinstance(failure, MissingFile),
            }
            self.reading.param.update(text="", formula="")
        if failure := _attempt(lambda: self._draw_frame(cause)):
            problems.append(str(failure))
        notes[:0] = [("problem", problem) for problem in problems]
        self.notes.notes = [{"tone": tone, "text": text} for tone, text in notes]

    def _draw_result(self) -> list[tuple[str, str]]:
        lab = self.visit.lab
        self._dials = lab.all_dials()
        view, rows = lab.view(), lab.rows()
        notices = [*lab.notices(), *lab.table.notices]
        self.figures.show(view, lab.scene())
        self.reading.param.update(text=view.reading, formula=view.formula)
        used = f"{counted(rows.used, 'row')} used"
        used += f"; {rows.dropped:,} with blanks left out." if rows.dropped else "."
        return [("rows", used), *(("notice", notice.message) for notice in notices)]

    def _draw_frame(self, cause: str) -> None:
        lab = self.visit.lab
        self.navigation.current = lab.key
        self.board.heading = {"title": lab.title, "lead": lab.lead}
        specs, states = describe(lab, self._dials)
        self.controls.param.update(lab=lab.key, states=states, specs=specs)
        title = f"{lab.title} · Smoothlab"
        self.courier.address = {"query": to_query(lab), "cause": cause, "title": title}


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
