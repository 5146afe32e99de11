"""The views of choosing by eye: one estimate, the class's choices, and their true errors.

Only `errors_view` is given the whole task. The others see its sketch alone, which holds no truth.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine.arrays import Floats
from ....engine.demos import ChoicesByEye
from ....engine.errors import counted, listed
from ....engine.polls import NEAR_BEST
from ...core.formatting import format_significant
from ...core.view import View
from ...plots import theme
from ...plots.marks import Axis, Line, Plot, Points, Rules, joined, limits
from .eye_tasks import EyeTask, Sketch

Rounds = Sequence[Sequence[float]]
"""The values that were chosen in each round."""

_DOT_GAP, _TALLEST_STACK = 0.045, 0.7
"""As shares of the height of the error curve."""
_ERROR_NAMES = {"MISE": "mean integrated squared error", "MSE": "mean squared error"}


def value_text(sketch: Sketch, value: float) -> str:
    """Name a value of the parameter, as in "h = 0.21" or "4 knots"."""
    if sketch.symbol == "knots":
        return counted(round(value), "knot")
    number = f"{value:,.0f}" if sketch.symbol == "k" else format_significant(value)
    return f"{sketch.symbol} = {number}"


def sample_view(sketch: Sketch) -> View:
    """Show the data alone."""
    return _side_by_side([Plot("sample", "The sample", sketch.x, sketch.y, [sketch.data])])


def extremes_view(sketch: Sketch) -> View:
    """Show the estimates at both ends of the slider, which favour no choice between them."""
    lines = [
        Line(role, *sketch.curve(value), label=value_text(sketch, value))
        for role, value in zip((theme.PART, theme.RIVAL), sketch.candidates[[0, -1]], strict=True)
    ]
    title = "The two ends of the slider"
    return _side_by_side([Plot("sample", title, sketch.x, sketch.y, [sketch.data, *lines])])


def trial_view(sketch: Sketch, value: float) -> View:
    """Show the estimate at the value that a student is trying."""
    marks = [sketch.data, Line(theme.ESTIMATE, *sketch.curve(value), label="Your estimate")]
    title = f"{sketch.estimate_name}, {value_text(sketch, value)}"
    return _side_by_side([Plot("sample", title, sketch.x, sketch.y, marks)])


def choices_view(sketch: Sketch, rounds: Rounds) -> View:
    """Show every student's estimate and that of the median choice, in a plot for each round."""
    return _side_by_side([_estimates_plot(sketch, rounds, k) for k in range(len(rounds))])


def errors_view(task: EyeTask, rounds: Rounds) -> View:
    """Show each round's choices on the true error curve, above the latest estimates."""
    errors = _errors_plots(task, rounds)
    estimates = _estimates_plot(task.sketch, rounds, len(rounds) - 1)
    y = replace(estimates.y, high=max(estimates.y.high, limits(task.truth.y)[1]))
    estimates = replace(estimates, y=y, marks=[*estimates.marks, task.truth])
    names, below = " ".join(each.name for each in errors), f"{estimates.name} " * len(errors)
    layout = f'"{names}" 3fr "{below}" 2fr / {"1fr " * len(errors)}'
    return View([*errors, estimates], layout, "", "", main=errors[-1].name)


def spread_reading(sketch: Sketch, rounds: Rounds) -> list[str]:
    """Return a sentence on the choices of each round. It says nothing of the truth."""
    sentences = []
    for number, chosen in enumerate(rounds, 1):
        start = f"In round {number}, the" if len(rounds) > 1 else "The"
        if chosen:
            low, median, high = (value_text(sketch, each) for each in _ends_and_median(chosen))
            spread = f" The choices range from {low} to {high}." if low != high else ""
            sentences.append(f"{start} median choice is {median}.{spread}")
    return sentences or ["Nobody sent a choice."]


def errors_reading(task: EyeTask, rounds: Rounds) -> list[str]:
    """Return the paragraphs that compare each round's choices with the best value."""
    sketch, name = task.sketch, task.error_name
    paragraphs = [
        f"The {_ERROR_NAMES[name]} ({name}) is smallest at {value_text(sketch, task.best[0])}."
    ]
    for number, chosen in enumerate(rounds, 1):
        if not chosen:
            continue
        judged = _judged(task, chosen)
        start = f"In round {number}, the" if len(rounds) > 1 else "The"
        median = value_text(sketch, sketch.candidates[judged.median])
        paragraphs.append(
            f"{start} median choice is {median}, and its {name} is "
            f"{_excess_text(judged.median_excess)}. {_counts_text(task, judged, len(chosen))}"
        )
    return paragraphs


def verdicts(task: EyeTask) -> list[tuple[bool, str]]:
    """Return for each candidate whether it is near the best, and the end of a sentence about it."""
    return [_verdict(task, _judged(task, [value])) for value in task.sketch.candidates]


def _verdict(task: EyeTask, judged: ChoicesByEye) -> tuple[bool, str]:
    is_too_smooth = judged.above if task.larger_is_smoother else judged.below
    fault = "smooths too much" if is_too_smooth else "smooths too little"
    finding = "is a good choice" if judged.near else fault
    error = f"Its {task.error_name} is {_excess_text(judged.median_excess)}."
    return bool(judged.near), f"{finding}. {error}"


def _side_by_side(plots: Sequence[Plot]) -> View:
    names = " ".join(plot.name for plot in plots)
    layout = f'"{names}" 1fr / {"1fr " * len(plots)}'
    return View(plots, layout, "", "", main=plots[-1].name)


def _title(rounds: Rounds, index: int, subject: str) -> str:
    return f"Round {index + 1}: {subject}" if len(rounds) > 1 else f"The class’s {subject}"


def _ends_and_median(chosen: Sequence[float]) -> Floats:
    """Return the smallest, the median and the largest, in values that somebody chose."""
    return np.quantile(chosen, [0, 0.5, 1], method="lower")


def _judged(task: EyeTask, chosen: Sequence[float]) -> ChoicesByEye:
    return engine.choices_by_eye(chosen, task.sketch.candidates, task.errors, task.best)


def _estimates_plot(sketch: Sketch, rounds: Rounds, index: int) -> Plot:
    marks = [replace(sketch.data, label="")]
    if chosen := rounds[index]:
        curves = joined([sketch.curve(value) for value in np.unique(chosen)])
        _, median, _ = _ends_and_median(chosen)
        marks += [
            Line(theme.PART, *curves, label="Each choice"),
            Line(theme.ESTIMATE, *sketch.curve(median), label="Median choice"),
        ]
    return Plot(f"estimates{index}", _title(rounds, index, "estimates"), sketch.x, sketch.y, marks)


def _errors_plots(task: EyeTask, rounds: Rounds) -> list[Plot]:
    """Draw each student as a dot. Those who chose the same value are stacked on the curve."""
    sketch, values, errors = task.sketch, task.sketch.candidates, task.errors
    counts = [_judged(task, each).counts if each else np.zeros(len(values), int) for each in rounds]
    height = np.log(errors.max() / task.best[1])
    is_crowded = np.max(counts) * _DOT_GAP > _TALLEST_STACK
    gap = height * (_TALLEST_STACK / np.max(counts) if is_crowded else _DOT_GAP)
    dot_size = 7 if is_crowded else 10
    dots = [
        (
            np.repeat(values, count),
            np.repeat(errors, count) * np.exp(gap * np.concatenate([*map(np.arange, count)])),
        )
        for count in counts
    ]

    is_log = values[0] > 0
    label = sketch.noun.capitalize() + (f" {sketch.symbol}" if len(sketch.symbol) == 1 else "")
    x = Axis(label, *limits(values, task.best[0], log=is_log), "log" if is_log else "linear")
    heights = limits(task.best[1], errors, *(each for _, each in dots), log=True)
    y = Axis(task.error_name, *heights, "log")
    truth = [
        Line(theme.CRITERION, values, errors, label=f"True {task.error_name}"),
        Rules(theme.TRUTH, task.best[0], label=f"Best: {value_text(sketch, task.best[0])}"),
    ]
    return [
        Plot(
            f"errors{k}",
            _title(rounds, k, "choices"),
            x,
            y,
            [*truth, Points(theme.ESTIMATE, *places, size=dot_size, label="One student")],
        )
        for k, places in enumerate(dots)
    ]


def _excess_text(excess: float) -> str:
    if excess >= 1:
        return f"{format_significant(1 + excess, 2)} times the minimum"
    return f"{excess:.0%} above the minimum" if excess >= 0.01 else "within 1% of the minimum"


def _counts_text(task: EyeTask, judged: ChoicesByEye, total: int) -> str:
    rough, smooth = judged.below, judged.above
    if not task.larger_is_smoother:
        rough, smooth = smooth, rough
    outcomes = {
        f"came within {NEAR_BEST:.0%} of the minimum": judged.near,
        "smoothed too much": smooth,
        "smoothed too little": rough,
    }
    clauses = [f"{count} {outcome}" for outcome, count in outcomes.items() if count]
    return f"Of {counted(total, 'student')}, {listed(clauses)}."
