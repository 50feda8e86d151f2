"""Services that want reasoning back on the model's turns, and services that refuse it."""

import pytest

from briefd.models.card import Card
from briefd.models.providers.services import Service, service_of
from tests.run.shorthand import codes, outcome
from tests.support.provider import call, calls, error, say

LIST = call("file_list", {})


@pytest.fixture(autouse=True)
def task(home):
    home.task(tools=["file_list"])


def turns(provider):
    return [message for message in provider.requests[-1].body["messages"] if message["role"] == "assistant"]


def reasoning(provider):
    return [turn.get("reasoning_content") for turn in turns(provider)]


@pytest.mark.parametrize("service", ["DeepSeek", "Kimi"])
@pytest.mark.parametrize("is_named", [True, False], ids=["named", "behind a gateway"])
def test_a_turn_without_reasoning_gets_a_placeholder(home, provider, service, is_named):
    home.card(provider=service if is_named else None)
    provider.acts_as = service.lower()
    provider.script(calls(LIST, reasoning="Hm."), calls(LIST), calls(LIST), say("The news."))
    run = home.run()
    assert (run["status"], codes(run), reasoning(provider)) == ("succeeded", [], ["Hm.", " ", " "])
    assert len(provider.rejected) == (0 if is_named else 1)


def test_deepseek_gets_a_placeholder_on_a_turn_without_calls_too(home, provider):
    home.card(provider="DeepSeek")
    provider.acts_as = "deepseek"
    provider.script(say("First.\n\nSeco", finish="length"), say("Second."))
    assert (home.run()["cause"], provider.rejected, reasoning(provider)) == (None, [], [" "])


def test_other_servers_get_no_placeholder(home, provider):
    provider.script(calls(LIST), say("The news."))
    home.run()
    assert reasoning(provider) == [None]


@pytest.mark.parametrize(
    ("service", "named"),
    [("groq", "Groq"), ("mistral", "Mistral"), ("groq", None), ("mistral", None), ("cerebras", "DeepSeek")],
)
def test_reasoning_is_left_out_where_it_is_refused(home, provider, service, named):
    home.card(provider=named)
    provider.acts_as = service
    provider.script(calls(LIST, reasoning="Hm."), calls(LIST), say("The news."))
    run = home.run()
    assert (run["status"], reasoning(provider)) == ("succeeded", [None, None])
    assert codes(run) == ([] if named == service.title() else ["card_corrected"])


def test_gemini_gets_a_stand_in_for_a_missing_signature(home, provider):
    provider.acts_as = "gemini"
    provider.script(calls(LIST, LIST), calls(LIST), say("The news."))
    assert (home.run()["status"], len(provider.rejected)) == ("succeeded", 1)
    first, second = turns(provider)[0]["tool_calls"]
    assert first["extra_content"] == {"google": {"thought_signature": "skip_thought_signature_validator"}}
    assert "extra_content" not in second


def test_a_placeholder_that_does_not_help_is_tried_once(home, provider):
    provider.script(calls(LIST))
    provider.respond = lambda _: error(400, {"error": {"message": "reasoning_content is missing"}})
    run = home.run()
    assert (outcome(run), len(provider.requests)) == (("failed", "provider_error"), 3)
    assert "turn thinking off" in run["message"]


def test_a_card_that_omits_what_is_wanted_is_told_so(home, provider):
    home.card(omit=["reasoning_content"])
    provider.acts_as = "kimi"
    provider.script(calls(LIST, reasoning="Hm."))
    assert 'Remove "reasoning_content" from the card\'s omit list' in home.run()["message"]


def test_the_address_says_more_than_the_provider():
    card = Card(key="mine", id="m", provider="Kimi", base_url="https://api.groq.com/openai/v1")
    assert service_of(card) is Service.GROQ
