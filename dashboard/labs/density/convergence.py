"""The rate of convergence: the kernel estimate against a fitted normal, as n grows."""

from .... import engine
from ....datasets import SIMULATIONS
from ....engine import NormalMixture, Sample
from ....engine.demos import ConvergenceRates
from ....engine.density.convergence import BANDWIDTHS_TRIED, SIMULATED_SAMPLES
from ....engine.truths import STANDARD_NORMAL
from ...core.formatting import format_decimal, format_significant, in_words
from ...core.record import Columns, ExportedTable, Results, named
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Line, Mark, Plot, Points, Rules, Segments, limits
from .wording import MISE, truth_required_message

TITLE = "Convergence rate"
LEAD = (
    "A kernel estimate needs more data than a correct parametric model, but it keeps improving "
    "when that model is wrong."
)
_FORMULA = (
    r"\mathrm{MISE}_{\mathrm{kernel}} \propto n^{-4/5} \qquad "
    r"\mathrm{MISE}_{\mathrm{normal}} \approx \mathrm{bias}^2 + c\,n^{-1}"
)


def requirement(is_real_data: bool) -> str:
    return truth_required_message(TITLE) if is_real_data else ""


def normal_rates(kernel: str) -> ConvergenceRates:
    return engine.price_of_freedom(engine.MARRON_WAND["gaussian"], kernel)


def rates(truth: NormalMixture, kernel: str) -> ConvergenceRates:
    return engine.price_of_freedom(truth, kernel)


def view(
    normal_rates: ConvergenceRates,
    rates: ConvergenceRates,
    truth: NormalMixture,
    sample: Sample,
    data: str,
) -> View:
    n, tap = sample.n, "n" if data in SIMULATIONS else ""
    matching, level = normal_rates.matching_size(n), normal_rates.at(n)[1]
    reading, marks = "If the true density is normal, the kernel estimate ", list[Mark]()
    if matching > n:
        marks = [
            Segments(theme.PROBE, n, level, matching, level),
            _equal_error_point(matching, level),
        ]
        reading += (
            f"needs about {_format_rounded(matching)} observations to be as accurate as a normal "
            f"distribution fitted to {n:,}. That is {format_decimal(matching / n, 1)} times as "
            "many, even with the best bandwidth."
        )
    else:
        reading += (
            f"beats a fitted normal at n = {n}, but only because its bandwidth was chosen with "
            "knowledge of the true density."
        )
    first = _plot("normal", "If the true density is normal", normal_rates, n, tap, marks)
    if truth == STANDARD_NORMAL:  # a second plot would be the same
        return View([first], '"normal" 1fr / 1fr', reading, _FORMULA)

    marks, sizes = [], "at every sample size"
    if (crossing := rates.catches_up_at) is None:
        reading += " For the selected density too, the fitted normal is better in large samples."
    else:
        if crossing > rates.sizes[0]:
            marks = [_equal_error_point(crossing, rates.at(crossing)[0])]
            sizes = f"above about {_format_rounded(crossing)} observations"
        reading += (
            " For the selected density, the fitted normal’s MISE stops falling at "
            f"{format_significant(rates.normal[-1])}, and the kernel estimate is better {sizes}."
        )
    second = _plot("here", "For the selected density", rates, n, tap, marks)
    return View([first, second], '"normal here" 1fr / 1fr 1fr', reading, _FORMULA)


def _plot(
    name: str, title: str, rates: ConvergenceRates, n: int, tap: str, over: list[Mark]
) -> Plot:
    kde, normal = (format_decimal(slope, 1) for slope in rates.slopes)
    marks = [
        Line(theme.RIVAL, rates.sizes, rates.normal, label=f"Fitted normal (slope {normal})"),
        Line(theme.ESTIMATE, rates.sizes, rates.kde, label=f"Kernel (slope {kde})"),
        Rules(theme.KNOT, n),
        Points(theme.PROBE, n, rates.at(n), size=8),
    ]
    label = "Sample size n (tap to set)" if tap else "Sample size n"
    x = Axis(label, *limits(rates.sizes, log=True), "log")
    y = Axis("MISE", *limits(rates.kde, rates.normal, log=True), "log")
    return Plot(name, title, x, y, [*marks, *over], tap=tap)


def _equal_error_point(n: float, error: float) -> Points:
    return Points(theme.PICKED, n, error, size=11, label="Equal MISE")


def _format_rounded(count: float) -> str:
    return f"{float(f'{count:.2g}'):,.0f}"


def results(normal_rates: ConvergenceRates, rates: ConvergenceRates, sample: Sample) -> Results:
    normal_truth, this_truth = (
        {
            "slopes": {"kde": each.slopes[0], "normal": each.slopes[1]},
            "catches_up_at": each.catches_up_at,
            "mise_curve": {"n": each.sizes, "kde": each.kde, "normal": each.normal},
        }
        for each in (normal_rates, rates)
    )
    matching = {"matching_n": normal_rates.matching_size(sample.n)}
    return {"normal_truth": normal_truth | matching, "this_truth": this_truth}


def methods(rates: ConvergenceRates, x: str, kernel_text: str, integration_text: str) -> str:
    sizes = f"{rates.sizes[0]:.0f} to {in_words(round(rates.sizes[-1] / 1e6))} million"
    return (
        "A kernel estimate was compared with a normal distribution fitted by maximum likelihood, "
        f"for a standard normal density and for the known density of {named([x])}. The measure was "
        f"the {MISE}, at sample sizes from {sizes}. The estimate used {kernel_text}. At each size "
        f"it was given the best of {BANDWIDTHS_TRIED} bandwidths, according to the MISE computed "
        f"{integration_text}. That choice uses the true density, and so favours the kernel "
        "estimate. The MISE of the fitted normal was exact when the true density was normal. "
        f"Otherwise it was the mean of the exact errors in {SIMULATED_SAMPLES:,} seeded samples. "
        "Errors between sample sizes were interpolated on logarithmic scales, and slopes were "
        "measured between the two largest sizes."
    )


def exports(normal_rates: ConvergenceRates, rates: ConvergenceRates) -> list[ExportedTable]:
    columns: Columns = [("n", rates.sizes)]
    for name, each in (("Normal density", normal_rates), ("Selected density", rates)):
        columns += [(f"{name}, kernel", each.kde), (f"{name}, fitted normal", each.normal)]
    return [ExportedTable("mise_by_n", "The MISE against n", columns)]
