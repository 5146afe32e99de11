"""Write docs/reference.md from the engine's docstrings: `python docs/reference.py`."""

import inspect
from collections.abc import Collection
from dataclasses import fields, is_dataclass
from pathlib import Path

from smoothlab import engine
from smoothlab.engine.arrays import Result

HEAD = """# The engine's reference

Every public name of `smoothlab.engine`. [The engine](engine.md) has the examples, and
`help(NAME)` the rest of each docstring. `docs/reference.py` writes this page.
"""
CHAPTERS = {
    "Densities": ("density", "kernels"),
    "Densities in several dimensions": ("joint", "gaussian"),
    "Smoothers, noise and bands": ("smoothers", "noise", "risk", "tuning"),
    "Several predictors": ("additive",),
    "Components and factors": ("components", "factors", "multivariate"),
    "Two sets, or several groups": ("relations",),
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


def entry(name, thing):
    if not callable(thing):
        keys = ", ".join(f"`{key}`" for key in thing) if isinstance(thing, Collection) else ""
        return f"- `{name}`{f': {keys}' * bool(keys)}."
    doc = inspect.getdoc(thing) or ""
    about = "" if doc.startswith(f"{name}(") else " ".join(doc.split("\n\n")[0].split())
    about = about.removesuffix(":") + "." * about.endswith(":")
    if not inspect.isclass(thing):
        return f"- **`{name}`**`{signature(thing)}`. {about}".strip()
    made = "" if issubclass(thing, Result | Exception) else f"`{signature(thing)}`"
    parts = members(thing)
    return f"- **`{name}`**{made}. {about}".strip() + f" It has {', '.join(parts)}." * bool(parts)


def page():
    chapters = {title: [] for title in CHAPTERS}
    for name in sorted(engine.__all__, key=str.lower):
        thing = getattr(engine, name)
        folder = [*getattr(thing, "__module__", "").split("."), "", "", ""][2]
        title = next((title for title, folders in CHAPTERS.items() if folder in folders), "Shared")
        chapters[title].append(entry(name, thing))
    return "\n".join(
        [HEAD, *(f"## {t}\n\n" + "\n".join(lines) + "\n" for t, lines in chapters.items())]
    )


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), "utf-8")
