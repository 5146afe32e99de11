"""The dashboard: labs, plots, the page and the command line."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..datasets import Table
    from ..engine.arrays import Mask
    from .core.lab import Lab
    from .core.record import RowValues
    from .embed.live_lab import LiveLab
    from .notebook import LabCell

__all__ = ["open_lab", "run_lab", "show"]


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


def run_lab(table: "Table", link: str) -> "tuple[Mask, RowValues]":
    """Run a lab on a table, and return the rows that it used and its values for those rows.

    `datasets.prepare` needs this function for the steps that take their columns from a lab.

        datasets.prepare(table, steps=['PC1, PC2 = lab("lab=pca")'], run_lab=run_lab)
    """
    from .catalogue import all_labs
    from .core import lab_columns

    all_labs()  # the user's own labs are known once their files have been read
    return lab_columns.run_lab(table, link)


def show(lab: "str | type[Lab]", /, data: Any = None, **settings: Any) -> "LabCell":
    """Return a live lab for a Jupyter cell: `show("local", frame, x="dose", y="effect")`.

    It takes the same arguments as `open_lab`.
    """
    from .notebook import LabCell

    return LabCell(open_lab(lab, data, **settings))
