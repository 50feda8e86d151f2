import pytest


@pytest.fixture(autouse=True)
def no_history_is_rejected(provider):
    yield
    assert provider.rejected == []
