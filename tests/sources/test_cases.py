"""The sample inputs that are kept beside the project give what their `expected.txt` says."""

import sys
import tomllib
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

import pytest

from briefd.config.schedule import parse_schedule
from briefd.core.clock import now
from tests.support.provider import say

CASES = Path(__file__).resolve().parents[3] / "shared" / "cases"
pytestmark = pytest.mark.skipif(not CASES.exists(), reason="../shared/cases is not beside the project")


@pytest.fixture
def serve(site):
    def serve(file, path="/source", content_type=None):
        return site.serve(path, (CASES / file).read_bytes(), content_type=content_type)

    return serve


def said(gathered):
    assert not gathered.gaps
    return "\n".join(f"{item.title}\n{item.text}" for item in gathered.items)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("gbk_feed_undeclared/feed.xml", "港口开通新航线"),
        ("one_bad_byte/feed.xml", "港口开通新航线"),
        ("utf16_csv/sales.csv", "Café"),
        ("xml_declared_encoding/data.xml", "Jürgen"),
        ("less_than/feed.xml", "for $p<n$ the error falls by half. Our code is public."),
        ("superscript/feed.xml", "10^6"),
        ("time_element/page.html", "close on 5 January 2027"),
        ("price_page/first.html", "$29"),
        ("news_list/first.html", "/news/2026-12-10.html)\n\n2026-12-10"),
        ("xlsx/sales.xlsx", "Blue kettle"),
    ],
)
def test_the_text_comes_whole(read, serve, file, expected):
    assert expected in said(read(serve(file, f"/{file}")))


def test_gb2312_means_gbk(read, serve):
    page = serve("gb2312_page/page.html", content_type="text/html; charset=gb2312")
    assert "王堃和李玥出席了会议" in said(read(page))


def test_a_command_prints_gbk(read):
    printing = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"
    assert "华北" in said(
        read({"command": [sys.executable, "-c", printing, str(CASES / "command_gbk/out.txt")]})
    )


def test_filters_see_the_text_of_an_entry_with_only_content(read, serve, site):
    text = said(read({"url": serve("atom_content_only/feed.xml"), "exclude": ["sponsor"]}))
    assert text.endswith(f"The compass works again, see [the change]({site.url}/pull/7).")


def test_an_empty_feed_is_nothing_new(read, serve):
    assert said(read(serve("empty_feed_entity/feed.xml"))) == ""


def test_a_consent_wall_leaves_the_summary(read, serve):
    serve("consent_wall/article.html", "/article")
    [item] = read({"url": serve("consent_wall/feed.xml"), "full_text": True}).items
    assert "leaves at six" in item.text
    assert "cookies" not in item.text.lower()


@pytest.mark.parametrize(
    ("case", "new"), [("reused_link", "Firmware 3.2"), ("shared_link_repeat", "Poll result")]
)
def test_the_second_run_gives_only_the_new_entry(read, serve, case, new):
    read(serve(f"{case}/first.xml"), publish=True)
    assert [item.title for item in read(serve(f"{case}/second.xml")).items] == [new]


def test_a_list_that_gained_a_link_is_new(read, serve):
    read({"url": serve("link_list/first.html"), "only_new": True}, publish=True)
    assert "Cleaning of the ferry hall" in said(
        read({"url": serve("link_list/second.html"), "only_new": True})
    )


@pytest.mark.parametrize("keys", [{"select": ".pricing-grid"}, {"ignore": ["Trusted by"]}])
def test_a_watched_price_page_gives_only_its_changes(home, provider, serve, keys):
    provider.script(say("Pro costs $29."), say("Pro went from $29 to $39, and lost SSO."))
    home.task(sources=[{"url": serve("price_page/first.html"), "watch": True, **keys}])
    for file, status in [("first", "succeeded"), ("noise", "quiet"), ("changed", "succeeded")]:
        serve(f"price_page/{file}.html")
        assert home.run()["status"] == status
    prompt = provider.requests[-1].messages[0]["text"]
    assert "Under: Pro\nWas: $29/user/month\nNow: $39/user/month" in prompt
    assert "Removed: - SSO" in prompt
    assert "Trusted by" not in prompt


@pytest.mark.parametrize("keys", [{}, {"top": 5}])
def test_a_news_list_gives_its_one_new_post(home, provider, serve, site, keys):
    provider.respond = lambda seen: say(
        "1\n2\n3" if "<headlines>" in seen.messages[0]["text"] else "A summary."
    )
    source = {"url": serve("news_list/first.html"), "items": "article"}
    home.task(instruction=None, each="Sum up.", output="{date}.json", sources=[source], **keys)
    home.run()
    serve("news_list/changed.html")
    report = Path(home.run()["report"]).read_text()
    assert "Acme acquires Northwind Charts" in report
    assert f"{site.url}/news/2026-12-25.html" in report
    assert "2026-12-25T" in report
    assert "Introducing Acme Insights" not in report


@pytest.mark.parametrize(
    ("case", "moment"),
    [
        ("date_gmt_offset", "2020-01-07T02:00"),
        ("date_no_zone", "2026-12-24T01:00"),
        ("date_pm", "2026-12-25T01:30"),
        ("date_slashes", "2026-12-24T01:00"),
    ],
)
def test_dates(read, serve, case, moment):
    [item] = read(serve(f"{case}/feed.xml"), timezone="Asia/Shanghai").items
    assert item.published == f"{moment}:00+00:00"


def test_yesterday_in_slashes_is_recent(read, site):
    yesterday = f"{now() - timedelta(days=1):%Y/%m/%d}"
    feed = (CASES / "date_slashes_lost/feed.xml").read_text().replace("{YESTERDAY}", yesterday)
    [item] = read({"url": site.serve("/feed", feed), "max_age": "3d"}).items
    assert item.published.startswith(yesterday.replace("/", "-"))


@pytest.mark.parametrize(("case", "days"), [("schedule_sunday", [2, 3, 9]), ("schedule_words", [4, 5, 6])])
def test_schedules(case, days):
    typed = tomllib.loads((CASES / case / "t.toml").read_text())["schedule"]
    fires = parse_schedule(typed).fires(datetime(2027, 1, 1, 12, tzinfo=UTC), UTC)
    assert list(islice(fires, 3)) == [datetime(2027, 1, day, 8, tzinfo=UTC) for day in days]


@pytest.mark.parametrize(
    ("case", "advice"), [("every_month", "calendar months"), ("windows_path", "single quotes")]
)
def test_check_refuses_with_advice(home, case, advice):
    home.card("m")
    home.write("tasks/t.toml", (CASES / case / "t.toml").read_bytes())
    checked = home.cli("check")
    assert checked.code
    assert advice in " ".join((checked.out + checked.err).split())
