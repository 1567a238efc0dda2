"""The labelling page in Firefox. Playwright drives only its own build of it, so this uses Selenium."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from annotation.models import Label
from tests.support.cast import PASSWORD, add_posts, hand_out
from tests.support.servers import require, wait_until


@pytest.fixture
def firefox():
    browser, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    require(browser and driver, "Firefox with geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as opened:
        opened.implicitly_wait(60)
        yield opened


def test_keys_label_and_undo(site_url, admin, expert, firefox):
    add_posts(admin.study, 4)
    hand_out(admin, expert)
    first, second, third, _ = (assignment.post for assignment in expert.assignments.order_by("id"))
    firefox.get(f"{site_url}/sign-in/")
    firefox.find_element(By.NAME, "username").send_keys("expert1")
    firefox.find_element(By.NAME, "password").send_keys(PASSWORD)
    firefox.find_element(By.CSS_SELECTOR, "button.primary").click()
    # A search that begins on the sign-in page never sees the next one.
    wait_until(lambda: firefox.current_url.endswith("/label/"), "the labelling page", 15)
    firefox.find_element(By.CSS_SELECTOR, "dialog[open] button").click()

    for key, next_post in [("1", second), ("3", third), ("0", second), ("2", third)]:
        webdriver.ActionChains(firefox).send_keys(key).perform()
        wait_until(
            lambda post=next_post: firefox.find_element(By.ID, "text").text == post.text, "the next post"
        )
    wait_until(lambda: Label.objects.count() == 4, "the labels")
    assert dict(Label.objects.current(admin.study).values_list("post", "value")) == {
        first.id: "xenophobic",
        second.id: "non-xenophobic",
    }
