"""Confidence bands on the plot of the fit, for the views that draw them."""

import numpy as np

from .... import engine
from ....engine import ConfidenceBands, Fit, Model
from ....engine.results import CurveOnGrid
from ...core.graph import Variant, switch
from ...plots import theme
from ...plots.arranging import closed_band
from ...plots.marks import Axis, Band, Mark
from .marks import far_beyond


def draws_bands() -> bool:
    return True


def drawn_bands(
    model: Model, fit: Fit, curve: CurveOnGrid, level: float, allows_for_bias: bool
) -> ConfidenceBands:
    """Return bands with interpolated standard errors, which is quicker than `curve_bands`."""
    grid = engine.band_grid(fit.smoother)
    coarse = model.bands(fit, grid, level / 100, with_bias=allows_for_bias)
    return coarse.around(curve.x, curve.linear)


@switch
def underlay(bands: bool) -> Variant:
    return _with_bands if bands else None


def _with_bands(
    underlay: list[Mark],
    curve: CurveOnGrid,
    drawn_bands: ConfidenceBands,
    y_axis: Axis,
    level: float,
) -> list[Mark]:
    wide, narrow = np.clip([drawn_bands.simultaneous, drawn_bands.pointwise], *far_beyond(y_axis))
    name = f"{level:g}% confidence band"
    return [
        *underlay,
        Band(theme.WIDE_BAND, *closed_band(curve.x, *wide), label=f"{name} (whole curve)"),
        Band(theme.BAND, *closed_band(curve.x, *narrow), label=f"{name} (each x)"),
    ]


def band_reading(bands: bool, allows_for_bias: bool) -> str:
    return "The bands do not allow for smoothing bias." if bands and not allows_for_bias else ""


def assumptions(assumptions: str, bands: bool, noise_methods: str, band_methods: str) -> str:
    return f"{noise_methods} {band_methods}" if bands else assumptions
