import pytest

from tests.support.site import Site


@pytest.fixture
def site():
    with Site() as serving:
        yield serving


@pytest.fixture(autouse=True)
def no_history_is_rejected(provider):
    yield
    assert provider.rejected == []
