import sqlite3
from datetime import timedelta

import pytest
from freezegun import freeze_time

from briefd.audit.calls import CallKey, close_call, open_call
from briefd.audit.runs import runs_by_id
from briefd.audit.transitions import create_run, take_run
from briefd.config.home import Home
from briefd.core.clock import now
from briefd.core.outcomes import CallStatus, Status, Trigger
from briefd.store.opening import open_database
from tests.support.provider import call, calls, say


@pytest.fixture
def db(home):
    home.task()
    home.runs()  # makes the database
    return open_database(Home(home.root))


@pytest.fixture
def ended(db):
    return create_run(db, "brief", Trigger.MANUAL, status=Status.FAILED).id


def answer(db, key, result):
    close_call(db, key, "file_write", CallStatus.SUCCESS, None, result)


def audit(home, *fields):
    return [tuple(row[field] for field in fields) for row in home.json("audit")]


def test_interleaved_sessions_with_the_same_ids_never_share_a_result(home, db, ended):
    first, second, third = (CallKey(ended, session, 1, "call_0") for session in "abc")
    for key in (first, second, third):
        open_call(db, key, "file_write", {})
    answer(db, third, "for c")
    answer(db, first, "for a")
    assert audit(home, "session", "status", "result") == [
        ("a", "success", "for a"),
        ("b", "pending", None),
        ("c", "success", "for c"),
    ]


def test_a_result_without_a_call_gets_its_own_row(home, db, ended):
    open_call(db, CallKey(ended, "a", 1, "asked"), "file_write", {})
    answer(db, CallKey(ended, "a", 1, "unasked"), "stray")
    assert audit(home, "call_id", "result") == [("asked", None), ("unasked", "stray")]


def test_a_provider_may_reuse_or_omit_ids(home, provider):
    home.task(tools=["file_write"], output="a.txt")

    def append(length, call_id):
        return call("file_write", {"path": "a.txt", "content": "x" * length, "append": True}, call_id)

    provider.script(calls(append(1, "0"), append(2, "0")), calls(append(3, "0"), append(4, "")), say("Done."))
    assert home.run()["status"] == "succeeded"
    assert [result[:7] for (result,) in audit(home, "result")] == [f"Wrote {n}" for n in (1, 2, 3, 4)]


def test_only_a_call_that_nobody_works_on_becomes_unknown_after_the_ttl(home, db, ended):
    working = take_run(db, create_run(db, "brief", Trigger.MANUAL)).id
    for run in (ended, working):
        open_call(db, CallKey(run, "a", 1, "call_0"), "file_write", {})
    assert audit(home, "status") == [("pending",), ("pending",)]
    with freeze_time(now() + timedelta(minutes=29)) as clock:
        assert audit(home, "status") == [("pending",), ("pending",)]
        clock.tick(timedelta(minutes=2))
        assert audit(home, "status") == [("unknown",), ("pending",)]
    warned = {run["id"]: [warning["code"] for warning in run["warnings"]] for run in home.runs()}
    assert warned == {ended: ["call_orphaned"], working: []}


def test_more_runs_can_be_asked_for_than_a_statement_has_parameters(db, ended):
    db.connection.connection.driver_connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)

    assert len(runs_by_id(db, [*map(str, range(2000)), ended])) == 1
