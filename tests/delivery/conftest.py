import pytest
from freezegun import freeze_time

from tests.delivery.office import Office
from tests.support.inbox import Mailbox, Webhook


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path)
    yield office
    office.db.close()


@pytest.fixture
def clock():
    # Loaded before the freeze, or they would keep its fake classes for good.
    import briefd.delivery.pings
    import briefd.delivery.services  # noqa: F401

    with freeze_time("2027-01-05 07:04", real_asyncio=True, ignore=["_pytest"]) as frozen:
        yield frozen


@pytest.fixture
def pager():
    with Webhook() as pager:
        yield pager


@pytest.fixture
def monitor():
    with Webhook() as monitor:
        yield monitor


@pytest.fixture
def box():
    with Mailbox() as box:
        yield box
