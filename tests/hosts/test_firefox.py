"""The hand-outs and a game in Firefox, which Selenium drives."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

import lab
from tests.hand_outs import lesson_url, replay_url, skirmish
from tests.rooms import whole_lab

_WATCH = """() => {
  window.faults = [];
  addEventListener("error", ({message}) => faults.push(message));
  addEventListener("unhandledrejection", ({reason}) => faults.push(String(reason)));
}"""
_PAINTED = """const canvas = document.querySelector('canvas[data-layer="ground"]');
return canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[3] > 0"""


class Firefox:
    def __init__(self, driver):
        self.driver = driver
        self.until = WebDriverWait(driver, 90, 0.05, [StaleElementReferenceException]).until

    def open(self, url):
        self.driver.get(url)
        self.find(".sl-lab[data-time]")
        assert self.driver.execute_script(_PAINTED)

    def find(self, selector, text=""):
        """Waits until it shows."""

        def shown(driver):
            nodes = driver.find_elements(By.CSS_SELECTOR, selector)
            return next((node for node in nodes if text in node.text and node.is_displayed()), None)

        return self.until(shown, f"{selector} with {text!r} never showed")

    def play_to_the_end(self):
        Select(self.find('[aria-label="Speed"]')).select_by_value("60")
        self.find(".sl-play").click()
        return self.find(".sl-outcome").text


@pytest.fixture(scope="module")
def _driver():
    binary, geckodriver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (binary and geckodriver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("These tests need Firefox and geckodriver.")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = binary, True
    options.add_argument("-headless")
    # Given the driver's path, Selenium downloads nothing.
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(1366, 850)
        driver.script.pin(_WATCH)
        yield driver


@pytest.fixture
def firefox(_driver):
    yield Firefox(_driver)
    assert _driver.execute_script("return faults") == []


def test_a_replay(firefox, tmp_path):
    firefox.open(replay_url(tmp_path))
    assert firefox.play_to_the_end()
    firefox.find('[data-tab="Log"]').click()
    firefox.find("button", "Why?").click()
    firefox.find(".sl-lit")


def test_a_lesson(firefox, tmp_path):
    firefox.open(lesson_url(tmp_path))
    firefox.find("body").send_keys(Keys.PAGE_DOWN)
    firefox.find(".sl-question > .sl-prose", "North.")
    firefox.find("body").send_keys(Keys.PAGE_DOWN)
    firefox.find(".sl-label", "Night march")
    assert firefox.find(".sl-lesson h3").text == "Past the Mill"


def test_a_game_is_won_by_dragging_a_counter_to_the_objective(firefox, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenario = skirmish()
    scenario.params.update({"hold_seconds": 3, "time_limit": 120})
    scenario.add_objective((3, 8), attacker="blue")
    game = lab.Game(scenario, 1)
    with whole_lab(tmp_path / "room", game, "blue") as room:
        firefox.open(room.links["lab"])
        firefox.find(".sl-play")
        counter, star = firefox.find('[data-units~="guard"]'), firefox.find('[data-sign="objective"]')
        hand = webdriver.ActionChains(firefox.driver, duration=0)
        hand.click_and_hold(counter).move_by_offset(0, -15).move_to_element(star).release().perform()
        firefox.find(".sl-notice")
        assert "Victory for Blue" in firefox.play_to_the_end()
    assert game.view().piece("guard").at == scenario.board.grid.cell((3, 8))
