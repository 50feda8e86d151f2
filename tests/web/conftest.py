import pytest

from tests.support.limits import public_site


@pytest.fixture
def public(site, monkeypatch):
    with public_site(site, monkeypatch) as address:
        yield address
