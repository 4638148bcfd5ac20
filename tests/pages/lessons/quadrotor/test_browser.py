"""The quadrotor's page, in a real browser."""

from playwright.sync_api import expect

from tests.browser.support import stage_ready


def test_another_vehicle_brings_its_own_numbers_and_keeps_the_manoeuvres(visit):
    page = visit("quadrotor?mass=2.2&CdA=0.1&speed=5")
    page.locator(".controls summary").click()
    page.locator("select[name=vehicle]").select_option("crazyflie")
    stage_ready(page)
    expect(page.locator("[data-typed=mass]")).to_have_value("0.027")
    expect(page.locator("[data-typed=CdA]")).to_have_value("0.004")
    expect(page.locator("[data-typed=speed]")).to_have_value("5")
    expect(page.locator(".stage .notice:visible")).to_have_count(0)
