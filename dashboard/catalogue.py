"""The labs on offer: the built-in ones, and then those of the user's own files."""

import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from zlib import crc32

from ..engine import Refusal
from ..engine.errors import listed, quoted
from .core.lab import Lab
from .labs import LABS

VARIABLE = "SMOOTHLAB_LABS"
"""It lists the files, as PATH lists folders. Workers and `panel serve` find them there."""


def all_labs() -> Mapping[str, type[Lab]]:
    """Return every lab by its key, in the order of the page's navigation."""
    return _with_files(os.environ.get(VARIABLE, ""))


def lab_named(key: str) -> type[Lab]:
    if key.lower() not in (labs := all_labs()):
        raise Refusal(f"There is no lab {quoted(key)}. The labs are {listed(list(labs))}.")
    return labs[key.lower()]


def offer_labs(files: Iterable[Path]) -> None:
    """Add the labs of these files, for this process and for those that it starts."""
    paths = [os.environ.get(VARIABLE, ""), *(str(file.absolute()) for file in files)]
    if joined := os.pathsep.join(filter(None, paths)):
        _with_files(joined)  # a mistake shows now, and not at the first visit
        os.environ[VARIABLE] = joined


@cache
def _with_files(paths: str) -> Mapping[str, type[Lab]]:
    labs = dict(LABS)
    for path in dict.fromkeys(Path(each).resolve() for each in paths.split(os.pathsep) if each):
        for lab in _labs_in(path):
            if problem := _problem_of(lab, labs):
                raise Refusal(f"{lab.__name__}, in “{path.name}”, {problem}")
            labs[lab.key] = lab
    return labs


@cache
def _labs_in(path: Path) -> list[type[Lab]]:
    """Run the file. An error in its code keeps its traceback, which the author needs."""
    name = f"own_lab_{crc32(os.fsencode(path)):x}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        raise Refusal(f"“{path}” is not a Python file.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    classes = (each for each in vars(module).values() if isinstance(each, type))
    labs = [each for each in classes if issubclass(each, Lab) and each.__module__ == name]
    if not (labs := [lab for lab in labs if "key" in vars(lab)]):
        raise Refusal(f"“{path.name}” defines no lab. A lab is a subclass of Lab that has a key.")
    return labs


def _problem_of(lab: type[Lab], others: Mapping[str, type[Lab]]) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9-]*", lab.key):
        return f"has the key {quoted(lab.key)}. Use only lower-case letters, digits and hyphens."
    if lab.key in others:
        return f"has the key {quoted(lab.key)}, which another lab has too. Choose another."
    if missing := [name for name in ("title", "lead") if not hasattr(lab, name)]:
        return f"needs a {' and a '.join(missing)}."
    if taken := [name for name in lab.parameters() if hasattr(Lab, name) or name == "plot"]:
        return f"has a setting {quoted(taken[0])}, but every lab uses that name. Choose another."
    for view in lab.views or [None]:
        graph = lab.definition.graph(view)
        if missing := [name for name in ("rows", "view") if name not in graph.stages]:
            return f"needs the stage {quoted(missing[0])}. Define it above the class."
        known = {*graph.stages, *lab.settings(), "table", "settings", "moved", "named", "pinned"}
        for stage in graph.stages.values():
            if unknown := [name for name in stage.inputs if name not in known]:
                return (
                    f"has a stage {quoted(stage.name)} that reads {quoted(unknown[0])}, which is "
                    "neither a setting nor a stage. If this function is only a helper, start its "
                    "name with _."
                )
    return ""
