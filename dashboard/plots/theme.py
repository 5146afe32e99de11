"""What each colour means. Hues are near Okabe and Ito's, and each is backed by a line style."""

from dataclasses import dataclass

FONT = "Inter, system-ui, sans-serif"
INK, MUTED, RULE, GRID = "#1c2430", "#566173", "#b9c1cc", "#eef1f4"
BLUE, VERMILION, GREEN, PURPLE, OCHRE = "#0868b8", "#d55e00", "#00875f", "#b0459a", "#b57d00"
# Light at both ends, so that dark text stays legible on any cell.
DIVERGING = ("#ee9554", "#ffffff", "#5aa7e0")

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


DATA = Role("#66758a", width=1, solid=0.24)
ESTIMATE = Role(BLUE, width=2.75, fill=0.1)
TRUTH = Role(INK, dash=_DASHED)
BIAS = Role(VERMILION, width=2, dash=_DASH_DOT)
VARIANCE = Role(GREEN, width=2, dash=_DOTTED)
CRITERION = Role(INK, width=2)
PROBE = Role(PURPLE, width=1.75)
"""Whatever the hand moves: the probe, and the marker of the current setting."""
POSITIVE = Role(BLUE, width=1.25)
NEGATIVE = Role(VERMILION, width=1.25)
BASIS = Role(BLUE)
KNOT = Role(MUTED, width=1, dash=_DOTTED)
GUIDE = Role(RULE, width=1, solid=0.55)
"""Zero lines, and what is left out or left behind."""
NOTE = Role(INK)
AUTOMATIC = tuple(Role(OCHRE, width=1.75, dash=dash) for dash in ((), _DASHED, _DOTTED))
"""Choices that a rule would make."""
