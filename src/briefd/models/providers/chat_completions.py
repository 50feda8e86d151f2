"""Chat Completions: OpenAI's older API, and the one that most other servers copy."""

from loguru import logger

from briefd.models.card import Card
from briefd.models.errors import ProviderError, RefusalKind
from briefd.models.loose_json import Json
from briefd.models.messages import Reply, Request
from briefd.models.providers.advice import naming_refused_tools
from briefd.models.providers.chat_history import chat_messages, chat_tools
from briefd.models.providers.chat_reply import ChatReplyBuilder
from briefd.models.providers.openai_endpoint import OpenAIEndpoint


class ChatCompletions(OpenAIEndpoint):
    def __init__(self, card: Card) -> None:
        super().__init__(card)
        # The fields that this server has refused a history for lacking.
        self._demanded: set[str] = set()

    async def send(self, card: Card, request: Request) -> Reply:
        """A history that lacks a field is sent again with a placeholder. No card could tell what a gateway serves."""
        messages = chat_messages(card, request, self._demanded)
        try:
            with naming_refused_tools(card, request.tools):
                return await self._send(card, request, messages)
        except ProviderError as error:
            field = error.refusal.parameter
            if error.refusal.kind is not RefusalKind.MISSING_REASONING or not field:
                raise
            self._demanded.add(field)
            if chat_messages(card, request, self._demanded) == messages:
                raise
        logger.info("The server wants {} on the model's turns: asking again with a placeholder", field)
        return await self.send(card, request)

    async def _send(self, card: Card, request: Request, messages: list[Json]) -> Reply:
        body: Json = {"model": card.id, "messages": messages, card.max_tokens_field: request.max_tokens}
        if request.tools:
            body["tools"] = chat_tools(card, request)
        if card.stream:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        return await self.exchange(card, "chat/completions", body, ChatReplyBuilder(), request)


def connect(card: Card) -> ChatCompletions:
    return ChatCompletions(card)
