"""A tensor typed on the stage, or pasted in the Experiments tab."""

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

    page.get_by_text("kg·mm²", exact=True).click()
    expect(page.locator(".katex", has_text="−5").first).to_be_visible()
    page.get_by_role("tab", name="Code").click()
    expect(page.get_by_text("What the scene above computes")).to_be_visible()
    page.get_by_role("tab", name="Experiments").click()
    expect(page.locator("textarea")).to_have_value("Ixx = 2e7, Iyy = 3e7, Izz = 4e7, Ixy = 5e6")
    expect(page.get_by_role("radio", name="kg·mm²")).to_be_checked()
    expect(page.get_by_role("radio", name="integrals")).to_be_checked()


def test_a_tensor_can_be_typed_entry_by_entry_and_its_principal_axes_are_labelled(visit):
    page = visit("rigid_body")
    page.locator("select", has_text="Type a tensor").select_option(label="Type a tensor")
    expect(page.locator('[data-plot="motion"] text[data-unformatted^="I<sub>"]')).to_have_count(3)

    def enter(name, number):
        field = page.locator(f'input[type="range"][name="{name}"]').locator("..").locator("input:not([type=range])")
        field.fill(number)
        field.press("Enter")

    enter("Ixx", "1")
    expect(page.get_by_text("Izz = 22 exceeds Ixx + Iyy = 14")).to_be_visible()
    enter("Iyy", "2")
    enter("Izz", "2.5")
    for moment in ("0.001000", "0.002000", "0.002500"):
        expect(page.locator('[data-plot="tensor"]')).to_contain_text(moment)
