"""What each of the shared views adds to the record."""

from collections.abc import Mapping, Sequence

import numpy as np

from .....engine.errors import counted
from .....engine.smoothers.local_smoother import LocalFamily
from .....engine.smoothers.sweeps import RISK_POINTS
from ....core.record import Code, Columns, ExportedTable, call, literal
from .. import bias, coverage, residuals, slope
from ..lab import RULES, TunedLab
from .bands import level_code
from .families import family_code
from .fitting import criterion_words, folds_code, sigma_words
from .parts import Part, Steps, x_column


def _choosing_methods(lab: TunedLab) -> str:
    criteria = "; ".join(criterion_words(lab, rule) for rule in lab.marked_rules())
    return f"From rough fits to smooth ones, these criteria were compared: {criteria}."


def _choosing_code(lab: TunedLab) -> Steps:
    if not (rules := lab.marked_rules()):
        return Steps()
    name = literal(lab.searched.parameter)
    return Steps(
        [
            *[folds_code(lab)] * (lab.rule != "kfold"),
            f"searched, criteria = {family_code(lab.searched)}, {{}}",
            f"for rule in {literal(rules)}:",
            "    tuned = model.tune(searched, rule, folds)",
            "    criteria[rule] = {",
            "        'best': "
            f"{{{name}: tuned.best.value, 'df': tuned.best_df, 'score': tuned.score}},",
            f"        'curve': {{{name}: tuned.grid, 'df': tuned.df, 'score': tuned.scores}},",
            "    }",
        ],
        {"criteria": "criteria"},
    )


def _choosing_tables(lab: TunedLab) -> Sequence[ExportedTable]:
    tunings = {RULES[rule]: lab.tuning(rule) for rule in lab.marked_rules()}
    name = lab.searched.label
    label = name + " in days" * (name == "bandwidth" and lab.pairs.x.is_date)
    best: Columns = [
        ("Criterion", list(tunings)),
        (label, [tuning.best.value for tuning in tunings.values()]),
        ("df", [tuning.best_df for tuning in tunings.values()]),
    ]
    columns: Columns = [
        ("Criterion", [title for title, tuning in tunings.items() for _ in tuning.grid])
    ]
    for heading, field in ((label, "grid"), ("df", "df"), ("Error", "scores")):
        columns.append((heading, np.concatenate([getattr(t, field) for t in tunings.values()])))
    searches = ExportedTable("criteria", "Each criterion along its search", columns)
    # The sheet on the screen gives a duration in words.
    return [
        searches,
        *[ExportedTable("choices", "Each choice, in days", best)] * (label != name),
    ]


def risk_words(lab: TunedLab) -> str:
    some = f"{RISK_POINTS} of the rows’ x, evenly spaced in rank"
    return (
        "Bias and variance were computed exactly from the weights, the true curve and the true "
        f"noise, and averaged over {some if lab.pairs.sample.n > RISK_POINTS else 'the rows’ x'}."
    )


TRUTH = "truth, true_noise = table.truth, engine.known_noise(sample, table.noise)"


def _bias_code(lab: TunedLab) -> Steps:
    found = {
        "mse": "squared_bias + variance",
        "squared_bias": "squared_bias",
        "variance": "variance",
        "least": {"df": "sweep.df[sweep.best]", "mse": "sweep.mse[sweep.best]"},
        "curve": {"x": "risk.at", "bias": "risk.bias", "variance": "risk.variance"},
        "mse_curve": {lab.base.parameter: "sweep.values", "df": "sweep.df", "mse": "sweep.mse"},
    }
    lines = [
        TRUTH,
        f"at = np.linspace(*sample.extent.whole, {bias.POINTS})",
        "risk = fit.smoother.risk(truth, true_noise, at)",
        "squared_bias, variance = engine.mean_risk(fit.smoother, truth, true_noise)",
        "sweep = engine.risk_sweep(family, sample, truth, true_noise)",
    ]
    if bias.is_on_the_sweep(lab):
        lines.append("sweep = sweep.including(family.value, fit.df, (squared_bias, variance))")
    return Steps(lines, {"risk": found})


def _bias_tables(lab: TunedLab) -> Sequence[ExportedTable]:
    risk, sweep = bias.exact_risk(lab)[0], bias.swept_risk(lab)
    along = {"Truth": risk.truth, "Mean curve": risk.mean, "Bias": risk.bias}
    along |= {"Variance": risk.variance, "MSE": risk.mse}
    against = {lab.base.label: sweep.values, "df": sweep.df, "Bias²": sweep.squared_bias}
    against |= {"Variance": sweep.variance, "MSE": sweep.mse}
    return [
        ExportedTable("risk", "Exact error along x", [x_column(lab, risk.at), *along.items()]),
        ExportedTable("mean_risk", "Mean error against the smoothness", [*against.items()]),
    ]


def _coverage_methods(lab: TunedLab) -> str:
    return (
        f"Coverage was measured at {coverage.POINTS} evenly spaced points, in "
        f"{counted(coverage.samples_drawn(lab), 'new sample')} of noise on the same x (seed "
        f"{lab.seed}). Each was fitted with the same smoothness, and had its noise estimated "
        "afresh."
    )


def _coverage_code(lab: TunedLab) -> Steps:
    known = map(Code, ["sample", "table.truth", "table.noise"])
    count, with_bias = coverage.samples_drawn(lab), f"with_bias={lab.has_bias_in_bands}"
    redraw = call("engine.redraw", *known, count=count, seed=lab.seed, model=lab.noise_model)
    lines = [
        f"redraws = {redraw}",
        f"at = np.linspace(*sample.extent.whole, {coverage.POINTS})",
        f"coverage = engine.coverage(fit.smoother, redraws, at, {level_code(lab)}, {with_bias})",
    ]
    found = {
        "pointwise": {"mean_curve": "coverage.mean_held", "truth": "coverage.truth_held"},
        "simultaneous": {"mean_curve": "coverage.whole_mean", "truth": "coverage.whole_truth"},
        "curve": {"x": "at", "mean_curve": "coverage.of_mean", "truth": "coverage.of_truth"}
        | {name: f"coverage.{name}" for name in ("claimed_sd", "bias_in_sds")},
    }
    return Steps(lines, {"coverage": found})


def _residuals_methods(lab: TunedLab) -> str:
    sample = lab.pairs.sample
    said = "The Pearson residuals were plotted"
    if lab.model.is_gaussian:
        said = (
            f"The fit’s own residuals gave {sigma_words(lab)}, with the divisor "
            "n − 2 tr S + tr S′S. They were plotted"
            f"{', times the root of their weights,' * lab.has_weights}"
        )
    said += " against x and against normal quantiles."
    if not residuals.autocorrelation_of(lab):
        return said
    tied = ", with those of tied rows averaged" * (len(sample.values) < sample.n)
    return f"{said} Their autocorrelation was taken in order of x{tied}."


def _residuals_code(lab: TunedLab) -> Steps:
    left = f"sample.as_given(fit.{'residuals' if lab.model.is_gaussian else 'weighted_residuals'})"
    if not residuals.autocorrelation_of(lab):
        return Steps([], {"residuals": left})
    found = {"lag": "serial.lags", "correlation": "serial.values", "bound": "serial.bound"}
    lines = ["serial = engine.autocorrelation(fit)"]
    return Steps(lines, {"residuals": left, "autocorrelation": found})


def _residuals_tables(lab: TunedLab) -> Sequence[ExportedTable]:
    if not (serial := residuals.autocorrelation_of(lab)):
        return []
    columns = [("Lag", serial.lags), ("Correlation", serial.values)]
    return [ExportedTable("autocorrelation", "Autocorrelation of the residuals", columns)]


def _slope_methods(lab: TunedLab) -> str:
    is_local = isinstance(lab.tuned, LocalFamily)
    slopes = "that of the local polynomial" if is_local else "the derivative of the curve"
    return f"The slope at each x was {slopes}, and was compared with the least-squares line’s."


def _slope_code(_: TunedLab) -> Steps:
    line = {"slope": "line.derivative(0)[0]", "intercept": "line.predict(0)[0]"}
    return Steps(
        ["line = engine.GlobalPolynomial(1).fit(sample, y)"],
        {
            "derivative": {"x": "curve.x", "slope": "fit.derivative(curve.x)"},
            "line": line | {"r_squared": "line.r_squared"},
        },
    )


def _slope_tables(lab: TunedLab) -> Sequence[ExportedTable]:
    heading = f"Slope{' a day' * lab.pairs.x.is_date}"
    columns = [x_column(lab, lab.curve.x), (heading, slope.curve_slopes(lab))]
    return [ExportedTable("slope", "The slope of the curve", columns)]


SHARED_PARTS: Mapping[str, Part[TunedLab]] = {
    "choosing": Part(_choosing_methods, _choosing_code, _choosing_tables),
    "bias": Part(risk_words, _bias_code, _bias_tables),
    "coverage": Part(_coverage_methods, _coverage_code),
    "residuals": Part(_residuals_methods, _residuals_code, _residuals_tables),
    "slope": Part(_slope_methods, _slope_code, _slope_tables),
}
