"""Finding the periods with which a series repeats.

The calendar and the periodogram propose periods. A proposal is accepted if a cyclic term raises
the restricted likelihood enough, where both models have a smooth trend and serial noise.
"""

from collections.abc import Iterator, Sequence
from math import log

import numpy as np
from scipy.fft import next_fast_len, rfft, rfftfreq
from scipy.optimize import minimize_scalar

from ..additive.model import AdditiveModel
from ..additive.serial import SerialSearch
from ..arrays import Floats
from ..lazy import cached_property
from ..terms.cyclic import DAY, FEWEST_PHASES, WEEK, YEAR, count_phases
from ..terms.inputs import Inputs

FEWEST_POINTS, MOST_SEASONS = 16, 3
FEWEST_CYCLES, FEWEST_CUSTOMARY_CYCLES = 4, 2
_CUSTOMARY = (1.0, 4.0, 7.0, 12.0, 24.0, YEAR / WEEK, 168.0, YEAR)
"""A year in years, quarters, months, weeks or days; a week in days or hours; and a day in hours."""
_MOST_TESTED, _KNOTS, _STIFF_DF = 2500, 40, 3
# In deviance. A period that was searched for must also make up for all the others that were tried.
_CALENDAR_GAIN, _SEARCHED_GAIN = 8.0, 2.0
# As multiples of the periodogram's usual height nearby.
_WORTH_A_TEST, _WORTH_A_SEARCHED_TEST, _CLEAR_FUNDAMENTAL = 3.0, 1.0, 6.0
_HARMONICS, _MOST_PROPOSALS, _SHORTEST_IN_STEPS = 4, 2, 2.5
_FINER, _MOST_SLOTS, _BAND_ORDINATES, _BAND_GROWTH = 4, 2**19, 16, 1.5
# A round period is taken if it drifts by less than this share of a cycle, or fits nearly as well.
_HARMLESS_DRIFT, _CUSTOMARY_DRIFT, _NEARLY_AS_GOOD = 0.05, 0.3, 4.0
_LEAST_RATIO_OF_PERIODS, _FEWEST_IN_A_CYCLE = 1.5, 2.9


def find_periods(x: Floats, y: Floats, *, is_date: bool = False) -> list[float]:
    """Return up to three periods of y along x, or none. Dates are days."""
    times, place = np.unique(x, return_inverse=True)
    values = np.bincount(place, y) / np.bincount(place)
    if len(times) < FEWEST_POINTS or not np.ptp(values):
        return []
    series, found = _Series(times - times[0], values), list[float]()
    while len(found) < MOST_SEASONS:
        proposals = _proposals(series.spectrum(found), found, is_date)
        accepted = (p for p, gain in proposals if series.gains(found, p, gain))
        if (period := next(accepted, None)) is None:
            break
        found.append(period)
    return found


def possible_periods(x: Floats, periods: Sequence[float]) -> list[float]:
    """Return those of the periods whose season these times could show."""
    times = np.unique(x)
    if len(times) < FEWEST_POINTS:
        return []
    shortest, longest = 2 * np.quantile(np.diff(times), 0.1), np.ptp(times) / 1.5
    within = (period for period in periods if shortest < period < longest)
    return [period for period in within if count_phases(times, period) >= FEWEST_PHASES]


class _Series:
    """Distinct times from 0, with a value at each. Models are tested on a sample of a long one."""

    def __init__(self, times: Floats, values: Floats) -> None:
        self.times, self.values = times, values
        # At random, since evenly spaced picks could miss a cycle or make a false one.
        self._tested = np.random.RandomState(0).permutation(len(times))[:_MOST_TESTED]
        self._deviances: dict[tuple[float, ...], _Deviance] = {}

    def spectrum(self, periods: Sequence[float]) -> "_Spectrum":
        """That of what is left by a stiff trend and these seasons."""
        fit = self._model(periods).fit(df={"time": _STIFF_DF})
        fitted = fit.predict(_columns(self.times, periods))
        return _Spectrum(self.times, self.values - fitted)

    def gains(self, periods: Sequence[float], extra: float, needed: float) -> bool:
        """Whether one more season lowers the deviance by more than `needed`."""
        before, after = self._deviance((*periods,)), self._deviance((*periods, extra))
        # The full search for one model and a bound for the other usually settle it.
        if before.at_most - after.at_most > needed and before.least - after.at_most > needed:
            return True
        return before.at_most - after.least > needed and before.least - after.least > needed

    def _deviance(self, periods: tuple[float, ...]) -> "_Deviance":
        if periods not in self._deviances:
            self._deviances[periods] = _Deviance(SerialSearch(self._model(periods).fit(), "time"))
        return self._deviances[periods]

    def _model(self, periods: Sequence[float]) -> AdditiveModel:
        columns = _columns(self.times[self._tested], periods)
        inputs = Inputs(columns, self.values[self._tested], yes_no=False)
        return AdditiveModel(inputs, knots=_KNOTS, cyclic={repr(p): p for p in periods})


class _Deviance:
    """A model's deviance under the most likely noise, and a quicker upper bound for it."""

    def __init__(self, search: SerialSearch) -> None:
        self._search, self._independent = search, search.independent()
        self.at_most = min(self._independent, search.at_most())

    @cached_property
    def least(self) -> float:
        return min(self._independent, self._search.best().deviance)


def _columns(times: Floats, periods: Sequence[float]) -> dict[str, Floats]:
    return {"time": times, **{repr(period): times % period for period in periods}}


class _Spectrum:
    """The periodogram of residuals at any times, over its usual height at nearby frequencies."""

    def __init__(self, times: Floats, residuals: Floats) -> None:
        self.times, self.residuals, gaps = times, residuals, np.diff(times)
        self.span, self.step = float(times[-1] + np.median(gaps)), float(np.median(gaps))
        self.short_step = float(np.quantile(gaps, 0.1))
        slot = max(self.step / _FINER, self.span / _MOST_SLOTS)
        binned = np.bincount(np.round(times / slot).astype(np.intp), residuals)
        size = next_fast_len(_FINER * len(binned), real=True)
        every, highest = rfftfreq(size, slot), 0.5 / max(self.step, slot)
        kept = (every * self.span >= 1) & (every <= highest)
        self.frequencies = every[kept]
        self._power = np.abs(rfft(binned, size)[kept]) ** 2 / len(times)
        self._middles, self._usual = self._background()
        self.ratios = self._power / self.usual(self.frequencies)

    def usual(self, frequencies: Floats | float) -> Floats:
        return np.exp(np.interp(np.log(frequencies), self._middles, self._usual))

    def ratio(self, frequency: float) -> float:
        wave = np.exp(2j * np.pi * frequency * self.times)
        return float(abs(wave @ self.residuals) ** 2 / len(self.times) / self.usual(frequency))

    def explained(self, frequency: float) -> float:
        """The sum of the ratios of a frequency's first harmonics, each fitted by least squares."""
        total = 0.0
        for each in frequency * np.arange(1, _HARMONICS + 1):
            if each == frequency or each * self.step < 0.45:
                angles = 2 * np.pi * each * self.times
                waves = np.array([np.cos(angles), np.sin(angles)])
                sums = waves @ self.residuals
                fitted = sums @ np.linalg.lstsq(waves @ waves.T, sums, rcond=1e-8)[0]
                total += float(fitted / 2 / self.usual(each))
        return total

    def _background(self) -> tuple[Floats, Floats]:
        """Medians in bands of frequencies, as logs. The median of an exponential is log 2."""
        edges, width = [0], _BAND_ORDINATES * _FINER
        while edges[-1] + 1.5 * width < len(self._power):
            edges.append(edges[-1] + width)
            width = max(width, int(edges[-1] * (_BAND_GROWTH - 1)))
        middles = [np.median(each) for each in np.split(self.frequencies, edges[1:])]
        medians = [np.median(each) for each in np.split(self._power, edges[1:])]
        return np.log(middles), np.log(np.maximum(medians, 1e-300) / log(2))


def _proposals(
    spectrum: _Spectrum, found: Sequence[float], is_date: bool
) -> Iterator[tuple[float, float]]:
    """Periods to test, each with the gain in deviance that it needs."""
    calendar = [p for p in (DAY, WEEK, YEAR) if is_date and _can_show(spectrum, p)]
    for period in calendar:
        heights = (spectrum.ratio(harmonic / period) for harmonic in (1, 2))
        if period not in found and max(heights) > _WORTH_A_TEST:
            yield period, _CALENDAR_GAIN
    tried = log(len(spectrum.frequencies) / _FINER + 1)
    for frequency in _peaks(spectrum, tried + _WORTH_A_SEARCHED_TEST):
        period = _rounded(spectrum, _polished(spectrum, _fundamental(spectrum, frequency)))
        is_new = not any(_repeats(period, each, spectrum.span) for each in (*found, *calendar))
        is_dense = len(spectrum.times) * period / spectrum.span > _FEWEST_IN_A_CYCLE
        if is_new and is_dense and _can_show(spectrum, period):
            yield period, 2 * tried + _SEARCHED_GAIN


def _can_show(spectrum: _Spectrum, period: float) -> bool:
    """Whether the times cover enough cycles, and enough different points of each."""
    cycles = FEWEST_CUSTOMARY_CYCLES if period in _CUSTOMARY else FEWEST_CYCLES
    is_within = 2 * spectrum.short_step < period <= 1.02 * spectrum.span / cycles
    return is_within and count_phases(spectrum.times, period) >= FEWEST_PHASES


def _repeats(period: float, other: float, span: float) -> bool:
    """Whether a period is a harmonic of another, or so near it that it is only that one's drift."""
    is_harmonic = abs(1 / period - max(round(other / period), 1) / other) * span < 1.5
    return is_harmonic or abs(log(period / other)) < log(_LEAST_RATIO_OF_PERIODS)


def _peaks(spectrum: _Spectrum, least: float) -> Iterator[float]:
    frequencies, ratios = spectrum.frequencies, spectrum.ratios.copy()
    ratios[frequencies * spectrum.span < 0.9 * FEWEST_CUSTOMARY_CYCLES] = 0
    ratios[frequencies * spectrum.step * _SHORTEST_IN_STEPS > 1] = 0
    for _ in range(_MOST_PROPOSALS):
        if ratios.max(initial=0) > least:
            yield (peak := float(frequencies[ratios.argmax()]))
            ratios[np.abs(frequencies - peak) * spectrum.span < 2] = 0


def _fundamental(spectrum: _Spectrum, peak: float) -> float:
    """A season that is no sine wave can have its highest peak at a multiple of its frequency."""
    lower = (peak / divisor for divisor in range(_HARMONICS, 1, -1))
    visible = (each for each in lower if each * spectrum.span >= FEWEST_CYCLES - 1.1)
    return next((each for each in visible if spectrum.ratio(each) > _CLEAR_FUNDAMENTAL), peak)


def _polished(spectrum: _Spectrum, frequency: float) -> float:
    found = minimize_scalar(
        lambda cycles: -spectrum.explained(frequency + cycles / spectrum.span),
        bounds=(-0.3, 0.3),
        method="bounded",
        options={"xatol": 0.005},
    )
    return frequency + float(found.x) / spectrum.span


def _rounded(spectrum: _Spectrum, frequency: float) -> float:
    """The roundest period that fits: a customary one, or else one with few digits."""

    def drift(period: float) -> float:
        return abs(1 / period - frequency) * spectrum.span

    if drift(nearest := min(_CUSTOMARY, key=drift)) < _CUSTOMARY_DRIFT:
        return nearest
    enough = spectrum.explained(frequency) - _NEARLY_AS_GOOD
    for digits in range(1, 10):
        period = float(f"{1 / frequency:.{digits}g}")
        is_as_good = drift(period) < _CUSTOMARY_DRIFT and spectrum.explained(1 / period) > enough
        if is_as_good or drift(period) < _HARMLESS_DRIFT:
            break
    return period
