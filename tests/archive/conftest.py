import pytest

from tests.support.postgres import new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, home):
    if request.param == "postgresql":
        home.settings(database_url=new_database())
