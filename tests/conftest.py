import os
import shutil
import socket

import pytest
from playwright.sync_api import expect, sync_playwright

# Imported under a frozen clock, the events would be typed with freezegun's datetime, which pydantic refuses.
import briefd.audit.events  # noqa: F401
from tests.support.home import UserHome
from tests.support.inbox import Webhook
from tests.support.ollama import ScriptedOllama
from tests.support.provider import ScriptedProvider
from tests.support.site import Site

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def nowhere():
    """A loopback address at which nothing listens."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unheard.getsockname()[1]}"


@pytest.fixture(autouse=True)
def own_environment(nowhere):
    """A home's .env lands in the environment, and a developer's keys and Ollama must not reach a test."""
    before = dict(os.environ)
    for name in before:
        if name.endswith("_API_KEY") or name == "BRIEFD_HOME":
            del os.environ[name]
    os.environ["OLLAMA_HOST"] = nowhere
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture
def provider():
    with ScriptedProvider() as scripted:
        yield scripted


@pytest.fixture
def ollama():
    with ScriptedOllama() as scripted:
        yield scripted


@pytest.fixture
def site():
    with Site() as served:
        yield served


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
