"""What a migration does to the rows that it finds."""

from contextlib import closing

import pytest
from sqlalchemy import text

from briefd.config.home import Home
from briefd.delivery.arrivals import missing_reports
from briefd.store.database import Database
from briefd.store.schema import migrate
from tests.support.postgres import new_database

pytestmark = pytest.mark.xdist_group("postgres")

SEND = text(
    "INSERT INTO outbox (run, task, kind, channel, channel_digest, title, body, status, attempts, repeats, "
    "created_at, not_before) VALUES (:run, 'brief', 'report', :channel, :channel, '', '', :status, 1, 0, "
    "'2026-12-01 07:00:00', '2026-12-01 07:00:00')"
)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_warning_that_a_later_report_had_ended_does_not_come_back(home, kind):
    home = Home(home.root)
    home.prepare()
    with closing(Database(home, new_database() if kind == "postgresql" else None)) as db:
        with db.write():
            migrate(db.connection, "0002")
            for send in ("1 a failed", "1 b failed", "2 a sent", "3 a failed"):
                db.execute(SEND, dict(zip(("run", "channel", "status"), send.split(), strict=True)))
            migrate(db.connection)

        missing = [each.delivery for each in missing_reports(db, lambda name: None)]

    assert [(each.run, each.channel) for each in missing] == [("1", "b"), ("3", "a")]
