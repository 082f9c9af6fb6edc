"""The HTML report, in a real browser."""

from pathlib import Path

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from tests.bulk.browser import start_browser
from tests.bulk.repos import NEW, OLD, POLICY, UNSAFE, bulk, checkout

MARKUP = "</script><img src=x onerror=alert(1)><!--{script}"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with start_browser(tmp_path_factory.mktemp("profile")) as started:
        yield started


class Page:
    def __init__(self, browser, *arguments):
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
    page.find(".more").click()
    assert len(browser.find_elements(By.CLASS_NAME, "finding")) == 130
