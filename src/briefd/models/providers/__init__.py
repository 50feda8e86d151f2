"""One small interface over every way of reaching a model."""

from importlib import import_module
from typing import Protocol

from briefd.models.card import Card
from briefd.models.loose_json import Json
from briefd.models.messages import Reply, Request

# api_type -> the module that implements it. Each loads on first use, since their libraries are heavy.
_MODULES = {
    "openai": "chat_completions",
    "openai-responses": "responses",
    "anthropic": "anthropic_messages",
    "embedded": "embedded",
}


class Provider(Protocol):
    async def send(self, card: Card, request: Request) -> Reply:
        """Send one request. Raises `ProviderError`; a stream that breaks is a reply without a finish.

        It is sent again only to mend its dialect; waiting and retrying are the caller's.
        The card comes with each request because a run corrects it as it learns.
        """

    async def look_up(self, card: Card, path: str, question: Json | None = None) -> object | None:
        """GET `path`, or POST `question` to it. None if there is no such page, or it is not JSON.

        The path is relative to the API's root, which for Anthropic includes /v1: "models", or "../props".
        """

    async def close(self) -> None: ...


def module_name(card: Card) -> str:
    return f"{__name__}.{_MODULES[card.api_type]}"


def connect(card: Card) -> Provider:
    provider: Provider = import_module(module_name(card)).connect(card)
    return provider
