"""The store, on both databases."""

from datetime import UTC, datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from briefd.audit.events import SentBack
from briefd.audit.history import read_events
from briefd.audit.ledger import LeaseLost, Ledger
from briefd.audit.runs import get_run
from briefd.audit.transitions import create_run, finish_run, queue_slot, take_run
from briefd.config.home import Home
from briefd.core import secrets
from briefd.core.errors import ConfigError
from briefd.core.outcomes import Status, Trigger
from briefd.store.full_text import is_of_the_index
from briefd.store.opening import open_database
from briefd.store.schema import migrate
from briefd.store.tables import REVISION, events, metadata, runs
from tests.support.postgres import new_database

pytestmark = pytest.mark.xdist_group("postgres")


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request):
    return new_database() if request.param == "postgresql" else None


@pytest.fixture
def db(home, url):
    Home(home.root).prepare()
    database = open_database(Home(home.root), url)
    yield database
    database.close()


def test_the_migrations_build_the_schema_that_a_new_database_gets(db):
    with db.write():
        metadata.drop_all(db.connection)
        db.execute("DROP TABLE alembic_version")
        migrate(db.connection)
    only_tables = {"include_name": lambda name, *_: not is_of_the_index(name or "")}
    context = MigrationContext.configure(db.connection, opts=only_tables)
    assert (context.get_current_revision(), compare_metadata(context, metadata)) == (REVISION, [])


def test_a_database_from_a_newer_release_is_left_alone(db, url):
    db.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ConfigError, match="newer briefd"):
        open_database(db.home, url)


def test_a_slot_has_one_record_however_its_time_is_spelled(db):
    slot = datetime(2027, 1, 5, 7, tzinfo=UTC)
    assert queue_slot(db, "brief", slot).scheduled_for == slot
    elsewhere = slot.astimezone(timezone(timedelta(hours=8)))
    assert queue_slot(db, "brief", elsewhere) is None


def test_a_run_is_taken_once_and_a_task_is_held_by_one_run(db):
    first, second, trial = (
        create_run(db, "brief", kind) for kind in (Trigger.MANUAL, Trigger.MANUAL, Trigger.DRY_RUN)
    )
    assert [bool(take_run(db, run)) for run in (first, first, second, trial)] == [True, False, False, True]


def test_a_former_owner_changes_nothing(db):
    run = take_run(db, create_run(db, "brief", Trigger.MANUAL))
    db.execute(runs.update().values(owner="another"))
    ledger = Ledger(db, run)
    with pytest.raises(LeaseLost), ledger.write():
        ledger.append(SentBack([], ""))
        finish_run(ledger, Status.SUCCEEDED, None, None)
    assert (get_run(db, run.id).status, db.rows(select(events))) == ("running", [])


def test_an_event_comes_back_exactly_though_its_secret_was_never_stored(db):
    secrets.register("pass-9f8e7d6c", "STORE_TEST_PASSWORD")
    data = SentBack([], "pass-9f8e7d6c, [secret:STORE_TEST_PASSWORD], \x00, \ud83d, 汉字")
    run = take_run(db, create_run(db, "brief", Trigger.MANUAL))
    Ledger(db, run).append(data)
    assert "9f8e7d6c" not in db.value(text("SELECT data FROM events"))
    assert read_events(db, run.id, exact=True)[0].payload == data
