"""Readers learn what is missing, wherever they read. Owners learn why."""

import sys

import pytest

from tests.run.shorthand import PAGE, feed, outcome, report
from tests.run.test_tools import MCP_SERVER
from tests.support.inbox import Mailbox
from tests.support.provider import call, calls, say, write
from tests.support.site import rss

TOKEN = "k9x2-private-7731"


def test_readers_and_the_model_get_names_and_the_owner_gets_reasons(home, provider, site, hook, tmp_path):
    script = home.write("bin/sales.py", "raise KeyError('no ledger')")
    down = [
        {"url": site.serve(f"/{TOKEN}/feed", status=404) + f"?token={TOKEN}"},
        {"command": [sys.executable, str(script), TOKEN]},
        {"path": str(tmp_path / "private" / "stock.csv")},
    ]
    home.task(sources=[feed(home, "a"), *down], notify=[hook.channel])
    provider.script(say("All is well."))
    run = home.run()
    index = (home.root / "reports/brief/index.html").read_text()
    for read in (
        report(run),
        hook.received[0].json["message"],
        index,
        provider.requests[0].messages[0]["text"],
    ):
        for name in (site.url.removeprefix("http://"), "sales.py", "stock.csv"):
            assert f"{name} could not be read." in read
        assert not any(private in read for private in (TOKEN, str(tmp_path), "KeyError", "404", site.url))
    why = home.cli("why").out
    assert all(reason in why for reason in ("KeyError", "404", str(tmp_path)))


def test_a_source_that_works_shows_no_path_and_no_token_either(home, provider, site, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "may.txt").write_text("Notes.")
    site.serve("/status", "All is up.", content_type="text/plain")
    sources = [
        {"path": str(tmp_path / "*" / "*.txt")},
        {"command": [sys.executable, "-c", "print('Output.')", TOKEN]},
        {"url": site.serve(f"/status?api_key={TOKEN}", "All is up.", content_type="text/plain")},
    ]
    home.task(instruction=None, each="Sum it up.", sources=sources)
    provider.respond = lambda _: say("A summary.")
    run = home.run()
    assert (outcome(run), ">notes/may.txt<" in report(run)) == (("succeeded", None), True)
    assert str(tmp_path) not in report(run) and TOKEN not in report(run)


def test_a_feed_that_is_down_keeps_the_title_that_it_had(home, provider, site):
    address = site.serve("/feed", rss([{"title": "One", "link": "https://example.org/1"}]))
    home.task(sources=[{"url": address}, feed(home, "a")], only_new=False)
    provider.respond = lambda _: say("All is well.")
    home.run()
    site.serve("/feed", status=404)
    assert "A feed could not be read." in report(home.run())


@pytest.mark.parametrize("optional", [False, True])
def test_a_models_own_page_stays_as_written_and_its_mail_and_index_name_the_source(home, provider, optional):
    with Mailbox() as mailbox:
        sources = [feed(home, "a"), {"path": "gone.xml", "name": "Tides", "optional": optional}]
        home.task(sources=sources, tools=["file_write"], output="a.html", notify=[mailbox.channel])
        provider.script(write("a.html", PAGE), say("Done."))
        assert report(home.run()) == PAGE
    assert "Tides" in mailbox.messages[0].get_body(("html",)).get_content()
    assert "Tides" in (home.root / "reports/brief/index.html").read_text()


def test_the_index_keeps_each_reports_note_and_drops_that_of_a_replaced_one(home, provider):
    sources, index = (
        [feed(home, "a"), {"path": "b.txt", "name": "Tides & <winds>"}],
        home.root / "reports/brief/index.html",
    )
    provider.respond = lambda _: say("All is well.")
    for output in ("old.html", "new.html"):
        home.task(sources=sources, only_new=False, output=output)
        home.run()
    assert index.read_text().count("Tides &amp; &lt;winds&gt; could not be read.") == 2
    home.write("b.txt", "High water.")
    home.run()
    assert index.read_text().count("Tides &amp; &lt;winds&gt; could not be read.") == 1


def test_an_mcp_tool_that_failed_for_good_is_a_gap(home, provider):
    home.settings(mcp={"docs": {"command": sys.executable, "args": [MCP_SERVER]}})
    home.task(tools=["docs.*"])
    provider.script(calls(call("docs__refuse", {})), say("All is well."))
    run = home.run()
    assert (outcome(run), "docs.refuse failed" in run["message"]) == (("degraded", None), True)
    assert "docs could not be read." in report(run)

    provider.script(
        calls(call("docs__search", {})), calls(call("docs__search", {"query": "a"})), say("Well.")
    )
    assert outcome(home.run()) == ("succeeded", None)


def test_a_page_that_could_not_be_fetched_is_a_gap_unless_the_model_made_it_up(home, provider, site):
    gone = site.serve("/gone", status=404)
    home.task(instruction=f"Read {gone}", tools=["web_fetch"], allow_hosts=["127.0.0.1"])
    for link, status in ((gone, "degraded"), (site.serve("/guess", status=404), "succeeded")):
        provider.script(calls(call("web_fetch", {"url": link})), say("All is well."))
        assert home.run()["status"] == status
