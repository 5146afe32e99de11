"""The link that each student sees, and the seats that the presenter's view shows.

In a view of the class's samples, each student has their own sample. Any other view is the same for
the whole class.
"""

from collections.abc import Collection
from urllib.parse import urlencode

from ...datasets import RowSet
from ..catalogue import all_labs
from ..core.lab import Lab
from ..core.link import from_query
from ..core.settings import text_of
from ..shared.class_samples.stages import MOST_STUDENTS, Seats

_OF_THE_PROJECTOR = ("seat", "seats", "class_size", "all_samples")


def student_link(link: str, seat: int) -> str:
    """Return the query that the student in a seat sees, while the presenter sees `link`.

    The link must name its lab and its view, as the page's address does. Seats count from 1.

    >>> student_link("?v=2&lab=density&seats=1-60&show=class", 7)
    '?v=2&lab=density&show=class&seat=7'
    >>> student_link("?v=2&lab=density&show=bias", 7)
    '?v=2&lab=density&show=bias'
    """
    fields = from_query(link)
    lab = all_labs().get(text_of(fields, "lab"))
    if lab is None or not _has_class_samples(lab):
        return link
    own = {name: texts for name, texts in fields.items() if name not in _OF_THE_PROJECTOR}
    if "ghost" in own:  # a pinned result is of the student's own sample too
        kept = [text for text in own["ghost"] if text.partition("=")[0] not in _OF_THE_PROJECTOR]
        own["ghost"] = kept or [""]
    if _shows_class_samples(lab, text_of(fields, "show")):
        own["seat"] = [str(seat)]
    return "?" + urlencode(own, doseq=True)


def show_seats(lab: Lab, seats: Collection[int]) -> bool:
    """Tell the presenter's lab which seats are taken, and return whether its link changed.

    With no seats, a view of the class's samples shows a simulated class.
    """
    if not _has_class_samples(type(lab)):
        return False
    shown = (
        sorted(seats)[:MOST_STUDENTS] if _shows_class_samples(type(lab), lab.value("show")) else []
    )
    wanted = RowSet(shown) or None
    if wanted == lab.value("seats"):
        return False
    lab.apply({"seats": [str(wanted or "")]})
    return True


def _has_class_samples(lab: type[Lab]) -> bool:
    return isinstance(lab.settings().get("seats"), Seats)


def _shows_class_samples(lab: type[Lab], view: str) -> bool:
    return view in lab.views and "seats" in lab.definition.settings_in(view)
