"""The starter tasks that remember, over several days, as far as the reader's mailbox."""

import pytest

from briefd.core.clock import now
from tests.support.days import at
from tests.support.inbox import Mailbox
from tests.support.provider import error, say
from tests.support.search import Reply, Result, SearchService
from tests.support.site import rss
from tests.support.starters import adopt

REFUSED = error(401, {"error": {"message": "Invalid API key"}})


@pytest.fixture
def box():
    with Mailbox() as mailbox:
        yield mailbox


def asked(provider):
    return provider.requests[-1].messages[0]["text"]


def last_report(box):
    """Alerts are plain text."""
    return [mail for mail in box.messages if mail.get_body(["html"])][-1]


def mailed(box, kind="html"):
    return last_report(box).get_body([kind]).get_content()


def test_price_watch_tells_each_change_once_and_loses_none_to_a_failed_day(home, provider, site, box):
    source = {"url": site.serve("/pricing", ""), "ignore": ["Trusted by"]}
    adopt(home, "price-watch", site, source_keys=source, notify=[box.channel])

    def on(day, team, answer=None):
        plans = f"<h2>Solo</h2><p>$9 a month</p><h2>Team</h2><p>${team} a month</p>"
        page = f"<!doctype html><title>Pricing</title>{plans}<p>Trusted by 4,10{day} teams</p>"
        site.serve("/pricing", page, content_type="text/html")
        provider.respond = lambda _: answer
        with at(f"2027-01-0{day} 08:00"):
            return home.run("price-watch")

    assert on(4, 29, say("Solo costs $9 a month, and Team $29."))["status"] == "succeeded"
    assert on(5, 29)["status"] == "quiet"
    assert len(provider.requests) == len(box.messages) == 1
    assert on(6, 35, REFUSED)["status"] == "failed"

    run = on(7, 35, say("Team went up from $29 to $35 a month.\n\n- **Team**: $29 → $35 a month"))

    assert (run["status"], run["facts"]["unsupported"]) == ("succeeded", 0)
    assert all(word in asked(provider) for word in ("Team", "$29", "$35"))
    assert "Trusted by" not in asked(provider)
    assert "from $29 to $35" in mailed(box)
    assert on(8, 35)["status"] == "quiet"


def test_week_in_review_cites_the_days_reports_and_names_the_day_without_one(home, provider, site, box):
    adopt(home, "daily-news", site)
    adopt(home, "week-in-review", notify=[box.channel])
    events = {4: "Ferry", 5: "Glacier", 6: "Compiler", 8: "Vaccine", 9: "Harvest", 10: "Telescope"}
    for day, subject in events.items():
        text = f"The {subject.lower()} project cost €{day}1 million."
        provider.respond = lambda _, text=text: say(text)
        with at(f"2027-01-{day:02} 07:04"):
            entry = {"title": subject, "link": f"https://example.org/{day}", "description": text}
            site.serve("/0.xml", rss([{**entry, "published": now()}]))
            assert home.run("daily-news")["status"] == "succeeded"
    provider.respond = lambda _: say("## The ferry\n\nIt [cost €41 million](https://example.org/4).")

    with at("2027-01-10 18:00"):
        run = home.run("week-in-review")

    assert (run["status"], run["facts"]) == ("degraded", {"checked": 1, "unsupported": 0})
    assert sorted(events.values(), key=asked(provider).index) == list(events.values())
    assert 'href="https://example.org/4"' in mailed(box)
    assert "Daily news has no report for 7 Jan." in mailed(box)


def test_topic_watch_tells_each_result_once_and_is_not_quiet_when_the_search_is_down(home, provider, box):
    adopt(home, "topic-watch", notify=[box.channel])
    provider.respond = lambda _: say("A short summary.")

    def on(day, *new):
        with at(f"2027-01-0{day} 08:15"):
            search.results += [Result(title, link, f"{title}, it was said.", now()) for title, link in new]
            return home.run("topic-watch")["status"]

    with SearchService("brave") as search:
        search.set_up(home)
        assert on(4, ("Sodium-ion factory opens", "https://post.example/factory")) == "succeeded"
        assert 'href="https://post.example/factory"' in mailed(box)
        assert on(5) == "quiet"
        search.reply = Reply(402, {"type": "ErrorResponse"})
        assert on(6, ("Winter test of a battery bus", "https://wire.example/bus")) == "failed"
        search.reply = None
        assert on(7) == "succeeded"

    assert 'href="https://wire.example/bus"' in mailed(box) and "post.example" not in mailed(box)


def test_weekly_sales_gives_the_change_since_the_last_report_and_mails_a_chart(home, provider, box):
    adopt(home, "weekly-sales", notify=[box.channel])
    chart = "```chart\ntype: bar\nx: region\ny: revenue\ntitle: 各地区收入\n```"

    def on(day, answer):
        provider.respond = lambda _: answer
        with at(f"2027-01-{day:02} 08:00"):
            return home.run("weekly-sales")

    assert on(4, say(f"本周收入 6,760.00。\n\n{chart}"))["status"] == "succeeded"
    sales = home.root / "tasks/samples/sales.csv"
    sales.write_text(f"{sales.read_text()}2026-12-20,West,Mug,90,7.50,676.00\n")
    assert on(11, REFUSED)["status"] == "failed"

    run = on(18, say(f"本周收入 7,436.00，比上期增加 676.00，增长 10%。\n\n{chart}"))

    assert (run["status"], run["warnings"], run["facts"]["unsupported"]) == ("succeeded", [], 0)
    assert all(figure in asked(provider) for figure in ("7,436.00", "6,760.00", "up 676.00"))
    assert "<svg" in home.reports("weekly-sales")[-1].read_text(encoding="utf-8")
    (picture,) = (part for part in last_report(box).walk() if part.get_content_type() == "image/png")
    assert f"cid:{picture['Content-ID'].strip('<>')}" in mailed(box)
    assert "2,890" in mailed(box, "plain")
