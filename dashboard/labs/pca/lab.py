"""The settings and the views of principal components."""

from ...core.column_settings import MOST_CHOSEN, ColumnNames
from ...core.lab import Lab
from ...core.settings import LAST, Choice, Flag, Pick
from ...shared.class_samples import stages as class_stages
from ...shared.multivariate import groups, supplementary, supplementary_rows
from ...shared.multivariate import stages as shared_stages
from ...shared.multivariate.colouring import colour_setting
from . import (
    accuracy,
    biplot,
    class_samples,
    contributions,
    criteria,
    further,
    heatmap,
    kernel,
    loadings,
    overview,
    plane,
    projection,
    reconstruction,
    retained,
    rotation,
    scatter,
    shapes,
    stages,
)


class PcaLab(Lab):
    key = "pca"
    title = "Principal components"
    short_title = "PCA"
    example = stages.EXAMPLE
    stages = [shared_stages, supplementary_rows, stages]
    views = {
        "overview": (retained, plane, heatmap, scatter, overview),
        "idea": projection,
        "count": (retained, criteria),
        "loadings": (retained, plane, heatmap, rotation, loadings),
        "scores": (retained, plane, rotation, scatter, groups, biplot),
        "contributions": (plane, contributions),
        "supplementary": (plane, scatter, groups, supplementary, further),
        "rebuild": (retained, reconstruction),
        "kernel": (kernel, shapes),
        "digits": accuracy,
        "class": (class_stages, class_samples),
    }

    columns = ColumnNames(
        "Variables",
        "The variables to analyse.",
        first=lambda table: tuple(table.first_variables()[:MOST_CHOSEN]),
    )
    missing = Choice(
        "Missing values",
        "Impute keeps an observation if fewer than half of its values are missing, and predicts "
        "those from its other values. Listwise uses only the observations with no missing values.",
        {"impute": "Impute", "listwise": "Listwise"},
        section="data",
        refits=True,
        when=lambda can_impute: can_impute,
    )
    focus = Pick(
        "Variable shown",
        "The variable that this view shows in detail.",
        menu=lambda columns: columns or (),
        follows=["data"],
        refits=True,
        precedence=LAST,
    )
    colour = colour_setting()
    standardize = Flag(
        "Standardise the variables",
        "If on, PCA uses the correlation matrix. If off, it uses the covariance matrix, so the "
        "result depends on the units.",
        default=True,
        refits=True,
        precedence=LAST,
    )
