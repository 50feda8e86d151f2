import re
from pathlib import Path

import pytest

from briefd.core.errors import ConfigError
from briefd.models.prices import prices
from briefd.models.registry import built_in, load_registry

CARD = '[models.mine]\nid = "m"\nbase_url = "http://localhost/v1"\n'
STARTER = Path(__file__).parents[2] / "config" / "custom_models.toml"


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (file := tmp_path / "cards.toml").write_text(text)
        return load_registry(file)

    return loaded


@pytest.mark.parametrize("key", built_in()["models"])
def test_every_built_in_card_has_its_limits_and_prices(tmp_path, key):
    card = load_registry(tmp_path / "absent.toml").card(key)
    assert card.max_tokens < card.context_window
    assert prices(card)
    assert card.api_type == "embedded" or 0 < card.cost_cached_input < card.cost_input


def test_a_price_of_ones_own_does_not_inherit_the_built_in_discount(load):
    registry = load("[models.glm]\ncost_input = 9")
    assert registry.card("glm").cost_cached_input is None
    assert registry.origin("glm", "cost_cached_input") == "unset"


def test_an_override_changes_just_its_fields(load):
    registry = load("[models.glm]\nmax_tokens = 7")
    assert registry.card("glm") == load("").card("glm").model_copy(update={"max_tokens": 7})
    origins = [registry.origin("glm", name) for name in ("max_tokens", "id", "name")]
    assert origins == ["custom", "built-in", "unset"]


def test_a_number_in_quotes_works(load):
    assert load(CARD + 'max_tokens = "8192"').card("mine").max_tokens == 8192


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('max_tokens = "8k"', 'max_tokens = "8k": write a whole number'),
        ("max_tokens = true", "write a number"),
        ("max_token = 1", 'unknown key "max_token". Did you mean "max_tokens"?'),
        ('api_type = "antropic"', 'Did you mean "anthropic"?'),
        ('api_key_env = "gsk_abcdefghijklmnopqrstuvwx1"', "The key itself goes in .env"),
        ("extra_body = { max_tokens = 1 }", "briefd sets max_tokens itself"),
        ('[models.mine.5]\nid = "m"', '[models."mine.5"]'),
    ],
)
def test_a_broken_card_is_explained_and_stops_no_other(load, line, advice):
    registry = load(CARD.replace("mine", "good") + CARD + line)
    assert list(registry.problems()) == ["mine"]
    assert "cards.toml: [models.mine]" in registry.problems()["mine"]
    assert advice in registry.problems()["mine"]
    assert registry.card("good").id == "m"


@pytest.mark.parametrize("text", ["[models.glm", "[model.glm]", "models = 1"])
def test_an_unreadable_file_puts_built_in_cards_in_doubt(load, text):
    with pytest.raises(ConfigError, match=r"cards\.toml"):
        load(text).card("glm")


def test_the_starter_holds_only_examples_and_they_load(load):
    assert load(STARTER.read_text()).readable().custom == {}
    registry = load(re.sub(r"(?m)^# (?=\[|\w+ = )", "", STARTER.read_text()))
    assert list(registry.custom) == ["ollama", "llama-cpp", "vllm", "azure", "deepseek-flash"]
    assert registry.problems() == {}
