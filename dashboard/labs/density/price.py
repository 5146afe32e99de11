"""The price of assuming nothing: the kernel estimate against a fitted normal, as n grows."""

from collections.abc import Mapping, Sequence

from .... import engine
from ....engine.demos import ConvergenceRates
from ....engine.truths import STANDARD_NORMAL
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_significant
from ...core.named_views import NamedView
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Line, Mark, Plot, Points, Rules, Segments, limits
from .core import DensityCore

_FORMULA = (
    r"\mathrm{MISE}_{\mathrm{kernel}} \propto n^{-4/5} \qquad "
    r"\mathrm{MISE}_{\mathrm{normal}} \approx \mathrm{bias}^2 + c\,n^{-1}"
)


@cached_on("kernel")
def if_normal(lab: DensityCore) -> ConvergenceRates:
    return engine.price_of_freedom(STANDARD_NORMAL, lab.kernel)


@cached_on("truth", "kernel")
def for_this_truth(lab: DensityCore) -> ConvergenceRates:
    return engine.price_of_freedom(lab.known_truth, lab.kernel)


def _draw(lab: DensityCore) -> View:
    normal, here, n = if_normal(lab), for_this_truth(lab), lab.sample.n
    matching, level, turn = normal.matching_size(n), normal.at(n)[1], here.catches_up_at
    chase: list[Mark] = (
        [
            Segments(theme.PROBE, n, level, matching, level),
            Points(theme.PICKED, matching, level, size=11, label="Caught up"),
        ]
        if matching > n
        else []
    )
    crosses = turn is not None and turn > here.sizes[0]
    crossing = (
        [Points(theme.PICKED, turn, here.at(turn)[0], size=11, label="Caught up")]
        if turn and crosses
        else []
    )
    plots = [_plot(lab, "normal", "A normal truth", normal, chase)]
    reading = "If the truth is normal, the kernel estimate at its best h "
    if matching > n:
        reading += (
            f"needs about {_rows(matching)} rows to catch up with a normal fitted to {n:,}: "
            f"{format_decimal(matching / n, 1)} times as many. "
        )
    else:
        reading += f"is ahead with only {n} rows, but only since that h is taken from the truth. "
    if lab.known_truth == STANDARD_NORMAL:  # a second plot would be the same
        return View(plots, '"normal" 1fr / 1fr', reading.strip(), _FORMULA)
    plots.append(_plot(lab, "here", "This truth", here, crossing))
    if turn is None:
        reading += "For this truth too, the fitted normal pulls away as n grows."
    else:
        ahead = f"from about {_rows(turn)} rows on" if crosses else "at every n"
        reading += (
            f"For this truth the normal’s error stalls at {format_significant(here.normal[-1])}, and the "
            f"kernel is ahead {ahead}."
        )
    return View(plots, '"normal here" 1fr / 1fr 1fr', reading, _FORMULA)


def _plot(
    lab: DensityCore, name: str, title: str, price: ConvergenceRates, extra: Sequence[Mark]
) -> Plot:
    kde, normal = (format_decimal(slope, 1) for slope in price.slopes)
    n = lab.sample.n
    marks = [
        Line(theme.RIVAL, price.sizes, price.normal, label=f"Normal (slope {normal})"),
        Line(theme.ESTIMATE, price.sizes, price.kde, label=f"Kernel ({kde})"),
        Rules(theme.KNOT, n),
        Points(theme.PROBE, n, price.at(n), size=8),
        *extra,
    ]
    tap = "n" * ("n" not in lab.idle())
    x = Axis("Rows n" + " (tap to set)" * bool(tap), *limits(price.sizes, log=True), "log")
    y = Axis("MISE", *limits(price.kde, price.normal, log=True), "log")
    return Plot(name, title, x, y, marks, tap=tap)


def _rows(count: float) -> str:
    return f"{float(f'{count:.2g}'):,.0f}"


def _numbers(lab: DensityCore) -> Mapping[str, object]:
    def numbers(price: ConvergenceRates) -> dict[str, object]:
        slopes = dict(zip(("kde", "normal"), price.slopes, strict=True))
        curve = {"n": price.sizes, "kde": price.kde, "normal": price.normal}
        return {"slopes": slopes, "catches_up_at": price.catches_up_at, "mise_curve": curve}

    matching = {"matching_n": if_normal(lab).matching_size(lab.sample.n)}
    return {
        "normal_truth": numbers(if_normal(lab)) | matching,
        "this_truth": numbers(for_this_truth(lab)),
    }


VIEW = NamedView(
    "The price",
    "Assuming nothing costs rows when a simple model is right, and pays when it is wrong.",
    ("kernel",),
    _draw,
    _numbers,
)
