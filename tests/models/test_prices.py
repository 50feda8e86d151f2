import pytest

from briefd.core.usage import Usage
from briefd.models.card import Card
from briefd.models.prices import affordable_output, cost_of, most_cost

TIER = {"above": 1000, "cost_input": 4, "cost_output": 20}


def card(**fields):
    priced = {"cost_input": 2, "cost_output": 10} | fields
    return Card(key="a", id="a", **{"base_url": "http://localhost"} | priced)


@pytest.mark.parametrize(
    ("fields", "usage", "millionths"),
    [
        ({}, Usage(1000, 100), 3000),
        ({}, Usage(1000, 0, cache_read_tokens=500), 2000),
        ({"cost_cached_input": 0.2}, Usage(1000, 0, cache_read_tokens=500), 1100),
        ({}, Usage(1000, 0, cache_write_tokens=1000), 2500),
        ({"price_tier": TIER}, Usage(1000, 100), 3000),
        ({"price_tier": TIER}, Usage(1001, 100), 6004),
        ({"price_tier": TIER, "cost_cached_input": 0.1}, Usage(2000, 0, cache_read_tokens=2000), 400),
        ({"price_tier": TIER}, Usage(2000, 0, cache_write_tokens=2000), 10_000),
        ({"cost_input": 0, "cost_output": 0}, Usage(1000, 100), 0),
        ({"cost_input": None, "cost_output": None, "api_type": "embedded"}, Usage(1000, 100), 0),
    ],
)
def test_usage_is_priced(fields, usage, millionths):
    assert cost_of(card(**fields), usage) == pytest.approx(millionths / 1e6)


@pytest.mark.parametrize("missing", ["cost_input", "cost_output"])
def test_an_unknown_price_is_not_zero(missing):
    assert cost_of(card(**{missing: None}), Usage(1000, 100)) is None


@pytest.mark.parametrize("fields", [{"api_type": "anthropic"}, {"base_url": "https://api.openai.com/v1"}])
def test_the_worst_case_writes_the_cache_where_that_is_billed(fields):
    assert most_cost(card(**fields), 1000, 100) == pytest.approx(0.0035)


@pytest.mark.parametrize(("dollars", "tokens"), [(1, 8192), (0.012005, 1000), (0.001, 0)])
def test_output_is_lowered_to_what_the_money_covers(dollars, tokens):
    assert affordable_output(card(), 1000, 8192, dollars) == tokens


def test_a_free_model_needs_no_money():
    assert affordable_output(card(cost_input=0, cost_output=0), 1000, 8192, 0) == 8192
