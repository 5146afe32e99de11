"""Redraw the home page's pictures from the labs' own marks: `python docs/thumbnails.py`."""

from pathlib import Path

import numpy as np

from smoothlab.dashboard.core.link import Link
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.contents import QUESTIONS
from smoothlab.dashboard.plots import marks, theme

WIDTH, HEIGHT, MOST_POINTS = 320, 190, 150
FOLDER = Path(__file__).parents[1] / "assets" / "pictures"


def pixels(plot, x, y):
    x, y = np.broadcast_arrays(*np.atleast_1d(x, y))
    across = WIDTH / 2 + (plot.x.share(x) - 0.5) * (1.2 * HEIGHT if plot.square else WIDTH)
    down = HEIGHT / 2 - (plot.y.share(y) - 0.5) * (1.2 if plot.square else 1) * HEIGHT
    places = np.column_stack([across, down])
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


def strokes(plot, *corners):
    """A path through the corners, each an x and a y, for every row of them."""
    flat = np.broadcast_arrays(*np.atleast_1d(*(part for pair in corners for part in pair), np.nan))
    x, y = (np.ravel([*flat[axis:-1:2], flat[-1]], order="F") for axis in (0, 1))
    return path(pixels(plot, x, y))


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
            places = pixels(plot, mark.x, mark.y)
            return dots(places[~np.isnan(places).any(axis=1)], mark)
        case marks.Band():
            x, low, high = np.broadcast_arrays(mark.x, mark.low, mark.high)
            outline = pixels(plot, np.append(x, x[::-1]), np.append(high, low[::-1]))
            return filled(path(outline, 4), role, role.fill)
        case marks.Region():
            return filled(path(pixels(plot, mark.x, mark.y), 4), role, role.fill)
        case marks.Segments():
            return stroked(strokes(plot, (mark.x0, mark.y0), (mark.x1, mark.y1)), role)
        case marks.Rules():
            return stroked(strokes(plot, (mark.x, plot.y.low), (mark.x, plot.y.high)), role)
        case marks.Bars():
            up, down = (mark.bottom, mark.top), (mark.top, mark.bottom)
            corners = [(mark.left, y) for y in up] + [(mark.right, y) for y in down]
            return filled(strokes(plot, *corners), role, role.solid)
    return ""


def scenes():
    """Yield each picture's name, its link and the number of its plot."""
    for group in QUESTIONS["group"]:
        for key, entry in group["labs"].items():
            if picture := entry.get("picture"):
                yield key, f"lab={key}&{picture['link']}", picture["plot"]
    for name, example in QUESTIONS["example"].items():
        yield f"example-{name}", example["link"], example["plot"]


for name, query, index in scenes():
    link = Link.of(query)
    lab = LABS[link.lab]()
    assert not lab.apply(link.fields), name
    plot = lab.view().plots[index]
    layers = "\n".join(filter(None, (drawn(plot, mark) for mark in plot.marks)))
    look = 'fill="none" stroke-linecap="round" stroke-linejoin="round" aria-hidden="true"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {look}>'
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{name}.svg").write_text(f"{start}\n{layers}\n</svg>\n")
