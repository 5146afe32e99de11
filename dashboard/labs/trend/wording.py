"""What the model of a trend assumes: as a formula, a sentence, notices and a methods paragraph."""

from collections.abc import Iterator, Sequence
from math import isnan

from ....datasets import Column, Table
from ....engine import Notice, TrendFit
from ....engine.errors import listed, quoted
from ....engine.results import AdditiveNoise
from ...core.formatting import format_decimal, format_percent, format_significant
from ...core.record import describe_dates, named, paragraph
from ...core.settings import serialize
from ...shared.far_values import far_notices
from ...shared.gam.wording import exposure_advice, family_methods, family_name, noise_methods
from .display import Display
from .units import seasons_in_words

_MEANS = {"": r"\mathrm{E}(y)", "log": r"\log \mathrm{E}(y)", "log-odds": r"\log \frac{p}{1 - p}"}


def formula(display: Display, link: str) -> str:
    g = "_g" if display.group else ""
    terms = f"f{g}(x)"
    if "exposure" in display.inputs.sizes.names:
        terms = rf"\log(\text{{exposure}}) + {terms}"
    if display.periods:
        terms += f" + s{g}(x)" + rf" \qquad s{g}(x + \text{{period}}) = s{g}(x)"
    return rf"{_MEANS[link]} = {terms}" + (r" \qquad g = \text{the group}" if g else "")


def assumptions(fit: TrendFit, display: Display, link: str, noise_estimate: AdditiveNoise) -> str:
    """One sentence that names the family, the scale, any season, and the subjects or the noise."""
    family = f"the {family_name(fit.additive)} family{f' on the {link} scale' if link else ''}"
    sizes = display.inputs.sizes.names
    if "trials" in sizes:
        family += f" for successes out of {quoted(sizes['trials'])}"
    allowed = []
    if subjects := noise_estimate.subjects:
        allowed.append(f"repeated observations of {len(subjects):,} subjects ({subjects.name})")
    if noise_estimate.serial_along:
        allowed.append("serial correlation")
    if noise_estimate.weights is not None:
        allowed.append("a non-constant variance")
    if display.periods:
        allowed.append(seasons_in_words(display.periods, display.x))
    if not allowed:
        return f"The model uses {family}, with independent observations."
    return f"The model uses {family}, and allows for {listed(allowed)}."


def notices(
    table: Table, fit: TrendFit, display: Display, possible_exposures: Sequence[str]
) -> list[Notice]:
    """The slider and the Checks view show the limits on the degrees of freedom."""
    on_df = "df_capped", "automatic_df_limit"
    found = [each for each in fit.additive.notices if each.code not in on_df]
    found += exposure_advice(fit.additive, possible_exposures)
    plotted_y, sizes = display.y, display.inputs.sizes.names
    if divisor := sizes.get("exposure") or sizes.get("trials"):
        plotted_y = Column(f"{display.y.name} / {divisor}", display.inputs.observed)
    for column, extent in zip((display.x, plotted_y), display.extents, strict=True):
        found += far_notices(table, column, extent, display.shows_outliers)
    return found


def chosen_from_data(
    noise_estimate: AdditiveNoise, family: str, period: float | str, subject: str, noise_model: str
) -> list[str]:
    noise = (
        {"the subjects": subject} if noise_estimate.subjects else {"the noise model": noise_model}
    )
    asked = {"the family": family, **noise, "whether there was a season": period}
    return [what for what, value in asked.items() if value == "auto"]


def methods(
    table: Table, fit: TrendFit, display: Display, df: float | str, chosen_from_data: list[str]
) -> str:
    additive, x, y = fit.additive, display.x.name, display.y.name
    by = f", with one curve for each category of {named([display.group])}" if display.group else ""
    aic = "" if isnan(additive.aic) else f", and had AIC = {format_decimal(additive.aic, 1)}"
    return paragraph(
        f"The trend of {named([y])} along {named([x])} was estimated with a generalised additive "
        f"model{by}.",
        describe_dates(table, [x, y]),
        *family_methods(additive),
        *_curves(fit, display, df),
        *noise_methods(additive),
        f"The data were used to choose {listed(chosen_from_data)}." if chosen_from_data else "",
        f"The model explained {format_percent(additive.explained)} of the deviance{aic}.",
        "The 95% confidence bands included an allowance for smoothing bias.",
    )


def _curves(fit: TrendFit, display: Display, df: float | str) -> Iterator[str]:
    x, subject = display.x.name, "Each trend" if display.group else "The trend"
    if x not in fit.additive.lams:
        yield f"{subject} was a straight line, because {named([x])} had only two values."
        return
    yield f"{subject} was a natural cubic spline with {fit.knots} knots and a penalty on curvature."
    if display.periods:
        each = " for each group" if display.group else ""
        yield (
            f"The model also had {seasons_in_words(display.periods, display.x)}. A season was a "
            f"penalised cyclic cubic spline{each}, with its smoothness chosen by REML."
        )
    how = "chosen by REML" if df == "auto" else f"set to {serialize(df)} degrees of freedom"
    dfs = [
        format_significant(fit.df_of(label)) + (f" for {named([label])}" if display.group else "")
        for label in fit.groups
    ]
    yield (
        f"The smoothness of {subject.lower()} was {how}. The effective degrees of freedom, which "
        f"are 1 for a straight line, were {listed(dfs)}."
    )
