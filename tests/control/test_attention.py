"""`status`, `why`, the dashboard and the metrics agree on what needs attention."""

import os
import re

import pytest

from tests.support.home import wait_for
from tests.support.inbox import Webhook
from tests.support.provider import error, say, stall
from tests.support.serving import schedule_soon, serve
from tests.web.served import Served

BAD_KEY = error(401, {"error": {"message": "Incorrect API key provided."}})


def agreed(home, web):
    """The runs that need attention, which every face must name alike."""
    runs = [each["run"] for each in home.json("status")["attention"]]
    why = home.cli("why", "--json")
    assert re.findall(r'href="/runs/(\w+)">See why', web.get("/").text) == runs
    assert f"briefd_attention {len(runs)}.0" in web.get("/metrics").text
    assert ([] if "No run needs attention" in why.err else [why.json["run"]]) == runs[:1]
    return runs


@pytest.mark.parametrize("trouble", ["failed", "degraded", "gave up", "still failing"])
def test_a_trouble_stands_everywhere_until_it_has_passed(home, provider, trouble):
    provider.respond = lambda seen: say("News.")
    home.write("here.txt", "news")
    with Webhook() as hook:
        home.task(notify=[hook.channel], sources=[{"path": "here.txt"}, {"path": "other.txt"}])
        if trouble != "degraded":
            home.write("other.txt", "news")
        if trouble == "failed":
            provider.script(BAD_KEY)
        hook.status = {"gave up": 404, "still failing": 503}.get(trouble, 200)
        web = Served(home)

        run = web.post("/tasks/brief/run").headers["location"].rpartition("/")[2]
        wait_for(lambda: home.json("status")["attention"])
        assert agreed(home, web) == [run]

        hook.status = 200
        home.write("other.txt", "news")
        assert home.run()["status"] == "succeeded"
        if trouble == "gave up":
            assert agreed(home, web) == [run]
            web.post(f"/runs/{run}/resend")
        wait_for(lambda: not home.json("status")["attention"])
        assert agreed(home, web) == []


def test_a_run_that_waits_for_its_retry_needs_attention(home):
    web = Served(home)
    schedule_soon(home, retry_delay="1h", sources=[{"path": "gone.txt"}])
    (trouble,) = wait_for(lambda: home.json("status")["attention"])

    assert trouble["message"] == "brief waits for its retry: sources_failed"
    assert agreed(home, web) == [trouble["run"]]


def test_a_run_refused_as_an_overlap_is_no_trouble(home, provider):
    home.task()
    provider.script(stall())
    web = Served(home)
    web.post("/tasks/brief/run")

    assert home.run()["cause"] == "overlap"
    assert agreed(home, web) == []


def test_a_removed_task_takes_its_trouble_with_it(home, provider):
    home.task()
    provider.script(BAD_KEY)
    home.run()
    (home.root / "tasks/brief.toml").unlink()

    assert home.json("status")["attention"] == []
    assert "No run needs attention" in home.cli("why").err


@pytest.mark.parametrize(
    ("file", "task"), [("tasks/brief.toml", "brief"), ("config/custom_models.toml", None), (".env", None)]
)
def test_a_broken_file_is_named_with_no_daemon_running(home, file, task):
    home.write(file, "not = 'closed\n")

    (trouble,) = home.json("status")["attention"]

    assert (trouble["task"], file in trouble["message"]) == (task, True)
    assert f"Needs attention: {trouble['message']}" in home.cli("why").err
    assert not (home.root / "state/good").exists()


def test_a_broken_file_comes_before_the_troubles_of_runs(home, provider):
    home.task()
    provider.script(BAD_KEY)
    home.run()
    home.write("tasks/typo.toml", "instructon = 'Write.'")

    assert [each["task"] for each in home.json("status")["attention"]] == ["typo", "brief"]


def messages(home):
    return [each["message"] for each in home.json("status")["attention"]]


def test_a_task_that_cannot_run_stands_everywhere_until_it_can(home):
    home.card(api_key_env="SCRIPTED_KEY")
    home.task()
    (message,) = messages(home)
    assert message.startswith("brief is not ready to run") and "SCRIPTED_KEY" in message
    assert message in home.cli("why").err

    web = Served(home)
    wait_for(lambda: "briefd_attention 1.0" in web.get("/metrics").text)
    assert all("SCRIPTED_KEY" in web.get(path).text for path in ("/", "/tasks/brief"))

    home.cli("tasks", "pause", "brief")
    assert messages(home) == []
    home.cli("tasks", "resume", "brief")
    assert messages(home) == [message]

    home.write(".env", "SCRIPTED_KEY=the-right-one\n")
    assert messages(home) == []
    wait_for(lambda: "briefd_attention 0.0" in web.get("/metrics").text)


def test_a_key_that_only_the_daemon_has_is_no_trouble(home):
    home.card(api_key_env="SCRIPTED_KEY")
    home.task()
    assert messages(home)

    home.start("serve", env=os.environ | {"SCRIPTED_KEY": "the-right-one"})

    wait_for(lambda: not messages(home))
    home.write("tasks/.brief.toml.swp", "An editor has it open.")
    assert messages(home) == []


def test_an_error_that_a_task_can_run_with_is_left_to_check(home):
    home.card("spare", api_key_env="SPARE_KEY")
    home.task(fallback_models=["spare"], ping="${PING_URL}", sources=[{"url": "${FEED}", "optional": True}])

    assert (len(home.json("check")["findings"]), messages(home)) == (3, [])


def test_a_broken_card_is_one_trouble_however_many_tasks_use_it(home):
    home.task()
    home.card(max_tokens="8k")

    assert [each["task"] for each in home.json("status")["attention"]] == [None]


def test_a_slot_that_came_with_no_daemon_needs_attention(home, provider):
    provider.respond = lambda seen: say("News.")
    home.task(schedule="every 2s")
    daemon = serve(home)
    daemon.terminate()
    daemon.wait()

    (message,) = wait_for(lambda: messages(home))

    assert re.fullmatch("brief was due at .*, and no daemon has been able to start it", message)
    home.task(schedule="every 2s", enabled=False)
    assert messages(home) == []


def test_why_names_the_other_troubles_too(home, provider):
    for name in ("first", "second"):
        home.task(name)
        provider.script(BAD_KEY)
        home.run(name)

    why = home.cli("why")

    assert why.out.startswith("second")
    assert re.findall(r"Needs attention: (\w+)", why.err) == ["first"]
