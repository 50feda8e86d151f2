"""Dollars from tokens. An unknown price is None, never zero."""

import math

from briefd.core.usage import Usage
from briefd.models.card import Card

_MILLION = 1_000_000
# Writing to Anthropic's or OpenAI's prompt cache costs this much more than plain input.
_CACHE_WRITE = 1.25


def prices(card: Card, input_tokens: int = 0) -> tuple[float, float] | None:
    """Dollars per million tokens in and out, for a request of this size."""
    if card.price_tier and input_tokens > card.price_tier.above:
        return card.price_tier.cost_input, card.price_tier.cost_output
    if card.cost_input is None or card.cost_output is None:
        return (0.0, 0.0) if card.api_type == "embedded" else None
    return card.cost_input, card.cost_output


def cost_of(card: Card, usage: Usage) -> float | None:
    if not (known := prices(card, usage.input_tokens)):
        return None
    per_input, per_output = known
    per_cached = per_input
    if card.cost_cached_input is not None and card.cost_input:
        per_cached = card.cost_cached_input * per_input / card.cost_input
    plain = usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens
    spent = (
        plain + usage.cache_write_tokens * _CACHE_WRITE
    ) * per_input + usage.cache_read_tokens * per_cached
    return (spent + usage.output_tokens * per_output) / _MILLION


def most_cost(card: Card, input_tokens: int, output_tokens: int) -> float:
    """What a request can come to at worst: with all its input written to the cache."""
    bills_writes = card.api_type == "anthropic" or "//api.openai.com" in (card.base_url or "")
    written = input_tokens if bills_writes else 0
    return cost_of(card, Usage(input_tokens, output_tokens, cache_write_tokens=written)) or 0.0


def affordable_output(card: Card, input_tokens: int, wanted: int, dollars: float) -> int:
    """The most output tokens, up to `wanted`, that `dollars` are sure to cover."""
    for_input = most_cost(card, input_tokens, 0)
    per_token = most_cost(card, input_tokens, 1) - for_input
    if for_input > dollars:
        return 0
    return min(wanted, math.floor((dollars - for_input) / per_token)) if per_token else wanted
