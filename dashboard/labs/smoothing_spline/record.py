"""The smoothing spline, for export."""

from collections.abc import Sequence

import numpy as np

from ...core.record import ExportedTable
from ...shared.smoothers.record import smoother_record
from ...shared.smoothers.record.fitting import (
    CURVE,
    fit_by_row,
    fit_lines,
    fit_methods,
    fit_steps,
)
from ...shared.smoothers.record.parts import Part, Steps, as_y, wider_grid_code, x_column
from . import eigen, posterior, widths
from .core import SmoothingSplineCore


def _code(lab: SmoothingSplineCore) -> Steps:
    return fit_steps(lab, [*fit_lines(lab), CURVE])


def _criterion_code(lab: SmoothingSplineCore) -> Steps:
    lines = [] if lab.rule else ["tuning = model.tune(family, 'auto')"]
    gcv = "tuning" if lab.rule == "gcv" else "by_gcv"
    lines += [] if lab.rule == "gcv" else ["by_gcv = model.tune(family, 'gcv')"]

    def best(name: str, score: str) -> dict[str, str]:
        return {"lam": f"{name}.best.lam", "df": f"{name}.best_df", score: f"{name}.score"}

    return Steps(
        lines, {"best_by_criterion": best("tuning", "score"), "best_by_gcv": best(gcv, "gcv")}
    )


def _objective_methods(_: SmoothingSplineCore) -> str:
    return "The misfit and the penalty were each traced across the range of λ."


def _objective_code(_: SmoothingSplineCore) -> Steps:
    lines = [
        "objective = engine.Objective.of(fit)",
        "weighted, working = model.working",
        "lams = family.swept(weighted)",
        "sweep = engine.objective(family, weighted, weighted.as_given(working), lams)",
    ]
    found = {name: f"objective.{name}[0]" for name in ("roughness", "penalty")}
    curve = {name: f"sweep.{name}" for name in ("lam", "rss", "roughness")}
    return Steps(lines, {**found, "objective_curve": curve})


def _eigen_methods(lab: SmoothingSplineCore) -> str:
    sample = lab.pairs.sample
    pooled = f", with x pooled into {len(sample.cells):,} cells"
    return (
        f"The {len(eigen.eigenbasis_of(lab).roughness)} smoothest eigenvectors of S (the "
        f"Demmler-Reinsch basis) were found{pooled * (len(sample.cells) < len(sample.values))}. "
        "Each had the eigenvalue 1 / (1 + λ d), where d was its roughness."
    )


def _eigen_code(_: SmoothingSplineCore) -> Steps:
    return Steps(
        ["basis = engine.eigenbasis(family, fit.smoother.sample)"],
        {
            "eigenvalues": "basis.eigenvalues(family.lam)",
            "eigenvector_roughness": "basis.roughness",
        },
    )


def _eigen_tables(lab: SmoothingSplineCore) -> Sequence[ExportedTable]:
    basis = eigen.eigenbasis_of(lab)
    values = [
        ("Eigenvector", np.arange(1, len(basis.roughness) + 1)),
        ("Eigenvalue", basis.eigenvalues(lab.tuned.value)),
        ("Roughness d", basis.roughness),
    ]
    vectors = [(f"Eigenvector {k}", vector) for k, vector in enumerate(basis.vectors, start=1)]
    return [
        ExportedTable("eigenvalues", "Eigenvalues of the smoother matrix", values),
        ExportedTable(
            "eigenvectors",
            "Eigenvectors, each with a mean square of 1",
            [x_column(lab, basis.x), *vectors],
        ),
    ]


def _widths_methods(lab: SmoothingSplineCore) -> str:
    count = "Σw" if lab.has_weights else "n"
    return (
        f"At {widths.POINTS} evenly spaced points, the equivalent kernel’s half-width was measured "
        f"at half its height there. It was compared with Silverman’s 1.43 (λ / ({count} "
        "p(x)))^(1/4), where p was a Gaussian kernel estimate of the density of x, with "
        "Silverman’s bandwidth."
    ) + (
        f" It was measured again at the same λ, with one row in {widths.KEPT_ONE_IN} kept of the "
        "half with the larger x."
    ) * bool(widths.thinned_widths(lab))


def _widths_code(lab: SmoothingSplineCore) -> Steps:
    lines = [
        f"at = np.linspace(*sample.extent.bulk, {widths.POINTS})",
        "widths = engine.kernel_widths(fit.smoother, at)",
    ]
    found = {"x": "at", "measured": "widths.measured", "predicted": "widths.predicted"}
    if widths.thinned_widths(lab):
        lines += [
            "weighted = fit.smoother.sample",
            "left, right = np.split(weighted.order, [sample.n // 2])",
            f"thinned = weighted.subset(np.append(left, right[::-{widths.KEPT_ONE_IN}]))",
        ]
        found["thinned"] = "engine.kernel_widths(family.on(thinned), at).measured"
    return Steps(lines, {"half_widths": found})


def _widths_tables(lab: SmoothingSplineCore) -> Sequence[ExportedTable]:
    found = widths.widths_of(lab)
    columns = [
        x_column(lab, found.at),
        ("Measured", found.measured),
        ("From the density", found.predicted),
    ]
    if thinned := widths.thinned_widths(lab):
        columns.append(("With the right half thinned", thinned.measured))
    unit = ", in days" * lab.pairs.x.is_date
    return [ExportedTable("half_widths", f"Half-widths of the equivalent kernel{unit}", columns)]


def _posterior_methods(_: SmoothingSplineCore) -> str:
    return (
        "The fit was read as a posterior mean, under a prior of any line plus integrated Brownian "
        "motion with variance σ² / λ, and independent noise with σ² = RSS / (n − df). The band was "
        f"± 2 posterior sd, and {posterior.DRAWS} curves were drawn from the posterior."
    )


def _posterior_code(lab: SmoothingSplineCore) -> Steps:
    lines = [
        *wider_grid_code(lab, posterior.BEYOND, posterior.POINTS),
        f"posterior = engine.posterior(fit, at, draws={posterior.DRAWS}, seed=0)",
    ]
    found = {name: f"posterior.{name}" for name in ("mean", "sd", "draws")}
    return Steps(lines, {"posterior": {"x": "posterior.at"} | found})


def _posterior_tables(lab: SmoothingSplineCore) -> Sequence[ExportedTable]:
    found = posterior.posterior_of(lab)
    draws = [(f"Draw {k}", as_y(lab, draw)) for k, draw in enumerate(found.draws, start=1)]
    columns = [x_column(lab, found.at), ("Mean", as_y(lab, found.mean)), ("sd", found.sd), *draws]
    return [ExportedTable("posterior", lab.on_link_scale("The posterior of the curve"), columns)]


RECORD = smoother_record(
    Part(fit_methods, _code, by_row=fit_by_row),
    {
        "fit": Part(code=_criterion_code),
        "objective": Part(_objective_methods, _objective_code),
        "eigen": Part(_eigen_methods, _eigen_code, _eigen_tables),
        "widths": Part(_widths_methods, _widths_code, _widths_tables),
        "posterior": Part(_posterior_methods, _posterior_code, _posterior_tables),
    },
)
