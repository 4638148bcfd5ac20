"""The main paths in Firefox and WebKit, Safari's engine. Playwright cannot steer Debian's builds of them."""

import base64
import csv
import io
import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.support import ROOT

PROGRAMS = f"{os.environ['PATH']}{os.pathsep}{ROOT / '.venv/gecko/bin'}"
NOTE_ERRORS = """window.faults = [];
    addEventListener("error", ({ message }) => message.includes("ResizeObserver") || faults.push(message));
    addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));"""
# WebKit's test browser asks where to save each file, in a dialog that WebDriver cannot reach. So the file is taken from
# the link that would have saved it.
KEEP_DOWNLOADS = """window.saved = null;
    HTMLAnchorElement.prototype.click = async function () {
        const reader = Object.assign(new FileReader(), { onload: () => (window.saved = reader.result) });
        reader.readAsDataURL(await (await fetch(this.href)).blob());
    };"""


def program(*names):
    found = next(filter(None, (shutil.which(name, path=PROGRAMS) for name in names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


def firefox(folder, _):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(folder))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(folder, closing):
    driver = program("WebKitWebDriver")
    screen = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    xvfb = closing.enter_context(subprocess.Popen(screen, stdout=subprocess.PIPE, text=True))
    closing.callback(xvfb.terminate)
    env = {"DISPLAY": f":{xvfb.stdout.readline().strip()}", "HOME": str(folder), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(driver, env=os.environ | env))


class Visitor:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def value(self, expression):
        return self.driver.execute_script(f"const $ = (s) => document.querySelector(s); return {expression}")

    def wait(self, expression):
        return WebDriverWait(self.driver, 60, 0.1).until(lambda _: self.value(expression), expression)

    def find(self, selector):
        return self.wait(f"$({selector!r})")

    def open(self, url):
        self.driver.get(url)
        self.driver.execute_script(NOTE_ERRORS)
        self.find(".stage[data-state=ready] [data-plot=motion] .trace")

    def press(self, label):
        named = f"b.offsetParent && (b.ariaLabel ?? b.textContent).includes({label!r})"
        self.wait(f"[...document.querySelectorAll('.stage :is(button, summary)')].find((b) => {named})").click()

    def mouse(self):
        return ActionChains(self.driver, duration=30)

    def wait_for_mass(self, mass):
        self.wait(f"Math.abs($('[data-plot=mass]')?.data?.at(-1).y[0] - {mass}) < 1e-4")

    def drag_the_length(self, pixels):
        """The plots must follow while the slider is still held."""
        slider = self.find("input[name=L]")
        before = self.value("$('input[name=L]').value")
        self.mouse().click_and_hold(slider).move_by_offset(pixels // 2, 0).move_by_offset(pixels // 2, 0).perform()
        self.wait(f"$('input[name=L]').value !== {before!r}")
        self.wait_for_mass("$('input[name=L]').value ** 2")
        self.mouse().release().perform()
        return float(slider.get_property("value"))

    def download(self, label, name):
        if isinstance(self.driver, webdriver.Firefox):
            self.press(label)
            file = self.folder / name
            WebDriverWait(self.driver, 60, 0.1).until(lambda _: file.exists() and file.stat().st_size)
            return file.read_bytes()
        self.driver.execute_script(KEEP_DOWNLOADS)
        self.press(label)
        return base64.b64decode(self.wait("window.saved").partition("base64,")[2])


@pytest.fixture(params=[firefox, webkit])
def visitor(request, tmp_path):
    with ExitStack() as closing:
        driver = closing.enter_context(request.param(tmp_path, closing))
        driver.set_window_size(1366, 900)
        yield Visitor(driver, tmp_path)


def walk_through_a_step(visitor):
    for label in ("Guide me", "Run it", "Show the answer"):
        visitor.press(label)
    assert "2.153 s" in visitor.find("[data-phase=reveal] p").text  # 4 √(L/g) K(1/4), for 60° and any mass


def throw_the_bob(visitor):
    visitor.press("Hands on")
    visitor.wait("location.search.includes('live=1')")
    visitor.driver.execute_script("arguments[0].focus()", visitor.find("[data-handle=bob]"))
    ActionChains(visitor.driver).key_down(Keys.ARROW_RIGHT).perform()
    visitor.wait("$('[data-readout=theta]').dataset.value > 10")
    ActionChains(visitor.driver).key_up(Keys.ARROW_RIGHT).perform()
    visitor.press("Pause")
    visitor.mouse().click_and_hold(visitor.find("[data-handle=bob]")).move_by_offset(-60, -30).perform()
    visitor.find(".handles.holding")
    visitor.wait("$('[data-plot=energy]').data.some(({ name, y }) => /hand/i.test(name) && y.some(Boolean))")
    visitor.mouse().release().perform()
    visitor.wait("!$('.holding') && $('.residual').textContent.includes('✓')")


def test_drag_link_downloads_walkthrough_hands_on_and_the_offline_copy(visitor, server):
    visitor.open(f"{server}/pendulum?lang=en&theta0=0.5")
    visitor.wait("$('.scrub').valueAsNumber > 0.2")
    length = visitor.drag_the_length(50)
    visitor.wait(f"location.search.includes('L={length:g}')")

    visitor.press("Share")
    link = visitor.find("dialog .link").get_property("value")
    rows = list(csv.DictReader(io.StringIO(visitor.download("CSV", "pendulum.csv").decode("utf-8-sig"))))
    assert float(rows[0]["mass.M11 (kg·m²)"]) == pytest.approx(length**2)
    (copy := visitor.folder / "my copy.html").write_bytes(visitor.download("offline", "pendulum.html"))
    visitor.press("For slides")
    picture = Image.open(io.BytesIO(visitor.download("Save the motion as a picture", "pendulum-motion.png")))
    assert len(picture.getcolors(1 << 24)) > 50
    assert visitor.value("faults") == []

    visitor.open(link)
    visitor.wait_for_mass(length**2)
    throw_the_bob(visitor)
    assert visitor.value("faults") == []

    visitor.open(copy.as_uri())
    visitor.wait_for_mass(length**2)
    assert visitor.drag_the_length(-50) < length
    walk_through_a_step(visitor)
    assert visitor.value("faults") == []
