"""The command line and the dashboard go by one rule for overlap."""

import re

import pytest

from tests.support.home import wait_for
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
    assert queued.post(f"/tasks/{task}/run").status_code == 409
    assert re.search(r"disabled>Run now", queued.get(f"/tasks/{task}").text)
    assert home.run(task)["cause"] == "overlap"
    assert home.run(task, "--dry-run")["status"] == "succeeded"


def test_a_queued_run_holds_nothing_up_once_its_daemon_is_gone(home, queued):
    queued.process.kill()
    queued.process.wait()

    assert home.run()["status"] == "succeeded"
