import pytest

from tests.run.shorthand import codes, last_told, outcome, report, verdicts
from tests.support.filler import words
from tests.support.provider import call, calls, say, write


@pytest.fixture(autouse=True)
def task(home):
    home.task(output="a.md", tools=["file_list"])


def cut(text):
    return say(text, finish="length")


@pytest.mark.parametrize(
    "rest",
    [
        [say("Three.")],
        [say("Two.\n\nThree.")],
        [say("One.\n\nTwo.\n\nThree.")],
        [cut("One.\n\nTw"), say("Three.")],
    ],
    ids=["goes on", "repeats the last", "starts again", "starts again and is cut sooner"],
)
def test_cut_text_goes_on_from_its_last_whole_paragraph(home, provider, rest):
    provider.script(cut("One.\n\nTwo.\n\nThr"), *rest)
    run = home.run()
    assert report(run) == "One.\n\nTwo.\n\nThree."
    assert codes(run) == ["output_truncated"] * len(rest)
    assert provider.requests[1].messages[1]["text"] == "One.\n\nTwo.\n\n"


@pytest.mark.parametrize("finish", [None, "content_filter"])
def test_text_that_broke_off_is_asked_for_again(home, provider, finish):
    provider.script(say("Half.\n\nOf it", finish=finish), say("Whole."))
    assert report(home.run()) == "Whole."
    assert "Give it again" in last_told(provider)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (cut("One.\n\nTw"), "output_truncated"),
        (say("One.", finish=None), "stream_interrupted"),
        (say("One.", finish="content_filter"), "content_filtered"),
        (say(" "), "no_report"),
    ],
)
def test_replies_that_get_nowhere_end_the_session(home, provider, reply, cause):
    provider.respond = lambda _: reply
    assert outcome(home.run()) == ("failed", cause)
    assert len(provider.requests) <= 4
    assert home.reports() == []


def test_a_card_may_say_that_its_server_omits_the_reason(home, provider):
    home.card(omits_finish_reason=True)
    provider.script(say("Whole.", finish=None))
    assert report(home.run()) == "Whole."


def test_narration_and_reasoning_never_become_the_report(home, provider):
    provider.script(
        calls(call("file_list", {}), text="Let me look."),
        say("<think>Hm.</think>The answer.", reasoning="Pondering."),
    )
    assert report(home.run()) == "The answer."


def test_cut_narration_is_flagged_and_does_not_end_the_session(home, provider):
    home.task(output="a.md", tools=["file_write"])
    provider.script(write("a.md", "One. "), cut("Next I wi"), write("a.md", "Two.", True), say("Done."))
    assert report(home.run()) == "One. Two."
    assert provider.requests[2].messages[-2]["text"] == "Next I wi [incomplete]"


def test_a_model_that_loops_is_followed_through_its_cut_and_asked_again(home, provider):
    home.card(max_tokens=2_000_000, context_window=8_000_000)
    first, second = "a\n\n" * 300_000, "b\n\n" * 300_000
    provider.script(cut(first), say(f"a\n\n{second}End."), say("The news."))
    assert report(home.run()) == "The news."
    assert "stuck in a loop" in provider.requests[2].messages[-1]["text"]


def test_markdown_that_takes_minutes_to_parse_holds_up_neither_the_timeout_nor_the_exit(home, provider):
    home.card(max_tokens=2_000_000, context_window=8_000_000)
    home.task(output="a.html", timeout="6s")
    provider.script(say(words(40_000).replace(" ", " <![CDATA[")))
    home.start("run", "brief").wait(60)
    assert outcome(home.runs()[0]) == ("failed", "timeout")


def test_arguments_nested_too_deeply_are_refused(home, provider):
    provider.script(calls(call("file_list", '{"path":' + "[" * 600 + "]" * 600 + "}")), say("Whole."))
    assert report(home.run()) == "Whole."
    assert verdicts(home) == [("refused", "malformed_arguments")]
