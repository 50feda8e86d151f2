import os

import pytest

from tests.support.home import UserHome
from tests.support.provider import ScriptedProvider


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
