"""What a model is told."""

import pytest

from tests.run.shorthand import PAGE, feed, last_told, report
from tests.support.provider import say, write


@pytest.mark.parametrize(
    ("card", "one_call", "chunks"),
    [
        ({"max_tokens": 64_000}, True, False),
        ({"max_tokens": 8192}, True, True),
        ({"max_tokens": 4096}, False, True),
        ({"max_tokens": 64_000, "context_window": 12_000}, False, True),
    ],
)
def test_chunks_are_asked_for_only_where_the_budget_needs_them(home, provider, card, one_call, chunks):
    home.card(**card)
    home.task(instruction="Write. " * 2200, tools=["file_write"], output="a.html")
    provider.script(write("a.html", PAGE), say("Done."))
    home.run()
    system = provider.requests[0].system
    assert ("one file_write call" in system, "append=true" in system) == (one_call, chunks)


def test_after_a_cut_chunks_are_asked_for_whatever_the_budget(home, provider):
    home.card(max_tokens=64_000)
    home.task(tools=["file_write"], output="a.html")
    provider.script(say("Let me think", finish="length"), write("a.html", PAGE), say("Done."))
    home.run()
    assert "chunks of at most 3000 characters" in provider.requests[1].messages[-1]["text"]


def test_each_gets_the_date_and_is_told_that_nobody_answers(home, provider):
    home.task(instruction=None, each="Sum it up.", sources=[feed(home, "a")])
    provider.script(say("A summary."))
    today = home.run()["report"].rpartition("/")[2].removesuffix(".html")
    assert today in provider.requests[0].system and "nobody can answer" in provider.requests[0].system


@pytest.mark.parametrize("opening", ["# Harbour news", "## Harbour news", "**harbour news**"])
def test_the_pages_title_is_told_and_never_doubled(home, provider, opening):
    home.task(description="Harbour news")
    provider.script(say(f"{opening}\n\nThe ferry leaves."))
    body = report(home.run()).partition("<body>")[2]
    assert 'already shows the title "Harbour news"' in provider.requests[0].system
    assert body.lower().count("harbour news") == 1


def test_a_mend_asks_for_the_report_alone(home, provider):
    home.task(must_contain=["ferry"])
    provider.script(say("A boat."), say("A ferry."))
    home.run()
    assert "nothing else: no apology" in last_told(provider)


def test_a_shortened_item_says_so(home, provider):
    home.card(context_window=6000, max_tokens=1000)
    home.write("long.txt", "The ferry leaves. " * 3000)
    home.task(sources=[{"path": "long.txt"}])
    provider.script(say("It leaves."))
    home.run()
    assert "[shortened] […]\n</item>" in last_told(provider)
