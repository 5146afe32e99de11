"""A lab in a Jupyter cell."""

import sys
from typing import Any

import panel as pn
from panel.viewable import Viewable, Viewer

from .core.report import report
from .embed.live_lab import LiveLab

_FIRST: dict[str, str] = {}


class LabCell(Viewer):
    """The whole view of `lab`. It loads Panel's scripts itself, so one line makes a cell."""

    def __init__(self, lab: LiveLab) -> None:
        super().__init__()
        load_scripts()
        self.lab = lab

    @property
    def numbers(self) -> Any:
        """What `smoothlab run` would print for the present settings."""
        return report(self.lab)

    def __panel__(self) -> Viewable:
        return self.lab.__panel__()


def load_scripts() -> None:
    """Load Panel's scripts. They add 6 MB to a cell's output, so only the first cell has them."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cell = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
    if not cell or _FIRST.setdefault("cell", cell) == cell:
        pn.extension(inline=True)
