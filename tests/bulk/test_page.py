"""The HTML report, in a real browser."""

import json
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from tests.bulk.browser import start_browser
from tests.bulk.repos import BROKEN, NEW, OLD, POLICY, UNSAFE, bulk, checkout
from tests.support.run import kubefix

MARKUP = "</script><img src=x onerror=alert(1)><!--{script}"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with start_browser(tmp_path_factory.mktemp("profile")) as started:
        yield started


class Page:
    def __init__(self, browser, *arguments):
        if arguments:
            bulk(*arguments)
        self.browser = browser
        browser.get(Path("kubefix-bulk/report.html").absolute().as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        found = self.browser.find_elements(By.CSS_SELECTOR, selector)
        return [" ".join(element.text.split()) for element in found if element.is_displayed()]

    def choose(self, name, value):
        Select(self.find(f"select[name={name}]")).select_by_value(value)

    def open_first(self):
        self.find(".repository:not([hidden]) .name").click()
        WebDriverWait(self.browser, 10).until(lambda _: self.texts(".inside"))

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        return self.browser.switch_to.active_element

    def tab_to(self, words):
        return next(each for each in (self.press(Keys.TAB) for _ in range(60)) if words in each.accessible_name)

    def clear(self):
        self.find("[type=reset]").click()
        WebDriverWait(self.browser, 10).until(lambda _: self.find("#shown").text.startswith("4 of"))


@pytest.fixture
def page(browser):
    checkout("cart", {"role.yaml": OLD, "psp.yaml": POLICY})
    checkout("guard", {"role.yaml": OLD, "hook.yaml": UNSAFE})
    checkout("web", {"role.yaml": NEW})
    return Page(browser, ".", "gone")


def test_the_state_of_the_fleet_at_a_glance(page):
    assert page.texts("h1") == ["2 of 4 repositories ready or fixed"]
    assert page.texts(".tile strong") == ["1"] * 4
    assert page.texts(".name") == ["gone", "guard", "cart", "web"]
    assert page.texts("summary .pill") == ["Failed", "Needs a person", "Fixed", "Ready"]
    assert page.texts(".column") == ["3 1.22 2 repos", "1 1.25 1 repo"]
    heights = [page.find(f".column:nth-child({number}) .bar").size["height"] for number in (1, 2)]
    assert heights[0] == pytest.approx(3 * heights[1], abs=2)
    assert page.browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert page.browser.get_log("browser") == []


def test_filters(page):
    page.find("[name=repository]").send_keys("AR")
    assert page.texts(".name") == ["guard", "cart"]
    page.choose("rule", "psp-split")
    assert page.texts(".name") == ["cart"]
    page.choose("class", "unsafe")
    assert (page.texts(".name"), page.find("#nothing").is_displayed()) == ([], True)
    page.choose("rule", "")
    page.open_first()
    assert (page.texts(".name"), page.texts(".finding .pill")) == (["guard"], ["Unsafe"])
    page.clear()
    page.find(".tile.ready").click()
    assert page.texts(".name") == ["web"]
    page.clear()
    page.find(".column:nth-child(2)").click()
    assert page.texts(".name") == ["cart"]


def test_a_diff_opens_and_its_text_stays_text(browser):
    checkout("<b>shop", {"<i>a&amp;.yaml": f"# {MARKUP}\n" + OLD.replace("reader", f'"{MARKUP}"')})
    page = Page(browser, ".")

    page.open_first()

    assert page.texts(".name") == ["<b>shop"]
    assert page.texts(".diff summary") == ["<i>a&amp;.yaml"]
    assert page.texts(".finding strong") == [f"Role/{MARKUP}:"]
    assert page.texts(".added") == ["+" + NEW.splitlines()[0]]
    assert f"# {MARKUP}" in page.texts(".diff pre span")
    assert browser.find_elements(By.CSS_SELECTOR, "img, b, i") == []
    assert browser.get_log("browser") == []


def test_many_findings_come_a_hundred_at_a_time(browser):
    checkout("big", {"all.yaml": "---\n".join([OLD] * 130)})
    page = Page(browser, "big")
    page.open_first()
    assert len(browser.find_elements(By.CLASS_NAME, "finding")) == 100
    page.find(".more").send_keys(Keys.ENTER)
    assert "all.yaml:601" in browser.switch_to.active_element.text
    assert len(browser.find_elements(By.CLASS_NAME, "finding")) == 130


@pytest.fixture
def large(browser):
    """A hundred copies each of five real results."""
    release = "apiVersion: helm.toolkit.fluxcd.io/v2beta1\nkind: HelmRelease\nmetadata: {name: shop}\nspec: {}\n"
    for name, version in (("new", "v2.4.0"), ("old", "v2.0.1")):
        checkout(
            name,
            {"clusters/production/flux-system/gotk-components.yaml": f"# Flux Version: {version}\n", "a.yaml": release},
        )
    checkout("unknown", {"a.yaml": release, "role.yaml": OLD})
    checkout("broken", {"a.yaml": BROKEN})
    report = bulk("new", "old", "unknown", "broken", "gone").report
    report["repositories"] = [
        each | {"name": f"https://git.example/platform-engineering/{each['name']}-{number:02}.git"}
        for each in report["repositories"]
        for number in range(100)
    ]
    Path("shard.json").write_text(json.dumps(report))
    assert "Not read (failed repositories: 100, unreadable files: 100)." in kubefix("bulk", "--merge", "shard.json").out
    return Page(browser)


def test_add_ons_releases_and_what_was_not_read_by_keyboard(large):
    assert large.texts(".add-on") == ["flux 200 2.0 × 100 2.4 × 100"]  # noqa: RUF001
    assert large.texts(".unread") == ["Failed repositories 100", "Unreadable files 100 in 100 repos"]
    assert "| `flux` | 100 | 100 | 200 | 2.0 (100), 2.4 (100) |" in Path("kubefix-bulk/report.md").read_text()

    for control, shown in (("flux: 100 fixed", 200), ("flux 2.0", 100), ("Unreadable files", 100)):
        button = large.tab_to(control)
        large.press(Keys.SPACE)
        assert (large.find("#shown").text, button.get_attribute("aria-pressed")) == (
            f"{shown} of 500 repositories",
            "true",
        )
        large.press(Keys.SPACE)

    large.browser.refresh()
    assert large.press(Keys.TAB, Keys.ENTER).get_attribute("name") == "repository"
    large.press("new-42")
    large.tab_to("new-42")
    large.press(Keys.ENTER)
    WebDriverWait(large.browser, 10).until(lambda _: large.texts(".found"))
    assert large.texts(".found") == ["Runs flux 2.4, by clusters/production/flux-system/gotk-components.yaml:1."]
    assert large.browser.get_log("browser") == []


def test_nothing_sticks_out_at_a_phones_width(large):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    large.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        large.find("[name=repository]").send_keys("new-4")
        large.open_first()
        sticking_out = large.browser.execute_script(
            "return [...document.querySelectorAll('main *:not(pre *)')]"
            ".filter((each) => each.getBoundingClientRect().right > innerWidth).map((each) => each.className)"
        )
        assert (large.browser.execute_script("return innerWidth"), sticking_out) == (360, [])
    finally:
        large.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
