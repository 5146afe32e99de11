"""One row dragged away: the plain fit follows it, and the robust fit lets it go."""

from collections.abc import Mapping
from dataclasses import replace

from .... import engine
from ....engine import Fit
from ....engine.errors import counted
from ....engine.smoothers.local_smoother import LocalSmoother
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_significant
from ...core.lab import Fields
from ...core.named_views import NamedView
from ...core.settings import serialize
from ...core.view import View
from ...plots import theme
from ...plots.arranging import drawn_rows, point_look, rows_label
from ...plots.marks import Axis, Edits, Line, Plot, Points, Segments, limits
from .core import LocalCore

_FORMULA = (
    r"w_i \leftarrow w_i \big(1 - u_i^2\big)_+^2, \quad "
    r"u_i = \dfrac{r_i}{6 \operatorname{median} |r|}"
)


@cached_on("plain_fit", "robust_passes", "moved_response")
def moved_fits(lab: LocalCore) -> tuple[Fit, Fit]:
    """Plain and robust, with the row moved."""
    sample, y = lab.pairs.sample, lab.moved_response
    robust = engine.robust_fit(lab.local_family, sample, sample.as_given(y), lab.robust_passes)
    return Fit(lab.plain_fit.smoother, y), robust


@cached_on("pairs", "tuned", "robust_passes")
def _robust_before(lab: LocalCore) -> Fit:
    passes = lab.robust_passes
    return engine.robust_fit(lab.local_family, lab.pairs.sample, lab.pairs.y.values, passes)


def _trust(lab: LocalCore) -> engine.arrays.Floats:
    assert isinstance(smoother := moved_fits(lab)[1].smoother, LocalSmoother)
    return smoother.trust


def _moves(lab: LocalCore) -> tuple[float, float]:
    """How far the plain and the robust fit follow the row."""
    (plain, robust), row = moved_fits(lab), lab.moved_row
    return (
        plain.fitted[row] - lab.result.fitted[row],
        robust.fitted[row] - _robust_before(lab).fitted[row],
    )


def _draw(lab: LocalCore) -> View:
    (plain, robust), sample, row, reach = (
        moved_fits(lab),
        lab.pairs.sample,
        lab.moved_row,
        lab.moved_dial(),
    )
    at, drawn, x = lab.curve.x, drawn_rows(sample.n), sample.x[row]
    given = lab.row_numbers()

    def dragged(index: int, _: float, y: float) -> Fields:
        to = round(min(max(y, reach.low), reach.high), reach.decimals)
        row = given[drawn[min(max(index, 0), len(drawn) - 1)]]
        return {"moved_to": [serialize(to)], "moved": [str(row)]}

    look = point_look(len(drawn))
    marks = [
        Segments(theme.KNOT, x, lab.pairs.response[row], x, plain.y[row]),
        Points(
            theme.DATA,
            sample.x[drawn],
            plain.y[drawn],
            *look,
            label=rows_label(sample.n),
            draggable=True,
        ),
        Line(theme.RIVAL, at, plain.predict(at), label="Plain"),
        Line(theme.ESTIMATE, at, robust.predict(at), label="Robust"),
        Points(theme.PICKED, x, plain.y[row], size=15),
    ]
    y = replace(
        lab.y_axis(), low=reach.low, high=reach.high + 0.04 * (reach.high - reach.low), fixed=True
    )
    trust = [
        Points(theme.DATA, sample.x[drawn], _trust(lab)[drawn], *look),
        Points(theme.PICKED, x, _trust(lab)[row], size=13),
    ]
    pulls = plain.predict(at) - lab.curve.y, robust.predict(at) - _robust_before(lab).predict(at)
    pull = [Line(theme.RIVAL, at, pulls[0]), Line(theme.ESTIMATE, at, pulls[1])]
    plots = [
        Plot("fit", "Drag any point up or down", lab.x_axis(), y, marks, edits=Edits(dragged)),
        Plot(
            "pull", "What the move changes", lab.x_axis(), Axis("Change", *limits(0, *pulls)), pull
        ),
        Plot(
            "trust",
            "How much the robust fit trusts each row",
            lab.x_axis(),
            Axis("Weight", -0.1, 1.1, fixed=True),
            trust,
        ),
    ]
    moves = _moves(lab)
    reading = (
        f"Moving row {given[row]:,} by {format_significant(plain.y[row] - lab.pairs.response[row])} moves "
        f"the plain fit there by {format_significant(moves[0])}. "
    )
    if lab.robust_passes:
        reading += (
            f"After {counted(lab.robust_passes, 'robustness refit')} the row has a weight of "
            f"{format_decimal(_trust(lab)[row])}, and the robust fit moves by {format_significant(moves[1], 2)}."
        )
    else:
        reading += "With no robustness passes, the robust fit is the plain one."
    return View(plots, '"fit fit" 8fr "pull trust" 5fr / 1fr 1fr', reading, _FORMULA)


def _numbers(lab: LocalCore) -> Mapping[str, object]:
    (plain, robust), at = moved_fits(lab), lab.curve.x
    return {
        "moved": {
            "plain": plain.predict(at),
            "robust": robust.predict(at),
            "trust": _trust(lab)[lab.moved_row],
            "plain_change": _moves(lab)[0],
            "robust_change": _moves(lab)[1],
        }
    }


VIEW = NamedView(
    "Robustness",
    "Least squares chases a stray row; refits that distrust large residuals let it go.",
    ("moved", "moved_to"),
    _draw,
    _numbers,
)
