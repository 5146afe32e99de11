"""The analysis of two columns, as statements for a script."""

from collections.abc import Callable, Mapping, Sequence

from ...core.record import Code, call, literal, results
from .core import JointCore

_KERNEL = {
    "bandwidth": "h",
    "bandwidth_matrix": "density.matrix",
    "kernel_sds": "density.sds",
    "kernel_correlation": "density.correlation[0, 1]",
}


def code(lab: JointCore) -> Sequence[str]:
    return [*_cloud(lab), *_fit(lab), *_OF_VIEW[lab.show](lab)]


def _cloud(lab: JointCore) -> list[str]:
    note = "  # dates are days since 1970-01-01" * any(c.is_date for c in lab.columns)
    lines = [f"names = {literal([lab.x, lab.y])}", f"values = table.matrix(names){note}"]
    if not lab.groups:
        return [*lines, "cloud = engine.Cloud(values, names)"]
    return [
        *lines,
        f"groups = table.groups({literal(lab.group)})",
        "values[groups.codes < 0] = np.nan  # rows without a class are left out",
        "cloud = engine.Cloud(values, names)",
        "groups = groups.among(cloud.rows.kept)",
    ]


def _fit(lab: JointCore) -> list[str]:
    codes = [Code("groups.codes")] if lab.groups else []
    h = literal(lab.bandwidth)
    if lab.rule:
        slope = lab.follows_slope or None
        h = call("engine.choose_factor", Code("sphered"), lab.rule, *codes, slope=slope)
        h += ".value"
    supports = [
        call("engine.choose_support", Code(f"cloud.samples[{k}]"), **options)
        if options
        else "engine.Support()"
        for k, options in enumerate(lab.support_options)
    ]
    plain = ".plain  # the sum that mean shift climbs" if lab.follows_slope else ""
    return [
        "supports = [\n" + "".join(f"    {support},\n" for support in supports) + "]",
        f"shape = {call('cloud.scaled(supports).shape', lab.form, *codes)}",
        "sphered = engine.Sphered(cloud, shape, supports)",
        f"h = {h}",
        *[f"sphered = sphered.stretched({literal(lab.stretch)})"] * (lab.stretch != 1),
        f"density = engine.JointDensity(sphered, h){plain}",
    ]


def _contours(lab: JointCore) -> list[str]:
    marginals = {axis: {"x": f"of_{axis}.grid", "density": f"of_{axis}.curve"} for axis in "xy"}
    return [
        f"surface = {call('engine.surface', Code('density'), shares=lab.shares)}",
        "contours = [{'share': s, 'density': d} for s, d in zip(surface.shares, surface.levels)]",
        "of_x, of_y = density.marginal(0), density.marginal(1)",
        results(**_KERNEL, contours="contours", marginals=marginals),
    ]


def _modes(lab: JointCore) -> list[str]:
    found = {
        "x": "modes.places[:, 0]",
        "y": "modes.places[:, 1]",
        "density": "modes.heights",
        "rows": "modes.sizes",
    }
    climb = {"x": "path[:, 0]", "y": "path[:, 1]"}
    return [
        "modes = engine.mean_shift(density)",
        "mode_of_row = np.full(table.rows, None)",
        "mode_of_row[cloud.rows.kept] = modes.labels + 1",
        f"probe = {literal(lab.probe)}",
        "path = engine.climb(density, probe)",
        results(**_KERNEL, modes=found, mode_of_row="mode_of_row", climb=climb),
    ]


def _anomalies(lab: JointCore) -> list[str]:
    found = {
        "row": "table.row_numbers(lowest.given)",
        "x": "values[lowest.given, 0]",
        "y": "values[lowest.given, 1]",
        "log_density": "lowest.log_density",
        "log_ratio_to_median": "lowest.log_ratio",
    }
    lowest = f"lowest = {call('density.anomalies', count=lab.count)}"
    return [lowest, results(**_KERNEL, anomalies=found)]


def _classes(lab: JointCore) -> list[str]:
    return [
        "rule = engine.Classifier(engine.Classes(sphered, groups.codes), h)",
        f"probe = {literal(lab.probe)}",
        results(
            **_KERNEL,
            classes="groups.labels",
            priors="rule.classes.priors",
            leave_one_out_error="rule.error",
            class_errors="rule.class_errors",
            baseline_error="rule.baseline_error",
            confusion="rule.confusion",
            probe={
                "at": "probe",
                "densities": "rule.densities(probe)[0]",
                "posteriors": "rule.posteriors(probe)[0]",
            },
        ),
    ]


_OF_VIEW: Mapping[str, Callable[[JointCore], Sequence[str]]] = {
    "contours": _contours,
    "modes": _modes,
    "anomalies": _anomalies,
    "classes": _classes,
}
