"""A model that is silent leaves time for what comes after it. One that is writing does not have to."""

import pytest

from tests.run.shorthand import codes, feed, outcome, report
from tests.support.provider import error, say, stall, trickle


@pytest.fixture(autouse=True)
def warm(home, provider):
    """Loading the libraries would take much of these short timeouts."""
    home.task("warm-up", sources=[feed(home, "a")], top=1)
    provider.respond = lambda seen: say("Warm.")
    home.run("warm-up")
    provider.requests.clear()


def delta(**parts):
    return {"choices": [{"delta": parts}]}


@pytest.mark.parametrize(
    ("api_type", "keep_alive"),
    [
        ("openai", ""),
        ("openai", ": keep-alive\n\n"),
        ("openai", "\n"),
        ("openai", delta(role="assistant", content="")),
        ("anthropic", {"type": "ping"}),
        ("openai-responses", {"type": "response.in_progress", "response": {}}),
    ],
)
def test_the_fallback_takes_over_from_a_model_that_sends_no_output(home, provider, api_type, keep_alive):
    home.card(api_type=api_type)
    home.card("spare")
    home.task(fallback_models=["spare"], timeout="8s")
    provider.script(stall(keep_alive), say("The news."))

    run = home.run()

    assert (outcome(run), run["model"], codes(run)) == (("succeeded", None), "spare", ["model_fallback"])


@pytest.mark.parametrize("part", ["content", "reasoning_content", "reasoning"])
def test_a_slow_model_keeps_its_turn_while_it_writes_or_thinks(home, provider, part):
    home.card("spare")
    home.card("last")
    home.task(fallback_models=["spare", "last"], timeout="12s", output="{date}.txt")
    ending = {"choices": [{"delta": {"content": "The end."}, "finish_reason": "stop"}]}
    provider.script(trickle(delta(**{part: "a"}), 5, ending))

    assert (home.run()["model"], len(provider.requests)) == ("scripted", 1)


@pytest.mark.parametrize("kind", [{"each": "Summarise."}, {"top": 9}, {"instruction": "Write."}])
def test_each_silent_model_is_asked_and_then_the_headlines_go_out(home, provider, kind):
    home.card("spare")
    keys = {"instruction": None, "fallback_models": ["spare"], "on_model_failure": "headlines"} | kind
    home.task(sources=[feed(home, *"abcdefgh")], timeout="10s", **keys)
    provider.respond = lambda seen: stall()

    run = home.run()

    assert outcome(run) == ("degraded", "timeout")
    assert "Story a" in report(run)
    assert {seen.body["model"] for seen in provider.requests} == {"scripted", "spare"}


def test_one_stalled_item_costs_that_item_only(home, provider):
    home.task(instruction=None, each="Summarise.", sources=[feed(home, *"abcdef")], timeout="10s")
    provider.respond = lambda seen: stall() if "Story f" in seen.messages[-1]["text"] else say("In short.")

    run = home.run()

    assert (outcome(run), report(run).count("In short.")) == (("degraded", None), 5)


def test_a_wait_that_would_leave_the_fallback_no_time_is_not_sat_out(home, provider):
    home.card("spare")
    home.task(fallback_models=["spare"], timeout="10m")
    provider.script(
        error(429, {"error": {"message": "Slow down."}}, {"retry-after": "500"}), say("The news.")
    )

    assert home.run()["model"] == "spare"
