"""Computes a lab's present view, and renders it with its notes and controls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from ...engine import Refusal
from ..core.annotations import annotated
from ..core.captions import heading, view_parts
from ..core.glossary import names_in
from ..core.lab import Lab
from ..core.pinned import PinnedResult
from ..core.row_details import RowDetails, row_details
from ..core.view import SliderRange
from ..plots.live import figures_of
from ..plots.marks import Plot
from ..plots.selecting import with_selection
from ..plots.styling import emboldened
from ..plots.zooming import Zooms
from .controls import describe
from .failures import attempt
from .notes import Note, notice_note, pinned_note, refusal_card, rows_note
from .rendered_view import Parts, RenderedView
from .sending import sending_offers
from .suggested_links import link_to_lab


@dataclass(frozen=True)
class Showing:
    """Everything on which a rendered view depends."""

    lab: Lab
    fingerprint: str
    pinned_result: PinnedResult | None
    zooms: Zooms
    is_presented: bool
    may_send: bool
    """Whether the page offers to send the results to the table."""


def render(
    showing: Showing, earlier: RenderedView | None = None
) -> tuple[RenderedView, Sequence[Plot] | None]:
    """Return the view and its plots, or a view that holds a refusal in their place.

    The view does not depend on the `earlier` one. It only saves time and memory by using it.
    """
    earlier = earlier or RenderedView()
    rendering = _Rendering(showing, earlier.details)
    if failure := attempt(rendering.add_result):
        rendering.parts["refusal"] = refusal_card(showing.lab, failure)
    parts = rendering.parts | frame_of(showing.lab, rendering.view.sliders)
    return replace(rendering.view, parts=parts).reusing(earlier), rendering.plots


def frame_of(lab: Lab, sliders: Mapping[str, SliderRange]) -> Parts:
    """Return the lab's heading and its controls."""
    specs, states = describe(lab, sliders)
    return {"heading": heading(lab), "specs": specs, "states": states}


class _Rendering:
    """It keeps what it has made so far, because some of that is shown beside a refusal."""

    def __init__(self, showing: Showing, earlier: RowDetails) -> None:
        self._showing, self._earlier = showing, earlier
        self.parts: Parts = {}
        self.view = RenderedView()
        self.plots: Sequence[Plot] | None = None

    def add_result(self) -> None:
        showing, lab = self._showing, self._showing.lab
        # An open question may be why the lab has too few columns.
        doubts = [*lab.table.questions, *lab.source.remedies]
        self.parts["notes"] = [notice_note(lab, doubt) for doubt in doubts]
        self.parts["names"] = lab.source.stages.ask(names_in)
        self.view = RenderedView(sliders=lab.sliders())

        view = lab.view()
        view, notes = replace(view, plots=showing.zooms.filled(view.plots)), _notes(showing)
        if pinned_result := showing.pinned_result:
            try:
                view = pinned_result.drawn_in(view, lab)
                notes.insert(1, pinned_note(lab, pinned_result))
            except Refusal as refusal:
                notes.insert(1, ("notice", str(refusal), []))
        plots, refused = annotated(with_selection(view.plots, lab.source.selection), lab)
        self.parts |= view_parts(replace(view, plots=plots)) | {
            "notes": notes + [("notice", sentence, []) for sentence in refused],
            "scene": _scene(showing),
            "annotations": {
                "labelled": lab.source.labelled.numbers.tolist() if lab.source.labelled else [],
                "log_axes": list(lab.value("log_axes") or ()),
            },
        }
        if view.has_links:
            self.parts["table_link"] = link_to_lab(lab, showing.fingerprint, lab.key, {})
        plots = list(map(emboldened, plots)) if showing.is_presented else plots
        details = row_details(lab, plots, self._earlier)
        self.view = replace(self.view, figures=figures_of(plots), details=details)
        self.plots = plots


def _notes(showing: Showing) -> list[Note]:
    lab = showing.lab
    notes = [notice_note(lab, notice, showing.fingerprint) for notice in lab.notices()]
    if not lab.reads_table:
        return notes
    tone, words, offers = rows_note(lab)
    return [(tone, words, offers + sending_offers(lab) if showing.may_send else offers), *notes]


def _scene(showing: Showing) -> str:
    """Return a name for the data in view. The axes start afresh when it changes."""
    _, *values = showing.lab.scene()
    return sha256(repr((showing.fingerprint, values)).encode()).hexdigest()[:12]
