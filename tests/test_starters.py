"""Each starter task, end to end, with its addresses moved to loopback."""

import re
import tomllib
from datetime import timedelta

from briefd.config.files import validate
from briefd.config.settings import Settings
from briefd.config.starter import starter_folder
from briefd.config.task import load_task
from briefd.core.clock import now
from tests.support.provider import error, say, write
from tests.support.starters import TASKS, adopt


def story(name, days_old=0):
    return {
        "title": name,
        "link": f"https://example.org/{name}",
        "description": f"All about {name}.",
        "published": now() - timedelta(days=days_old),
    }


def published(home, run):
    assert (run["status"], run["warnings"]) == ("succeeded", [])
    (report,) = home.reports(run["task"])
    return report.read_text(encoding="utf-8")


def asked(request):
    return request.messages[0]["text"]


def test_only_daily_news_is_on_schedule_from_the_start():
    tasks = [load_task(file) for file in TASKS.glob("*.toml")]
    assert [task.name for task in tasks if task.enabled and task.schedule] == ["daily-news"]


def test_the_settings_file_shows_every_key_with_its_default():
    text = (starter_folder() / "config/briefd.toml").read_text(encoding="utf-8")
    table = tomllib.loads(re.sub(r"(?m)^# (?=\w+ = |\[)", "", text))
    shown, default = validate(Settings, table, "briefd.toml"), Settings()

    assert table.keys() == Settings.model_fields.keys()
    assert [key for key in table if getattr(default, key) not in (getattr(shown, key), None, (), {})] == []


def test_sample_brief_tells_overlapping_outlets_once_every_time(home, provider):
    adopt(home, "sample-brief")
    home.card(tags=["weak"], max_tokens=512, context_window=8192)
    provider.respond = lambda _: say("A short summary.")

    page = published(home, home.run("sample-brief"))

    assert page.count("A short summary.") == len(provider.requests) == 6
    assert "regatta" not in page
    top = home.json("stories", "--run", "sample-brief")[0]
    assert {item["source"] for item in top["items"]} == {"Invented news", "Imagined Post", "Fictional Wire"}
    assert home.run("sample-brief")["status"] == "succeeded"


def test_daily_news_needs_no_model_that_calls_tools(home, provider, site):
    names = ["ferries", "glaciers", "compilers", "vaccines"]
    adopt(home, "daily-news", site, lambda number: [story(names[number]), story("stale", days_old=9)])
    home.card(tags=["weak"], supports_function_calling=False)
    provider.respond = lambda _: say("A short summary.")

    page = published(home, home.run("daily-news"))

    assert all(f"https://example.org/{name}" in page for name in names) and "stale" not in page


def test_front_page_is_written_in_chunks_from_recent_stories(home, provider, site):
    adopt(home, "front-page", site, lambda number: [story(f"fresh-{number}"), story("stale", days_old=9)])
    chunks = [
        "<!doctype html><html><body>",
        '<a href="https://example.org/fresh-2">News</a>',
        "</body></html>",
    ]
    steps = iter(chunks)

    def respond(request):
        output = re.search(r"brief-[\d-]+\.html", request.system)[0]
        return write(output, chunk, append=True) if (chunk := next(steps, None)) else say("Done.")

    provider.respond = respond

    assert published(home, home.run("front-page")) == "".join(chunks)
    assert asked(provider.requests[0]).count("All about fresh-") == 3
    assert "stale" not in asked(provider.requests[0])


def test_daily_news_brings_headlines_when_the_model_fails(home, provider, site):
    adopt(home, "daily-news", site, lambda number: [story(f"fresh-{number}")])
    provider.respond = lambda _: error(401, {"error": {"message": "Invalid API key"}})

    run = home.run("daily-news")

    assert (run["status"], run["cause"]) == ("degraded", "auth")
    assert "https://example.org/fresh-1" in home.reports("daily-news")[0].read_text(encoding="utf-8")


def test_paper_digest_chooses_by_interests(home, provider, site):
    papers = [
        {"title": "Vowel shifts", "link": f"{site.url}/abs/3", "description": "Announce Type: new"},
        {"title": "Agents revised", "link": f"{site.url}/abs/2", "description": "Announce Type: replace"},
        {"title": "Reliable tool use", "link": f"{site.url}/abs/1", "description": "LLM agents that check."},
    ]
    adopt(home, "paper-digest", site, lambda _: papers)
    provider.script(say("1"), say("Errors fell by half."))

    assert f'href="{site.url}/abs/1"' in published(home, home.run("paper-digest"))
    assert "1. Reliable tool use\n2. Vowel shifts\n</headlines>" in asked(provider.requests[0])


def test_release_watch_is_quiet_once_it_has_told_of_a_release(home, provider, site):
    adopt(home, "release-watch", site, lambda number: [story(f"v{number}", days_old=number * 20)])
    provider.script(say("- **Fixes a leak.**"))

    assert "<strong>Fixes a leak.</strong>" in published(home, home.run("release-watch"))
    assert home.run("release-watch")["status"] == "quiet"
    assert len(provider.requests) == 1
