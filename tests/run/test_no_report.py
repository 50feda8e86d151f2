"""What is no report is not published, and what surrounds a report is removed."""

import pytest

from tests.run.shorthand import feed, outcome, report
from tests.support.provider import say, write

NO_REPORTS = [
    '<tool_call>\n{"name": "nothing_new", "arguments": {"reason": "no ferry news"}}\n</tool_call>',
    "NO_REPLY",
    "I'm sorry, but I can't help with that request.",
    '<item source="Harbour" title="Ferry" url="https://example.org/a">\nIt leaves at six.\n</item>',
    "The ferry leaves the harbour.\n" * 40,
    "<h1>Harbour</h1>\n<p>The ferry leaves.</p>",
]


@pytest.mark.parametrize(
    "keys", [{}, {"instruction": None, "each": "Sum it up."}, {"instruction": None, "top": 3}]
)
@pytest.mark.parametrize("answer", NO_REPORTS, ids=range(len(NO_REPORTS)))
def test_it_is_not_published_and_uses_up_no_item(home, provider, answer, keys):
    home.card(tags=["weak"])
    home.task(sources=[feed(home, "a")], **keys)
    provider.respond = lambda _: say(answer)
    assert (outcome(home.run()), home.reports()) == (("failed", "report_invalid"), [])
    provider.respond = lambda _: say("The ferry leaves.")
    assert outcome(home.run()) == ("succeeded", None)


def test_a_refusal_in_a_page_is_no_report_either(home, provider):
    home.task(tools=["file_write"], output="a.html")
    provider.script(write("a.html", f"<html><body><p>{NO_REPORTS[2]}</p></body></html>"), *[say("Done.")] * 3)
    assert outcome(home.run()) == ("failed", "report_invalid")


@pytest.mark.parametrize(
    "around",
    [
        "```markdown\n{}\n```",
        "Sure! Here is the report you asked for:\n\n{}\n\nLet me know if you would like any changes!",
    ],
)
def test_a_fence_and_remarks_are_removed_without_a_second_request(home, provider, around):
    text = "# Harbour\n\n- **Ferry**: [it leaves](https://example.org/a)"
    home.task(sources=[feed(home, "a")], output="a.md")
    provider.script(say(around.format(text)))
    assert report(home.run()).strip() == text
