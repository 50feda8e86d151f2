"""What each service is asked, and what is made of its answers."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.gaps import EntriesUnreadable
from briefd.sources.gather import gather
from tests.support.search import KEY, SERVICES, Reply, Result, SearchService, brave_error, tavily_error

OTTERS = Result("Otters are back", "https://www.post.example/otters", "Three families & a cub.")


@pytest.fixture
def ask(db, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    monkeypatch.setenv("TAVILY_API_KEY", KEY)

    def ask(service, words="otters", table=None, **keys):
        task = Task.model_validate(
            {"name": "news", "each": "Sum up.", "sources": [{"search": words}], **keys}
        )
        settings = Settings(timezone="Asia/Tokyo", search=service.settings | (table or {}))
        return asyncio.run(gather(task, settings, db))

    return ask


@pytest.mark.parametrize("name", SERVICES)
def test_a_result_is_an_entry_of_its_own_site(ask, name):
    moment = now().replace(microsecond=0, second=1) - timedelta(hours=3)
    with SearchService(name) as service:
        service.results = [Result(OTTERS.title, f"{OTTERS.url}?utm_source=x", OTTERS.text, moment)]
        [item] = ask(service, "otters & 水獭 +river", max_age="2d").items
    assert (item.source, item.title, item.url, item.text) == (
        "post.example",
        OTTERS.title,
        OTTERS.url,
        OTTERS.text,
    )
    assert datetime.fromisoformat(item.published) == moment
    assert [(each.words, each.period) for each in service.requests] == [("otters & 水獭 +river", "week")]


@pytest.mark.parametrize(
    ("max_age", "period"), [("6h", "day"), ("1d", "day"), ("8d", "month"), ("90d", "year"), ("400d", None)]
)
def test_the_shortest_period_that_covers_max_age_is_asked_for(ask, max_age, period):
    with SearchService() as service:
        ask(service, max_age=max_age)
    assert service.requests[0].period == period


@pytest.mark.parametrize(
    ("name", "language", "words", "sent"),
    [
        ("searxng", "German", "Wärmepumpe", "de"),
        ("searxng", "zh-TW", "固態電池", "zh-TW"),
        ("searxng", "es-419", "nutrias", "es"),
        ("searxng", "zh", "solid-state batteries", None),
        ("searxng", "en", "固态电池", None),
        ("brave", "zh", "CATL 固态电池", "zh-hans"),
        ("brave", "ja", "全固体電池", "jp"),
        ("brave", "de-AT", "Otter", "de"),
        ("brave", "pt-PT", "lontras", "pt-pt"),
        ("brave", "id", "berang-berang", None),
    ],
)
def test_the_tasks_language_is_sent_as_the_service_spells_it(ask, name, language, words, sent):
    with SearchService(name) as service:
        assert ask(service, words, language=language).coverage[0].error is None
    given = service.requests[0].parameters
    assert (given.get("language") or given.get("search_lang")) == sent


@pytest.mark.parametrize(
    ("name", "sub_path", "ending"),
    [
        ("searxng", "", "/"),
        ("searxng", "", "/search"),
        ("searxng", "/tools/research", ""),
        ("searxng", "/searx", "/search/?q=old&format=html#top"),
        ("brave", "", "/res/v1/"),
        ("brave", "/gateway", "/res/v1/web/search"),
        ("tavily", "", "/search"),
    ],
)
def test_the_address_may_be_written_in_any_usual_way(ask, name, sub_path, ending):
    with SearchService(name, sub_path) as service:
        service.results = {"otters": [OTTERS]}
        assert len(ask(service, table={"url": service.url + ending}).items) == 1


def test_parameters_and_headers_of_the_settings_are_sent(ask, monkeypatch):
    monkeypatch.setenv("SEARX_LOGIN", "YW5uOnNlc2FtZQ==")
    with SearchService() as service:
        headers = {"Authorization": "Basic ${SEARX_LOGIN}"}
        ask(service, table={"url": f"{service.url}?categories=news", "headers": headers})
    [request] = service.requests
    assert request.parameters["categories"] == "news"
    assert request.headers["Authorization"] == "Basic YW5uOnNlc2FtZQ=="


@pytest.mark.parametrize("name", SERVICES)
def test_no_results_is_no_failure(ask, name):
    with SearchService(name) as service:
        gathered = ask(service)
    assert (gathered.items, gathered.gaps) == ([], [])


ENGINES_DOWN = [["google", "CAPTCHA"], ["bing", "timeout"]]


@pytest.mark.parametrize(
    ("name", "reply", "told", "tries"),
    [
        ("searxng", Reply(403, "<h1>Forbidden</h1>"), "json is added to search.formats", 1),
        ("searxng", Reply(429, "Too Many Requests"), "server.limiter", 3),
        ("searxng", Reply(401), "headers under [search]", 1),
        ("searxng", Reply(404), "url under [search]", 1),
        ("searxng", Reply(400, {"error": "No query"}), "(No query)", 1),
        (
            "searxng",
            Reply(200, {"results": [], "unresponsive_engines": ENGINES_DOWN}),
            "google: CAPTCHA, bing",
            1,
        ),
        ("searxng", Reply(200, "\n<!doctype html><form>Log in</form>"), "web page in place of JSON", 1),
        ("searxng", Reply(200, '{"results": [{"url": "htt'), "JSON is broken", 1),
        ("searxng", Reply(200, "[" * 100_000), "JSON is broken", 1),
        ("searxng", Reply(200, []), "not a JSON object", 1),
        ("searxng", Reply(200, {"results": None}), 'no list of "results"', 1),
        ("searxng", Reply(200, {"results": [{"link": "https://a.example"}]}), "none of its results", 1),
        ("brave", Reply(200, {}), 'no "web"', 1),
        ("brave", Reply(200, {"type": "ErrorResponse"}), 'no "web"', 1),
        ("brave", Reply(200, {"type": "search", "web": {}}), 'no list of "results"', 1),
        ("brave", brave_error(402, "USAGE_LIMIT_EXCEEDED", "Usage limit exceeded."), "used up", 1),
        ("brave", brave_error(429, "QUOTA_LIMITED", "Request quota limit exceeded"), "used up", 1),
        ("brave", brave_error(429, "RATE_LIMITED", "Request rate limit exceeded"), "Spread the schedules", 3),
        ("brave", brave_error(422, "VALIDATION", "Unable to validate."), "(Unable to validate).", 1),
        ("tavily", tavily_error(432, "This request exceeds your plan's set usage limit."), "used up", 1),
        ("tavily", tavily_error(433, "This request exceeds the pay-as-you-go limit."), "used up", 1),
        ("tavily", Reply(422, {"detail": [{"msg": "Field required"}]}), "answered 422", 1),
        ("tavily", Reply(502, "x" * 1_000_000), "answered 502", 3),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_names_its_fix(ask, name, reply, told, tries):
    with SearchService(name) as service:
        service.reply = reply
        gathered = ask(service)
    assert gathered.failed
    assert told in gathered.coverage[0].error
    assert len(service.requests) == tries


@pytest.mark.parametrize("name", ["brave", "tavily"])
def test_a_wrong_key_names_its_variable(ask, name, monkeypatch):
    monkeypatch.setenv("OTHER_ONE", "not-the-key")
    with SearchService(name) as service:
        error = ask(service, table={"api_key_env": "OTHER_ONE"}).coverage[0].error
    assert "Put a valid one in .env, as OTHER_ONE=" in error


def test_a_post_is_sent_whole_again_after_a_passing_error_and_a_redirect(ask):
    with SearchService("tavily") as service:
        service.results = [OTTERS]
        service.next_replies = [Reply(503), Reply(307, headers={"Location": "/search"})]
        assert len(ask(service).items) == 1
    assert [each.words for each in service.requests] == ["otters"] * 3


def test_engines_that_are_down_beside_results_are_no_failure(ask):
    with SearchService() as service:
        service.reply = Reply(200, {"results": [{"url": OTTERS.url}], "unresponsive_engines": ENGINES_DOWN})
        gathered = ask(service)
    assert ([item.url for item in gathered.items], gathered.gaps) == ([OTTERS.url], [])


def test_braves_news_counts_when_it_has_no_web_results(ask):
    with SearchService("brave") as service:
        service.reply = Reply(
            200, {"type": "search", "news": {"results": [{"url": OTTERS.url, "title": "Otters"}]}}
        )
        assert [item.title for item in ask(service).items] == ["Otters"]


def test_odd_results_are_read_or_counted(ask):
    readable = [
        {
            "url": "https://a.example/1",
            "title": "<b>Vec<T></b> &amp; p<0.05",
            "content": "A<script>x()</script>\nB",
        },
        {"url": " https://a.example/2 ", "title": None, "content": None, "publishedDate": {"year": 2026}},
        {"url": "https://a.example/3", "title": 1984, "content": "\ud83d", "publishedDate": "last spring"},
        {"url": "https://a.example/4", "title": "A day", "publishedDate": "2026-03-01T00:00:00"},
    ]
    odd = [
        None,
        "text",
        {"title": "No link"},
        {"url": 7},
        {"url": "javascript:alert(1)"},
        {"url": "/relative"},
    ]
    odd += [{"url": "https://[broken"}, {"url": "https://a.example/5", "title": ["A list"]}]
    with SearchService() as service:
        service.reply = Reply(200, {"results": readable + odd})
        gathered = ask(service)
    assert [(item.title, item.text, item.published) for item in gathered.items] == [
        ("Vec<T> & p<0.05", "A B", None),
        ("https://a.example/2", "", None),
        ("1984", "\ufffd", None),
        ("A day", "", datetime(2026, 2, 28, 15, tzinfo=UTC).isoformat()),
    ]
    [gap] = gathered.gaps
    assert isinstance(gap, EntriesUnreadable) and gap.count == len(odd)


@pytest.mark.parametrize("name", ["brave", "tavily"])
def test_the_key_does_not_follow_a_redirect_to_another_host(ask, name):
    with SearchService(name) as service, SearchService(name) as other:
        service.reply = Reply(307, headers={"Location": f"{other.url}/search"})
        assert "a private address" in ask(service).coverage[0].error
        assert other.requests == []
        ask(service, allow_hosts=[other.host])
    assert KEY in str(service.requests[0].headers)
    assert [KEY in str(each.headers) for each in other.requests] == [False]


def test_full_text_opens_neither_the_services_host_nor_its_key(ask):
    with SearchService("tavily") as service:
        links = [f"{service.url}/admin", f"{service.url.replace('127.0.0.1', 'localhost')}/config"]
        service.results = [Result("Inside", link, "A snippet.") for link in links]
        gathered = ask(service, full_text=True)
        assert len(service.requests) == 1
        ask(service, full_text=True, allow_hosts=[service.host])
    [gap] = gathered.gaps
    assert (gap.count, gap.public_name, "a private address" in gap.reason) == (2, "Web search “otters”", True)
    assert (service.requests[-1].path, service.requests[-1].headers["Authorization"]) == ("/admin", None)
