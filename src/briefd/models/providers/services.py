"""Recognising the services whose Chat Completions have rules of their own."""

from enum import Enum

from briefd.models.card import Card
from briefd.models.known_providers import provider_named


class Service(Enum):
    """By its name as a known provider, with the domains in its addresses."""

    DEEPSEEK = ("deepseek.com",)
    GEMINI = ("googleapis.com",)
    GROQ = ("groq.com",)
    KIMI = ("moonshot.ai", "moonshot.cn", "kimi.com")
    MISTRAL = ("mistral.ai",)


def service_of(card: Card) -> Service | None:
    """The address counts first: `provider` may name the model's maker, and not its host."""
    at_address = (each for each in Service if any(domain in (card.base_url or "") for domain in each.value))
    named = (each for each in Service if provider_named(card.provider) is provider_named(each.name))
    return next(at_address, None) or next(named, None)
