"""Lays a figure out at its exact size, and saves it as PDF, SVG or PNG. Lengths are in points."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from math import sqrt
from threading import Lock
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ....engine.errors import counted
from ...plots.marks import Axis, Heatmap, Labels, Mark, Plot
from .design import Design, in_full
from .fonts import Fonts, fonts_for
from .labels import Placed, cell_labels, placed_labels
from .layers import by_group, draw_mark
from .legend import Keys, add_legend, keys_of
from .looks import WHITE, Look, looks_of
from .ruler import LINE, Ruler, height_of
from .ticks import Ticks, ticks_of
from .wanted_labels import wanted_labels

_PER_CM = 72 / 2.54
_EDGE, _TICK, _SMALLEST_FRAME = 3, 3, 20
_SMALLER = 8 / 9
"""The size of ticks, labels and the legend, against that of the title and the axes' labels."""
_MOST_PIXELS = 25e6
_STYLE = {
    "text.parse_math": False,  # a user's $x$ stays as it is
    "text.hinting": "no_hinting",  # text then has the same width at every resolution
    "svg.fonttype": "none",
    "svg.hashsalt": "smoothlab",
    "lines.scale_dashes": False,
    "hatch.linewidth": 0.5,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#efefef",
    "grid.linewidth": 0.5,
}
_BACKING = {"boxstyle": "round,pad=0.08", "facecolor": WHITE, "alpha": 0.75, "linewidth": 0}
"""It keeps a name legible over the points."""
_NO_DATE: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_ONE_AT_A_TIME = Lock()
"""Matplotlib's settings belong to the whole process."""


class Printed(NamedTuple):
    content: bytes
    problems: list[str]
    """A sentence on each thing that could not be drawn as it was asked for."""


class _Box(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float


def printed(design: Design, form: str, dpi: float = 600) -> Printed:
    """Return the figure as a "pdf", "svg" or "png" file. A huge PNG gets fewer dots per inch."""
    with drawn(design) as (figure, problems):
        file = BytesIO()
        if form == "png":
            _save_png(figure, file, dpi, is_grey=design.is_grey)
        else:
            figure.savefig(file, format=form, metadata=_NO_DATE[form])
    return Printed(file.getvalue(), problems)


@contextmanager
def drawn(design: Design) -> Iterator[tuple[Figure, list[str]]]:
    """Yield the figure and its problems, while Matplotlib has the settings for saving it."""
    with _ONE_AT_A_TIME, matplotlib.rc_context(), _quiet("matplotlib.font_manager", "fontTools"):
        fonts = fonts_for(_texts(design))
        matplotlib.rcdefaults()
        settings: Any = _STYLE | _font_settings(fonts)
        matplotlib.rcParams.update(settings)
        page = _Page(design, Ruler(fonts.families))
        if fonts.missing:
            page.problems.append(
                f"The computer that runs Smoothlab has no font for “{fonts.missing[:12]}”, so PDF, "
                "PNG and Word show boxes there. Save the figure as SVG, which uses your own fonts, "
                "or install a font such as Noto Sans for that script and restart Smoothlab."
            )
        yield page.figure, page.problems


def _font_settings(fonts: Fonts) -> dict[str, Any]:
    # Journals prefer Type 42, but it can hold only TrueType. Type 3 holds any outlines.
    kind = 42 if fonts.are_truetype else 3
    return {"font.family": [*fonts.families, "sans-serif"], "pdf.fonttype": kind}


@contextmanager
def _quiet(*names: str) -> Iterator[None]:
    """These libraries log remarks on fonts, which nobody can act on."""
    levels = {logger: logger.level for logger in map(logging.getLogger, names)}
    for logger in levels:
        logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


def _texts(design: Design) -> Iterator[str]:
    plot = design.plot
    texts = [plot.title, plot.x.label, plot.y.label]
    texts += [name for axis in (plot.x, plot.y) for _, name in axis.ticks or ()]
    for mark in design.marks:
        texts += [mark.label, *(mark.text if isinstance(mark, Labels) else ())]
    return map(in_full, texts)


def _save_png(figure: Figure, file: BytesIO, dpi: float, *, is_grey: bool) -> None:
    """The file states its dots per inch, so other programs place it at its true size."""
    inches = figure.get_size_inches()
    figure.set_dpi(dpi := min(dpi, int(sqrt(_MOST_PIXELS / inches.prod()))))
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("L" if is_grey else "RGB")
    picture.save(file, "png", dpi=(dpi, dpi))


class _Page:
    """A figure that is filled from the outside in: title, legend, axes, and at last the labels."""

    def __init__(self, design: Design, ruler: Ruler) -> None:
        self._design, self._ruler, self.problems = design, ruler, list(design.problems)
        self._size, self._small = design.font_size, _SMALLER * design.font_size
        self._width, self._height = design.width_cm * _PER_CM, design.height_cm * _PER_CM
        self.figure = Figure((self._width / 72, self._height / 72), dpi=72, facecolor=WHITE)
        FigureCanvasAgg(self.figure)
        self._axes = self.figure.add_axes((0, 0, 1, 1))

        marks = list(by_group(design.marks))
        looks = looks_of(marks, is_grey=design.is_grey)
        _set_scales(self._axes, design.plot)
        for order, (mark, look) in enumerate(zip(marks, looks, strict=True)):
            draw_mark(self._axes, mark, look, order, is_grey=design.is_grey)
        free = _Box(_EDGE, _EDGE, self._width - 2 * _EDGE, self._height - 2 * _EDGE)
        keys = keys_of(marks, looks, is_grey=design.is_grey)
        frame = self._add_axes(self._add_legend(keys, self._add_title(free)))
        self._add_labels(marks, looks, frame)

    def _write(self, x: float, y: float, text: str, **style: Any) -> None:
        if text:
            style = {"size": self._size, "linespacing": LINE, **style}
            self.figure.text(x / self._width, y / self._height, text, **style)

    def _add_title(self, free: _Box) -> _Box:
        """Each of these methods returns the room that is left."""
        size = 1.1 * self._size
        title = self._ruler.wrapped(in_full(self._design.plot.title), size, free.width)
        self._write(free.left, free.bottom + free.height, title, size=size, va="top")
        return free._replace(height=free.height - (height_of(title, size) + size / 2) * bool(title))

    def _add_legend(self, keys: Keys, free: _Box) -> _Box:
        place, gap = self._design.legend, 0.6 * self._size
        if place == "none" or not keys:
            return free
        room = {"right": 0.4, "inside": 0.6}.get(place, 1) * free.width
        legend = add_legend(self._axes, keys, place, self._small, room, self._ruler)
        width, height = legend.get_window_extent().size
        if height > (1 if place == "right" else 0.5) * free.height:
            self._axes.legend_ = None
            self.problems.append("The legend was left out. Make the figure taller to give it room.")
            return free
        if place == "inside":
            return free
        left, top = free.left, free.bottom + free.height
        if place == "right":
            left, free = left + free.width - width, free._replace(width=free.width - width - gap)
        else:
            left += (free.width - width) / 2
            free = free._replace(height=free.height - height - gap)
        if place == "below":
            top, free = free.bottom + height, free._replace(bottom=free.bottom + height + gap)
        legend.set_bbox_to_anchor((left / self._width, top / self._height), self.figure.transFigure)
        return free

    def _add_axes(self, free: _Box) -> _Box:
        """Return the frame between the axes. It and the ticks depend on each other's sizes."""
        plot, ruler, size, frame = self._design.plot, self._ruler, self._size, free
        gap, beside = 0.4 * size, _TICK + 2
        for _ in range(3):
            below = ruler.wrapped(in_full(plot.x.label), size, max(frame.width, 4 * size))
            side = ruler.wrapped(in_full(plot.y.label), size, max(frame.height, 4 * size))
            across = ticks_of(plot.x, frame.width, 0.3 * free.height, self._small, ruler, True)
            up = ticks_of(plot.y, frame.height, 0.4 * free.width, self._small, ruler, False)
            before, after = _overhang(plot.x, across, frame.width, ruler)
            left = max(height_of(side, size) + gap * bool(side) + up.depth + beside, before)
            bottom = height_of(below, size) + gap * bool(below) + across.depth + beside
            width, height = free.width - left - after, free.height - bottom - up.size / 2
            is_crowded = min(width, height) < _SMALLEST_FRAME
            frame = _Box(free.left + left, free.bottom + bottom, *_frame_size(plot, width, height))
            frame = frame._replace(
                left=frame.left + max(width - frame.width, 0) / 2,
                bottom=frame.bottom + max(height - frame.height, 0) / 2,
            )
        if is_crowded:
            self.problems.append(
                "The text does not fit. Enlarge the figure, or use a smaller font."
            )
        self._axes.set_position(tuple(np.divide(frame, (self._width, self._height) * 2)))
        _set_ticks(self._axes.xaxis, plot.x, across)
        _set_ticks(self._axes.yaxis, plot.y, up)
        x, y = frame.left + frame.width / 2, frame.bottom + frame.height / 2
        self._write(x, frame.bottom - beside - across.depth - gap, below, ha="center", va="top")
        turned = {"rotation": 90, "ha": "right", "va": "center", "multialignment": "center"}
        self._write(frame.left - beside - up.depth - gap, y, side, **turned)
        return frame

    def _add_labels(self, marks: Sequence[Mark], looks: Sequence[Look], frame: _Box) -> None:
        plot = self._design.plot
        labels, arrows = wanted_labels(plot, marks, looks, frame[2:])
        if not labels:
            return
        if any(isinstance(mark, Heatmap) for mark in marks):
            cell = (
                frame.width / abs(plot.x.high - plot.x.low),
                frame.height / abs(plot.y.high - plot.y.low),
            )
            placed, size = cell_labels(labels, cell, self._small, self._ruler)
        else:
            placed, size = placed_labels(labels, frame[2:], arrows, self._small, self._ruler)
        for label in placed:
            self._add_label(label, size, frame)
        # Of a crowd of names, the screen too shows only those that have room.
        needed = [label for label in labels if not label.is_optional]
        if left_out := len(needed) - sum(not label.wanted.is_optional for label in placed):
            self.problems.append(
                f"The figure has no room for {counted(left_out, 'label')}. "
                "Enlarge it, or use a smaller font."
            )

    def _add_label(self, label: Placed, size: float, frame: _Box) -> None:
        wanted, line = label.wanted, {"arrowstyle": "-", "color": "#888888", "linewidth": 0.4}
        self._axes.annotate(
            wanted.text,
            (wanted.x / frame.width, wanted.y / frame.height),
            (label.x / frame.width, label.y / frame.height),
            xycoords="axes fraction",
            arrowprops=line | {"shrinkA": 0, "shrinkB": 1.5} if label.is_far else None,
            annotation_clip=False,
            bbox=_BACKING if wanted.side is not None and not wanted.is_optional else None,
            size=size,
            color=wanted.colour,
            ha="center",
            va="center",
        )


def _frame_size(plot: Plot, width: float, height: float) -> tuple[float, float]:
    width, height = max(width, _SMALLEST_FRAME), max(height, _SMALLEST_FRAME)
    return (min(width, height),) * 2 if plot.square else (width, height)


def _set_scales(axes: Axes, plot: Plot) -> None:
    x, y = ("log" if axis.scale == "log" else "linear" for axis in (plot.x, plot.y))
    axes.set(xscale=x, yscale=y, xlim=(plot.x.low, plot.x.high), ylim=(plot.y.low, plot.y.high))
    axes.minorticks_off()
    axes.set_frame_on(not plot.x.ticks == plot.y.ticks == ())


def _overhang(axis: Axis, ticks: Ticks, length: float, ruler: Ruler) -> tuple[float, float]:
    """Return how far the texts under an axis reach past its left end and its right end."""
    places = length * axis.share(ticks.places)
    widths = np.array([ruler.width(text, ticks.size) for text in ticks.texts])
    reach = widths * np.cos(np.radians(ticks.angle))
    left, right = (reach, 0 * reach) if ticks.angle else (reach / 2, reach / 2)
    return (left - places).max(initial=0), (places + right - length).max(initial=0) + 1


def _set_ticks(side: Any, axis: Axis, ticks: Ticks) -> None:
    slanted = {"rotation": ticks.angle, "rotation_mode": "xtick"} if ticks.angle else {}
    side.set_ticks(ticks.places, ticks.texts, size=ticks.size, **slanted)
    side.set_tick_params(length=_TICK, width=0.6, pad=2)
    side.set_view_interval(axis.low, axis.high, ignore=True)
    side.grid(axis.ticks is None)
