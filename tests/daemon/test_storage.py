"""Storage that is replaced, damaged, full or out of reach, under the real daemon."""

import re
import shutil
import signal
import sqlite3
import time
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest

from tests.support.home import wait_for
from tests.support.inbox import Webhook
from tests.support.postgres import new_database
from tests.support.provider import say, stall
from tests.support.relay import Relay
from tests.support.serving import ended, schedule_soon, serve
from tests.web.served import Served

REPLACED = "briefd's state was replaced: storage"
CANNOT_START = "briefd cannot start: storage"


def starts(home):
    return len(re.findall("Serving", home.output))


def serve_until_idle(home):
    """A daemon that is still starting makes files in a folder that is being removed."""
    daemon = serve(home)
    wait_for(lambda: (home.root / "state/check.json").exists())
    return daemon


def remove_the_database(state, _):
    for file in state.glob("briefd.db*"):
        file.unlink()


def restore_all_of_state(state, copy):
    shutil.rmtree(state)
    state.mkdir()
    shutil.copy(copy, state / "briefd.db")


REPLACEMENTS = {
    "rm briefd.db*": remove_the_database,
    "rm briefd.db": lambda state, _: (state / "briefd.db").unlink(),
    "rm briefd.db-wal": lambda state, _: (state / "briefd.db-wal").unlink(),
    "rm daemon.lock": lambda state, _: (state / "daemon.lock").unlink(),
    "rm -r state": lambda state, _: shutil.rmtree(state),
    "mv state": lambda state, _: state.rename(state.with_name("old")),
    "mv copy": lambda state, copy: copy.replace(state / "briefd.db"),
    "cp copy": lambda state, copy: shutil.copyfile(copy, state / "briefd.db"),
    "cp -r state": restore_all_of_state,
}


@pytest.mark.parametrize("how", REPLACEMENTS)
def test_a_daemon_whose_state_is_replaced_alerts_and_comes_back(home, provider, hook, tmp_path, how):
    provider.respond = lambda seen: say("News.")
    home.settings(alert=[hook.channel])
    home.task("earlier")
    # Not in this process, whose connection would outlive the file.
    home.start("run", "earlier").wait()
    copy, state = tmp_path / "copy.db", home.root / "state"
    home.start("backup", copy).wait()
    daemon = serve_until_idle(home)

    REPLACEMENTS[how](state, copy)

    wait_for(lambda: starts(home) == 2)
    schedule_soon(home)
    assert [run["status"] for run in wait_for(lambda: ended(home, "brief"))] == ["succeeded"]
    assert hook.titles == [REPLACED]
    assert len(home.runs("earlier")) == (
        how not in ("rm briefd.db*", "rm briefd.db", "rm -r state", "mv state")
    )
    assert home.json("status")["pid"] == daemon.pid
    assert home.start("serve").wait() == 2
    with closing(sqlite3.connect(state / "briefd.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert "Traceback" not in home.output


def test_what_the_old_database_owed_is_run_again_or_named(home, provider, hook):
    provider.script(say("Undelivered."), stall(), say("News."))
    with Webhook() as down:
        down.status = 503
        home.settings(alert=[hook.channel])
        home.task("resting", schedule="every 2s")
        home.cli("tasks", "pause", "resting")
        Served(home)
        schedule_soon(home, "undelivered", notify=[down.channel])
        wait_for(lambda: down.received)
        schedule_soon(home, "cut-off", catch_up="1h")
        wait_for(lambda: len(provider.requests) == 2)

        (home.root / "state").rename(home.root / "old")

        wait_for(lambda: "undelivered missed 1 run: storage" in hook.titles)
    wait_for(lambda: ended(home, "cut-off"))
    assert {run["task"]: run["status"] for run in home.runs()} == {
        "cut-off": "succeeded",
        "undelivered": "missed",
    }
    status = home.json("status")
    assert [each["task"] for each in status["attention"]] == ["undelivered"]
    assert status["web"]


def test_only_one_daemon_is_left_if_a_second_starts_on_the_new_state(home):
    first = serve_until_idle(home)
    shutil.rmtree(home.root / "state")
    second = home.start("serve")

    wait_for(lambda: 2 in (first.poll(), second.poll()))

    (left,) = (daemon for daemon in (first, second) if daemon.poll() is None)
    wait_for(lambda: home.json("status")["pid"] == left.pid)


def test_a_daemon_that_lost_its_lock_leaves_the_next_ones_work_alone(home, provider):
    provider.respond = lambda seen: say("News.")
    first = serve_until_idle(home)
    first.send_signal(signal.SIGSTOP)
    (home.root / "state/daemon.lock").unlink()
    home.task("anything", schedule="@yearly")
    second = serve(home)
    schedule_soon(home)
    wait_for(lambda: ended(home))

    first.send_signal(signal.SIGCONT)

    assert (first.wait(40), second.poll()) == (2, None)
    assert [run["status"] for run in home.runs()] == ["succeeded"]
    assert home.output.count("deleted or replaced") == home.output.count("daemon.lock: it was deleted")


def test_a_run_by_hand_does_not_succeed_into_a_deleted_database(home, provider, hook):
    home.task(alert=[hook.channel])
    provider.respond = lambda seen: remove_the_database(home.root / "state", None) or say("News.")

    assert home.start("run", "brief").wait() == 1
    assert (hook.titles, home.reports()) == (["brief failed: storage"], [])


def no_room():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


@pytest.mark.parametrize("fault", ["damaged", "full", "state is a file"])
def test_storage_that_fails_at_the_start_is_told_once_and_so_is_its_end(
    home, hook, tmp_path, monkeypatch, fault
):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    home.write(".env", f"ALERT_URL={hook.channel}\n")
    home.task(schedule="@yearly", alert=["${ALERT_URL}"], ping=hook.url)
    options = {"preexec_fn": no_room} if fault == "full" else {}
    blocker = home.write(
        {"damaged": "state/briefd.db", "full": "unused"}.get(fault, "state"), "No database." * 99
    )

    assert [home.start("serve", **options).wait() for _ in range(2)] == [1, 1]
    assert home.start("run", "brief", "--dry-run", **options).wait() == 1
    assert home.start("run", "brief", **options).wait() == 1

    assert hook.titles == [CANNOT_START, "brief failed: storage"]
    assert [message.path for message in hook.received if not message.body] == ["/hook/fail"] * 2
    assert ("It is damaged" in home.output) == (fault == "damaged")
    blocker.unlink()
    home.start("serve")
    wait_for(lambda: "briefd has started" in hook.titles)


def test_a_disk_that_fills_shows_in_status_and_is_the_cause_of_the_slots_it_costs(home, provider, hook):
    resource = pytest.importorskip("resource")
    provider.respond = lambda seen: say("News.")
    home.task(schedule="every 2s", alert=[hook.channel])
    daemon = serve_until_idle(home)
    _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
    # On a busy machine, loading a first run's libraries can cost a slot.
    wait_for(lambda: len(home.runs("--status", "succeeded")) > 1)
    earlier = {run["id"] for run in home.runs()}

    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (0, most))

    wait_for(lambda: "Due runs have to wait" in home.cli("status").out)
    wait_for(lambda: any(title.startswith("briefd cannot run") for title in hook.titles))
    time.sleep(4)  # for two more slots
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (most, most))
    wait_for(lambda: not home.json("status")["attention"])
    causes = {run["cause"] for run in home.runs("--status", "missed") if run["id"] not in earlier}
    assert "storage" in causes and "too_late" not in causes


def test_a_state_link_that_leads_nowhere_is_named(home, tmp_path):
    (home.root / "state").symlink_to(tmp_path / "unmounted")

    assert "unmounted, which is not there" in home.cli("status").err


@pytest.fixture
def relay(home, hook):
    """Stands between the home and its PostgreSQL. It does not listen yet."""
    url = urlsplit(new_database())
    with closing(Relay(url.port)) as between:
        relayed = url._replace(netloc=f"{url.username}@127.0.0.1:{between.port}")
        home.settings(database_url=relayed.geturl(), alert=[hook.channel])
        yield between


@pytest.mark.xdist_group("postgres")
def test_a_node_waits_for_a_postgresql_that_is_down_at_the_start(home, provider, hook, relay):
    provider.respond = lambda seen: say("News.")
    home.task(schedule="every 2s")
    daemon = home.start("serve")
    wait_for(lambda: CANNOT_START in hook.titles)

    relay.listen()

    wait_for(lambda: home.runs("--status", "succeeded"))
    wait_for(lambda: "briefd has started" in hook.titles)
    assert (hook.titles.count(CANNOT_START), daemon.poll()) == (1, None)


@pytest.mark.xdist_group("postgres")
def test_a_frozen_postgresql_is_told_and_freezes_no_node(home, provider, hook, relay):
    provider.respond = lambda seen: say("News.")
    relay.listen()
    web = Served(home)
    wait_for(lambda: starts(home))

    relay.flowing.clear()

    wait_for(lambda: "briefd cannot run its tasks: storage" in hook.titles, 60)
    assert web.get("/healthz").status_code == 503
    assert "does not answer" in web.get("/").text
    assert "briefd_healthy 0.0" in web.get("/metrics").text
    relay.flowing.set()
    wait_for(lambda: web.get("/healthz").status_code == 200)
    schedule_soon(home, catch_up="1h")
    wait_for(lambda: home.runs("--status", "succeeded"))
    relay.flowing.clear()
    web.process.terminate()
    assert web.process.wait(60) == 0
    assert "Traceback" not in home.output


@pytest.mark.xdist_group("postgres")
def test_a_node_waits_for_its_dropped_tables_and_goes_on_with_new_ones(home, provider, hook):
    import psycopg

    provider.respond = lambda seen: say("News.")
    url = new_database()
    home.settings(database_url=url, alert=[hook.channel])
    home.task(schedule="every 2s")
    serve_until_idle(home)

    def drop():
        with psycopg.connect(url, autocommit=True) as connection, suppress(psycopg.errors.DeadlockDetected):
            return connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")

    wait_for(drop)
    wait_for(lambda: any("tables are gone" in message.json["message"] for message in hook.received))

    home.runs()  # which makes them anew

    wait_for(lambda: REPLACED in hook.titles)
    wait_for(lambda: home.runs("--status", "succeeded"))
