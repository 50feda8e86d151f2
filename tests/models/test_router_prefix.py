import threading

import pytest

from tests.support.provider import error, say

UNKNOWN = error(404, {"error": {"message": "The model does not exist", "code": "model_not_found"}})


def knowing(model):
    return lambda seen: say("The harbour is calm today.") if seen.body["model"] == model else UNKNOWN


def ids_sent(provider):
    return [seen.body["model"] for seen in provider.requests]


@pytest.fixture(autouse=True)
def task(home):
    home.task()


@pytest.mark.parametrize(
    ("written", "real", "api_type"),
    [
        ("openai/qwen-max", "qwen-max", "openai"),
        ("anthropic/claude", "claude", "anthropic"),
        ("openrouter/anthropic/claude", "anthropic/claude", "openai"),
    ],
)
def test_a_run_takes_off_a_prefix_that_the_server_does_not_know(home, provider, written, real, api_type):
    home.card(id=written, api_type=api_type)
    provider.respond = knowing(real)
    run = home.run()
    assert run["status"] == "succeeded"
    assert ids_sent(provider) == [written, real]
    (warning,) = run["warnings"]
    assert warning["code"] == "card_corrected"
    assert f"briefd models set scripted id {real}" in warning["message"]


def test_a_prefix_that_the_server_knows_stays(home, provider):
    home.card(id="openai/qwen-max")
    provider.respond = knowing("openai/qwen-max")
    run = home.run()
    assert (run["status"], run["warnings"]) == ("succeeded", [])


@pytest.mark.parametrize(
    ("fields", "sent"),
    [
        ({"id": "openai/openai/m"}, ["openai/openai/m", "openai/m"]),
        ({"id": "Qwen/Qwen3-8B"}, ["Qwen/Qwen3-8B"]),
        ({"id": "openai/m", "provider": "OpenRouter"}, ["openai/m"]),
        ({"id": "openai/gpt-oss-120b", "provider": "Groq"}, ["openai/gpt-oss-120b"]),
    ],
)
def test_no_more_than_a_routers_prefix_is_taken_off(home, provider, fields, sent):
    home.card(**fields)
    provider.respond = knowing("none")
    assert home.run()["cause"] == "unknown_model"
    assert ids_sent(provider) == sent


def test_a_probe_finds_the_listing_under_the_real_id(home, provider):
    home.card(id="ollama/m")
    provider.respond = knowing("m")
    provider.listing = {"data": [{"id": "m", "context_window": 32_000, "max_completion_tokens": 2000}]}
    found = home.json("models", "probe", "scripted")
    assert (found["context_window"], found["max_tokens"]) == (32_000, 2000)
    assert "briefd models set scripted id m" in found["notes"][0]


@pytest.mark.parametrize(("real", "works"), [("m", True), ("other", False)])
def test_an_online_check_tries_the_id_that_it_suggests(home, provider, real, works):
    home.card(id="gemini/m")
    provider.respond = knowing(real)
    checked = home.json("check", "--online")
    assert ids_sent(provider) == ["gemini/m", "m"]
    assert checked["ok"] is works
    assert any("If that works" in finding["message"] for finding in checked["findings"]) is works


def test_a_failure_names_both_ids(home, provider):
    home.card(id="openai/m")
    provider.respond = knowing("none")
    assert 'neither the card\'s id "openai/m" nor "m"' in home.run()["message"]


def test_geminis_refusal_of_a_slash_is_understood(home, provider):
    home.card(id="gemini/m")
    said = "* GenerateContentRequest.model: unexpected model name format"
    provider.script(error(400, [{"error": {"message": said, "status": "INVALID_ARGUMENT"}}]))
    provider.respond = knowing("m")
    assert home.run()["status"] == "succeeded"


def test_requests_that_were_refused_together_are_all_sent_again(home, provider):
    home.card(id="openai/m")
    sources = [{"path": str(home.write(f"{name}.txt", f"News of the {name}."))} for name in ("port", "bay")]
    home.task(each="Sum it up.", instruction=None, sources=sources)
    both_sent = threading.Barrier(2, timeout=20)

    def respond(seen):
        if seen.body["model"] != "m":
            both_sent.wait()
        return knowing("m")(seen)

    provider.respond = respond
    assert home.run()["status"] == "succeeded"
