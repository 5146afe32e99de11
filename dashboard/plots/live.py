"""The live plot: the browser builds a figure once, and each step sends only what changed."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from .blueprints import blueprint
from .elements import Columns, columns, numbers_of_shades
from .marks import Axis, Bars, Heatmap, Line, Mark, Picture, Plot, Points
from .styling import bottom_margin, label_length, left_margin
from .theme import BEYOND
from .zooming import is_thinned

FigurePatch = dict[str, Any]
"""What the page's script writes to one figure."""

_LONG_LABEL = 8


class Structure(NamedTuple):
    """What a live figure cannot change. Plots that differ in this need a new figure."""

    name: str
    links: tuple[str, str]
    blueprint: tuple[str, ...]


class Layer(NamedTuple):
    data: Columns
    look: FigurePatch


class Figure(NamedTuple):
    """All that the browser needs to draw one plot. It keeps no fit and no table alive."""

    structure: Structure
    frame: FigurePatch
    layers: tuple[Layer, ...]


_NO_LAYER = Layer({}, {})
_layers: WeakKeyDictionary[Mark, tuple[object, Layer]] = WeakKeyDictionary()
"""Most marks outlive a step, and are then not converted again."""


def structure(plot: Plot) -> Structure:
    return Structure(plot.name, (plot.x.link, plot.y.link), blueprint(plot))


def figures_of(plots: Sequence[Plot]) -> tuple[Figure, ...]:
    return tuple(
        Figure(structure(plot), _frame(plot, plots), tuple(_layer(plot, m) for m in plot.marks))
        for plot in plots
    )


def reusing(old: Sequence[Figure], new: tuple[Figure, ...]) -> tuple[Figure, ...]:
    """Return the new figures, made of the old ones' columns wherever those are equal."""
    if not _have_one_structure(old, new):
        return new
    return tuple(
        now._replace(layers=tuple(map(_layer_reusing, was.layers, now.layers)))
        for was, now in zip(old, new, strict=True)
    )


def _layer_reusing(old: Layer, new: Layer) -> Layer:
    if new is old:
        return old
    kept = {k: v for k, v in old.data.items() if k in new.data and _same(new.data[k], v)}
    return Layer(new.data | kept, old.look if old.look == new.look else new.look)


def _have_one_structure(old: Sequence[Figure], new: Sequence[Figure]) -> bool:
    return [figure.structure for figure in old] == [figure.structure for figure in new]


def patches(old: Sequence[Figure], new: Sequence[Figure]) -> list[FigurePatch]:
    """Return what turns the old figures into the new ones. A new structure rebuilds them all."""
    if _have_one_structure(old, new):
        return list(map(_patch, old, new))
    return [
        _patch(Figure(figure.structure, {}, (_NO_LAYER,) * len(figure.layers)), figure)
        | {"blueprint": figure.structure.blueprint, "links": figure.structure.links}
        for figure in new
    ]


def _patch(old: Figure, new: Figure) -> FigurePatch:
    pairs = enumerate(zip(old.layers, new.layers, strict=True))
    layers = {k: patch for k, (was, now) in pairs if (patch := _layer_patch(was, now))}
    patch = {"name": new.structure.name, "layers": layers}
    return patch if new.frame == old.frame else patch | {"frame": new.frame}


def _layer_patch(old: Layer, new: Layer) -> FigurePatch:
    if new is old:
        return {}
    data = {k: v for k, v in new.data.items() if k not in old.data or not _same(v, old.data[k])}
    look = {k: v for k, v in new.look.items() if v != old.look.get(k)}
    look |= {k: data.pop(k) for k in ("rows", "numbers") if k in data}
    return {"data": data} | look if data or look else {}


def _frame(plot: Plot, plots: Sequence[Plot]) -> FigurePatch:
    linked = [other for other in plots if plot.x.link and other.x.link == plot.x.link]
    is_short = plot.x.is_short or label_length(plot.x) >= _LONG_LABEL
    return {
        "axes": [_axis(plot.x), _axis(plot.y)],
        "left": left_margin(linked or [plot]),
        "bottom": bottom_margin(plot),
        "most_ticks": 3 if is_short else 6,
        "square": plot.square,
        "bold": plot.bold,
    }


def _axis(axis: Axis) -> FigurePatch:
    """The range is the one that the marks need. The browser may hold on to an earlier one."""
    patch: FigurePatch = {
        "range": [float(end * axis.per_unit) for end in (axis.low, axis.high)],
        "label": axis.label,
    }
    if axis.fixed:
        patch["is_fixed"] = True
    if axis.scale != "linear":
        patch["scale"] = axis.scale
    if axis.ticks is not None:
        patch["ticks"] = [float(at) for at, _ in axis.ticks]
        patch["names"] = [name for _, name in axis.ticks]
    return patch


def _layer(plot: Plot, mark: Mark) -> Layer:
    place = plot.name, plot.x, plot.y
    if (known := _layers.get(mark)) is None or known[0] != place:
        data = columns(mark, plot.x, plot.y) | _for_tooltips(mark)
        known = _layers[mark] = place, Layer(data, _look(plot, mark))
    return known[1]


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
    if new is old:
        return True
    new, old = np.asarray(new), np.asarray(old)
    if new.dtype == object:
        return np.array_equal(new, old)
    return (new.dtype, new.shape) == (old.dtype, old.shape) and new.tobytes() == old.tobytes()
