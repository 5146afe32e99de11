"""The additive model as code."""

from typing import Any

from ....core.record import Code, call, literal, results
from ..core import CURVE_POINTS, SMOOTHNESS, AdditiveCore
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
    }
    if not model.is_smooth(name):
        changes = fit.contrasts(name)
        terms[name]['contrasts'] = {
            'estimate': changes.values,
            'standard_error': changes.standard_errors,
        }"""
_CURVE = {
    "fit": "curve.values",
    "standard_error": "curve.standard_errors",
    "lower": "curve.lower",
    "upper": "curve.upper",
}


def code(lab: AdditiveCore) -> list[str]:
    views = {
        "summary": _summary,
        "backfitting": _backfitting,
        "surfaces": _surfaces,
        "effects": _effects,
    }
    lines, found = views[lab.show](lab) if lab.show in views else ([], {})
    names = ["intercept", "df", "deviance", "explained", *["sigma"] * (not lab.link_name)]
    whole = {name: f"fit.{name}" for name in names}
    along = literal(lab.curve_term)
    is_grouped = lab.inputs[lab.curve_term].labels
    places = {"levels": f"inputs[{along}].labels"} if is_grouped else {"x": "curve.at"}
    return [
        *_model(lab),
        "",
        f"grids = {{name: inputs[name].grid({_grid(lab, CURVE_POINTS)}) for name in predictors}}",
        _TERMS,
        f"curve = fit.curve({along}, inputs[{along}].covering_grid({CURVE_POINTS}))",
        *[""] * bool(lines),
        *lines,
        results(
            family="fit.distribution.name",
            noise="fit.noise.summary()",
            **whole,
            terms="terms",
            curve=places | _CURVE,
            **found,
        ),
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

    yes_no = None if lab.may_be_yes_no else False
    inputs = call("engine.Inputs", Code("predictors"), values(lab.y), lab.y, yes_no=yes_no)
    found = lab.result.noise.subjects
    subjects = found and {found.name: call("subject_codes", Code("table"), found.name)}
    model = call(
        "engine.choose_additive",
        call("engine.Additive", Code("inputs"), linear=lab.straight or None),
        family=lab.asked_family,
        noise=None if subjects else lab.noise_model,
        subjects=subjects,
    )
    return [
        *["from smoothlab.datasets import subject_codes"] * bool(subjects),
        *[_GROUPED] * any(map(lab.has_groups, [*lab.columns, lab.y])),
        f"predictors = {literal({name: values(name) for name in lab.columns})}",
        f"inputs = {inputs}",
        f"model = {model}",
        f"fit = {call('model.fit', **{how: lab.amounts(how) or None for how in SMOOTHNESS})}",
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
    widened = f"bandwidths = engine.scaled_bandwidths(inputs, bandwidths, {literal(lab.widening)})"
    folds = Code("fit.noise.folds") if lab.result.noise.dependence else None
    size = MOST_ROWS if lab.inputs.n > MOST_ROWS else None
    chosen = call(
        "engine.choose_bandwidths", Code("inputs"), degree=lab.degree, n=size, folds=folds
    )
    kernel = call(
        "engine.KernelRegression",
        Code("inputs"),
        Code("bandwidths"),
        degree=lab.degree,
        rows=Code("fitted_rows"),
        bounds=lab.possible_range if lab.link_name == "log" else None,
        folds=folds,
    )
    lines = [
        f"bandwidths = {chosen}",
        *[widened] * (lab.widening != 1),
        f"fitted_rows, scored_rows = inputs.sampled({MOST_ROWS}), inputs.sampled({MOST_SCORED})",
        f"kernel = {kernel}",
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
