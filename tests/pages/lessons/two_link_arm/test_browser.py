"""What only a browser can show on the arm's two pages: stepping the recursion, and aiming the puck."""

from playwright.sync_api import expect

from pages.kit.text import Text


def test_arrow_keys_step_through_newton_euler_at_the_same_moment(visit):
    page, text = visit("two_link_arm?t=0.4&lang=en"), Text("two_link_arm", "en")
    page.locator(".stage summary", has_text="More").click()
    page.locator("input[name=ne_step]").focus()
    for step in (1, 2, 3):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".stage")).to_contain_text(text(f"notes.ne_step{step}"))
    expect(page.locator(".stage")).to_contain_text("I₂α₂")
    expect(page.locator(".stage")).to_contain_text("0.40 s")


def test_dragging_the_ring_aims_the_throw(visit):
    page = visit("coriolis?system=turntable")
    ring = page.locator("[data-handle=aim]").bounding_box()
    x, y = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 70, y, steps=3)
    page.wait_for_function("document.querySelector('input[name=aim]').valueAsNumber > 120")
    page.mouse.up()
    assert float(page.locator("input[name=throw]").input_value()) > 0.8
