"""The kernel regression that two views compare with the additive model."""

from collections.abc import Mapping

import numpy as np

from .... import engine
from ....engine import AdditiveFit, Inputs, KernelRegression, Notice
from ....engine.additive.bandwidths import SEARCHED_ROWS
from ....engine.additive.dependence import MOST_SUBJECT_FOLDS, SERIAL_FOLDS
from ....engine.arrays import Indices
from ....engine.errors import listed, quoted
from ....engine.results import AdditiveNoise
from ...core.formatting import format_distance, format_significant
from ...core.record import Results, named, paragraph
from ...core.settings import LAST, Amount, Choice, serialize
from .plots import Display

SETTINGS = {
    "degree": Choice(
        "Kernel regression",
        "The model that is fitted near each point: a weighted mean, or a weighted linear "
        "regression.",
        {0: "Local constant", 1: "Local linear"},
        default=1,
        precedence=LAST,
    ),
    "widening": Amount(
        "Bandwidth multiplier",
        "Multiplies all the bandwidths that cross-validation chose. A larger value gives a "
        "smoother fit.",
        0.2,
        5,
        log=True,
        default=1.0,
        follows=["data"],
        precedence=LAST,
    ),
}
MOST_ROWS, MOST_SCORED = 25_000, 1000
HELD = ", with each other predictor fixed at its median or its most common category"
HELD_READING = "hold each other predictor at its median or its most common category"


def folds(noise_estimate: AdditiveNoise) -> Indices | None:
    """Cross-validation leaves out correlated observations together."""
    return noise_estimate.folds


def bandwidths(inputs: Inputs, degree: int, folds: Indices | None) -> dict[str, float]:
    return engine.choose_bandwidths(inputs, degree, n=min(inputs.n, MOST_ROWS), folds=folds)


def kernel_fit(
    inputs: Inputs,
    bandwidths: Mapping[str, float],
    widening: float,
    degree: int,
    folds: Indices | None,
    link: str,
) -> KernelRegression:
    return engine.KernelRegression(
        inputs,
        engine.scaled_bandwidths(inputs, bandwidths, widening),
        degree,
        inputs.sampled(MOST_ROWS),
        bounds=(0.0 if link else -np.inf, np.inf),
        folds=folds,
    )


def scored_rows(inputs: Inputs) -> Indices:
    """Both fits are scored on these rows, which are the first of the kernel fit's."""
    return inputs.sampled(MOST_SCORED)


def additive_error(inputs: Inputs, fit: AdditiveFit, scored_rows: Indices) -> float:
    return inputs.squared_error(scored_rows, fit.held_out(scored_rows))


def kernel_error(inputs: Inputs, kernel_fit: KernelRegression, scored_rows: Indices) -> float:
    return inputs.squared_error(scored_rows, kernel_fit.held_out(np.arange(len(scored_rows))))


def errors(additive_error: float, kernel_error: float) -> dict[str, float]:
    return {"additive": additive_error, "kernel": kernel_error}


def results(results: Results, kernel_fit: KernelRegression, errors: Mapping[str, float]) -> Results:
    return results | {"bandwidths": kernel_fit.bandwidths, "loo": errors}


def formula() -> str:
    return (
        r"w_i = \prod_j K_j(x_j, x_{ij};\, h_j) \qquad "
        r"\hat f(x) = \text{the weighted least-squares fit at } x"
    )


def error_name(noise_estimate: AdditiveNoise) -> str:
    return "cross-validation error" if noise_estimate.dependence else "leave-one-out error"


def folds_reading(noise_estimate: AdditiveNoise) -> str:
    if along := noise_estimate.serial_along:
        return (
            f"Cross-validation leaves out whole intervals of {quoted(along)}, because the noise is "
            "serially correlated."
        )
    return "Cross-validation leaves out whole subjects." if noise_estimate.subjects else ""


def bandwidth_texts(kernel_fit: KernelRegression, display: Display) -> dict[str, str]:
    texts = {}
    for name, h in kernel_fit.bandwidths.items():
        column = display.predictors[name].column
        texts[name] = format_distance(h, column) if column else format_significant(h, 2)
    return texts


def fit_notices(fit_notices: list[Notice], inputs: Inputs) -> list[Notice]:
    if inputs.n <= 2 * SEARCHED_ROWS:
        return fit_notices
    message = paragraph(
        f"To save time, the bandwidths were chosen on {SEARCHED_ROWS} observations and then "
        "rescaled.",
        f"The errors are measured on {MOST_SCORED:,} observations."
        if inputs.n > MOST_SCORED
        else "",
        f"Kernel regression uses {MOST_ROWS:,} observations." if inputs.n > MOST_ROWS else "",
    )
    return [*fit_notices, Notice("sampled", message)]


def methods(
    methods: str, display: Display, kernel_fit: KernelRegression, widening: float, error_name: str
) -> str:
    inputs, link = display.fit.inputs, display.fit.distribution.link_name
    has_cycle = any(basis.kind == "cyclic" for basis in display.fit.bases.values())
    local = "linear" if kernel_fit.degree else "constant"
    outcome = " of the outcome as 0 or 1" if inputs.event else ""
    some = f" on {MOST_ROWS:,} random observations" if inputs.n > MOST_ROWS else ""
    units = {name: " days" if x.is_date else "" for name, x in display.predictors.items()}
    widths = [
        f"{format_significant(h, 4)}{units[name]} for {named([name])}"
        for name, h in kernel_fit.bandwidths.items()
    ]
    scored = (
        f"the same {MOST_SCORED:,} random observations"
        if inputs.n > MOST_SCORED
        else "all observations"
    )
    scoring = (
        " For the additive model, each refit was approximated by one step of local scoring."
        if link
        else ""
    )
    return paragraph(
        methods,
        f"The model was compared with a local {local} kernel regression{outcome}{some}. Its "
        f"product kernel used {_kernels(inputs)}.",
        "It treated every cyclic predictor as an ordinary number." if has_cycle else "",
        "Its fitted values were limited to the possible range of the response." if link else "",
        f"Its bandwidths were chosen by {error_name}{_scaling(inputs, widening)}.",
        f"They were {listed(widths)}. The two fits were compared by their mean squared "
        f"{error_name} on {scored}, with the smoothness held fixed.{scoring}",
        _folds(display.fit.noise),
    )


def _kernels(inputs: Inputs) -> str:
    variables = inputs.predictors.values()
    is_used = {
        "a Gaussian kernel with standard deviation h for numeric predictors": any(
            not each.labels for each in variables
        ),
        "Aitchison and Aitken’s kernel for unordered categories": any(
            each.labels and not each.is_ordered for each in variables
        ),
        "Wang and van Ryzin’s kernel for ordered categories": any(
            each.is_ordered for each in variables
        ),
    }
    return listed([kernel for kernel in is_used if is_used[kernel]])


def _scaling(inputs: Inputs, widening: float) -> str:
    text = ""
    if inputs.n > SEARCHED_ROWS:
        text = f" on {SEARCHED_ROWS} random observations"
        text += (
            ", rescaled to the full sample in proportion to n^(−1/(4 + d)) for d numeric predictors"
        )
    if widening != 1:
        text += f", and then multiplied by {serialize(widening)}"
    if text and any(each.labels for each in inputs.predictors.values()):
        text += (
            " (the bandwidths of categorical predictors were multiplied by the square of that "
            "factor, up to their maximum)"
        )
    return text


def _folds(noise: AdditiveNoise) -> str:
    if noise.subjects:
        return f"Each of {min(len(noise.subjects), MOST_SUBJECT_FOLDS)} folds held whole subjects."
    if noise.serial_along:
        return (
            f"Each of {SERIAL_FOLDS} folds held whole intervals of {named([noise.serial_along])}."
        )
    return ""
