"""The joint density estimate that the views share, and the choices behind it."""

from .... import engine
from ....datasets import Column, Table
from ....engine import JOINT_RULES, Cloud, JointDensity, Notice, Sphered, Support
from ....engine.arrays import Floats
from ....engine.results import BandwidthFactor, DensitySurface, RowsUsed
from ...core.graph import Variant, switch
from ...core.record import ExportedTable, Results
from ...shared.far_values import far_notices
from ...shared.multivariate.record import square_table


def columns(table: Table, x: str | None, y: str | None) -> list[Column]:
    return [table.column(x), table.column(y)]


def values(table: Table, x: str, y: str) -> Floats:
    return table.matrix([x, y])


def cloud(values: Floats, x: str, y: str) -> Cloud:
    return engine.Cloud(values, [x, y])


def rows(cloud: Cloud) -> RowsUsed:
    return cloud.rows


@switch
def supports(is_real_data: bool) -> Variant:
    return _automatic_supports if is_real_data else _unbounded


def _unbounded() -> list[Support]:
    return [engine.Support(), engine.Support()]


def _automatic_supports(
    cloud: Cloud, columns: list[Column], scale: str, bounds: str
) -> list[Support]:
    """The bounds and the scale of each column. Dates have no zero, so they get neither."""
    natural = bounds == "auto"
    return [
        engine.Support() if each.is_date else engine.choose_support(sample, scale, natural=natural)
        for each, sample in zip(columns, cloud.samples, strict=True)
    ]


def shape(cloud: Cloud, supports: list[Support], form: str) -> Floats:
    """The kernel's covariance matrix is h² times this one."""
    return cloud.scaled(supports).shape(form)


def sphered(cloud: Cloud, shape: Floats, supports: list[Support]) -> Sphered:
    return engine.Sphered(cloud, shape, supports)


def choices(sphered: Sphered) -> dict[str, BandwidthFactor]:
    return {name: engine.choose_factor(sphered, name) for name in JOINT_RULES}


def rules(choices: dict[str, BandwidthFactor]) -> dict[str, float]:
    return {name: choice.value for name, choice in choices.items()}


def automatic_rule() -> str:
    return "plug-in"


def rule(bandwidth: float | str, automatic_rule: str) -> str | None:
    named = bandwidth if isinstance(bandwidth, str) else None
    return automatic_rule if bandwidth == "auto" else named


def h(rules: dict[str, float], rule: str | None, bandwidth: float) -> float:
    return rules[rule] if rule else bandwidth


def stretched(sphered: Sphered, stretch: float) -> Sphered:
    return sphered.stretched(stretch)


def density(stretched: Sphered, h: float) -> JointDensity:
    return engine.JointDensity(stretched, h)


def outer_share() -> float:
    return 0.95


def shares(outer_share: float) -> tuple[float, ...]:
    """The shares of the probability within the contours."""
    return outer_share, 0.75, 0.5, 0.25


def surface(density: JointDensity, shares: tuple[float, ...]) -> DensitySurface:
    return engine.surface(density, shares)


def rule_notices(choices: dict[str, BandwidthFactor], rule: str | None) -> list[Notice]:
    return list(choices[rule].notices) if rule else []


def fit_notices(surface: DensitySurface) -> list[Notice]:
    return list(surface.notices)


def notices(
    rule_notices: list[Notice],
    fit_notices: list[Notice],
    table: Table,
    columns: list[Column],
    cloud: Cloud,
    far: bool,
) -> list[Notice]:
    pairs = zip(columns, cloud.extents, strict=True)
    outliers = [notice for pair in pairs for notice in far_notices(table, *pair, far)]
    return [*rule_notices, *fit_notices, *outliers]


def results(density: JointDensity, rules: dict[str, float], supports: list[Support]) -> Results:
    by_axis = dict(zip("xy", supports, strict=True))
    return {
        "bandwidth": density.factor,
        "rules": rules,
        "bounds": {axis: {"lower": s.lower, "upper": s.upper} for axis, s in by_axis.items()},
        "scales": {axis: "log" if s.log else "linear" for axis, s in by_axis.items()},
        "bandwidth_matrix": density.matrix,
        "kernel_sds": density.sds,
        "kernel_correlation": density.correlation[0, 1],
    }


def exports(density: JointDensity, x: str, y: str) -> list[ExportedTable]:
    return [square_table("bandwidth", "The bandwidth matrix H", [x, y], density.matrix)]
