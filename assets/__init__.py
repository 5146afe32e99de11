"""The page's templates, style sheets and scripts."""

import json
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter
from importlib.resources import files

# scripts/load_modules.js looks for the same form of import.
_IMPORTED = re.compile(r' from "\./(\w+\.js)";$', re.MULTILINE)
_COMMENT_LINES = re.compile(r"^ *(//.*|/\*\*(?:[^*]|\*(?!/))*\*/)$", re.MULTILINE)
_INDENTS = re.compile(r"^ +", re.MULTILINE)
_STYLE_COMMENTS = re.compile(r"/\*.*?\*/", re.DOTALL)


def read(*paths: str) -> str:
    """The named files' text, one after the other."""
    return "\n".join((files(__package__) / path).read_text("utf-8") for path in paths)


def styles(*names: str) -> str:
    """The named style sheets without their comments, so that they load sooner."""
    return _STYLE_COMMENTS.sub("", read(*(f"styles/{name}.css" for name in names)))


def script(name: str) -> str:
    """A script with no indentation and with blank lines for comments, so that it loads sooner."""
    source = read(f"scripts/{name}.js")
    return _INDENTS.sub("", _COMMENT_LINES.sub(lambda found: "\n" * found[0].count("\n"), source))


def callback(name: str, call: str) -> str:
    """The code for a Bokeh callback that makes a `call` to the function that a script exports."""
    return f"{script(name).replace('export function', 'function')}return {call};"


def modules_of(entry: str) -> dict[str, str]:
    """The source of a module and of all that it imports, by file name, with imports first."""
    sources, wanted = dict[str, str](), [f"{entry}.js"]
    while wanted:
        if (name := wanted.pop()) not in sources:
            sources[name] = script(name.removesuffix(".js"))
            wanted += _IMPORTED.findall(sources[name])
    imports = {name: _IMPORTED.findall(source) for name, source in sources.items()}
    return {name: sources[name] for name in TopologicalSorter(imports).static_order()}


def bundle(modules: Mapping[str, str], **data: object) -> str:
    """One JavaScript module that carries the others, and exports the last one's `render`.

    One file can be cached, sent through a websocket or put in an offline page. The browser still
    runs each module by itself, in a scope of its own. The `data` are added to the context that
    `render` is given, with the function that loads further modules.
    """
    return (
        f"{script('load_modules')}const loaded = loadModules({_literal(modules)});\n"
        f"const data = {{ ...{_literal(data)}, loadModules }};\n"
        "export const render = async (context) => (await loaded).render({ ...context, ...data });\n"
    )


def plain_bundle(modules: Mapping[str, str], **data: object) -> str:
    """The same as a plain script that calls `render` itself. A page on a disk can load that."""
    loader = script("load_modules").replace("export function", "function")
    call = f"loadModules({_literal(modules)}).then((last) => last.render({_literal(data)}));"
    return f"{{\n{loader}{call}\n}}\n"


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")  # as in </script>
