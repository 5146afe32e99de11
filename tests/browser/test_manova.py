"""MANOVA's covariates, pairs and repeated measures, used by clicking."""

from playwright.sync_api import expect

from .clipping import clipped_text
from .test_every_view import LAPTOP, PHONE, faults_of_overflow


def assert_fits(visitor):
    page = visitor.page
    expect(page.get_by_role("math").locator("svg").first).to_be_visible()
    expect(page.locator("[data-mjx-error]")).to_have_count(0)
    assert clipped_text(page) + faults_of_overflow(page) == []
    page.set_viewport_size(PHONE)
    assert clipped_text(page) == []
    page.set_viewport_size(LAPTOP)


def test_a_covariate_opens_the_check_of_slopes_and_a_click_selects_a_pair(visitor):
    visitor.page.set_viewport_size(LAPTOP)
    visitor.open("lab=manova&data=baumann&covariates=pretest.1&show=pairs")
    visitor.control("covariates").get_by_label("pretest.2").check()
    visitor.page.get_by_role("row", name="DRTA − Strat 1.10").click()
    expect(visitor.page.get_by_text("DRTA − Strat, on each response")).to_be_visible()
    visitor.show("Slopes")
    expect(visitor.reading).to_contain_text("F(12, 171) = 0.818, p = 0.632")
    assert_fits(visitor)


def test_within_subject_factors_are_chosen_and_renamed_and_survive_a_reload(visitor):
    page = visitor.page
    page.set_viewport_size(LAPTOP)
    visitor.open("lab=manova&data=obrien_kaiser&within=")
    expect(visitor.refusal).to_contain_text("15 responses need")
    visitor.control("within").locator("select").select_option(label="phase (3) × hour (5)")
    expect(visitor.reading).to_contain_text("F(2, 10) = 4.63")
    expect(visitor.control("within").locator("select")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_label("Levels of factor 1")).to_have_value("pre, post, fup")
    page.get_by_label("Name of factor 1").fill("stage")
    page.get_by_label("Name of factor 1").press("Enter")
    page.get_by_role("row", name="treatment:stage 2.61").click()
    expect(visitor.reading).to_contain_text("The effect of stage")
    visitor.settle()
    page.reload()
    visitor.wait_for_page()
    assert visitor.link["within"] == ["stage", "hour"]
    for title in ("Profiles", "Tests", "Pairs"):
        visitor.show(title)
        assert_fits(visitor)
