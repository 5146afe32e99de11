"""Takes out of a live view each control that the site cannot offer, and any mention of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..page.rendered_view import RenderedView
from ..plots.live import Figure
from .dimensions import Dimension, Plain

_UNCHANGED = ("lab", "grid", "main_plot", "formula", "names", "scene")
_INVITING_LABEL = re.compile(r" \((?:tap|drag) [^)]*\)")
_INVITING_SENTENCE = re.compile(r"(?<=\.) (?:Drag|Tap|Click|Tick) [^.]*\.")
_OTHER_DATA = ", or other data"


def offered_view(
    view: RenderedView,
    place: str,
    offered: Mapping[str, Dimension],
    chosen: Mapping[str, Sequence[str]],
    gestures: Mapping[str, Plain],
) -> RenderedView:
    """Return the view of one position, in which the `offered` settings have the `chosen` texts.

    Like an exported page, it has no `annotations`, so plots offer no labels and no log axes.
    """
    live = view.parts
    specs = [spec for spec in live["specs"] if spec["name"] in offered]
    parts: dict[str, Any] = {name: live[name] for name in _UNCHANGED if name in live} | {
        "specs": [_spec(spec, offered[spec["name"]]) for spec in specs],
        "states": {
            name: live["states"][name] if kind == offered[name].kind else {"text": chosen[name][-1]}
            for name, kind in ((spec["name"], spec["kind"]) for spec in specs)
        },
        "heading": _heading(live["heading"], offered.get("show")),
        "reading": _sentences(live["reading"]),
        "notes": [(tone, _sentences(words), []) for tone, words, _ in live["notes"]],
        "refusal": live["refusal"] and _refusal(live["refusal"]["message"], place),
        "gestures": gestures,
    }
    if view.figures is None:
        return replace(view, parts=parts)
    of_each = [gestures.get(caption["name"], {}) for caption in live["captions"]]
    parts |= {
        "captions": list(map(_caption, live["captions"], of_each)),
        "descriptions": list(map(_label, live["descriptions"], of_each)),
        "sheets": [_table(table, offered.get(table["setting"])) for table in live["sheets"]],
    }
    return replace(view, parts=parts, figures=tuple(map(_figure, view.figures, of_each)))


def _sentences(text: str) -> str:
    return _INVITING_SENTENCE.sub("", text)


def _refusal(message: str, place: str) -> dict[str, Any]:
    reset = ("Reset step", {"kind": "lesson", "place": place})
    return {"message": message.replace(_OTHER_DATA, ""), "answers": [reset]}


def _label(text: str, gestures: Plain) -> str:
    """A label ends in words such as “(tap to set)” only if its plot takes a gesture."""
    return text if gestures else _INVITING_LABEL.sub("", text)


def _spec(spec: Plain, dimension: Dimension) -> dict[str, Any]:
    shown = {**spec, "section": "main", "half": False, "is_read_only": True}
    values = dict.fromkeys(text for texts in dimension.options for text in texts)
    if spec["kind"] != dimension.kind:
        labels = {value: label for _, group in spec.get("groups", ()) for value, label in group}
        options = [[value, labels.get(value, value or "None")] for value in values]
        return shown | {"kind": dimension.kind, "options": options}
    if "options" in spec:
        return shown | {"options": [option for option in spec["options"] if option[0] in values]}
    return shown


def _heading(heading: Plain, views: Dimension | None) -> dict[str, Any]:
    tabs = [tab for tab in heading["tabs"] if views and (tab[0],) in views.options]
    return {**heading, "lead": _sentences(heading["lead"]), "tabs": tabs}


def _caption(caption: Plain, gestures: Plain) -> dict[str, Any]:
    return {
        **caption,
        "title": _label(caption["title"], gestures),
        "keys": [key | {"label": _label(key["label"], gestures)} for key in caption["keys"]],
        "links": [],
        "selects": "",
        "taps": "tap" in gestures,
        "slides": caption["slides"] and "tap" in gestures,
        "drags": "drags" in gestures,
    }


def _figure(figure: Figure, gestures: Plain) -> Figure:
    axes = [axis | {"label": _label(axis["label"], gestures)} for axis in figure.frame["axes"]]
    return figure._replace(frame=figure.frame | {"axes": axes})


def _table(table: Plain, dimension: Dimension | None) -> dict[str, Any]:
    shown = {**table, "editors": [], "links": []}
    if dimension and all((pick,) in dimension.options for pick in table["picks"]):
        return shown
    # The caption for paper does not ask for a click.
    title = table["caption"] if table["picks"] and table["caption"] else table["title"]
    return shown | {"setting": "", "picks": [], "title": title}
