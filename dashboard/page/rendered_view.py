"""All that a screen shows of one state, and the news that turn one such view into another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..core.row_details import NO_DETAILS, RowDetails
from ..core.view import SliderRange
from ..plots.live import Figure, patches, reusing

Parts = dict[str, Any]


@dataclass(frozen=True, eq=False)
class RenderedView:
    """It does not depend on what was shown before it. Pages share it, so nobody may change it."""

    parts: Mapping[str, Any] = field(default_factory=dict)
    """What the browser is to show, by the names that its scripts follow."""
    figures: tuple[Figure, ...] | None = None
    """None for a refusal or a page without plots. The browser then keeps its figures, hidden."""
    details: RowDetails = NO_DETAILS
    sliders: Mapping[str, SliderRange] = field(default_factory=dict)

    def changed_parts(self, old: "RenderedView") -> Parts:
        before = old.parts
        return {
            name: part
            for name, part in self.parts.items()
            if (was := before.get(name)) is not part and was != part
        }

    def news(self, old: "RenderedView") -> Parts:
        """Return what a browser that shows the `old` view must be told, to show this one."""
        news = self.changed_parts(old)
        if self.figures is not None:
            if details := self.details.news(old.details):
                news["row_details"] = details
            news["patches"] = patches(old.figures or (), self.figures)
        return news

    def after(self, old: "RenderedView") -> "RenderedView":
        """Return all that the browser holds once it has those news."""
        parts = {**old.parts, **self.parts}
        if self.figures is None:
            return replace(old, parts=parts)
        return replace(self, parts=parts, details=self.details.after(old.details))

    def reusing(self, old: "RenderedView") -> "RenderedView":
        """Return an equal view that shares with the old one all that has not changed."""
        changed = self.changed_parts(old)
        parts = {k: v if k in changed else old.parts.get(k) for k, v in self.parts.items()}
        figures = self.figures and reusing(old.figures or (), self.figures)
        return replace(self, parts=parts, figures=figures)

    def pieces(self) -> Iterator[object]:
        """Yield the objects that take this view's memory. Other views can hold the same ones."""
        yield from self.parts.values()
        yield self.details
        yield from (slider.column for slider in self.sliders.values())
        for figure in self.figures or ():
            yield figure.frame
            for layer in figure.layers:
                yield layer.look
                yield from layer.data.values()
