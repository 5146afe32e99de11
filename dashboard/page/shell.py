"""The template that holds the page's parts, and the front door, which needs no script to show."""

import tomllib
from html import escape

import panel as pn
from panel.io.resources import get_env
from panel.viewable import Viewable

from ... import assets
from ..catalogue import all_labs
from ..labs import LABS
from ..lessons.library import on_offer
from ..plots import theme

_TEMPLATE = get_env().from_string(assets.read("page.html"))
_HOME = get_env().overlay(autoescape=True).from_string(assets.read("home.html"))
_SHEETS = (
    "colours",
    "base",
    "page",
    "header",
    "controls",
    "footer",
    "present",
    "dialogs",
    "home",
    "lesson",
)
_FIXED = {
    "styles": theme.CSS + assets.styles(*_SHEETS),
    "board_styles": assets.styles("base", "board", "data"),
    "icon": assets.read("icon.svg"),
    "browser_check": assets.script("browser_check"),
    "theme_script": assets.script("theme"),
}
_QUESTIONS = tomllib.loads(assets.read("questions.toml"))["question"]
_PICTURES = {key: assets.read(f"pictures/{key}.svg") for key in LABS}


def shell(page: str, **parts: Viewable) -> pn.Template:
    """A plain template. Panel's own ones fetch fonts from other hosts."""
    template = pn.Template(_TEMPLATE, items=parts)
    labs = {key: escape(lab.short_title or lab.title) for key, lab in all_labs().items()}
    for name, value in {**_FIXED, "labs": labs, "page": page, "home": _home()}.items():
        template.add_variable(name, value)
    return template


def _home() -> str:
    lessons = list(on_offer())
    html: str = _HOME.render(
        questions=_QUESTIONS,
        labs=LABS,
        own_labs=[lab for key, lab in all_labs().items() if key not in LABS],
        pictures=_PICTURES,
        courses={
            "This course": [lesson for lesson, is_own in lessons if is_own],
            "Lessons": [lesson for lesson, is_own in lessons if not is_own],
        },
    )
    return html
