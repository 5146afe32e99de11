"""What each colour means. Hues are near Okabe and Ito's, and each is backed by a line style."""

from collections.abc import Iterable
from dataclasses import dataclass

FONT = "Inter, system-ui, sans-serif"
PAPER, INK, MUTED, RULE, GRID = "#ffffff", "#1c2430", "#566173", "#b9c1cc", "#eef1f4"
BLUE, VERMILION, GREEN, PURPLE, OCHRE = "#0868b8", "#d55e00", "#00875f", "#b0459a", "#b57d00"
SLATE, GREY = "#66758a", "#8792a2"
# Light at both ends, so that dark text stays legible on any cell.
DIVERGING = ("#ee9554", PAPER, "#5aa7e0")

_DASHED, _DOTTED, _DASH_DOT = (7, 4), (2, 3), (8, 3, 2, 3)


@dataclass(frozen=True)
class Role:
    """How to draw whatever plays one part."""

    colour: str
    width: float = 1.5
    dash: tuple[int, ...] = ()
    fill: float = 0.14
    """The opacity of areas. Bars, which stand alone, are drawn with `solid`."""
    solid: float = 0.85
    opacity: float = 1.0
    """That of lines."""
    marker: str = "circle"
    """The shape of points: one of Bokeh's markers, or a hollow "ring"."""
    text_size: int = 12


DATA = Role(SLATE, width=1, solid=0.24)
ESTIMATE = Role(BLUE, width=2.75, fill=0.1)
UNRULED = Role(BLUE, width=0)
"""For a heatmap whose cells are too thin for lines between them."""
TRUTH = Role(INK, dash=_DASHED)
BIAS = Role(VERMILION, width=2, dash=_DASH_DOT)
VARIANCE = Role(GREEN, width=2, dash=_DOTTED)
PINNED = Role(GREY, width=4.5, opacity=0.55)
PINNED_POINTS = Role(GREY, width=1.25, marker="ring")
"""A result that is pinned, to compare against."""
CRITERION = Role(INK, width=2)
PROBE = Role(PURPLE, width=1.75)
"""Whatever the hand moves: the probe, and the marker of the current setting."""
POSITIVE = Role(BLUE, width=1.25)
NEGATIVE = Role(VERMILION, width=1.25)
DOUBTFUL = Role(BLUE, marker="ring")
"""A peak that is not significant."""
# Their faint lines are never drawn, but keep a pinned result from outlining every cell of a map.
RISING, FALLING = Role(BLUE, solid=0.7, opacity=0.4), Role(VERMILION, solid=0.7, opacity=0.4)
NOT_SIGNIFICANT, NOT_TESTED = Role(MUTED, solid=0.32, opacity=0.4), Role(RULE, solid=0.2)
MAP_PROBE = Role(PURPLE, width=3)
BASIS = Role(BLUE)
KNOT = Role(MUTED, width=1, dash=_DOTTED)
GUIDE = Role(RULE, width=1, solid=0.55)
"""Zero lines, and what is left out or left behind."""
NOTE = Role(INK)
AUTOMATIC = tuple(
    Role(OCHRE, width=1.75, dash=dash, marker=marker)
    for dash, marker in (((), "circle"), (_DASHED, "triangle"), (_DOTTED, "square"))
)
"""Choices that a rule would make."""
SPREAD = Role(GREEN, fill=0.26)
"""An sd to either side of the estimator's mean."""
OTHER_SAMPLES = Role(BLUE, width=1, opacity=0.2)
"""The estimate on other samples from the same truth."""
CLASS_CURVES = tuple(Role(SLATE, width=1, opacity=opacity) for opacity in (0.8, 0.45, 0.3))
"""Each student's estimate, in a small, a medium and a large class."""
MISSING_CURVES = tuple(Role(VERMILION, width=1, opacity=opacity) for opacity in (0.9, 0.6, 0.4))
"""The same for a fit whose confidence band misses the truth."""
CONTAINING_INTERVALS = tuple(Role(SLATE, width=width, opacity=0.7) for width in (4, 2, 0.75))
MISSING_INTERVALS = tuple(Role(VERMILION, width=width) for width in (7, 3.5, 1.25))
"""The students' bands at the probe, again in three sizes of class."""
OWN_INTERVAL = Role(BLUE, width=7)
"""One student's band at the probe, if it contains the truth."""
PART = Role(BLUE, width=1, opacity=0.55, solid=0.4)
"""What one row adds to an estimate."""
ASYMPTOTIC = Role(MUTED, width=1.25, marker="diamond")
RIVAL = Role(OCHRE, width=1.75)
"""A simpler model, for contrast."""
FLAGGED = Role(INK, marker="ring")
BEYOND = Role(INK, marker="diamond")
"""A row that lies off the plot, drawn at its edge."""
BAND, WIDE_BAND = Role(BLUE, fill=0.16), Role(BLUE, fill=0.08)
GAP = Role(OCHRE, solid=0.13)
"""A long stretch without x."""
LOCAL_FIT = Role(PURPLE, width=2.5)
HANDLE = Role(PURPLE, width=1.5, dash=_DOTTED)
"""A line that the hand can drag."""
CONTOUR = Role(MUTED, width=1, opacity=0.6)
MISSED = Role(INK, width=1, marker="ring")
SUMMIT, ON_SUMMIT = Role(INK), Role(PAPER)
PICKED = Role(PURPLE, width=2.5, marker="ring")
SELECTED = Role(PURPLE, width=1.25, marker="ring")
"""The observations that the user has selected."""
SELECTED_ON_PURPLE = Role(INK, width=1.25, marker="ring")
"""Purple rings would be lost among the purple points in the window of a local fit."""
SELECTED_PROFILE = Role(PURPLE, width=1, opacity=0.35)
SHUFFLED = Role(SLATE, solid=0.45)
ROW_NAME = Role(MUTED)
LABELLED = Role(INK, width=0)
"""An observation whose label the user has pinned, and that label."""
BACKDROP = Role(SLATE, width=1, opacity=0.16)
ARROW = Role(INK, width=1.25)
ACTIVE_ARROW = Role(GREY, width=1)
SUPPLEMENTARY = Role(OCHRE, width=2.25, marker="square")
"""A variable or an observation that is shown in an analysis, but was not fitted."""
CENTROID = Role(INK, marker="diamond")
LOST = Role(VERMILION, width=1, opacity=0.45, solid=0.75)
"""What a projection leaves out."""
VISITED = Role(BLUE, width=1.25, solid=0.16)
SKIPPED = Role(MUTED, width=1, solid=0.13, opacity=0.45)
"""The parts of a tree that a search looked into, and those that it ruled out."""
STEPS = tuple(Role(c) for c in ("#e3b505", "#5cb85c", "#1f9a8f", "#356a9b", "#46156b"))
"""Ever higher values of a column that colours the rows."""
SHADES = tuple(Role(c, fill=1) for c in ("#e4eef8", "#c5dcf1", "#9cc3e7", "#6ca6da"))
"""Ever higher parts of an estimate in the plane."""

# Near Paul Tol's muted scheme, and kept for groups of rows.
GROUP_COLOURS = (
    "#3b2f9c",
    "#1f9e8e",
    "#d1566f",
    "#94901c",
    "#4aa3dc",
    "#7d1f4d",
    "#12692f",
    "#e08a2e",
)
_GROUP_MARKERS = ("circle", "triangle", "square", "diamond", "inverted_triangle")


def _paired(light: Iterable[str], *dark: str) -> dict[str, str]:
    return dict(zip(light, dark, strict=True))


DARK = {
    PAPER: "#15161a",
    INK: "#e3e8f0",
    MUTED: "#a3adbd",
    RULE: "#586272",
    GRID: "#24272e",
    SLATE: "#98a6ba",
    GREY: "#8a94a3",
    BLUE: "#56aefc",
    VERMILION: "#f5743a",
    GREEN: "#45d6ad",
    PURPLE: "#dc6fbe",
    OCHRE: "#ecc548",
    # Dark at both ends, so that light text stays legible on any cell.
    **_paired(DIVERGING[::2], "#a34a12", "#1a63ad"),
    **_paired((r.colour for r in STEPS), "#f7dc4f", "#82cd6d", "#2cb3a4", "#5786c6", "#864eca"),
    **_paired((r.colour for r in SHADES), "#1a2635", "#1f3852", "#254c75", "#2d6199"),
    **_paired(GROUP_COLOURS[:4], "#8378f2", "#3fcfba", "#f5798c", "#e2e951"),
    **_paired(GROUP_COLOURS[4:], "#a6dbff", "#b8487f", "#3a9150", "#ea9f3b"),
}
"""The partner of each colour in the dark theme. It keeps the hue, so that words stay true."""

_NAMED = {
    "paper": PAPER,
    "ink": INK,
    "muted": MUTED,
    "rule": RULE,
    "blue": BLUE,
    "ochre": OCHRE,
    "purple": PURPLE,
}
_IN_THE_DARK = '[data-theme="dark"]'
CSS = "\n".join(
    [
        f":root {{ --font: {FONT};",
        *(f"--plot-{name}: {c}; --dark-{name}: {DARK[c]};" for name, c in _NAMED.items()),
        *(f"--dark-{light[1:]}: {dark};" for light, dark in DARK.items()),
        "}",
        # These recolour the pictures on the home page.
        *(
            f'{_IN_THE_DARK} [{paint}="{light}"] {{ {paint}: {dark}; }}'
            for light, dark in DARK.items()
            for paint in ("fill", "stroke")
        ),
        "",
    ]
)
"""The page and its scripts take their colours from here, so that they match the plots."""


def group(index: int, width: float = 2.25) -> Role:
    """The look of a group. Past the colours, its dashes and marker still tell it apart."""
    dash = ((), _DASHED, _DASH_DOT)[index % 3]
    colour, marker = GROUP_COLOURS[index % len(GROUP_COLOURS)], _GROUP_MARKERS[index % 5]
    return Role(colour, width=width, dash=dash, fill=0.11, marker=marker)
