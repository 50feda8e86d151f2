"""How much a request asks for, how long it waits for a limit to clear, and how much of a reply is read."""

import time
from dataclasses import replace

import pytest

from briefd.models.backoff import backoff
from briefd.models.errors import Refusal, RefusalKind
from tests.run.shorthand import codes, feed, outcome, report
from tests.support.filler import words
from tests.support.provider import error, frames, say, stall, write


def delta(**parts):
    return {"choices": [{"index": 0, "delta": parts}]}


def unused(home, run):
    return [row for row in home.json("transcript", run["id"]) if row["kind"] == "discarded"]


def within_a_minutes_tokens(limit, answer):
    """Groq's rule: what is asked for counts, however little of it is used."""

    def respond(seen):
        requested = seen.input_tokens + seen.max_tokens
        message = f"Request too large on tokens per minute (TPM): Limit {limit}, Requested {requested}."
        return error(413, {"error": {"message": message}}) if requested > limit else answer(seen)

    return respond


def test_an_edited_brief_stays_within_a_small_allowance(home, provider):
    home.card(max_tokens=65_536)
    home.task(instruction=None, top=2, sources=[feed(home, "boats", "trains", "otters")])
    provider.respond = within_a_minutes_tokens(
        8000, lambda seen: say("1, 2" if "<headlines>" in seen.messages[0]["text"] else "It is calm today.")
    )
    run = home.run()
    assert (outcome(run), codes(run)) == (("succeeded", None), [])
    assert [seen.max_tokens for seen in provider.requests] == [1024] * 4


def test_a_whole_report_asks_for_what_the_allowance_leaves(home, provider):
    home.card(max_tokens=65_536)
    home.task()
    provider.respond = within_a_minutes_tokens(8000, lambda _: say("News."))
    run = home.run()
    assert outcome(run) == ("succeeded", None)
    assert provider.requests[-1].input_tokens + provider.requests[-1].max_tokens == 8000
    assert "models set" not in run["warnings"][0]["message"]


def test_an_input_past_the_allowance_is_not_put_down_to_haste(home, provider):
    home.task(instruction=words(4000))
    provider.respond = within_a_minutes_tokens(8000, lambda _: say("News."))
    assert outcome(home.run()) == ("failed", "rate_limit")
    assert "Give the task less input (max_items, max_age" in home.cli("why").out


@pytest.mark.parametrize("api_type", ["openai", "anthropic", "openai-responses"])
def test_a_reply_that_was_all_reasoning_gets_more_and_later_ones_start_there(home, provider, api_type):
    home.card(api_type=api_type, max_tokens=65_536, cost_input=0, cost_output=1)
    home.task(instruction=None, top=2, sources=[feed(home, "boats", "trains", "otters")])

    def respond(seen):
        is_the_choice = "<headlines>" in seen.messages[0]["text"]
        return say("3, 1" if is_the_choice else "It is calm today.", reasoning="hm" * 5000)

    provider.respond = respond
    run = home.run()
    asked = [seen.max_tokens for seen in provider.requests]
    assert (outcome(run), codes(run)) == (("succeeded", None), [])
    assert (asked[:3], asked[-1]) == ([1024, 4096, 16_384], 16_384)
    assert provider.requests[0].messages == provider.requests[2].messages
    assert len(unused(home, run)) == len(asked) - 4
    assert run["usage"]["output_tokens"] > sum(tokens for tokens in asked if tokens < 16_384) + 4 * 5000


def test_no_more_is_asked_for_than_the_card_allows(home, provider):
    home.card(max_tokens=2000)
    home.task(instruction=None, each="Sum it up.", sources=[feed(home, "boats")])
    provider.respond = lambda _: say("It is calm today.", reasoning="hm" * 5000)
    run = home.run()
    assert outcome(run) == ("failed", "output_truncated")
    assert [seen.max_tokens for seen in provider.requests] == [1024, 2000, 2000, 2000]
    assert "reasoning" in run["warnings"][0]["message"]
    assert "Think less" in provider.requests[-1].messages[-1]["text"]


def test_a_limit_of_one_minute_is_waited_out(home, provider):
    home.task()
    first_request = []

    def respond(_):
        first_request.append(time.monotonic())
        if time.monotonic() - first_request[0] < 60:
            return error(429, {"error": {"message": "Too many requests."}})
        return say("News.")

    provider.respond = respond
    assert outcome(home.run()) == ("succeeded", None)


@pytest.mark.parametrize(("stated", "least", "most"), [(None, 65, 95), (0.3, 57, 80), (0, 0, 1)])
def test_waits_for_a_rate_limit_add_up_to_about_a_minute_and_then_end(stated, least, most):
    refusal = Refusal(RefusalKind.RATE_LIMIT, "", retryable=True, retry_after=stated)
    waits = [backoff(refusal, failures, 600) for failures in range(1, 20)]
    assert least <= sum(filter(None, waits)) <= most


@pytest.mark.parametrize(
    "filler",
    [delta(content="word " * 200_000), delta(reasoning_content="hm" * 500_000), "x" * 1_000_000],
    ids=["text", "reasoning", "one endless line"],
)
def test_an_endless_reply_is_cut_off_and_the_fallback_takes_over(home, provider, filler):
    home.card(max_tokens=1000)
    home.card("spare")
    home.task(fallback_models=["spare"])
    provider.script(stall(filler), say("News."))
    run = home.run()
    assert (run["model"], "News." in report(run)) == ("spare", True)
    assert "more than 5 MB for a reply of at most 1,000 tokens" in home.cli("why", run["id"]).out
    assert all(len(row["detail"]) <= 200_000 for row in unused(home, run))


def test_an_endless_error_is_read_only_so_far(home, provider):
    home.task()
    provider.script(replace(stall("x" * 2_000_000), status=401))
    assert outcome(home.run()) == ("failed", "auth")


@pytest.mark.parametrize(
    ("streamed", "kept"),
    [
        (delta(content=words(30)), words(30)),
        (
            delta(tool_calls=[{"id": "a", "function": {"name": "file_write", "arguments": '{"path": "a'}}]),
            'Call to file_write: {"path": "a',
        ),
    ],
    ids=["text", "a call"],
)
@pytest.mark.parametrize("task", [{}, {"on_model_failure": "headlines"}], ids=["timeout", "silence"])
def test_what_was_streamed_before_a_timeout_is_in_the_transcript(home, provider, streamed, kept, task):
    home.task(timeout="6s", **task)
    provider.script(replace(stall(), content=stall(streamed).filler))
    run = home.run()
    assert outcome(run) == ("failed", "timeout")
    assert [row["detail"] for row in unused(home, run)] == [kept]


def test_a_short_answer_asks_for_more_than_the_cards_budget_for_thinking(home, provider):
    home.card(api_type="anthropic", extra_body={"thinking": {"type": "enabled", "budget_tokens": 2000}})
    home.task(instruction=None, each="Sum it up.", sources=[feed(home, "boats")])
    provider.script(say("It is calm today."))
    assert (outcome(home.run()), provider.requests[0].max_tokens) == (("succeeded", None), 3024)


def test_one_rambling_item_does_not_raise_what_the_others_ask_for(home, provider):
    home.task(instruction=None, top=2, sources=[feed(home, "boats", "trains")])
    provider.script(say("1, 2"))
    provider.respond = lambda seen: say(
        "x" * 99_000 if "About boats" in seen.messages[0]["text"] else "Calm."
    )
    home.run()
    assert provider.requests[-1].max_tokens == 1024


def test_a_cut_call_that_the_server_withholds_brings_the_advice_to_write_in_chunks(home, provider):
    home.task(tools=["file_write"], output="a.txt")
    provider.script(say("", finish="length"), write("a.txt", "News."), say("Done."))
    assert outcome(home.run()) == ("succeeded", None)
    assert "Write in chunks" in provider.requests[1].messages[-1]["text"]


def test_an_error_in_mid_stream_is_charged_for_what_had_come(home, provider):
    home.card(cost_input=0, cost_output=1000)
    home.task()
    provider.script(frames(delta(content="x" * 20), {"error": {"message": "Overloaded"}}), say("News"))
    assert home.run()["usage"]["cost"] == pytest.approx((10 + 2) / 1000)
