"""Each student's confidence band from their own sample, and how many of them contain the truth."""

import numpy as np

from .... import engine
from ....datasets import Column, Table
from ....engine import Fit, Model, Notice, Sample, Tunable
from ....engine.arrays import Floats, Mask
from ....engine.demos import KnownCurve, KnownNoise, KnownNoiseBand, RepeatedEstimates
from ...core.formatting import format_decimal, format_percent
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, paragraph
from ...core.settings import serialize
from ...core.view import View
from ...plots import theme
from ...plots.arranging import closed_band, drawn_rows, point_look, rows_label
from ...plots.marks import Axis, Band, Levels, Line, Plot, Points, Rules, Segments, limits
from ..class_samples import marks
from ..class_samples.marks import Target
from ..class_samples.wording import TITLE, Audience, probe_place, sampling_methods
from ..far_values import column_axis
from .pairs import Pairs
from .wording import family_words, need_of_a_truth, undefined_at

LEAD = "Each student makes a confidence band for the same curve from a different sample."
_FORMULA = (
    r"\text{band} = \hat f(x) \pm z\,\mathrm{SD}(x) \qquad "
    r"\text{coverage} = \Phi(z - b) - \Phi(-z - b), \quad b = \mathrm{bias}(x) / \mathrm{SD}(x)"
)
_LAYOUT = '"samples intervals" 3fr "held intervals" 2fr / 3fr 2fr'
_POINTS = 201


def requirement(truth: KnownCurve | None) -> str:
    return need_of_a_truth(TITLE, truth, "gaussian")


def draws_bands() -> bool:
    return True


def model(sample: Sample, outcome: Column) -> Model:
    """The bands use the true noise. This model serves only to choose the smoothness."""
    return engine.choose_model(sample, outcome.values, "gaussian")


def simulated_noise(table: Table) -> KnownNoise:
    assert table.noise
    return table.noise


def responses(
    truth: KnownCurve,
    simulated_noise: KnownNoise,
    shared_x: Floats,
    seed: int,
    sample_numbers: list[int],
) -> Floats:
    return engine.demos.numbered_responses(truth, simulated_noise, shared_x, seed, sample_numbers)


def shared_x(sample: Sample, sample_size: int) -> Floats:
    """Every sample has the same x, so every student's fit has the same bias and variance."""
    return sample.x[:sample_size]


def grid(shared_x: Floats) -> Floats:
    return np.linspace(shared_x.min(), shared_x.max(), _POINTS)


def band(
    fit: Fit, truth: KnownCurve, simulated_noise: KnownNoise, grid: Floats, level: float
) -> KnownNoiseBand:
    return engine.demos.known_noise_band(fit.smoother, truth, simulated_noise, grid, level / 100)


def interval(
    fit: Fit, truth: KnownCurve, simulated_noise: KnownNoise, probe: float, level: float
) -> KnownNoiseBand:
    """The band at the probe."""
    return engine.demos.known_noise_band(fit.smoother, truth, simulated_noise, probe, level / 100)


def fits(band: KnownNoiseBand, responses: Floats) -> RepeatedEstimates:
    return band.fits(responses)


def at_probe(interval: KnownNoiseBand, responses: Floats) -> RepeatedEstimates:
    return interval.fits(responses)


def contains(interval: KnownNoiseBand, at_probe: RepeatedEstimates) -> Mask:
    """Whether each sample's band contains the true curve at the probe."""
    return interval.contains_truth(at_probe)[:, 0]


def class_coverage(band: KnownNoiseBand, fits: RepeatedEstimates) -> Floats:
    """The proportion of the bands that contain the true curve, at each x."""
    return np.where(np.isnan(band.coverage), np.nan, band.contains_truth(fits).mean(axis=0))


def place(probe: float, predictor: Column, sample: Sample) -> str:
    return probe_place(probe, predictor, sample.span)


def undefined(interval: KnownNoiseBand, pairs: Pairs, probe: float) -> str:
    return undefined_at(pairs.format_x(probe)) if np.isnan(interval.coverage[0]) else ""


def truth_line(truth: KnownCurve, grid: Floats) -> Line:
    return Line(theme.TRUTH, grid, truth(grid), label="True curve")


@switch
def view(sees_all: bool) -> Variant:
    return _all_bands if sees_all else _one_band


def own_points(shared_x: Floats, responses: Floats) -> Points:
    drawn = drawn_rows(len(shared_x))
    look, label = point_look(len(drawn)), rows_label(len(shared_x))
    return Points(theme.DATA, shared_x[drawn], responses[0, drawn], *look, label=label)


def _one_band(
    audience: Audience,
    own_points: Points,
    band: KnownNoiseBand,
    fits: RepeatedEstimates,
    interval: KnownNoiseBand,
    at_probe: RepeatedEstimates,
    contains: Mask,
    truth_line: Line,
    x_axis: Axis,
    outcome: Column,
    simulated_noise: KnownNoise,
    level: float,
    place: str,
    undefined: str,
) -> View:
    x, curve, target = band.risk.at, fits.values[0], Target.of(interval.risk)
    low, high = at_probe.values.item() + interval.half_width * [-1, 1]
    name, probe = f"{level:g}% confidence band", interval.risk.at
    layers = [
        Band(
            theme.BAND,
            *closed_band(x, curve - band.half_width, curve + band.half_width),
            label=name,
        ),
        own_points,
        Line(theme.ESTIMATE, x, curve, label="Fit"),
        truth_line,
        Rules(theme.PROBE, probe),
        Segments(theme.OWN_INTERVAL, probe[contains], low, probe[contains], high),
        Segments(theme.MISSING_INTERVALS[0], probe[~contains], low, probe[~contains], high),
        Points(theme.TRUTH, probe, target.truth, size=6),
    ]
    verb = "contains" if contains[0] else "misses"
    title = f"{audience.one('band')} {verb} the true curve at {place}"
    reading = (
        f"At {place}, {audience.one('band').lower()} runs from {target.format(low)} to "
        f"{target.format(high)}, so it {verb} the true value of {target.format(target.truth)}."
    )
    # The axis follows the truth and not the sample, so that students can compare their screens.
    reach = 2.5 * simulated_noise.sds(x)
    y_axis = column_axis(outcome, band.risk.truth - reach, band.risk.truth + reach, own_points.y)
    title = audience.one("band") if undefined else title
    plot = Plot("samples", title, x_axis, y_axis, layers, tap="probe")
    return View([plot], marks.ONE_PLOT, undefined or reading, "")


def _all_bands(samples_plot: Plot, intervals_plot: Plot, held_plot: Plot, reading: str) -> View:
    return View([samples_plot, intervals_plot, held_plot], _LAYOUT, reading, _FORMULA)


def finding(audience: Audience, contains: Mask, place: str) -> str:
    held, every = int(contains.sum()), audience.every(len(contains), "band")
    if len(contains) == 1:
        return f"{every.capitalize()} {'contains' if held else 'misses'} the true curve at {place}"
    return f"{held:,} of {every} contain{'s' if held == 1 else ''} the true curve at {place}"


def reading(
    finding: str, contains: Mask, interval: KnownNoiseBand, level: float, undefined: str
) -> str:
    if undefined:
        return undefined
    coverage, target = float(interval.coverage[0]), Target.of(interval.risk)
    exact = f"The exact coverage of a {level:g}% band is {format_percent(coverage)} there"
    if (count := len(contains)) > 1:
        fewest, most = engine.demos.usual_counts(count, coverage)
        usual = f"{fewest:,}" if fewest == most else f"between {fewest:,} and {most:,}"
        exact += f", so a class of {count:,} usually counts {usual}"
    return (
        f"{finding}. {exact}. The fit’s exact bias there is "
        f"{target.format(target.mean - target.truth)}, and its SD is {target.format(target.sd)}."
    )


def samples_plot(
    audience: Audience,
    finding: str,
    fits: RepeatedEstimates,
    contains: Mask,
    band: KnownNoiseBand,
    truth_line: Line,
    x_axis: Axis,
    outcome: Column,
    probe: float,
    undefined: str,
) -> Plot:
    x, risk, count = band.risk.at, band.risk, fits.count
    missed = np.zeros_like(contains) if undefined else ~contains
    layers = [
        marks.all_curves(x, fits.values[~missed], count, "Fit to one sample"),
        marks.all_curves(x, fits.values[missed], count, "Its band misses", theme.MISSING_CURVES),
        Line(theme.ESTIMATE, x, fits.mean, label="Class mean"),
        truth_line,
        Rules(theme.PROBE, probe, label="Probe (tap to move)"),
    ]
    # A fit with few observations in its window can be extreme, and may then leave the plot.
    low, high = risk.truth.min(), risk.truth.max()
    reach = np.clip(fits.values, 2 * low - high, 2 * high - low)
    title = audience.title("Fits", count) if undefined else finding
    y_axis = column_axis(outcome, risk.truth, reach)
    return Plot("samples", title, x_axis, y_axis, layers, tap="probe")


def intervals_plot(
    at_probe: RepeatedEstimates,
    contains: Mask,
    interval: KnownNoiseBand,
    simulated_noise: KnownNoise,
    level: float,
    place: str,
) -> Plot:
    """Each band at the probe. It is measured from the truth, so the axis suits every probe."""
    risk, half = interval.risk, interval.half_width
    errors = at_probe.values[:, 0] - risk.truth
    rows, size = np.arange(1, len(errors) + 1), marks.class_scale(len(errors))

    def bars(role: theme.Role, picked: Mask, label: str) -> Segments:
        left, right = errors[picked] - half, errors[picked] + half
        return Segments(role, left, rows[picked], right, rows[picked], label=label)

    layers = [
        bars(theme.CONTAINING_INTERVALS[size], contains, "Contains the truth"),
        bars(theme.MISSING_INTERVALS[size], ~contains, "Misses"),
        Rules(theme.TRUTH, 0, label="True curve"),
    ]
    # The least range does not depend on the fit, so a narrower band also looks narrower.
    least = 1.3 * simulated_noise.sd
    ends = limits(-least, least, errors - half, errors + half)
    x = Axis("Height above the true curve", *ends)
    y = Axis("Samples", len(rows) + 1, 0, ticks=(), fixed=True)
    return Plot("intervals", f"Each {level:g}% band at {place}", x, y, layers)


def held_plot(
    band: KnownNoiseBand, class_coverage: Floats, x_axis: Axis, level: float, probe: float
) -> Plot:
    layers = [
        Levels(theme.GUIDE, level / 100),
        Line(theme.CRITERION, band.risk.at, band.coverage, label="Exact"),
        Line(theme.ESTIMATE, band.risk.at, class_coverage, label="Class"),
        Rules(theme.PROBE, probe),
    ]
    y = Axis("Coverage", 0, 1.03, "percent", fixed=True)
    return Plot("held", "Coverage at each x", x_axis, y, layers, tap="probe")


def notices(fit: Fit) -> list[Notice]:
    return list(fit.smoother.notices)


def results(
    fit: Fit,
    tuned: Tunable,
    sample_numbers: list[int],
    band: KnownNoiseBand,
    fits: RepeatedEstimates,
    class_coverage: Floats,
    interval: KnownNoiseBand,
    at_probe: RepeatedEstimates,
    contains: Mask,
) -> Results:
    return {
        tuned.parameter: tuned.value,
        "df": fit.df,
        "samples": {
            "numbers": sample_numbers,
            "estimates": at_probe.values[:, 0],
            "contains_truth": contains,
            "mean": at_probe.mean[0],
            "sd": at_probe.sd[0],
            "curve": {
                "x": band.risk.at,
                "mean": fits.mean,
                "sd": fits.sd,
                "coverage": class_coverage,
            },
        },
        "exact": {
            "truth": interval.risk.truth[0],
            "mean": interval.risk.mean[0],
            "bias": interval.risk.bias[0],
            "sd": interval.risk.sd[0],
            "multiple": interval.multiple,
            "coverage": interval.coverage[0],
            "curve": {
                "x": band.risk.at,
                "truth": band.risk.truth,
                "mean": band.risk.mean,
                "sd": band.risk.sd,
                "coverage": band.coverage,
            },
        },
    }


def methods(
    sample_numbers: list[int],
    sample: Sample,
    seed: int,
    tuned: Tunable,
    smoothness_methods: str,
    rule: str,
    interval: KnownNoiseBand,
    level: float,
) -> str:
    source = "the known curve and noise, on one fixed set of x"
    return paragraph(
        sampling_methods(sample_numbers, sample.n, seed, source),
        f"The response was smoothed by {family_words(tuned, sample)}.",
        smoothness_methods,
        "That choice was made once, on the lab’s own sample." if rule else "",
        f"The {serialize(level)}% pointwise confidence band was the fit ± "
        f"{format_decimal(interval.multiple)} times its standard deviation under the true noise. "
        "It did not allow for bias. Its exact coverage followed from the normal distribution of "
        "the fit.",
    )


def exports(
    sample_numbers: list[int],
    band: KnownNoiseBand,
    fits: RepeatedEstimates,
    class_coverage: Floats,
    interval: KnownNoiseBand,
    at_probe: RepeatedEstimates,
    contains: Mask,
    place: str,
) -> list[ExportedTable]:
    centres = at_probe.values[:, 0]
    each: Columns = [
        ("Sample", sample_numbers),
        ("Fit", centres),
        ("Lower limit", centres - interval.half_width),
        ("Upper limit", centres + interval.half_width),
        ("Contains the truth", contains),
    ]
    along = marks.along_x(band.risk, fits)
    along += [("Class coverage", class_coverage), ("Exact coverage", band.coverage)]
    return [
        ExportedTable("samples", f"Each sample’s band at {place}", each),
        ExportedTable("curves", "Mean, SD and coverage at each x", along),
    ]
