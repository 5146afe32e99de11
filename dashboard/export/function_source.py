"""The source of a function or a class, in the forms that an exported script needs."""

import ast
import inspect
import textwrap
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..core.parsing import parsed

_SCOPES = (ast.Lambda, ast.FunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Definition:
    lines: list[str]
    node: ast.FunctionDef | ast.ClassDef

    @property
    def body(self) -> list[ast.stmt]:
        """The statements after any docstring."""
        return self.node.body[1:] if ast.get_docstring(self.node) else self.node.body

    @property
    def assigned(self) -> set[str]:
        """The names that its statements bind, apart from those within a comprehension."""
        nodes = self._walk()
        inner = {
            n
            for each in nodes
            if isinstance(each, ast.comprehension)
            for n in ast.walk(each.target)
        }
        stored = (n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        return {name.id for name in stored if name not in inner}

    @property
    def read(self) -> list[str]:
        """The names that it takes from its module or from the builtins."""
        nodes = self._walk()
        if isinstance(self.node, ast.ClassDef):
            nodes = list(ast.walk(self.node))
        else:
            defaults = [*self.node.args.defaults, *filter(None, self.node.args.kw_defaults)]
            nodes += [node for default in defaults for node in ast.walk(default)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        own |= {node.arg for node in ast.walk(self.node) if isinstance(node, ast.arg)}
        return list(dict.fromkeys(node.id for node in names if node.id not in own))

    @property
    def is_straight(self) -> bool:
        """Whether it returns once, at its end, and leaves no inner function to run later."""
        nodes = self._walk()
        returns = [node for node in nodes if isinstance(node, ast.Return)]
        return returns == [self.body[-1]] and not any(isinstance(n, _SCOPES) for n in nodes)

    def as_statements(self, result: str) -> str:
        """Return a straight function's body, which assigns to `result` in place of returning."""
        last = self.body[-1]
        assert isinstance(last, ast.Return) and last.value
        before, ending = self.lines[self._start : last.lineno - 1], self.lines[last.lineno - 1 :]
        ending[0] = ending[0].replace("return", f"{result} =", 1)
        if ast.unparse(last.value) == result:
            ending = []
        comment = [
            f"# {line}".rstrip() for line in (ast.get_docstring(self.node) or "").splitlines()
        ]
        return "\n".join([*comment, textwrap.dedent("\n".join([*before, *ending]))]).strip()

    def as_definition(self, name: str) -> str:
        """Return the whole definition. A function gets this name, and loses its type hints."""
        if isinstance(self.node, ast.ClassDef):
            return "\n".join(self.lines)
        arguments = deepcopy(self.node.args)
        for node in ast.walk(arguments):
            if isinstance(node, ast.arg):
                node.annotation = None
        start = self.node.body[0].lineno - 1 if ast.get_docstring(self.node) else self._start
        return "\n".join([f"def {name}({ast.unparse(arguments)}):", *self.lines[start:]])

    @property
    def _start(self) -> int:
        """The index of the body's first line, or of the comments just above it."""
        start = self.body[0].lineno - 1
        while self.lines[start - 1].lstrip().startswith("#"):
            start -= 1
        return start

    def _walk(self) -> list[ast.AST]:
        return [node for statement in self.body for node in ast.walk(statement)]


@cache
def definition_of(thing: Any) -> Definition:
    if thing.__name__ == "<lambda>":
        raise TypeError("A lambda outside a function has no source of its own. Write it with def.")
    source = textwrap.dedent(inspect.getsource(thing))
    [node] = parsed(source := _untyped(source) if inspect.isfunction(thing) else source).body
    assert isinstance(node, ast.FunctionDef | ast.ClassDef)
    return Definition(source.splitlines(), node)


def _untyped(source: str) -> str:
    """Return a function without the lines and the hints that only the type checker needs."""
    lines, [function] = source.splitlines(keepends=True), parsed(source).body
    for node in ast.walk(function):
        if isinstance(node, ast.AnnAssign) and node.value:
            hint = f": {ast.get_source_segment(source, node.annotation)}"
            lines[node.lineno - 1] = lines[node.lineno - 1].replace(hint, "", 1)
        elif isinstance(node, ast.Assert) and node.lineno == node.end_lineno:
            is_needed = any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))
            lines[node.lineno - 1] = lines[node.lineno - 1] if is_needed else ""
    return "".join(lines)
