import compileall
import os
from contextlib import chdir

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


@pytest.fixture(scope="session", autouse=True)
def _scratch_folder(tmp_path_factory):
    """The lab keeps autosaves, studies and rooms in the working folder."""
    with chdir(tmp_path_factory.mktemp("working")):
        yield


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
def chromium():
    if browser.find_chromium() is None:
        notice = (
            "No Chromium or Chrome was found. Install one, or set SCENARIO_LAB_BROWSER, to run browser tests."
        )
        if os.environ.get("CI"):
            pytest.fail(notice)
        pytest.skip(notice)
    with browser.chromium() as started:
        yield started


@pytest.fixture
def join(chromium):
    """Opens a room's link, and afterwards fails the test on any page error or outside request."""
    from tests import rooms

    opened = []

    def open_it(link, name=None):
        opened.append(rooms.join(chromium, link, name))
        return opened[-1][0]

    yield open_it
    for lab_page, _ in opened:
        lab_page.page.context.close()
    assert [fault for _, faults in opened for fault in faults] == []


@pytest.fixture(scope="session")
def jupyter(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("jupyter")
    with browser.jupyter_lab(folder) as server:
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


@pytest.fixture(scope="session")
def _shared_notebook(jupyter):
    notebook = browser.Notebook(*jupyter, "shared.ipynb", [""])
    yield notebook
    notebook.close()


@pytest.fixture
def notebook_with(_shared_notebook):
    """Like `open_notebook`, but much quicker: the page and the kernel serve one test after another."""

    def fill(*cells):
        _shared_notebook.faults.clear()
        _shared_notebook.start_over(list(cells))
        return _shared_notebook

    yield fill
    assert _shared_notebook.faults == []


def pytest_sessionstart():
    """Every kernel, worker and command imports the lab, and would compile it where none may cache it."""
    compileall.compile_dir(lab.__path__[0], quiet=2)


def pytest_collection_modifyitems(items):
    """Browser tests go last: Playwright leaves an event loop running, which other tests would find."""
    items.sort(key=lambda item: "chromium" in item.fixturenames)
