"""Factor analysis of a table in one call: the correlations, the extraction and the rotation."""

from dataclasses import replace

import numpy as np

from ..errors import Refusal, require_choice
from ..frames import Table
from ..multivariate.matrix import named_columns
from ..multivariate.moments import Moments, given_moments, moments, symmetric
from .extraction import FactorModel, extract_factors, max_factors, weak_factor_notices
from .oblique import ROTATIONS, rotated
from .polychoric import needs_polychoric, polychoric


def factor_analysis(
    data: Table | Moments,
    factors: int | None = None,
    method: str = "minres",
    *,
    rotation: str | None = None,
    matrix: str = "auto",
    missing: str = "pairwise",
    standardize: bool = True,
    n: int | None = None,
) -> FactorModel:
    """Find the few common factors that explain the correlations among many columns.

    Parameters
    ----------
    data : data frame, dictionary of columns, 2-D array or Moments
        The columns to analyse, or a correlation matrix together with `n`. `Moments` are
        correlations from `moments`, `polychoric` or `given_moments`, and are used as they are.
    factors : int, optional
        The number of factors. By default, parallel analysis chooses it.
    method : str
        The extraction: "minres", "ml", "iterated-principal-factor", "principal-factor" or
        "principal-component".
    rotation : str, optional
        "oblimin", "promax", "varimax", "quartimax" or "none". The default is "oblimin" for a
        table, and "none" for `Moments`.
    matrix : str
        "pearson" or "polychoric". "auto" takes polychoric correlations for items with few answers.
    missing : str
        "pairwise" computes each correlation from the rows that have both values. "listwise" uses
        only complete rows.
    standardize : bool
        If false, covariances are analysed in place of correlations.
    n : int, optional
        The number of observations behind `data`, if that is a correlation or covariance matrix.

    Returns
    -------
    FactorModel
        Its `loadings` have the pattern `matrix`, the factor correlations `phi`, `communalities`
        and `uniquenesses`. `scores(data)` estimates the factors in each row. `fit` has the
        chi-square test and the fit indices.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("holzinger_swineford").frame()
    >>> engine.factor_analysis(frame[["x1", "x2", "x3", "x4", "x5", "x6"]], 2)
    Factor analysis
      Observations: 301
      Matrix:       Pearson correlations
      Extraction:   minres
      Rotation:     oblimin
      Factors:      2
      RMS residual: 0.009
      Test of fit:  chi-square 2.11 on 4 df, p-value 0.7160
      Fit indices:  RMSEA 0.000, TLI 1.011, BIC -20.7
    <BLANKLINE>
    Loadings      F1      F2  Communality  Uniqueness
    x1         0.227   0.548        0.428       0.572
    x2         0.048   0.448        0.216       0.784
    x3        -0.073   0.763        0.554       0.446
    x4         0.837   0.037        0.721       0.279
    x5         0.898  -0.086        0.766       0.234
    x6         0.803   0.085        0.693       0.307
    <BLANKLINE>
    Factor  Sum of squares  Share of variance  Cumulative
    F1               2.244              0.374       0.374
    F2               1.133              0.189       0.563
    <BLANKLINE>
    Correlations     F1     F2
    F1            1.000  0.305
    F2            0.305  1.000
    """
    require_choice("matrix", matrix, ("auto", "pearson", "polychoric"))
    require_choice("missing", missing, ("pairwise", "listwise"))
    rotation = rotation or ("none" if isinstance(data, Moments) else "oblimin")
    require_choice("rotation", rotation, ROTATIONS)
    if matrix == "auto" and not standardize:
        matrix = "pearson"
    found = data if isinstance(data, Moments) else _moments(data, matrix, missing, n)
    parallel = None
    if factors is None:
        parallel = found.parallel_analysis()
        factors = max(min(parallel.count, max_factors(len(found.names))), 1)
    model = extract_factors(found, factors, method, standardize=standardize)
    loadings = rotated(model.loadings, rotation)
    weak = [] if rotation == "none" else weak_factor_notices(loadings)
    return replace(
        model,
        loadings=loadings,
        rotation="none" if factors == 1 else rotation,
        parallel=parallel,
        notices=(*weak, *model.notices),
    )


def _moments(data: Table, matrix: str, missing: str, n: int | None) -> Moments:
    columns, names = named_columns(data, None)
    table, pairwise = np.transpose(columns), missing == "pairwise"
    if n is not None:
        if matrix == "polychoric":
            raise Refusal(
                "Polychoric correlations need the individual answers, but these data are a matrix."
            )
        return given_moments(table, n, names)
    if symmetric(table) is not None:
        raise Refusal(
            "These data are a correlation or covariance matrix. Give the number of observations "
            "that it was computed from as n."
        )
    if matrix == "auto":
        answers = [len(np.unique(column[~np.isnan(column)])) for column in columns]
        matrix = "polychoric" if needs_polychoric(answers, len(table)) else "pearson"
    correlate = polychoric if matrix == "polychoric" else moments
    return correlate(table, names, pairwise=pairwise)
