"""`check` without `--online`, so no address here is contacted."""

import shlex

import pytest

from briefd.models.registry import built_in

URL = "http://127.0.0.1:9/v1"
PREFIXED_ID = """
[models.m]
id = "openai/some-model"
provider = "qwen"
api_type = "openai"
base_url = "http://127.0.0.1:9/v1"
context_window = 128000
max_tokens = 8192
cost_input = 1
cost_output = 2
"""


def slips(home):
    checked = home.json("check")
    assert checked["ok"]
    return [finding["message"] for finding in checked["findings"]]


def follow(home, message):
    for command in message[message.index("briefd models") :].split(" && "):
        assert home.cli(*shlex.split(command)[1:]).code == 0


def prices(cost_input, cost_output, **more):
    return {"cost_input": cost_input, "cost_output": cost_output, **more}


def test_a_routers_prefix_is_named_once_however_many_tasks_use_the_card(home):
    home.write("config/custom_models.toml", PREFIXED_ID)
    (unused,) = slips(home)
    assert "prefix (openai/), and is sent as it stands" in unused
    home.task("one", model="m")
    home.task("two", model="m")
    assert slips(home) == [unused]


@pytest.mark.parametrize(
    ("fields", "mended"),
    [
        ({"context_window": 8192, "max_tokens": 128_000}, {"context_window": 128_000, "max_tokens": 8192}),
        ({"base_url": f"{URL}/chat/completions"}, {"base_url": URL}),
        ({"base_url": f"{URL}/responses/"}, {"base_url": URL}),
        ({"base_url": f"{URL}/messages", "api_type": "anthropic"}, {"base_url": URL}),
        ({"base_url": f"{URL}/chat/completions?v=1&w=2"}, {"base_url": f"{URL}?v=1&w=2"}),
        ({"base_url": "http://localhost:11434"}, {"base_url": "http://localhost:11434/v1"}),
        (
            {"base_url": "https://generativelanguage.googleapis.com/v1beta"},
            {"base_url": "https://generativelanguage.googleapis.com/v1beta/openai/"},
        ),
        (prices(3e-6, 15e-6, cost_cached_input=3e-7), prices(3, 15, cost_cached_input=0.3)),
        (prices(15e-6, 120e-6), prices(15, 120)),
        (prices(3e-6, 15), prices(3, 15)),
        (prices(15, 75e-6), prices(15, 75)),
        (prices(0, 75e-6), prices(0, 75)),
        (prices(0.00015, 0.0006), prices(0.15, 0.6)),
        (prices(0.003, 0.015), prices(3, 15)),
        ({"price_tier": prices(4e-6, 15e-6, above=9)}, {"price_tier": prices(4, 15, above=9)}),
        ({"id": "ollama/qwen3:8b"}, {"id": "qwen3:8b"}),
        ({"id": "groq/openai/gpt-oss-120b", "provider": "groq"}, {"id": "openai/gpt-oss-120b"}),
        ({"id": "openrouter/anthropic/claude", "provider": "openrouter"}, {"id": "anthropic/claude"}),
        ({"id": "google/gemini-pro", "provider": "google", "base_url": None}, {"id": "gemini-pro"}),
    ],
)
def test_the_command_in_the_message_mends_the_slip(home, fields, mended):
    home.card("my card", **fields)
    (slip,) = slips(home)
    assert "custom_models.toml: [models.my card]: " in slip
    follow(home, slip)
    card = next(card for card in home.json("models") if card["key"] == "my card")
    assert {name: card[name] for name in mended} == mended
    assert slips(home) == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("max_tokens = 2_000_000", "is more than context_window"),
        ('provider = "groq"', "go to https://api.z.ai"),
    ],
)
def test_a_slip_in_an_override_is_mended_too(home, line, words):
    home.write("config/custom_models.toml", f"[models.glm]\n{line}\n")
    (slip,) = slips(home)
    assert words in slip
    follow(home, slip)
    assert slips(home) == []
    card = next(card for card in home.json("models") if card["key"] == "glm")
    assert ("groq" in card["base_url"]) is (card["api_key_env"] == "GROQ_API_KEY")


def test_no_command_is_given_that_would_save_a_masked_secret(home):
    home.card(base_url=f"{URL}/chat/completions?api-key=k3y0123456789abcdef")
    (slip,) = slips(home)
    assert slip.endswith("Mend it in that file.")


def test_a_slip_in_a_variable_is_traced_to_it(home):
    home.write(".env", f"SERVER={URL}/chat/completions\n")
    home.card(base_url="${SERVER}")
    (slip,) = slips(home)
    assert "Take it off SERVER in the home's .env file" in slip


@pytest.mark.parametrize(
    "fields",
    [
        {"id": "Qwen/Qwen3-8B"},
        {"id": "google/gemma-3-4b-it", "provider": "google"},
        {"id": "openai/gpt-oss-20b"},
        {"id": "groq/compound", "provider": "groq", "base_url": None},
        {"id": "openai/gpt-6", "base_url": "https://openrouter.ai/api/v1"},
        {"id": "openrouter/auto", "provider": "OpenRouter"},
        {"id": "deepseek/deepseek-r1", "provider": "LM Studio"},
        {"id": "anthropic/claude", "provider": "gateway"},
        {"id": "openai/weights", "api_type": "embedded"},
        {"context_window": 8192, "max_tokens": 8192},
        {"base_url": "http://127.0.0.1:9/messages/v1"},
        prices(0.01, 0.03, cost_cached_input=0.001),
    ],
)
def test_a_sound_card_draws_no_warning(home, fields):
    home.card(**fields)
    assert slips(home) == []


def test_copies_of_the_built_in_cards_draw_none(home):
    for key, card in built_in()["models"].items():
        home.card(f"my-{key}", **card)
    assert slips(home) == []


def test_a_built_in_card_may_be_given_a_small_window(home):
    home.write("config/custom_models.toml", "[models.glm]\ncontext_window = 32_000\n")
    assert slips(home) == []


def test_add_names_a_slip_at_once(home, provider):
    added = home.cli("models", "add", "m", "--base-url", f"{provider.url}/v1/chat/completions")
    assert "briefd adds that part itself" in added.err
