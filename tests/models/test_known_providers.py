"""These cards have real addresses, so they are only loaded and listed."""

import tomllib

import pytest

from briefd.models.registry import built_in

GEMINI = "https://generativelanguage.googleapis.com/v1beta/openai/"
GROQ = "https://api.groq.com/openai/v1"
MINE = "http://127.0.0.1:9/v1"
WITHOUT_ADDRESS = """
[models.m]
id = "some-model"
provider = "openai"
api_type = "openai"
api_key_env = "OPENAI_API_KEY"
context_window = 128000
max_tokens = 8192
cost_input = 1
cost_output = 2
"""


def listed(home, key="m"):
    return next(card for card in home.json("models") if card["key"] == key)


def reached(card):
    return card["api_type"], card["base_url"], card["api_key_env"]


def saved(home):
    return tomllib.loads((home.root / "config/custom_models.toml").read_text())["models"]["m"]


def test_a_card_without_an_address_loads_and_says_where_it_got_one(home):
    home.write("config/custom_models.toml", WITHOUT_ADDRESS)
    card = listed(home)
    assert reached(card) == ("openai", "https://api.openai.com/v1", "OPENAI_API_KEY")
    assert card["max_tokens_field"] == "max_completion_tokens"
    assert reached(card["origins"]) == ("custom", "provider", "custom")
    assert home.json("check")["findings"] == []


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"provider": "GROQ"}, ("openai", GROQ, "GROQ_API_KEY")),
        ({"provider": "groq", "base_url": " "}, ("openai", GROQ, "GROQ_API_KEY")),
        ({"provider": "groq", "api_key_env": "OTHER"}, ("openai", GROQ, "OTHER")),
        ({"provider": "groq", "api_key_env": ""}, ("openai", GROQ, None)),
        ({"provider": "LM Studio"}, ("openai", "http://localhost:1234/v1", None)),
        ({"provider": "Google"}, ("openai", GEMINI, "GEMINI_API_KEY")),
        ({"api_type": "google"}, ("openai", GEMINI, "GEMINI_API_KEY")),
        ({"api_type": "google", "base_url": GEMINI.removesuffix("openai/")}, ("openai", GEMINI, None)),
        ({"api_type": "google", "base_url": MINE}, ("openai", MINE, None)),
        ({"api_type": "anthropic"}, ("anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY")),
        ({"provider": "anthropic"}, ("anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY")),
        (
            {"provider": "Z.ai", "api_type": "anthropic"},
            ("anthropic", "https://api.z.ai/api/anthropic", "ZAI_API_KEY"),
        ),
        ({"provider": "anthropic", "base_url": MINE}, ("openai", MINE, None)),
        ({"provider": "qwen", "api_type": "embedded"}, ("embedded", None, None)),
    ],
)
def test_what_a_card_leaves_out_follows_from_its_provider(home, fields, expected):
    home.card("m", **{"base_url": None} | fields)
    assert reached(listed(home)) == expected


def test_the_built_in_cards_agree_with_their_providers(home):
    remote = {key: card for key, card in built_in()["models"].items() if "base_url" in card}
    for key, card in remote.items():
        home.card(f"my-{key}", base_url=None, provider=card["provider"], api_type=card["api_type"])
    cards = {card["key"]: card for card in home.json("models")}
    assert [reached(cards[f"my-{key}"]) for key in remote] == list(map(reached, remote.values()))


def test_a_providers_key_is_not_sent_to_an_address_of_ones_own(home, provider):
    home.write(".env", "OPENAI_API_KEY=sk-0123456789abcdef\n")
    home.card(provider="openai")
    home.task()
    home.run()
    assert "Authorization" not in provider.requests[0].headers


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "as provider: anthropic, cerebras,"),
        ({"provider": "mistrall"}, 'Did you mean "mistral"?'),
        ({"provider": "bedrock", "api_type": "anthropic"}, '"bedrock". Give the address'),
        ({"provider": "groq", "api_type": "anthropic"}, 'none is known for groq with api_type = "anthropic"'),
        ({"provider": ["groq"], "api_type": ["google"]}, "write text in quotes"),
    ],
)
def test_an_address_is_never_guessed(home, fields, words):
    home.card("m", base_url=None, **fields)
    assert words in listed(home)["problem"]


def test_an_override_keeps_the_built_in_address(home):
    home.write("config/custom_models.toml", '[models.gpt-sol]\nprovider = "groq"\nbase_url = ""\n')
    card = listed(home, "gpt-sol")
    assert reached(card) == ("openai-responses", "https://api.openai.com/v1", "OPENAI_API_KEY")
    assert set(reached(card["origins"])) == {"built-in"}


def test_edits_save_only_what_was_typed(home):
    assert home.cli("models", "add", "m", "--provider", "groq").code == 0
    assert listed(home)["base_url"] == GROQ
    home.cli("models", "set", "m", "provider", "google")
    home.cli("models", "set", "m", "api_type", "google")
    assert saved(home) == {"id": "m", "provider": "google", "api_type": "google"}
    assert reached(listed(home)) == ("openai", GEMINI, "GEMINI_API_KEY")
    home.cli("models", "set", "m", "base_url", MINE)
    assert reached(listed(home)) == ("openai", MINE, None)
    home.cli("models", "set", "m", "base_url", "")
    assert listed(home)["base_url"] == GEMINI


@pytest.mark.parametrize(
    ("fields", "advice"),
    [
        ({"provider": "openai", "api_key_env": "DASHSCOPE_API_KEY"}, 'set provider = "qwen"'),
        ({"api_type": "anthropic", "api_key_env": "MINIMAX_API_KEY"}, 'set provider = "minimax"'),
        ({"api_type": "anthropic", "api_key_env": "GATEWAY_KEY"}, "Give the address"),
    ],
)
def test_a_key_that_may_be_anothers_goes_to_no_guessed_address(home, fields, advice):
    home.card("m", base_url=None, **fields)
    assert advice in next(card for card in home.json("models") if card["key"] == "m")["problem"]


def test_an_address_of_ones_own_keeps_the_providers_dialect(home, provider):
    home.card("m", base_url=None, provider="anthropic")
    home.cli("models", "set", "m", "base_url", provider.url)
    card = next(card for card in home.json("models") if card["key"] == "m")
    assert (card["api_type"], card["api_key_env"]) == ("anthropic", None)
