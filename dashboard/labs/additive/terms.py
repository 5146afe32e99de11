"""Each term with its band and its partial residuals, on one scale."""

from ....engine.arrays import Floats
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_percent
from ...core.named_views import NamedView
from ...core.record import paragraph
from ...core.view import View
from ...plots import theme
from ...plots.arranging import point_look, shortened
from ...plots.marks import Axis, Band, Bars, Edits, Levels, Mark, Plot, Points
from . import plots, readings
from .core import ONE_TERM, AdditiveCore

_TOGETHER = 8
_SUM = r" = \alpha + \sum_j f_j(x_j)"


def formula(lab: AdditiveCore) -> str:
    noise, model, misfit = lab.result.noise, rf"y{_SUM} + \varepsilon", r"\mathrm{RSS}"
    if lab.link_name:
        link = r"\log \frac{p}{1 - p}" if lab.inputs.event else r"\log \mathrm{E}(y)"
        model, misfit = link + _SUM, r"\mathrm{deviance}"
    if noise.dependence:
        misfit = r"\text{generalised RSS}"
    elif noise.weights is not None:
        misfit = rf"\text{{weighted }}{misfit}"
    weight = "w_j " if noise.stiffened_term else ""
    penalty = rf" + \sum_j \lambda_j \int {weight}f_j''^2" if lab.result.lams else ""
    return rf"{model} \qquad \min\ {misfit}{penalty}"


@cached_on("result")
def _residuals(lab: AdditiveCore) -> dict[str, Floats]:
    return {name: lab.result.partial_residuals(name, plots.some_rows(lab)) for name in lab.columns}


def _draw(lab: AdditiveCore) -> View:
    ends = plots.shared_scale(lab, list(_residuals(lab).values()))
    names = plots.page_with(lab, lab.term, _TOGETHER)
    across = max((len(names) + 1) // 2, 2)
    shown = [
        _term(
            lab,
            name,
            k,
            Axis("" if k % across else plots.effect_label(lab), *ends, link="effect"),
            across,
        )
        for k, name in enumerate(names)
    ]
    shown += [plots.fitted_plot(lab)] if len(shown) % across else []
    rows = [
        " ".join(plot.name for plot in shown[k : k + across]) for k in range(0, len(shown), across)
    ]
    widths = f"1.{4 * across:02}fr" + " 1fr" * (across - 1)
    layout = " ".join(f'"{row}" 1fr' for row in rows) + f" / {widths}"
    return View(shown, layout, _reading(lab, is_paged=len(names) < len(lab.columns)), formula(lab))


def _reading(lab: AdditiveCore, *, is_paged: bool) -> str:
    fit, drawn = lab.result, len(plots.some_rows(lab))
    left = "deviance" if lab.link_name else "variance"
    some = f", for {drawn:,} of the observations" if drawn < lab.inputs.n else ""
    return paragraph(
        f"With {format_decimal(fit.df, 1)} degrees of freedom, the model explains "
        f"{format_percent(fit.explained)} of the {left}.",
        readings.assumptions(lab),
        readings.codes_reading(lab),
        f"The bands are 95% confidence bands (each x), and the points are partial residuals{some}.",
        "Pick another term to see the rest." if is_paged else "",
    )


def _term(lab: AdditiveCore, name: str, index: int, y: Axis, across: int) -> Plot:
    curve, rows, kind = lab.curves[name], plots.some_rows(lab), lab.model.bases[name].kind
    band: Mark = Band(theme.BAND, curve.at, curve.lower, curve.upper)
    if kind == "categorical":
        band = Bars(theme.VISITED, curve.at + 0.66, curve.lower, curve.at + 1.34, curve.upper)
    size, opacity = point_look(len(rows) * across)
    is_picked = name == lab.term and len(lab.columns) > 1
    marks = [
        Levels(theme.GUIDE, 0),
        Points(theme.DATA, plots.row_places(lab, name, rows), _residuals(lab)[name], size, opacity),
        band,
        plots.term_line(lab, name, theme.ESTIMATE, curve.values[: 0 if is_picked else None]),
        plots.term_line(
            lab,
            name,
            theme.LOCAL_FIT,
            curve.values[: None if is_picked else 0],
            "Picked" * is_picked,
        ),
        *plots.true_line(lab, name, "" if index else "Truth"),
    ]
    how = f"{format_decimal(lab.result.df_of(name), 1)} df" if kind == "smooth" else kind
    title = f"{shortened(name, 60 // across)}: {how}"
    x = plots.predictor_axis(lab, name, 110 // across)
    return Plot(f"term{index}", title, x, y, marks, edits=Edits(tapped=lambda *_: {"term": [name]}))


VIEW = NamedView(
    "Terms",
    "The model adds up one curve for each predictor. Each shows that predictor’s effect while the "
    "others stay fixed.",
    (*ONE_TERM, "far"),
    _draw,
)
