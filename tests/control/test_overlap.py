"""The command line and the dashboard go by one rule for overlap."""

import re
from contextlib import closing

import pytest

from briefd.audit.transitions import create_run, take_run
from briefd.config.home import Home
from briefd.core.outcomes import Trigger
from briefd.store.opening import open_database
from tests.support.home import wait_for
from tests.support.postgres import new_database
from tests.support.provider import say, stall
from tests.web.served import Served


@pytest.fixture
def queued(home, provider):
    """A daemon whose only place is taken, so that a run of `brief` waits."""
    home.settings(max_concurrent_runs=1)
    home.task()
    home.task("slow")
    provider.script(stall())
    provider.respond = lambda seen: say("News.")
    web = Served(home)
    web.post("/tasks/slow/run")
    wait_for(lambda: provider.requests)
    assert web.post("/tasks/brief/run").status_code == 303
    return web


@pytest.mark.parametrize("task", ["brief", "slow"])
def test_a_queued_or_running_task_gets_no_second_run_from_either(home, queued, task):
    (run,) = home.runs(task)
    assert queued.post(f"/tasks/{task}/run").headers["location"] == f"/runs/{run['id']}"
    assert re.search(r"disabled>Run now", queued.get(f"/tasks/{task}").text)
    assert home.run(task)["cause"] == "overlap"
    assert home.run(task, "--dry-run")["status"] == "succeeded"


def test_pause_ends_a_queued_run_without_an_alert_and_run_now_still_works(home, queued):
    queued.post("/tasks/brief/pause")

    (run,) = home.runs("brief")
    assert (run["status"], run["cause"], run["notices"]) == ("missed", "interrupted", [])
    assert home.json("status")["attention"] == []
    assert "briefd serve" not in home.cli("why", run["id"]).out
    queued.post("/tasks/brief/run")
    assert [run["status"] for run in home.runs("brief")] == ["queued", "missed"]


def test_a_queued_run_holds_nothing_up_once_its_daemon_is_gone(home, queued):
    queued.process.kill()
    queued.process.wait()

    assert home.run()["status"] == "succeeded"


@pytest.mark.xdist_group("postgres")
def test_a_run_that_a_node_takes_at_the_same_moment_is_an_overlap(home):
    url = new_database()
    home.settings(database_url=url)
    home.task()
    home.runs()
    with closing(open_database(Home(home.root), url)) as node:
        node.execute("SET idle_in_transaction_session_timeout = 0")
        theirs = create_run(node, "brief", Trigger.SCHEDULE)
        with node.write():
            take_run(node, theirs)
            command = home.start("run", "brief")
            waiting = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            wait_for(lambda: node.execute(waiting).first())

        assert command.wait(30) == 1
        assert [(run["status"], run["cause"]) for run in home.runs()] == [
            ("failed", "overlap"),
            ("running", None),
        ]
