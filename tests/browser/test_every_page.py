"""Every page with a stage opens, fits a laptop and is accessible. One of each kind fills its tabs."""

import re
from importlib import import_module

import pytest
from playwright.sync_api import expect

from pages.kit.scene import load_scene, scene_names
from pages.kit.text import Text, text_file
from tests.browser.support import ONE_OF_EACH_KIND, paint, script_idle
from tests.support import ROOT

BROKEN = '[data-testid="stException"], [data-testid="stAlertContentError"], .katex-error'
# All of WCAG 2.1 AA. Code listings are left out: Streamlit chooses their colours.
AXE = """async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
    let changed = false;
    const watcher = new MutationObserver(() => (changed = true));
    watcher.observe(document.querySelector(".stMain"), {childList: true, subtree: true});
    const { violations } = await axe.run({exclude: ".stCode"}, {resultTypes: ["violations"], runOnly});
    watcher.disconnect();
    return changed ? null : violations.map(v => [v.id, v.nodes[0].html]);
}"""
# Streamlit fades elements in and out, and loads some of them late. A label is empty until its Markdown has loaded.
AT_REST = """() => !document.querySelector('.stMain :is([data-stale=true], [data-testid=stSkeleton])')
    && document.querySelector('[data-test-script-state=notRunning]')
    && document.getAnimations().every((animation) => animation.playState !== "running")"""


def assert_sound(page):
    script_idle(page)
    assert not page.locator(BROKEN).all_inner_texts()
    prose = page.evaluate(
        """() => [...document.querySelectorAll('.stage, [data-testid="stMarkdownContainer"], table')]
            .map(e => e.innerText).join(" ")"""
    )
    assert not re.search(r"\b(NaN|nan|undefined)\b|\{\{\w+[}:]", prose)


def assert_accessible(page):
    """Only a reading during which the page stood still counts."""
    paint(page)
    page.add_script_tag(path=ROOT / "node_modules/axe-core/axe.min.js")
    for _ in range(20):
        page.wait_for_function(AT_REST)
        if (violations := page.evaluate(AXE)) is not None:
            break
    assert violations == []


def open_tab(page, label):
    page.get_by_role("tab", name=label, exact=True).click()
    panel = page.get_by_role("tabpanel", name=label)
    expect(panel.locator('[data-testid="stMarkdown"]').first).to_be_visible()
    assert_sound(page)
    return panel


def saved_after_typing(page, *buttons):
    """Type a new value for the first slider, and click with no pause and no Enter. Gives that value and the file."""
    row = page.locator(".controls .slider:visible").first
    name, now, step, top = row.locator("[type=range]").evaluate("s => [s.name, +s.value, +s.step, +s.max]")
    value = round(now + step if now + 2 * step <= top else now - step, 10)
    row.locator(".typed").fill(str(value))
    with page.expect_download() as download:
        for button in buttons:
            button.click()
    return {name: value}, download.value.path().read_bytes()


def assert_downloads_hold_the_typed_value(page, text):
    """With the Code tab open."""
    typed, script = saved_after_typing(page, page.get_by_role("button", name=text("tabs.download")))
    opening = next((preset["values"] for preset in text.get("presets", []) if "opens" in preset), {})
    values = load_scene(text.page).settings(opening | typed).values
    assert script.decode() == import_module(f"pages.lessons.{text.page}.tabs").script(values)

    share, table = (page.get_by_role("button", name=text(f"stage.{key}"), exact=True) for key in ("share", "csv"))
    with page.expect_request("**/_lab/csv") as request:
        typed, _ = saved_after_typing(page, share, table)
    assert request.value.post_data_json["values"] == opening | typed


@pytest.mark.parametrize("name", scene_names())
def test_page_fits_is_accessible_fills_its_tabs_and_saves_what_was_typed(visit, name):
    lang = ("zh", "en")[scene_names().index(name) % 2]
    page, text = visit(f"{name}?lang={lang}"), Text(name, lang)
    expect(page.locator(".stage h1")).to_have_text(text("page.title"))
    box = page.locator(".stage").bounding_box()
    assert box["y"] + box["height"] <= 768
    expect(page.locator(".stage .notice:visible")).to_have_count(0)
    assert_sound(page)
    assert_accessible(page)

    if name in ONE_OF_EACH_KIND:  # tests/pages/test_every_tab.py fills every tab of every page
        for tab in ("derivation", "experiments", "code"):
            if tab in text_file(name, lang):
                open_tab(page, text(f"tabs.{tab}"))
        assert_downloads_hold_the_typed_value(page, text)


@pytest.mark.parametrize(("path", "theme"), [("", "dark"), ("interview", "dark"), ("pendulum", "light")])
def test_streamlit_parts_are_accessible(visit, path, theme):
    page = visit(path, stage=path == "pendulum", color_scheme=theme)
    assert_accessible(page)
    for tab in page.get_by_role("tab").all()[1:]:
        open_tab(page, tab.inner_text())
        assert_accessible(page)
