"""The density of one column, for export: its tables and its values by row."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ....engine import CV_RULES, RULES, Density
from ....engine.arrays import Floats
from ...core.record import Columns, ExportedTable, Record, in_units
from . import estimate, groups, histogram, price, repeats
from .core import DensityCore
from .methods import methods
from .script import code


def _tables(lab: DensityCore) -> Sequence[ExportedTable]:
    errors = [_error_along_x, _error_against_h]
    beside = errors if lab.truth and not lab.grouping else [_quantiles]
    of_view = {
        "estimate": [_curve, _peaks, *beside],
        "histogram": [_curve, _bins],
        "kernels": [_curve],
        "bias": errors,
        "choosing": [_curve, _criteria],
        "repeats": [_choices, _error_against_h],
        "price": [_prices],
    }
    return [table(lab) for table in of_view[lab.show]]


def _unit(lab: DensityCore) -> str:
    return "Density per day" if lab.x_column.is_date else "Density"


def _estimates(lab: DensityCore) -> Mapping[str, Density]:
    return groups.estimates_of(lab) if lab.grouping else {"": lab.result}


def _group_column(lab: DensityCore, parts: Sequence[Floats]) -> Columns:
    """For a table that has each group's part under the last one's."""
    labels = np.repeat(list(_estimates(lab)), [len(part) for part in parts])
    return [(lab.group, labels)] if lab.grouping else []


def _heights(lab: DensityCore, places: Sequence[Floats]) -> Columns:
    """Each estimate at its own places."""
    estimates, at = _estimates(lab).values(), np.concatenate(places)
    heights = [density(part) for density, part in zip(estimates, places, strict=True)]
    columns = _group_column(lab, places)
    columns += [(lab.x, in_units(lab.x_column, at)), (_unit(lab), np.concatenate(heights))]
    if lab.grouping and lab.by_size:
        shares = [density.sample.share_of(lab.sample) for density in estimates]
        scaled = [share * part for share, part in zip(shares, heights, strict=True)]
        columns.append(("Times the group’s share", np.concatenate(scaled)))
    return [*columns, ("True density", lab.truth(at))] if lab.truth else columns


def _curve(lab: DensityCore) -> ExportedTable:
    grids = [density.grid for density in _estimates(lab).values()]
    return ExportedTable("density", "The estimated density", _heights(lab, grids))


def _peaks(lab: DensityCore) -> ExportedTable:
    modes = [density.modes for density in _estimates(lab).values()]
    return ExportedTable("peaks", "The peaks of the estimated density", _heights(lab, modes))


def _quantiles(lab: DensityCore) -> ExportedTable:
    parts = groups.quantiles_of(lab) if lab.grouping else [estimate.quantiles_of(lab)]
    normal, observed, line = np.hstack([(p.normal, p.observed, p.line) for p in parts])
    columns = _group_column(lab, [part.normal for part in parts]) + [
        ("Standard normal quantile", normal),
        (lab.x, in_units(lab.x_column, observed)),
        ("Line through the quartiles", in_units(lab.x_column, line)),
    ]
    return ExportedTable("quantiles", "The points of the normal QQ plot", columns)


def _bins(lab: DensityCore) -> ExportedTable:
    bins = histogram.bins_of(lab)
    columns: Columns = [
        ("From", in_units(lab.x_column, bins.edges[:-1])),
        ("To below", in_units(lab.x_column, bins.edges[1:])),
        ("Rows", bins.counts),
        (_unit(lab), bins.density),
    ]
    return ExportedTable("bins", "The histogram’s bins", columns)


def _error_along_x(lab: DensityCore) -> ExportedTable:
    local = lab.risk[0]
    columns: Columns = [
        (lab.x, local.at),
        ("True density", local.truth),
        ("Mean of the estimate", local.mean),
        ("Mean less 1 sd", local.band[0]),
        ("Mean plus 1 sd", local.band[1]),
        ("Bias", local.bias),
        ("Variance", local.variance),
        ("Mean squared error", local.mse),
        ("Asymptotic bias", local.asymptotic_bias),
        ("Asymptotic variance", local.asymptotic_variance),
    ]
    return ExportedTable("error", "The exact error along x", columns)


def _error_against_h(lab: DensityCore) -> ExportedTable:
    sweep = lab.risk_sweep
    columns: Columns = [
        ("h", sweep.bandwidths),
        ("Integrated squared bias", sweep.squared_bias),
        ("Integrated variance", sweep.variance),
        ("MISE", sweep.mise),
        ("AMISE", sweep.amise),
    ]
    return ExportedTable("mise", "The exact error against h", columns)


def _criteria(lab: DensityCore) -> ExportedTable:
    searches = {RULES[rule]: search for rule in CV_RULES if (search := lab.choice(rule).search)}
    grid, scores = np.hstack([(search.grid, search.scores) for search in searches.values()])
    columns: Columns = [
        ("Criterion", [title for title, search in searches.items() for _ in search.grid]),
        ("h in days" if lab.x_column.is_date else "h", grid),
        ("Score", scores),
    ]
    return ExportedTable("criteria", "The cross-validation criteria against h", columns)


def _choices(lab: DensityCore) -> ExportedTable:
    scatter = repeats.scatter_of(lab)
    rules, samples = np.indices(scatter.bandwidths.shape).reshape(2, -1)
    columns: Columns = [
        ("Rule", np.array(list(RULES.values()))[rules]),
        ("Sample", samples + 1),
        ("h", scatter.bandwidths.ravel()),
        ("Excess MISE", scatter.excess.ravel()),
    ]
    return ExportedTable("choices", "Each rule’s choice on each sample", columns)


def _prices(lab: DensityCore) -> ExportedTable:
    normal, here = price.if_normal(lab), price.for_this_truth(lab)
    columns: Columns = [
        ("n", here.sizes),
        ("Normal truth, kernel", normal.kde),
        ("Normal truth, fitted normal", normal.normal),
        ("This truth, kernel", here.kde),
        ("This truth, fitted normal", here.normal),
    ]
    return ExportedTable("mise_by_n", "The MISE against n", columns)


def _by_row(lab: DensityCore) -> Mapping[str, ArrayLike]:
    if lab.show in ("repeats", "price"):  # they fit nothing to the table's rows
        return {}
    if not (grouping := lab.grouping):
        truth = {"True density": lab.truth(lab.sample.x)} if lab.truth else {}
        return {_unit(lab): lab.result.at_rows} | truth
    codes, heights = grouping.codes[lab.rows().kept], np.full(lab.sample.n, np.nan)
    for label, density in _estimates(lab).items():
        heights[codes == grouping.labels.index(label)] = density.at_rows
    return {f"{_unit(lab)} within its group": heights}


RECORD = Record(methods, code, _tables, _by_row)
