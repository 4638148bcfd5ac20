"""A visitor brings a swing, an arm's log and a robot to the identification page."""

import csv
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.support import script_idle
from tests.flights import as_table
from tests.support import real_file


def upload(page, kind, source):
    file = source if not isinstance(source, bytes) else {"name": "log.csv", "mimeType": "text/csv", "buffer": source}
    page.locator(f".st-key-file-{kind} input[type=file]").set_input_files(file)


def test_own_data(visit):
    page = visit("identification?robot=scara")
    section = page.locator(".st-key-intake")
    section.get_by_text("Your own data").click()
    expect(section.get_by_text("with L = 0.8 m")).to_contain_text("simulated")
    with page.expect_download() as template:
        page.locator(".st-key-template-swing button:visible").click()
    lines = template.value.path().read_bytes().splitlines()
    assert lines[:2] == [b"# Simulated pendulum", b"time (s),angle (deg)"]

    upload(page, "swing", b"\n".join(lines[:30]))
    expect(section.get_by_text("less than one whole swing")).to_be_visible()
    upload(page, "swing", real_file("measured/single_swing_video.txt"))
    expect(section.get_by_text("1.633")).to_be_visible()
    opens = urlsplit(section.locator('a[href*="L=0.66"]').get_attribute("href"))
    keys = {key: float(value) for key, (value,) in parse_qs(opens.query).items()}
    assert opens.path == "/school/lab/pendulum"
    assert keys == pytest.approx({"L": 0.663, "g": 9.81, "c": 0.024, "theta0": 37.4}, rel=0.02)

    section.get_by_role("tab", name="An arm's log").click()
    upload(page, "arm", real_file("measured/two_link_torques.csv"))
    expect(section.get_by_text("a zero that is hanging is at −90°")).to_be_visible()
    for label, value in (("Shoulder to elbow", "0.3"), ("Zero at", "-90")):
        section.get_by_role("spinbutton", name=label).first.fill(value)
        page.keyboard.press("Enter")
    expect(section.get_by_test_id("stMetricValue").get_by_text("0.118")).to_be_visible()

    with page.expect_download() as fitted:
        page.get_by_role("button", name="Download the parameters").locator("visible=true").click()
    header, *rows = csv.reader(fitted.value.path().read_text("utf-8-sig").splitlines())
    shown = section.get_by_role("row").filter(has_text="FV2").get_by_role("cell").all_inner_texts()
    assert header[1] == "estimate" and f"{next(float(row[1]) for row in rows if row[0] == 'FV2'):.4g}" in shown

    page.get_by_text("中文").click()  # the files and the choices stay
    expect(section.get_by_role("tab", name="机械臂日志")).to_have_attribute("aria-selected", "true")
    page.wait_for_url("**/*lang=zh*")
    page.reload()
    expect(section.get_by_test_id("stMetricValue").get_by_text("0.118")).to_be_visible()
    upload(page, "arm", b"not a table")
    expect(section.get_by_text("当前显示的仍是 two_link_torques.csv")).to_be_visible()
    expect(section.get_by_test_id("stMetricValue").get_by_text("0.118")).to_be_visible()
    section.get_by_role("button", name="移除 log.csv").click()

    for name in ("cartpole.urdf", "dfki_acrobot.urdf"):  # each new robot is chosen for the log
        section.get_by_role("tab", name="URDF").click()
        script_idle(page)
        upload(page, "robot", real_file(f"urdf/{name}"))
        expect(section.get_by_role("button", name=name)).to_be_in_viewport()
        section.get_by_role("tab", name="机械臂日志").click()
        expect(section.get_by_role("combobox", name="机器人")).to_have_value(name)
    expect(page.locator(".stage")).to_contain_text("/ 6")


def test_a_log_in_counts_and_raw_torques_takes_two_clicks(visit):
    page = visit("identification")
    section = page.locator(".st-key-intake")
    section.get_by_text("Your own data").click()
    section.get_by_role("tab", name="An arm's log").click()
    with page.expect_download() as template:
        page.locator(".st-key-template-arm button:visible").click()
    t, q, tau = np.hsplit(np.loadtxt(template.value.path(), delimiter=",", skiprows=2), [1, 3])
    upload(page, "arm", as_table("t,q1,q2,tau1,tau2", t, np.round(q * 4096 / (2 * np.pi)), np.round(1000 * tau)))
    section.get_by_role("button", name="angles in 1/4096 rev").last.click()
    section.get_by_role("button", name="torques in mN·m").last.click()
    expect(section.get_by_role("button", name="Take back your answer").last).to_contain_text("torques in mN·m")
    rms = section.get_by_test_id("stMetricValue").locator("visible=true").first
    expect(rms).to_have_text(re.compile(r"^0\.\d+$"))  # in N·m, as the noise is
