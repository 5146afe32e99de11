"""The dashboard: labs, plots, the page and the command line."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .core.lab import Lab
    from .embed.live_lab import LiveLab
    from .notebook import LabCell

__all__ = ["open_lab", "show"]


def open_lab(lab: "str | type[Lab]", /, data: Any = None, **settings: Any) -> "LiveLab":
    """Return a lab as a `param.Parameterized`, for a notebook or a dashboard of your own.

    `lab` is a lab's key or its class. `data` is a DataFrame, a file's path, or the name of a
    bundled table or a simulation. The settings are those of a link.

        lab = open_lab("local", frame, x="dose", y="effect")
        pn.Row(pn.Param(lab, parameters=["span", "degree"]), lab.plot("fit")).servable()
    """
    # Panel and HoloViews take a second to import, and the command line can do without them.
    from .catalogue import lab_named
    from .embed.live_lab import live_class
    from .embed.opening import data_of

    upload, of_the_data = data_of(data)
    kind = lab_named(lab) if isinstance(lab, str) else lab
    return live_class(kind)(upload, of_the_data | settings)


def show(lab: "str | type[Lab]", /, data: Any = None, **settings: Any) -> "LabCell":
    """Return a live lab for a Jupyter cell: `show("local", frame, x="dose", y="effect")`.

    It takes the same arguments as `open_lab`.
    """
    from .notebook import LabCell

    return LabCell(open_lab(lab, data, **settings))
