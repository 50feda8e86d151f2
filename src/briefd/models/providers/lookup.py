"""Asking a card's server what it says about itself."""

from briefd.models.card import Card
from briefd.models.providers import connect


async def get_json(card: Card, path: str) -> object | None:
    provider = connect(card)
    try:
        return await provider.look_up(card, path)
    finally:
        await provider.close()
