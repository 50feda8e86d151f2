import shlex

import pytest

from tests.support.filler import words
from tests.support.home import cli, wait_for
from tests.support.provider import error, say, write
from tests.support.site import rss

PAGE = "<html><body>\n" + "".join(f"<p>{words(4, seed)}</p>\n" for seed in range(715)) + "</body></html>\n"
IN_CHUNKS = [write("brief.html", PAGE[at : at + 3000], append=True) for at in range(0, len(PAGE), 3000)]
BAD_KEY = error(401, {"error": {"message": "Incorrect API key provided."}})


def stages(why):
    return [link["stage"] for link in why["chain"]]


def changes(why):
    return [(change["what"], change["before"], change["after"]) for change in why["changes"]]


@pytest.fixture
def swapped_card(home, provider):
    """The evening before the incident."""
    home.card(max_tokens=131_072)
    home.write("input.txt", "news")
    home.task(tools=["file_write"], output="brief.html", sources=[{"path": "input.txt"}])
    provider.script(write("brief.html", PAGE), say("Done."))
    assert home.run()["status"] == "succeeded"
    home.card(max_tokens=8192)


@pytest.mark.usefixtures("swapped_card")
@pytest.mark.parametrize("recovers", [True, False])
def test_the_incident_takes_about_ten_lines(home, provider, recovers):
    home.write("input.txt", "news " * 48_000)
    provider.script(write("brief.html", PAGE), *([*IN_CHUNKS, say("Done.")] if recovers else []))
    provider.respond = lambda _: write("brief.html", PAGE)
    run = home.run()

    why, text = home.json("why"), home.cli("why").out

    assert (why["run"], why["cause"]) == (run["id"], None if recovers else "output_truncated")
    assert stages(why) == ["budget", "reply", "call", "outcome"]
    assert changes(why) == [("models.scripted.max_tokens", 131_072, 8192)]
    assert len(text.splitlines()) <= 12
    for phrase in (
        "131072 → 8192, edited 20",
        "budget of 4096",
        "step 1 was cut",
        "file_write",
        "models probe",
    ):
        assert phrase in text
    # It is the input that binds, so the old limit would not help.
    assert not any("models set" in fix for fix in why["fixes"])


@pytest.mark.usefixtures("swapped_card")
def test_pasting_the_fixes_mends_a_lowered_limit(home, provider):
    provider.script(*[write("brief.html", PAGE)] * 3)
    assert home.run()["cause"] == "output_truncated"
    _, restore, rerun = home.json("why")["fixes"]
    provider.script(write("brief.html", PAGE), say("Done."))

    assert [cli(*shlex.split(fix)[1:]).code for fix in (restore, rerun)] == [0, 0]
    assert stages(home.json("why"))[-1] == "since"


def test_commands_are_quoted_and_name_the_home_only_if_needed(home, provider, monkeypatch):
    home.task("my $brief")
    provider.script(BAD_KEY)
    home.run("my $brief")

    assert home.json("why")["fixes"][-1] == f"briefd run 'my $brief' --home {home.root}"
    monkeypatch.setenv("BRIEFD_HOME", str(home.root))
    assert home.json("why")["fixes"][-1] == "briefd run 'my $brief'"


def test_changes_come_from_the_ledger_and_not_from_todays_files(home, provider):
    home.task(timeout="5m")
    provider.script(say("Hi."), say("Hi."))
    home.run()
    home.card(id="other")
    home.task(instruction="Write less.")
    home.run()
    (home.root / "tasks/brief.toml").unlink()

    assert changes(home.json("why", "brief")) == [
        ("models.scripted.id", "scripted", "other"),
        ("models.scripted.reported_id", "scripted", "other"),
        ("task.instruction", "Write the brief.", "Write less."),
        ("task.timeout", "5m", "20m"),
    ]


def test_a_quiet_run_is_explained_and_hides_no_change(home, provider):
    home.write("feed.xml", rss([{"title": "Old", "link": "https://example.org/old"}]))
    home.task(sources=[{"path": "feed.xml"}])
    provider.script(say("Hi."), BAD_KEY)
    home.run()
    home.card(max_tokens=5000)
    assert home.run()["status"] == "quiet"
    assert "1 found, 0 kept, 1 left out" in home.cli("why", "brief").out

    home.write("feed.xml", rss([{"title": "New", "link": "https://example.org/new"}]))
    home.run()
    assert changes(home.json("why")) == [("models.scripted.max_tokens", 8192, 5000)]


def test_a_degraded_run_names_the_source(home, provider):
    home.write("here.txt", "news")
    home.task(sources=[{"path": "here.txt"}, {"path": "gone.txt"}])
    provider.script(say("Hi."))
    home.run()

    why = home.json("why")

    assert (why["status"], stages(why)) == ("degraded", ["sources", "outcome"])
    assert "gone.txt" in why["chain"][0]["message"]
    assert "check --online" in why["fixes"][-1]


def test_a_fallback_does_not_hide_the_first_models_trouble(home, provider):
    home.card("spare")
    home.task(fallback_models=["spare"])
    provider.script(BAD_KEY, say("Hi."))
    home.run()

    why = home.json("why", "brief")

    assert stages(why) == ["provider", "model", "warning", "outcome"]
    assert "api_key_env" in why["fixes"][0]


def test_a_failed_delivery_needs_attention_until_it_is_resent(home, provider, hook):
    home.task(notify=[hook.channel])
    provider.script(say("Hi."))
    hook.status = 404
    run = home.run()

    why = home.json("why")

    assert (why["run"], stages(why)[:2]) == (run["id"], ["outcome", "delivery"])
    assert "404" in why["chain"][1]["message"]
    hook.status = 200
    assert cli(*shlex.split(why["fixes"][-1])[1:]).code == 0
    assert home.json("why")["run"] is None


def test_a_run_that_waits_for_its_retry(home, provider):
    home.task(schedule="every 1s", retry_delay="1h", sources=[{"path": "gone.txt"}])
    home.start("serve")
    waiting = wait_for(lambda: [run for run in home.runs("--status", "queued") if run["cause"]])[-1]

    why = home.json("why", waiting["id"])

    assert (why["status"], why["cause"]) == ("queued", "sources_failed")
    assert "tries again at" in why["chain"][-1]["message"]


def test_trouble_that_stands_comes_before_trouble_that_has_passed(home, provider):
    home.task("broken")
    home.task("mended")
    provider.script(BAD_KEY, BAD_KEY, say("Hi."))
    standing = home.run("broken")
    home.run("mended")
    home.run("mended")

    assert home.json("why")["run"] == standing["id"]


def test_with_nothing_to_explain_it_says_so(home, provider):
    home.task()
    provider.script(say("Hi."))
    home.run()

    outcome = home.cli("why")

    assert (outcome.code, outcome.out, outcome.err) == (0, "", "No run needs attention.\n")


def test_no_secret_shows_in_a_change_or_an_echo(home, provider):
    key = "sk-live-0123456789abcdef"
    home.write(".env", f"MY_API_KEY={key}\n")
    home.card(api_key_env="MY_API_KEY")
    home.task()
    provider.script(say("Hi."), error(401, {"error": {"message": f"Incorrect API key: {key}"}}))
    home.run()
    home.task(ping=f"{provider.url}/ping/token0123456789abcdef")
    home.run()

    shown = "".join(home.cli(command, "brief").out for command in ("why", "transcript"))

    assert "task.ping" in shown
    assert "Incorrect API key" in shown
    assert "0123456789abcdef" not in shown
