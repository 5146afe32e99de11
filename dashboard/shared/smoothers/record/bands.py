"""The noise model, and the curve with its bands."""

from collections.abc import Sequence

from .....engine.noise.estimation import FEWEST_FOR_A_TREND
from .....engine.noise.varying import FEWEST_TO_CHOOSE
from ....core.formatting import format_decimal, format_df, format_significant
from ....core.record import Columns, ExportedTable, named
from ....core.settings import serialize
from ..lab import TunedLab
from .parts import Part, Steps, as_y, x_column

_VIEWS_OF_NOISE = ("choosing", "residuals")


def _methods(lab: TunedLab) -> str:
    is_drawn = lab.bands and "bands" in lab.views[lab.show].uses
    if is_drawn or lab.show == "coverage":
        return f"{_noise_words(lab)} {_band_words(lab)}"
    return _noise_words(lab) if lab.rule == "auto" or lab.show in _VIEWS_OF_NOISE else ""


def _noise_words(lab: TunedLab) -> str:
    noise, sample, distribution = lab.model.noise, lab.pairs.sample, lab.model.distribution
    if subjects := noise.subjects:
        tested = ", which a likelihood ratio test showed to differ" * (lab.subject == "auto")
        return (
            f"The rows were repeated observations of the {len(subjects):,} subjects in "
            f"{named([subjects.name])}{tested}. REML allowed for a random intercept in each. "
            "Standard errors came from a sandwich estimator by subject, corrected for each "
            f"subject’s leverage, with {format_df(noise.df)} degrees of freedom."
        )
    if noise.kind == "constant" and not distribution.has_dispersion:
        return "The observations were taken to be independent."
    sds = noise.sd(noise.cells.centres)
    unit = " at a weight of 1" * lab.has_weights
    size = f"of one size (sd {format_significant(sds[0])}{unit})"
    if noise.kind.endswith("varying"):
        size = (
            "of varying size, with a log variance that was a spline in the rank of x (sd "
            f"{format_significant(sds.min())} to {format_significant(sds.max())}{unit})"
        )
    kind = "independent"
    if noise.is_serial:
        kind = (
            "serially correlated (AR(1), with an independent part if that fitted better, and a "
            f"correlation of {format_decimal(noise.lag_one)} between neighbouring x)"
        )
    what = "noise" if lab.model.is_gaussian else "noise in the Pearson residuals"
    how = f"The {what} was taken to be"
    if lab.noise_model == "auto" and sample.n >= FEWEST_TO_CHOOSE:
        how = f"The data suggested that the {what} was"
    around = "a separate penalised spline, fitted by REML"
    if len(sample.cells) < FEWEST_FOR_A_TREND:
        around = "the mean at each x" if len(sample.cells) < sample.n else "a straight line"
    return f"{how} {kind} and {size}. It was estimated from the residuals around {around}."


def _band_words(lab: TunedLab) -> str:
    bands, link = lab.curve_bands, lab.model.distribution.link_name
    said = [
        f"The {serialize(lab.level)}% bands were the fit ± {format_decimal(bands.pointwise_multiple)} "
        f"standard errors (pointwise) and ± {format_decimal(bands.simultaneous_multiple)} (simultaneous, "
        f"by Sun and Loader’s tube formula){f', on the {link} scale' if link else ''}."
    ]
    if lab.model.is_gaussian and (bands.simultaneous[0] == 0).any():
        said.append("They were cut off at 0, since no observation was negative.")
    if lab.has_bias_in_bands:
        said.append(
            "The standard error included the smoother’s expected bias, taken from the posterior of "
            "a smoothing spline fitted by REML, so the bands are for the true curve."
        )
    else:
        said.append("They are for the smoother’s mean curve, and do not allow for bias.")
    return " ".join(said)


def level_code(lab: TunedLab) -> str:
    return f"level={lab.level / 100:.15g}"


def _code(lab: TunedLab) -> Steps:
    bias = f"with_bias={lab.has_bias_in_bands}"
    return Steps(
        [f"bands = model.bands(fit, curve.x, {level_code(lab)}, {bias})"],
        {
            **({"noise": {"lag_one": "model.noise.lag_one"}} if lab.model.noise.is_serial else {}),
            "band_multiples": {
                "pointwise": "bands.pointwise_multiple",
                "simultaneous": "bands.simultaneous_multiple",
            },
            "curve": {
                "x": "curve.x",
                "fit": "curve.y",
                "standard_error": "bands.standard_error",
                "lower": "bands.pointwise[0]",
                "upper": "bands.pointwise[1]",
                "simultaneous_lower": "bands.simultaneous[0]",
                "simultaneous_upper": "bands.simultaneous[1]",
                "noise_sd": "bands.noise_sd",
            },
        },
    )


def _tables(lab: TunedLab) -> Sequence[ExportedTable]:
    curve, bands, level = lab.curve, lab.curve_bands, f"{serialize(lab.level)}%"
    columns: Columns = [
        x_column(lab, curve.x),
        ("Fit", as_y(lab, curve.y)),
        ("Standard error", bands.standard_error),
    ]
    for kind, (low, high) in (("Pointwise", bands.pointwise), ("Simultaneous", bands.simultaneous)):
        columns.append((f"{kind} {level} lower", as_y(lab, low)))
        columns.append((f"{kind} {level} upper", as_y(lab, high)))
    columns.append(("Noise sd", bands.noise_sd))
    if lab.truth:
        columns.append(("Truth", lab.truth(curve.x)))
    return [ExportedTable("curve", "The curve, with its bands", columns)]


PART = Part(_methods, _code, _tables)
