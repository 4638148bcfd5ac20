"""Opening one's own flight log: it is read, asked about, corrected and refused, all on one visit."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.support import script_idle, stage_ready
from tests.flights import as_table, as_ulog, known_flight, px4_topics


def test_a_log_is_read_corrected_and_replayed(visit):
    page = visit("flight_log?lang=en")
    stage, row = page.locator(".stage"), page.locator(".st-key-intake")
    expect(stage).to_contain_text("Simulated flight")
    page.get_by_role("button", name="Your flight log").click()

    def upload(name, data):
        script_idle(page)
        page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})

    def choose_frames(option):
        script_idle(page)
        box = page.get_by_role("combobox", name="Frames")
        box.scroll_into_view_if_needed()  # scrolling would close its list
        box.click()
        page.get_by_role("option", name=option).click()

    enu = known_flight(drag=0.31).in_other_frames()
    upload("**mine**.csv", as_table("t,x,y,z,qx,qy,qz,qw", enu.t, enu.position, np.roll(enu.quaternion, -1, axis=1)))
    expect(row).to_contain_text("**mine**.csv · 16 s · read as ENU/FLU")
    expect(stage).to_contain_text("k = 0.31")
    choose_frames("NED/FRD")
    expect(stage).to_contain_text("check the frames")
    page.reload()  # the file and the choice of frames stay
    expect(row).to_contain_text("**mine**.csv · 16 s · read as NED/FRD")
    expect(stage).to_contain_text("check the frames")
    page.get_by_role("button", name="Your flight log").click()

    level = known_flight(size=0, climb=1)
    upload("level.csv", as_table("t,x,y,z,qw,qx,qy,qz", level.t, level.position, level.quaternion))
    expect(page.get_by_text("Which of these is right?").first).to_be_attached()
    expect(page.get_by_text("**mine**.csv is still shown").first).to_be_attached()
    expect(stage).to_contain_text("check the frames")
    page.get_by_role("button", name="NED/FRD (z down) · lengths in m").last.click()
    expect(stage).to_contain_text("Too slow or too steady")

    upload("wrong.ulg", b"<html>Not found</html>")
    expect(page.get_by_text("not a PX4 ULog").first).to_be_attached()
    upload("old.ulg", as_ulog(px4_topics(known_flight(drag=0.52), old=True)))
    expect(stage).to_contain_text("k = 0.52")
    stage_ready(page)
    expect(page.locator('[data-testid="stException"], [data-testid="stAlert"]')).to_have_count(0)
