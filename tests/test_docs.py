"""The examples in docstrings and in the manual are run, and the manual's links lead somewhere."""

import doctest
import importlib
import pkgutil
import re
import runpy
from pathlib import Path

import pytest

from smoothlab.datasets import BUNDLED, SIMULATIONS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_docstring_examples():
    attempted = 0
    for name in ("smoothlab.engine", "smoothlab.datasets", "smoothlab.dashboard"):
        for found in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            if found.name != "smoothlab.dashboard.app":
                result = doctest.testmod(importlib.import_module(found.name))
                assert not result.failed, found.name
                attempted += result.attempted
    assert attempted > 10


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "```pycon" in page.read_text("utf-8")],
    ids=lambda page: page.name,
)
def test_the_manuals_examples(page):
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted > 5 and not result.failed


def test_the_reference_is_current():
    written = runpy.run_path(str(ROOT / "docs/reference.py"))["page"]()
    assert (ROOT / "docs/reference.md").read_text("utf-8") == written, "Run docs/reference.py."


def test_the_manual_names_every_table():
    page = (ROOT / "docs/data.md").read_text("utf-8")
    assert [name for name in (*BUNDLED, *SIMULATIONS) if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
