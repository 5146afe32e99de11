"""The rate of convergence: the kernel estimate against a fitted normal, as n grows."""

from .... import engine
from ....datasets import SIMULATIONS
from ....engine import NormalMixture, Sample
from ....engine.demos import ConvergenceRates
from ....engine.density.price import BANDWIDTHS_TRIED, SIMULATED_SAMPLES
from ....engine.truths import STANDARD_NORMAL
from ...core.formatting import format_decimal, format_significant, in_words
from ...core.record import Columns, ExportedTable, Results, named
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Line, Mark, Plot, Points, Rules, Segments, limits
from .wording import MISE, need_for_a_truth

TITLE = "The price"
LEAD = "Assuming nothing costs rows when a simple model is right, and pays when it is wrong."
_FORMULA = (
    r"\mathrm{MISE}_{\mathrm{kernel}} \propto n^{-4/5} \qquad "
    r"\mathrm{MISE}_{\mathrm{normal}} \approx \mathrm{bias}^2 + c\,n^{-1}"
)


def requirement(is_real_data: bool) -> str:
    return need_for_a_truth(TITLE) if is_real_data else ""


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
    reading, marks = "If the truth is normal, the kernel estimate at its best h ", list[Mark]()
    if matching > n:
        marks = [Segments(theme.PROBE, n, level, matching, level), _caught_up(matching, level)]
        reading += (
            f"needs about {_roughly(matching)} rows to catch up with a normal fitted to {n:,}: "
            f"{format_decimal(matching / n, 1)} times as many."
        )
    else:
        reading += f"is ahead with only {n} rows, but only since that h is taken from the truth."
    first = _plot("normal", "A normal truth", normal_rates, n, tap, marks)
    if truth == STANDARD_NORMAL:  # a second plot would be the same
        return View([first], '"normal" 1fr / 1fr', reading, _FORMULA)

    marks, ahead = [], "at every n"
    if (turn := rates.catches_up_at) is None:
        reading += " For this truth too, the fitted normal pulls away as n grows."
    else:
        if turn > rates.sizes[0]:
            marks = [_caught_up(turn, rates.at(turn)[0])]
            ahead = f"from about {_roughly(turn)} rows on"
        reading += (
            f" For this truth the normal’s error stalls at {format_significant(rates.normal[-1])}, "
            f"and the kernel is ahead {ahead}."
        )
    second = _plot("here", "This truth", rates, n, tap, marks)
    return View([first, second], '"normal here" 1fr / 1fr 1fr', reading, _FORMULA)


def _plot(
    name: str, title: str, rates: ConvergenceRates, n: int, tap: str, over: list[Mark]
) -> Plot:
    kde, normal = (format_decimal(slope, 1) for slope in rates.slopes)
    marks = [
        Line(theme.RIVAL, rates.sizes, rates.normal, label=f"Normal (slope {normal})"),
        Line(theme.ESTIMATE, rates.sizes, rates.kde, label=f"Kernel ({kde})"),
        Rules(theme.KNOT, n),
        Points(theme.PROBE, n, rates.at(n), size=8),
    ]
    x = Axis("Rows n (tap to set)" if tap else "Rows n", *limits(rates.sizes, log=True), "log")
    y = Axis("MISE", *limits(rates.kde, rates.normal, log=True), "log")
    return Plot(name, title, x, y, [*marks, *over], tap=tap)


def _caught_up(n: float, error: float) -> Points:
    return Points(theme.PICKED, n, error, size=11, label="Caught up")


def _roughly(count: float) -> str:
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
        f"For a standard normal density and for the known density of {named([x])}, a kernel "
        f"estimate was compared with a normal fitted by maximum likelihood, by the {MISE} at "
        f"sample sizes from {sizes}. The estimate had {kernel_text}. At each size it was given the "
        f"best of {BANDWIDTHS_TRIED} bandwidths, by its MISE computed {integration_text}; that "
        "takes knowledge of the truth, and so flatters it. The normal’s MISE was exact for a "
        f"normal truth, and otherwise the mean exact error of {SIMULATED_SAMPLES:,} seeded "
        "samples. Between sizes, errors were interpolated on logarithmic scales, and slopes are "
        "those between the two largest."
    )


def exports(normal_rates: ConvergenceRates, rates: ConvergenceRates) -> list[ExportedTable]:
    columns: Columns = [("n", rates.sizes)]
    for name, each in (("Normal truth", normal_rates), ("This truth", rates)):
        columns += [(f"{name}, kernel", each.kde), (f"{name}, fitted normal", each.normal)]
    return [ExportedTable("mise_by_n", "The MISE against n", columns)]
