"""The joint density as regions that hold stated shares, with its marginals."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import Density
from ....engine.errors import quoted
from ...core.brush import XY, box_mark, boxing
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_distance, format_percent
from ...core.named_views import NamedView
from ...core.report import along
from ...core.view import View
from ...plots import theme
from ...plots.arranging import shortened
from ...plots.contours import area
from ...plots.marks import Axis, Band, Edits, Line, Mark, Plot, Region, from_zero
from .core import JointCore
from .support import scale_note, support_said

_FORMULA = (
    r"\hat f(\mathbf{x}) = \dfrac1n \displaystyle\sum_i N(\mathbf{x};\, \mathbf{x}_i, H) "
    r"\qquad H = h^2 "
)
_SHAPES = {
    "full": r"\begin{pmatrix} s_x^2 & s_{xy} \\ s_{xy} & s_y^2 \end{pmatrix}",
    "product": r"\begin{pmatrix} s_x^2 & 0 \\ 0 & s_y^2 \end{pmatrix}",
}


@cached_on("result")
def marginals_of(lab: JointCore) -> tuple[Density, Density]:
    return lab.result.marginal(0), lab.result.marginal(1)


def _draw(lab: JointCore) -> View:
    estimate, (x, y), (across, up) = lab.result, lab.axes(), marginals_of(lab)
    marks: list[Mark] = [
        Region(role, *area(curves), label=f"{100 * share:g}%")
        for role, curves, share in zip(theme.SHADES, lab.contours, lab.shares, strict=True)
    ]
    marks += [
        box_mark(lab.brush, XY),
        lab.points,
        Line(
            theme.PROBE,
            *engine.kernel_ellipse(estimate, _corner(lab, x, y)).T,
            label="One kernel, to 1 sd",
        ),
    ]
    top = [
        Band(theme.ESTIMATE, across.grid, 0, across.curve),
        Line(theme.ESTIMATE, across.grid, across.curve),
    ]
    ends = np.r_[0, : len(up.grid), -1, 0]
    side = [
        Region(theme.ESTIMATE, np.pad(up.curve, (1, 2)), up.grid[ends]),
        Line(theme.ESTIMATE, up.curve, up.grid),
    ]
    plots = [
        Plot(
            "joint",
            "Regions of highest density",
            x,
            y,
            marks,
            edits=Edits(brushed=boxing(XY, x, y)),
        ),
        Plot(
            "top",
            f"Marginal of {shortened(lab.x, 60)}",
            _bare(x),
            Axis("Density", *from_zero(across.curve), ticks=()),
            top,
        ),
        Plot(
            "side", "Marginal of y", Axis("Density", *from_zero(up.curve), ticks=()), _bare(y), side
        ),
    ]
    sds = (
        f"{format_distance(sd, c)} in {quoted(c.name)}"
        for sd, c in zip(estimate.sds, lab.columns, strict=True)
    )
    slant = (
        f", with a correlation of {format_decimal(estimate.correlation[0, 1])}"
        if lab.form == "full"
        else ""
    )
    bump = "A bump at the median" if lab.logged else "Each observation’s bump"
    reading = (
        f"{bump} has an sd of {' and of '.join(sds)}{slant}. "
        f"The shaded area holds {lab.share:g}% of the estimate’s probability"
    )
    far = lab.surface.outlier_shares[0]
    reading += f", less {format_percent(far)} that lies around outliers." if far > 0.002 else "."
    reading += support_said(lab)
    return View(
        plots,
        '"top ." 2fr "joint side" 9fr / 13fr 2fr',
        reading,
        _FORMULA + _SHAPES[lab.form] + scale_note(lab),
    )


def _bare(axis: Axis) -> Axis:
    return replace(axis, label="", ticks=())


def _corner(lab: JointCore, x: Axis, y: Axis) -> list[float]:
    """A place for the kernel's picture: an upper corner, on the side that the rows slant from.

    Along a log scale it is the median, since only there has the kernel the sd that is stated.
    """
    share = 0.1 if _rises(lab) else 0.9
    corner = x.low + share * (x.high - x.low), y.low + 0.85 * (y.high - y.low)
    return [s.log.median if s.log else at for s, at in zip(lab.supports, corner, strict=True)]


@cached_on("cloud")
def _rises(lab: JointCore) -> bool:
    beyond = lab.cloud.values > lab.cloud.centre
    return bool((beyond[:, 0] == beyond[:, 1]).mean() >= 0.5)


def _numbers(lab: JointCore) -> Mapping[str, object]:
    surface = lab.surface
    contours = [
        {"share": share, "density": level, "curves": [{"x": c[:, 0], "y": c[:, 1]} for c in curves]}
        for share, level, curves in zip(surface.shares, surface.levels, lab.contours, strict=True)
    ]
    marginals = {
        axis: along(column, marginal.grid) | {"density": marginal.curve}
        for axis, column, marginal in zip("xy", lab.columns, marginals_of(lab), strict=True)
    }
    return {"contours": contours, "marginals": marginals}


VIEW = NamedView(
    "Contours",
    "In the plane each row adds a small hill, and their sum is read like a map.",
    ("share", "brush"),
    _draw,
    _numbers,
    lambda lab: lab.surface.notices,
)
