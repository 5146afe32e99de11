"""The settings and the views of principal components."""

from ...core.column_settings import MOST_CHOSEN, ColumnNames
from ...core.lab import Lab
from ...core.settings import LAST, Flag, Pick
from ...shared.multivariate import stages as shared_stages
from ...shared.multivariate.colouring import colour_setting
from . import (
    accuracy,
    biplot,
    criteria,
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
    stages = [shared_stages, stages]
    views = {
        "overview": (retained, plane, scatter, overview),
        "idea": projection,
        "count": (retained, criteria),
        "loadings": (retained, plane, rotation, loadings),
        "scores": (retained, plane, rotation, scatter, biplot),
        "rebuild": (retained, reconstruction),
        "kernel": (kernel, shapes),
        "digits": accuracy,
    }

    columns = ColumnNames(
        "Variables",
        "The variables to analyse. An observation with a missing value in any of them is left out.",
        first=lambda table: tuple(table.first_variables()[:MOST_CHOSEN]),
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
