"""Upgrading a home to the next release, on both databases."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import inspect

from briefd.config.home import Home
from briefd.store.database import Database
from briefd.store.schema import stored_format
from briefd.store.tables import REVISION
from tests.support.home import wait_for
from tests.support.inbox import Webhook
from tests.support.next_release import NEXT_FORMAT, NextRelease
from tests.support.postgres import new_database
from tests.support.provider import say, stall
from tests.support.serving import ended, schedule_soon, serve

pytestmark = pytest.mark.xdist_group("postgres")
sqlite_only = pytest.mark.parametrize("url", ["sqlite"], indirect=True)


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    return NextRelease(tmp_path_factory.mktemp("next-release"))


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, home):
    if request.param == "sqlite":
        return None
    made = new_database()
    home.settings(database_url=made)
    return made


@pytest.fixture
def db(home, url):
    with closing(Database(Home(home.root), url)) as database:
        yield database


@pytest.fixture
def before(home, provider, url):
    """The runs of a home that this release has used."""
    home.task()
    provider.respond = lambda seen: say("News.")
    assert home.start("run", "brief").wait(60) == 0
    return home.runs()


def models(outcome):
    return [run["model"] for run in outcome.json]


@sqlite_only
def test_the_copy_from_before_an_upgrade_brings_the_old_release_back(home, next_release, before):
    copy = home.root / f"state/backups/before-upgrade-from-{REVISION}.db"

    assert models(next_release.cli(home, "runs", "--json")) == ["migrated"]
    assert str(copy) in home.log
    assert "newer briefd" in home.cli("runs").err

    for file in (home.root / "state").glob("briefd.db*"):
        file.unlink()
    shutil.copy(copy, home.root / "state/briefd.db")
    assert home.runs() == before
    assert home.run()["status"] == "succeeded"


def test_nothing_is_changed_under_a_daemon_and_its_restart_upgrades(home, db, next_release, before):
    daemon = serve(home)
    schedule_soon(home)
    wait_for(lambda: len(ended(home)) == 2)

    for command in (["status"], ["run", "brief"], ["serve"]):
        refused = next_release.cli(home, *command)
        assert (refused.code, "restart" in refused.err.lower()) == (2, True), refused.err
    assert "older briefd" in next_release.cli(home, "check").out
    assert next_release.cli(home, "backup", "--json").json["format"] == REVISION
    assert (stored_format(db), list(home.root.glob("state/backups/before*"))) == (REVISION, [])

    daemon.terminate()
    assert daemon.wait(10) == 0
    serve(home, env=next_release.environment())
    assert models(next_release.cli(home, "runs", "--json")) == ["migrated", "migrated"]


def test_nothing_is_changed_under_a_run_that_was_started_by_hand(home, provider, db, next_release, before):
    provider.script(stall())
    run = home.start("run", "brief")
    wait_for(lambda: len(provider.requests) == 2)

    assert "an older briefd is running brief" in next_release.cli(home, "runs").err
    assert stored_format(db) == REVISION

    run.terminate()
    run.wait(20)
    assert next_release.cli(home, "runs").code == 0


def test_nothing_is_changed_while_a_command_sends_its_report(home, db, next_release, before):
    with Webhook() as hook:
        hook.answering.clear()
        home.task(notify=[hook.channel])
        run = home.start("run", "brief")
        wait_for(lambda: hook.received)

        assert "an older briefd is sending" in next_release.cli(home, "runs").err

        hook.answering.set()
        assert (run.wait(40), len(hook.received), stored_format(db)) == (0, 1, REVISION)


@pytest.mark.parametrize(("migration", "code"), [("fails", 1), ("is killed", 9)])
def test_a_migration_that_does_not_finish_leaves_the_database_whole(
    home, db, next_release, before, migration, code
):
    outcome = next_release.cli(home, "runs", migration=migration)

    assert outcome.code == code
    if migration == "fails":
        assert ("no_such_table" in outcome.err, "It is unchanged" in outcome.err) == (True, True)
    assert (home.runs(), inspect(db.connection).has_table("trial")) == (before, False)
    assert models(next_release.cli(home, "runs", "--json")) == ["migrated"]


def test_commands_that_start_together_upgrade_once(home, next_release, before):
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(lambda _: next_release.cli(home, "runs", "--json"), range(3)))

    assert [models(outcome) for outcome in outcomes] == [["migrated"]] * 3
    assert home.log.count("Upgrading") == 1


@sqlite_only
def test_without_a_copy_there_is_no_upgrade(home, next_release, before):
    home.write("state/backups", "a file where the folder should be")

    outcome = next_release.cli(home, "runs")

    assert (outcome.code, "backups" in outcome.err, home.runs()) == (1, True, before)


def test_a_daemon_takes_no_more_work_once_the_format_has_moved_on(home, provider, db, url):
    with Webhook() as pager:
        home.settings(alert=[pager.channel], **({"database_url": url} if url else {}))
        daemon = serve(home)
        db.execute(f"UPDATE alembic_version SET version_num = '{NEXT_FORMAT}'")
        home.task(schedule="every 1s")

        assert daemon.wait(30) == 1
    assert f"format {NEXT_FORMAT}" in pager.received[0].json["message"]
    assert (db.execute("SELECT count(*) FROM runs").scalar(), provider.requests) == (0, [])


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_run_that_slept_through_an_upgrade_publishes_nothing(home, provider, db):
    def upgrade_and_answer(seen):
        db.execute(f"UPDATE alembic_version SET version_num = '{NEXT_FORMAT}'")
        return say("News.")

    home.task()
    provider.respond = upgrade_and_answer

    assert (home.run()["cause"], home.reports()) == ("storage", [])


def test_a_backup_beside_a_daemon_opens_as_a_home_of_its_own(home, db, before, tmp_path):
    daemon = serve(home)
    story = home.json("transcript", "brief")

    made = home.cli("backup", tmp_path / "copy.db")

    assert (made.out, (tmp_path / "copy.db").stat().st_mode & 0o777) == (f"{tmp_path / 'copy.db'}\n", 0o600)
    assert [file.name for file in tmp_path.glob("*copy.db*")] == ["copy.db"]
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    daemon.terminate()
    daemon.wait(10)
    home.settings(database_url=f"sqlite:///{tmp_path / 'copy.db'}")
    assert (home.runs(), home.json("transcript", "brief")) == (before, story)


@sqlite_only
def test_a_backup_overwrites_nothing(home, before, tmp_path):
    folder = tmp_path / "nightly"
    folder.mkdir()
    assert [home.cli("backup", folder).code for _ in range(2)] == [0, 0]
    assert len(list(folder.iterdir())) == 2

    (tmp_path / "loop").symlink_to("loop")
    for file, words in {
        home.root / "state/briefd.db": "exists already",
        tmp_path / "loop": "exists already",
        folder / "no/x.db": "no folder",
        f"{folder}/unmounted/": "no folder",
        "~no-such-user/x.db": "no folder",
        folder / "caf\udce9.db": "not UTF-8",
    }.items():
        outcome = home.cli("backup", file)
        assert (outcome.code, words in outcome.err) == (2, True)
    assert home.runs() == before


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_missing_table_is_not_backed_up_as_an_empty_one(home, db, before, tmp_path):
    db.execute("ALTER TABLE reports RENAME TO mislaid")

    outcome = home.cli("backup", tmp_path / "copy.db")

    assert (outcome.code, "the table reports is missing" in outcome.err) == (1, True)
    assert list(tmp_path.glob("*copy.db*")) == []


@sqlite_only
def test_a_move_to_postgresql_takes_all_of_briefds_tables_and_no_other(home, db, before):
    address = new_database()
    with closing(Database(Home(home.root), address)) as target:
        for database, owner in ((db, "source"), (target, "target")):
            database.execute(f"CREATE TABLE notes AS SELECT '{owner}' AS whose")
        db.execute("ALTER TABLE reports RENAME TO mislaid")

        outcome = home.cli("copy-database", address)

        assert (outcome.code, "briefd.db: the table reports is missing" in outcome.err) == (1, True)
        assert target.execute("SELECT count(*) FROM events").scalar() == 0

        db.execute("ALTER TABLE mislaid RENAME TO reports")
        assert home.json("copy-database", address)["reports"] == 1
        assert target.execute("SELECT whose FROM notes").all() == [("target",)]


def test_a_home_that_has_run_nothing_has_nothing_to_back_up(home):
    outcome = home.cli("backup")
    assert (outcome.code, "nothing to back up" in outcome.err) == (2, True)
