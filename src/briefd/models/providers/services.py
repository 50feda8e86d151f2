"""Recognising the services whose Chat Completions have rules of their own."""

from enum import Enum

from briefd.models.card import Card


class Service(Enum):
    """The names that a card's `provider` may have, and the domains in its address."""

    DEEPSEEK = ("deepseek",), ("deepseek.com",)
    GEMINI = ("gemini", "google"), ("googleapis.com",)
    GROQ = ("groq",), ("groq.com",)
    KIMI = ("kimi", "moonshot"), ("moonshot.ai", "moonshot.cn", "kimi.com")
    MISTRAL = ("mistral",), ("mistral.ai",)

    def __init__(self, providers: tuple[str, ...], domains: tuple[str, ...]) -> None:
        self.providers = providers
        self.domains = domains


def service_of(card: Card) -> Service | None:
    """The address counts first: `provider` may name the model's maker, and not its host."""
    at_address = (each for each in Service if any(domain in (card.base_url or "") for domain in each.domains))
    named = (each for each in Service if (card.provider or "").lower() in each.providers)
    return next(at_address, None) or next(named, None)
