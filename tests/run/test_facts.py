"""A report's facts are held to what its run read: mended, marked or refused."""

import json
import re

import pytest

from tests.run.shorthand import BAD_KEY, codes, last_told, outcome, report
from tests.support.home import wait_for
from tests.support.inbox import Webhook
from tests.support.provider import call, calls, say, stall, write
from tests.support.site import article, rss

FERRY, BRIDGE = "https://harbour.example/ferry", "https://harbour.example/bridge"
ENTRIES = [
    {
        "title": "Ferry carries more people",
        "link": FERRY,
        "description": 'The ferry carried 6,760 people in May. "We will add a second boat," its captain said.',
    },
    {"title": "Old bridge closes for repairs", "link": BRIDGE, "description": "The work costs $1.2bn."},
]
TRUE = "The ferry carried 6,760 people in May."
UNTRUE = {
    "48,500": "The harbour employs 48,500 workers.",
    "7,670": "The ferry carried 7,670 people in May.",
    "We will never sail again": 'The captain said, "We will never sail again."',
}


def harbour(home, **keys):
    home.write("feed.xml", rss(ENTRIES))
    home.task(**{"sources": [{"path": "feed.xml", "name": "Harbour"}], **keys})


def marks(run):
    return re.findall(r'<mark class="unsupported"[^>]*>([^<]*)', report(run))


def page(body):
    return f"<html><head><style>p {{ width: 731px }}</style></head><body>{body}</body></html>"


def by_item(**answers):
    """Answers about an item by a word of its title."""

    def respond(seen):
        asked = seen.messages[0]["text"]
        if "<headlines>" in asked:
            return say("1\n2")
        word = "opening" if "lead today" in asked else "ferry" if "Ferry" in asked else "bridge"
        return say(answers.get(word, "Nothing to add."))

    return respond


def test_a_faithful_report_costs_no_second_request_and_shows_its_evidence(home, provider):
    harbour(home)
    provider.script(say('1. It carried 6,760 people: "we will add a second boat".\n2. 维修费用为12亿美元。'))
    run = home.run()
    assert (outcome(run), run["facts"]) == (("succeeded", None), {"checked": 3, "unsupported": 0})
    assert home.runs()[0]["facts"] == run["facts"]
    figure, quotation, translated = home.json("evidence", "brief")
    assert (figure["text"], figure["found"], figure["source"], figure["url"]) == (
        "6,760",
        True,
        "Harbour",
        FERRY,
    )
    assert TRUE in figure["passage"]
    assert (quotation["kind"], translated["url"]) == ("quotation", BRIDGE)
    assert "3 facts checked, 0 not found." in home.cli("evidence", "brief").out


@pytest.mark.parametrize("fact", UNTRUE)
def test_a_fact_that_was_not_read_is_named_and_mended(home, provider, fact):
    harbour(home)
    provider.script(
        say(UNTRUE[fact]), say(f"I apologize for the error. Here is the corrected report:\n\n{TRUE}")
    )
    run = home.run()
    assert (outcome(run), codes(run)) == (("succeeded", None), [])
    assert fact in last_told(provider)
    assert TRUE in report(run) and "apolog" not in report(run)


def test_a_mend_shows_the_nearest_passage(home, provider):
    harbour(home)
    provider.script(say(UNTRUE["7,670"]), say(TRUE))
    home.run()
    assert TRUE in last_told(provider)


@pytest.mark.parametrize("fact", UNTRUE)
def test_what_one_mend_leaves_is_published_marked_and_named(home, provider, fact):
    with Webhook() as hook:
        harbour(home, notify=[hook.channel])
        provider.respond = lambda _: say(f"{TRUE}\n\n{UNTRUE[fact]}")
        run = home.run()
    assert (outcome(run), codes(run), len(provider.requests)) == (("degraded", None), ["unsupported_fact"], 2)
    assert run["facts"] == {"checked": 2, "unsupported": 1}
    assert [mark.rstrip(".") for mark in marks(run)] == [fact]
    assert fact in run["message"] and fact in hook.received[0].json["message"].splitlines()[0]
    assert f"briefd evidence {run['id']}" in home.cli("why").out
    assert home.cli("evidence", "brief").out.startswith(f"not found: {fact}")


@pytest.mark.parametrize("mend", [BAD_KEY, say("I'm sorry, but I can't help with that."), say("")])
def test_a_mend_that_comes_to_nothing_does_not_cost_the_report(home, provider, mend):
    harbour(home)
    provider.respond = lambda seen: say(UNTRUE["48,500"]) if len(seen.messages) == 1 else mend
    run = home.run()
    assert (outcome(run), marks(run)) == (("degraded", None), ["48,500"])
    assert codes(run) == ["mend_failed", "unsupported_fact"]


def test_a_mend_of_facts_needs_no_step_and_no_try_of_the_other_checks(home, provider):
    harbour(home, max_steps=3, must_contain=["harbour"])
    provider.script(say("One."), say("Two."), say(UNTRUE["48,500"]))
    assert outcome(home.run()) == ("degraded", None)


def test_a_run_that_is_killed_during_the_mend_mends_only_once(home, provider):
    harbour(home)
    provider.script(say(UNTRUE["48,500"]), stall(), say("The harbour employs 7,670 workers."))
    process = home.start("run", "brief")
    wait_for(lambda: len(provider.requests) == 2)
    process.kill()
    process.wait()
    assert (marks(home.run()), len(provider.requests)) == (["7,670"], 3)


def test_strict_refuses_the_report_and_uses_up_nothing(home, provider):
    harbour(home, check_facts="strict")
    provider.script(say(UNTRUE["48,500"]), say(UNTRUE["48,500"]), say(TRUE))
    run = home.run()
    assert (outcome(run), run["facts"]["unsupported"], home.reports()) == (
        ("failed", "report_invalid"),
        1,
        [],
    )
    assert "48,500" in run["message"]
    assert outcome(home.run()) == ("succeeded", None)


@pytest.mark.parametrize("keys", [{"check_facts": False}, {"sources": None}])
def test_nothing_is_checked_when_it_is_turned_off_or_nothing_was_read(home, provider, keys):
    harbour(home, **keys)
    provider.script(say(UNTRUE["48,500"]))
    run = home.run()
    assert (outcome(run), run["facts"]) == (("succeeded", None), {"checked": 0, "unsupported": 0})
    assert "checked no fact" in home.cli("evidence", "brief").err


def test_another_value_of_check_facts_is_refused(home):
    harbour(home, check_facts="yes")
    assert 'write true, false or "strict"' in home.cli("run", "brief").err


def test_the_instruction_the_notes_and_the_date_count_as_read(home, provider):
    harbour(home, instruction="Compare with our goal of 9,125.", tools=["remember"], only_new=False)
    provider.script(calls(call("remember", {"notes": "April had 5,317."})), say(TRUE))
    year = home.run()["started_at"][:4]
    provider.script(say(f"In {year} the goal is 9,125, and April had 5,317."))
    assert home.run()["facts"] == {"checked": 3, "unsupported": 0}


def test_a_fetched_page_counts_as_read_and_the_models_own_file_does_not(home, provider, site):
    address = site.serve("/a", article("<p>The tunnel is 3,871 metres long.</p>"), content_type="text/html")
    tools = ["web_fetch", "file_write", "file_read"]
    home.task(instruction=f"Read {address}", tools=tools, allow_hosts=["127.0.0.1"], output="a.html")
    written = page("<p>It is 3,871 metres long.</p><p>It has 48,500 lamps.</p>")
    provider.script(calls(call("web_fetch", {"url": address})), write("a.html", written))
    provider.script(calls(call("file_read", {"path": "./a.html"})), say("Done."), say("Done."))
    run = home.run()
    assert (run["facts"], report(run)) == ({"checked": 2, "unsupported": 1}, written)
    assert "Not found in the sources: 48,500." in home.cli("report", "brief").err


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ("a.json", '[{"rank": 17, "people": 6760, "workers": 48500}]'),
        ("a.csv", "people,workers\n6760,48500\n"),
        ("a.xml", "<report><people>6760</people><workers>48500</workers></report>"),
    ],
)
def test_a_report_for_programs_is_checked_and_left_as_it_is(home, provider, output, text):
    harbour(home, output=output)
    provider.respond = lambda _: say(text)
    run = home.run()
    assert (run["facts"], report(run)) == ({"checked": 2, "unsupported": 1}, text)


def test_a_headline_under_anothers_link_is_corrected_by_code(home, provider):
    harbour(home)
    provider.script(say(f"- [**Ferry carries more people**]({BRIDGE})\n- [The works]({BRIDGE})"))
    run = home.run()
    assert outcome(run) == ("succeeded", None)
    assert re.findall(r'href="([^"]+)"', report(run)) == [FERRY, BRIDGE]


def test_a_wrong_link_in_the_models_own_page_goes_back_and_is_named(home, provider):
    harbour(home, tools=["file_write"], output="a.html")
    written = page(f'<a href="{BRIDGE}">Ferry carries more people</a>')
    provider.script(write("a.html", written), say("Done."), say("Done."))
    run = home.run()
    assert (outcome(run), report(run)) == (("degraded", None), written)
    assert FERRY in last_told(provider)
    assert "the link of “Ferry carries more people”" in run["message"]


PER_ITEM = pytest.mark.parametrize("keys", [{"each": "Sum it up."}, {"top": 5}], ids=["each", "top"])


@PER_ITEM
def test_a_summary_is_held_to_its_own_item(home, provider, keys):
    harbour(home, instruction=None, **keys)
    provider.respond = by_item(ferry=TRUE, bridge="The bridge carried 6,760 people.")
    run = home.run()
    assert (outcome(run), run["facts"]) == (("degraded", None), {"checked": 2, "unsupported": 1})
    assert marks(run) == ["6,760"] and TRUE in report(run)


@PER_ITEM
def test_strict_leaves_the_story_out_and_offers_it_again(home, provider, keys):
    harbour(home, instruction=None, check_facts="strict", **keys)
    provider.respond = by_item(ferry=TRUE, bridge=UNTRUE["48,500"])
    run = home.run()
    assert (outcome(run), "48,500" in run["message"]) == (("degraded", None), True)
    assert "48,500" not in report(run) and "1 item had to be left out" in report(run)

    assert outcome(home.run()) == ("failed", "report_invalid")
    provider.respond = by_item(bridge="It costs 1,200 million dollars.")
    again = report(home.run())
    assert "Old bridge" in again and "Ferry" not in again


def test_a_figure_that_a_summary_invented_is_no_source_for_the_report(home, provider):
    harbour(home, each="Sum it up.", output="a.md")
    provider.respond = lambda _: say(UNTRUE["48,500"])
    run = home.run()
    assert run["facts"] == {"checked": 1, "unsupported": 1}
    assert report(run).startswith("> Not found in the sources: 48,500.")


@pytest.mark.parametrize(("check", "opening"), [(True, UNTRUE["48,500"]), ("strict", None)])
def test_the_opening_lines_are_checked(home, provider, check, opening):
    harbour(home, instruction=None, top=5, output="a.json", check_facts=check)
    provider.respond = by_item(opening=UNTRUE["48,500"])
    run = home.run()
    assert (json.loads(report(run))["opening"], codes(run)) == (opening, ["unsupported_fact"])


@pytest.mark.parametrize(("output", "in_markdown"), [("notes", True), ("a.txt", True), ("a.csv", False)])
def test_markdown_is_asked_for_where_the_checks_expect_it(home, provider, output, in_markdown):
    harbour(home, output=output)
    provider.script(say(TRUE))
    home.run()
    assert ("in Markdown" in provider.requests[0].system) is in_markdown


def test_none_is_an_answer_about_an_item(home, provider):
    harbour(home, instruction=None, each="Which ships does it name?")
    provider.respond = lambda _: say("None.")
    assert (outcome(home.run()), len(provider.requests)) == (("succeeded", None), 2)


def test_but_no_summary_of_a_story_and_no_opening(home, provider):
    harbour(home, instruction=None, top=5, output="a.json")
    provider.respond = by_item(ferry=TRUE, bridge="N/A", opening="None.")
    run = home.run()
    brief = json.loads(report(run))
    assert (outcome(run), brief["opening"]) == (("degraded", None), None)
    assert [story["summary"] for story in brief["stories"]] == [TRUE, None]


def test_a_page_may_repeat_what_it_was_told_is_missing(home, provider):
    sources = [{"path": "feed.xml"}, {"path": "gone.xml", "name": "Fortune 500"}]
    harbour(home, tools=["file_write"], output="a.html", check_facts="strict", sources=sources)
    provider.script(write("a.html", page(f"{TRUE} Fortune 500 could not be read.")), say("Done."))
    assert home.run()["facts"] == {"checked": 2, "unsupported": 0}


def test_a_headline_may_lead_to_any_copy_of_its_story(home, provider):
    copy = "https://wire.example/ferry"
    home.write("wire.xml", rss([ENTRIES[0] | {"link": copy}]))
    sources = [{"path": "feed.xml"}, {"path": "wire.xml"}]
    harbour(home, top=2, tools=["file_write"], output="a.html", sources=sources)
    links = "".join(f'<p><a href="{link}">Ferry carries more people</a>' for link in (FERRY, copy))
    provider.respond = lambda seen: (
        say("1\n2")
        if "<headlines>" in seen.messages[0]["text"]
        else say("Done.")
        if seen.results
        else write("a.html", page(links))
    )
    assert outcome(home.run()) == ("succeeded", None)


def test_a_figure_that_was_marked_does_not_support_an_update(home, provider):
    harbour(home, top=2, instruction=None)
    provider.respond = by_item(ferry=f"{TRUE} {UNTRUE['48,500']}")
    assert marks(home.run()) == ["48,500"]
    update = {
        "title": "Ferry carries more people, and its captain resigns",
        "link": f"{FERRY}/2",
        "description": "The ferry carried 6,760 people in May. Its captain resigned after 23 complaints.",
    }
    home.write("feed.xml", rss([update]))
    assert marks(home.run()) == ["48,500"]
    assert any("<told>" in seen.messages[0]["text"] for seen in provider.requests)
