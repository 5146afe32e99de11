"""The live plot: the browser builds a figure once, and each step sends only what changed."""

import json
from collections.abc import Hashable, Sequence
from math import exp, log
from typing import Any
from weakref import ref

import numpy as np

from .blueprints import blueprint
from .elements import Columns, columns, numbers_of_shades
from .marks import Axis, Bars, Heatmap, Line, Mark, Picture, Plot, Points
from .styling import bottom_margin, label_length, left_margin, log_ticks
from .theme import BEYOND
from .zooming import is_thinned

FigurePatch = dict[str, Any]
"""What the page's script writes to one figure."""

_LONG_LABEL = 8
_HEADROOM = 0.25
_LEAST_FILLED = 0.35


def structure(plot: Plot) -> object:
    """What a live figure cannot change. Plots that differ in this need a new figure."""
    return plot.name, plot.x.link, plot.y.link, blueprint(plot)


class LiveAxis:
    """A range that holds still until the marks leave it, or shrink to a small part of it.

    It returns to the range with which it started as soon as that suits the marks again.
    """

    def __init__(self, axis: Axis) -> None:
        self.limits = self._first = axis.low, axis.high

    def show(self, axis: Axis, *, refit: bool) -> None:
        if refit or axis.fixed:
            self._first = axis.low, axis.high
        suits = _held(self._first, axis) == self._first
        self.limits = self._first if suits else _held(self.limits, axis)


def _held(limits: tuple[float, float], axis: Axis) -> tuple[float, float]:
    """These limits, changed only as far as the marks on the axis need."""
    into, back = (log, exp) if axis.scale == "log" else (float, float)
    low, high, start, end = map(into, (axis.low, axis.high, *limits))
    if high - low < _LEAST_FILLED * (end - start):
        return axis.low, axis.high
    room = _HEADROOM * (high - low)
    # A range's own padding may be used up before it has to move.
    slack = 0.03 * (high - low)
    return (
        limits[0] if low + slack >= start else back(low - room),
        limits[1] if high - slack <= end else back(high + room),
    )


class LivePlot:
    """What the browser holds of one figure, for all plots of the same `structure`.

    `links` holds the axes that this figure shares with its neighbours, and gains its own.
    """

    def __init__(self, plot: Plot, links: dict[str, LiveAxis]) -> None:
        self.axes = [
            links.setdefault(axis.link, LiveAxis(axis)) if axis.link else LiveAxis(axis)
            for axis in (plot.x, plot.y)
        ]
        self._frame: FigurePatch = {}
        self._layers: list[tuple[ref[Mark] | None, Columns, FigurePatch]] = [(None, {}, {})] * len(
            plot.marks
        )

    def patch(self, plot: Plot, margin: int, *, refit: bool) -> FigurePatch:
        axes = [_axis_patch(*pair) for pair in zip((plot.x, plot.y), self.axes, strict=True)]
        is_short = plot.x.is_short or label_length(plot.x) >= _LONG_LABEL
        frame = {
            "axes": axes,
            "left": margin,
            "bottom": bottom_margin(plot),
            "most_ticks": 3 if is_short else 6,
            "square": plot.square,
            "bold": plot.bold,
        }
        patch: FigurePatch = {"layers": {}} | ({} if frame == self._frame else {"frame": frame})
        self._frame = frame
        for index, (mark, (old, sent, looked)) in enumerate(
            zip(plot.marks, self._layers, strict=True)
        ):
            if old and mark is old() and not refit:
                continue
            data, look = columns(mark, plot.x, plot.y) | _for_tooltips(mark), _look(plot, mark)
            changed = {k: v for k, v in data.items() if k not in sent or not _same(v, sent[k])}
            if changed or look != looked:
                news = {k: v for k, v in look.items() if v != looked.get(k)}
                news |= {k: changed.pop(k) for k in ("rows", "numbers") if k in changed}
                patch["layers"][index] = {"data": changed} | news
            # A mark of observations holds on to a whole fit, which must be free to go.
            self._layers[index] = ref(mark), data, look
        return patch


class LiveFigures:
    """The figures of a view. They are kept for as long as the plots' structure stays the same."""

    def __init__(self) -> None:
        self._live: list[LivePlot] = []
        self._structure: list[object] = []
        self._scene: Hashable = None

    def show(self, plots: Sequence[Plot], scene: Hashable = None) -> list[FigurePatch]:
        """The axes start afresh when the `scene`, the data in view, changes."""
        wanted, links = [structure(plot) for plot in plots], dict[str, LiveAxis]()
        # If this fails half way, the browser has been sent nothing, and the next step starts anew.
        is_new, self._structure = wanted != self._structure, []
        if is_new:
            self._live = [LivePlot(plot, links) for plot in plots]
        refit, pairs = is_new or scene != self._scene, list(zip(self._live, plots, strict=True))
        for live, plot in pairs:
            for held, axis in zip(live.axes, (plot.x, plot.y), strict=True):
                held.show(axis, refit=refit)
        patches = []
        for live, plot in pairs:
            linked = [other for other in plots if plot.x.link and other.x.link == plot.x.link]
            patch = {"name": plot.name} | live.patch(
                plot, left_margin(linked or [plot]), refit=refit
            )
            if scene != self._scene:
                patch["is_new_scene"] = True
            if is_new:
                patch |= {"blueprint": blueprint(plot), "links": [plot.x.link, plot.y.link]}
            patches.append(patch)
        self._structure, self._scene = wanted, scene
        return patches


def _axis_patch(axis: Axis, held: LiveAxis) -> FigurePatch:
    patch: FigurePatch = {
        "range": [float(end * axis.per_unit) for end in held.limits],
        "label": axis.label,
    }
    if axis.scale != "linear":
        patch["scale"] = axis.scale
    if axis.ticks is not None:
        return patch | {
            "ticks": [float(at) for at, _ in axis.ticks],
            "names": [name for _, name in axis.ticks],
        }
    return patch | {"ticks": log_ticks(*held.limits)} if axis.scale == "log" else patch


def _look(plot: Plot, mark: Mark) -> FigurePatch:
    # A count in a label changes with many steps, and a tooltip has no use for it.
    label = mark.label.partition(" (")[0] if isinstance(mark, Points) else mark.label
    about: FigurePatch = {"label": mark.called or label if isinstance(mark, Line) else label}
    if mark.observations:
        is_beyond = (mark.role.colour, mark.role.marker) == (BEYOND.colour, BEYOND.marker)
        is_displaced = is_beyond or bool(mark.observations.columns)
        about |= {"observes": True, "is_thinned": is_thinned(mark), "is_displaced": is_displaced}
    if isinstance(mark, Bars) and isinstance(mark.top, float) and mark.top >= plot.y.high:
        about["is_background"] = True
    look: FigurePatch = {"name": _layer_name(plot, mark), "about": about}
    if isinstance(mark, Points):
        look["glyph"] = {"size": float(mark.size), "fill_alpha": float(mark.opacity)}
    return look


def _for_tooltips(mark: Mark) -> Columns:
    """Return the columns that only tooltips read. Bokeh is not given them."""
    if mark.observations:
        numbers = mark.observations.row_numbers[mark.observations.drawn]
        return {"rows": numbers.astype(np.min_scalar_type(numbers.max(initial=0)))}
    if isinstance(mark, Heatmap):
        return {"numbers": np.asarray(() if mark.numbers is None else mark.numbers, np.float32)}
    return {"numbers": numbers_of_shades(mark)} if isinstance(mark, Picture) else {}


def packed(news: object) -> tuple[str, bytes]:
    """As JSON, in which each array of numbers names its place among the bytes.

    Curves often share a grid, and a band's outline runs along it and back. It is sent once.
    """
    arrays, places = bytearray(), dict[bytes, list[int]]()

    def placed(values: Any) -> object:
        if values.dtype == object:
            return values.tolist()
        half = values[: len(values) // 2]
        returns = values.ndim == 1 and values[len(half) :][::-1].tobytes() == half.tobytes()
        if (content := (half if returns else values).tobytes()) not in places:
            places[content] = [len(arrays), len(arrays) + len(content)]
            arrays.extend(content)
        place = {"dtype": values.dtype.name, "shape": values.shape, "bytes": places[content]}
        return place | {"returns": True} if returns else place

    return json.dumps(news, allow_nan=False, separators=(",", ":"), default=placed), bytes(arrays)


def _layer_name(plot: Plot, mark: Mark) -> str:
    """How tests and scripts in the browser find a layer: "fit/Data", say."""
    return f"{plot.name}/{mark.label.partition(' (')[0] or type(mark).__name__}"


def _same(new: Any, old: Any) -> bool:
    new, old = np.asarray(new), np.asarray(old)
    if new.dtype == object:
        return np.array_equal(new, old)
    return (new.dtype, new.shape) == (old.dtype, old.shape) and new.tobytes() == old.tobytes()
