"""A drag, a check and a reload in Firefox, and in WebKit, which is Safari's engine."""

import json
import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import lessons_lib as ll
from tests.support.live_lab import PATIENCE


def program(*names):
    for path in filter(None, map(shutil.which, names)):
        return path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    give_up(f"There is no {names[0]} on PATH")


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # so that it can reach no other host
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@pytest.fixture
def webkit(tmp_path):
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    path, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}"}
            env |= {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CACHE", "CONFIG", "DATA")}
            service = webdriver.WebKitGTKService(path, env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_a_drag_a_check_and_a_reload(name, request):
    url, driver = request.getfixturevalue("url"), request.getfixturevalue(name)
    wait = WebDriverWait(driver, PATIENCE / 1000, poll_frequency=0.1).until
    exercise = '.web-exercise:has([data-name="iou_by_hand"])'

    def find(selector):
        found = wait(lambda _: driver.find_elements(By.CSS_SELECTOR, selector))
        driver.execute_script(
            "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", found[0]
        )
        return found

    def working():
        parts = find(
            '.ll-widget[data-name="two_boxes"]:not([aria-busy=true]) .ll-working :is(dt, b)'
        )
        texts = [part.get_attribute("textContent") for part in parts]
        return dict(zip(texts[::2], texts[1::2]))

    driver.set_window_size(1200, 900)
    driver.get(url + "chapters/02_box_iou.html")
    find(".web-awake")
    python = ll.widgets.two_boxes()
    assert working() == python.at().values
    box = find(".ll-DragBox")[1]
    webdriver.ActionChains(driver).move_to_element_with_offset(
        box, box.size["width"] // 4, 0
    ).click_and_hold().move_by_offset(-30, 0).release().perform()
    wait(lambda _: working() != python.at().values)
    moved = json.loads(working()["detection B"])
    assert moved[0] < python.state["b"][0] and working() == python.at(b=moved).values

    typed = ["12", "36 + 36 - 12", "1/5"]
    for field, text in zip(find(f"{exercise} [data-kind]"), typed, strict=True):
        field.send_keys(text)
    find(f'{exercise} [data-does="check"]')[0].click()
    assert find(f"{exercise} [data-status]")[0].get_attribute("data-status") == "passed"

    driver.refresh()
    find(".web-awake")
    assert [field.get_property("value") for field in find(f"{exercise} [data-kind]")] == typed
    assert find(f"{exercise} .web-mark")[0].text == "✓ Solved"
