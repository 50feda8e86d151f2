"""`why` over several runs: changes that good runs came after, and advice that has been followed."""

import re
import shlex
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.review.test_causes import SCENES
from tests.review.test_why import BAD_KEY, PAGE, changes
from tests.support.home import cli, wait_for
from tests.support.inbox import Webhook
from tests.support.provider import say, stall, write
from tests.support.site import rss

SHORT_PAGE = "<html><body><p>All is well.</p></body></html>"
WRITER = {"tools": ["file_write"], "output": "brief.html"}


def good_run(home, provider, page=SHORT_PAGE, *flags):
    provider.script(write("brief.html", page), say("Done."))
    run = home.run("brief", *flags)
    assert run["status"] == "succeeded"
    return run["id"]


def cut_run(home, provider):
    provider.script(*[write("brief.html", PAGE)] * 3)
    run = home.run()
    assert run["cause"] == "output_truncated"
    return run["id"]


def since(why):
    return " ".join(link["message"] for link in why["chain"] if link["stage"] == "since")


def fixes(why):
    return "\n".join(why["fixes"])


@pytest.fixture
def before_the_edit(home, provider):
    home.card(max_tokens=64_000)
    home.task(**WRITER)
    run = good_run(home, provider, PAGE)
    home.card(max_tokens=5000)
    return run


@pytest.mark.parametrize(("between", "words"), [(1, "1 good run"), (3, "3 good runs")])
def test_good_runs_after_an_edit_do_not_hide_it(home, provider, before_the_edit, between, words):
    last_good = [good_run(home, provider) for _ in range(between)][-1]
    cut_run(home, provider)

    why, text = home.json("why"), home.cli("why").out

    assert changes(why) == [("models.scripted.max_tokens", 64_000, 5000)]
    [change] = why["changes"]
    assert (change["compared_with"], change["good_runs_since"]) == (before_the_edit, between)
    assert why["compared_with"] == last_good
    assert f"Changed earlier, after run {before_the_edit}, with {words} since:" in text
    assert "since its last good run" not in text
    assert "models set scripted max_tokens 64000" in fixes(why)


def test_each_change_is_counted_from_its_own_run(home, provider, before_the_edit):
    good_run(home, provider)
    home.card("other")
    good_run(home, provider, SHORT_PAGE, "--model", "other")
    last_good = good_run(home, provider)
    home.task(**WRITER, instruction="Write more.")
    cut_run(home, provider)

    counted_from = [(each["what"], each["compared_with"]) for each in home.json("why")["changes"]]

    assert counted_from == [("task.instruction", last_good), ("models.scripted.max_tokens", before_the_edit)]


def test_an_earlier_swap_of_the_model_is_shown_and_its_limit_is_not_restored(home, provider, before_the_edit):
    home.card("small", max_tokens=5000)
    home.task(**WRITER, model="small")
    good_run(home, provider)
    cut_run(home, provider)

    why = home.json("why")

    assert changes(why) == [("model", "scripted", "small"), ("models.small.max_tokens", 64_000, 5000)]
    assert "models set" not in fixes(why)


def test_an_earlier_limit_of_the_task_is_shown_and_an_unrelated_edit_is_not(home, provider):
    home.task(**WRITER)
    good_run(home, provider)
    home.task(**WRITER, max_steps=3, description="Renamed")
    good_run(home, provider)
    provider.respond = lambda _: write("brief.html", "more", append=True)
    assert home.run()["cause"] == "step_limit"

    assert [(what, after) for what, _, after in changes(home.json("why"))] == [("task.max_steps", 3)]


@pytest.mark.usefixtures("before_the_edit")
def test_a_run_without_trouble_is_not_told_of_earlier_changes(home, provider):
    good_run(home, provider)
    good_run(home, provider)

    assert home.json("why", "brief")["changes"] == []


def test_a_key_that_has_worked_since_its_edit_is_not_undone(home, provider):
    home.write(".env", "OLD_API_KEY=sk-old-123456\nNEW_API_KEY=sk-new-123456\n")
    home.task(**WRITER)
    for variable in ("OLD_API_KEY", "NEW_API_KEY"):
        home.card(api_key_env=variable)
        good_run(home, provider)
    provider.script(BAD_KEY)
    home.run()

    assert "models set" not in fixes(home.json("why"))


@pytest.mark.usefixtures("before_the_edit")
def test_a_fix_that_was_pasted_is_not_offered_again(home, provider):
    failed = cut_run(home, provider)
    _, restore, rerun = home.json("why")["fixes"]

    assert cli(*shlex.split(restore)[1:]).code == 0
    why = home.json("why")
    assert why["fixes"] == [rerun]
    assert "max_tokens: 5000 → 64000" in since(why)

    later = good_run(home, provider, PAGE)
    why = home.json("why", failed)
    assert why["fixes"] == []
    assert later in since(why)


@pytest.mark.parametrize(
    ("cause", "task", "card", "key"),
    [
        ("step_limit", {"max_steps": 9}, {}, "task.max_steps"),
        ("timeout", {"timeout": "2m"}, {}, "task.timeout"),
        ("cost_limit", {"max_cost": 3}, {}, "task.max_cost"),
        ("missing_params", {"fallback_models": ["local-tiny"]}, {}, "task.fallback_models"),
        ("report_invalid", {"must_contain": ["Hello"]}, {}, "task.must_contain"),
        ("content_filtered", {"exclude": ["war"]}, {}, "task.exclude"),
        ("sources_failed", {"sources": [{"path": "here.txt"}]}, {}, "task.sources"),
        ("context_overflow", {"max_age": "1d"}, {}, "task.max_age"),
        ("stream_interrupted", {}, {"stream": False}, "models.scripted.stream"),
        ("unknown_model", {}, {"id": "scripted"}, "models.scripted.id"),
        ("output_truncated", {"model": "local-tiny"}, {}, "local-tiny"),
    ],
)
def test_advice_gives_way_to_the_edit_that_followed_it(home, provider, cause, task, card, key):
    scene = SCENES[cause]
    home.card(**scene.card)
    home.task(**scene.task)
    provider.respond = lambda _: scene.reply
    home.run()
    assert scene.fix in fixes(home.json("why"))

    home.card(**scene.card | card)
    home.task(**scene.task | task)
    why = home.json("why")

    assert scene.fix not in fixes(why)
    assert key in since(why)
    assert why["fixes"][-1].startswith("briefd run brief")


@pytest.mark.usefixtures("before_the_edit")
def test_an_edit_the_wrong_way_or_elsewhere_leaves_the_advice(home, provider):
    cut_run(home, provider)
    advice = home.json("why")["fixes"]

    home.card(max_tokens=4500)
    home.task(**WRITER, description="Renamed")
    assert home.json("why")["fixes"] == advice

    home.write("config/custom_models.toml", "[models")
    home.write("tasks/brief.toml", "instruction =")
    why = home.json("why")
    assert (why["fixes"], since(why)) == (advice, "")


@pytest.mark.usefixtures("before_the_edit")
def test_neither_a_small_report_nor_a_token_more_mends_a_lowered_limit(home, provider):
    failed = cut_run(home, provider)
    good_run(home, provider)
    home.card(max_tokens=5001)

    assert "max_tokens 64000" in fixes(home.json("why", failed))


def test_a_good_run_proves_nothing_on_a_borrowed_model_or_once_the_fault_is_back(home, provider):
    home.task(**WRITER)
    home.card("other")
    provider.script(BAD_KEY)
    failed = home.run()["id"]
    good_run(home, provider, SHORT_PAGE, "--model", "other")
    assert "api_key_env" in fixes(home.json("why", failed))

    good_run(home, provider)
    assert home.json("why", failed)["fixes"] == []
    provider.script(BAD_KEY)
    home.run()
    assert "api_key_env" in fixes(home.json("why", failed))


def test_another_source_does_not_mend_the_broken_one(home):
    home.task(sources=[{"path": "gone.txt"}])
    home.run()
    home.task(sources=[{"path": "gone.txt"}, {"path": "other.txt"}])

    assert "Correct or remove" in fixes(home.json("why"))


@pytest.mark.usefixtures("before_the_edit")
def test_a_limit_is_no_suspect_for_a_refused_key(home, provider):
    good_run(home, provider)
    provider.script(BAD_KEY)
    home.run()

    assert home.json("why")["changes"] == []


def test_a_key_that_has_been_set_is_not_asked_for(home):
    home.card(api_key_env="MY_API_KEY")
    home.task()
    home.run()
    home.write(".env", "OTHER_API_KEY=sk-other-123456\n")
    assert "MY_API_KEY=..." in fixes(home.json("why"))

    home.write(".env", "MY_API_KEY=sk-mine-123456\n")
    why = home.json("why")

    assert "MY_API_KEY=..." not in fixes(why)
    assert "MY_API_KEY has been set" in since(why)


def test_a_refused_key_is_not_called_mended_because_its_file_was_saved(home, provider):
    home.write(".env", "MY_API_KEY=sk-mine-123456\n")
    home.card(api_key_env="MY_API_KEY")
    home.task()
    provider.script(BAD_KEY)
    home.run()
    assert "MY_API_KEY=..." in fixes(home.json("why"))

    home.write(".env", "MY_API_KEY=sk-mine-654321\n")
    why = home.json("why")

    assert "may be a new key" in since(why)
    assert why["fixes"][0].startswith("briefd check --online")


def test_a_quiet_run_or_a_fallback_does_not_show_that_a_key_works(home, provider):
    home.write("feed.xml", rss([{"title": "New", "link": "https://example.org/new"}]))
    home.card("spare")
    home.task(sources=[{"path": "feed.xml"}])
    provider.script(BAD_KEY, BAD_KEY, say("Hi."))
    failed = home.run()["id"]

    home.write("feed.xml", rss([]))
    assert home.run()["status"] == "quiet"
    assert "api_key_env" in fixes(home.json("why", failed))

    home.write("feed.xml", rss([{"title": "New", "link": "https://example.org/new"}]))
    home.task(sources=[{"path": "feed.xml"}], fallback_models=["spare"])
    assert home.run()["model"] == "spare"
    assert "api_key_env" in fixes(home.json("why", failed))


def test_a_source_needs_no_mending_once_a_later_run_has_read_it(home, provider):
    home.write("here.txt", "news")
    home.task(sources=[{"path": "here.txt"}, {"path": "gone.txt"}])
    provider.respond = lambda _: say("Hi.")
    degraded = home.run()["id"]
    home.run()
    assert "Correct or remove" in fixes(home.json("why", degraded))

    home.write("gone.txt", "back")
    later = home.run()["id"]
    why = home.json("why", degraded)

    assert why["fixes"] == []
    assert later in since(why)


def test_a_run_that_was_tried_again_in_vain_leads_to_the_later_one(home, provider):
    home.task()
    provider.script(BAD_KEY, BAD_KEY)
    first, second = home.run()["id"], home.run()["id"]

    why = home.json("why", first)

    assert why["fixes"][-1].startswith(f"briefd why {second}")
    assert "failed (auth)" in since(why)


def test_a_report_that_reached_the_corrected_channel_is_not_to_be_resent(home, provider):
    provider.script(say("Hi."))
    with Webhook() as wrong, Webhook() as right:
        wrong.status = 404
        home.task(notify=[wrong.channel])
        run = home.run()["id"]
        home.task(notify=[right.channel])
        assert "resend" in fixes(home.json("why", run))

        assert home.cli("resend", run, "--missing").code == 0

        assert "resend" not in fixes(home.json("why", run))


def test_status_tells_the_time_in_the_tasks_zone(home, provider):
    home.task(timezone="Asia/Tokyo")
    provider.script(stall())
    home.start("run", "brief")
    wait_for(lambda: provider.requests)
    began = datetime.fromisoformat(home.runs()[0]["started_at"]).astimezone(ZoneInfo("Asia/Tokyo"))

    assert f"since {began:%Y-%m-%d %H:%M:%S} JST" in home.cli("status").out


def test_a_run_that_was_not_resumed_tells_the_time_in_the_tasks_zone(home, provider):
    home.task(timezone="Asia/Tokyo", catch_up=False)
    provider.script(stall())
    process = home.start("run", "brief")
    wait_for(lambda: provider.requests)
    process.kill()
    process.wait()

    assert " JST, when its catch_up ran out" in home.cli("why").out


def test_a_removed_task_is_not_to_be_mended_or_run(home, provider):
    home.task()
    provider.script(BAD_KEY)
    home.run()
    (home.root / "tasks/brief.toml").unlink()

    why = home.json("why", "brief")

    assert (why["fixes"], since(why)) == ([], "tasks/brief.toml is gone.")


@pytest.mark.parametrize(
    ("own", "zone"), [("Asia/Tokyo", "Asia/Tokyo"), (None, "Asia/Kathmandu")], ids=["task", "settings"]
)
def test_times_are_in_the_tasks_zone_or_else_the_settings(home, provider, own, zone):
    def spelled(moment):
        return f"{datetime.fromisoformat(moment).astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M:%S %Z}"

    home.settings(timezone="Asia/Kathmandu")
    home.task(**WRITER, timezone=own)
    good_run(home, provider)
    home.card(max_tokens=5000)
    warned = home.cli("check").out
    home.write(".env", "A=b\n")
    failed = cut_run(home, provider)
    edited = spelled(home.json("why")["changes"][0]["edited"])
    label = edited.split()[-1]
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", home.json("why")["changes"][1]["after"])

    assert f"8192 → 5000, edited {edited}" in warned
    home.write("tasks/brief.toml", "instruction =")
    headline, _, card, env, *_ = home.cli("why", failed).out.splitlines()
    assert f" {label}: failed" in headline
    assert card.endswith(edited)
    assert env.endswith(label)
    assert f"[{spelled(home.json('transcript', failed)[0]['at'])}]" in home.cli("transcript", failed).out
    assert home.cli("runs").out.count(f" {label} ") == 2
