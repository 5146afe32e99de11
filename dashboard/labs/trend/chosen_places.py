"""The values of x for views that always show some: those that were typed, or else round ones."""

from collections.abc import Sequence

from .... import engine
from ....datasets import Column
from ...core.graph import as_literal
from ...core.list_settings import MOST_POSITIONS
from ...core.settings import serialize
from ...plots.marks import Edits, Texts
from .display import Display
from .units import round_places, rounded_place


def offers_places() -> bool:
    return True


def usual_places(x_column: Column) -> Sequence[float]:
    filled = x_column.values[~x_column.is_blank]
    return round_places(*engine.extent_of(filled).bulk, x_column) if len(filled) else ()


@as_literal
def places(at: Sequence[float] | None, usual_places: Sequence[float]) -> Sequence[float]:
    return at or usual_places


def adding_a_place(display: Display, places: Sequence[float]) -> Edits:
    """A tap adds its x to the values, or removes a value that is already there."""

    def tapped(x: float, _: float) -> Texts:
        new = rounded_place(x, display.x, display.span)
        kept = [each for each in places if abs(each - x) > display.span / 100]
        chosen = sorted({*kept, new}) if len(kept) == len(places) else kept
        return {"at": [serialize(each) for each in chosen[:MOST_POSITIONS]] or [""]}

    return Edits(tapped=tapped)
