import os
import pty
import tomllib
from contextlib import closing

import pytest

from briefd.config.home import Home
from briefd.models.probe.listing import limits_in
from briefd.models.rates import measured_rate
from briefd.models.registry import load_registry
from briefd.store.opening import open_database
from tests.support.provider import error, say
from tests.support.real_model import real_model_url


def refuse(message, status=400):
    return error(status, {"error": {"message": message}})


def limited(output=10**9, prompt=10**9, message="Invalid request"):
    return lambda seen: (
        refuse(message) if seen.max_tokens > output or seen.input_tokens > prompt else say("OK")
    )


def probe(home, *flags):
    return home.json("models", "probe", "scripted", *flags)


def limits(found):
    return found["context_window"], found["max_tokens"]


def saved_card(home):
    return tomllib.loads((home.root / "config/custom_models.toml").read_text())["models"]["scripted"]


@pytest.mark.parametrize(
    ("page", "window", "output"),
    [
        ({"data": [{"id": "m", "max_input_tokens": 9, "max_tokens": 3}]}, 9, 3),
        ({"data": [{"id": "m", "context_length": 9, "top_provider": {"max_completion_tokens": 3}}]}, 9, 3),
        ({"data": [{"id": "other", "max_model_len": 5}, {"id": "m", "max_model_len": 9}]}, 9, None),
        ({"data": [{"id": "m", "meta": {"n_ctx": 9, "n_ctx_train": 99}}]}, 9, None),
        ({"default_generation_settings": {"n_ctx": 9}}, 9, None),
        ({"models": [{"name": "m:latest", "context_length": 9}]}, 9, None),
        ({"models": [{"key": "m", "loaded_instances": [{"config": {"context_length": 9}}]}]}, 9, None),
        ({"models": [{"key": "m", "max_context_length": 99, "loaded_instances": []}]}, None, None),
        ({"data": [7, {"id": "m", "context_length": True, "max_tokens": -1}]}, None, None),
        ("nonsense", None, None),
    ],
)
def test_listings_are_read_in_every_dialect(page, window, output):
    found = limits_in(page, "m")
    assert (found.get("context_window"), found.get("max_tokens")) == (window, output)


def test_a_full_listing_leaves_only_the_rate_to_measure(home, provider):
    provider.listing = {"data": [{"id": "scripted", "context_window": 32_000, "max_completion_tokens": 2000}]}
    provider.chars_per_token = 4
    provider.script(say("OK"))
    found = probe(home)
    assert (limits(found), found["tokens_per_char"]) == ((32_000, 2000), 0.25)
    assert len(provider.requests) == 1
    assert saved_card(home)["max_tokens"] == found["card"]["max_tokens"] == 8192


@pytest.mark.parametrize("api_type", ["openai", "openai-responses", "anthropic"])
def test_limits_that_the_server_states_are_taken(home, provider, api_type):
    home.card(api_type=api_type)
    provider.window = 16_000
    provider.respond = limited(3000, message="max_tokens must be at most 3000")
    assert limits(probe(home)) == (16_000, 3000)
    assert len(provider.requests) == 3


def test_limits_that_the_server_only_enforces_are_found_by_steps(home, provider):
    provider.respond = limited(output=5000, prompt=30_000)
    found = probe(home)
    assert found["max_tokens"] == 5000
    assert 29_700 <= found["context_window"] <= 30_000
    assert found["methods"]["context_window"] == "steps"


def test_a_window_that_bounds_the_output_is_not_taken_for_an_output_limit(home, provider):
    provider.respond = lambda seen: (
        refuse("Invalid request") if seen.input_tokens + seen.max_tokens > 9000 else say("OK")
    )
    assert limits(probe(home)) == (9000, None)


def test_a_server_that_accepts_anything_proves_nothing(home, provider):
    provider.respond = lambda seen: say("OK", usage=None)
    before = saved_card(home)
    found = probe(home, "--write")
    assert (limits(found), found["tokens_per_char"], found["saved"]) == ((None, None), None, [])
    assert saved_card(home) == before


def test_a_server_that_drops_part_of_the_prompt_is_named(home, provider):
    provider.respond = lambda seen: say("OK", usage=(min(seen.input_tokens, 4096), 1))
    found = probe(home)
    assert found["context_window"] is None
    assert "counted 4,096" in found["notes"][-1]


def test_a_gateways_limit_on_bytes_is_not_taken_for_the_window(home, provider):
    provider.respond = lambda seen: (
        refuse("Payload Too Large", 413) if seen.input_tokens > 9000 else say("OK")
    )
    assert probe(home)["context_window"] is None


@pytest.mark.parametrize("price", [3, None])
def test_more_than_a_few_cents_are_spent_only_with_yes(home, provider, price):
    home.card(cost_input=price, cost_output=price)
    provider.respond = limited(prompt=200_000, message="prompt is too long: 300000 tokens > 200000 maximum")
    found = probe(home)
    assert found["context_window"] is None
    assert "--yes" in found["notes"][-1]
    assert sum(seen.input_tokens for seen in provider.requests) * (price or 2) / 1e6 <= 0.05
    assert probe(home, "--yes")["context_window"] == 200_000


@pytest.mark.parametrize(("answer", "measured"), [(b"y\n", True), (b"n\n", False)])
def test_a_terminal_is_asked_before_money_is_spent(home, provider, answer, measured):
    home.card(cost_input=3, cost_output=3)
    provider.respond = limited(prompt=19_000, message="prompt is too long: 20000 tokens > 19000 maximum")
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal) as stdin:
        keys.write(answer)
        assert home.start("models", "probe", "scripted", stdin=stdin).wait() == 0
    assert "may cost up to $" in home.output
    assert ("19000" in home.output) is measured


def test_write_saves_the_limits_and_the_rate(home, provider):
    provider.window, provider.chars_per_token = 16_000, 4
    provider.respond = limited(3000, message="max_tokens must be at most 3000")
    shown = home.cli("models", "probe", "scripted", "--write")
    assert ["max_tokens", "8192", "3000", "stated"] in [line.split() for line in shown.out.splitlines()]
    assert limits(saved_card(home)) == (16_000, 3000)
    opened = Home(home.root)
    with closing(open_database(opened)) as db:
        assert measured_rate(db, load_registry(opened.cards_file).card("scripted")) == 0.25


def test_a_throttle_and_an_unsupported_parameter_do_not_end_the_probe(home, provider):
    provider.window = 16_000
    provider.script(
        error(429, {"error": {"message": "Slow down"}}, {"Retry-After": "0"}),
        refuse("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    )
    provider.respond = limited()
    assert limits(probe(home)) == (16_000, None)
    assert "max_completion_tokens" in provider.requests[-1].body


def test_a_card_that_does_not_work_fails_with_the_cause(home, provider):
    provider.script(refuse("Invalid API key", 401))
    outcome = home.cli("models", "probe", "scripted")
    assert (outcome.code, outcome.out) == (1, "")
    assert "refused access" in outcome.err


@pytest.mark.parametrize(("api_type", "path"), [("openai", "/v1"), ("anthropic", "")])
def test_a_real_servers_window_is_found(home, api_type, path):
    home.card(id="smol", api_type=api_type, base_url=real_model_url() + path)
    found = probe(home)
    assert limits(found) == (4096, None)
    assert 0.15 < found["tokens_per_char"] < 0.35
