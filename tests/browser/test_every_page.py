"""Every page with a stage opens, fits a laptop, and fills its tabs without a fault."""

import re

import pytest
from playwright.sync_api import expect

from pages.kit.scene import scene_names
from pages.kit.text import Text, text_file
from tests.browser.support import script_idle
from tests.support import ROOT

BROKEN = '[data-testid="stException"], [data-testid="stAlertContentError"], .katex-error'
# Code listings are left out: Streamlit chooses their colours.
AXE = """async () => (await axe.run({include: ".stMain", exclude: ".stCode"}, {resultTypes: ["violations"]})).violations
    .filter(v => ["serious", "critical"].includes(v.impact)).map(v => [v.id, v.nodes[0].html])"""


def assert_sound(page):
    script_idle(page)
    assert not page.locator(BROKEN).all_inner_texts()
    prose = page.evaluate(
        """() => [...document.querySelectorAll('.stage, [data-testid="stMarkdownContainer"], table')]
            .map(e => e.innerText).join(" ")"""
    )
    assert not re.search(r"\b(NaN|nan|undefined)\b|\{\{\w+[}:]", prose)


def assert_accessible(page):
    page.add_script_tag(path=ROOT / "node_modules/axe-core/axe.min.js")
    assert page.evaluate(AXE) == []


def open_tab(page, label):
    page.get_by_role("tab", name=label, exact=True).click()
    panel = page.get_by_role("tabpanel", name=label)
    expect(panel.locator('[data-testid="stMarkdown"]').first).to_be_visible()
    assert_sound(page)
    return panel


@pytest.mark.parametrize("name", scene_names())
def test_page_fits_is_accessible_and_fills_its_tabs(visit, name):
    lang = ("zh", "en")[scene_names().index(name) % 2]
    page, text = visit(f"{name}?lang={lang}"), Text(name, lang)
    expect(page.locator(".stage h1")).to_have_text(text("page.title"))
    box = page.locator(".stage").bounding_box()
    assert box["y"] + box["height"] <= 768
    expect(page.locator(".stage .notice:visible")).to_have_count(0)
    assert_sound(page)
    assert_accessible(page)

    for table in ("derivation", "experiments", "code"):
        if table not in text_file(name, lang):
            continue
        panel = open_tab(page, text(f"tabs.{table}"))
        for entry in text.get(table)[1:] if table != "code" else []:
            before = panel.locator('[data-testid="stMarkdown"]').first.inner_text()
            panel.get_by_text(re.compile(rf"^(\d+ · )?{re.escape(entry['title'])}$")).first.click()
            expect(panel.locator('[data-testid="stMarkdown"]').first).not_to_have_text(before, use_inner_text=True)
            assert_sound(page)


@pytest.mark.parametrize(("path", "theme"), [("", "dark"), ("interview", "dark"), ("pendulum", "light")])
def test_streamlit_parts_are_accessible(visit, path, theme):
    page = visit(path, stage=path == "pendulum", color_scheme=theme)
    assert_accessible(page)
    for tab in page.get_by_role("tab").all()[1:]:
        open_tab(page, tab.inner_text())
        assert_accessible(page)
