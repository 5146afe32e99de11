"""What the browser's tab stores of a visit, so that it outlasts a reload and the server itself.

The address holds the present lab. The tab stores the rest, which a slider does not change.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...engine import Refusal
from .opened_files import MOST_FILES
from .page_state import PageState

_VERSION = 1
"""Of the stored visit. The links in it have their own, and are migrated like any other."""


def to_store(page_state: PageState, address: str) -> dict[str, Any]:
    """Return the parts that `storage.js` stores."""
    session = page_state.session
    stored = {
        "version": _VERSION,
        "links": session.left.links,
        "is_data_chosen": session.is_data_chosen,
        "came_from": session.came_from,
        "columns": dict(session.columns_chosen),
        "answered_steps": dict(page_state.answered_steps),
        "row_sets": session.row_sets.used_by([address, *session.left.latest_on_each_table]),
    }
    return {"visit": stored, "tables": session.files.to_store()}


def resume(page_state: PageState, stored: Mapping[str, Any], query: str) -> list[str]:
    """Take back what the tab stored, and open the address. What is damaged is passed over."""
    for text in stored.get("tables", [])[:MOST_FILES][::-1]:
        with suppress(ValueError):
            page_state.session.files.restore(text)
    session = None
    with suppress(ValueError):
        session = json.loads(stored.get("visit") or "null")
    match session, stored.get("address"):
        case {
            "version": 1,
            "links": [*links],
            "is_data_chosen": bool(is_data_chosen),
            "columns": dict(columns),
            "answered_steps": {**steps},
            **optional,
        }, str(address) if is_texts([*links, *steps.values()]) and is_columns(columns):
            page_state.session.left.restore(links)
            row_sets: Any = optional.get("row_sets")
            for text in row_sets if is_texts(row_sets) else ():
                page_state.session.row_sets.add(text)
            page_state.answered_steps = {str(place): str(link) for place, link in steps.items()}
            # The tab's last lab is the present one, even if the address now leads elsewhere.
            with suppress(Refusal):
                problems = page_state.open_link(address)
                page_state.session.is_data_chosen = is_data_chosen
                page_state.session.columns_chosen = columns
                if address == query:
                    page_state.session.came_from = str(optional.get("came_from", ""))
                    return problems
    return page_state.open_link(query)


def is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


def is_columns(columns: Mapping[Any, Any]) -> bool:
    return all(
        isinstance(chosen, dict) and all(texts and is_texts(texts) for texts in chosen.values())
        for chosen in columns.values()
    )
