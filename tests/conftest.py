import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.home import UserHome
from tests.support.inbox import Webhook
from tests.support.provider import ScriptedProvider

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(autouse=True)
def own_environment():
    """A home's .env lands in the environment, and a developer's keys must not reach a test."""
    before = dict(os.environ)
    for name in before:
        if name.endswith("_API_KEY") or name == "BRIEFD_HOME":
            del os.environ[name]
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture
def provider():
    with ScriptedProvider() as scripted:
        yield scripted


@pytest.fixture
def home(tmp_path, provider):
    """A home whose default model, "scripted", is the `provider` fixture."""
    made = UserHome(tmp_path / "home", provider.url)
    yield made
    made.stop_processes()


@pytest.fixture
def hook():
    with Webhook() as listening:
        yield listening


@pytest.fixture
def page():
    """Playwright keeps an event loop in its thread, so run commands that need their own with `home.start`."""
    program = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if not program:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=40_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_OFFLINE)
        yield browser.new_page()
        browser.close()
