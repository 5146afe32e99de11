"""Principal components as a user of the engine would write them."""

from collections.abc import Sequence
from typing import Any

from ....engine.components.kernel_pca import MOST_ROWS
from ...core.record import literal, results
from ...shared.multivariate.record import box_code, row_numbers_code
from . import digits, kernel
from .core import PcaCore


def code(lab: PcaCore) -> Sequence[str]:
    own = {"idea": _idea, "count": _counting, "kernel": _kernel, "digits": _digits}
    return own.get(lab.show, _kept)(lab)


def _decomposed(lab: PcaCore, names: Sequence[str]) -> list[str]:
    return [
        f"columns = {literal(names)}",
        f"pca = engine.pca(table.matrix(columns), columns, standardize={lab.standardize})",
    ]


def _kept(lab: PcaCore) -> list[str]:
    lines = [*_decomposed(lab, lab.columns), f"kept = pca.keep({lab.components})"]
    found: dict[str, Any] = {
        "columns": "pca.names",
        "eigenvalues": "pca.variances",
        "shares": "pca.shares",
        "kept_share": "kept.share",
        "column_shares": "kept.column_shares",
        "directions": "pca.directions[:, : kept.count]",
        "correlations": "pca.correlations[:, : kept.count]",
        "scores": "pca.scores[:, : kept.count]",
    }
    if lab.rotated:
        lines += [
            f"rotated = engine.rotated(pca.loadings({lab.turned}), {literal(lab.rotation)})",
            "rotated_scores = pca.rotated_scores(rotated)",
        ]
        found["rotated"] = {
            "loadings": "rotated.standardised.matrix",
            "component_correlations": "rotated.phi",
            "shares": "rotated.shares_of_total",
            "scores": "rotated_scores",
        }
    elif lab.show == "loadings":
        found["cosine_gap"] = f"pca.cosine_gap({lab.across}, {lab.up})"
    if lab.show == "rebuild":
        found["reconstruction_sse"] = "kept.reconstruction_sse"
        found |= {"column_errors": "kept.column_errors", "rebuilt": "pca.rebuilt(kept.count)"}
    if box := lab.box:
        across, up = (
            f"{'rotated_scores' if k <= lab.turned else 'pca.scores'}[:, {k - 1}]"
            for k in (box.across, box.up)
        )
        lines += box_code(box, across, up)
        found["picked_rows"] = row_numbers_code("pca", "picked")
        if lab.picked.any():
            found["picked_profile"] = "pca.mean_profile(picked)"
    return [*lines, results(**found)]


def _counting(lab: PcaCore) -> list[str]:
    sds = "" if lab.standardize else ", pca.sds"
    return [
        *_decomposed(lab, lab.columns),
        f"parallel = engine.parallel_analysis(pca.variances, pca.rows.used, len(columns){sds})",
        "errors = engine.held_out_cells(pca)",
        results(
            counts={
                "share": f"pca.needed_for({literal(lab.threshold)} / 100)",
                "kaiser": "pca.above_average",
                "parallel": "parallel.count",
                "held_out": "errors.best",
            },
            eigenvalues="pca.variances",
            cumulative_shares="pca.cumulative_shares",
            kept_share=f"pca.keep({lab.components}).share",
            by_chance="parallel.by_chance",
            held_out_errors="errors.held_out",
            whole_row_errors="errors.own_row",
        ),
    ]


def _idea(lab: PcaCore) -> list[str]:
    return [
        *_decomposed(lab, [lab.x, lab.y]),
        f"split = engine.projection(pca, degrees={literal(lab.angle)})",
        results(
            projected_variance="split.along[0]",
            residual_variance="split.across[0]",
            first_component_angle="engine.first_angle(pca)",
            eigenvalues="pca.variances",
        ),
    ]


def _kernel(lab: PcaCore) -> list[str]:
    found: dict[str, Any] = {
        "pca_shares": "pca.shares",
        "shares": "curved.shares",
        "scores": "curved.scores",
    }
    if lab.shape == "table":
        lines = _decomposed(lab, lab.columns)
        found["rows"] = row_numbers_code("pca", "sample.rows")
    else:
        shape = "rings" if lab.shape == "rings" else "swiss_roll"
        lines = [
            f"points, hidden = engine.{shape}({MOST_ROWS}, seed={kernel.SEED})",
            "pca = engine.pca(points, standardize=False)",
        ]
        found["explained"] = {
            "pca": "engine.explained(pca.scores, hidden)",
            "kernel": "engine.explained(curved.scores, hidden[sample.rows])",
        }
    reach = (
        f"width={literal(lab.width)}" if lab.kernel == "gaussian" else f"neighbours={lab.neighbors}"
    )
    lines += ["sample = engine.KernelSample(pca)", f"curved = sample.{lab.kernel}({reach})"]
    return [*lines, results(**found)]


def _digits(lab: PcaCore) -> list[str]:
    return [
        f"columns = {literal(lab.columns)}",
        "complete = ~np.isnan(table.matrix(columns)).any(axis=1)",
        f"values = table.column({literal(lab.focus)}).values[complete][:{digits.MOST_ROWS}]",
        f"digits = engine.digits_kept(values, offset={literal(lab.offset)})",
        results(exact="digits.exact", found="digits.found", correct="digits.correct"),
    ]
