"""The stages and views that are shared by the labs that smooth y against x.

Such a lab lists `STAGES`, and adds the stages `smoother`, `smoothness`, `smoothness_setting` and
`fit_title`. Each of the `VIEWS` is written once, for any linear smoother.
"""

from . import (
    bands,
    bias,
    choosing,
    coverage,
    criteria,
    drawing,
    fitting,
    methods,
    model,
    notices,
    pairs,
    probe,
    residuals,
    settings,
    slope,
    weights,
)

STAGES = (settings, pairs, model, fitting, notices, methods, drawing)
VIEWS = {
    "weights": (probe, weights),
    "choosing": (criteria, choosing),
    "bias": (bias,),
    "coverage": (bands, coverage),
    "residuals": (residuals,),
    "slope": (bands, slope),
}
