"""How each mark is printed. In greyscale, dashes, markers and hatching take the place of colour."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import TypeVar

from ...plots import theme
from ...plots.marks import (
    Band,
    Bars,
    Bubbles,
    Levels,
    Line,
    Mark,
    Points,
    Region,
    Rules,
    Segments,
)

BLACK, WHITE = "#000000", "#ffffff"
SYMBOLS, AREAS = (Points, Bubbles), (Band, Bars, Region)

_DASHES = (
    (),
    (7, 4),
    (2, 3),
    (8, 3, 2, 3),
    (15, 4),
    (8, 3, 2, 3, 2, 3),
    (4, 7),
    (15, 3, 5, 3),
    (2, 3, 2, 9),
)
_FILLS_OF_MARKERS = {
    "circle": BLACK,
    "triangle": WHITE,
    "square": "#999999",
    "diamond": WHITE,
    "inverted_triangle": BLACK,
    "plus": WHITE,
    "cross": BLACK,
    "star": WHITE,
    "ring": WHITE,
}
_PATTERNS = (
    ("#555555", ""),
    (WHITE, "/////"),
    ("#cccccc", "...."),
    (WHITE, "xxxx"),
    ("#cccccc", "\\\\\\\\\\"),
    (WHITE, "||||"),
    ("#cccccc", "----"),
    (WHITE, "ooo"),
)
_TOLD_BY_LIGHTNESS = {theme.PAPER, theme.GRID, theme.RULE, theme.GREY, theme.SLATE, theme.MUTED} | {
    role.colour for role in theme.SHADES
}
_STEP_COLOURS = {role.colour for role in theme.STEPS}

_Option = TypeVar("_Option")


@dataclass(frozen=True)
class Look:
    colour: str
    dash: tuple[int, ...] = ()
    marker: str = "circle"
    outline: str = ""
    """The colour of a line around each point or bar."""
    hatch: str = ""


def grey_of(colour: str) -> str:
    """Return the grey that is as light as a colour.

    >>> grey_of("#ffffff"), grey_of("#0868b8")
    ('#ffffff', '#545454')
    """
    red, green, blue = bytes.fromhex(colour[1:])
    return "#" + 3 * f"{round(0.299 * red + 0.587 * green + 0.114 * blue):02x}"


def looks_of(marks: Sequence[Mark], *, is_grey: bool) -> list[Look]:
    """Return a look for each mark. Marks that differ on the screen also differ in grey."""
    own = [Look(mark.role.colour, mark.role.dash, mark.role.marker) for mark in marks]
    if not is_grey:
        return own
    # Groups choose first, so that each has one look in all figures. Thick lines are next.
    coloured = sorted(
        filter(_needs_a_pattern, marks),
        key=lambda mark: (_group_number(mark), -mark.role.width),
    )
    greys = {mark: replace(look, colour=_ink(mark)) for mark, look in zip(marks, own, strict=True)}
    # A vertical rule cannot be mistaken for a curve, so it may have a curve's dashes.
    for kinds in ((Line, Segments, Levels), (Rules,)):
        greys |= _dashed([mark for mark in coloured if isinstance(mark, kinds)])
    greys |= _shaped([mark for mark in coloured if isinstance(mark, SYMBOLS)])
    outlined = {mark.role.colour for mark in coloured if isinstance(mark, Line)}
    areas = [
        mark
        for mark in coloured
        if isinstance(mark, Bars) or (isinstance(mark, AREAS) and mark.role.colour not in outlined)
    ]
    greys |= _hatched(areas)
    return [greys[mark] for mark in marks]


def _needs_a_pattern(mark: Mark) -> bool:
    """A labelled observation is no group of its own, so it stays a plain black point."""
    return mark.role.colour not in _TOLD_BY_LIGHTNESS and mark.role != theme.LABELLED


def _group_number(mark: Mark) -> int:
    colours = theme.GROUP_COLOURS
    return colours.index(mark.role.colour) if mark.role.colour in colours else len(colours)


def _ink(mark: Mark) -> str:
    return grey_of(mark.role.colour) if mark.role.colour in _TOLD_BY_LIGHTNESS else BLACK


def _assigned(
    wishes: Iterable[tuple[str, _Option]], options: Sequence[_Option]
) -> dict[tuple[str, _Option], _Option]:
    """Give each pair of a colour and an option its own option, or else one that is still free."""
    given: dict[tuple[str, _Option], _Option] = {}
    pairs, again = list(dict.fromkeys(wishes)), cycle(options)
    for pair in pairs:
        if pair[1] not in given.values():
            given[pair] = pair[1]
    for pair in pairs:
        if pair not in given:
            free = [option for option in options if option not in given.values()]
            given[pair] = free[0] if free else next(again)
    return given


def _dashed(marks: Sequence[Mark]) -> dict[Mark, Look]:
    dashes = _assigned(((mark.role.colour, mark.role.dash) for mark in marks), _DASHES)
    return {mark: Look(BLACK, dashes[mark.role.colour, mark.role.dash]) for mark in marks}


def _shaped(marks: Sequence[Mark]) -> dict[Mark, Look]:
    wishes = ((mark.role.colour, mark.role.marker) for mark in marks)
    markers = _assigned(wishes, list(_FILLS_OF_MARKERS))
    looks = {}
    for mark in marks:
        colour = mark.role.colour
        marker = markers[colour, mark.role.marker]
        if colour in _STEP_COLOURS:  # these have an order, which their lightness keeps
            looks[mark] = Look(grey_of(colour), marker=marker, outline=BLACK)
        elif "ring" in (marker, mark.role.marker):
            looks[mark] = Look(BLACK, marker=marker)
        else:
            looks[mark] = Look(_FILLS_OF_MARKERS.get(marker, BLACK), marker=marker, outline=BLACK)
    return looks


def _hatched(marks: Sequence[Mark]) -> dict[Mark, Look]:
    colours = dict.fromkeys(mark.role.colour for mark in marks)
    patterns = dict(zip(colours, cycle(_PATTERNS), strict=False))
    return {
        mark: Look(patterns[mark.role.colour][0], hatch=patterns[mark.role.colour][1])
        for mark in marks
    }
