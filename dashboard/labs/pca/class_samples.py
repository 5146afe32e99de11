"""Each student's eigenvalues and loadings from their own sample, beside the population's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .... import engine
from ....datasets import SIMULATIONS, Table
from ....engine.arrays import Floats
from ....engine.demos import (
    Components,
    ComponentTheory,
    FactorStructure,
    Population,
    RepeatedComponent,
    RepeatedEstimates,
)
from ....engine.errors import counted
from ....engine.sampling.components import SEPARATION
from ...core.formatting import in_words
from ...core.graph import Variant, switch
from ...core.record import Columns, ExportedTable, Results, named, paragraph
from ...core.settings import Choice, Count, Flag
from ...core.view import View
from ...plots import theme
from ...plots.arranging import named_ticks
from ...plots.marks import Axis, Edits, Levels, Line, Mark, Plot, Points, Rules, from_zero
from ...shared.class_samples import marks
from ...shared.class_samples.marks import Target
from ...shared.class_samples.wording import TITLE, Audience, sampling_methods
from ...shared.multivariate.plots import count_axis
from ...shared.multivariate.record import numbered
from .stages import EXAMPLE

LEAD = "Each student runs PCA on a different sample from the same population."
_COVARIANCE_FORMULA = (
    r"\mathrm{E}\,\hat\lambda_k \approx \lambda_k + \dfrac{\lambda_k}{n - 1} \sum_{j \ne k} "
    r"\dfrac{\lambda_j}{\lambda_k - \lambda_j} \qquad "
    r"\mathrm{SD}(\hat\lambda_k) \approx \lambda_k \sqrt{\dfrac{2}{n - 1}}"
)
_CORRELATION_FORMULA = (
    r"\hat\lambda_k - \lambda_k \approx v_k^\top (\hat R - R)\, v_k + \sum_{j \ne k} "
    r"\dfrac{\big(v_j^\top (\hat R - R)\, v_k\big)^2}{\lambda_k - \lambda_j}"
)
_LOADING_FORMULA = (
    r"\text{loading}_{jk} = \mathrm{cor}(z_j, \mathrm{PC}_k) = v_{jk} \sqrt{\lambda_k} \,/\, s_j"
)
_MOST_VARIABLES = 10

SETTINGS = {
    "quantity": Choice(
        "Result",
        "The result of the analysis that is compared between the samples.",
        {"eigenvalues": "Eigenvalues", "loadings": "Loadings"},
        refits=True,
    ),
    "component": Count(
        "Component",
        "The component whose eigenvalue or loadings are compared. In each sample, the components "
        "are numbered in order of their eigenvalues.",
        1,
        _MOST_VARIABLES,
        default=1,
        follows=["data"],
        ceiling=lambda columns: min(max(len(columns or ()), 2), _MOST_VARIABLES),
    ),
    "match_signs": Flag(
        "Match the signs",
        "The sign of a component is arbitrary. If on, each sample’s component is reversed where "
        "needed, so that it points the same way as the population’s.",
        default=True,
        when=lambda quantity: quantity == "loadings",
    ),
}


class _Profile(NamedTuple):
    """The eigenvalues, or one component's loadings, with one of them chosen for a closer look."""

    noun: str
    title: str
    estimates: RepeatedEstimates
    population: Floats
    chosen: int
    name: str
    """That of the chosen one, within a sentence."""
    target: Target

    @property
    def positions(self) -> Floats:
        return np.arange(1.0, len(self.population) + 1)


def requirement(table: Table) -> str:
    if isinstance(table.truth, FactorStructure):
        return ""
    return (
        f"“{TITLE}” needs a known population, so it works only on simulated data. Under Data, "
        f"choose a simulation such as “{SIMULATIONS[EXAMPLE].title}”."
    )


def covariances(
    table: Table,
    columns: Sequence[str],
    sample_size: int,
    noise: float,
    seed: int,
    sample_numbers: list[int],
) -> Floats:
    assert isinstance(table.truth, FactorStructure)
    positions = [list(table.columns).index(name) for name in columns]
    return engine.demos.numbered_covariances(
        table.truth, sample_size, noise, positions, seed, sample_numbers
    )


def analyses(covariances: Floats, standardize: bool) -> Components:
    return engine.demos.components_of(covariances, standardize=standardize)


def theory(population: Population, sample_size: int, standardize: bool) -> ComponentTheory:
    covariance = population.covariance
    return engine.demos.component_theory(covariance, sample_size, standardize=standardize)


def eigenvalues(analyses: Components) -> RepeatedEstimates:
    return engine.demos.RepeatedEstimates(analyses.eigenvalues)


def matched(
    analyses: Components, theory: ComponentTheory, component: int, match_signs: bool
) -> RepeatedComponent:
    return engine.demos.repeated_component(
        analyses, theory.population, component, match_signs=match_signs
    )


@switch
def profile(quantity: str) -> Variant:
    return _of_eigenvalues if quantity == "eigenvalues" else _of_loadings


def _of_eigenvalues(
    eigenvalues: RepeatedEstimates, theory: ComponentTheory, component: int
) -> _Profile:
    theory.population.require(component)
    true, k = theory.population.eigenvalues, component - 1
    target = Target(true[k], theory.eigenvalue_means[k], theory.eigenvalue_sds[k])
    name = f"eigenvalue of PC{component}"
    return _Profile("Eigenvalue", "Eigenvalues", eigenvalues, true, k, name, target)


def _of_loadings(
    matched: RepeatedComponent,
    theory: ComponentTheory,
    component: int,
    columns: Sequence[str],
    focus: str,
    match_signs: bool,
) -> _Profile:
    j, k = list(columns).index(focus), component - 1
    true = theory.unique_loadings[:, k]
    sd = theory.loading_sds[j, k] if match_signs else np.nan
    target = Target(true[j], np.nan if np.isnan(sd) else true[j], sd)
    title, name = f"Loadings of PC{component}", f"loading of {focus} on PC{component}"
    return _Profile("Loading", title, matched.loadings, true, j, name, target)


@switch
def empty_plot(quantity: str) -> Variant:
    """Select the axes of the main plot, and what a tap on it does."""
    return _scree_axes if quantity == "eigenvalues" else _loading_axes


def _scree_axes(theory: ComponentTheory, eigenvalues: RepeatedEstimates) -> Plot:
    true = theory.population.eigenvalues
    x = count_axis("Component (tap to choose)", len(true))
    y = Axis("Eigenvalue", *from_zero(true + 3 * theory.eigenvalue_sds, true, eigenvalues.values))
    return Plot("samples", "", x, y, [], tap="component")


def _loading_axes(columns: Sequence[str]) -> Plot:
    def choose_variable(x: float, _: float) -> dict[str, list[str]]:
        return {"focus": [columns[min(max(round(x), 1), len(columns)) - 1]]}

    ticks = named_ticks(columns, _MOST_VARIABLES)
    x = Axis("Variable (tap to choose)", 0.5, len(columns) + 0.5, ticks=ticks, fixed=True)
    y = Axis("Loading", -1.05, 1.05, fixed=True)
    return Plot("samples", "", x, y, [], edits=Edits(tapped=choose_variable))


def guides(profile: _Profile) -> list[Mark]:
    label = "Population" if np.isfinite(profile.population).all() else ""
    return [
        Levels(theme.GUIDE, 0),
        Line(theme.TRUTH, profile.positions, profile.population, label=label),
        Rules(theme.PROBE, profile.chosen + 1),
    ]


@switch
def view(sees_all: bool) -> Variant:
    return _all_analyses if sees_all else _one_analysis


def _one_analysis(
    audience: Audience, profile: _Profile, empty_plot: Plot, guides: list[Mark]
) -> View:
    x, values, target = profile.positions, profile.estimates.values[0], profile.target
    layers = [
        *guides,
        Line(theme.ESTIMATE, x, values, label=audience.one("sample")),
        Points(theme.ESTIMATE, x, values),
        Points(theme.PROBE, x[profile.chosen], values[profile.chosen], size=11),
    ]
    title = f"{audience.one(profile.name)} is {target.format(values[profile.chosen])}"
    population = f"the population’s is {target.format(target.truth)}"
    if np.isnan(target.truth):
        population = "the population has no unique value, because its eigenvalues are tied"
    plot = replace(empty_plot, title=title, marks=layers)
    return View([plot], marks.ONE_PLOT, f"{title}, and {population}.", "")


def _all_analyses(
    audience: Audience,
    profile: _Profile,
    empty_plot: Plot,
    guides: list[Mark],
    reading: str,
    formula: str,
) -> View:
    x, estimates, target = profile.positions, profile.estimates, profile.target
    layers = [
        marks.all_curves(x, estimates.values, estimates.count, "One sample"),
        *marks.class_summary(x, estimates),
        *guides,
    ]
    title = audience.title(profile.title, estimates.count)
    chosen = estimates.at(profile.chosen)
    names = "Population", "Mean by theory" if target.mean != target.truth else ""
    axis = marks.dots_axis(profile.noun, chosen, target)
    dots = marks.dot_plot(f"The {profile.name}", axis, chosen, target, names)
    table = marks.comparison_table("Bias and spread", chosen, target, "Theory")
    plots = [replace(empty_plot, title=title, marks=layers), dots]
    return View(plots, marks.LAYOUT, reading, formula, [table])


def formula(quantity: str, standardize: bool) -> str:
    if quantity == "loadings":
        return _LOADING_FORMULA
    return _CORRELATION_FORMULA if standardize else _COVARIANCE_FORMULA


def reading(audience: Audience, profile: _Profile, theory_reading: str, order_reading: str) -> str:
    chosen, target = profile.estimates.at(profile.chosen), profile.target
    found = f"is {target.format(chosen.mean[0])}"
    if chosen.count > 1:
        mean, sd = map(target.format, (chosen.mean[0], chosen.sd[0]))
        found = f"has a mean of {mean} and an SD of {sd}"
    return paragraph(
        f"In {audience.every(chosen.count, 'sample')}, the {profile.name} {found}.",
        theory_reading,
        order_reading,
    )


def theory_reading(profile: _Profile, theory: ComponentTheory, component: int) -> str:
    target = profile.target
    if np.isnan(target.truth):
        return f"The population’s PC{component} is not unique, because its eigenvalue is tied."
    population = f"The population’s is {target.format(target.truth)}"
    if np.isnan(theory.eigenvalue_sds[component - 1]):
        return (
            f"{population}. Large-sample theory does not apply, because another eigenvalue is too "
            f"close to that of PC{component}."
        )
    if np.isnan(target.sd):
        return f"{population}."
    mean = f"a mean of {target.format(target.mean)} and " if target.mean != target.truth else ""
    return f"{population}, and large-sample theory gives {mean}an SD of {target.format(target.sd)}."


def order_reading(
    quantity: str,
    matched: RepeatedComponent,
    theory: ComponentTheory,
    component: int,
    match_signs: bool,
) -> str:
    """Say how often the component changes its sign or its place, where the loadings show that."""
    if quantity != "loadings" or theory.is_tied[component - 1]:
        return ""
    reversed_count = 0 if match_signs else int(matched.is_reversed.sum())
    swapped_count = int((matched.nearest != component).sum())
    return paragraph(
        f"PC{component} has the opposite sign in {counted(reversed_count, 'sample')}."
        if reversed_count
        else "",
        f"In {counted(swapped_count, 'sample')}, PC{component} is closer to another of the "
        "population’s components."
        if swapped_count
        else "",
    )


def results(
    columns: Sequence[str],
    sample_numbers: list[int],
    eigenvalues: RepeatedEstimates,
    matched: RepeatedComponent,
    theory: ComponentTheory,
    component: int,
) -> Results:
    return {
        "columns": columns,
        "samples": {
            "numbers": sample_numbers,
            "eigenvalues": eigenvalues.values,
            "eigenvalue_means": eigenvalues.mean,
            "eigenvalue_sds": eigenvalues.sd,
            "loadings": matched.loadings.values,
            "loading_means": matched.loadings.mean,
            "loading_sds": matched.loadings.sd,
            "is_reversed": matched.is_reversed,
            "nearest_component": matched.nearest,
        },
        "population": {
            "eigenvalues": theory.population.eigenvalues,
            "loadings": theory.unique_loadings[:, component - 1],
        },
        "theory": {
            "eigenvalue_means": theory.eigenvalue_means,
            "eigenvalue_sds": theory.eigenvalue_sds,
            "loading_sds": theory.loading_sds[:, component - 1],
        },
    }


def methods(
    sample_numbers: list[int],
    sample_size: int,
    seed: int,
    columns: Sequence[str],
    standardize: bool,
    match_signs: bool,
) -> str:
    sign = "the largest entry of its eigenvector was positive"
    if match_signs:
        sign = "its eigenvector had a positive inner product with the population’s"
    return paragraph(
        sampling_methods(sample_numbers, sample_size, seed, "a known normal population"),
        f"Principal components of the {'correlation' if standardize else 'covariance'} matrix of "
        f"{named(columns)} were ordered by variance, and the sign of each was chosen so that "
        f"{sign}. Loadings were correlations of the variables with the components.",
        "The large-sample theory expanded each statistic around the population’s matrix, to the "
        "first order for standard deviations and to the second for the means of eigenvalues. It "
        f"was used only for an eigenvalue more than {in_words(SEPARATION)} standard errors of a "
        "difference from every other.",
    )


def exports(
    sample_numbers: list[int],
    columns: Sequence[str],
    eigenvalues: RepeatedEstimates,
    matched: RepeatedComponent,
    component: int,
) -> list[ExportedTable]:
    numbers: Columns = [("Sample", sample_numbers)]
    by_component = [*numbers, *numbered("PC{}", eigenvalues.values)]
    by_variable = [*numbers, *zip(columns, matched.loadings.values.T, strict=True)]
    return [
        ExportedTable("eigenvalues", "Each sample’s eigenvalues", by_component),
        ExportedTable("loadings", f"Each sample’s loadings of PC{component}", by_variable),
    ]
