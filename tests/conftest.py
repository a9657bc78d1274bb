import os

import pytest
from hypothesis import HealthCheck, settings

import lab
from tests import browser

settings.register_profile(
    "quick",
    max_examples=30,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def _mukden():
    return lab.load_scenario("mukden")


@pytest.fixture
def mukden(_mukden):
    return _mukden.copy()


@pytest.fixture
def tutorial():
    return lab.load_scenario("tutorial")


@pytest.fixture(scope="session")
def jupyter(tmp_path_factory):
    if browser.find_chromium() is None:
        notice = (
            "No Chromium or Chrome was found. Install one, or set SCENARIO_LAB_BROWSER, to run browser tests."
        )
        if os.environ.get("CI"):
            pytest.fail(notice)
        pytest.skip(notice)
    folder = tmp_path_factory.mktemp("jupyter")
    with browser.jupyter_lab(folder) as server, browser.chromium() as chromium:
        yield chromium, server, folder


@pytest.fixture
def open_notebook(jupyter):
    """Opens a notebook, and afterwards fails the test on any page error or outside request."""
    opened = []

    def open_it(name, cells=None):
        opened.append(browser.Notebook(*jupyter, name, cells))
        return opened[-1]

    yield open_it
    faults = [fault for notebook in opened for fault in notebook.faults]
    for notebook in opened:
        notebook.close()
    assert faults == []


def pytest_collection_modifyitems(items):
    """Browser tests go last: Playwright leaves an event loop running, which other tests would find."""
    items.sort(key=lambda item: "jupyter" in item.fixturenames)
