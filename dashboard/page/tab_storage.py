"""What the browser's tab stores of a visit, so that it outlasts a reload and the server itself.

The address holds the present lab. The tab stores the rest, which a slider does not change.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...engine import Refusal
from .opened_files import MOST_FILES
from .room import Room

_VERSION = 1
"""Of the stored visit. The links in it have their own, and are migrated like any other."""


def to_store(room: Room) -> dict[str, Any]:
    """Return the parts that `storage.js` stores."""
    visit = room.visit
    stored = {
        "version": _VERSION,
        "links": visit.left.links,
        "is_data_chosen": visit.is_data_chosen,
        "columns": dict(visit.columns_chosen),
        "answered_steps": dict(room.answered_steps),
    }
    return {"visit": stored, "tables": visit.files.to_store()}


def resume(room: Room, stored: Mapping[str, Any], query: str) -> list[str]:
    """Take back what the tab stored, and open the address. What is damaged is passed over."""
    for text in stored.get("tables", [])[:MOST_FILES][::-1]:
        with suppress(ValueError):
            room.visit.files.restore(text)
    visit = None
    with suppress(ValueError):
        visit = json.loads(stored.get("visit") or "null")
    match visit, stored.get("address"):
        case {
            "version": 1,
            "links": [*links],
            "is_data_chosen": bool(is_data_chosen),
            "columns": dict(columns),
            "answered_steps": {**steps},
        }, str(address) if _is_texts([*links, *steps.values()]) and _is_columns(columns):
            room.visit.left.restore(links)
            room.answered_steps = {str(place): str(link) for place, link in steps.items()}
            # The tab's last lab is the present one, even if the address now leads elsewhere.
            with suppress(Refusal):
                problems = room.open_link(address)
                room.visit.is_data_chosen = is_data_chosen
                room.visit.columns_chosen = columns
                if address == query:
                    return problems
    return room.open_link(query)


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


def _is_columns(columns: Mapping[Any, Any]) -> bool:
    return all(
        isinstance(chosen, dict) and all(texts and _is_texts(texts) for texts in chosen.values())
        for chosen in columns.values()
    )
