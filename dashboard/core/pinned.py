"""A pinned result, drawn in grey under the present one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...engine import Refusal
from ...engine.errors import listed
from ..plots import theme
from ..plots.arranging import shortened
from ..plots.marks import Axis, Bars, Line, Mark, Plot, Points, Region, Segments, aligned, joined
from .lab import Lab
from .plot_settings import LABELLING
from .settings import Fields, serialize
from .view import Comparison, View

_NOT_PINNED = ("show", "brush", "selection", "log_axes", *LABELLING)
_CONTEXT = {theme.DATA.colour, theme.RULE, theme.PINNED.colour}
_MOST_LISTED = 4


class PinnedResult:
    """The settings of a lab as they were pinned. It follows the lab from view to view."""

    def __init__(self, lab: Lab, fields: Fields) -> None:
        self._kind, self._upload, self._columns = type(lab), lab.source.upload, _plotted_data(lab)
        self._fields = {name: list(fields[name]) for name in fields if name not in _NOT_PINNED}
        self._latest: tuple[Sequence[str], View | Refusal] | None = None
        self._idle: Collection[str] = ()
        """The settings that had no effect on the latest view."""
        self._kept: object = None

    @classmethod
    def of(cls, lab: Lab, differences: Fields | None = None) -> Self:
        """Pin the lab's present state, changed by any `differences`."""
        fields = {**lab.fields(), **(differences or {})}
        return cls(lab, {name: texts for name, texts in fields.items() if texts})

    def differences(self, lab: Lab) -> dict[str, list[str]]:
        """The settings in which it differs from the lab. One that it lacks has no texts."""
        now = {name: texts for name, texts in lab.fields().items() if name not in _NOT_PINNED}
        differing = {name: texts for name, texts in self._fields.items() if texts != now.get(name)}
        return differing | {name: [] for name in now if name not in self._fields}

    def to_texts(self, lab: Lab) -> list[str]:
        """Return the differences as a link states them: NAME=VALUE, or a bare NAME."""
        differences = self.differences(lab)
        texts = [f"{name}={text}" for name in differences for text in differences[name]]
        return [*texts, *(name for name in differences if not differences[name])] or [""]

    def fits(self, lab: Lab) -> bool:
        """Whether it can be drawn in this lab. Another lab, table or column has other axes."""
        return (
            type(lab) is self._kind
            and lab.source.upload is self._upload
            and all(
                self._columns.get(name, value) == value
                for name, value in _plotted_data(lab).items()
            )
        )

    def said(self, lab: Lab) -> str:
        if not self.differences(lab):
            return "This result is pinned. Change a setting to compare the new result with it."
        settings, now, view = lab.settings(), lab.fields(), self._view(lab)
        differences = [
            f"{settings[name].label} = "
            f"{shortened(', '.join(_label_of(settings[name], text) for text in texts), 24)}"
            for name, texts in self._fields.items()
            if name in settings and name not in self._idle and texts != now.get(name)
            if name in now or settings[name].section in ("main", "preparation")
        ]
        head = (
            f"Pinned result, with {listed(differences[:_MOST_LISTED])}:"
            if differences
            else "Pinned result:"
        )
        if comparison := self.comparison(lab):
            return f"{head} {comparison.reading}"
        return f"{head} {view.reading.partition('. ')[0].removesuffix('.')}."

    def comparison(self, lab: Lab) -> Comparison | None:
        """Return the lab's own comparison with the pinned result, if it makes one."""
        with suppress(Refusal):
            self._view(lab)
            if self.differences(lab):
                found: Comparison | None = lab.evaluator.call("against_pinned", pinned=self._kept)
                return found
        return None

    def drawn_in(self, view: View, lab: Lab) -> View:
        return replace(view, plots=self.under(view.plots, lab, view.subjects))

    def under(
        self, plots: Sequence[Plot], lab: Lab, subjects: Mapping[str, str] | None = None
    ) -> list[Plot]:
        then, subjects = self._view(lab), subjects or {}
        pinned = {then.subjects.get(plot.name, plot.name): plot for plot in then.plots}
        return [_with_pinned(p, pinned.get(subjects.get(p.name, p.name))) for p in plots]

    def _view(self, lab: Lab) -> View:
        """Its marks are kept, but of the results behind them only what the lab asks for."""
        shown = lab.fields().get("show", [])
        if not self._latest or self._latest[0] != shown:
            try:
                then = self._lab_for(self._fields | ({"show": shown} if shown else {}))
                view, self._idle = then.view(), then.idle()
                self._kept = then.get("kept_when_pinned")
                plots = [replace(plot, edits=None, targets=None) for plot in view.plots]
                self._latest = shown, replace(view, plots=plots)
            except Refusal as refusal:
                self._latest = shown, Refusal(f"The pinned result cannot be shown. {refusal}")
        if isinstance(outcome := self._latest[1], Refusal):
            raise outcome.with_traceback(None)
        return outcome

    def _lab_for(self, fields: Fields) -> Lab:
        """Return the pinned lab. A setting that has no effect on it cannot be at fault."""
        then = self._kind(upload=self._upload)
        if then.apply(fields):
            used = {name: texts for name, texts in fields.items() if name not in then.idle()}
            if problems := self._kind(upload=self._upload).apply(used):
                raise Refusal(problems[0])
        return then


def _label_of(setting: object, text: str) -> str:
    """Return the label of a rule or a choice, or else the text itself."""
    labels = getattr(setting, "rules", None) or getattr(setting, "options", {})
    return str(next((label for value, label in labels.items() if serialize(value) == text), text))


def _plotted_data(lab: Lab) -> dict[str, object]:
    axes = {name: value for name, value in lab.column_settings().items() if name in ("x", "y")}
    return {"data": lab.source.data, **axes}


def _with_pinned(plot: Plot, then: Plot | None) -> Plot:
    """Add the pinned marks to a plot. Two layers are always added, so the figure is reused."""
    marks: list[Mark] = []
    if then and all(
        (a.ticks, a.scale) == (b.ticks, b.scale) for a, b in ((plot.x, then.x), (plot.y, then.y))
    ):
        now = [*plot.marks, *[None] * len(then.marks)]
        marks = [old for old, new in zip(then.marks, now, strict=False) if _has_changed(old, new)]
        if marks:
            plot = replace(plot, x=_widened_to(plot.x, then.x), y=_widened_to(plot.y, then.y))
    outlines = [outline for mark in marks for outline in _outlines(mark)]
    dots = [aligned(m.x, m.y) for m in marks if isinstance(m, Points)]
    x, y = (np.concatenate([np.empty(0), *(pair[axis] for pair in dots)]) for axis in (0, 1))
    layers = [
        Line(theme.PINNED, *joined(outlines), label="Pinned" if outlines else ""),
        Points(
            theme.PINNED_POINTS, x, y, size=6, label="Pinned" if len(x) and not outlines else ""
        ),
    ]
    # Over the areas that open a plot, which would hide them, and under its lines.
    first = next(
        (k for k, m in enumerate(plot.marks) if isinstance(m, Line | Points | Segments)),
        len(plot.marks),
    )
    return replace(plot, marks=[*plot.marks[:first], *layers, *plot.marks[first:]])


def _has_changed(old: Mark, new: Mark | None) -> bool:
    """Whether a mark is part of the result, and has moved since."""
    if old.role.opacity < 0.5 or old.role.colour in _CONTEXT:
        return False
    is_probe = old.role.colour == theme.PROBE.colour and not isinstance(old, Points)
    if (
        is_probe
        or old.role == theme.GAP
        or not isinstance(old, Line | Points | Segments | Bars | Region)
    ):
        return False
    return type(old) is not type(new) or not all(
        np.array_equal(mine, theirs, equal_nan=True)
        for mine, theirs in zip(_places(old), _places(new), strict=True)
    )


def _places(mark: Mark | None) -> list[ArrayLike]:
    names = ("x", "y", "x0", "y0", "x1", "y1", "left", "bottom", "right", "top")
    return [np.asarray(getattr(mark, name), float) for name in names if hasattr(mark, name)]


def _outlines(mark: Mark) -> Iterator[tuple[ArrayLike, ArrayLike]]:
    places = aligned(*_places(mark))
    gap = np.full(len(places[0]), np.nan)
    if isinstance(mark, Line | Region):
        yield places[0], places[1]
    elif isinstance(mark, Segments):
        x0, y0, x1, y1 = places
        yield np.ravel([x0, x1, gap], "F"), np.ravel([y0, y1, gap], "F")
    elif isinstance(mark, Bars):
        left, bottom, right, top = places
        yield (
            np.ravel([left, left, right, right, gap], "F"),
            np.ravel([bottom, top, top, bottom, gap], "F"),
        )


def _widened_to(axis: Axis, other: Axis) -> Axis:
    if axis.fixed or axis.low > axis.high:
        return axis
    return replace(axis, low=min(axis.low, other.low), high=max(axis.high, other.high))
