"""What a model answers to a mend of its facts never costs the reader the report."""

import pytest

from tests.run.shorthand import codes, feed, outcome, report
from tests.run.test_facts import ENTRIES, TRUE, UNTRUE, harbour, marks, page
from tests.support.provider import say, write
from tests.support.site import rss

REST = "The old bridge closes for repairs, and the harbour road will be busy while the work goes on."
NO_REPORTS = [
    "Done.",
    "SKIP",
    "You're right, that figure is not in the sources. I've removed it.",
    "I have corrected the figure to 6,760. The rest of the report is unchanged.",
    "已将数字更正为6,760，其余内容不变。",
]


def first_then(first, later):
    return lambda seen: say(first if len(seen.messages) == 1 else later)


@pytest.mark.parametrize("mend", [*NO_REPORTS, TRUE])
def test_a_remark_or_a_fragment_does_not_replace_the_report(home, provider, mend):
    harbour(home)
    provider.respond = first_then(f"{UNTRUE['7,670']}\n\n{REST}", mend)
    run = home.run()
    assert (codes(run), marks(run)) == (["mend_failed", "unsupported_fact"], ["7,670"])
    assert REST in report(run) and "Missing from" not in report(run)


@pytest.mark.parametrize("mend", NO_REPORTS)
def test_nor_the_answer_about_an_item(home, provider, mend):
    harbour(home, instruction=None, each="Sum it up.")
    home.write("feed.xml", rss(ENTRIES[:1]))
    provider.respond = first_then(UNTRUE["7,670"], mend)
    assert marks(home.run()) == ["7,670"]


def test_a_file_that_is_overwritten_with_a_fragment_is_asked_for_again(home, provider):
    harbour(home, tools=["file_write"], output="a.html")
    for body in (f"<p>{UNTRUE['7,670']}<p>{REST}", f"<p>{TRUE}", f"<p>{TRUE}<p>{REST}"):
        provider.script(write("a.html", page(body), append=False), say("Done."))
    run = home.run()
    assert (outcome(run), report(run)) == (("succeeded", None), page(f"<p>{TRUE}<p>{REST}"))


def test_a_word_on_the_change_is_left_out(home, provider):
    harbour(home, output="a.md")
    apology = (
        "You're right, I apologize. The correct figure is 6,760, not 7,670. Here is the corrected report:"
    )
    provider.respond = first_then(UNTRUE["7,670"], f"{apology}\n\n{TRUE}\n\nI have corrected the 7,670.")
    run = home.run()
    assert (outcome(run), report(run)) == (("succeeded", None), TRUE)


def test_a_mend_may_leave_the_sentence_out(home, provider):
    harbour(home, output="a.md")
    provider.respond = first_then(f"{UNTRUE['48,500']} The bridge closes.", "The bridge closes.")
    assert report(home.run()) == "The bridge closes."


@pytest.mark.parametrize(
    "first", [say("Half a", finish="length"), say("There are 77 boats.")], ids=["cut", "mend"]
)
def test_a_follow_up_that_the_model_copies_out_is_not_published(home, provider, first):
    home.task(sources=[feed(home, "boats")])
    provider.script(first)

    def respond(seen):
        return say(
            f"Boats sail. {seen.messages[-1]['text']}" if len(provider.requests) == 2 else "Boats sail."
        )

    provider.respond = respond
    run = home.run()
    assert (run["status"], len(provider.requests)) == ("succeeded", 3)
    assert "repeats what you were told" in provider.requests[-1].messages[-1]["text"]
