"""The usual slips in cards that load. Each message ends in the commands that mend it."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import Any

from briefd.config.env import VARIABLE, variable
from briefd.core.secrets import mask
from briefd.models.card import Card
from briefd.models.known_providers import GEMINI, GOOGLE_ROOT, is_blank, provider_named
from briefd.models.registry import Registry, built_in
from briefd.models.router_prefix import id_without_prefix, may_want_prefix

_ENDPOINT = re.compile(r"(/chat/completions|/messages|/responses)/*(?=\?|$)")
_OLLAMA_ROOT = re.compile(r"(https?://[^/]+:11434)(/api(/chat|/generate)?)?/?")
_PRICES = ("cost_input", "cost_output", "cost_cached_input")
# Listed prices begin at a cent a million tokens, and hardly any input costs $50.
_LEAST_PRICE = 0.01
_MOST_INPUT_PER_TOKEN = 50 / 1_000_000
# No output costs $1,000 a million, and hardly any $100.
_MOST_PER_TOKEN = 1000 / 1_000_000
_MOST_PER_THOUSAND = 100 / 1000


def slips_in(cards: Registry) -> Iterator[str]:
    """Of every card of the user's, whether or not a task uses it."""
    for key, card in cards.sound_custom_cards().items():
        yield from (f"{cards.place(key)}: {slip}" for slip in slips_of(card, cards.own(key)))


def slips_of(card: Card, own: dict[str, Any]) -> list[str]:
    """`own` are the fields that the user wrote."""
    return [
        *_swapped_limits(card, own),
        *map(_without_a_masked_command, _wrong_address(card)),
        *_other_provider(card, own),
        *_wrong_prices(card, own),
        *_wrong_tier(card),
        *_prefixed_id(card),
    ]


def _without_a_masked_command(slip: str) -> str:
    """It would save the mask in place of the secret."""
    return slip if mask(slip) == slip else f"{slip.partition(' Run: ')[0]} Mend it in that file."


def _swapped_limits(card: Card, own: dict[str, Any]) -> Iterator[str]:
    window, output = card.context_window, card.max_tokens
    # To lower only a built-in card's window is no slip: a reply gets the room that is left.
    if not (window and output and output > window and "max_tokens" in own):
        return
    slip = f"max_tokens = {output} is more than context_window = {window}, which holds input and output."
    if "context_window" in own:
        yield f"{slip} If they are swapped, run: {_set(card, context_window=output, max_tokens=window)}"
    else:
        yield f"{slip} To go back to the built-in limit, run: briefd models unset {card.key} max_tokens"


def _wrong_address(card: Card) -> Iterator[str]:
    written = card.base_url or ""
    filled = VARIABLE.sub(lambda found: variable(found[1]) or "", written)
    if ending := _ENDPOINT.search(filled):
        slip = f"base_url ends in {ending[1]}, but briefd adds that part itself."
        if not _ENDPOINT.search(written):
            yield f"{slip} Take it off {VARIABLE.findall(written)[-1]} in the home's .env file."
        else:
            yield f"{slip} Run: {_set(card, base_url=_ENDPOINT.sub('', written))}"
    elif GOOGLE_ROOT.fullmatch(written):
        yield f"base_url is not Gemini's address for OpenAI's API. Run: {_set(card, base_url=GEMINI.openai_url)}"
    elif card.api_type != "anthropic" and (root := _OLLAMA_ROOT.fullmatch(written)):
        yield f"Ollama's base_url ends in /v1. Run: {_set(card, base_url=f'{root[1]}/v1')}"


def _other_provider(card: Card, own: dict[str, Any]) -> Iterator[str]:
    """A card that has a built-in's key by chance, and so its address."""
    original = built_in()["models"].get(card.key, {})
    named = provider_named(card.provider)
    keeps_address = "base_url" in original and is_blank(own.get("base_url"))
    if keeps_address and named and named != provider_named(original["provider"]):
        own_key = own.get("api_key_env", named.key_variable or "")
        command = _set(card, api_key_env=own_key, base_url=named.address(card.api_type) or "URL")
        yield (
            f'provider is "{card.provider}", but the card overrides a built-in one, so its requests and its key '
            f"go to {card.base_url}. Give the card another name, or run: {command}"
        )


def _wrong_prices(card: Card, own: dict[str, Any]) -> Iterator[str]:
    given = {name: price for name in _PRICES if name in own and (price := getattr(card, name))}
    unit, mended = _per_million(given)
    if mended:
        slips = ", ".join(f"{name} = {_plain(given[name])}" for name in mended)
        yield f"{slips}: {_price_advice(unit)} Run: {_set(card, **mended)}"


def _wrong_tier(card: Card) -> Iterator[str]:
    tier = card.price_tier.model_dump() if card.price_tier else {}
    unit, mended = _per_million({name: tier[name] for name in _PRICES if tier.get(name)})
    if mended:
        yield f"price_tier: {_price_advice(unit)} Run: {_set(card, price_tier=json.dumps(tier | mended))}"


def _per_million(prices: dict[str, float]) -> tuple[str, dict[str, float]]:
    """The unit that prices seem to be in, and those that are in it, converted."""
    # Cached input can be so cheap that it looks like another unit.
    plain = [price for name, price in prices.items() if name != "cost_cached_input"]
    # A price per thousand tokens is told by the input's, since a dear output per token looks the same.
    if (
        "cost_input" in prices
        and _MOST_INPUT_PER_TOKEN <= min(plain) < _LEAST_PRICE
        and max(plain) < _MOST_PER_THOUSAND
    ):
        return "thousand tokens", {name: round(price * 1000, 6) for name, price in prices.items()}
    if (
        any(price < _MOST_PER_TOKEN for price in plain)
        or min(prices.values(), default=1) < _MOST_INPUT_PER_TOKEN
    ):
        tiny = {name: price for name, price in prices.items() if price < _MOST_PER_TOKEN}
        return "token", {name: round(price * 1_000_000, 6) for name, price in tiny.items()}
    return "million tokens", {}


def _price_advice(unit: str) -> str:
    return f"this looks like USD per {unit}, but prices are per million tokens, so no cost limit would hold."


def _prefixed_id(card: Card) -> Iterator[str]:
    bare = id_without_prefix(card)
    if bare and not may_want_prefix(card):
        yield (
            f'id = "{card.id}" has a router\'s prefix ({card.id.removesuffix(bare)}), and is sent as it stands. '
            f'If the server is a router that wants it, set provider = "gateway". Otherwise run: {_set(card, id=bare)}'
        )


def _set(card: Card, **fields: str | float) -> str:
    spelled = {name: value if isinstance(value, str) else _plain(value) for name, value in fields.items()}
    commands = (["briefd", "models", "set", card.key, name, value] for name, value in spelled.items())
    return " && ".join(map(shlex.join, commands))


def _plain(number: float) -> str:
    """Without an exponent."""
    return f"{number:.12f}".rstrip("0").rstrip(".")
