"""Principal components in the words of a paper."""

from ....engine.components.digits import ALL_DIGITS
from ....engine.errors import counted
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import dates_said, named, paragraph
from ...shared.multivariate.record import box_said, parallel_said, rotation_said
from . import counting, digits, kernel
from .core import PcaCore

_SHAPES = {"rings": "two concentric rings", "roll": "a Swiss roll, a rolled sheet in three columns"}


def methods(lab: PcaCore) -> str:
    match lab.show:
        case "idea":
            return _idea(lab)
        case "kernel":
            return _kernel(lab)
        case "digits":
            return _digits(lab)
    whole, kept, box = lab.decomposition, lab.result, lab.box
    return paragraph(
        _decomposition(lab, list(lab.columns)),
        f"Of the {counted(whole.count, 'component')}, {kept.count} "
        f"{'was' if kept.count == 1 else 'were'} kept, with {format_percent(kept.share)} of the total "
        "variance. Loadings were the correlations of the columns with the scores, and each "
        "component’s scores had its eigenvalue as their variance.",
        _rotation(lab) if lab.rotated else "",
        _rules(lab) if lab.show == "count" else "",
        _biplot(lab) if lab.show == "scores" and lab.arrows else "",
        box_said(box, lab.picked, lab.name_of(box.across), lab.name_of(box.up)) if box else "",
        "The columns were rebuilt from the kept components in their own units, and each one’s "
        "error was the root mean square (divisor n) of its differences from the data."
        * (lab.show == "rebuild"),
    )


def _decomposition(lab: PcaCore, names: list[str]) -> str:
    matrix, columns = (
        ("correlation", "standardised") if lab.standardize else ("covariance", "centred")
    )
    return paragraph(
        f"Principal components of the {matrix} matrix of {named(names)} were found by the singular "
        f"value decomposition of the {columns} columns.",
        dates_said(lab.table, names),
        "Variances had the divisor n − 1. Components were ordered by variance, and each was signed "
        "so that the largest entry of its unit direction was positive.",
    )


def _rotation(lab: PcaCore) -> str:
    assert lab.rotated
    how = rotation_said(lab.rotation, kaiser=lab.rotation != "oblimin")
    shown = "loadings" if lab.rotated.oblique is None else "pattern coefficients"
    return (
        f"The first {lab.turned} directions, each times its component’s sd, were then rotated by "
        f"{how}. They were ordered by their summed squares, each with a positive sum of loadings. "
        f"Their {shown} were given for standardised columns, and their scores had a "
        "variance of 1."
    )


def _rules(lab: PcaCore) -> str:
    counts = {rule: count or "none" for rule, count in counting.counts_by_rule(lab).items()}
    sds = " Those columns were given the observed sds." * (not lab.standardize)
    return (
        f"Four rules for their number were compared. Reaching {lab.threshold:g}% of the variance "
        f"took {counts['share']}. Kaiser’s rule, of eigenvalues above "
        f"{'1' if lab.standardize else 'the columns’ mean variance'}, kept {counts['kaiser']}. "
        f"{parallel_said(counting.parallel(lab))} kept {counts['parallel']}.{sds} Cross-validation "
        f"in {counting.cell_errors(lab).folds} folds, which predicted each cell of a held-out row "
        f"from the row’s other cells (the eigenvector method), kept {counts['held_out']}; rows "
        "were "
        "dealt to the folds in the order of their first score."
    )


def _biplot(lab: PcaCore) -> str:
    arrows = (
        "the weights that rebuild the columns from them" if lab.rotated else "the unit directions"
    )
    return f"The biplot showed the scores as points, and {arrows} as arrows, all stretched alike."


def _idea(lab: PcaCore) -> str:
    return paragraph(
        _decomposition(lab, [lab.x, lab.y]),
        f"The rows were also projected on a line through their mean, {format_decimal(lab.angle, 1)}° "
        f"anticlockwise from the axis of {named([lab.x])}, which split their variance into a part "
        "along the line and a residual.",
    )


def _kernel(lab: PcaCore) -> str:
    used, taken = lab.rows().used, len(kernel.sampled(lab).rows)
    if lab.kernel == "gaussian":
        how = (
            f"a Gaussian kernel, exp(−d² / 2w²), with w at {lab.width:g} times the median distance "
            "between distinct rows"
        )
    else:
        how = (
            "the kernel −d² / 2, as in Isomap, where d was the shortest path through links from "
            f"each row to its {min(lab.neighbors, taken - 1)} nearest, and those of the minimum "
            "spanning tree"
        )
    return paragraph(
        _decomposition(lab, list(lab.columns))
        if lab.shape == "table"
        else f"The {used} rows were simulated, with a fixed seed, on "
        f"{_SHAPES[lab.shape]}. Principal components of their covariance matrix were found.",
        f"Kernel PCA of the same columns used {how}.",
        f"It took {taken} of the rows, evenly spaced in the order of their first linear score."
        * (taken < used),
        "The kernel matrix was doubly centred, and the scores were its first two eigenvectors, "
        "each times the root of its eigenvalue.",
        ""
        if lab.shape == "table"
        else "Each method was judged by the squared correlation of its first score with "
        f"{kernel.HIDDEN[lab.shape]}.",
    )


def _digits(lab: PcaCore) -> str:
    count = min(lab.rows().used, digits.MOST_ROWS)
    return paragraph(
        f"An offset of {format_significant(lab.offset)} was added to {named([lab.focus])} in "
        f"{'those' if count == lab.rows().used else f'the first {count} of those'} rows.",
        dates_said(lab.table, [lab.focus]),
        "Its variance (divisor n − 1) was computed in double precision in three ways: from raw "
        "sums and sums of squares (naive), from those sums after the first value was subtracted "
        "(shifted), and from deviations about the mean (two-pass). Correct digits were −log₁₀ of "
        f"the relative error, from 0 to {ALL_DIGITS:g}, against the variance of the stored values "
        "in exact rational arithmetic.",
    )
