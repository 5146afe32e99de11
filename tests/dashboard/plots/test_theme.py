"""Every colour has a dark partner, which is legible and which colour-blind readers tell apart."""

import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from smoothlab.dashboard import labs
from smoothlab.dashboard.plots import theme
from smoothlab.dashboard.plots.blueprints import blueprint

HEX = r"#[0-9a-f]{6}\b"
# Machado, Oliveira and Fernandes (2009), at full severity. They act on linear RGB.
VISION = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
HUES = (theme.BLUE, theme.VERMILION, theme.GREEN, theme.PURPLE, theme.OCHRE)
STEPS, SHADES = ([role.colour for role in roles] for roles in (theme.STEPS, theme.SHADES))


def linear(colour):
    levels = np.array([*bytes.fromhex(colour[1:])]) / 255
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def dark_contrast(*pair):
    """The ratio that WCAG defines, between the partners of two colours."""
    low, high = sorted(TO_XYZ[1] @ linear(theme.DARK[colour]) + 0.05 for colour in pair)
    return high / low


def least_difference(colours, vision):
    """The distance in CIELAB between the two colours that look most alike."""

    def lab(colour):
        seen = np.clip(VISION[vision] @ linear(colour), 0, 1)
        x, y, z = np.cbrt(TO_XYZ @ seen / TO_XYZ.sum(axis=1))
        return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])

    return min(np.linalg.norm(a - b) for a, b in combinations(map(lab, colours), 2))


def test_every_colour_in_the_theme_and_in_the_labs_has_a_dark_partner():
    dashboard = Path(labs.__file__).parents[1]
    files = (
        f for part in ("plots", "core", "shared", "labs") for f in (dashboard / part).rglob("*.py")
    )
    written = {c for file in files for c in re.findall(HEX, file.read_text("utf-8").lower())}
    assert written - {*theme.DARK.values()} == {*theme.DARK}


@pytest.mark.parametrize("key", labs.LABS)
def test_a_blueprint_holds_only_colours_with_dark_partners(key):
    """That includes any colour that HoloViews would choose by itself."""
    plots = labs.LABS[key]().view().plots
    layers = "".join(layer for plot in plots for layer in blueprint(plot)[1:])
    used = re.findall(r'"(?:line|fill|text)_color":\{"type":"value","value":"([^"]+)"', layers)
    assert used and {*used} <= {*theme.DARK}


def test_dark_marks_and_text_stand_out():
    for colour in (*HUES, theme.SLATE, theme.GREY, *theme.GROUP_COLOURS, *STEPS):
        assert dark_contrast(colour, theme.PAPER) >= 3, colour
    for colour in (theme.INK, theme.MUTED, theme.BLUE):
        assert dark_contrast(colour, theme.PAPER) >= 7, colour
    for cell in (*theme.DIVERGING, *SHADES):
        assert dark_contrast(theme.INK, cell) >= 4.5, cell


def test_dark_scales_keep_their_order():
    assert (np.diff([dark_contrast(colour, theme.PAPER) for colour in SHADES]) > 0).all()
    assert (np.diff([dark_contrast(colour, theme.PAPER) for colour in STEPS]) < 0).all()


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize("colours", [HUES, theme.GROUP_COLOURS, STEPS, theme.DIVERGING])
def test_dark_colours_differ_for_colour_blind_readers(colours, vision):
    assert least_difference([theme.DARK[colour] for colour in colours], vision) > 15
