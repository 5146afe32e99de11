"""From a questionnaire's file to named scales, their MANCOVA by group, and a Word report.

The expected values are those of psych, car and emmeans. See tests/reference/psych/survey.R.
"""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from helpers.printed import Report

FOLDER = Path(__file__).parents[1] / "reference/psych"
EXPECTED = json.loads((FOLDER / "survey.json").read_text("utf-8"))
# Each factor is recognised as a user would recognise it: by the first item in its empty box.
NAMES = {"N": "Stability", "E": "Extraversion", "C": "Diligence", "A": "Warmth", "O": "Openness"}


def rows_of(table):
    """Return a Word table's rows by their first cell, each with its cells by their heading."""
    header, *rows = table
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def assert_printed(text, expected):
    """The text is the expected number, rounded to the places that it shows."""
    if text.startswith("<"):
        assert expected < float(text[1:])
    else:
        half = 0.5 * 10.0 ** -len(text.partition(".")[2])
        assert float(text.replace("−", "-")) == pytest.approx(expected, abs=1.001 * half)


def test_from_a_raw_questionnaire_to_a_word_report_of_its_scales_by_group(visitor):
    page = visitor.page
    visitor.open("lab=factor")
    visitor.upload("survey.csv", (FOLDER / "survey.csv").read_bytes())
    expect(visitor.notes).to_contain_text("700 rows used")
    visitor.type("factors", "5")
    for letter, name in NAMES.items():
        page.get_by_placeholder(re.compile(rf"^−?{letter}\d")).fill(name)
    page.get_by_label("Flip F1").click()  # its items measure neuroticism

    visitor.show("Reliability")
    page.get_by_role("combobox", name="Scale: O4").select_option(label="None")
    expect(visitor.reading).to_contain_text("No scale includes “O4”")
    scales = page.locator("[data-sheet=scales]")
    for name, alpha in EXPECTED["alphas"].items():
        row = scales.get_by_role("row").filter(has_text=name)
        expect(row.get_by_role("cell").nth(2)).to_have_text(f"{alpha:.2f}")

    visitor.notes.get_by_role("button", name="Send").click()
    visitor.press("Compare groups in MANOVA")
    assert (visitor.link["columns"], visitor.link["groups"]) == ([*NAMES.values()], ["education"])
    visitor.control("covariates").get_by_label("age", exact=True).check()
    visitor.show("Pairs")
    visitor.press("Classical")  # car and emmeans assume equal covariances
    expect(visitor.reading).to_contain_text("2 of 3 pairs differ significantly")
    visitor.pick("College − School")

    visitor.press("Export")
    report = Report(visitor.download("Report", "Word")[1])
    titles = report.texts("Caption Title")
    assert titles[:2] == [
        "Multivariate comparisons of education",
        "College − School, on each response",
    ]
    joint, responses = map(rows_of, report.tables[:2])
    assert list(joint) == [pair.replace("-", "−") for pair in EXPECTED["pairs"]]
    for found, wanted in zip(joint.values(), EXPECTED["joint"], strict=True):
        for heading, key in {
            "F": "f",
            "df1": "df1",
            "df2": "df2",
            "p": "p",
            "p (Holm)": "holm",
        }.items():
            assert_printed(found[heading], wanted[key])
    assert list(responses) == list(NAMES.values())
    for name, found in responses.items():
        for heading, key in {"Difference": "estimate", "t": "t", "p (Tukey)": "p"}.items():
            assert_printed(found[heading], EXPECTED["differences"][name][key][1])
    assert (
        f"= {EXPECTED['n']}. The results are adjusted for “age”." in report.texts("Table Note")[0]
    )
    assert len(report.pictures) == 2

    words = " ".join(paragraph.text for paragraph in report.document.paragraphs)
    for sentence in (
        "The data were the 700 rows of “survey.csv”.",
        "5 factors were extracted by minimum residuals",
        "Factor 1 was then reflected",
        "were named “Stability”, “Extraversion”, “Diligence”, “Warmth” and “Openness”.",
        "“O4” was taken out of the scale “Openness”.",
        f"{EXPECTED['alphas']['Openness']:.2f}".lstrip("0") + " for “Openness” (4 items)",
        "multivariate analysis of covariance compared “Stability”",
        "Hotelling’s T², with Holm’s correction",
    ):
        assert sentence in words
