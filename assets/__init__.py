"""The page's templates, style sheets and scripts."""

from importlib.resources import files

OF_A_VIEW = ("shared", "swatch", "board", "figures", "reading")
"""The scripts that draw a view, on the page and in an exported file."""


def read(*paths: str) -> str:
    """The named files' text, one after the other."""
    return "\n".join((files(__package__) / path).read_text("utf-8") for path in paths)


def scripts(*names: str) -> str:
    return read(*(f"scripts/{name}.js" for name in names))


def styles(*names: str) -> str:
    return read(*(f"styles/{name}.css" for name in names))
