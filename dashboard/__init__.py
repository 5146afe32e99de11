"""The dashboard: labs, plots, the page and the command line."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .notebook import LabCell


def show(lab: str, data: Any = None, /, **settings: Any) -> "LabCell":
    """A live lab for a Jupyter cell: `show("local", frame, x="dose", y="effect", span=0.4)`.

    `data` is a DataFrame, a file's path, or the name of a bundled table or a simulation. The
    settings are those of a link.
    """
    from .notebook import LabCell, opened  # Panel takes a second to import

    return LabCell(opened(lab, data, settings))
