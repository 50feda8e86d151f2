from contextlib import closing
from datetime import timedelta

import pytest
from freezegun import freeze_time

from briefd.config.home import Home
from briefd.core.clock import now
from briefd.store.opening import open_database
from briefd.store.tables import outbox
from tests.run.shorthand import feed, outcome
from tests.support.inbox import Webhook
from tests.support.provider import say
from tests.support.site import opml, rss

ARCHIVE = {"path": "archive.xml", "name": "Archive", "optional": True}


@pytest.fixture
def hook():
    # Loaded before a freeze, or it would keep its fake classes for good.
    import briefd.delivery.services  # noqa: F401

    with Webhook() as listening:
        yield listening


def alerts(home):
    with closing(open_database(Home(home.root))) as db:
        return [row.title for row in db.rows(outbox.select().order_by(outbox.c.id))]


def run_after(home, days, *flags):
    with freeze_time(now() + timedelta(days=days), tick=True, real_asyncio=True):
        return home.run("brief", *flags)


def test_one_that_is_down_spoils_neither_a_report_nor_a_quiet_day(home, provider):
    home.task(sources=[feed(home, "a"), ARCHIVE])
    provider.script(say("News."))
    first, second = home.run(), home.run()
    assert (first["status"], second["status"]) == ("succeeded", "quiet")
    assert "Archive" not in str(provider.requests[0].messages)
    assert second["message"] == "Nothing is new in the sources that could be read. Down: Archive."
    assert "Archive could not be read" in home.cli("why", first["id"]).out


def test_the_run_fails_if_all_are_down(home):
    home.task(sources=[ARCHIVE])
    run = home.run()
    assert outcome(run) == ("failed", "sources_failed")
    assert "Archive could not be read" in run["message"]


@pytest.mark.parametrize("ending", ["recovery", "removal"])
def test_three_days_down_raise_one_alert(home, site, hook, ending):
    feeds = {"Live": site.serve("/live", rss([]))}
    home.write("a.opml", opml(feeds | {"One": f"{site.url}/1", "Two": f"{site.url}/2"}))
    home.task(sources=[{"opml": "a.opml"}], alert=[hook.channel], quiet_notice=0)
    run_after(home, -9, "--dry-run")
    assert [run_after(home, days)["status"] for days in (-5, -3)] == ["quiet", "quiet"]
    assert alerts(home) == []
    for days in (-2, 0):
        run_after(home, days)
    assert alerts(home) == ["brief has had 2 sources down for three days or more"]
    assert "2 sources down" in home.cli("status").out
    if ending == "removal":
        home.write("a.opml", opml(feeds))
    else:
        site.serve("/1", rss([]))
        site.serve("/2", rss([]))
    home.run()
    assert alerts(home)[1:] == ["The sources of brief that were down are back or removed"]
    assert "2 sources down" not in home.cli("status").out
