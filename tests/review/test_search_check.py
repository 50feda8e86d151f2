"""A search that is not set up, as `check` and a run tell of it."""

import pytest

from tests.support.provider import say
from tests.support.search import KEY, Reply, SearchService
from tests.support.site import rss

SOURCE, TOOL = {"sources": [{"search": "otters"}]}, {"tools": ["web_search"]}


def findings(home, *flags):
    return [(each["level"], each["message"]) for each in home.json("check", *flags)["findings"]]


@pytest.mark.parametrize("use", [SOURCE, TOOL], ids=["source", "tool"])
@pytest.mark.parametrize(
    ("table", "told"),
    [
        (None, "Add [search] to config/briefd.toml"),
        ({"service": "brave"}, "Add BRAVE_API_KEY=..."),
        ({"service": "tavily"}, "Add TAVILY_API_KEY=..."),
        ({"service": "searxng", "headers": {"Cookie": "${SEARX_COOKIE}"}}, "Add SEARX_COOKIE=..."),
    ],
)
def test_check_and_a_run_say_what_to_add_in_the_same_words(home, provider, nowhere, use, table, told):
    if table:
        home.settings(search={"url": f"http://{nowhere}", **table})
    home.task(**use)
    [(level, message)] = findings(home)
    assert level == "error" and told in message
    run = home.run()
    assert (run["status"], run["cause"], run["message"], provider.requests) == (
        "failed",
        "config",
        message,
        [],
    )


def test_beside_another_source_the_search_is_down(home, provider):
    home.write("feed.xml", rss([{"title": "Otters", "link": "https://post.example/otters"}]))
    home.task(sources=[{"search": "otters"}, {"path": "feed.xml"}])
    provider.script(say("The news."))
    run = home.run()
    assert run["status"] == "degraded" and "Add [search] to config/briefd.toml" in run["message"]
    page = home.reports()[0].read_text()
    assert "Web search “otters” could not be read." in page and "briefd.toml" not in page


def test_a_task_that_is_turned_off_needs_no_service(home):
    home.task(enabled=False, **SOURCE, **TOOL)
    assert findings(home, "--online") == []


@pytest.mark.parametrize(
    ("table", "told"),
    [
        ({"service": "searxng"}, "SearXNG needs its address"),
        ({"service": "Brave"}, 'Did you mean "brave"?'),
        ({"service": "brave", "api_key": KEY}, "Put it in .env, as BRAVE_API_KEY="),
        ({"service": "tavily", "key": KEY}, "Put it in .env"),
        (
            {"service": "brave", "api_key_env": "BSAabcdEFghijKLmnOPqrSTuvWXyzab"},
            "The key itself goes in .env",
        ),
        ({"service": "brave", "api_key_env": KEY}, "The key itself goes in .env"),
        ({"service": "searxng", "url": "localhost:8080"}, "starts with http://"),
    ],
)
def test_a_mistake_in_the_table_is_named_without_the_key(home, table, told):
    home.settings(search=table)
    [(_, message)] = findings(home)
    assert told in message and KEY not in message and "BSA" not in message


def test_headers_on_a_search_source_are_pointed_out(home, nowhere):
    home.settings(search={"service": "searxng", "url": f"http://{nowhere}"})
    home.task(sources=[{"search": "otters", "headers": {"Cookie": "a=b"}}])
    [(level, message)] = findings(home)
    assert level == "warning" and "Move them to [search]" in message


@pytest.mark.parametrize("use", [SOURCE, TOOL, {}], ids=["source", "tool", "unused"])
def test_only_online_tries_the_service(home, provider, use):
    provider.respond = lambda _: say("OK")
    with SearchService() as search:
        search.set_up(home)
        home.task(**use)
        assert (findings(home), search.requests) == ([], [])
        assert (findings(home, "--online"), len(search.requests)) == ([], 1)
        search.reply = Reply(403)
        [(level, message)] = findings(home, "--online")
    assert level == "error" and "search.formats" in message
