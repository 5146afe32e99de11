"""The noise model, and the curve with its bands."""

from collections.abc import Sequence

from .....engine.noise.estimation import FEWEST_FOR_A_TREND, FEWEST_TO_CHOOSE
from ...record import Columns, Numbers
from ...settings import spelled
from ...words import decimal, figure
from ..lab import TunedLab
from .parts import Part, Steps, as_y, x_column

_VIEWS_OF_NOISE = ("choosing", "residuals")


def _methods(lab: TunedLab) -> str:
    is_drawn = lab.bands and "bands" in lab.views[lab.show].uses
    if is_drawn or lab.show == "coverage":
        return f"{_noise_words(lab)} {_band_words(lab)}"
    return _noise_words(lab) if lab.rule == "auto" or lab.show in _VIEWS_OF_NOISE else ""


def _noise_words(lab: TunedLab) -> str:
    noise, sample = lab.around_fit, lab.pairs.sample
    sds = noise.sd(noise.cells.centres)
    unit = " at a weight of 1" * lab.has_weights
    kind = {
        "constant": f"independent and of one size (sd {figure(sds[0])}{unit})",
        "varying": "independent, with a log variance that was a spline in the rank of x (sd "
        f"{figure(sds.min())} to {figure(sds.max())}{unit})",
        "serial": "serially correlated: AR(1), with an independent part if that fitted better "
        f"(sd {figure(sds[0])}{unit}, and a correlation of {decimal(noise.lag_one)} between "
        "neighbouring x)",
    }[noise.kind]
    how = "The noise was taken to be"
    if lab.noise_model == "auto" and sample.n >= FEWEST_TO_CHOOSE:
        how = "Of constant, varying and serial noise, the data suggested noise that was"
    around = "a separate penalised spline, fitted by REML"
    if len(sample.cells) < FEWEST_FOR_A_TREND:
        around = "the mean at each x" if len(sample.cells) < sample.n else "a straight line"
    return f"{how} {kind}. It was estimated from the residuals around {around}."


def _band_words(lab: TunedLab) -> str:
    bands = lab.curve_bands
    return (
        f"The {spelled(lab.level)}% bands were the fit ± {decimal(bands.pointwise_multiple)} "
        f"standard errors (pointwise, by Student’s t) and ± {decimal(bands.simultaneous_multiple)} "
        "(simultaneous, by Sun and Loader’s tube formula). They are for the smoother’s mean curve, "
        "and allow neither for bias nor for the choice of smoothness."
    )


def level_code(lab: TunedLab) -> str:
    return f"level={lab.level / 100:.15g}"


def _code(lab: TunedLab) -> Steps:
    is_serial = lab.around_fit.kind == "serial"
    return Steps(
        [f"bands = engine.bands(fit, curve.x, noise, {level_code(lab)})"],
        {
            **({"noise": {"lag_one": "noise.lag_one"}} if is_serial else {}),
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
                "noise_sd": "noise.sd(curve.x)",
            },
        },
    )


def _tables(lab: TunedLab) -> Sequence[Numbers]:
    curve, bands, level = lab.curve, lab.curve_bands, f"{spelled(lab.level)}%"
    columns: Columns = [
        x_column(lab, curve.x),
        ("Fit", as_y(lab, curve.y)),
        ("Standard error", bands.standard_error),
    ]
    for kind, (low, high) in (("Pointwise", bands.pointwise), ("Simultaneous", bands.simultaneous)):
        columns.append((f"{kind} {level} lower", as_y(lab, low)))
        columns.append((f"{kind} {level} upper", as_y(lab, high)))
    columns.append(("Noise sd", bands.noise.sd(curve.x)))
    if lab.truth:
        columns.append(("Truth", lab.truth(curve.x)))
    return [Numbers("curve", f"The curve, with bands for {bands.noise.kind} noise", columns)]


PART = Part(_methods, _code, _tables)
