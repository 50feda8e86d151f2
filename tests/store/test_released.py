"""What a release stored opens whole in this one. Add a folder for each new format; never change an old one."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from briefd.config.home import Home
from briefd.store.opening import open_database
from briefd.store.task_state import slot_accounts
from tests.support.provider import say


@pytest.fixture(params=sorted(Path(__file__).with_name("released").iterdir()), ids=lambda folder: folder.name)
def expected(request, home):
    (home.root / "state").mkdir()
    shutil.copy(request.param / "briefd.db", home.root / "state")
    shutil.copy(request.param / "feed.xml", home.root)
    home.task(sources=[{"path": "feed.xml"}])
    home.task("daily", schedule="0 7 * * *")
    return json.loads((request.param / "expected.json").read_text(encoding="utf-8"))


def as_then(value, then):
    """Later releases may add fields."""
    if isinstance(then, list):
        return [as_then(each, old) for each, old in zip(value, then, strict=True)]
    if isinstance(then, dict):
        return {name: as_then(value[name], old) for name, old in then.items()}
    return value


def test_its_history_reads_as_it_did(home, expected):
    runs = [
        run | {"report": run["report"] and Path(run["report"]).relative_to(home.root).as_posix()}
        for run in home.runs()
    ]
    assert as_then(runs, expected["runs"]) == expected["runs"]
    assert as_then(home.json("audit"), expected["audit"]) == expected["audit"]
    assert [home.json("why", run["id"])["cause"] for run in runs] == [
        run["cause"] for run in expected["runs"]
    ]
    (published,) = (run["id"] for run in runs if run["report"])
    assert home.cli("report", published).out == expected["report"]


def test_what_it_remembered_still_holds(home, provider, expected):
    assert [task["state"] for task in home.json("tasks")] == ["manual", "paused"]
    assert home.run()["status"] == "quiet"
    home.task()
    provider.script(say("News."))
    assert home.run()["status"] == "succeeded"
    assert "Covered the tide." in provider.requests[0].system


def test_its_runs_can_be_told_and_replayed(home, provider, expected):
    (published,) = (run for run in expected["runs"] if run["report"])
    provider.script(say("Again."))

    assert "潮汐电站 opens" in home.cli("transcript", published["id"]).out
    assert home.json("replay", published["id"])["status"] == "succeeded"
    assert "潮汐电站 opens" in provider.requests[0].messages[0]["text"]


def test_its_schedules_and_alerts_still_stand(home, expected):
    home.task("broken")
    standing = {run["task"]: run["id"] for run in expected["runs"] if run["cause"]}

    assert {each["task"]: each["run"] for each in home.json("status")["attention"]} == standing
    with closing(open_database(Home(home.root))) as db:
        (daily,) = slot_accounts(db, ["daily"])
    assert (daily.schedule, daily.timezone) == ("0 7 * * *", "UTC")
