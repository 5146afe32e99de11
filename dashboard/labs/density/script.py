"""The density lab's analysis, as statements for a script."""

from collections.abc import Callable, Mapping, Sequence
from textwrap import indent
from typing import Any

from ...core.record import Code, call, literal, results
from . import choosing, estimate, repeats
from .core import TRUTH_POINTS, DensityCore

_CURVE: Mapping[str, Any] = {
    "bandwidth": "density.bandwidth",
    "modes": "density.modes",
    "curve": {"x": "density.grid", "density": "density.curve"},
}
_RISK = {
    "mise": "risk.mise[0]",
    "amise": "risk.amise[0]",
    "integrated_squared_bias": "risk.squared_bias[0]",
    "integrated_variance": "risk.variance[0]",
    "best_bandwidth": "best.bandwidth",
    "least_mise": "best.mise",
    "asymptotic_bandwidth": "best.asymptotic_bandwidth",
}
_BEST = "best = engine.best_bandwidth(table.truth, sample.n, kernel)"


def code(lab: DensityCore) -> Sequence[str]:
    return [
        *_sample(lab),
        *_support(lab),
        f"kernel = {literal(lab.kernel)}",
        *_OF_VIEW[lab.show](lab),
    ]


def _sample(lab: DensityCore) -> list[str]:
    note = "  # in days since 1970-01-01" * lab.x_column.is_date
    lines = [f"x = table.column({literal(lab.x)}).values{note}"]
    if lab.grouping:
        lines += [
            f"groups = table.groups({literal(lab.group)})",
            "x = np.where(groups.codes < 0, np.nan, x)  # rows without a group are left out",
        ]
    if lab.truth or not lab.weights:
        return [*lines, f"sample = engine.Sample(x, name={literal(lab.x)})"]
    weights = f"weights = table.column({literal(lab.weights)}).values"
    return [*lines, weights, f"sample = engine.Sample(x, weights, name={literal(lab.x)})"]


def _support(lab: DensityCore) -> list[str]:
    if lab.truth:
        return []
    return [f"support = {call('engine.choose_support', Code('sample'), **lab.support_options)}"]


def _within(lab: DensityCore) -> str:
    """The last argument of a call that takes the bounds and the scale."""
    return "" if lab.truth else ", support=support"


def _rules(lab: DensityCore, rules: str) -> str:
    chosen = f"engine.choose_bandwidth(sample, rule, kernel{_within(lab)}).value"
    return f"rules = {{\n    rule: {chosen}\n    for rule in {rules}\n}}"


def _fit(lab: DensityCore, sample: str = "sample") -> list[str]:
    h = literal(lab.bandwidth)
    if isinstance(lab.bandwidth, str):
        h = f"engine.choose_bandwidth({sample}, {h}, kernel{_within(lab)}).value"
    return [f"h = {h}", f"density = engine.kde({sample}, h, kernel{_within(lab)})"]


def _results(lab: DensityCore, **more: str | Mapping[str, Any]) -> str:
    weighted = {"effective_n": "sample.effective_n"} if lab.sample.is_weighted else {}
    return results(**_CURVE, **weighted, **more)


def _risk(lab: DensityCore) -> list[str]:
    return [*_fit(lab), "risk = engine.integrated_risk(table.truth, sample.n, h, kernel)", _BEST]


def _estimate(lab: DensityCore) -> list[str]:
    if lab.grouping:
        return _groups(lab)
    if lab.truth:
        return [*_risk(lab), _results(lab, risk=_RISK)]
    return [
        *_fit(lab),
        f"compared = {literal(estimate.COMPARED)}",
        _rules(lab, "compared"),
        _results(lab, rules="rules", quantiles="vars(engine.normal_quantiles(sample))"),
    ]


def _groups(lab: DensityCore) -> list[str]:
    one = {
        "group": "label",
        "rows": "part.n",
        "share": "part.share_of(sample)",
        "median": "engine.normal_quantiles(part).median",
    }
    body = [
        "if part is None:  # its values do not vary\n    continue",
        *_fit(lab, "part"),
        results(**one, **_CURVE).replace("results", "found", 1),
        "curves.append(found)",
    ]
    return [
        "groups = groups.among(sample.rows.kept)",
        "curves = []",
        "for label, part in zip(groups.labels, sample.split(groups.codes)):",
        indent("\n".join(body), "    "),
        results(groups="curves"),
    ]


def _histogram(lab: DensityCore) -> list[str]:
    is_rule = isinstance(lab.bin_width, str)
    bounds = "" if lab.truth else ", lower=support.lower, upper=support.upper"
    found = {"bin_width": "width", "edges": "bins.edges", "density": "bins.density"}
    return [
        *_fit(lab),
        f"width = {'engine.usual_bin_width(sample)' if is_rule else literal(lab.bin_width)}",
        f"edges = engine.even_edges(sample, width, shift={literal(lab.shift)})",
        f"bins = engine.histogram(sample, edges{bounds})",
        _results(lab, histogram=found),
    ]


def _kernels(lab: DensityCore) -> list[str]:
    kernels = """kernels = {
    name: {
        'variance': shape.variance,
        'roughness': shape.roughness,
        'efficiency': shape.efficiency,
        'equivalent_bandwidth': density.with_kernel(name).bandwidth,
    }
    for name, shape in engine.KERNELS.items()
}"""
    return [*_fit(lab), kernels, _results(lab, kernels="kernels")]


def _bias(lab: DensityCore) -> list[str]:
    fields = ("truth", "bias", "variance", "asymptotic_bias", "asymptotic_variance")
    curve = {"x": "local.at"} | {field: f"local.{field}" for field in fields}
    grid = f"table.truth.grid({TRUTH_POINTS})"
    return [
        *_risk(lab),
        f"local = engine.pointwise_risk(table.truth, sample.n, h, {grid}, kernel)",
        _results(lab, risk={**_RISK, "curve": curve}),
    ]


def _choosing(lab: DensityCore) -> list[str]:
    held_out = "engine.HeldOut.folds(sample, support=support)"
    if lab.truth:
        fresh = call(
            "table.truth.draw", choosing.FRESH_ROWS, seed=lab.seed, repeat=choosing.FRESH_REPEAT
        )
        held_out = f"engine.HeldOut.on(sample, {fresh})"
    own = "held_out.score(density.with_kernel('gaussian').bandwidth)"
    if isinstance(lab.bandwidth, str):
        own = f"scores[{literal(lab.bandwidth)}]"
    lines = [
        *_fit(lab),
        _rules(lab, "engine.RULES"),
        f"held_out = {held_out}",
        "scores = {rule: held_out.score(rule) for rule in rules}",
        "scores['normal'] = held_out.normal_score()",
        f"scores['bandwidth'] = {own}",
    ]
    if not lab.truth:
        return [*lines, _results(lab, rules="rules", held_out="scores")]
    return [
        *lines,
        _BEST,
        "risk = engine.integrated_risk(table.truth, sample.n, list(rules.values()), kernel)",
        "excess = dict(zip(rules, best.excess(risk.mise)))",
        "excess['normal'] = best.excess(engine.normal_mise(table.truth, sample.n))",
        _results(lab, rules="rules", held_out="scores", excess_mise="excess"),
    ]


def _repeats(lab: DensityCore) -> list[str]:
    scatter = call(
        "engine.rule_scatter",
        Code("table.truth"),
        Code("sample.n"),
        repeats=repeats.scatter_of(lab).bandwidths.shape[1],
        seed=lab.seed,
        kernel=Code("kernel"),
    )
    by_rule = """by_rule = {
    rule: {
        'bandwidths': scatter.bandwidths[k],
        'median_bandwidth': scatter.quartiles[1, k],
        'mean_excess_mise': scatter.mean_excess[k],
        'worst_excess_mise': scatter.worst_excess[k],
    }
    for k, rule in enumerate(engine.RULES)
}"""
    last = results(best_bandwidth="best.bandwidth", repeats="by_rule")
    return [_BEST, f"scatter = {scatter}", by_rule, last]


def _price(lab: DensityCore) -> list[str]:
    def found(price: str) -> dict[str, object]:
        return {
            "slopes": {"kde": f"{price}.slopes[0]", "normal": f"{price}.slopes[1]"},
            "mise_curve": {
                "n": f"{price}.sizes",
                "kde": f"{price}.kde",
                "normal": f"{price}.normal",
            },
        }

    return [
        "if_normal = engine.price_of_freedom(engine.MARRON_WAND['gaussian'], kernel)",
        "price = engine.price_of_freedom(table.truth, kernel)",
        results(
            normal_truth=found("if_normal") | {"matching_n": "if_normal.matching_size(sample.n)"},
            this_truth=found("price") | {"catches_up_at": "price.catches_up_at"},
        ),
    ]


_OF_VIEW: Mapping[str, Callable[[DensityCore], Sequence[str]]] = {
    "estimate": _estimate,
    "histogram": _histogram,
    "kernels": _kernels,
    "bias": _bias,
    "choosing": _choosing,
    "repeats": _repeats,
    "price": _price,
}
