"""Rewrite docs/glossary.md from the files in assets/glossary: `python docs/glossary.py`."""

import re
from itertools import groupby
from pathlib import Path

from smoothlab.dashboard.core.glossary import entries

HEAD = """# Glossary

These are the technical terms that Smoothlab explains on its pages. A term with a dotted underline
shows its definition when you point at it or tap it. With the keyboard, Tab goes to the first term
in each part of the page, the left and right arrows go to the others, and Escape closes the
definition. **Glossary**, in the header, opens this whole list.

`docs/glossary.py` writes this page from the files in `assets/glossary`. Change a definition there.\
"""


def escaped(text):
    return re.sub(r"[\\*_`<\[$]", r"\\\g<0>", text)


def initial(entry):
    letter = entry.term[0].upper()
    return letter if "A" <= letter <= "Z" else "Symbols"


def paragraph(entry):
    abbreviations = [name for name in entry.also if name.isalpha() and name.isupper()]
    also = f" ({', '.join(abbreviations)})" if abbreviations else ""
    return f"**{escaped(entry.term)}**{also}. {escaped(entry.means)}"


def page():
    blocks = [HEAD]
    in_order = sorted(entries(), key=lambda entry: (len(initial(entry)), initial(entry)))
    for letter, same in groupby(in_order, initial):
        blocks += [f"## {letter}", *map(paragraph, same)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), "utf-8")
