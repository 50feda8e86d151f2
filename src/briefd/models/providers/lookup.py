"""Asking a card's server what it says about itself."""

from briefd.models.card import Card
from briefd.models.providers import connect
from briefd.models.providers.endpoint import Endpoint


async def get_json(card: Card, path: str) -> object | None:
    """GET `path` with the card's key. None if there is no such page, or it is not JSON.

    The path is relative to the API's root, which for Anthropic includes /v1: "models", or "../props".
    """
    provider = connect(card)
    try:
        return await provider.get(card, path) if isinstance(provider, Endpoint) else None
    finally:
        await provider.close()
