"""Redraw the front door's pictures from the labs' own marks: `python docs/thumbnails.py`."""

from pathlib import Path

import numpy as np

from smoothlab.dashboard.frame.link import from_query
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.plots import marks, theme

WIDTH, HEIGHT, MOST_POINTS = 320, 190, 150
FOLDER = Path(__file__).parents[1] / "assets" / "pictures"
# Each lab's settings, and which of the view's plots is drawn.
SCENES = {
    "density": ("data=faithful&show=histogram&bin_width=0.25&shown=12", 0),
    "density-2d": ("data=faithful", 0),
    "local": ("data=mcycle&span=0.25&probe=27&bands=false", 0),
    "splines": ("data=sim-sine&n=90&knots=6", 1),
    "smoothing-spline": ("data=mcycle", 0),
    "compare": ("data=sim-spike&n=90", 0),
    "additive": ("data=sim-additive&n=150", 1),
    "pca": ("data=usarrests&show=scores&labels=false", 0),
    "factor": ("data=holzinger_swineford&show=turn", 0),
    "cca": ("data=sim-twosets", 0),
    "manova": ("data=sim-groups&separation=2", 0),
    "neighbors": ("", 0),
}


def pixels(plot, x, y):
    x, y = np.broadcast_arrays(*np.atleast_1d(x, y))
    places = np.column_stack([WIDTH * plot.x.share(x), HEIGHT * (1 - plot.y.share(y))])
    return places.clip(-WIDTH, 2 * WIDTH).round()


def path(places, every=1):
    """NaN lifts the pen. Steps of under `every` pixels are passed over."""
    words, last = [], None
    for k, place in enumerate(places):
        ends = k + 1 == len(places) or np.isnan(places[k + 1]).any()
        if np.isnan(place).any():
            last = None
        elif last is None or ends or np.abs(place - last).max() >= every:
            words.append("{}{:.0f} {:.0f}".format("M" if last is None else "L", *place))
            last = place
    return "".join(words)


def woven(*rows):
    columns = np.broadcast_arrays(*np.atleast_1d(*rows, np.nan))
    return np.ravel(columns, order="F")


def stroked(d, role, width=None, colour=None, opacity=None):
    dash = f' stroke-dasharray="{" ".join(map(str, role.dash))}"' if role.dash and not width else ""
    look = f'stroke="{colour or role.colour}" stroke-width="{width or 1.5 * role.width:g}"'
    return f'<path d="{d}" {look} opacity="{opacity or role.opacity:g}"{dash}/>' if d else ""


def filled(d, role, opacity):
    return f'<path d="{d}" fill="{role.colour}" opacity="{opacity:g}"/>' if d else ""


def dots(places, mark, colour=None):
    places = places[:: len(places) // MOST_POINTS + 1]
    d = "".join("M{:.0f} {:.0f}h0".format(*place) for place in places)
    is_ring = mark.role.marker == "ring"
    return stroked(d, mark.role, 1.25 * mark.size, colour, 0.35 if is_ring else mark.opacity)


def drawn(plot, mark):
    role = mark.role
    match mark:
        case marks.Line():
            return stroked(path(pixels(plot, mark.x, mark.y), 4), role)
        case marks.Members():
            places, colours = pixels(plot, mark.x, mark.y), theme.GROUP_COLOURS
            return "".join(dots(places[mark.group == k], mark, c) for k, c in enumerate(colours))
        case marks.Points():
            return dots(pixels(plot, mark.x, mark.y), mark)
        case marks.Band():
            x, low, high = np.broadcast_arrays(mark.x, mark.low, mark.high)
            outline = pixels(plot, np.append(x, x[::-1]), np.append(high, low[::-1]))
            return filled(path(outline, 4), role, role.fill)
        case marks.Region():
            return filled(path(pixels(plot, mark.x, mark.y), 4), role, role.fill)
        case marks.Segments():
            return stroked(
                path(pixels(plot, woven(mark.x0, mark.x1), woven(mark.y0, mark.y1))), role
            )
        case marks.Rules():
            x, y = np.broadcast_arrays(np.atleast_1d(mark.x), plot.y.low)
            return stroked(path(pixels(plot, woven(x, x), woven(y, plot.y.high))), role)
        case marks.Bars():
            x = woven(mark.left, mark.left, mark.right, mark.right + 0 * np.asarray(mark.top))
            y = woven(mark.bottom, mark.top, mark.top, mark.bottom + 0 * np.asarray(mark.left))
            return filled(path(pixels(plot, x, y)), role, role.solid)
    return ""


for key, (query, index) in SCENES.items():
    lab = LABS[key]()
    assert not lab.apply(from_query(query)), key
    plot = lab.view().plots[index]
    layers = "\n".join(filter(None, (drawn(plot, mark) for mark in plot.marks)))
    look = 'fill="none" stroke-linecap="round" stroke-linejoin="round" aria-hidden="true"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {look}>'
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{key}.svg").write_text(f"{start}\n{layers}\n</svg>\n")
