"""What the requests since the last answer have left for the next answer to say or do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...datasets.steps.step import Step
from ..export.figures.chosen import FigureChoices
from ..export.figures.stored import StoredEdits


@dataclass
class Pending:
    problems: list[str] = field(default_factory=list)
    cause: str = ""
    """Changes with one cause share an entry in the browser's history, if one gesture made them.

    A "step" always has its own entry, and a blank cause never has.
    """

    # The table and the selection.
    sent: Step | None = None
    """The step with which a lab's results were just sent to the table."""
    earlier_inputs: Mapping[Sequence[str], object] = field(default_factory=dict)
    """What the columns from labs rested on, before the preparation was changed."""
    drafted_step: tuple[str, str] | None = None
    """The step that a form holds, and the one that it would replace."""
    wants_comparison: bool = False

    # The dialogs for export and sharing.
    exports: list[str] | None = None
    """The files that are asked for. With none, only their names are."""
    figure_choices: FigureChoices = field(default_factory=FigureChoices)
    previewed: str = ""
    """The name of the figure whose preview is asked for."""
    shared_from: str = ""
    shared_zoom: str = ""

    # Workspaces.
    saved_files: list[tuple[str, bytes]] = field(default_factory=list)
    reopened_link: str = ""
    reopened_edits: StoredEdits = field(default_factory=StoredEdits)
