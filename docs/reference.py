"""Write docs/reference.md from the engine's docstrings: `python docs/reference.py`."""

import inspect
import re
from collections.abc import Collection
from dataclasses import fields, is_dataclass
from operator import attrgetter
from pathlib import Path

from smoothlab import engine
from smoothlab.engine.arrays import Result

HEAD = """# The engine's reference

This page lists every public name of `smoothlab.engine`. It starts with the main methods and their
results. The [building blocks](#building-blocks), the [other results](#other-results) and the
[demonstrations](#demonstrations) follow. [The engine](engine.md) is a short guide, and `help(NAME)`
shows a whole docstring. `docs/reference.py` writes this page.
"""
# ruff: noqa: SIM905
MAIN_METHODS = """kde multivariate_kde trend loess local_regression regression_spline
    smoothing_spline Additive pca factor_analysis cca manova repeated_measures
    pairwise_comparisons find_neighbours""".split()
MAIN_RESULTS = """Density JointDensity Trend FittedCurve ConfidenceBands AdditiveFit
    PrincipalComponents FactorModel Loadings CanonicalCorrelations Manova RepeatedMeasures
    Neighbours Refusal Notice""".split()
DEMONSTRATIONS = """Backfitting MARRON_WAND NormalMixture Objective basis_quality best_bandwidth
    coverage digits_kept edge_needed eigenbasis error_rate first_angle integrated_risk kernel_widths
    known_noise mean_risk measured_error normal_mise objective pointwise_risk posterior
    price_of_freedom projection redraw rings risk_sweep rows_needed rule_scatter swiss_roll trade
    tree_cost turned uniform_cloud varimax_angle answer_bins choices_by_eye""".split()
"""Those at the top level. The others are in `engine.demos`."""
CHAPTERS = {
    "The overview of a table": ("overview",),
    "Densities": ("density", "kernels", "sizer"),
    "Densities in several dimensions": ("joint", "gaussian"),
    "Smoothers, noise and bands": ("smoothers", "noise", "risk", "tuning"),
    "Trends, seasons and centiles": ("trends",),
    "Several predictors": ("additive",),
    "Components and factors": ("components", "factors", "multivariate"),
    "Canonical correlation and MANOVA": ("relations",),
    "Neighbours": ("neighbors",),
    "Shared": (),
}


def briefly(default):
    """An object as a default goes by its name."""
    return getattr(default, "name", default)


def signature(function):
    """Without annotations, which `help` gives."""
    given = inspect.signature(function)
    bare = [
        each.replace(annotation=each.empty, default=briefly(each.default))
        for each in given.parameters.values()
    ]
    return str(given.replace(parameters=bare, return_annotation=given.empty))


def members(kind):
    own = (base for base in kind.__mro__ if base.__module__.startswith(engine.__name__))
    names = {name: part for base in own for name, part in vars(base).items()}
    names |= dict.fromkeys(field.name for field in fields(kind)) if is_dataclass(kind) else {}
    return [
        f"`{name}{'()' * is_a_method(part)}`"
        for name, part in sorted(names.items())
        if name[0] != "_"
    ]


def is_a_method(part):
    return isinstance(part, staticmethod | classmethod) or inspect.isfunction(part)


def one_line(text):
    return " ".join(text.split())


def entry(name):
    thing = attrgetter(name)(engine)
    if not callable(thing):
        keys = [f"`{key}`" for key in thing] if isinstance(thing, Collection) else []
        return f"- `{name}`: {', '.join(keys)}." if keys else f"- `{name}`."
    doc = inspect.getdoc(thing) or ""
    about = "" if doc.startswith(f"{thing.__name__}(") else one_line(doc.split("\n\n")[0])
    is_class = inspect.isclass(thing)
    is_returned = is_class and issubclass(thing, Result | Exception)
    words = [f"- **`{name}`**." if is_returned else f"- **`{name}`**`{signature(thing)}`."]
    if about:
        words.append(re.sub(":$", ".", about))
    if is_class and (parts := members(thing)):
        words.append(f"It has {', '.join(parts)}.")
    return " ".join(words)


def entries(names):
    return "\n".join(map(entry, names))


def main_method(name):
    """The whole docstring but its example, with the parameters as a table."""
    method = getattr(engine, name)
    purpose, *rest = re.split(r"\n\n(\w+)\n-+\n", inspect.getdoc(method))
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    parameters = re.findall(r"^(\S.*?) : (.*)\n((?: .*\n?)+)", sections["Parameters"], re.M)
    rows = [f"| `{names}` | {kind} | {one_line(about)} |" for names, kind, about in parameters]
    result, about = sections["Returns"].split("\n", 1)
    parts = [
        f"### {name}",
        f"`{name}{signature(method)}`",
        one_line(purpose),
        "\n".join(["| Parameter | Type | Meaning |", "|---|---|---|", *rows]),
        f"Result: `{result}`. {one_line(about)}",
        one_line(sections.get("Notes", "")),
    ]
    return "\n\n".join(filter(None, parts))


def building_blocks():
    elsewhere = {*MAIN_METHODS, *MAIN_RESULTS, *DEMONSTRATIONS, "demos", "results"}
    chapters = {title: [] for title in CHAPTERS}
    for name in sorted(set(engine.__all__) - elsewhere, key=alphabetically):
        folder = [*getattr(getattr(engine, name), "__module__", "").split("."), "", "", ""][2]
        title = next((title for title, folders in CHAPTERS.items() if folder in folders), "Shared")
        chapters[title].append(name)
    return [f"### {title}\n\n{entries(names)}" for title, names in chapters.items()]


def alphabetically(name):
    return name.lower(), name


def names_in(namespace):
    names = getattr(engine, namespace).__all__
    return [f"{namespace}.{name}" for name in sorted(names, key=alphabetically)]


def page():
    parts = [
        HEAD.strip(),
        "## Main methods",
        *map(main_method, MAIN_METHODS),
        "## Results of the main methods",
        entries(MAIN_RESULTS),
        "## Building blocks",
        "The main methods and the labs are made of these. Use them to take one step at a time.",
        *building_blocks(),
        "## Other results",
        "The building blocks return these classes, which are in `engine.results`.",
        entries(names_in("results")),
        "## Demonstrations",
        "These serve the teaching views: simulations, known truths and exact errors.",
        entries([*DEMONSTRATIONS, *names_in("demos")]),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), "utf-8")
