"""A pasted CAD tensor, from the Experiments tab to the stage."""

from playwright.sync_api import expect


def test_a_pasted_tensor_gets_its_reason_or_goes_on_the_stage(visit):
    page = visit("rigid_body")
    page.get_by_role("tab", name="Experiments").click()

    def paste(text):
        page.locator("textarea").fill(text)
        page.locator("textarea").blur()

    paste("1 1 3")
    expect(page.get_by_text("breaks the triangle inequality")).to_be_visible()
    paste("Ixx = 2e7, Iyy = 3e7, Izz = 4e7, Ixy = 5e6")
    expect(page.get_by_text("A real body can have this tensor")).to_be_visible()
    page.get_by_text("integrals, +∫xy dm").click()
    expect(page.locator(".katex", has_text="−0.005").first).to_be_visible()
    page.get_by_role("button", name="Put it on the stage").click()
    expect(page.locator('input[type="range"][name="Ixy"]')).to_have_value("-5")
    expect(page.locator('[data-plot="tensor"]')).to_contain_text("−0.00500")
