"""The additive model as code."""

from typing import Any

from ....frame.record import Code, call, literal, results
from ..core import CURVE_POINTS, AdditiveCore
from ..kernel_fit import MOST_ROWS, MOST_SCORED
from ..surfaces import mesh_size, surface_pair

_Steps = tuple[list[str], dict[str, Any]]
"""Statements, and the expressions that they add to `results`."""

_GROUPED = """
def grouped(name, ordered=False):
    groups = table.groups(name)
    return engine.categories(groups.codes, groups.labels, ordered=ordered)

"""
_TERMS = """terms = {}
for name, at in grids.items():
    curve, labels = fit.term_at(name, at), inputs[name].labels
    terms[name] = {
        'df': fit.df_of(name),
        **({'lam': fit.lams[name]} if name in fit.lams else {}),
        **({'levels': labels} if labels else {'x': at}),
        'values': curve.values,
        'lower': curve.lower,
        'upper': curve.upper,
    }"""


def code(lab: AdditiveCore) -> list[str]:
    views = {
        "summary": _summary,
        "backfitting": _backfitting,
        "surfaces": _surfaces,
        "effects": _effects,
    }
    lines, found = views[lab.show](lab) if lab.show in views else ([], {})
    names = ["intercept", "df", "deviance", "explained", *["sigma"] * (not lab.inputs.event)]
    whole = {name: f"fit.{name}" for name in names}
    return [
        *_model(lab),
        "",
        f"grids = {{name: inputs[name].grid({_grid(lab, CURVE_POINTS)}) for name in predictors}}",
        _TERMS,
        *[""] * bool(lines),
        *lines,
        results(**whole, terms="terms", **found),
    ]


def _grid(lab: AdditiveCore, size: int) -> str:
    return f"{size}{', whole=True' * lab.far}"


def _model(lab: AdditiveCore) -> list[str]:
    hows = {choice.name: choice.how for choice in lab.grouped}

    def values(name: str) -> Code:
        ordered = hows.get(name) == "ordered" or None
        if lab.has_groups(name):
            return call("grouped", name, ordered=ordered)
        numbers = Code(f"table.column({literal(name)}).values")
        return call("engine.categories", numbers, ordered=ordered) if name in hows else numbers

    model = call("engine.Additive", Code("inputs"), linear=lab.straight or None)
    fit = call("model.fit", df=lab.amounts("df") or None, lam=lab.amounts("lam") or None)
    return [
        *[_GROUPED] * any(map(lab.has_groups, [*lab.columns, lab.y])),
        f"predictors = {literal({name: values(name) for name in lab.columns})}",
        f"inputs = {call('engine.Inputs', Code('predictors'), values(lab.y), lab.y)}",
        f"model = {model}",
        f"fit = {fit}",
    ]


def _summary(_: AdditiveCore) -> _Steps:
    return [], {name: f"fit.{name}" for name in ("explained_alone", "concurvity", "fitted")}


def _backfitting(lab: AdditiveCore) -> _Steps:
    lines = [
        "backfitting = engine.Backfitting(fit)",
        f"updates = min({int(lab.step)}, backfitting.updates)",
        "so_far = {name: backfitting.term(name, at, updates) for name, at in grids.items()}",
    ]
    found = {
        "changes": "backfitting.changes",
        "rate": "backfitting.rate",
        "settled": "backfitting.has_settled",
        "updates": "updates",
        "terms": "so_far",
    }
    return lines, {"backfitting": found}


def _kernel(lab: AdditiveCore) -> _Steps:
    size = f", n={MOST_ROWS}" * (lab.inputs.n > MOST_ROWS)
    widened = f"bandwidths = engine.scaled_bandwidths(inputs, bandwidths, {literal(lab.widening)})"
    lines = [
        f"bandwidths = engine.choose_bandwidths(inputs, degree={lab.degree}{size})",
        *[widened] * (lab.widening != 1),
        f"fitted_rows, scored_rows = inputs.sampled({MOST_ROWS}), inputs.sampled({MOST_SCORED})",
        f"kernel = engine.KernelRegression(inputs, bandwidths, degree={lab.degree}, "
        "rows=fitted_rows)",
        "held_out = {",
        "    'additive': fit.held_out(scored_rows),",
        "    'kernel': kernel.held_out(np.arange(len(scored_rows))),  # they are its first rows",
        "}",
        "loo = {name: inputs.squared_error(scored_rows, each) for name, each in held_out.items()}",
    ]
    return lines, {"bandwidths": "bandwidths", "loo": "loo"}


def _surfaces(lab: AdditiveCore) -> _Steps:
    lines, found = _kernel(lab)
    lines += [
        f"pair = {literal(surface_pair(lab))}",
        f"across, up = (inputs[name].grid({_grid(lab, mesh_size(lab))}) for name in pair)",
        "mesh = np.meshgrid(across, up)",
        "points = inputs.held({name: side.ravel() for name, side in zip(pair, mesh)})",
    ]
    surfaces = {
        "across": "across",
        "up": "up",
        "additive": "fit.at(points).reshape(len(up), len(across))",
        "kernel": "kernel.at(points).reshape(len(up), len(across))",
    }
    return lines, found | {"surfaces": surfaces}


def _effects(lab: AdditiveCore) -> _Steps:
    lines, found = _kernel(lab)
    lines += [
        f"along = {literal(lab.term)}",
        "points = inputs.held({along: grids[along]})",
        "effects = {",
        "    name: [vars(effect) for effect in engine.marginal_effects(inputs, each.at)]",
        "    for name, each in {'kernel': kernel, 'additive': fit}.items()",
        "}",
    ]
    slices = {"kernel": "kernel.at(points)", "additive": "fit.at(points)"}
    return lines, found | {"marginal_effects": "effects", "slices": slices}
