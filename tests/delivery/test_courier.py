import asyncio
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from briefd.core.errors import ConfigError
from briefd.core.outcomes import Status
from briefd.delivery.arrivals import missing_reports
from briefd.delivery.resending import resend
from briefd.store.tables import outbox
from tests.delivery.office import eventually

SERVE = """
import sys, pathlib
from tests.delivery.office import Office
office = Office(pathlib.Path(sys.argv[1]))
office.configure(notify=sys.argv[2])
office.serve(until=lambda: False)
"""


def given_up(office):
    missing = missing_reports(office.db, lambda name: None)
    return [each.delivery for each in missing if each.has_given_up]


def test_each_channel_has_its_own_status(office, hook, box):
    office.configure(notify=[hook.channel, box.channel, "nosuch://x"], alert="nosuch://y")
    run = office.finish()
    asyncio.run(office.courier().flush(run.id))
    assert office.statuses(run) == ["sent", "sent", "failed"]
    assert office.statuses(run, "alert") == ["failed"]
    assert len(hook.received) == len(box.messages) == 1


def test_flush_retries_and_leaves_other_runs_alone(office, hook):
    office.configure(notify=hook.channel)
    other, run = office.finish(), office.finish()
    hook.status = 500

    async def recovering():
        flushing = asyncio.create_task(office.courier().flush(run.id))
        await eventually(lambda: hook.received)
        hook.status = 200
        await flushing

    asyncio.run(recovering())
    assert (office.statuses(run), office.statuses(other)) == (["sent"], ["pending"])


def test_retries_back_off_across_restarts_and_hold_the_success_ping(office, hook, monitor, clock):
    office.configure(notify=hook.channel, ping=monitor.url)
    hook.status = 500
    run = office.finish()
    tries = []
    for _ in range(8):
        office.serve()
        tries.append(len(hook.received))
        clock.tick(1)
    assert tries == [1, 2, 2, 3, 3, 3, 3, 4]
    assert monitor.received == []
    hook.status = 200
    clock.tick(60)
    office.serve()
    assert office.statuses(run) == ["sent"]
    assert [request.path for request in monitor.received] == ["/hook"]


def test_giving_up_alerts_and_fails_the_ping_until_a_resend_makes_good(office, hook, pager, monitor, clock):
    office.configure(notify=hook.channel, alert=pager.channel, ping=monitor.url)
    hook.status = 500
    run = office.finish()
    for _ in range(6):
        assert given_up(office) == []
        office.serve()
        clock.tick(timedelta(hours=5))
    assert [(each.run, each.attempts) for each in given_up(office)] == [(run.id, 6)]
    assert f"briefd resend {run.id}" in pager.received[0].json["message"]
    assert [request.path for request in monitor.received] == ["/hook/fail"]

    hook.status = 200
    resend(office.db, run, office.task)
    office.serve()
    assert given_up(office) == []
    assert pager.received[1].json["title"] == "news is being delivered again"


@pytest.mark.parametrize(("later", "error"), [("${NEVER_SET}", "is not set"), ([], "no longer in any task")])
def test_what_cannot_pass_is_given_up_at_once(office, later, error):
    office.configure(notify="${NEVER_SET}")
    office.finish()
    office.configure(notify=later)
    office.serve()
    (delivery,) = given_up(office)
    assert (delivery.channel, delivery.attempts) == ("${NEVER_SET}", 1)
    assert error in delivery.error


def test_resend_needs_a_report_and_a_channel(office):
    with pytest.raises(ConfigError, match="published no report"):
        resend(office.db, office.finish(Status.QUIET), office.task)
    with pytest.raises(ConfigError, match="has no channel"):
        resend(office.db, office.finish(), office.task)


def test_a_slow_channel_delays_no_other(office, hook, pager):
    office.configure(notify=[f"{hook.channel}?rto=600", pager.channel])
    hook.answering.clear()
    run = office.finish()
    office.finish()
    office.serve(until=lambda: hook.received and len(pager.received) == 2)
    assert office.statuses(run) == ["sending", "sent"]


def test_an_unknown_outcome_is_kept_and_repeated_twice_at_most(office, box, pager):
    office.configure(notify=box.channel, alert=pager.channel)
    box.reply = None
    run = office.finish()
    office.serve()
    assert office.statuses(run) == ["unknown"] * 3
    assert [mail["Subject"] for mail in box.messages] == ["news", *["[Possible repeat] news"] * 2]
    assert len(given_up(office)) == len(pager.received) == 1


def test_a_send_is_left_to_its_process_until_that_dies(office, hook):
    office.configure(notify=hook.channel)
    hook.answering.clear()
    run = office.finish()
    command = [sys.executable, "-c", SERVE, office.home.root, hook.channel]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2]) as other:
        try:
            asyncio.run(eventually(lambda: hook.received))
            asyncio.run(office.courier().flush("another run"))
            assert office.statuses(run) == ["sending"]
        finally:
            other.kill()
    hook.answering.set()
    office.serve()
    assert office.statuses(run) == ["unknown", "sent"]
    assert hook.received[1].json["title"] == "[Possible repeat] news"


def test_an_outcome_that_cannot_be_written_is_not_sent_again(office, hook):
    office.configure(notify=hook.channel)
    hook.answering.clear()
    run = office.finish()

    async def failing_once():
        serving = asyncio.create_task(office.courier().serve())
        await eventually(lambda: hook.received)
        office.db.execute("PRAGMA query_only = ON")  # which lasts until the error renews the connection
        hook.answering.set()
        await eventually(lambda: office.statuses(run) == ["sent"])
        serving.cancel()

    asyncio.run(failing_once())
    assert len(hook.received) == 1


def test_no_row_holds_a_secret(office, hook):
    hook.status = 403
    notify = [
        f"json://me:hunter2@{hook.host}/x",
        f"ntfy://{hook.host}/hunter2?mode=private",
        "tgram://hunter2",
    ]
    office.configure(notify=notify, ping=f"{hook.url}/hunter2")
    office.finish()
    office.serve()
    rows = office.db.rows(outbox.select())
    assert {(row.kind, row.status) for row in rows} == {
        (kind, "failed") for kind in ("report", "alert", "ping")
    }
    assert "hunter2" not in repr(rows)
