"""A home in which the release of format 0001 wrote every kind of event, and was killed twice.

`expected.json` is what that release said of each run. Never regenerate the folder.
"""

import json
import shutil
import time
from contextlib import closing
from pathlib import Path

import pytest

from briefd.audit.events import EventKind
from briefd.audit.history import read_events
from briefd.config.home import Home
from briefd.store.copying import copy_tables
from briefd.store.database import Database
from briefd.store.errors import DatabaseError
from briefd.store.opening import open_database
from briefd.store.schema import migrate, table_names
from tests.support.home import wait_for
from tests.support.postgres import new_database
from tests.support.provider import call, calls, say
from tests.support.serving import CHUNKS, PAGE, ended, next_chunk, serve

pytestmark = pytest.mark.xdist_group("postgres")

BUSY = Path(__file__).with_name("released") / "0001" / "busy"
EXPECTED = json.loads((BUSY / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def as_it_was_read(home):
    """In UTC, and with no --home in the fixes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        patch.setenv("BRIEFD_HOME", str(home.root))
        time.tzset()
        yield
    time.tzset()


@pytest.fixture(autouse=True, params=["sqlite", "postgresql"])
def url(request, home):
    opened = Home(home.root)
    opened.prepare()
    shutil.copy(BUSY / "briefd.db", opened.state)
    shutil.copytree(BUSY / "tasks", opened.tasks, dirs_exist_ok=True)
    home.card("spare")
    if request.param == "sqlite":
        home.settings(keep_runs_for="36000d")
        return None
    made = new_database()
    with closing(Database(opened)) as source, closing(Database(opened, made)) as target, target.write():
        migrate(target.connection, "0001")
        copy_tables(source, target, table_names(source))
    home.settings(keep_runs_for="36000d", database_url=made)
    return made


def first_run(home, task):
    return home.runs(task)[-1]


def test_every_kind_of_event_is_read(home, url):
    with closing(open_database(Home(home.root), url)) as db:
        kinds = {event.payload.kind for run in home.runs() for event in read_events(db, run["id"])}
    came_later = {
        EventKind.RANKED,
        EventKind.CHOSEN,
        EventKind.ARTICLES,
        EventKind.FACTS,
        EventKind.DISCARDED,
    }
    assert kinds == set(EventKind) - came_later


def test_each_run_is_explained_and_told_as_that_release_did(home):
    # A task with no file gets no advice. One whose file does not load gets what its run calls for.
    for task in {run["task"] for run in home.runs()} - set(Home(home.root).task_names()):
        home.write(f"tasks/{task}.toml", "instruction =")
    for run, then in EXPECTED.items():
        assert without_additions({command: home.json(command, run) for command in then}) == then


def without_additions(shown):
    """Later releases add two fields, and name the item that a link of the chain is about."""
    shown["why"].pop("timezone")
    for row in shown["transcript"]:
        row.pop("about")
    for link in shown["why"]["chain"]:
        link["message"] = link["message"].replace("; Item 2: Story 1)", ")")
    return shown


def test_a_replay_gets_the_recorded_items_gaps_and_fetches(home, provider):
    provider.respond = lambda seen: say("Summary.")
    digest = home.json("replay", "digest")
    assert "Wire could not be read: the server answered 404" in digest["message"]
    assert "lacks notes/bad.txt" in Path(digest["report"]).read_text()

    fetched = home.json("audit", first_run(home, "fetcher")["id"])[0]["arguments"]
    for run in home.runs("fetcher"):
        provider.script(calls(call("web_fetch", fetched)), say("Tides are high."))
        assert home.json("replay", run["id"])["diff"] == ""
        assert provider.requests[-1].results == ["The tide came in."]


def test_killed_runs_are_resumed_without_asking_again(home, provider):
    provider.respond = lambda seen: next_chunk(seen) if seen.tools else say("New summary.")
    serve(home)
    wait_for(lambda: ended(home, "killed-page") and ended(home, "killed-digest"), 90)

    assert home.cli("report", "killed-page").out == PAGE
    digest = home.cli("report", "killed-digest").out
    summaries = [line for line in digest.splitlines() if "summary" in line]
    assert summaries == ["Old summary of 0.", "New summary.", "Old summary of 2."]
    assert "**Missing:** Wire could not be read" in digest
    # The page had three chunks. It needs the others and a last reply, and the digest one answer.
    assert len(provider.requests) == len(CHUNKS) - 3 + 1 + 1


@pytest.mark.parametrize("claim", ["UPDATE runs SET holds = task", "SELECT digest FROM outbox"])
def test_a_node_of_that_release_can_claim_nothing_after_the_upgrade(home, url, claim):
    with closing(Database(Home(home.root), url)) as old_node:
        old_node.execute(f"{claim} WHERE 1 = 0")
        home.runs()
        with pytest.raises(DatabaseError, match="column"):
            old_node.execute(f"{claim} WHERE 1 = 0")
