import pytest

from tests.support.inbox import Webhook
from tests.support.site import Site


@pytest.fixture
def site():
    with Site() as serving:
        yield serving


@pytest.fixture
def hook():
    with Webhook() as listening:
        yield listening
