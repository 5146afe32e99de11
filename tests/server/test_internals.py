"""Private parts of Panel, Bokeh and Tornado can change in any release, so they stay together."""

import ast
from importlib.resources import files
from pathlib import Path

from panel.custom import JSComponent

ROOT = Path(str(files("smoothlab.dashboard")))
PUBLIC_IN_PYTHON = {"_asdict", "_exit", "_fields", "_replace"}


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def private_names(text):
    """Yield the private names that a module imports, reads from other objects or inherits."""
    inherited = set(dir(JSComponent)) if "panel" in text or "internals" in text else set()
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Attribute(
                ast.Name("self" | "cls") | ast.Call(ast.Name("super")), name
            ) | ast.FunctionDef(name):
                yield from filter(is_private, {name} & inherited)
            case ast.Attribute(_, name):
                yield from filter(is_private, {name} - PUBLIC_IN_PYTHON)
            case ast.ImportFrom(str(module), names, 0):
                yield from filter(is_private, [*module.split("."), *(each.name for each in names)])


def test_only_one_module_of_the_page_and_the_server_uses_private_parts():
    paths = [
        path
        for folder in ("page", "plots", "server", "embed", "export")
        for path in (ROOT / folder).glob("*.py")
    ]
    users = [path.name for path in paths if any(private_names(path.read_text("utf-8")))]
    assert users == ["internals.py"]
