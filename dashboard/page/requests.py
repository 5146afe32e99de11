"""What each of the browser's requests does to the room."""

from collections.abc import Mapping
from typing import Any

from ..catalogue import all_labs
from ..core.settings import Fields
from ..core.table_settings import PREPARATION
from ..core.view import SliderRange
from ..plots.marks import Plot
from .controls import by_hand
from .data_page import Window
from .pointer import pointed
from .room import DATA_PAGE, HOME, PRESENT, Room
from .tab_storage import resume
from .upload import Upload

Request = Mapping[str, Any]


class Requests:
    """It also holds what the requests since the last answer have left to be said."""

    def __init__(self, room: Room) -> None:
        self._room, self.upload = room, Upload()
        self.dials: Mapping[str, SliderRange] = {}
        self.plots: Mapping[str, Plot] = {}
        """These two are what the visitor has before them."""
        self.window = Window()
        self.answered()

    def answered(self) -> None:
        self.problems: list[str] = []
        self.cause = ""
        """Changes with one cause share an entry in the browser's history, if one gesture made them.

        A "step" always has its own entry, and a blank cause never has.
        """
        self.exports: list[str] | None = None
        """The files that are asked for. With none, only their names are."""
        self.shared_from = self.shared_zoom = ""

    def carry_out(self, request: Request) -> None:
        visit = self._room.visit
        match request:
            case {"kind": "set", "lab": visit.lab.key, "name": str(name), "texts": [_, *_]}:
                self._set({name: request["texts"]})
            case {"kind": "tap" | "drag", "lab": visit.lab.key, "name": str(name)}:
                plot = self.plots.get(name)
                if plot and (fields := pointed(request, plot, visit.lab, self.dials)):
                    self._set(fields)
            case {"kind": "link", "query": str(query)}:
                self.cause = ""
                self.problems += self._room.open_link(query)
            case {"kind": "resume", "query": str(query)}:
                self.cause = ""
                self.problems += resume(self._room, request, query)
            case {"kind": "check"} if self._room.sitting:
                self.cause = ""  # Back undoes the attempt, and its verdict with it
                self._room.sitting.check(visit.lab)
            case {"kind": "browse", "row": int(row), "column": int(column)}:
                self.window = Window(row, column)
            case {"kind": "export", "names": [*names]}:
                self.exports, self._room.page = [*(self.exports or ()), *names], ""
            case {"kind": "share", "base": str(base)}:
                self.shared_from, self.shared_zoom = base, str(request.get("zoom", ""))
            case _:
                self.cause = "step"
                self.problems += (
                    self._move(request) or self._prepare(request) or self._teach(request)
                )

    def _set(self, fields: Fields) -> None:
        visit = self._room.visit
        self.cause = "step" if "data" in fields else f"setting {next(iter(fields))}"
        self.problems += visit.change(by_hand(visit.lab, fields, self.dials))

    def _move(self, request: Request) -> list[str]:
        room = self._room
        match request:
            case {"kind": "lab", "key": str(key)} if key in all_labs():
                room.page = ""
                return room.visit.switch_to(key)
            case {"kind": "page", "page": page} if page in (HOME, DATA_PAGE):
                room.page, room.unopened = page, ""
                if page == HOME:
                    room.leave_lesson()
            case {"kind": "afresh"}:
                return room.visit.start_afresh()
        return []

    def _prepare(self, request: Request) -> list[str]:
        visit = self._room.visit
        match request:
            case {"kind": "file"} if source := self.upload.add(request):
                self.window = Window()
                return self._room.take_upload(source)
            case {"kind": "add", "name": str(name), "texts": [*texts]} if name in PREPARATION:
                return visit.add_steps(name, texts)
            case {"kind": "remove", "name": str(name), "text": str(text)} if name in PREPARATION:
                return visit.remove_step(name, text)
            case {"kind": "same preparation"}:
                return visit.take_offered_steps()
            case {"kind": "leave out"}:
                return visit.leave_out_picked()
        return []

    def _teach(self, request: Request) -> list[str]:
        room = self._room
        match request:
            case {"kind": "pin"}:
                room.toggle_pin()
            case {"kind": "present"}:
                room.mode = "" if room.mode else PRESENT
            case {"kind": "lesson", "place": ""}:
                room.leave_lesson()
            case {"kind": "lesson", "place": str(place)}:
                return room.go_to_step(place)
            case {"kind": "choose", "index": int(index)}:
                return room.choose(index)
            case {"kind": "solution"}:
                return room.show_solution()
        return []
