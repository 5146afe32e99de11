"""The glossary's entries are well formed, and the manual prints them."""

import re
import runpy
from collections import defaultdict
from pathlib import Path

from smoothlab.dashboard.core.glossary import entries

DOCS = Path(__file__).parents[1] / "docs"


def key_of(spelling):
    """Spellings with the same key would match the same text on the page."""
    plain = spelling.translate(str.maketrans("–‑’\u00a0", "--' "))
    return re.sub("[A-Z]", lambda capital: capital[0].lower(), plain)


def test_no_term_is_defined_twice():
    defined_by = defaultdict(list)
    for entry in entries():
        for key in {key_of(spelling) for spelling in (entry.term, *entry.also)}:
            defined_by[key].append(entry.term)
    assert {key: terms for key, terms in defined_by.items() if len(terms) > 1} == {}


def test_each_definition_is_a_short_whole_sentence():
    assert len(entries()) > 100
    for term, means, also, unless in entries():
        assert means.endswith(".") and len(means.split()) <= 35, term
        assert not isinstance(also, str) and not isinstance(unless, str), term
        assert all(spelling[0].isalnum() for spelling in (term, *also)), term


def test_the_manuals_glossary_is_current():
    written = runpy.run_path(str(DOCS / "glossary.py"))["page"]()
    assert (DOCS / "glossary.md").read_text("utf-8") == written, "Run docs/glossary.py."
