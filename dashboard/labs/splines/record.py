"""Regression splines, for export."""

from collections.abc import Sequence

import numpy as np

from ....engine.errors import listed
from ....engine.smoothers.spline_anatomy import MOST_DESIGN_ROWS
from ...core.record import Code, Columns, ExportedTable, literal
from ...shared.smoothers.record import smoother_record
from ...shared.smoothers.record.families import family_code
from ...shared.smoothers.record.fitting import fit_by_row, fit_lines, fit_methods, fit_steps
from ...shared.smoothers.record.parts import Part, Steps, as_y, wider_grid_code, x_column, x_words
from .bases import basis_qualities
from .beyond import BEYOND, POINTS, rival_curves, rival_families
from .core import SplinesCore

_MOST_KNOTS_NAMED = 12


def _methods(lab: SplinesCore) -> str:
    knots, said = lab.smoother.knots, []
    if len(knots) < lab.tuned.value:
        said.append(f"Knots that coincided were merged, which left {len(knots)}.")
    if len(knots) and (lab.positions or len(knots) <= _MOST_KNOTS_NAMED):
        subject = "The knots were" if len(knots) > 1 else "The knot was"
        how = " placed by hand" * bool(lab.positions)
        said.append(f"{subject}{how} at {listed([x_words(lab, knot) for knot in knots])}.")
    return fit_methods(lab, " ".join(said))


def _code(lab: SplinesCore) -> Steps:
    lines = [*fit_lines(lab), "curve = engine.trace(fit, corners=fit.smoother.knots)"]
    coefficients = "fit.smoother.coefficients(fit.y)"
    return fit_steps(lab, lines, knots="fit.smoother.knots", coefficients=coefficients)


def _tables(lab: SplinesCore) -> Sequence[ExportedTable]:
    knots, coefficients = lab.smoother.knots, lab.smoother.coefficients(lab.result.y)
    columns: Columns = [("Function", _functions(lab)), ("Coefficient", coefficients)]
    places = [("Knot", np.arange(1, len(knots) + 1)), x_column(lab, knots)]
    return [
        ExportedTable("coefficients", "The coefficients of the basis functions", columns),
        *[ExportedTable("knots", "The interior knots", places)] * bool(len(knots)),
    ]


def _functions(lab: SplinesCore) -> list[str]:
    family, knots = lab.tuned, len(lab.smoother.knots)
    if family.basis != "power":
        name = "Natural spline" if family.basis == "natural" else "B-spline"
        return [f"{name} {j + 1}" for j in range(family.free_parameters(knots))]
    powers = range(family.degree + 1)
    return [f"x^{power}" for power in powers] + [
        f"(x − knot {k + 1})^{power}, from that knot on"
        for k in range(knots)
        for power in powers[family.constraints_per_knot :]
    ]


def _bases_methods(lab: SplinesCore) -> str:
    some = f", on {MOST_DESIGN_ROWS:,} rows evenly spaced in rank"
    return (
        "Each basis on these knots was judged by its design matrix"
        f"{some * (lab.pairs.sample.n > MOST_DESIGN_ROWS)}: by its condition number, with columns "
        "scaled to a length of 1, its share of zeros, and the correlations between its columns."
    )


def _bases_code(lab: SplinesCore) -> Steps:
    other = family_code(lab.base, knots=Code("knots"), basis=Code("basis"))
    lines = [
        "knots, bases = tuple(fit.smoother.knots), {}",
        f"for basis in {literal(list(basis_qualities(lab)))}:",
        f"    other = {other}".replace("\n", "\n    "),
        "    quality = engine.basis_quality(other.on(fit.smoother.sample))",
        "    bases[basis] = vars(quality) | {'largest_correlation': quality.largest_correlation}",
    ]
    return Steps(lines, {"bases": "bases"})


def _beyond_methods(lab: SplinesCore) -> str:
    rivals = [f"a {name.lower()}" for name in list(rival_curves(lab))[1:]]
    others = f", beside {listed(rivals)} at the nearest df" * bool(rivals)
    return (
        f"The fit was extended by {BEYOND:.0%} of the range of x past each end{others}. Standard "
        "deviations were in units of σ, for independent noise."
    )


def _beyond_code(lab: SplinesCore) -> Steps:
    own, spline, polynomial = rival_families(lab)
    other = family_code(rival_families(lab)[spline])
    rivals = {
        own: f"{literal(own)}: fit",
        spline: f"{literal(spline)}: model.fit(spline)",
        polynomial: "f'Polynomial of degree {polynomial.degree}': model.fit(polynomial)",
    }
    lines = [
        *wider_grid_code(lab, BEYOND, POINTS),
        f"spline = {other}.with_df(sample, fit.df)",
        "polynomial = engine.GlobalPolynomial().with_df(sample, fit.df)",
        "rivals = {",
        *(f"    {rivals[name]}," for name in rival_curves(lab)),
        "}",
        "beyond = {",
        "    name: {'fit': each.mean(at), 'sd_in_sigmas': each.standard_error(at, sigma=1)}",
        "    for name, each in rivals.items()",
        "}",
    ]
    return Steps(lines, {"beyond": "{'x': at} | beyond"})


def _beyond_tables(lab: SplinesCore) -> Sequence[ExportedTable]:
    columns = [x_column(lab, lab.wider_grid(BEYOND, POINTS))]
    for name, (curve, sd) in rival_curves(lab).items():
        columns += [(f"{name}: fit", as_y(lab, curve)), (f"{name}: sd in σ", sd)]
    return [ExportedTable("beyond", "Each fit past the ends of the data", columns)]


RECORD = smoother_record(
    Part(_methods, _code, _tables, fit_by_row),
    {
        "bases": Part(_bases_methods, _bases_code),
        "beyond": Part(_beyond_methods, _beyond_code, _beyond_tables),
    },
)
