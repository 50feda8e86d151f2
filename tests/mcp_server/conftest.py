import pytest

from tests.support.assistant import connected
from tests.support.limits import public_site


@pytest.fixture
def public(site, monkeypatch):
    with public_site(site, monkeypatch) as address:
        yield address


@pytest.fixture
def assistant(home, public):
    """Whatever it fetches goes to loopback."""
    with connected(home) as talking:
        yield talking
